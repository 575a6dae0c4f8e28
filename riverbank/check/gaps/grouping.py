"""Groups the wordings that ask the same."""

from collections import defaultdict
from collections.abc import Iterable

from riverbank.text.stems import plain_words


def group(wordings: Iterable[str], *, by_meaning: bool) -> list[list[str]]:
    """Each group keeps the order of `wordings`."""
    groups = defaultdict(list)
    for wording in wordings:
        groups[tuple(plain_words(wording))].append(wording)
    return list(groups.values())
