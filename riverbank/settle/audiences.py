"""Finds who may read a claim, and which of its evidence may decide its status: influence flows only upward."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations_with_replacement
from typing import Protocol, TypeVar

from riverbank.model.audience import EVERYONE, Audience, readers_of_any
from riverbank.model.metadata import Standing
from riverbank.model.status import Grade
from riverbank.store.audiences import Audiences
from riverbank.store.session import Session

# Confidence rounds to 1.0000 well before this cap, which bounds the cost of a claim that every document states.
_MOST_EVIDENCE = 64


class _Piece(Protocol):
    @property
    def source(self) -> int: ...
    @property
    def grade(self) -> str: ...
    @property
    def standing(self) -> str: ...


_P = TypeVar("_P", bound=_Piece)


class ClaimAudiences:
    """A claim may be read by whoever may read a source that states it or, if none does, one that did.

    `left_out` pairs each claim with its sources that some of its readers may not read. Their evidence doesn't count.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self.stored = Audiences(session)
        self.are_restricted = self.stored.are_restricted
        self.most_evidence = None if self.are_restricted else _MOST_EVIDENCE
        self.left_out: set[tuple[int, int]] = set()
        self._stated_to: dict[int, Audience] = {}

    def of(self, claim: int) -> Audience:
        """A claim that no source has ever stated keeps the audience that it had."""
        return self._stated_to.get(claim) or self.stored.of(claim)

    def counts(self, claim: int, source: int) -> bool:
        return (claim, source) not in self.left_out

    def is_known_to_all(self, rival: int, claim: int) -> bool:
        """Whether every reader of the claim may read the rival, which may then change its status."""
        return self.of(rival).includes(self.of(claim))

    def seen_together(self, claims: list[int]) -> Iterator[list[int]]:
        """All the claims, and then the part of them that is open to each of their audiences, and to each two."""
        by_audience: dict[Audience, list[int]] = defaultdict(list)
        for claim in claims:
            by_audience[self.of(claim)].append(claim)
        known = {frozenset(wide for wide in by_audience if wide.includes(own)) for own in by_audience}
        parts = {ours | theirs for ours, theirs in combinations_with_replacement(known, 2)} - {frozenset(by_audience)}
        yield claims
        yield from sorted(sorted(claim for audience in part for claim in by_audience[audience]) for part in parts)

    def counted(self, claims: Collection[int], pieces: Iterable[tuple[int, _P]]) -> list[_P]:
        """Takes all the evidence of the claims, each piece with its claim, and returns that which counts, in order."""
        if not self.are_restricted:
            return [piece for _, piece in pieces]
        by_claim: dict[int, list[_P]] = defaultdict(list)
        for claim, piece in pieces:
            by_claim[claim].append(piece)
        former: dict[int, list[int]] = defaultdict(list)
        for claim, source in self._session.guards.former_witnesses(ids=set(claims) - by_claim.keys()):
            former[claim].append(source)
        stating = (piece.source for own in by_claim.values() for piece in own)
        self.stored.load((*claims, *stating, *(source for own in former.values() for source in own)))
        self._stated_to |= {claim: readers_of_any(map(self.stored.of, own)) for claim, own in former.items()}
        return [piece for claim, own in by_claim.items() for piece in self._shared(claim, own)[:_MOST_EVIDENCE]]

    def _shared(self, claim: int, pieces: Sequence[_P]) -> list[_P]:
        """Where no one source is open to all the claim's readers, it gets the weakest support that any of them has."""
        live = [piece for piece in pieces if piece.standing != Standing.ARCHIVED] or pieces
        audiences = {self.stored.of(piece.source) for piece in live}
        whole = self._stated_to[claim] = readers_of_any(audiences)
        if whole is not EVERYONE and not any(audience.includes(whole) for audience in audiences):
            whole = max(sorted(audiences, key=str), key=lambda audience: _weakness(self._open_to(audience, live)))
        shared = self._open_to(whole, pieces)
        self.left_out.update((claim, source) for source in _sources(pieces) - _sources(shared))
        return shared

    def _open_to(self, audience: Audience, pieces: Iterable[_P]) -> list[_P]:
        return [piece for piece in pieces if self.stored.of(piece.source).includes(audience)]


def _sources(pieces: Iterable[_Piece]) -> set[int]:
    return {piece.source for piece in pieces}


def _weakness(pieces: Collection[_Piece]) -> tuple[int, int]:
    return min(list(Grade).index(Grade(piece.grade)) for piece in pieces), -len(_sources(pieces))
