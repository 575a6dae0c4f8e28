"""The web app as one ASGI application, and its server."""

import json
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

import anyio.to_thread
import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from riverbank import errors
from riverbank.api import KnowledgeBase
from riverbank.defaults import CONNECTIONS
from riverbank.web import fix_pages, json_api, protocol, query_pages, verdict_forms, views
from riverbank.web.guard import Guard
from riverbank.web.readers import Views
from riverbank.web.render import show
from riverbank.web.settings import Settings

# The first that fits decides. Any other error of ours is the client's mistake.
_STATUS_CODES: dict[type[Exception], int] = {
    errors.OwnerOnlyError: 403,
    errors.NotFoundError: 404,
    errors.TransitionError: 409,
    errors.ResultTooLargeError: 422,
    errors.QueryTimeoutError: 504,
    errors.ModelError: 502,
    errors.StoreError: 503,
    errors.ProfileError: 500,
    errors.MissingExtraError: 500,
}


def _failure(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        code, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        code, message = 422, "; ".join(f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors()[:5])
    else:
        code, message = next((code for kind, code in _STATUS_CODES.items() if isinstance(error, kind)), 400), str(error)
    headers = getattr(error, "headers", None)
    if request.scope["path"] == "/sparql":
        return Response(f"{message}\n".encode(errors="backslashreplace"), code, headers, "text/plain")
    if request.scope["path"].startswith("/api/") or request.headers.get("accept") == "application/json":
        return Response(json.dumps({"error": message}), code, headers, "application/json")
    if isinstance(error, RequestValidationError):
        message = " ".join(f"“{one['loc'][-1]}”: {one['msg']}." for one in error.errors()[:5])
    return show(request, "error", code, code=code, message=message)


@asynccontextmanager
async def _lifespan(_: FastAPI) -> AsyncIterator[None]:
    # Each thread holds a connection. More clients than this wait their turn.
    anyio.to_thread.current_default_thread_limiter().total_tokens = CONNECTIONS
    yield


def make_app(kb: KnowledgeBase, settings: Settings) -> FastAPI:
    """Each request gets a reader's view. If `kb` is one already, no request has groups beyond its own."""
    # FastAPI's own pages for the API load their scripts from a CDN.
    app = FastAPI(title="riverbank", version=version("riverbank"), docs_url=None, redoc_url=None, lifespan=_lifespan)
    for module in (fix_pages, json_api, protocol, query_pages, verdict_forms, views):
        app.include_router(module.routes(settings))
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (errors.RiverbankError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _failure)
    app.add_middleware(Guard, settings=settings, views=Views(kb))
    return app


def serve(kb: KnowledgeBase, settings: Settings, port: int, ready: Callable[[str], None]) -> None:
    """`ready` is told the address, once it can be connected to."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    app = make_app(kb, settings)
    try:
        listening = socket.create_server((settings.host, port), family=family, backlog=512)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise errors.UsageError(f"Can't listen on {settings.host}:{port}: {cause}. See --host and --port.") from None
    with listening:
        # A socket made elsewhere is left without this, and each reply would then wait for an acknowledgement.
        listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        host = f"[{settings.host}]" if family == socket.AF_INET6 else settings.host
        ready(f"http://{host}:{listening.getsockname()[1]}")
        config = uvicorn.Config(app, log_level="warning", server_header=False, timeout_graceful_shutdown=5)
        uvicorn.Server(config).run([listening])
