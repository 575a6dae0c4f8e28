"""Parses the N-Triples stored for an RDF file into one block per line."""

import re

import pyoxigraph as ox

from riverbank.model.document import Block, Heading, Span, Triple
from riverbank.model.terms import PREFIXES, RDFS, Term
from riverbank.sources.rdf_files import term_of

# The predicates that give a resource its label, in order of preference.
_NAMES = (
    RDFS + "label",
    PREFIXES["skos"] + "prefLabel",
    "http://schema.org/name",
    "https://schema.org/name",
    "http://xmlns.com/foaf/0.1/name",
)


def parse_triples(text: str) -> list[Block | Heading]:
    quads = ox.parse(text, ox.RdfFormat.N_TRIPLES)
    triples = [(term_of(one.subject), one.predicate.value, term_of(one.object)) for one in quads]
    offered: dict[Term, list[tuple[bool, int, str]]] = {}
    for subject, predicate, value in triples:
        if predicate in _NAMES and value.kind == "literal" and re.search(r"\w", value.lexical):
            is_foreign = value.language.partition("-")[0] not in ("", "en")
            offered.setdefault(subject, []).append((is_foreign, _NAMES.index(predicate), value.lexical))
    labels = {subject: min(options)[2] for subject, options in offered.items()}
    return [
        Triple(Span(*line.span()), subject, predicate, value, (labels.get(subject, ""), labels.get(value, "")))
        for line, (subject, predicate, value) in zip(re.finditer(r"[^\n]+", text), triples, strict=True)
    ]
