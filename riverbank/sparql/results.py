"""Serializes a query's result to the W3C formats, as a stream of chunks."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from xml.sax.saxutils import escape, quoteattr

from rdflib import BNode, Graph, Literal
from rdflib.query import Result
from rdflib.term import Node

from riverbank.errors import QueryError, nearest
from riverbank.sources.nodes import to_term
from riverbank.sources.rdf_files import FORMATS, format_named
from riverbank.sources.rdf_output import NOT_XML, write_quads
from riverbank.sparql.rdflib_result import Rows

Table = Iterable[Sequence[Node | None]]
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?[0-9.]+(?:[eE][+-]?[0-9]+)?")


def as_table(result: Result) -> tuple[list[str], Table]:
    """Returns the column names and rows. A graph gives a row per triple, and ASK gives one cell."""
    if result.graph is not None:
        return ["subject", "predicate", "object"], sorted(result.graph, key=lambda triple: list(map(to_term, triple)))
    if isinstance(result, Rows):
        return list(map(str, result.vars or ())), result.tuples()
    return ["answer"], [[Literal(bool(result.askAnswer))]]


def serialize(result: Result, form: str, rows: Table | None = None) -> Iterator[str]:
    """Serializes the result in chunks. If given, `rows` replaces the rows of a SELECT."""
    if form in FORMATS or (form == "xml" and result.graph is not None):
        if result.graph is None:
            raise QueryError(
                f"Only CONSTRUCT and DESCRIBE give {form}. This query gives json, csv or tsv.",
                hint="Choose one, as with --format json.",
            )
        return iter([_graph(result.graph, format_named(form))])
    if result.type == "ASK" and form == "json":
        return iter([json.dumps({"head": {}, "boolean": result.askAnswer}) + "\n"])
    if result.type == "ASK" and form == "xml":
        return _xml_document([], [f"  <boolean>{str(result.askAnswer).lower()}</boolean>\n"])
    names, own = as_table(result) if rows is None else (list(map(str, result.vars or ())), rows)
    writers = {"json": _json, "xml": _xml, "tsv": _tsv, "csv": _csv}
    if form not in writers:
        raise QueryError(f"There is no format `{form}`. {nearest(form, (*writers, *FORMATS))}")
    return writers[form](names, own)


def _graph(graph: Graph, form: str) -> str:
    triples = sorted((to_term(s), to_term(p), to_term(o)) for s, p, o in graph)
    names = {part for triple in triples for term in triple for part in (term.lexical, term.datatype)}
    used = {
        prefix: str(space) for prefix, space in graph.namespaces() if any(one.startswith(str(space)) for one in names)
    }
    output = io.BytesIO()
    write_quads(((*triple, None) for triple in triples), output, form, used)
    return output.getvalue().decode()


def _parts(node: Node) -> dict[str, str]:
    if not isinstance(node, Literal):
        return {"type": "bnode" if isinstance(node, BNode) else "uri", "value": str(node)}
    extra = {"xml:lang": node.language} if node.language else {"datatype": str(node.datatype)} if node.datatype else {}
    return {"type": "literal", "value": str(node), **extra}


def _json(names: list[str], rows: Table) -> Iterator[str]:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    yield f'{{"head": {{"vars": {encode(names)}}}, "results": {{"bindings": ['
    for at, row in enumerate(rows):
        bound = {name: _parts(node) for name, node in zip(names, row, strict=True) if node is not None}
        yield f"{',' * bool(at)}\n  {encode(bound)}"
    yield "\n]}}\n"


def _xml(names: list[str], rows: Table) -> Iterator[str]:
    def binding(name: str, node: Node) -> str:
        parts = _parts(node)
        tag, text = parts.pop("type"), escape(parts.pop("value"), {"\r": "&#13;"})
        attributes = "".join(f" {key}={quoteattr(value)}" for key, value in parts.items())
        return NOT_XML.sub("\ufffd", f"<binding name={quoteattr(name)}><{tag}{attributes}>{text}</{tag}></binding>")

    def results() -> Iterator[str]:
        yield "  <results>\n"
        for row in rows:
            bound = (binding(name, node) for name, node in zip(names, row, strict=True) if node is not None)
            yield f"    <result>{''.join(bound)}</result>\n"
        yield "  </results>\n"

    return _xml_document(names, results())


def _xml_document(names: list[str], body: Iterable[str]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="utf-8"?>\n<sparql xmlns="http://www.w3.org/2005/sparql-results#">\n'
    yield f"  <head>{''.join(f'<variable name={quoteattr(name)}/>' for name in names)}</head>\n"
    yield from body
    yield "</sparql>\n"


def _tsv(names: list[str], rows: Table) -> Iterator[str]:
    def cell(node: Node | None) -> str:
        if not isinstance(node, Literal):
            return "" if node is None else f"_:{node}" if isinstance(node, BNode) else f"<{node}>"
        suffix = f"@{node.language}" if node.language else f"^^<{node.datatype}>" if node.datatype else ""
        return json.dumps(str(node), ensure_ascii=False) + suffix

    yield "\t".join(f"?{name}" for name in names) + "\n"
    yield from ("\t".join(map(cell, row)) + "\n" for row in rows)


class _Echo:
    def write(self, line: str) -> str:
        return line


def _csv(names: list[str], rows: Table) -> Iterator[str]:
    def cell(node: Node | None) -> str:
        """A spreadsheet would run text that starts like a formula, so an apostrophe goes before it."""
        text = "" if node is None else f"_:{node}" if isinstance(node, BNode) else str(node)
        return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text

    line = csv.writer(_Echo()).writerow
    yield line(names)
    yield from (line(map(cell, row)) for row in rows)
