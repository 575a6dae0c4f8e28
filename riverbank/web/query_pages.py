"""The SPARQL editor: its results with labels and links, and as files."""

import csv
import io
import json
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import HTMLResponse

from riverbank.api import KnowledgeBase
from riverbank.errors import QueryError
from riverbank.web.json_api import Page
from riverbank.web.protocol import GRAPHS, TABLES
from riverbank.web.readers import View
from riverbank.web.render import paged, show
from riverbank.web.settings import Settings

_EXAMPLES = {
    path.stem[2:].replace("_", " ").capitalize(): path.read_text(encoding="utf-8")
    for path in sorted(Path(__file__).with_name("queries").glob("*.rq"))
}
_FORMULA = re.compile(r"(?![-+]?[\d.]+$)[=+\-@\t\r]")


def _as_text(table: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    out = io.StringIO()
    rows = csv.reader(io.StringIO(table, newline=""))
    csv.writer(out).writerows([f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in rows)
    return out.getvalue()


def routes(settings: Settings) -> APIRouter:
    router = APIRouter(include_in_schema=False, default_response_class=HTMLResponse)
    limits: dict[str, Any] = {"timeout": settings.timeout, "max_rows": settings.max_rows}

    def results(kb: KnowledgeBase, request: Request, query: str, page: int) -> Response:
        try:
            if not query.strip():
                raise QueryError("Write a query, or start from one of the examples.")
            found = kb.query_text(query, graph_format="json", **limits)
        except QueryError as error:
            return show(request, "query", 400, query=query, examples=_EXAMPLES, error=str(error))
        result = json.loads(found.text if found else "{}")
        rows = paged(result.get("results", {}).get("bindings", []), page)
        labels = kb.labels(cell["value"] for row in rows.items for cell in row.values() if cell["type"] == "uri")
        shown = {"result": result, "rows": rows, "labels": labels, "prefixes": kb.prefixes()}
        return show(request, "query", query=query, examples=_EXAMPLES, **shown)

    @router.get("/query")
    def editor(kb: View, request: Request, query: str = "", run: bool = False, page: Page = 1) -> Response:
        if run:
            return results(kb, request, query, page)
        return show(request, "query", query=query or next(iter(_EXAMPLES.values())), examples=_EXAMPLES)

    @router.post("/query")
    def run_query(
        kb: View, request: Request, query: Annotated[str, Form()] = "", page: Annotated[int, Form(ge=1)] = 1
    ) -> Response:
        return results(kb, request, query, page)

    @router.get("/query/download")
    def download(kb: View, query: str, format: Literal["csv", "json"]) -> Response:
        found = kb.query_text(
            query, table_format=format, graph_format="turtle" if format == "csv" else "jsonld", **limits
        )
        assert found
        media_type = next(name for name, form in (*TABLES.items(), *GRAPHS.items()) if form == found.format)
        text = _as_text(found.text) if found.format == "csv" else found.text
        headers = {"Content-Disposition": f'attachment; filename="results.{found.format.replace("turtle", "ttl")}"'}
        return Response(text.encode(errors="backslashreplace"), headers=headers, media_type=media_type)

    return router
