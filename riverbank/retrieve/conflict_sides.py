"""Chooses the sides of a conflict that a context gives, and sums up the others."""

from dataclasses import replace

from riverbank.read.reader import Reader
from riverbank.read.statement_conflicts import in_the_sources_words
from riverbank.results.knowledge import Conflict, Fact
from riverbank.retrieve.token_budget import quoted


def within_sources(reader: Reader, conflict: Conflict) -> Conflict:
    """The conflict without anything from the sources that were not asked for."""
    conflict = in_the_sources_words(conflict)
    kept = [at for at, claim in enumerate(conflict.claims) if reader.is_within(claim)]
    if len(kept) == len(conflict.claims):
        return conflict
    return replace(
        conflict,
        reason="It conflicts with a source that was not asked for.",
        claims=[conflict.claims[at] for at in kept],
        differs=[conflict.differs[at] for at in kept if conflict.differs],
        spans=[conflict.spans[at] for at in kept if conflict.spans],
        disputed_facts=list(filter(reader.is_within, conflict.disputed_facts)),
        to_correct=[one for one in conflict.to_correct if reader.covers(one.path)],
        proof=[],
        arguments=[],
        positions=[
            replace(position, claims=claims)
            for position in conflict.positions
            if (claims := list(filter(reader.is_within, position.claims)))
        ],
    )


def own_first(conflict: Conflict, own: Fact) -> list[Fact]:
    """The claim itself, then its rivals, then those that say the same."""
    position = {claim.iri: at for at, each in enumerate(conflict.positions) for claim in each.claims}
    return sorted(
        conflict.claims, key=lambda claim: (claim.iri != own.iri, position[claim.iri] == position.get(own.iri))
    )


def in_short(conflict: Conflict, claims: list[Fact]) -> str:
    """Counts some of a conflict's sides, and gives the range of their values."""
    differs = dict(zip((one.iri for one in conflict.claims), conflict.differs, strict=False))
    values = sorted((differs.get(one.iri, one.object_label) for one in claims), key=lambda one: (len(one), one))
    return f"{len(claims):,} more, from {quoted(values[0], 60)} to {quoted(values[-1], 60)}"
