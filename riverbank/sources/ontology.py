"""The properties of an ontology file, as predicates."""

from pathlib import Path

from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef
from rdflib.term import Node

from riverbank.errors import SourceError
from riverbank.model.literals import DATATYPES
from riverbank.model.profile import Predicate, words_of
from riverbank.model.terms import STRING, XSD
from riverbank.sources.decode import read_text

_PROPERTY_CLASSES = (RDF.Property, OWL.ObjectProperty, OWL.DatatypeProperty, OWL.FunctionalProperty)


def read_properties(path: Path) -> list[Predicate]:
    """Only Turtle is read, because its parser has no way to fetch or open anything."""
    text = read_text(path)
    try:
        graph = Graph().parse(data=text, format="turtle", publicID="urn:riverbank:ontology:")
    except Exception as error:  # rdflib's parser lets several kinds of error out
        line = f" at line {error.lines + 1}" if hasattr(error, "lines") else ""
        raise SourceError(f"it is not valid Turtle{line}") from None
    properties = {subject for kind in _PROPERTY_CLASSES for subject in graph.subjects(RDF.type, kind)}
    return [_predicate(graph, subject) for subject in sorted(one for one in properties if isinstance(one, URIRef))]


def _predicate(graph: Graph, subject: URIRef) -> Predicate:
    def only(link: URIRef) -> str | None:
        values = [str(value) for value in graph.objects(subject, link) if isinstance(value, URIRef)]
        return values[0] if len(values) == 1 else None

    def english(link: URIRef) -> list[str]:
        return sorted(_spaced(value) for value in graph.objects(subject, link) if _is_english(value))

    target = only(RDFS.range)
    if target is None and (subject, RDF.type, OWL.ObjectProperty) in graph:
        target = str(OWL.Thing)
    if target == str(RDFS.Literal) or (target and target.startswith(XSD) and target not in DATATYPES):
        target = STRING
    labels = english(RDFS.label)
    return Predicate(
        iri=str(subject),
        label=labels[0] if labels else None,
        domain=only(RDFS.domain),
        range=target,
        functional=(subject, RDF.type, OWL.FunctionalProperty) in graph,
        phrases=(*labels[1:], *english(SKOS.altLabel)),
    )


def _is_english(value: Node) -> bool:
    return isinstance(value, Literal) and bool(value.strip()) and (value.language or "en").lower().startswith("en")


def _spaced(label: Node) -> str:
    text = str(label)
    return words_of(text) if text.isidentifier() and text[0].islower() else text
