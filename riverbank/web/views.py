"""The pages of the web app."""

from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from typing import Annotated, Any

from fastapi import APIRouter, Form, Path, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BeforeValidator

from riverbank.defaults import MAX_TOKENS
from riverbank.model.status import BELIEVED, Status
from riverbank.results.knowledge import Conflict
from riverbank.results.pages import Paged
from riverbank.web.guard import COOKIE, grant_of
from riverbank.web.json_api import Page, Tokens
from riverbank.web.neighbourhood import neighbourhood
from riverbank.web.readers import View
from riverbank.web.render import REVIEWER_COOKIE, back_to, paged, remember_reviewer, show
from riverbank.web.sessions import Right
from riverbank.web.settings import Settings

Text = Annotated[str, Form()]
# The keys 1 to 9, as in the macro `choice` of parts.html.
_KEYS = 9
_OR_THE_DEFAULT = BeforeValidator(lambda given: given or MAX_TOKENS)


def _nearest(read: Callable[[int], Paged[Any]], page: int) -> Paged[Any]:
    """Gives the last page for one past the end, as verdicts may have emptied it."""
    found = read(page)
    return found if found.items or page == 1 else read(read(1).pages)


def _keyed_claims(conflicts: Iterable[Conflict]) -> Iterator[str]:
    """The ids of the claims through which a key chooses a position. The page says what each choice rejects."""
    for conflict in conflicts:
        keyed = {claim.id for claim in conflict.claims[:_KEYS]}
        yield from keyed.intersection(position.claims[0].id for position in conflict.positions)


def routes(settings: Settings) -> APIRouter:
    router = APIRouter(include_in_schema=False, default_response_class=HTMLResponse)

    @router.get("/")
    def health(kb: View, request: Request, unused: bool = False) -> Response:
        return show(request, "health", health=kb.health(unused=unused), unused=unused)

    @router.get("/search")
    def search(kb: View, request: Request, q: str = "", page: Page = 1) -> Response:
        found = kb.search(q, page)
        if page > 1 and not found.entities.items:
            found = kb.search(q, kb.search(q).entities.pages)
        return show(request, "search", q=q, found=found)

    @router.get("/entity")
    def entity(kb: View, request: Request, iri: str = "", page: Page = 1, mentions: Page = 1) -> Response:
        if not iri.strip():
            return back_to("/search")
        found = kb.entity_page(iri)
        claims = [one for one in found.claims if not (one.is_in_outline and one.status in BELIEVED)]
        lists = {"claims": paged(claims, page), "mentions": paged(found.mentions, mentions)}
        return show(request, "entity", entity=found, picture=neighbourhood(found), predicates=kb.predicates(), **lists)

    @router.get("/sources")
    def sources(kb: View, request: Request, page: Page = 1) -> Response:
        return show(request, "sources", sources=_nearest(kb.list_sources, page))

    @router.get("/source")
    def source(
        kb: View, request: Request, path: str = "", page: Page = 1, at: int | None = None, line: int | None = None
    ) -> Response:
        if not path:
            return back_to("/sources")
        found = kb.source_page(path, page, at=at, line=line)
        claims = {one.id: one for one in (*found.facts, *found.statements)}
        is_overruled = any(claim.status == "deprecated" for claim in claims.values())
        fixes = {fix.id: fix for fix in (kb.fixes() if is_overruled else ()) if fix.path == found.source.path}
        return show(request, "source", page=found, claims=claims, fixes=fixes)

    @router.get("/facts")
    def facts(kb: View, request: Request, status: str = "", predicate: str = "", page: Page = 1) -> Response:
        statuses = BELIEVED if status == "believed" else status or ()
        found = _nearest(lambda number: kb.list_facts(number, status=statuses, predicate=predicate), page)
        return show(request, "facts", facts=found, status=status, predicate=predicate, predicates=kb.predicates())

    @router.get("/fact/{fact}")
    def fact(kb: View, request: Request, fact: str) -> Response:
        since, told = kb.latest_verdict(), kb.explain(fact)
        fixes = [fix for fix in kb.fixes() if told.id in (fix.id, fix.ruled_on)] if told.status == "deprecated" else []
        return show(request, "fact", since=since, fact=told, fixes=fixes, rivals_of=kb.rivals)

    @router.get("/absences")
    def absences(kb: View, request: Request, predicate: str = "", page: Page = 1) -> Response:
        found = _nearest(lambda number: kb.list_absences(number, predicate=predicate), page)
        return show(request, "absences", absences=found, predicate=predicate)

    @router.get("/conflicts")
    def conflicts(
        kb: View,
        request: Request,
        page: Page = 1,
        suspected: bool = False,
        collection: str = "",
        owner: str = "",
        kind: str = "",
    ) -> Response:
        since = kb.latest_verdict()
        wanted = {"collection": collection, "owner": owner, "kind": kind}
        found = _nearest(lambda number: kb.list_conflicts(number, suspected=suspected, **wanted), page)
        filters = kb.conflict_filters(suspected=suspected)
        shown = {"conflicts": found, "suspected": suspected, "wanted": wanted, "filters": filters}
        may_choose = request.state.right >= Right.REVIEW and not suspected
        rivals = kb.rivals_of_each(_keyed_claims(found.items) if may_choose else ())
        return show(request, "conflicts", since=since, status=kb.status(), rivals_of=rivals.__getitem__, **shown)

    @router.get("/review")
    def review(kb: View, request: Request, page: Page = 1, everything: bool = False) -> Response:
        since = kb.latest_verdict()
        cards = _nearest(lambda number: kb.list_review(number, everything=everything), page)
        return show(request, "review", since=since, cards=cards, everything=everything)

    @router.get("/changes")
    def changes(kb: View, request: Request, page: Page = 1) -> Response:
        return show(request, "changes", compiles=_nearest(kb.list_compiles, page))

    @router.get("/changes/{number}")
    def change(kb: View, request: Request, number: Annotated[int, Path(ge=1)], page: Page = 1) -> Response:
        found = kb.diff(number - 1, until=number)
        taken_out = [own for own in found.statements_removed if own.before is Status.DEPRECATED]
        groups: dict[str, list[Any]] = {
            "mended": [*(edit for edit in found.statements_edited if edit.closes_fix), *taken_out],
            "moved": found.moved,
            "edited": [edit for edit in found.statements_edited if not edit.closes_fix],
            "changed": [*found.statements_changed, *found.changed],
            "removed": [
                *(own for own in found.statements_removed if own.before is not Status.DEPRECATED),
                *found.removed,
            ],
            "added": [*found.statements_added, *found.added],
            "now absent": found.absences_opened,
            "no longer absent": found.absences_closed,
        }
        rows = paged([(name, one) for name, group in groups.items() for one in group], page)
        return show(request, "change", diff=found, groups=groups, rows=rows)

    @router.get("/report")
    def report(kb: View, owner: str = "") -> Response:
        kb.report(file := BytesIO(), owner or None)
        return HTMLResponse(file.getvalue(), headers={"Content-Disposition": 'attachment; filename="report.html"'})

    @router.get("/context")
    def context(
        kb: View,
        request: Request,
        question: str = "",
        max_tokens: Annotated[Tokens, _OR_THE_DEFAULT, Query()] = MAX_TOKENS,
    ) -> Response:
        found = kb.rag_context(question, max_tokens) if question.strip() else None
        return show(request, "context", question=question, max_tokens=max_tokens, context=found)

    @router.get("/glossary")
    def glossary(request: Request) -> Response:
        return show(request, "glossary")

    @router.get("/api")
    def api(request: Request) -> Response:
        return show(request, "api", schema=request.app.openapi(), settings=settings)

    @router.get("/login")
    def login(request: Request, next: str = "/") -> Response:
        return show(request, "login", next=next) if settings.needs_token else back_to(next)

    @router.post("/login")
    def log_in(request: Request, token: Text = "", by: Text = "", next: Text = "/") -> Response:
        if (grant := grant_of(token.strip(), settings)).right is Right.NONE:
            return show(request, "login", 401, next=next, by=by, error="That is not one of this server's tokens.")
        is_secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
        response = remember_reviewer(back_to(next), by)
        request.state.sessions.end(request.cookies.get(COOKIE, ""))
        session = request.state.sessions.start(grant)
        response.set_cookie(COOKIE, session, httponly=True, samesite="lax", secure=is_secure)
        return response

    @router.post("/logout")
    def log_out(request: Request) -> Response:
        request.state.sessions.end(request.cookies.get(COOKIE, ""))
        response = back_to("/login")
        for name in (COOKIE, REVIEWER_COOKIE):
            response.delete_cookie(name)
        return response

    @router.post("/name")
    def name(by: Text = "", back: Text = "/") -> Response:
        return remember_reviewer(back_to(back), by)

    return router
