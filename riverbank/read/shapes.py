"""Validates the believed facts against the profiles' SHACL shapes."""

import re
from collections.abc import Iterator

import pyshacl
from rdflib import RDF, SH, Graph, URIRef
from rdflib.term import Node

from riverbank.algebra.parser import parse_query
from riverbank.errors import ProfileError
from riverbank.model.profile.schema import Origin, Profile
from riverbank.model.terms import PGC, shorten
from riverbank.profiles.ontology import read_turtle
from riverbank.read.reader import Reader
from riverbank.results.reports import Finding, Severity
from riverbank.sources.nodes import to_term
from riverbank.sparql.evaluate.run import QueryRun, QuerySettings
from riverbank.sparql.rdflib_result import as_graph
from riverbank.store.term_ids import term_id

_SEVERITIES: dict[Node | None, Severity] = {SH.Warning: "warning", SH.Info: "note"}
_PYTHON_LITERAL = re.compile(r'Literal\(("[^"]*")[^)]*\)')
_EVERYTHING = "CONSTRUCT { ?s ?p ?o } WHERE { ?s ?p ?o }"
_BELIEVED = "CONSTRUCT { ?s ?p ?o } WHERE { ?s rdfs:label [] ; ?p ?o }"


def violations(reader: Reader) -> Iterator[Finding]:
    """pyshacl needs the graph in memory. That copy includes riverbank's own nodes only if a shape refers to them."""
    origins = dict(reader.session.upkeep.profile_origins())
    graphs: dict[str, Graph] = {}
    for profile in (one for one in reader.pool.profiles if one.loaded.shapes):
        shapes = sum(map(read_turtle, profile.loaded.shapes), Graph())
        query = _EVERYTHING if any(PGC in str(node) for triple in shapes for node in triple) else _BELIEVED
        if query not in graphs:
            graphs[query] = as_graph(
                QueryRun(reader.session, parse_query(query), QuerySettings(timeout=None)).triples()
            )
        path = Origin.model_validate(origins[profile.digest] or {"path": profile.name}).path
        report = _validate(graphs[query], shapes, f"{path}: its shapes ({', '.join(profile.shapes)})")
        for result in report.objects(report.value(None, RDF.type, SH.ValidationReport), SH.result):
            yield _finding(reader, report, result, profile, path)


def _validate(graph: Graph, shapes: Graph, whose: str) -> Graph:
    try:
        _, report, _ = pyshacl.validate(graph, shacl_graph=shapes, inplace=True, do_owl_imports=False, advanced=False)
    except Exception as error:  # pyshacl and rdflib's query engine raise many kinds for a malformed shape
        raise ProfileError(f"{whose} can't be applied: {' '.join(str(error).split())}") from error
    if not isinstance(report, Graph):
        raise ProfileError(f"{whose} can't be applied: {' '.join(str(report).split())}")
    return report


def _finding(reader: Reader, report: Graph, result: Node, profile: Profile, path: str) -> Finding:
    focus, predicate, value = (report.value(result, link) for link in (SH.focusNode, SH.resultPath, SH.value))
    ids = [term_id(to_term(node)) if node is not None else None for node in (focus, predicate, value)]
    place = reader.session.upkeep.place_of(subject=ids[0], predicate=ids[1], object=ids[2])
    subject = reader.labelled(ids[:1])[1].get(ids[0] or 0, str(focus))
    about = f", {shorten(predicate, profile.prefixes)}" if isinstance(predicate, URIRef) else ""
    message = min(map(str, report.objects(result, SH.resultMessage)), default="It breaks a shape.")
    message = _PYTHON_LITERAL.sub(r"\1", message)
    severity = _SEVERITIES.get(report.value(result, SH.resultSeverity), "error")
    return Finding("shape", severity, f"{subject}{about}: {message}", *(place[0] if place else (path, 1)))
