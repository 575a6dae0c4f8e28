"""A conflict's positions, as the signs of recency look at them."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from riverbank.model.document import Span
from riverbank.model.metadata import Standing
from riverbank.results.knowledge import Conflict, Evidence, Fact

Item = TypeVar("Item")


class Claim(NamedTuple):
    """`text` is a statement's own, or a fact's best quote. `value` is where it has the words at issue, if it does."""

    fact: Fact
    text: str
    value: Span | None

    @property
    def places(self) -> list[Evidence]:
        return [piece for piece in self.fact.evidence if piece.standing != Standing.ARCHIVED]

    @property
    def words_at_issue(self) -> str:
        return self.text[slice(*self.value)] if self.value else ""


Side = list[Claim]


def sides_of(conflict: Conflict) -> list[Side]:
    """Gives none unless there are several, and pages state them all. A conclusion has no age."""
    spans = dict(zip((claim.iri for claim in conflict.claims), conflict.spans, strict=False))
    sides = [[_claim(fact, spans.get(fact.iri)) for fact in position.claims] for position in conflict.positions]
    return sides if sides[1:] and all(claim.places for side in sides for claim in side) else []


def _claim(fact: Fact, span: tuple[int, int] | None) -> Claim:
    if span:
        return Claim(fact, fact.text, Span(*span))
    quote = fact.evidence[0].quote if fact.evidence else ""
    start = quote.find(fact.object_label)
    return Claim(fact, quote, Span(start, start + len(fact.object_label)) if start >= 0 else None)


def against_the_rest(sides: Sequence[list[Item]], at: int) -> tuple[list[Item], list[Item]]:
    """What one side has, and what all the others have."""
    return sides[at], [item for other, side in enumerate(sides) if other != at for item in side]
