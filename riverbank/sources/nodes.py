"""Between our terms and rdflib's nodes."""

from contextlib import nullcontext
from warnings import catch_warnings

from rdflib import BNode, Literal, URIRef
from rdflib.term import Identifier, Node

from riverbank.model.terms import STRING, XSD, Term, iri


def to_term(node: Node) -> Term:
    if isinstance(node, Literal):
        language = (node.language or "").lower()
        return Term("literal", str(node), "" if language else str(node.datatype or STRING), language)
    return Term("blank", str(node)) if isinstance(node, BNode) else iri(str(node))


def to_node(term: Term) -> Identifier:
    """rdflib's constructors are slow, and rewrite some literals, so the nodes are filled in here."""
    kind, lexical, datatype, language = term
    if kind != "literal":
        return str.__new__(URIRef if kind == "iri" else BNode, lexical)
    node = str.__new__(Literal, lexical)
    if language or datatype == STRING:
        node._language, node._datatype, node._value, node._ill_typed = language or None, None, lexical, None
        return node
    with catch_warnings(action="ignore") if datatype == XSD + "boolean" else nullcontext():
        read = Literal(lexical, datatype=str.__new__(URIRef, datatype), normalize=False)
    node._language, node._datatype, node._value, node._ill_typed = None, read.datatype, read.value, read.ill_typed
    return node
