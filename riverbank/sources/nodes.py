"""Between our terms and rdflib's nodes."""

from rdflib import BNode, Literal, URIRef
from rdflib.term import Identifier, Node

from riverbank.model.literals import DATES
from riverbank.model.terms import STRING, Term, iri
from riverbank.sources.query_repairs import DateLiteral


def to_term(node: Node) -> Term:
    if isinstance(node, Literal):
        language = (node.language or "").lower()
        return Term("literal", str(node), "" if language else str(node.datatype or STRING), language)
    return Term("blank", str(node)) if isinstance(node, BNode) else iri(str(node))


def to_node(term: Term) -> Identifier:
    if term.kind == "literal":
        datatype = None if term.datatype in ("", STRING) else term.datatype
        kind = DateLiteral if datatype in DATES else Literal
        return kind(term.lexical, term.language or None, datatype, normalize=False)
    return BNode(term.lexical) if term.kind == "blank" else URIRef(term.lexical)
