"""Gives each kind of warning about the sources once, with a count."""

import re
from collections import defaultdict
from collections.abc import Iterable

from riverbank.sources.parsers.rewrite import REASONS
from riverbank.text.counts import counted

_PARTICULARS = re.compile(r"`[^`]*`|“[^”]*”|\"[^\"]*\"|(?<!\w)'[^']*'|\d+")


def by_kind(warnings: Iterable[tuple[str, int, str]]) -> list[str]:
    """Each warning is a path, a line and a reason. The first of a kind stands for the rest."""
    kinds: dict[str, list[tuple[str, int, str]]] = defaultdict(list)
    for warning in warnings:
        reason = warning[2]
        kinds[next(filter(reason.endswith, REASONS), None) or _PARTICULARS.sub("", reason)].append(warning)
    lines = []
    for (path, line, reason), *others in kinds.values():
        files = counted(len({other[0] for other in others}), "file")
        more = f" ({len(others):,} more like it, in {files}: see `riverbank rejections`)" if others else ""
        lines.append(f"{path}:{line}: {reason}{more}")
    return lines
