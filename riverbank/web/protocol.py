"""`/sparql`: the query operation of the SPARQL 1.1 Protocol."""

from collections.abc import Mapping
from functools import partial
from urllib.parse import parse_qs, quote

from fastapi import APIRouter, HTTPException, Request, Response
from starlette.concurrency import run_in_threadpool

from riverbank.web.readers import View
from riverbank.web.settings import Settings

# Each media type with its format, the default first.
TABLES = {
    "application/sparql-results+json": "json",
    "application/sparql-results+xml": "xml",
    "text/csv": "csv",
    "text/tab-separated-values": "tsv",
    "application/json": "json",
    "application/xml": "xml",
}
GRAPHS = {
    "text/turtle": "turtle",
    "application/rdf+xml": "rdfxml",
    "application/n-triples": "ntriples",
    "application/ld+json": "jsonld",
    "application/json": "jsonld",
    "application/xml": "rdfxml",
}
_FORM, _QUERY, _UPDATE = "application/x-www-form-urlencoded", "application/sparql-query", "application/sparql-update"
_RDFLIBS_DEFAULT_GRAPH = "urn:x-rdflib:default"


def negotiate(accept: str, offered: Mapping[str, str]) -> str | None:
    """The type that the client likes best. The most specific range that fits a type gives its quality."""
    qualities = {}
    for entry in (accept.strip() or "*/*").lower().split(","):
        name, *parameters = (part.strip() for part in entry.split(";"))
        given = next((one[2:] for one in parameters if one.startswith("q=")), "1")
        qualities[name] = float(given) if given.replace(".", "", 1).isdecimal() else 0

    def liking(name: str) -> tuple[float, bool]:
        ranges = (name, f"{name.partition('/')[0]}/*", "*/*")
        return next((qualities[one] for one in ranges if one in qualities), 0), name in qualities

    best = max(offered, key=liking)
    return best if liking(best)[0] > 0 else None


async def _parameters(request: Request) -> dict[str, list[str]]:
    kind, _, options = request.headers.get("content-type", "").lower().partition(";")
    is_posted, kind = request.method == "POST", kind.strip()
    if is_posted and kind not in (_FORM, _QUERY, _UPDATE):
        raise HTTPException(415, f"POST a query as {_QUERY}, or as the `query` of {_FORM}.")
    if is_posted and "charset" in options and "utf-8" not in options:
        raise HTTPException(415, "A query must be in UTF-8.")
    try:
        body = (await request.body()).decode("utf-8-sig") if is_posted else ""
        written = request.scope["query_string"].decode() + (f"&{body}" if kind == _FORM else "")
        given = parse_qs(written, keep_blank_values=True, errors="strict")
    except ValueError:
        raise HTTPException(400, "A query must be in UTF-8.") from None
    if "update" in given or kind == _UPDATE:
        raise HTTPException(403, "This endpoint is read-only. Facts come from compiled sources.")
    if is_posted and kind == _QUERY:
        given.setdefault("query", []).append(body)
    if len(given.get("query", ())) != 1:
        raise HTTPException(400, "Give exactly one `query`. There is an editor at /query.")
    return given


def _description(endpoint: str) -> str:
    """A query that makes the SPARQL 1.1 Service Description, so that it comes in every format that a graph does."""
    tables = (f"format:SPARQL_Results_{name}" for name in ("JSON", "XML", "CSV", "TSV"))
    graphs = (f"format:{name}" for name in ("Turtle", "RDF_XML", "N-Triples", "JSON-LD"))
    return f"""
        PREFIX sd: <http://www.w3.org/ns/sparql-service-description#> PREFIX format: <http://www.w3.org/ns/formats/>
        CONSTRUCT {{
            [] a sd:Service ; sd:endpoint <{endpoint}> ; sd:supportedLanguage sd:SPARQL11Query ;
                sd:resultFormat {", ".join((*tables, *graphs))}
        }} WHERE {{}}"""


def routes(settings: Settings) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.api_route("/sparql", methods=["GET", "HEAD", "POST"])
    async def sparql(kb: View, request: Request) -> Response:
        accept = request.headers.get("accept", "")
        table, graph = negotiate(accept, TABLES), negotiate(accept, GRAPHS)
        if request.method != "POST" and not request.scope["query_string"] and graph:
            endpoint = quote(str(request.url), safe=":/[]")
            described = await run_in_threadpool(kb.query_text, _description(endpoint), graph_format=GRAPHS[graph])
            return Response(described and described.text, media_type=graph, headers={"Vary": "Accept"})
        given = await _parameters(request)
        found = await run_in_threadpool(
            partial(
                kb.query_text,
                given["query"][0],
                table_format=table and TABLES[table],
                graph_format=graph and GRAPHS[graph],
                status=given.get("status", ()),
                timeout=settings.timeout,
                max_rows=settings.max_rows,
                default_graphs=[
                    one for one in given.get("default-graph-uri", ()) if one not in ("", _RDFLIBS_DEFAULT_GRAPH)
                ],
                named_graphs=list(filter(None, given.get("named-graph-uri", ()))),
            )
        )
        if found is None:
            raise HTTPException(406, f"SELECT and ASK give {', '.join(TABLES)}. The others give {', '.join(GRAPHS)}.")
        media_type = table if found.format in TABLES.values() else graph
        body = found.text.encode(errors="backslashreplace")
        return Response(body, media_type=f"{media_type}; charset=utf-8", headers={"Vary": "Accept"})

    return router
