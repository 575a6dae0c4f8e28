"""Converts RDF to N-Triples, so that each fact can be quoted as one complete line. Named graphs are merged."""

from collections import defaultdict
from itertools import count

import pyoxigraph as ox

from riverbank.errors import SourceError
from riverbank.sources.limits import CHARACTERS, refuse_over
from riverbank.sources.rdf_files import FORMATS, explained, plain_xml, term_of

# A fixed base IRI, because the file's own URI would differ from machine to machine.
_BASE = "file:///"


def from_trig(text: str) -> str:
    """Also reads Turtle and N-Triples, which are subsets of TriG."""
    return _ntriples(text, "trig")


def from_nquads(text: str) -> str:
    return _ntriples(text, "nquads")


def from_jsonld(text: str) -> str:
    return _ntriples(text, "jsonld")


def from_xml(data: bytes) -> str:
    return _ntriples(plain_xml(data), "rdfxml")


def _ntriples(source: str | bytes, form: str) -> str:
    numbers: dict[object, int] = defaultdict(count(1).__next__)  # the parser names blank nodes at random
    lines, size = dict[str, None](), 0
    try:
        for quad in ox.parse(source, FORMATS[form], base_iri=_BASE):
            term_of(quad.object)
            line = " ".join(f"_:b{numbers[one]}" if isinstance(one, ox.BlankNode) else str(one) for one in quad.triple)
            refuse_over(size := size + len(line), CHARACTERS, "characters of triples")
            lines[f"{line} .\n"] = None
    except SyntaxError as error:
        line = f"line {error.lineno}: " if error.lineno else ""
        raise SourceError(f"{line}{explained(error, 'turtle' if form == 'trig' else form)}") from None
    except ValueError as error:
        raise SourceError(str(error)) from None
    return "".join(lines)
