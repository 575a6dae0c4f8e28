"""Writes RDF files, as a stream."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import IO, Any
from xml.sax.saxutils import escape, quoteattr

import pyoxigraph as ox

from riverbank.errors import UsageError
from riverbank.model.terms import RDF, STRING, Term
from riverbank.sources.rdf_files import FORMATS

Quad = tuple[Term, Term, Term, Term | None]
NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_XML_NAME = re.compile(r"[^\W\d][\w.-]*$")
_OF_THE_SYNTAX = "RDF Description ID about parseType resource nodeID datatype li".split()


def _node(term: Term) -> Any:
    if term.kind != "literal":
        return ox.NamedNode(term.lexical) if term.kind == "iri" else ox.BlankNode(term.lexical)
    if term.language:
        return ox.Literal(term.lexical, language=term.language)
    return ox.Literal(term.lexical, datatype=ox.NamedNode(term.datatype))


def write_quads(quads: Iterable[Quad], output: IO[bytes], form: str, prefixes: Mapping[str, str]) -> None:
    def checked(term: Term) -> Any:
        try:
            return _node(term)
        except ValueError as error:
            raise UsageError(f"{term.lexical[:80]!r} can't be written as {FORMATS[form].name}: {error}.") from None

    if form == "rdfxml":
        output.writelines(line.encode() for line in _xml(quads))
        return
    node: Callable[[Term], Any] = lru_cache(maxsize=50_000)(checked)
    made = (ox.Quad(node(s), node(p), node(o), node(graph) if graph else None) for s, p, o, graph in quads)
    ox.serialize(made, output, FORMATS[form], prefixes=dict(prefixes))


def _xml(quads: Iterable[Quad]) -> Iterator[str]:
    """Replaces Oxigraph's RDF/XML writer, which loses carriage returns and makes invalid element names."""

    def named(attribute: str, term: Term) -> str:
        return f'rdf:nodeID="n{term.lexical}"' if term.kind == "blank" else f"rdf:{attribute}={quoteattr(term.lexical)}"

    yield f'<?xml version="1.0" encoding="utf-8"?>\n<rdf:RDF xmlns:rdf="{RDF}">\n'
    for subject, predicate, value, _ in quads:
        name = _XML_NAME.search(predicate.lexical)
        if not name or (predicate.lexical == RDF + name[0] and name[0] in _OF_THE_SYNTAX):
            raise UsageError(f"RDF/XML can't name the predicate <{predicate.lexical}>. Use another format.")
        start = f"<{name[0]} xmlns={quoteattr(predicate.lexical[: name.start()])}"
        if value.kind == "literal":
            kind = f' xml:lang="{value.language}"' if value.language else f" rdf:datatype={quoteattr(value.datatype)}"
            text = escape(value.lexical, {"\r": "&#13;"})
            element = f"{start}{kind * (value.datatype != STRING)}>{text}</{name[0]}>"
        else:
            element = f"{start} {named('resource', value)}/>"
        line = f"  <rdf:Description {named('about', subject)}>{element}</rdf:Description>\n"
        if NOT_XML.search(line):
            raise UsageError(f"XML can't hold the text {value.lexical[:80]!r}. Use another format.")
        yield line
    yield "</rdf:RDF>\n"
