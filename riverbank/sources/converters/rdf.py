"""RDF as N-Triples, so that each fact has a quote that says all of it. Named graphs are read as one."""

from collections import defaultdict
from itertools import count

import pyoxigraph as ox

from riverbank.errors import SourceError
from riverbank.sources.decode import decode
from riverbank.sources.limits import CHARACTERS, refuse_over
from riverbank.sources.rdf_files import FORMATS, explained, plain_xml, term_of

# A file's own address would differ from machine to machine.
_BASE = "file:///"


def from_trig(data: bytes) -> str:
    """Turtle and N-Triples are TriG too."""
    return _ntriples(decode(data), "trig")


def from_nquads(data: bytes) -> str:
    return _ntriples(decode(data), "nquads")


def from_jsonld(data: bytes) -> str:
    return _ntriples(decode(data), "jsonld")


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
