"""Reads an ontology file into predicates and axioms."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from rdflib import OWL, RDF, RDFS, SKOS, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from riverbank.errors import SourceError
from riverbank.model.literals import DATATYPES
from riverbank.model.profile.schema import words_of
from riverbank.model.terms import STRING, THING, XSD, Term, digest, local_name
from riverbank.model.words.names import VALUE_CLASSES
from riverbank.profiles.axioms import idle_axioms
from riverbank.sources.decode import read_text
from riverbank.sources.nodes import to_term

_BETWEEN_THINGS = (OWL.ObjectProperty, OWL.TransitiveProperty, OWL.SymmetricProperty, OWL.InverseFunctionalProperty)
_PROPERTY_CLASSES = (RDF.Property, OWL.DatatypeProperty, OWL.FunctionalProperty, *_BETWEEN_THINGS)
# A relative IRI ends up under the second. It is resolved against the first, as a URN can't be a base.
_BASE, _RELATIVE = "https://ontology.invalid/", "urn:riverbank:ontology:"
_OF_LISTS = (OWL.propertyChainAxiom, OWL.intersectionOf, OWL.unionOf, OWL.members)
_LOGICAL = {
    *(RDF.type, RDF.first, RDF.rest, RDFS.subClassOf, RDFS.subPropertyOf, RDFS.domain, RDFS.range),
    *(OWL.equivalentClass, OWL.equivalentProperty, OWL.inverseOf, OWL.propertyChainAxiom),
    *(OWL.disjointWith, OWL.complementOf, OWL.members, OWL.intersectionOf, OWL.unionOf),
    *(OWL.onProperty, OWL.someValuesFrom, OWL.allValuesFrom, OWL.hasValue),
}


class Ontology(NamedTuple):
    """Each of `properties` holds only the predicate keys that the file sets."""

    properties: list[dict[str, Any]]
    axioms: set[tuple[Term, Term, Term]]
    classes: set[str]
    idle: list[str]


def read_turtle(text: str) -> Graph:
    """Only Turtle is read, because its parser has no way to fetch or open anything."""
    try:
        graph = Graph().parse(data=text, format="turtle", publicID=_BASE)
    except Exception as error:  # rdflib's parser lets several kinds of error out
        line = f" at line {error.lines + 1}" if hasattr(error, "lines") else ""
        raise SourceError(f"it is not valid Turtle{line}") from None
    for triple in [one for one in graph if any(isinstance(node, URIRef) and node.startswith(_BASE) for node in one)]:
        graph.remove(triple)
        subject, link, value = (
            URIRef(node.replace(_BASE, _RELATIVE, 1)) if isinstance(node, URIRef) else node for node in triple
        )
        graph.add((subject, link, value))
    return graph


def read_ontology(path: Path) -> Ontology:
    graph = read_turtle(read_text(path))
    _refuse_malformed(graph)
    properties = {subject for kind in _PROPERTY_CLASSES for subject in graph.subjects(RDF.type, kind)}
    properties.update(*graph.subject_objects(OWL.inverseOf))
    classes = {one for kind in (OWL.Class, RDFS.Class) for one in graph.subjects(RDF.type, kind)}
    classes.update(*graph.subject_objects(RDFS.subClassOf))
    names = _BlankNames(graph)
    return Ontology(
        [_keys(graph, subject) for subject in sorted(one for one in properties if isinstance(one, URIRef))],
        {(names.term(s), to_term(p), names.term(o)) for s, p, o in graph if p in _LOGICAL},
        {str(one) for one in classes if isinstance(one, URIRef)},
        idle_axioms(graph),
    )


def _refuse_malformed(graph: Graph) -> None:
    for _, link, value in graph:
        name = link.n3(graph.namespace_manager)
        if link in _LOGICAL - {OWL.hasValue, RDF.first} and isinstance(value, Literal):
            raise SourceError(f"{name} takes a class or a property, not the literal {value.n3()[:60]}")
        if link in _OF_LISTS and (value, RDF.first, None) not in graph:
            raise SourceError(f"{name} takes a list in parentheses, such as (ex:a ex:b)")


class _BlankNames:
    """Names a blank node by a hash of its content, so that reading a file twice gives the same axioms."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._names: dict[Node, Term | None] = {}

    def term(self, node: Node) -> Term:
        if not isinstance(node, BNode):
            return to_term(node)
        if node not in self._names:
            self._names[node] = None
            try:
                said = sorted((str(link), self.term(value)) for link, value in self._graph.predicate_objects(node))
            except RecursionError:
                raise SourceError("a list or a class in it is too long") from None
            self._names[node] = Term("blank", digest(said))
        if (name := self._names[node]) is None:
            raise SourceError("a blank node in it is defined by itself")
        return name


def _keys(graph: Graph, subject: URIRef) -> dict[str, Any]:
    def only(link: URIRef) -> str | None:
        values = [str(value) for value in graph.objects(subject, link) if isinstance(value, URIRef)]
        return values[0] if len(values) == 1 else None

    def english(link: URIRef) -> list[str]:
        return sorted(_spaced(value) for value in graph.objects(subject, link) if _is_english(value))

    target = only(RDFS.range)
    is_inverse = (subject, OWL.inverseOf, None) in graph or (None, OWL.inverseOf, subject) in graph
    if target is None and (is_inverse or any((subject, RDF.type, kind) in graph for kind in _BETWEEN_THINGS)):
        target = THING
    if target == str(RDFS.Literal) or (target and target.startswith(XSD) and target not in DATATYPES):
        target = STRING
    if target and target not in DATATYPES and (datatype := VALUE_CLASSES.get(local_name(target).lower())):
        target = XSD + datatype
    labels = english(RDFS.label)
    keys = {
        "iri": str(subject),
        "label": labels[0] if labels else None,
        "domain": only(RDFS.domain),
        "range": target,
        "functional": (subject, RDF.type, OWL.FunctionalProperty) in graph,
        "phrases": (*labels[1:], *english(SKOS.altLabel)),
    }
    return {key: value for key, value in keys.items() if value}


def _is_english(value: Node) -> bool:
    return isinstance(value, Literal) and bool(value.strip()) and (value.language or "en").lower().startswith("en")


def _spaced(label: Node) -> str:
    text = str(label)
    is_camel_case = re.fullmatch(r"[a-z0-9]\w*(?:/\w+)*", text)
    return "/".join(map(words_of, text.split("/"))) if is_camel_case else text
