"""Converts Markdown's inline markup to plain text that keeps its source offsets."""

import re
from collections.abc import Callable
from urllib.parse import unquote

from lxml.html import defs
from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from riverbank.model.document import Mark, MarkKind, Span, Text
from riverbank.sources.converters.html_marks import icon_in
from riverbank.sources.converters.icons import Icon
from riverbank.sources.parsers.lines import TextBuilder
from riverbank.text.ticks import is_mentioned

_Rule = Callable[[StateInline, bool], bool]
_KINDS: dict[str, MarkKind] = {"link": "link", "em": "emphasis", "strong": "emphasis"}
_STRUCK_OUT = {"s_open": 1, "s_close": -1}
_BREAKS = {"br", "li", "p", "div", "dd", "dt", "tr"}
_CODE = {"code", "kbd", "tt", "samp"}
HTML_ELEMENTS = defs.tags | {"main", "bdi", "data", "picture", "template", "dialog", "wbr"}
# A link with this scheme is a wikilink. The rest of its address is the name that it stands for.
PAGE = "wikilink:"


def record_positions(parser: MarkdownIt) -> None:
    """markdown-it gives inline tokens no positions, so have the rules that skip source text note where they end."""

    def recording(rule: _Rule) -> _Rule:
        def run(state: StateInline, silent: bool) -> bool:
            count = len(state.tokens)
            matched = rule(state, silent)
            if matched and len(state.tokens) > count:
                state.tokens[-1].meta["end"] = state.pos
            return matched

        return run

    rules: dict[str, _Rule] = {
        "backticks": rules_inline.backtick,
        "link": rules_inline.link,
        "image": rules_inline.image,
        "autolink": rules_inline.autolink,
        "html_inline": rules_inline.html_inline,
        "entity": rules_inline.entity,
        "escape": rules_inline.escape,
    }
    for name, rule in rules.items():
        parser.inline.ruler.at(name, recording(rule))
    parser.disable("text_join")


def inline_text(tokens: list[Token], located: Text, *, is_cell: bool = False, is_heading: bool = False) -> Text:
    """`located` is the tokens' content, markup and all, with its place in the source.

    HTML tags and struck-out words are left out. A placeholder such as <namespace> is no tag. An image counts if it
    is a tick or a cross, or stands in a cell.
    """
    content = located.plain
    builder = TextBuilder()
    opened: list[tuple[int, int, str]] = []
    typed: tuple[int, int] | None = None
    cursor = struck = 0

    def add(piece: str, at: int) -> None:
        if struck > 0:
            return
        whole = located.offset(at + len(piece)) - located.offset(at) == len(piece)
        for index, part in [(0, piece)] if whole else enumerate(piece):
            builder.add(part, located.offset(at + index))

    def mark(kind: MarkKind, start: int, begin: int, end: int, target: str = "") -> None:
        if builder.length > start:
            source = Span(located.offset(begin), located.offset(end - 1) + 1)
            builder.marks.append(Mark(kind, start, builder.length, source, target))

    def show(picture: Icon, begin: int, end: int) -> None:
        if sign := picture.sign:
            words = "" if is_heading or is_mentioned(content[max(begin - 30, 0) : begin]) else f"{sign} "
        else:
            words = picture.caption(beside) if is_cell else ""
        for index, character in enumerate(words if struck <= 0 else ""):
            builder.add(character, located.offset(end - 1 if index else begin))

    beside = " ".join(child.content for child in tokens if child.type in ("text", "code_inline")) if is_cell else ""
    for child in tokens:
        end = child.meta.get("end")
        kind, _, side = child.type.rpartition("_")
        struck += _STRUCK_OUT.get(child.type, 0)
        if child.type == "text":
            at = max(content.find(child.content, cursor), cursor)
            add(child.content, at)
            end = at + len(child.content)
        elif child.type == "text_special":
            add(child.content, cursor)
        elif child.type in ("softbreak", "hardbreak"):
            at = max(content.find("\n", cursor), cursor)
            add("\n", at)
            end = at + 1
        elif child.type == "code_inline":
            start, begin = builder.length, max(content.find(child.markup, cursor), cursor)
            add(child.content, begin + len(child.markup))
            mark("code", start, begin, end or cursor)
        elif child.type == "image":
            labels = child.content, str(child.attrs.get("title", ""))
            show(Icon(labels, (), str(child.attrs["src"])), cursor, end or cursor + 1)
        elif child.type == "html_inline":
            tag = "".join(re.findall(r"^</?([\w-]+)", child.content)).lower()
            if tag in _BREAKS:
                add("\n", cursor)
            elif tag == "img" and (picture := icon_in(child.content)):
                show(picture, cursor, end or cursor + 1)
            elif tag in _CODE and child.content[1] != "/":
                typed = builder.length, cursor
            elif tag in _CODE and typed:
                mark("code", *typed, end or cursor)
                typed = None
            elif tag and tag not in HTML_ELEMENTS:
                add(child.content, cursor)
        elif side == "open":
            markup = child.markup if kind != "link" else "<" if child.markup == "autolink" else "["
            begin = max(content.find(markup, cursor), cursor)
            opened.append((builder.length, begin, str(child.attrs.get("href", ""))))
            end = begin + len(markup)
        elif side == "close":
            end = end or cursor + len(child.markup)
            start, begin, target = opened.pop()
            if target.startswith(PAGE):
                mark("page", start, begin, end, unquote(target.removeprefix(PAGE)))
            elif kind in _KINDS:
                mark(_KINDS[kind], start, begin, end, target)
        cursor = min(end or cursor, len(content))
    return builder.build()
