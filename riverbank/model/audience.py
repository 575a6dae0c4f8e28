"""Says who may read a source, and who may read what several sources state or what follows from them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from itertools import product

# A list of readers admits the members of any of its groups. A pass is a set of lists that must all admit a reader.
_List = frozenset[str]
_Pass = frozenset[_List]


@dataclass(frozen=True, slots=True)
class Audience:
    """Whoever has one of the `passes`. `a | b` is the readers of either, and `a & b` the readers of both."""

    passes: frozenset[_Pass]

    @staticmethod
    def of(groups: Iterable[str]) -> "Audience":
        """The members of any of the groups. With no groups, that is nobody."""
        return Audience(frozenset([frozenset([frozenset(groups)])]))

    @staticmethod
    def from_lists(passes: Iterable[Iterable[Iterable[str]]]) -> "Audience":
        return _simplest(frozenset(map(frozenset, lists)) for lists in passes)

    def as_lists(self) -> list[list[list[str]]]:
        return sorted(sorted(map(sorted, lists)) for lists in self.passes)

    @property
    def is_restricted(self) -> bool:
        return frozenset() not in self.passes

    def includes(self, other: "Audience") -> bool:
        """Whether all the other's readers are among these. Where that is hard to tell, the answer is no."""
        return self is EVERYONE or all(any(_implies(theirs, ours) for ours in self.passes) for theirs in other.passes)

    def __or__(self, other: "Audience") -> "Audience":
        return self if self.includes(other) else _simplest(self.passes | other.passes)

    def __and__(self, other: "Audience") -> "Audience":
        if self.includes(other):
            return other
        return _simplest(ours | theirs for ours, theirs in product(self.passes, other.passes))

    def __str__(self) -> str:
        if not self.is_restricted:
            return "everyone"
        passes = (" and ".join(f"[{', '.join(groups)}]" for groups in lists) for lists in self.as_lists())
        return " or ".join(passes)


EVERYONE = Audience(frozenset([frozenset()]))
# Only the owner sees what nobody may read. Every audience includes this one.
NOBODY = Audience.of(())


def readers_of_any(audiences: Iterable[Audience]) -> Audience:
    distinct = set(audiences)
    return EVERYONE if EVERYONE in distinct else _simplest(lists for audience in distinct for lists in audience.passes)


def readers_of_all(audiences: Iterable[Audience]) -> Audience:
    return reduce(Audience.__and__, set(audiences), EVERYONE)


def _implies(stricter: _Pass, looser: _Pass) -> bool:
    return frozenset() in stricter or all(any(ours <= theirs for ours in stricter) for theirs in looser)


def _simplest(passes: Iterable[_Pass]) -> Audience:
    """Drops each list and each pass that another makes needless, and joins the passes of one list into one."""
    tight = {frozenset(groups for groups in lists if not any(other < groups for other in lists)) for lists in passes}
    if frozenset() in tight:
        return EVERYONE
    joined = frozenset([frozenset[str]().union(*(groups for lists in tight if len(lists) == 1 for groups in lists))])
    left = {joined, *(lists for lists in tight if len(lists) > 1)}
    return Audience(frozenset(own for own in left if not any(own != other and _implies(own, other) for other in left)))
