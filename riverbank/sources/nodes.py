"""Converts between our terms and rdflib's nodes."""

from collections.abc import Callable

from rdflib import BNode, Literal, URIRef
from rdflib.term import Identifier, Node, XSDToPython

from riverbank.model.terms import STRING, XSD, Term, iri
from riverbank.model.xsd import value_of


def to_term(node: Node) -> Term:
    if isinstance(node, Literal):
        language = (node.language or "").lower()
        return Term("literal", str(node), "" if language else str(node.datatype or STRING), language)
    return Term("blank", str(node)) if isinstance(node, BNode) else iri(str(node))


def to_node(term: Term) -> Identifier:
    """Bypasses rdflib's constructors, which are slow and rewrite some literals."""
    kind, lexical, datatype, language = term
    if kind != "literal":
        return str.__new__(URIRef if kind == "iri" else BNode, lexical)
    node = str.__new__(Literal, lexical)
    if language or datatype == STRING:
        node._language, node._datatype, node._value, node._ill_typed = language or None, None, lexical, None
        return node
    node._language, node._datatype, node._value, node._ill_typed = None, str.__new__(URIRef, datatype), None, None
    if datatype.startswith(XSD) and node._datatype in XSDToPython:
        node._value = _in_python(term, XSDToPython[node._datatype])
        node._ill_typed = node._value is None
    return node


def _in_python(term: Term, convert: Callable[[str], object] | None) -> object:
    """Returns None for a value that Python can't represent, where rdflib would log a traceback or warn."""
    if term.datatype == XSD + "boolean" and value_of(term).number is None:
        return None
    try:
        return convert(term.lexical) if convert else term.lexical
    except (ValueError, ArithmeticError):
        return None
