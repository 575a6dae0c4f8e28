"""Lists the places that still state what a verdict has overruled, each with the words that would mend it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from riverbank.compiler.locations import is_a_correction
from riverbank.judge.words.copies import differing_words
from riverbank.judge.words.mending import Side, mended, with_a_value
from riverbank.model.document import Span
from riverbank.model.metadata import Standing
from riverbank.model.owners import is_owned_by
from riverbank.model.statements import Form, Scope, ScopedText
from riverbank.model.status import Status
from riverbank.read.lookup import stored_among
from riverbank.read.reader import Reader, fact_id, instant, short_id
from riverbank.results.fixes import Fix
from riverbank.results.knowledge import Evidence, Fact, Verdict
from riverbank.store.queries.fixes import StandingRejection
from riverbank.store.statement_words import read_words


def open_fixes(reader: Reader, owner: str | None = None) -> list[Fix]:
    """In the order of the pages. `owner` may be any one of a page's owners, in any case."""
    found = list(_Fixes(reader).all())
    wanted = (fix for fix in found if owner is None or is_owned_by(fix.owner, owner))
    by_place = {(fix.path, fix.evidence.start): fix for fix in sorted(wanted, key=lambda fix: fix.new is not None)}
    return [by_place[place] for place in sorted(by_place)]


def left_alone(reader: Reader, claims: Collection[int]) -> set[tuple[int, str]]:
    """The claims and paths of the places that state one of these overruled claims, and are no fixes."""
    fixes = _Fixes(reader)
    return {
        (key, path)
        for key, claim in reader.facts(claims).items()
        for path in {piece.path for piece in claim.evidence} - {piece.path for piece in fixes.places_to_mend(claim)}
    }


class _Fixes:
    """A statement is overruled by a verdict on itself, or on a fact that was read from it."""

    def __init__(self, reader: Reader) -> None:
        session = self._session = reader.session
        self._rejections = {row.claim: row for row in session.fixes.rejections()}
        self._stated = session.upkeep.rejected_and_stated() if self._rejections else []
        ruled = {claim for row in self._rejections.values() for claim in (row.claim, row.winner) if claim}
        self._giving: dict[int, list[int]] = defaultdict(list)
        self._gave: dict[int, list[int]] = defaultdict(list)
        for fact, statement in sorted(session.statements.statements_giving(ids=ruled)):
            self._giving[fact].append(statement)
            self._gave[statement].append(fact)
        stored = {*self._stated, *self._gave, *stored_among(session, ruled)}
        self._claims, self._words = reader.facts(stored), read_words(session, stored)
        self._closed_in: dict[int, set[str | None]] = defaultdict(set)
        for statement, edition in session.fixes.editions_closed(ids=self._stated) if self._stated else ():
            self._closed_in[statement].add(edition)

    def all(self) -> Iterator[Fix]:
        for key in self._stated:
            claim = self._claims[key]
            reasons = self._reasons(key)
            # A fact that was only rejected may have been misread, and the page is then right.
            is_due = reasons and (claim.kind == "statement" or (reasons[0].winner and not self._giving[key]))
            if is_due:
                yield from self._fixes_of(claim, reasons)

    def places_to_mend(self, claim: Fact) -> list[Evidence]:
        """An archive is left as it is, and so are the editions that the verdict was not about.

        It was about the latest, if that has or had the claim, unless it chose what only an earlier edition says.
        """
        key, places = fact_id(claim), _in_force(claim)
        stating = set(map(_edition, places)) | self._closed_in[key]
        winners = filter(None, (self._claims.get(reason.winner or 0) for reason in self._reasons(key)))
        chosen = {_edition(piece) for winner in winners for piece in _in_force(winner)}
        if None not in chosen and not chosen.isdisjoint(stating):
            return [piece for piece in places if _edition(piece) in chosen]
        return [piece for piece in places if _edition(piece) is None or None not in stating]

    def _reasons(self, key: int) -> list[StandingRejection]:
        return [self._rejections[own] for own in (key, *self._gave[key]) if own in self._rejections]

    def _fixes_of(self, claim: Fact, reasons: list[StandingRejection]) -> Iterator[Fix]:
        options = [(reason, *self._mend(claim, reason)) for reason in reasons]
        reason, new, model = next((option for option in options if option[1]), options[0])
        winner, wrong, right = self._last_in_line(reason).winner, None, None
        if new:
            spans = differing_words(claim.object, new)
            wrong, right = claim.object[slice(*spans[0])], new[slice(*spans[1])]
        accepted = self._claims.get(winner or 0)
        accepted = accepted if accepted and accepted.status is not Status.DEPRECATED else None
        kind = "correct" if reason.is_corrected else "reject"
        verdict = Verdict(kind, reason.reviewer, instant(reason.given_at), reason.note, None, None, None, reason.action)
        ruled_on = short_id(reason.claim)
        for piece in self.places_to_mend(claim):
            old = claim.text if claim.kind == "statement" else piece.quote
            place = piece.path, piece.line, piece.owner
            yield Fix(claim.id, *place, old, new, wrong, right, piece, accepted, verdict, model, ruled_on, claim.scope)

    def _last_in_line(self, reason: StandingRejection) -> StandingRejection:
        """What won may since have lost to something else."""
        seen = {reason.claim}
        while reason.winner in self._rejections and reason.winner not in seen:
            seen.add(reason.winner)
            reason = self._rejections[reason.winner]
        return reason

    def _mend(self, claim: Fact, reason: StandingRejection) -> tuple[str | None, str | None]:
        """How the statement should read, and the model that worded that, if one did."""
        key, last = fact_id(claim), self._last_in_line(reason)
        winner = self._claims.get(last.winner or 0)
        if key not in self._words or winner is None or winner.status is Status.DEPRECATED:
            return None, None
        if winner.kind == "fact":
            return self._by_facts(self._words[key], self._claims.get(reason.claim), winner), None
        if reason.claim == key and self._is_a_correction_of(reason, last):
            return winner.text, None
        wrong = Side(self._words[key], Span(*reason.words) if reason.words and reason.claim == key else None)
        right = Side(self._words[fact_id(winner)], Span(*last.winning_words) if last.winning_words else None)
        if new := mended(wrong, right):
            return new, None
        rivalries = self._session.statements.rivalries_of(ids=[key])
        opinions = (row.rivalry.opinion for row in rivalries if last.winner in (row.one, row.other))
        return next(((own.edit, own.model) for own in opinions if own and own.edited == key and own.edit), (None, None))

    def _is_a_correction_of(self, first: StandingRejection, last: StandingRejection) -> bool:
        """Whether each verdict from the first to the last rewrote the statement that the one before had written."""
        while first.is_corrected and first is not last:
            first = self._rejections[first.winner or 0]
        return first.is_corrected

    def _by_facts(self, words: ScopedText, lost: Fact | None, winner: Fact) -> str | None:
        if lost is None or lost.kind != "fact":
            return None
        wrong = _side(words, lost)
        for statement in self._giving[fact_id(winner)]:
            if new := mended(wrong, _side(self._words[statement], winner)):
                return new
        if lost.denied != winner.denied or lost.predicate != winner.predicate:
            return None
        by_value = mended(wrong, Side(ScopedText(winner.object_label, Scope("", ()), Form.FIELD)))
        if by_value or wrong.span is None:
            return by_value
        return with_a_value(wrong, wrong.span, winner.object_label)


def _side(words: ScopedText, fact: Fact) -> Side:
    """The words at issue are the fact's value, if the statement has that just once, as it is written."""
    found = [own.span() for own in re.finditer(rf"(?<!\w){re.escape(fact.object_label)}(?!\w)", words.text)]
    return Side(words, Span(*found[0]) if len(found) == 1 else None)


def _in_force(claim: Fact) -> list[Evidence]:
    return [own for own in claim.evidence if own.standing != Standing.ARCHIVED and not is_a_correction(own.path)]


def _edition(piece: Evidence) -> str | None:
    """None stands for the latest, with which pages that have no edition belong."""
    return None if piece.is_latest else piece.edition
