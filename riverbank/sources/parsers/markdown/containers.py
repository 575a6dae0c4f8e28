"""Tracks the containers that are open while a document is rewritten as CommonMark: callouts, tabs and branches."""

import re
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush

from riverbank.model.document import Region, RegionKind, Span
from riverbank.sources.limits import NESTING, refuse_over
from riverbank.sources.parsers.rewrite import OPEN_BRANCH, Rewrite
from riverbank.sources.parsers.titles import is_a_claim, titled
from riverbank.sources.parsers.variables import Variables

_PREFIX = re.compile(r"[ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?")
_SPACE = re.compile(r"[ \t]*")
_NEXT_LINE = re.compile(r"[ \t]*\n(?:[ \t]*\n)*+([ \t]*)")
_FINISHED = re.compile(r"(?:\A|[.!?:][\s*_\"')]*|\n[ \t>]*\n[ \t>]*|^ *(?:#.*|```|~~~)\s*)\Z", re.MULTILINE)
_LINE = re.compile(r"([ \t]*)[^\n]*\n?")
_IMPORT = re.compile(r"""^import +(\w+)(?:, *\{[^{}]{0,500}\})? +from +["']([^"'\n]+\.mdx?)["']""", re.MULTILINE)


@dataclass
class Container:
    """`name` pairs it with its closing tag. `indent` is how far its body is set in from its opening tag."""

    name: str
    kind: str
    title: str
    tag: Span
    is_a_block: bool
    indent: int


class Containers(Rewrite):
    """A Rewrite that leaves tags out, parts paragraphs where a container does, and undoes a body's indentation."""

    def __init__(self, source: str, start: int, variables: Variables, *, indents_code: bool = True) -> None:
        super().__init__(source, start)
        self.open: list[Container] = []
        self.variables = variables
        self.indents_code = indents_code
        self._to_hide: list[Span] = []

    @cached_property
    def imports(self) -> dict[str, str]:
        """The documents that MDX imports, by the names of their components."""
        return dict(_IMPORT.findall(self.source))

    def keep(self, end: int) -> None:
        while self._to_hide and self._to_hide[0].start <= end:
            hidden = heappop(self._to_hide)
            self._keep_lines(hidden.start)
            self.hide(hidden.end)
        self._keep_lines(end)

    def _keep_lines(self, end: int) -> None:
        indent = sum(one.indent for one in self.open)
        while indent and self.cursor < end and (line := _LINE.match(self.source, self.cursor, end)):
            if self.source[self.cursor - 1] == "\n":
                self.cursor += min(len(line[1]), indent)
            super().keep(line.end())
        super().keep(end)

    def hide_later(self, span: Span) -> None:
        """Hides closing markup once the cursor reaches it, so that the text before it can be rewritten too."""
        heappush(self._to_hide, span)

    def line(self) -> str:
        """What has been written of the current line."""
        return self.tail().rpartition("\n")[2]

    def is_at_line_start(self) -> bool:
        return _PREFIX.fullmatch(self.line()) is not None

    def is_mid_sentence(self) -> bool:
        return not _FINISHED.search(self.tail())

    def ends_line(self, at: int) -> bool:
        return self.source[self._past_spaces(at) : self._past_spaces(at) + 1] in ("", "\n")

    def skip(self, end: int) -> None:
        """Hides a tag or a comment. If it has a line of its own, a sentence or a table goes on after it."""
        starts_line = self.is_at_line_start()
        self.hide(self._past_spaces(end) if starts_line or self.line().endswith(" ") else end)
        if starts_line and not self.line().strip() and self.source.startswith("\n", self.cursor):
            following = self.source[self.cursor + 1 : self.cursor + 80].lstrip(" \t")
            if following[:1] not in ("", "\n") and self.is_mid_sentence():
                self.cursor = min(self._past_spaces(self.cursor + 1), self.cursor + 1 + len(self.line()))

    def part(self) -> None:
        """Ends the paragraph, unless it is a table's cell or has yet to start."""
        line = self.line()
        if not line.lstrip(" \t>").startswith("|") and (prefix := _PREFIX.match(line)):
            margin = re.sub(r"[^\s>]", " ", prefix[0])
            self.put(f"\n{margin}\n{margin}" * (line != prefix[0]) or f"\n{margin}" * (line == margin))

    def begin(self, name: str, end: int, kind: str = "", title: str = "", *, is_a_block: bool = False) -> None:
        """Opens the container whose tag ends at `end`. One that opens inside a sentence leaves the sentence whole."""
        refuse_over(len(self.open), NESTING, "levels of nested containers")
        tag, starts_line = Span(self.cursor, end), self.is_at_line_start()
        is_a_block |= starts_line and kind != "branch" and (self.ends_line(end) or not self.is_mid_sentence())
        body = _NEXT_LINE.match(self.source, end) if starts_line else None
        own = self.cursor - self.source.rfind("\n", 0, self.cursor) - 1 if body else 0
        if is_a_block:
            self.part()
        if is_a_block and kind != "tab" and is_a_claim(title) and (at := self.source.find(title, *tag)) >= 0:
            self.hide(at)
            self.keep(at + len(title))
            self.part()
        self.hide(self._past_spaces(end)) if is_a_block else self.skip(end)
        indent = max(len(body[1]) - own, 0) if body else 0
        self.open.append(Container(name, kind, title, tag, is_a_block, indent))

    def is_open(self, name: str) -> bool:
        return any(one.name == name for one in self.open)

    def finish(self, name: str, end: int) -> None:
        """Closes the innermost container of this name with the tag that ends at `end`."""
        closed = self.close(name)
        if closed and closed.is_a_block and (self.is_at_line_start() or self._is_last_on_line(end)):
            self.hide(self._past_spaces(end))
            self.part()
        else:
            self.skip(end)

    def finish_all(self) -> None:
        self.keep(len(self.source))
        while self.open:
            if self.open[-1].kind == "branch":
                self.report(self.open[-1].tag, OPEN_BRANCH)
            self.close(self.open[-1].name)

    def close(self, name: str, end: int | None = None) -> Container | None:
        """Closes a container at the cursor, or at the `end` of one that has no closing tag."""
        at = next((at for at in reversed(range(len(self.open))) if self.open[at].name == name), None)
        if at is None:
            return None
        closed = self.open.pop(at)
        body = Span(closed.tag.end, end or self.cursor)
        if closed.kind == "branch":
            self.regions.append(Region(body, RegionKind.BRANCH, closed.title))
        elif closed.is_a_block:
            self.regions += titled(body, self.variables.filled(closed.title), closed.kind)
        return closed

    def _past_spaces(self, at: int) -> int:
        found = _SPACE.match(self.source, at)
        return found.end() if found else at

    def _is_last_on_line(self, at: int) -> bool:
        """Whether only tags follow, or a new sentence."""
        following = self.source[self._past_spaces(at) : self._past_spaces(at) + 1]
        return following in ("", "\n", "<", "{") or following.isupper()
