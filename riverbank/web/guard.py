"""What every request passes first: its Host and Origin, its token and groups, and the size of its body."""

import base64
import hmac
from urllib.parse import SplitResult, quote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from riverbank.errors import UsageError
from riverbank.model.hosts import is_loopback
from riverbank.web.readers import Views, proxy_groups
from riverbank.web.sessions import NOTHING, Grant, Right, Sessions
from riverbank.web.settings import MAX_BODY, Settings

COOKIE = "riverbank_session"
_OPEN = ("/login", "/logout", "/static/")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_TOO_LARGE = f"A request's body may have at most {MAX_BODY:,} bytes."


def grant_of(token: str, settings: Settings) -> Grant:
    most = Right.READ if settings.read_only else Right.REVIEW
    if not settings.needs_token:
        return Grant(most)
    for known in settings.tokens:
        if hmac.compare_digest(token.encode(errors="replace"), known.secret.encode()):
            return known.grant._replace(right=min(known.grant.right, most))
    return NOTHING


def require_review(request: Request) -> None:
    if request.state.right < Right.REVIEW:
        raise HTTPException(403, "This needs the right to review: the review token, on a server that is not read-only.")


def signer(request: Request, settings: Settings, given: str | None) -> str:
    """The name that a verdict will carry, or "" if there is none. Where a proxy names reviewers, no other counts."""
    if settings.reviewer_header and not request.state.proxy_name:
        raise HTTPException(403, f"The proxy sent no {settings.reviewer_header} header to say whose verdict this is.")
    return request.state.proxy_name or (given or "").strip()


def _token(request: Request) -> str | None:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return given.strip()
    if scheme.lower() == "basic":  # all that some SPARQL clients can send; the token is the password
        try:
            return base64.b64decode(given).decode().partition(":")[2]
        except ValueError:
            return ""
    return None


def _referrer(request: Request) -> SplitResult:
    try:
        return urlsplit(request.headers.get("referer", "/"))
    except ValueError:
        return urlsplit("/")


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings, views: Views) -> None:
        self._app, self._settings, self._views, self._sessions = app, settings, views, Sessions()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        received, request = 0, Request(scope)
        shared = self._sharing(request)

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_BODY:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS | shared)
            await send(message)

        await (self._refusal(request, is_shared=bool(shared)) or self._app)(scope, limited, with_headers)

    def _sharing(self, request: Request) -> dict[str, str]:
        """The CORS headers that let a page at an allowed origin use the SPARQL endpoint, and nothing else."""
        origin = request.headers.get("origin", "")
        if request.scope["path"] != "/sparql" or origin.lower() not in self._settings.origins:
            return {}
        return {
            "Access-Control-Allow-Origin": origin,
            "Access-Control-Allow-Headers": "Accept, Authorization, Content-Type",
            "Access-Control-Allow-Methods": "GET, POST",
            "Vary": "Accept, Origin",
        }

    def _refusal(self, request: Request, *, is_shared: bool) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        host = headers.get("host", "")
        if not self._is_ours(host):
            return JSONResponse({"error": "This server doesn't answer to that Host. See --allow-host."}, 403)
        origin = headers.get("origin")
        is_foreign = origin is not None and origin.partition("://")[2].lower() != host.lower()
        # A link from elsewhere may open a page. Nothing else from elsewhere may make us work.
        is_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        is_foreign |= headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link
        if is_foreign and not is_shared:
            return JSONResponse({"error": "A request from another Origin is refused. See --allow-origin."}, 403)
        if is_shared and request.method == "OPTIONS":
            return Response(status_code=204)
        token, request.state.sessions = _token(request), self._sessions
        grant = grant_of(token or "", self._settings)
        if token is None and self._settings.needs_token and not is_shared:
            grant = self._sessions.grant_of(request.cookies.get(COOKIE, ""))
        try:
            sent = proxy_groups(headers, self._settings.groups_header) if self._settings.groups_header else None
        except UsageError as error:
            return JSONResponse({"error": str(error)}, 400)
        request.state.right, request.state.view = grant.right, self._views.within(grant.groups, sent)
        named = self._settings.reviewer_header
        written = headers.get(named, "").encode("latin-1").decode(errors="replace").strip()[:200]
        request.state.proxy_name = written if named else None
        if request.state.right is Right.NONE and not path.startswith(_OPEN):
            if "text/html" in headers.get("accept", "") and not path.startswith(("/api/", "/sparql")):
                # After a form, the way back is to the page that it was on.
                page = _referrer(request) if request.method == "POST" else None
                query = page.query if page else request.scope["query_string"].decode("latin-1")
                wanted = f"{page.path if page else quote(path)}?{query}".rstrip("?")
                return RedirectResponse(f"/login?next={quote(wanted, safe='')}", 303)
            told = {"error": "This needs a token, as `Authorization: Bearer TOKEN`."}
            scheme = "Basic" if path == "/sparql" else "Bearer"  # some SPARQL clients wait to be asked
            return JSONResponse(told, 401, {"WWW-Authenticate": f'{scheme} realm="riverbank"'})
        length = headers.get("content-length", "")
        return JSONResponse({"error": _TOO_LARGE}, 413) if length.isdecimal() and int(length) > MAX_BODY else None

    def _is_ours(self, host: str) -> bool:
        """A page elsewhere can point its own name at loopback. Beyond loopback, the token is what keeps it out."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        allowed = [one.lower() for one in self._settings.allowed_hosts]
        is_open = not allowed and not is_loopback(self._settings.host)
        return "@" not in host and (is_open or is_loopback(name) or name in allowed)
