"""Reads RDF files. Oxigraph's parsers stream, keep literals as written, and never fetch or open anything."""

import codecs
import gzip
import hashlib
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast
from xml.parsers import expat

import pyoxigraph as ox

from riverbank.errors import SourceError, UsageError, nearest
from riverbank.model.terms import Term

FORMATS = {
    "turtle": ox.RdfFormat.TURTLE,
    "ntriples": ox.RdfFormat.N_TRIPLES,
    "nquads": ox.RdfFormat.N_QUADS,
    "trig": ox.RdfFormat.TRIG,
    "rdfxml": ox.RdfFormat.RDF_XML,
    "jsonld": ox.RdfFormat.JSON_LD,
}
_ALSO_CALLED = {"ttl": "turtle", "nt": "ntriples", "nq": "nquads", "json": "jsonld"} | dict.fromkeys(
    ("rdf", "xml", "owl"), "rdfxml"
)
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_ENTITY = re.compile(rb"<!ENTITY\s[^\"']*(\"[^\"]*\"|'[^']*')")


def format_named(name: str) -> str:
    plain = re.sub("[-/_]", "", name.lower())
    if (found := _ALSO_CALLED.get(plain, plain)) not in FORMATS:
        raise UsageError(f"There is no RDF format `{name}`. {nearest(plain, FORMATS)}")
    return found


def format_of(path: Path) -> str:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix.removeprefix(".")
    if _ALSO_CALLED.get(suffix, suffix) not in FORMATS:
        raise UsageError(f"{path}: its name doesn't tell its format. Give --format: {', '.join(FORMATS)}.")
    return format_named(suffix)


def full_iri(text: str) -> Term:
    try:
        return Term("iri", ox.NamedNode(text.removeprefix("<").removesuffix(">")).value)
    except ValueError:
        raise UsageError(f"`{text}` is not a full IRI, such as http://example.org/regions.") from None


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        if path.exists() and not path.is_file():
            raise SourceError(f"{path}: it is not a regular file.")
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            yield stream  # type: ignore[misc]
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        raise SourceError(f"{path}: {getattr(error, 'strerror', None) or error}.") from None


def content_digest(path: Path) -> str:
    with _opened(path) as stream:
        return hashlib.file_digest(cast(io.BufferedReader, stream), "sha256").hexdigest()


@contextmanager
def reading(path: Path, form: str, base: str | None, *, lenient: bool = False) -> Iterator[Iterable[ox.Quad]]:
    with _opened(path) as stream:
        start = stream.read(4)
        if start.startswith(b"\x1f\x8b"):
            raise SourceError(f"{path}: it is compressed. End its name in .gz.")
        stream.seek(len(codecs.BOM_UTF8) * start.startswith(codecs.BOM_UTF8))
        source: Any = stream
        if form == "rdfxml":
            try:
                source = plain_xml(stream.read())
            except SourceError as error:
                place = f"{path}:" if str(error)[0].isdigit() else f"{path}: "
                raise SourceError(f"{place}{error}. If it is in another format, give --format.") from None
        elif encoding := _marked(start):
            source = io.TextIOWrapper(stream, encoding, newline="")
        try:
            yield ox.parse(source, FORMATS[form], base_iri=base or path.resolve().as_uri(), lenient=lenient)
        except SyntaxError as error:
            place = f":{error.lineno}:{error.offset}" if error.lineno else ""
            raise SourceError(f"{path}{place}: {explained(error, form)}.") from None
        finally:
            if isinstance(source, io.TextIOWrapper):
                source.detach()


def explained(error: SyntaxError, form: str) -> str:
    cause = re.sub(r"^Parser error .*?: ", "", error.msg)
    cause = re.sub(r"No LoadDocumentCallback.*remote contexts?", "it has a remote context", cause)
    hint = ". Save the file as UTF-8" * ("UTF-8" in cause.upper())
    hint += ". If it is OWL/XML, save it as RDF/XML or Turtle" * ("namespaces are required" in cause)
    hint += ". Nothing is fetched, so write the context into the file" * ("remote context" in cause)
    return f"it is not valid {FORMATS[form].name}: {cause.rstrip('.')[:300]}{hint}"


def _marked(start: bytes) -> str | None:
    return next((name for mark, name in _MARKS.items() if start.startswith(mark)), None)


def plain_xml(data: bytes) -> bytes:
    """Validates the XML and re-encodes it as UTF-8, the only encoding that the RDF parser reads."""
    declared = re.match(rb"<\?xml[^>]*encoding=[\"']([\w-]+)", data)
    try:
        text = data.decode(_marked(data) or (declared[1].decode() if declared else "utf-8-sig"))
    except (LookupError, UnicodeError) as error:
        raise SourceError(str(error)) from None
    data = re.sub(r"^<\?xml[^>]*>", "", text).replace("\r\n", "\n").encode()
    # Ontology editors declare an entity for each namespace. Nested entities can expand until memory runs out.
    if any(len(value) > 1000 or len(re.findall(rb"&(?!#|amp;)", value)) > 1 for value in _ENTITY.findall(data)):
        raise SourceError("an XML entity in it is longer than 1,000 bytes, or is made of several others")
    try:
        expat.ParserCreate().Parse(data, True)  # the RDF parser doesn't notice a truncated file
    except expat.ExpatError as error:
        raise SourceError(
            f"{error.lineno}:{error.offset + 1}: it is not valid XML: {expat.ErrorString(error.code)}"
        ) from None
    return re.sub(rb"(<!ENTITY\s+\S+\s+)'([^'\"]*)'", rb'\1"\2"', data)  # the parser needs double quotes


def term_of(node: object) -> Term:
    """Raises ValueError for a term that exists only in RDF 1.2."""
    if isinstance(node, ox.NamedNode):
        return Term("iri", node.value)
    if isinstance(node, ox.Literal) and node.direction is None:
        language = node.language
        return (
            Term("literal", node.value, "", language.lower())
            if language
            else Term("literal", node.value, node.datatype.value)
        )
    if isinstance(node, ox.BlankNode):
        return Term("blank", node.value)
    raise ValueError(f"{str(node)[:100]} is a term of RDF 1.2, and riverbank holds RDF 1.1")
