"""Detects header rows in tables that were laid out by hand."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest

Cells = Sequence[str]
_NUMBER = re.compile(r"\W{0,3}\d[\d\s.,/:-]*\w?\W?")
SCALE = re.compile(r"\b(?:in|of) (?:[$€£]|[A-Z]{3} )?(?:thousands|millions|billions)\b|['’]000|\b000s", re.IGNORECASE)
_SCALE_ALONE = re.compile(r"\(?(?:in )?(?:[$€£]|[A-Z]{3})? ?(?:thousands?|millions?|billions?|k|m|mn|bn|['’]?000s?)\)?")
_YEAR = re.compile(r"^(?:19|20)\d\d$")
_MOST_STACKED = 4
_NO_VALUE = re.compile(r"\W*|n/?a|tb[acd]|none|unknown|null|nan", re.IGNORECASE)


def _is_of_words(row: Cells) -> bool:
    return sum(map(bool, row)) > 1 and not any(map(_NUMBER.fullmatch, row))


def is_another_header(header: Cells, last: Cells, row: Cells, *, is_set_apart: bool) -> bool:
    """Whether `row` starts a new table: it repeats header words, or has words wherever the `last` row has numbers."""
    if not _is_of_words(row):
        return False
    shared = {one.lower() for one in row if one} & {one.lower() for one in header}
    under = [row[at] if at < len(row) else "" for at, one in enumerate(last) if _NUMBER.fullmatch(one)]
    is_unlike = bool(under) and not any(map(_NO_VALUE.fullmatch, under))
    return len(shared) > 1 or (is_set_apart and (bool(shared) or is_unlike))


def stacked_header(rows: Sequence[Cells]) -> tuple[list[str], int]:
    """Merges the first rows while they are one header, such as "Employees" above "2023" and "2024".

    Returns the header, and how many rows it takes.
    """
    header, count = list(rows[0]), 1
    for above, below in pairwise(rows[:_MOST_STACKED]):
        has_spans = any(lower and not upper for upper, lower in list(zip_longest(above, below))[1:])
        has_spans |= any(map(_SCALE_ALONE.fullmatch, below[1:]))
        is_of_labels = _is_of_words([_YEAR.sub("year", one) for one in below])
        is_a_title = sum(map(bool, above)) == 1 and bool(above[0])
        if is_a_title or not (has_spans and is_of_labels and (below[0] in ("", header[0]) or not header[0])):
            break
        width = max(len(header), len(below))
        groups = [next(filter(None, reversed(header[: at + 1])), "") for at in range(width)]
        pairs = zip_longest(groups, below, fillvalue="")
        header, count = (
            [upper if upper.endswith(lower) else f"{upper} {lower}".strip() for upper, lower in pairs],
            count + 1,
        )
    return header, count
