"""Maps each file extension to its parser and converter."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path, PurePosixPath
from types import MappingProxyType
from typing import Any, NamedTuple

from riverbank.errors import MissingExtraError, SourceError, needs_extra
from riverbank.model.document import Part
from riverbank.sources.decode import read_bytes
from riverbank.sources.machinery import JSON_MACHINERY


class Format(NamedTuple):
    """`parser` and `converter` name functions under `parsers` and `converters`, which are imported when used.

    With no converter, the file's own text is stored. Raise `version` with any change to what the converter writes.
    A converter gets bytes if the format `is_binary`, and otherwise text. A parser that `takes_variables` gets the
    site's variables as its second argument.
    """

    parser: str
    converter: str = ""
    version: int = 1
    is_paged: bool = False
    is_binary: bool = False
    takes_variables: bool = False

    def parse(self, text: str, variables: Mapping[str, str] = MappingProxyType({})) -> list[Part]:
        function: Callable[..., list[Part]] = _function("parsers", self.parser)
        return function(text, variables) if self.takes_variables else function(text)

    def convert(self, data: bytes | str) -> str:
        try:
            with needs_extra("docs", "this kind of file"):
                function: Callable[[bytes | str], str] = _function("converters", self.converter)
        except MissingExtraError as error:
            raise SourceError(str(error)) from None
        return function(data)


def _function(package: str, name: str) -> Callable[..., Any]:
    module, function = name.split(":")
    found: Callable[..., Any] = getattr(import_module(f"riverbank.sources.{package}.{module}"), function)
    return found


MARKDOWN = Format("markdown.dialects:parse_markdown", takes_variables=True)
_CONVERTED, _TRIPLES = "markdown.dialects:parse_converted", "ntriples:parse_triples"
_TEXT = dict.fromkeys((".md", ".markdown", ".mdown"), MARKDOWN) | dict.fromkeys(
    (".txt", ".text"), Format("plain_text:parse_plain_text")
)
_BUILT_IN = {
    **_TEXT,
    ".mdx": Format("markdown.dialects:parse_mdx", takes_variables=True),
    ".rst": Format("rst.blocks:parse_rst", takes_variables=True),
    **dict.fromkeys((".adoc", ".asciidoc"), Format("asciidoc.blocks:parse_asciidoc", takes_variables=True)),
    **dict.fromkeys((".html", ".htm", ".xhtml", ".xml"), Format(_CONVERTED, "html:from_html", 3)),
    ".eml": Format(_CONVERTED, "mail:from_mail", 3, is_binary=True),
    ".pdf": Format(_CONVERTED, "pdf.pages:from_pdf", 3, is_paged=True, is_binary=True),
    ".docx": Format(_CONVERTED, "word.document:from_word", 4, is_binary=True),
    ".pptx": Format(_CONVERTED, "slides:from_slides", 3, is_paged=True, is_binary=True),
    ".csv": Format("delimited:parse_csv"),
    ".tsv": Format("delimited:parse_tsv"),
    **dict.fromkeys(
        (".xlsx", ".xlsm"), Format("delimited:parse_sheets", "workbook:from_workbook", 4, is_paged=True, is_binary=True)
    ),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), Format("nested.documents:parse_json", takes_variables=True)),
    **dict.fromkeys((".yaml", ".yml"), Format("nested.documents:parse_yaml")),
    **dict.fromkeys((".ttl", ".trig", ".nt"), Format(_TRIPLES, "rdf:from_trig")),
    ".nq": Format(_TRIPLES, "rdf:from_nquads"),
    **dict.fromkeys((".rdf", ".owl"), Format(_TRIPLES, "rdf:from_xml", is_binary=True)),
    ".jsonld": Format(_TRIPLES, "rdf:from_jsonld"),
}

# Most files with these extensions are settings. A document is told by Confluence's elements, or by a top-level key.
_DOCUMENT_MARKS = {
    ".xml": rb"<(?:ac|ri):|\A\W*<(?:p|h[1-6])>",
    **dict.fromkeys((".yaml", ".yml"), rb"""(?:\A\W*|[\r\n]["']?)(?:openapi|swagger|asyncapi)["']? *:\s+["']?\d"""),
}


@cache
def plugins() -> dict[str, EntryPoint]:
    """Loads third-party converters to Markdown, by extension. They override ours, except for Markdown and text."""
    found = {f".{entry.name.lower().lstrip('.')}": entry for entry in entry_points(group="riverbank.parsers")}
    return {suffix: entry for suffix, entry in found.items() if suffix not in _TEXT}


def suffixes() -> list[str]:
    return list(_BUILT_IN | plugins())


def is_no_document(file: Path) -> bool:
    """Whether the file is XML but no Confluence page, YAML but no API description, or a tool's own JSON."""
    name, suffix = file.name.lower(), file.suffix.lower()
    of_documents = _DOCUMENT_MARKS.get(suffix)
    of_machinery = next((mark for names, mark in JSON_MACHINERY.items() if re.fullmatch(names, name)), None)
    if (of_documents is None and of_machinery is None) or suffix in plugins():
        return False
    try:
        data = read_bytes(file).replace(b"\0", b"")  # which makes ASCII of UTF-16
    except SourceError:
        return of_documents is not None
    return not re.search(of_documents, data) if of_documents else bool(re.search(of_machinery or b"", data))


def format_for(path: str) -> Format:
    suffix = PurePosixPath(path).suffix.lower()
    return MARKDOWN if suffix in plugins() else _BUILT_IN.get(suffix, MARKDOWN)


def holds_triples(path: str) -> bool:
    return format_for(path).parser == _TRIPLES
