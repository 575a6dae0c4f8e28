"""The signs of recency that come of reading the sides: wording that tells of a change, and the llm judge's view."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from riverbank.read.newer.sides import Claim, Side
from riverbank.read.reader import fact_id
from riverbank.results.knowledge import Newer
from riverbank.store.session import Session
from riverbank.text.change_cues import change_cue


class Readings:
    def __init__(self, session: Session, claims: Iterable[Claim]) -> None:
        ids = {fact_id(claim.fact) for claim in claims if claim.fact.kind == "statement"}
        # For each statement, those that a change which it tells of has ended.
        self._outdates: dict[int, set[int]] = defaultdict(set)
        for rivalry in session.statements.rivalries_of(ids=ids):
            if rivalry.later:
                later, earlier = (rivalry.one, rivalry.other) if rivalry.later > 0 else (rivalry.other, rivalry.one)
                self._outdates[later].add(earlier)
        # For each statement, the rivals that a model would edit to agree with it, and that model.
        self._preferred: dict[int, dict[int, str]] = defaultdict(dict)
        for row in session.statements.disputes_of(ids=ids):
            if (opinion := row.rivalry.opinion) and opinion.edited:
                self._preferred[row.other if opinion.edited == row.one else row.one][opinion.edited] = opinion.model

    def wording(self, sides: list[Side]) -> Iterator[Newer]:
        side_of = _side_of_each(sides)
        for at, side in enumerate(sides):
            for claim in side:
                if cue := claim.value and change_cue(claim.text, claim.value):
                    yield Newer(claim.fact.id, f"Its wording tells of a change: “{cue}”.", "wording")
                elif any(side_of.get(ended, at) != at for ended in self._outdates[fact_id(claim.fact)]):
                    yield Newer(claim.fact.id, "It tells of a change to what the other side says.", "wording")

    def models_view(self, sides: list[Side]) -> Iterator[Newer]:
        """The model must have preferred a side to every other one, or else its view is of only a part."""
        side_of = _side_of_each(sides)
        for at, side in enumerate(sides):
            views = [
                (claim, side_of[edited], model)
                for claim in side
                for edited, model in sorted(self._preferred[fact_id(claim.fact)].items())
                if side_of.get(edited, at) != at
            ]
            if len({beaten for _, beaten, _ in views}) == len(sides) - 1:
                claim, _, model = views[0]
                reason = f"In the view of the model {model}, what disagrees with it is likelier to be wrong."
                yield Newer(claim.fact.id, reason, "model")


def _side_of_each(sides: list[Side]) -> dict[int, int]:
    return {fact_id(claim.fact): at for at, side in enumerate(sides) for claim in side}
