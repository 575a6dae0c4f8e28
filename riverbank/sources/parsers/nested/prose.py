"""Parses a string that holds HTML or Markdown into parts that have the offsets of the file around it."""

import html
import re
from dataclasses import replace

from riverbank.model.document import Part, Region, RegionKind, Text
from riverbank.sources.converters.html import from_html
from riverbank.sources.converters.markup import split_unread
from riverbank.sources.parsers.markdown.blocks import parse_commonmark
from riverbank.sources.parsers.nested.values import substituted
from riverbank.sources.parsers.rewrite import Rewrite, aligned

_BLOCKS = "p|div|h[1-6]|[uod]l|li|d[dt]|table|t[rdh]|blockquote|pre|section|article|br|hr|details|summary|caption|title"
_BLOCK_TAG = re.compile(rf"</?(?:{_BLOCKS})(?=[\s/>])", re.IGNORECASE)
_HTML = re.compile(rf"</(?:{_BLOCKS}|a|b|i|em|strong|span)>|<(?:p|br ?/?)>", re.IGNORECASE)
_MARKDOWN = re.compile(r"^(?:#{1,6} |[-*] |\d\. |\||```)|\*\*|`|\]\(", re.MULTILINE)
_COMMENT = re.compile(r"<!--(?s:.*?)(?:-->|\Z)")
_MARKUP = re.compile(rf"""{_COMMENT.pattern}|</?[a-zA-Z](?:"[^"<]*+"|[^<>])*+>|&#?\w{{1,32}};?""")
# What the converter writes that the page doesn't show: link targets, markers of lines, tables' rules and escapes.
_WRITTEN = re.compile(r"\]\(\S*?\)|^ *(?:#+|-|\d+\.|\|[-|]+)(?= |$)|\\(?=\S)|(?<!\\)[|\[`]", re.MULTILINE)
# Markup that belongs with the word after it, where a sentence may start.
_OPENER = re.compile(r"(?<!\S)[\[`\\]+")


def has_html(text: str) -> bool:
    return "<" in text and bool(_HTML.search(text))


def parse_prose(source: str, located: Text) -> list[Part]:
    """Markdown may hold a few tags, so a text is HTML if it starts with a tag, or has tags and no sign of Markdown."""
    out, plain = Rewrite(source), located.plain
    if not plain:
        return []
    for comment in _COMMENT.finditer(plain):
        if comment[0].endswith("-->"):
            out.blank(located.span(*comment.span()))
    if has_html(plain) and (plain[0] == "<" or not (_MARKDOWN.search(plain) or "\n\n" in plain)):
        located = _as_markdown(located, out)
    elif out.regions:
        located = substituted(located, _COMMENT, lambda comment: "" if comment.endswith("-->") else comment)
    out.put_text(located, 0)
    return out.parsed(parse_commonmark) if located.plain else [*out.regions]


def _as_markdown(located: Text, out: Rewrite) -> Text:
    """Converts HTML, and anchors each word where the page has it. Hides the words that the page doesn't show."""
    markdown, notes = split_unread(from_html(located.plain))
    out.regions += [Region(located.span(), RegionKind.UNREAD, note) for note in notes]
    words = substituted(located, _MARKUP, _shown)
    made = aligned(_WRITTEN.sub(lambda found: " " * len(found[0]), markdown), words.plain, 0)
    kept = {position for _, position in made.anchors} if markdown.strip() else set()
    for word in re.finditer(r"\w+", words.plain):
        if word.start() not in kept:
            out.blank(words.span(*word.span()))
    last = max(len(words.plain) - 1, 0)
    offsets = [words.offset(min(made.offset(at), last)) for at in range(len(markdown) + 1)]
    for opener in _OPENER.finditer(markdown):
        offsets[slice(*opener.span())] = [offsets[opener.end()]] * len(opener[0])
    return Text(markdown.rstrip(), tuple(enumerate(offsets))) if words.plain else replace(words, plain="")


def _shown(markup: str) -> str:
    return html.unescape(markup).replace("\u00ad", "") if markup[0] == "&" else " " if _BLOCK_TAG.match(markup) else ""
