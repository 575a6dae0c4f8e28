"""Computes the numbers that Word shows before list items, clauses and headings."""

import re
from collections import defaultdict
from collections.abc import Mapping

from riverbank.sources.converters.word.elements import Element, W, is_on, value
from riverbank.sources.converters.word.symbols import bullet_sign

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_LARGEST_IN_LETTERS = 4000


def _written(number: int, form: str) -> str:
    if not (0 < number < _LARGEST_IN_LETTERS and form.endswith(("Letter", "Roman"))):
        return "" if form in ("none", "bullet") else f"{number:02}" if form == "decimalZero" else str(number)
    letters = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26) * form.endswith("Letter")
    for numeral, size in _ROMAN.items() if not letters else ():
        count, number = divmod(number, size)
        letters += numeral * count
    return letters.upper() if form.startswith("upper") else letters


class Numbering:
    """Lists that share a definition also share their counts, unless one of them overrides its start."""

    def __init__(self, part: Element, styles: Mapping[str | None, Element]) -> None:
        self._definitions = {one.get(W + "abstractNumId"): one for one in part.iter(W + "abstractNum")}
        self._lists = {one.get(W + "numId"): one for one in part.iter(W + "num")}
        self._styles = styles
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._started: set[tuple[str, int]] = set()

    def next(self, listed: str, depth: str | None, style: str | None) -> tuple[int, str] | None:
        """Counts a paragraph. Returns its depth and its label ("" for a plain bullet), or None if it is no item."""
        definition = self._definition(listed)
        if definition is None:
            return None
        overrides = {int(one.get(W + "ilvl", 0)): one for one in self._lists[listed].findall(W + "lvlOverride")}
        written = (one for parent in (definition, *overrides.values()) for one in parent.findall(W + "lvl"))
        levels = {int(one.get(W + "ilvl", 0)): one for one in written}
        linked = (at for at, one in levels.items() if style and value(one, "pStyle") == style)
        at = min(int(depth) if depth else next(linked, 0), max(levels, default=0))
        if at not in levels:
            return None
        counts, restart = self._counts[definition], value(overrides.get(at), "startOverride")
        if restart and (listed, at) not in self._started:
            counts.pop(at, None)
        self._started.add((listed, at))
        counts[at] = counts[at] + 1 if at in counts else int(restart or value(levels[at], "start") or 1)
        for other, level in levels.items():
            if other < at:
                counts.setdefault(other, int(value(level, "start") or 1))
            elif other > at and at < int(value(level, "lvlRestart") or other):
                counts.pop(other, None)
        return at, self._label(levels, at, counts)

    def _definition(self, listed: str | None) -> Element | None:
        """A list style only points to the definition."""
        definition = self._definitions.get(value(self._lists.get(listed), "abstractNumId") or "")
        if link := value(definition, "numStyleLink"):
            listed = value(self._styles.get(link), "pPr/numPr/numId")
            named = (one for one in self._definitions.values() if value(one, "styleLink") == link)
            return next(named, self._definitions.get(value(self._lists.get(listed), "abstractNumId") or ""))
        return definition

    @staticmethod
    def _label(levels: dict[int, Element], at: int, counts: dict[int, int]) -> str:
        def number(found: re.Match[str]) -> str:
            form = value(levels.get(other := int(found[1]) - 1), "numFmt") or "decimal"
            return _written(counts.get(other, 1), "decimal" if is_on(value(levels[at], "isLgl")) else form)

        pattern = value(levels[at], "lvlText")
        if value(levels[at], "numFmt") == "bullet":
            fonts = levels[at].find(f"{W}rPr/{W}rFonts")
            return bullet_sign("" if fonts is None else fonts.get(W + "ascii", ""), pattern or "")
        return re.sub(r"%([1-9])", number, f"%{at + 1}." if pattern is None else pattern[:100])
