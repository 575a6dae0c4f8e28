"""Reads the W3C SPARQL test suite, and compares answers as it means them to be compared."""

import csv
import io
import json
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree

import pyoxigraph as ox

from riverbank.model.terms import RDF, STRING, Term, iri
from riverbank.model.xsd import NUMBERS, Category, value_of
from riverbank.sources.rdf_files import term_of

SUITE = Path(__file__).parents[2] / "shared" / "data" / "w3c-sparql"
MF = "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#"
QT = "http://www.w3.org/2001/sw/DataAccess/tests/test-query#"
RS = "http://www.w3.org/2001/sw/DataAccess/tests/result-set#"
SRX = "{http://www.w3.org/2005/sparql-results#}"


class Case(NamedTuple):
    name: str
    kind: str
    query: Path
    data: list[Path]
    graphs: list[Path]
    result: Path | None
    is_lax: bool


class Triples:
    def __init__(self, path):
        quads = ox.parse(path=path, base_iri=path.as_uri(), format=ox.RdfFormat.from_extension(path.suffix[1:]))
        self.all = [tuple(map(term_of, quad.triple)) for quad in quads]
        self._values = {}
        for subject, predicate, value in self.all:
            self._values.setdefault((subject, predicate.lexical), []).append(value)

    def values(self, subject, predicate):
        return self._values.get((subject, predicate), [])

    def value(self, subject, predicate):
        return next(iter(self.values(subject, predicate)), None)

    def of_type(self, kind):
        return [s for s, p, o in self.all if (p.lexical, o.lexical) == (RDF + "type", kind)]

    def items(self, cell):
        while cell and (item := self.value(cell, RDF + "first")):
            yield item
            cell = self.value(cell, RDF + "rest")


def path_of(term):
    return Path(unquote(urlparse(term.lexical).path))


def cases():
    for path in sorted(SUITE.resolve().glob("*/*/manifest.ttl")):
        manifest = Triples(path)
        for test in manifest.items(manifest.value(manifest.of_type(MF + "Manifest")[0], MF + "entries")):
            action, result = (manifest.value(test, MF + name) for name in ("action", "result"))
            yield Case(
                f"{path.parent.parent.name}/{path.parent.name}/{test.lexical.rpartition('#')[2]}",
                manifest.value(test, RDF + "type").lexical.removeprefix(MF).removesuffix("11"),
                path_of(manifest.value(action, QT + "query") or action),
                *([path_of(one) for one in manifest.values(action, QT + name)] for name in ("data", "graphData")),
                result and path_of(result),
                bool(manifest.value(test, MF + "resultCardinality")),
            )


def _term(kind, text, datatype, language):
    if "literal" not in kind:
        return Term({"uri": "iri", "bnode": "blank"}[kind], text)
    return Term("literal", text, "", language.lower()) if language else Term("literal", text, datatype or STRING)


def read_results(text, form):
    """A boolean, or a list of solutions."""
    if form == "json":
        whole = json.loads(text)
        rows = whole.get("results", {}).get("bindings", [])
        keys = ("type", "value", "datatype", "xml:lang")
        return whole.get("boolean", [{name: _term(*map(one.get, keys)) for name, one in row.items()} for row in rows])
    if form == "xml":
        root, lang = ElementTree.fromstring(text), "{http://www.w3.org/XML/1998/namespace}lang"
        if (answer := root.find(SRX + "boolean")) is not None:
            return answer.text.strip() == "true"
        return [
            {
                cell.get("name"): _term(one.tag.removeprefix(SRX), one.text or "", one.get("datatype"), one.get(lang))
                for cell in row
                for one in cell
            }
            for row in root.iter(SRX + "result")
        ]
    if form == "tsv":
        return oxigraph_rows(ox.parse_query_results(text, ox.QueryResultsFormat.TSV))
    rows = csv.DictReader(io.StringIO(text))
    return [{name: Term("blank", one) if one[:2] == "_:" else iri(one) for name, one in row.items()} for row in rows]


def oxigraph_rows(found):
    """Pass the solutions straight in: only their own thread may free them, and a traceback can keep a local alive."""
    return [{name.value: term_of(row[name]) for name in found.variables if row[name] is not None} for row in found]


def read_result_graph(path):
    """A boolean, a list of solutions with whether their order counts, or the triples of a graph as solutions."""
    graph = Triples(path)
    if not (sets := graph.of_type(RS + "ResultSet")):
        return [dict(enumerate(triple)) for triple in set(graph.all)]
    if answer := graph.value(sets[0], RS + "boolean"):
        return answer.lexical == "true"
    solutions = graph.values(sets[0], RS + "solution")
    solutions.sort(key=lambda one: int(index.lexical) if (index := graph.value(one, RS + "index")) else 0)
    return [
        {
            graph.value(one, RS + "variable").lexical: graph.value(one, RS + "value")
            for one in graph.values(row, RS + "binding")
        }
        for row in solutions
    ]


def by_value(term):
    """The standard leaves open how a computed number is spelt."""
    category, number, _ = value_of(term)
    if category in NUMBERS and number.is_finite():
        return term._replace(lexical=f"{float(number) + 0:.{6 if category is Category.FLOAT else 14}g}")
    return term


def are_same(ours, theirs, *, in_order):
    """Up to the labels of blank nodes."""

    def shape(row):
        return frozenset((name, None if term.kind == "blank" else term) for name, term in row.items())

    def match(at, unused, labels):
        if at == len(ours):
            return True
        for other in [at] if in_order else sorted(unused):
            pairs = labels | {
                (term, theirs[other].get(name)) for name, term in ours[at].items() if term.kind == "blank"
            }
            is_one_to_one = len(pairs) == len({one for one, _ in pairs}) == len({one for _, one in pairs})
            if shape(ours[at]) == shape(theirs[other]) and is_one_to_one and match(at + 1, unused - {other}, pairs):
                return True
        return False

    return Counter(map(shape, ours)) == Counter(map(shape, theirs)) and match(0, set(range(len(theirs))), set())
