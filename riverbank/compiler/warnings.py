"""Gives each kind of warning about the sources once, with a count."""

import re
from collections import defaultdict
from collections.abc import Iterable

from riverbank.compiler.plan import Notice
from riverbank.sources.parsers.rewrite import REASONS
from riverbank.text.counts import counted

_PARTICULARS = re.compile(r"`[^`]*`|“[^”]*”|\"[^\"]*\"|(?<!\w)'[^']*'|\d+")
_MOST_NAMED = 3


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


def once_each(notices: Iterable[Notice]) -> list[str]:
    """Names a few of the files, as no command lists them. Each boundary has a remedy, and so a line, of its own."""
    kinds: dict[str, list[Notice]] = defaultdict(list)
    for notice in notices:
        kinds[
            notice.message if notice.rule in ("boundary", "readers") else _PARTICULARS.sub("", notice.message)
        ].append(notice)
    lines = []
    for first, *others in kinds.values():
        # The members of a zip have its path, and are named in the message.
        names = [
            other.path if other.path != first.path else next(iter(_PARTICULARS.findall(other.message)), other.path)
            for other in others[: _MOST_NAMED - 1]
        ]
        rest = " and others" if len(others) > len(names) else ""
        more = f" ({len(others):,} more like it: {', '.join(names)}{rest})" if others else ""
        lines.append(f"{first.path}: {first.message}{more}")
    return lines
