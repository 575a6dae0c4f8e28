"""Puts the columns of a PDF's page in reading order, wherever pictures make each of them start."""

from bisect import bisect
from collections import Counter, defaultdict

from riverbank.sources.converters.pdf.layout import WORDS_OF_PROSE, Grid, PdfLine, is_right_to_left

_Parts = list[PdfLine | Grid]


def in_columns(parts: _Parts) -> _Parts:
    """Lines that cross the gutter divide the page into bands. Each band is read one column after the other."""
    gutter = _gutter(parts)
    if gutter is None:
        return parts
    crossing = sorted(one.top for one in parts if isinstance(one, PdfLine) and one.left < gutter < one.right)
    places, place = [], (0, 0)
    for part in parts:  # a table has no position, and stays after the line before it
        if isinstance(part, PdfLine):
            place = bisect(crossing, part.top), 0 if part.left < gutter < part.right else 1 + (part.left > gutter)
        places.append(place)
    groups: dict[tuple[int, int], _Parts] = defaultdict(list)
    for place, part in zip(places, parts, strict=True):
        groups[place].append(part)
    ordered: _Parts = []
    for band in range(len(crossing) + 1):
        across, left, right = (groups[band, side] for side in range(3))
        if not (_prose(left) and _prose(right)):
            ordered += [part for place, part in zip(places, parts, strict=True) if place[0] == band]
        elif is_right_to_left(" ".join(one.text for one in left)):
            ordered += [*across, *in_columns(right), *left]
        else:
            ordered += [*across, *left, *in_columns(right)]
    return ordered


def _prose(parts: _Parts) -> list[PdfLine]:
    return [one for one in parts if isinstance(one, PdfLine) and len(one.words) >= WORDS_OF_PROSE]


def _gutter(parts: _Parts) -> float | None:
    """The first margin that has several lines of prose starting at it, and several wholly to its left."""
    lines = _prose(parts)
    margins = sorted(left for left, count in Counter(int(one.left) for one in lines).items() if count > 1)
    return next((left - 1 for left in margins if sum(one.right < left - 1 for one in lines) > 1), None)
