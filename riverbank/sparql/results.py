"""A query's result in the W3C formats."""

import csv
import io
import json
import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rdflib import BNode, Graph, Literal
from rdflib.query import Result
from rdflib.term import Node

from riverbank.errors import QueryError

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?[0-9.]+(?:[eE][+-]?[0-9]+)?")


def as_table(result: Result) -> tuple[list[str], Sequence[Sequence[Node | None]]]:
    """A graph is a table of its triples, and the answer to ASK is one cell."""
    if result.graph is not None:
        return ["subject", "predicate", "object"], sorted(result.graph)
    if result.type == "ASK":
        return ["answer"], [[Literal(bool(result.askAnswer))]]
    variables = result.vars or []
    return list(map(str, variables)), [[row.get(name) for name in variables] for row in result.bindings]


def serialize(result: Result, form: str) -> str:
    if form == "turtle":
        if result.graph is None:
            raise QueryError("Only CONSTRUCT and DESCRIBE give Turtle. For this query use --format json, csv or tsv.")
        return _serialize_graph(result.graph, form)
    if form == "xml" and result.graph is not None:
        return _NOT_XML.sub("\ufffd", _serialize_graph(result.graph, form))
    names, rows = as_table(result)
    if form == "xml":
        return _NOT_XML.sub("\ufffd", _xml(result, names, rows))
    if form == "json":
        bindings = [
            {name: _json(node) for name, node in zip(names, row, strict=True) if node is not None} for row in rows
        ]
        table = {"head": {"vars": names}, "results": {"bindings": bindings}}
        whole = {"head": {}, "boolean": result.askAnswer} if result.type == "ASK" else table
        return json.dumps(whole, ensure_ascii=False, indent=2) + "\n"
    if form == "tsv":
        lines = [[f"?{name}" for name in names], *([_tsv(node) for node in row] for row in rows)]
        return "".join("\t".join(line) + "\n" for line in lines)
    out = io.StringIO()
    csv.writer(out).writerows([names, *([_csv(node) for node in row] for row in rows)])
    return out.getvalue()


def _serialize_graph(graph: Graph, form: str) -> str:
    try:
        return graph.serialize(format=form)
    except Exception as error:  # rdflib raises a bare Exception for an IRI that the format can't spell
        raise QueryError(f"The result can't be written as {form}: {error} Use --format json.") from error


def _xml(result: Result, names: list[str], rows: Sequence[Sequence[Node | None]]) -> str:
    """rdflib's own writer leaves out 0 and false."""
    root = Element("sparql", xmlns="http://www.w3.org/2005/sparql-results#")
    head = SubElement(root, "head")
    if result.type == "ASK":
        SubElement(root, "boolean").text = str(result.askAnswer).lower()
    else:
        head.extend(Element("variable", name=name) for name in names)
        results = SubElement(root, "results")
        for row in rows:
            solution = SubElement(results, "result")
            for name, node in zip(names, row, strict=True):
                if node is not None:
                    parts = _json(node)
                    tag, text = parts.pop("type"), parts.pop("value")
                    SubElement(SubElement(solution, "binding", name=name), tag, parts).text = text
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, "unicode")}\n'.replace("\r", "&#13;")


def _json(node: Node) -> dict[str, str]:
    if not isinstance(node, Literal):
        return {"type": "bnode" if isinstance(node, BNode) else "uri", "value": str(node)}
    extra = {"xml:lang": node.language} if node.language else {"datatype": str(node.datatype)} if node.datatype else {}
    return {"type": "literal", "value": str(node), **extra}


def _tsv(node: Node | None) -> str:
    if not isinstance(node, Literal):
        return "" if node is None else f"_:{node}" if isinstance(node, BNode) else f"<{node}>"
    suffix = f"@{node.language}" if node.language else f"^^<{node.datatype}>" if node.datatype else ""
    return json.dumps(str(node), ensure_ascii=False) + suffix


def _csv(node: Node | None) -> str:
    """A spreadsheet would run text that starts like a formula, so an apostrophe goes before it."""
    text = "" if node is None else f"_:{node}" if isinstance(node, BNode) else str(node)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
