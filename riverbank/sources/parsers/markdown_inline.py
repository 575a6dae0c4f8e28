"""Converts Markdown's inline markup to plain text that keeps its source offsets."""

from collections.abc import Callable
from typing import Literal

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from riverbank.model.document import Mark, Span, Text
from riverbank.sources.parsers.lines import TextBuilder

_Rule = Callable[[StateInline, bool], bool]
_KINDS: dict[str, Literal["link", "emphasis"]] = {"link": "link", "em": "emphasis", "strong": "emphasis"}
_STRUCK_OUT = {"s_open": 1, "s_close": -1, "<del>": 1, "</del>": -1, "<s>": 1, "</s>": -1}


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


def inline_text(tokens: list[Token], located: Text) -> Text:
    """`located` is the tokens' content, markup and all, with its place in the source.

    Images, HTML tags and struck-out words are left out.
    """
    content = located.plain
    builder = TextBuilder()
    opened: list[tuple[int, int, str]] = []
    cursor = struck = 0

    def add(piece: str, at: int) -> None:
        if struck > 0:
            return
        whole = located.offset(at + len(piece)) - located.offset(at) == len(piece)
        for index, part in [(0, piece)] if whole else enumerate(piece):
            builder.add(part, located.offset(at + index))

    def mark(kind: Literal["code", "link", "emphasis"], start: int, begin: int, end: int, target: str = "") -> None:
        if builder.length > start:
            source = Span(located.offset(begin), located.offset(end - 1) + 1)
            builder.marks.append(Mark(kind, start, builder.length, source, target))

    for child in tokens:
        end = child.meta.get("end")
        kind, _, side = child.type.rpartition("_")
        struck += _STRUCK_OUT.get(child.content.lower() if child.type == "html_inline" else child.type, 0)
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
        elif child.type == "html_inline" and child.content.lower().startswith("<br"):
            add("\n", cursor)
        elif side == "open":
            markup = child.markup if kind != "link" else "<" if child.markup == "autolink" else "["
            begin = max(content.find(markup, cursor), cursor)
            opened.append((builder.length, begin, str(child.attrs.get("href", ""))))
            end = begin + len(markup)
        elif side == "close":
            end = end or cursor + len(child.markup)
            start, begin, target = opened.pop()
            if kind in _KINDS:
                mark(_KINDS[kind], start, begin, end, target)
        cursor = min(end or cursor, len(content))
    return builder.build()
