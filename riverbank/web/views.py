"""The pages of the web app."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote, unquote

from fastapi import APIRouter, Depends, Form, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from riverbank.api import KnowledgeBase
from riverbank.defaults import MAX_TOKENS
from riverbank.errors import QueryError
from riverbank.results.pages import PAGE_SIZE, Paged
from riverbank.web.guard import COOKIE, Right, require_review, right_of, session_for
from riverbank.web.json_api import Page, Tokens, VerdictRequest, give_verdict
from riverbank.web.neighbourhood import neighbourhood
from riverbank.web.render import REVIEWER_COOKIE, show
from riverbank.web.settings import Settings

Text = Annotated[str, Form()]
_EXAMPLES = {
    path.stem[2:].replace("_", " ").capitalize(): path.read_text(encoding="utf-8")
    for path in sorted(Path(__file__).with_name("queries").glob("*.rq"))
}


def _paged(items: list[Any], page: int) -> Paged[Any]:
    return Paged.of(items[(page - 1) * PAGE_SIZE : page * PAGE_SIZE], page, len(items))


def _back(target: str) -> RedirectResponse:
    """Only ever to a page of ours."""
    is_ours = target.startswith("/") and target[1:2] not in ("/", "\\") and target.isprintable()
    return RedirectResponse(target if is_ours else "/", 303)


def routes(kb: KnowledgeBase, settings: Settings) -> APIRouter:
    router = APIRouter(include_in_schema=False, default_response_class=HTMLResponse)

    @router.get("/")
    def health(request: Request) -> Response:
        return show(request, "health", health=kb.health())

    @router.get("/search")
    def search(request: Request, q: str = "", page: Page = 1) -> Response:
        return show(request, "search", q=q, found=kb.search(q, page))

    @router.get("/entity")
    def entity(request: Request, iri: str, page: Page = 1, mentions: Page = 1) -> Response:
        found = kb.entity_page(iri)
        lists = {"claims": _paged(found.claims, page), "mentions": _paged(found.mentions, mentions)}
        return show(request, "entity", entity=found, picture=neighbourhood(found), **lists)

    @router.get("/sources")
    def sources(request: Request, page: Page = 1) -> Response:
        return show(request, "sources", sources=kb.list_sources(page))

    @router.get("/source")
    def source(request: Request, path: str, page: Page = 1, at: int | None = None) -> Response:
        found = kb.source_page(path, page, at=at)
        return show(request, "source", page=found, facts={fact.id: fact for fact in found.facts}, at=at)

    @router.get("/facts")
    def facts(request: Request, status: str = "", predicate: str = "", page: Page = 1) -> Response:
        found = kb.list_facts(page, status=status or (), predicate=predicate)
        return show(request, "facts", facts=found, status=status, predicate=predicate)

    @router.get("/fact/{fact}")
    def fact(request: Request, fact: str) -> Response:
        return show(request, "fact", fact=kb.explain(fact))

    @router.get("/absences")
    def absences(request: Request, predicate: str = "", page: Page = 1) -> Response:
        return show(request, "absences", absences=kb.list_absences(page, predicate=predicate), predicate=predicate)

    @router.get("/conflicts")
    def conflicts(request: Request, page: Page = 1) -> Response:
        return show(request, "conflicts", conflicts=kb.list_conflicts(page))

    @router.get("/review")
    def review(request: Request, page: Page = 1, everything: bool = False) -> Response:
        cards = kb.list_review(page, everything=everything)
        if page > cards.pages:  # verdicts have emptied it
            cards = kb.list_review(cards.pages, everything=everything)
        return show(request, "review", cards=cards, everything=everything)

    @router.post("/verdict", dependencies=[Depends(require_review)])
    def verdict(
        request: Request,
        action: Annotated[Literal["accept", "reject", "undo"], Form()],
        fact: Text,
        by: Text = "",
        note: Text = "",
    ) -> Response:
        by = (by or unquote(request.cookies.get(REVIEWER_COOKIE, "")))[:200]
        ruled = give_verdict(kb, settings, action, VerdictRequest(fact=fact, by=by, note=note))
        response = _back(f"/fact/{ruled[0].id}")
        response.set_cookie(REVIEWER_COOKIE, quote(by), max_age=365 * 86400, samesite="lax")
        return response

    @router.get("/query")
    def editor(request: Request, query: str = "") -> Response:
        return show(request, "query", query=query or next(iter(_EXAMPLES.values())), examples=_EXAMPLES)

    @router.post("/query")
    def run_query(request: Request, query: Text = "", page: Annotated[int, Form(ge=1)] = 1) -> Response:
        try:
            found = kb.query_text(query, graph_format="json", timeout=settings.timeout, max_rows=settings.max_rows)
        except QueryError as error:
            return show(request, "query", 400, query=query, examples=_EXAMPLES, error=str(error))
        result = json.loads(found.text if found else "{}")
        rows = _paged(result.get("results", {}).get("bindings", []), page)
        return show(request, "query", query=query, examples=_EXAMPLES, result=result, rows=rows, prefixes=kb.prefixes())

    @router.get("/context")
    def context(request: Request, question: str = "", max_tokens: Annotated[Tokens, Query()] = MAX_TOKENS) -> Response:
        found = kb.rag_context(question, max_tokens) if question.strip() else None
        return show(request, "context", question=question, max_tokens=max_tokens, context=found)

    @router.get("/api")
    def api(request: Request) -> Response:
        return show(request, "api", schema=request.app.openapi(), settings=settings)

    @router.get("/login")
    def login(request: Request, next: str = "/") -> Response:
        return show(request, "login", next=next)

    @router.post("/login")
    def log_in(request: Request, token: Text = "", by: Text = "", next: Text = "/") -> Response:
        session = session_for(token.strip())
        if right_of(session, settings) is Right.NONE:
            return show(request, "login", 401, next=next, error="That is not one of this server's tokens.")
        response = _back(next)
        response.set_cookie(COOKIE, session, httponly=True, samesite="lax", secure=request.url.scheme == "https")
        response.set_cookie(REVIEWER_COOKIE, quote(by[:200]), max_age=365 * 86400, samesite="lax")
        return response

    return router
