"""Templates, in which every value is text."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlencode

import jinja2
from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from markupsafe import Markup

from riverbank.judge.words.copies import differing_words
from riverbank.model.status import BELIEVED, Status
from riverbank.model.terms import RDF_TYPE, shorten
from riverbank.read.pages.wiki_text import MARKDOWN
from riverbank.results.comparison_text import compared_by, limits_reached, unfinished
from riverbank.results.coverage_text import how_often, judged_by, meaning
from riverbank.results.fixes import Fix
from riverbank.results.pages import PAGE_SIZE, Paged
from riverbank.store.reader_views import WITHHELD
from riverbank.text.counts import counted
from riverbank.web.glossary import GLOSSARY, MEANINGS
from riverbank.web.guard import COOKIE
from riverbank.web.sessions import Right
from riverbank.web.settings import MAX_BODY

REVIEWER_COOKIE = "riverbank_reviewer"
DONE = {
    **{verb: f"{verb.capitalize()}ed" for verb in ("accept", "reject", "dismiss", "confirm", "correct", "add")},
    "object": "Objected to",
    "rebut": "Defended",
}
# These would turn the rest of a line around, or can't be encoded.
_UNSHOWABLE = re.compile("[\0\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def _url(path: str, /, **parameters: object) -> str:
    given = {name: value for name, value in parameters.items() if value is not None and value != ""}
    return f"{path}?{urlencode(given, errors='replace')}".rstrip("?")


def _around_the_change(fix: Fix) -> tuple[str, str]:
    """The words that a fix keeps, before and after those that it replaces."""
    new = fix.new or ""
    start, end = differing_words(fix.old, new)[1]
    return new[:start], new[end:]


_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters |= {"number": "{:,}".format, "shorten": shorten, "from": lambda key, values: values[key]}
# The Markdown is our own, with every word of the document escaped.
_ENVIRONMENT.filters["markdown"] = lambda text: Markup(MARKDOWN.render(text))
_ENVIRONMENT.globals |= {"DONE": DONE, "GLOSSARY": GLOSSARY, "MEANINGS": MEANINGS, "WITHHELD": WITHHELD}
_ENVIRONMENT.globals |= {"url": _url, "BELIEVED": BELIEVED, "RDF_TYPE": RDF_TYPE, "MAX_BODY": MAX_BODY}
_ENVIRONMENT.globals |= {"compared_by": compared_by, "unfinished": unfinished, "limits_reached": limits_reached}
_ENVIRONMENT.globals |= {"counted": counted, "how_often": how_often, "judged_by": judged_by, "level_meaning": meaning}
_ENVIRONMENT.globals["around_the_change"] = _around_the_change
_ENVIRONMENT.globals["STATUSES"] = [one for one in Status if one is not Status.OBSERVED]


def paged(items: list[Any], page: int) -> Paged[Any]:
    """A page past the end gives the last."""
    page = min(page, Paged.of([], 1, len(items)).pages)
    return Paged.of(items[(page - 1) * PAGE_SIZE : page * PAGE_SIZE], page, len(items))


def back_to(target: str) -> RedirectResponse:
    """Only ever to a page of ours."""
    is_ours = target.startswith("/") and target[1:2] not in ("/", "\\") and target.isprintable()
    return RedirectResponse(target if is_ours else "/", 303)


def reviewer_of(request: Request) -> str:
    named: str | None = request.state.proxy_name
    return unquote(request.cookies.get(REVIEWER_COOKIE, "")) if named is None else named


def remember_reviewer(response: Response, name: str) -> Response:
    response.set_cookie(REVIEWER_COOKIE, quote(name.strip()[:200]), max_age=365 * 86400, samesite="lax")
    return response


def show(request: Request, template: str, status_code: int = 200, /, **values: Any) -> HTMLResponse:
    def turned_to(**changes: object) -> str:
        kept = {name: value for name, value in request.query_params.items() if name not in ("at", "line")}
        return _url(request.scope["path"], **kept | changes)

    def may_add_facts() -> bool:
        """A store with restricted sources takes a new fact only from its owner."""
        return request.state.right >= Right.REVIEW and not request.state.view.has_restrictions

    html = _ENVIRONMENT.get_template(f"{template}.html").render(
        here=template,
        may_read=request.state.right >= Right.READ,
        may_review=request.state.right >= Right.REVIEW,
        may_add_facts=may_add_facts,
        reading_as=sorted(request.state.view.groups),
        reviewer=reviewer_of(request),
        named_by_proxy=request.state.proxy_name is not None,
        has_session=COOKIE in request.cookies,
        address=_url(request.scope["path"], **request.query_params) if request.method == "GET" else "/",
        turned_to=turned_to,
        **values,
    )
    return HTMLResponse(_UNSHOWABLE.sub("\ufffd", html), status_code)
