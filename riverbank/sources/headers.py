"""Detects header rows in tables that were laid out by hand."""

import re
from collections.abc import Sequence

Cells = Sequence[str]
_NUMBER = re.compile(r"\W{0,3}\d[\d\s.,/:-]*\w?\W?")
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


def as_one_header(first: Cells, second: Cells) -> list[str] | None:
    """Merges a two-row header, such as "Employees" above "Women" and "Men". Returns None if the rows aren't one."""
    pairs = list(zip(first, second, strict=False))
    has_spans = any(below and not above for above, below in pairs[1:])
    if not (has_spans and _is_of_words(second) and second[0] in ("", first[0])):
        return None
    width = max(len(first), len(second))
    groups = [next(filter(None, reversed(first[: at + 1])), "") for at in range(width)]
    return [
        " ".join(dict.fromkeys((above, below))).strip()
        for above, below in zip(groups, [*second, *[""] * (width - len(second))], strict=True)
    ]
