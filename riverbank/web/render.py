"""Templates, in which every value is text."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlencode

import jinja2
from fastapi import Request
from fastapi.responses import HTMLResponse

from riverbank.model.status import BELIEVED, Status
from riverbank.model.terms import RDF_TYPE, shorten
from riverbank.web.guard import Right
from riverbank.web.settings import MAX_BODY

REVIEWER_COOKIE = "riverbank_reviewer"
# These would turn the rest of a line around, or can't be encoded.
_UNSHOWABLE = re.compile("[\0\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def _url(path: str, /, **parameters: object) -> str:
    given = {name: value for name, value in parameters.items() if value is not None and value != ""}
    return f"{path}?{urlencode(given, errors='replace')}".rstrip("?")


_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters |= {"number": "{:,}".format, "shorten": shorten}
_ENVIRONMENT.globals |= {"url": _url, "BELIEVED": BELIEVED, "RDF_TYPE": RDF_TYPE, "MAX_BODY": MAX_BODY}
_ENVIRONMENT.globals["STATUSES"] = [one for one in Status if one is not Status.OBSERVED]


def show(request: Request, template: str, status_code: int = 200, /, **values: Any) -> HTMLResponse:
    def turned_to(**changes: object) -> str:
        kept = {name: value for name, value in request.query_params.items() if name != "at"}
        return _url(request.scope["path"], **kept | changes)

    html = _ENVIRONMENT.get_template(f"{template}.html").render(
        here=template,
        may_read=request.state.right >= Right.READ,
        may_review=request.state.right >= Right.REVIEW,
        reviewer=unquote(request.cookies.get(REVIEWER_COOKIE, "")),
        turned_to=turned_to,
        **values,
    )
    return HTMLResponse(_UNSHOWABLE.sub("\ufffd", html), status_code)
