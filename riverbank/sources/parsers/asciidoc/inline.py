"""Converts AsciiDoc's inline markup to plain text that keeps its source offsets."""

import html
import re
from collections.abc import Sequence

from riverbank.model.document import Mark, MarkKind, Region, RegionKind, Span, Text
from riverbank.sources.converters.icons import Icon
from riverbank.sources.converters.markup import is_raised_to_a_power
from riverbank.sources.parsers.asciidoc.lines import ATTRIBUTE, Line
from riverbank.sources.parsers.lines import TextBuilder

_MARKUP = re.compile(
    r"\\(?P<escaped>[{*_`#+<\[^~])"
    r"|(?P<nothing>\[\[[\w:.-]+(?:,[^\]]{0,200})?\]\]|\(\(\([^()]{1,200}\)\)\)|(?<= )\+$)|\^(?P<raised>[\w+-]{1,8})\^"
    r"|(?<![\w`])(?P<ticks>``?)\+?(?P<code>[^`]{1,1000}?)\+?(?P=ticks)(?!`)"
    r"|(?<![\w+])(?P<plus>\+{1,3})(?P<literal>[^\s+][^+]{0,500}?)(?<!\s)(?P=plus)(?![\w+])"
    r"|(?:\[(?P<role>[\w.# -]{1,60})\])?(?:(?P<double>\*\*|__|##)(?P<any>.{1,1000}?)(?P=double)"
    r"|(?<![\w;:}])(?P<single>[*_#])(?P<word>\S.{0,1000}?)(?<!\s)(?P=single)(?!\w))"
    r"|<<(?P<id>[\w#./:-][^,<>]{0,200})(?:, *(?P<caption>[^<>]{1,300}))?>>"
    r"|(?P<macro>(?:\b(?:https?|link|xref|mailto|image|icon|kbd|btn|menu|pass|stem|anchor|indexterm2?)|footnote):"
    r"|\{[\w-]+\}(?=[^\s\[]{0,300}\[))(?P<target>[^\s\[]{0,500})\[(?P<label>(?:[^\[\]]|\[[^\[\]]*\]){0,1000})\]"
    r"|\{(?P<attribute>\w[\w-]*)\}|(?P<entity>&#?\w{2,8};)",
    re.DOTALL | re.MULTILINE,
)
_DEEPEST = 10


def joined(lines: Sequence[Line]) -> Text:
    anchors, position = [], 0
    for line in lines:
        anchors.append((position, line.start))
        position += len(line.text) + 1
    return Text("\n".join(line.text for line in lines), tuple(anchors))


class Inline:
    """`footnotes` has the text of each footnote, and `hidden` what is struck out."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._located, self._builder = joined([line.cut(0) for line in lines]), TextBuilder()
        self._values = {name: value for line in lines for name, value in line.values.items()}
        self.footnotes: list[Text] = []
        self.hidden: list[Region] = []
        self._read(0, len(self._located.plain), 0)
        self.text = self._builder.build()

    def _read(self, start: int, end: int, depth: int) -> None:
        for found in _MARKUP.finditer(self._located.plain, start, end) if depth < _DEEPEST else ():
            self._builder.copy(self._located, start, found.start())
            self._markup(found, depth + 1)
            start = found.end()
        self._builder.copy(self._located, start, end)

    def _markup(self, found: re.Match[str], depth: int) -> None:
        if "line-through" in (found["role"] or ""):
            self.hidden.append(Region(self._located.span(*found.span()), RegionKind.HIDDEN))
        elif found["any"] or found["word"]:
            self._around(found, Span(*found.span("any" if found["any"] else "word")), "emphasis", depth)
        elif found["code"]:
            self._show(found, ATTRIBUTE.sub(lambda one: self._values.get(one[1], one[0]), found["code"]), "code")
        elif found["raised"]:
            is_kept = is_raised_to_a_power(self._located.plain[max(found.start() - 4, 0) : found.start()])
            self._show(found, f"^{found['raised']}" if is_kept else found["raised"] * found["raised"].isalpha())
        elif found["id"]:
            self._show(found, found["caption"] or found["id"], "link")
        elif found["macro"]:
            self._macro(found, depth)
        elif name := found["attribute"]:
            value = self._values.get(name)
            self._show(found, f"{{{{ {name} }}}}", "code") if value is None else self._show(found, value, "variable")
        else:
            self._show(found, found["escaped"] or found["literal"] or html.unescape(found["entity"] or ""))

    def _macro(self, found: re.Match[str], depth: int) -> None:
        name, target, label = found["macro"].rstrip(":"), found["target"], found["label"]
        if name == "footnote":
            outer, self._builder = self._builder, TextBuilder()
            self._read(*found.span("label"), depth)
            self.footnotes.append(self._builder.build())
            self._builder = outer
        elif name in ("kbd", "stem", "pass"):
            self._show(found, label, "code")
        elif name == "menu":
            self._show(found, f"{target} > {label}" if label else target)
        elif name in ("image", "icon"):
            if sign := Icon([label.partition(",")[0]] if "=" not in label else (), (), target).sign:
                self._show(found, sign)
        elif name not in ("anchor", "indexterm"):
            address = target if name in ("link", "xref") else found["macro"] + target
            size = len(re.split(r"\^?(?:, ?\w+=|$)", label)[0])
            words = Span(found.start("label"), found.start("label") + size)
            self._around(found, words, "link", depth, address) if size else self._show(found, address, "link")

    def _around(self, found: re.Match[str], inner: Span, kind: MarkKind, depth: int, target: str = "") -> None:
        start = self._builder.length
        self._read(*inner, depth)
        if self._builder.length > start:
            self._builder.marks.append(
                Mark(kind, start, self._builder.length, self._located.span(*found.span()), target)
            )

    def _show(self, found: re.Match[str], words: str, kind: MarkKind | None = None) -> None:
        self._builder.show(words, self._located, Span(*found.span()), kind)
