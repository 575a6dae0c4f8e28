"""Runs docutils so that it opens no file and changes no global state, and gives its nodes their text."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

from riverbank.errors import SourceError
from riverbank.model.document import MarkKind, Span, Text
from riverbank.sources.limits import CHARACTERS
from riverbank.sources.parsers.directives import role_text
from riverbank.sources.parsers.lines import TextBuilder

# docutils keeps its directives in one registry for the whole process, and knows none of Sphinx's. With this in place of
# its "::", a directive comes back as a comment, to be read by us.
DISARMED = "\ue000\ue000"
_DIRECTIVE = re.compile(r"(\.\. +(?!(?:list-|csv-)?table ?::)[\w][\w.+:-]{0,80}? ?)::(?=\s|$)", re.IGNORECASE)
_ROLE = re.compile(r":([\w.+:-]+):`(.*)`|`(.*)`:([\w.+:-]+):", re.DOTALL)
_MARKS: dict[str, MarkKind] = {"literal": "code", "strong": "emphasis", "emphasis": "emphasis", "reference": "link"}


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.file_insertion_enabled = settings.raw_enabled = settings.warning_stream = False
    settings.report_level = settings.halt_level = 5
    settings.line_length_limit = CHARACTERS
    return settings


def disarmed(text: str) -> str:
    return _DIRECTIVE.sub(rf"\1{DISARMED}", text)


def doctree(text: str) -> nodes.document:
    document = utils.new_document("", _settings())
    try:
        Parser().parse(text, document)
    except RecursionError:
        raise SourceError("its lists or quotes are nested too deeply to read") from None
    except Exception as error:  # docutils asserts, and raises anything, on some damaged tables and lists
        raise SourceError(f"it is not valid reStructuredText: {error!r:.200}") from error
    return document


def inline_text(parent: nodes.Element, located: Text, substitutions: Mapping[str, str]) -> Text:
    """`located` is the parent's markup, with its place in the source."""
    builder, cursor = TextBuilder(), 0
    for node in parent.children:
        for written, words, kind, target in _pieces(node, substitutions):
            start = located.plain.find(written, cursor)
            markup = Span(start, start + len(written)) if start >= 0 else Span(cursor, cursor)
            builder.show(words, located, markup, kind, target)
            cursor = markup.end
    return builder.build()


def _pieces(node: nodes.Node, substitutions: Mapping[str, str]) -> list[tuple[str, str, MarkKind | None, str]]:
    """Each piece has its markup, its words, its kind and its target."""
    if not isinstance(node, nodes.Element):  # a NUL stands for a backslash, which swallows white space after it
        return [(piece, piece, None, "") for piece in re.split(r"\0\s?", str(node))]
    written = node.rawsource.replace("\0", "\\")
    if role := _ROLE.fullmatch(written):
        words, is_code = role_text(role[1] or role[4], role[2] or role[3] or "")
        return [(written, words, "code" if is_code else "link" if "ref" in written[:9] else None, "")]
    if isinstance(node, nodes.footnote_reference | nodes.citation_reference):
        return [(written, "", None, "")]
    if named := re.fullmatch(r"\|([^|]+)\|_{0,2}", written):
        value = substitutions.get(" ".join(named[1].lower().split()))
        return [(written, f"{{{{ {named[1]} }}}}", "code", "") if value is None else (written, value, "variable", "")]
    if isinstance(node, nodes.target) and not node.children:
        return []
    return [(written or node.astext(), node.astext(), _MARKS.get(node.tagname), node.get("refuri", ""))]
