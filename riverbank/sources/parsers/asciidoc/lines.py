"""Does the work of AsciiDoc's preprocessor: comments, attributes, conditionals and includes."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from riverbank.model.document import Region, RegionKind, Span
from riverbank.sources.limits import NESTING, refuse_over
from riverbank.sources.parsers import includes
from riverbank.sources.parsers.rewrite import INCLUDES, OPEN_BRANCH, unread
from riverbank.sources.parsers.variables import LONGEST_VALUE

VERBATIM = re.compile(r"-{4,}|\.{4,}|\+{4,}|```")
ATTRIBUTE = re.compile(r"\{(\w[\w-]*)\}")
_ENTRY = re.compile(r":(!?)(\w[\w-]*)(!?):(?: +(.*))?")
_CONDITIONAL = re.compile(r"(ifn?def|ifeval|endif)::([^\[]*)\[(.*)\]")
_INCLUDE = re.compile(r"include::([^\[]+)\[(.*)\]")
_BUILT_IN = {"nbsp": " ", "sp": " ", "empty": "", "blank": "", "zwsp": "", "plus": "+", "vbar": "|", "amp": "&"}


class Line(NamedTuple):
    """`values` has those of the attributes that the line names, as they are at that point."""

    text: str
    start: int
    values: dict[str, str]

    @property
    def span(self) -> Span:
        return Span(self.start, self.start + len(self.text))

    def cut(self, start: int, end: int | None = None) -> "Line":
        piece = self.text[start:end]
        return Line(piece.strip(), self.start + start + len(piece) - len(piece.lstrip()), self.values)


class Preprocessor:
    def __init__(self, text: str, variables: Mapping[str, str]) -> None:
        self.lines: list[Line] = []
        self.regions: list[Region] = []
        self.entries: dict[str, Line] = {}
        of_the_site = {name.lower(): value for name, value in variables.items() if len(value) <= LONGEST_VALUE}
        self._values, self._branches = _BUILT_IN | of_the_site, list[Region]()
        self._fence, self._goes_on = "", False
        for found in re.finditer(r"^.*$", text, re.MULTILINE):
            written = found[0].rstrip()
            names = [name for name in ATTRIBUTE.findall(written) if name.lower() in self._values]
            line = Line(written, found.start(), {name: self._values[name.lower()] for name in names})
            if not self._is_consumed(line):
                self.lines.append(line)
        for one in self._branches:
            self.regions += [one._replace(span=Span(one.span.end, len(text))), unread(one.span, one.label, OPEN_BRANCH)]

    def _is_consumed(self, line: Line) -> bool:
        text, in_comment = line.text, self._fence.startswith("/")
        if not in_comment and (conditional := _CONDITIONAL.fullmatch(text)):
            self._conditional(line, conditional)
        elif not in_comment and (include := _INCLUDE.fullmatch(text)):
            self._include(line, include)
        elif self._fence:
            self._fence *= text != self._fence
            if not in_comment:
                return False
        elif re.fullmatch("/{4,}", text):
            self._fence = text
        elif self._goes_on or _ENTRY.fullmatch(text):
            self._define(line)
        elif not re.match("//(?!/)", text):
            self._fence = text if VERBATIM.fullmatch(text) else "```" * text.startswith("```")
            return False
        self.regions.append(Region(line.span, RegionKind.HIDDEN))
        return True

    def _include(self, line: Line, found: re.Match[str]) -> None:
        path = ATTRIBUTE.sub(lambda name: line.values.get(name[1], name[0]), found[1])
        target = None if self._fence else includes.of_asciidoc(path, found[2])
        self.regions.append(unread(line.span, found[0], INCLUDES, target))

    def _define(self, line: Line) -> None:
        """A value that is set under a condition, or that takes several lines, counts as unknown."""
        if entry := _ENTRY.fullmatch(line.text) if not self._goes_on else None:
            value = ATTRIBUTE.sub(lambda one: line.values.get(one[1], one[0]), entry[4] or "")
            self._values.pop(entry[2].lower(), None)
            if not (entry[1] or entry[3] or self._branches or value.endswith(" \\") or len(value) > LONGEST_VALUE):
                self._values[entry[2].lower()] = value
                self.entries[entry[2].lower()] = line.cut(entry.end(3) + 1)
        self._goes_on = line.text.endswith(" \\")

    def _conditional(self, line: Line, found: re.Match[str]) -> None:
        name, condition, inside = found.groups()
        label = f"{name} {condition or inside}"
        if name == "endif" and self._branches:
            opened = self._branches.pop()
            self.regions.append(opened._replace(span=Span(opened.span.end, line.start)))
        elif name == "ifeval" or (name != "endif" and not inside):
            refuse_over(len(self._branches), NESTING, "levels of nested containers")
            self._branches.append(Region(line.span, RegionKind.BRANCH, label))
        elif entry := _ENTRY.fullmatch(inside):
            self._values.pop(entry[2].lower(), None)
        elif include := _INCLUDE.fullmatch(inside):
            self._include(line.cut(found.start(3), found.end(3)), include)
            self.regions.append(Region(line.span, RegionKind.BRANCH, label))
        elif inside:
            self.lines.append(line.cut(found.start(3), found.end(3)))
            self.regions.append(Region(line.span, RegionKind.BRANCH, label))
