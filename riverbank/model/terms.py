"""Defines RDF terms, the built-in namespaces, and content-addressed IRIs."""

import hashlib
import json
from typing import Literal, NamedTuple

PGC = "https://pg-ripple.org/compile#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
XSD = "http://www.w3.org/2001/XMLSchema#"
PROV = "http://www.w3.org/ns/prov#"

PREFIXES = {
    "pgc": PGC,
    "rdf": RDF,
    "rdfs": RDFS,
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": XSD,
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "prov": PROV,
}

RDF_TYPE = RDF + "type"
THING = PREFIXES["owl"] + "Thing"
STRING = XSD + "string"
MONEY = PGC + "money"
ENTITY_NAMESPACE = "urn:riverbank:entity:"
PREDICATE_NAMESPACE = "urn:riverbank:predicate:"
STATUS_GRAPH = "urn:riverbank:status:"
_RECORD_KINDS = """fact evidence fragment source transition absence argument assumption coverage statement
statement-evidence quantity"""
RECORD_NAMESPACES = tuple(f"urn:riverbank:{kind}:" for kind in _RECORD_KINDS.split())
_AS_JSON = json.JSONEncoder(sort_keys=True, check_circular=False).encode
_OF_RECORDS = {RDF + "subject", RDF + "predicate", RDF + "object", PROV + "atTime"}


class Term(NamedTuple):
    """An RDF term, exactly as written. A plain string has the datatype xsd:string."""

    kind: Literal["iri", "literal", "blank"]
    lexical: str
    datatype: str = ""
    language: str = ""


def iri(value: str) -> Term:
    return Term("iri", value)


def literal(lexical: str, datatype: str = STRING) -> Term:
    return Term("literal", lexical, datatype)


def digest(*parts: object) -> str:
    """A deterministic 128-bit hex digest of the parts, which must be JSON values."""
    return hashlib.blake2b(_AS_JSON(parts).encode(), digest_size=16).hexdigest()


def node(kind: str, *parts: object) -> Term:
    """The IRI of one of our own nodes, the same on every machine."""
    return iri(f"urn:riverbank:{kind}:{digest(*parts)}")


def is_reserved(value: str) -> bool:
    """Whether only riverbank's own nodes have this property or class."""
    return value in _OF_RECORDS or (value.startswith(PGC) and value != MONEY)


def local_name(value: str) -> str:
    return value[max(value.rfind(mark) for mark in "#/:") + 1 :]


def shorten(value: str, prefixes: dict[str, str]) -> str:
    """A prefixed name for the IRI, or the IRI where no prefix fits."""
    for prefix, namespace in sorted(prefixes.items(), key=lambda item: -len(item[1])):
        if value.startswith(namespace):
            return f"{prefix}:{value.removeprefix(namespace)}"
    return value
