"""Holds the reviewers' verdicts that statements conflict, or that they all hold."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from riverbank.model.statements import Pair
from riverbank.store.queries.statements import PairVerdict


class PairVerdicts:
    """A dismissal covers every pair among the statements of its action. The later of two verdicts on a pair stands."""

    def __init__(self) -> None:
        self._confirmed: dict[Pair, int] = {}
        self._dismissals: dict[int, set[int]] = defaultdict(set)

    def add(self, rows: Iterable[PairVerdict]) -> None:
        for row in rows:
            if row.confirms:
                self._confirmed[row.one, row.other] = row.action
            else:
                self._dismissals[row.one].add(row.action)
                self._dismissals[row.other].add(row.action)

    def dismissals(self, statement: int) -> frozenset[int]:
        return frozenset(self._dismissals.get(statement, ()))

    def dismisses(self, pair: Pair) -> bool:
        shared = self.dismissals(pair[0]) & self.dismissals(pair[1])
        return max(shared, default=0) > self._confirmed.get(pair, 0)

    def confirmed(self, among: Collection[int]) -> set[Pair]:
        return {pair for pair in self._confirmed if pair[0] in among and not self.dismisses(pair)}
