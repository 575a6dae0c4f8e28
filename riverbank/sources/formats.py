"""Maps each file extension to its parser and converter."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from riverbank.errors import MissingExtraError, SourceError, needs_extra
from riverbank.model.document import Block, Heading


class Format(NamedTuple):
    """`parser` and `converter` name functions under `parsers` and `converters`, which are imported when used.

    With no converter, the file's own text is stored. Raise `version` with any change to what the converter writes.
    """

    parser: str
    converter: str = ""
    version: int = 1
    is_paged: bool = False

    def parse(self, text: str) -> list[Block | Heading]:
        function: Callable[[str], list[Block | Heading]] = _function("parsers", self.parser)
        return function(text)

    def convert(self, data: bytes) -> str:
        try:
            with needs_extra("docs", "this kind of file"):
                function: Callable[[bytes], str] = _function("converters", self.converter)
        except MissingExtraError as error:
            raise SourceError(str(error)) from None
        return function(data)


def _function(package: str, name: str) -> Callable[..., Any]:
    module, function = name.split(":")
    found: Callable[..., Any] = getattr(import_module(f"riverbank.sources.{package}.{module}"), function)
    return found


MARKDOWN = Format("markdown:parse_markdown")
_TRIPLES = "ntriples:parse_triples"
_TEXT = dict.fromkeys((".md", ".markdown", ".mdown"), MARKDOWN) | dict.fromkeys(
    (".txt", ".text"), Format("plain_text:parse_plain_text")
)
_BUILT_IN = {
    **_TEXT,
    **dict.fromkeys((".html", ".htm", ".xhtml"), Format(MARKDOWN.parser, "html:from_html")),
    ".pdf": Format(MARKDOWN.parser, "pdf:from_pdf", is_paged=True),
    ".docx": Format(MARKDOWN.parser, "word:from_word"),
    ".csv": Format("delimited:parse_csv"),
    ".tsv": Format("delimited:parse_tsv"),
    **dict.fromkeys((".xlsx", ".xlsm"), Format("delimited:parse_sheets", "workbook:from_workbook", is_paged=True)),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), Format("json_records:parse_json")),
    **dict.fromkeys((".ttl", ".trig", ".nt"), Format(_TRIPLES, "rdf:from_trig")),
    ".nq": Format(_TRIPLES, "rdf:from_nquads"),
    **dict.fromkeys((".rdf", ".owl"), Format(_TRIPLES, "rdf:from_xml")),
    ".jsonld": Format(_TRIPLES, "rdf:from_jsonld"),
}


@cache
def plugins() -> dict[str, EntryPoint]:
    """Loads third-party converters to Markdown, by extension. They override ours, except for Markdown and text."""
    found = {f".{entry.name.lower().lstrip('.')}": entry for entry in entry_points(group="riverbank.parsers")}
    return {suffix: entry for suffix, entry in found.items() if suffix not in _TEXT}


def suffixes() -> list[str]:
    return list(_BUILT_IN | plugins())


def format_for(path: str) -> Format:
    suffix = PurePosixPath(path).suffix.lower()
    return MARKDOWN if suffix in plugins() else _BUILT_IN.get(suffix, MARKDOWN)


def holds_triples(path: str) -> bool:
    return format_for(path).parser == _TRIPLES
