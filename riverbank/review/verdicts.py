"""Records a reviewer's verdicts on facts and statements, then settles them like any other change.

A verdict on a fact keeps the names as they were written. Each function returns the ids that it ruled on.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from typing import NamedTuple

from riverbank.compiler.locations import correction_path, source_id
from riverbank.compiler.record import Records
from riverbank.compiler.store_sources import replace_sources
from riverbank.defaults import user_name
from riverbank.errors import OwnerOnlyError, StaleVerdictError, TransitionError
from riverbank.judge.disagreements import Disagreement
from riverbank.model.document import Span
from riverbank.model.status import Status, StatusInputs
from riverbank.model.transitions import legal_from
from riverbank.read.lookup import statuses_named, stored_among
from riverbank.read.reader import instant
from riverbank.review.positions import against_a_correction, disputed_words
from riverbank.settle.change import Change
from riverbank.settle.conflicts import conflicts_among
from riverbank.settle.fact_ledger import Rulings
from riverbank.settle.passes import settle
from riverbank.settle.statement_ledger import StatementLedger
from riverbank.store.audiences import Audiences
from riverbank.store.profiles import read_pool
from riverbank.store.queries.read import GivenVerdict
from riverbank.store.queries.statements import FactStatus
from riverbank.store.reader_views import WITHHELD, as_owner
from riverbank.store.session import Session
from riverbank.store.term_ids import storable
from riverbank.store.terms import read_terms


class Reviewer(NamedTuple):
    name: str
    note: str | None = None

    @classmethod
    def of(cls, by: str | None, note: str | None = None) -> "Reviewer":
        """The name defaults to the current user's."""
        return cls(storable(typed_words(by) or user_name()), typed_words(note))


def typed_words(text: str | None) -> str | None:
    """Returns the stripped text, or None if it is blank."""
    return storable(text).strip() or None if text else None


class Objection(NamedTuple):
    objection: str | None = None
    rebuttal: str | None = None
    strength: float | None = None


class _Subject(NamedTuple):
    """The current state of the fact or the statement that a verdict is about."""

    status: Status
    standing: StatusInputs
    rulings: Rulings
    rivals: list[int]
    is_statement: bool
    disagreements: Sequence[Disagreement] = ()


def _subject(session: Session, one: int, ledger: StatementLedger | None = None) -> _Subject:
    """A `ledger` may be shared between calls while nothing is written."""
    if session.settle.facts_by_id(ids=[one]):
        contests = conflicts_among(session, [one])
        facts = contests.ledger
        return _Subject(
            Status(facts.stored[one].status), facts.standings[one], facts.rulings, sorted(contests.rivals(one)), False
        )
    ledger = ledger or StatementLedger(session, read_pool(session), Change())
    if one not in ledger.standings:
        ledger.load([one])
    rivals = ledger.rivals_of(one)
    # If the statement's facts are in conflict, its rivals include the statements that produced the rival facts.
    gave = {row.fact for row in session.statements.rival_facts(ids={row.fact for row in ledger.gave[one]})}
    contests = conflicts_among(session, list(gave))
    against = {rival for fact in gave for rival in contests.rivals(fact)}
    # A page shows those only as the rival facts' quotes, and none of the verdicts that they have of their own.
    giving = {row.statement for row in session.statements.statements_giving(ids=against)}
    rivals.update(
        row.id
        for row in session.statements.statements_by_id(ids=giving)
        if row.status != Status.VERIFIED and not ledger.pair_verdicts.dismisses((one, row.id))
    )
    live = {
        row.id for row in session.statements.statements_by_id(ids=rivals - {one}) if row.status != Status.DEPRECATED
    }
    status, found = Status(ledger.stored[one].status), ledger.disagreements_of(one)
    return _Subject(status, ledger.standing(one), ledger.rulings, sorted(live), True, found)


def rivals_of(session: Session, claims: Collection[int]) -> dict[int, list[int]]:
    """The present rivals of each fact or statement. What the statements' conflicts have in common is read once."""
    ledger = StatementLedger(session, read_pool(session), Change())
    ledger.load(row.id for row in session.statements.statements_by_id(ids=claims))
    return {claim: _subject(session, claim, ledger).rivals for claim in claims}


def accept(session: Session, one: int, reviewer: Reviewer) -> list[int]:
    """Verifies it, rejects its present rivals, and answers the objections to it."""
    subject = _live_subject(session, one, Status.VERIFIED)
    if subject.standing.accepted and not subject.rivals and one not in subject.rulings.objected_to:
        raise TransitionError(f"The fact is already verified. From there it can become: {legal_from(Status.VERIFIED)}.")
    return add(session, one, reviewer, accepted=True)


def reject(session: Session, one: int, reviewer: Reviewer) -> list[int]:
    _live_subject(session, one, Status.DEPRECATED)
    return add(session, one, reviewer, accepted=False)


def add(session: Session, one: int, reviewer: Reviewer, *, accepted: bool) -> list[int]:
    """Records an acceptance or a rejection, even if another reviewer has already given the same one.

    Rejecting a statement also rejects the facts that only it supports, and a partial's line on every page that has
    it. If it is rejected as the rival of an accepted statement, only the disputed facts go with it.
    """
    subject = _subject(session, one)
    if not accepted:
        return _record(session, reviewer, _rejecting(session, one, subject))
    losers = _with_disputed_facts(session, subject.rivals) if subject.is_statement else subject.rivals
    words = disputed_words(session, one, subject.rivals, subject.disagreements)
    return _record(session, reviewer, [(one, "accept"), *((loser, "reject") for loser in losers)], words=words)


def _rejecting(session: Session, one: int, subject: _Subject) -> list[tuple[int, str]]:
    rejected = [one]
    if subject.is_statement:
        rejected += [other for _, other in session.rewordings.other_readings(ids=[one])]
        rejected += [row.id for row in _resting_on(session, rejected)]
    return [(claim, "reject") for claim in rejected]


def _with_disputed_facts(session: Session, statements: list[int]) -> list[int]:
    return [*statements, *(row.id for row in _resting_on(session, statements) if row.status == Status.DISPUTED)]


def _resting_on(session: Session, statements: list[int]) -> list[FactStatus]:
    gave = {row.fact for row in session.statements.facts_read_from(ids=statements)}
    return session.statements.facts_resting_on(ids=statements, facts=gave)


class Corrected(NamedTuple):
    """A claim as its reviewer saw it, before the correction was stored."""

    claim: int
    subject: _Subject

    @classmethod
    def of(cls, session: Session, claim: int) -> "Corrected":
        return cls(claim, _subject(session, claim))


def state(session: Session, right: int, wrong: Corrected | None, action: int, reviewer: Reviewer) -> list[int]:
    """Accepts what a reviewer has just stated, and rejects what that corrects, as one verdict.

    It rejects too the other sides of the corrected claim's conflicts that disagree with the new one, unless they are
    verified or have readers that it lacks. No one has seen its other rivals yet, so they are left to be conflicts.
    """
    rivals = _live_subject(session, right, Status.VERIFIED).rivals
    given, words = [(right, "accept")], {}
    if wrong:
        words = dict(against_a_correction(session, wrong.claim, right, wrong.subject.disagreements))
        sides = sorted(words.keys() | set(rivals).intersection(wrong.subject.rivals))
        verified = {row.fact for row in session.verdicts.standing_reviewers(ids=sides) if row.kind == "accept"}
        readers = Audiences(session).of
        losers = [side for side in sides if side not in verified and readers(right).includes(readers(side))]
        given += _rejecting(session, wrong.claim, wrong.subject)
        given += [(loser, "reject") for loser in _with_disputed_facts(session, losers)]
        words = disputed_words(session, right, losers, ()) | words | disputed_words(session, right, [wrong.claim], ())
    ruled_on = _record(session, reviewer, list(dict.fromkeys(given)), action=action, words=words)
    with as_owner(session):
        session.verdicts.mark_stated(action=action, stated_as="add" if wrong is None else "correct")
    return ruled_on


def require_status(session: Session, one: int, expected: str | None) -> None:
    """Raises if the status is no longer the one that the reviewer saw."""
    if expected is not None and (now := _subject(session, one).status) not in statuses_named(expected):
        last = session.read.history(fact=one)[-1]
        actor = read_terms(session, [last.actor])[last.actor].lexical
        why = _latest(session, one) or f" That was done by {actor}, at {instant(last.at)}: {last.cause}."
        raise StaleVerdictError(f"It is now {now}, not {expected}.{why}")


def _standing(session: Session, one: int) -> list[GivenVerdict]:
    return [row for row in session.read.verdicts(fact=one) if row.undone_at is None]


def _latest(session: Session, one: int) -> str:
    return "".join(
        f" The latest verdict is “{row.kind}” by {row.reviewer}, at {instant(row.given_at)}."
        for row in _standing(session, one)[-1:]
    )


def argue(session: Session, one: int, reviewer: Reviewer, said: Objection) -> list[int]:
    """Repeating an objection replaces the earlier one. A rebuttal alone answers the latest open objection."""
    earlier = _live_subject(session, one, Status.DISPUTED).rulings.objections[one]
    if said.objection is None:
        unanswered = [each.objection for each in earlier if each.rebuttal is None]
        if not unanswered:
            raise TransitionError("The fact has no open objection to rebut.", hint="Give one with --objection.")
        said = said._replace(objection=unanswered[-1])
    if said.objection == WITHHELD:
        raise OwnerOnlyError("Only someone who may read the objection can answer it.")
    return _record(session, reviewer, [(one, "object")], said)


def undo(session: Session, one: int, reviewer: Reviewer, meant: int | None = None) -> list[int]:
    """Undoes the latest verdict on the fact or the statement, and those given with it, if that is the `meant` one."""
    actions = [row.action for row in _standing(session, one)]
    if meant is not None and actions[-1:] != [meant]:
        why = "is no longer the latest on it" if meant in actions else "has been undone, or was not on it"
        raise StaleVerdictError(f"Verdict {meant} {why}.{_latest(session, one)}")
    if not actions:
        raise TransitionError("The fact has no verdict to undo.")
    action = actions[-1]
    seen = session.readers.ruled_by(action=action)
    with ruling(session, action, seen):
        if stored_among(session, set(session.readers.ruled_by(action=action)).difference(seen)):
            raise OwnerOnlyError("That verdict was given with others that this reader may not undo. Ask its reviewer.")
        undone = session.verdicts.undo_verdicts(action=action, reviewer=reviewer.name, note=reviewer.note)
        change, stated = Change.by_verdict(reviewer.name, undone, undoing=True), source_id(correction_path(action))
        if session.sources.source_text(id=stated):
            replace_sources(session, Records(change.terms), [stated], change)
        else:
            settle(session, change)
    # With its correction gone, a claim may be left to sources that the reviewer may not read.
    return [*stored_among(session, [one]), *stored_among(session, set(undone) - {one})]


def _live_subject(session: Session, one: int, target: Status) -> _Subject:
    subject = _subject(session, one)
    if subject.status is Status.DEPRECATED:
        refusal = f"A deprecated fact can't become {target}, only {legal_from(Status.DEPRECATED)}."
        if subject.standing.rejected:
            raise TransitionError(f"{refusal} A reviewer rejected it: undo that first.", hint="Use `review undo`.")
        raise TransitionError(f"{refusal} Nothing supports it any more, or only an archived page does.")
    return subject


def _record(
    session: Session,
    reviewer: Reviewer,
    verdicts: list[tuple[int, str]],
    said: Objection | None = None,
    action: int | None = None,
    words: Mapping[int, Span] = {},
) -> list[int]:
    action, (objection, rebuttal, strength) = action or session.verdicts.next_action(), said or Objection()
    ruled_on = [one for one, _ in verdicts]
    writers = session.verdicts.add_verdict, session.statements.add_statement_verdict  # only one will match
    with ruling(session, action, ruled_on):
        for (one, kind), add_one in product(verdicts, writers):
            add_one(
                action=action,
                kind=kind,
                fact=one,
                reviewer=reviewer.name,
                note=reviewer.note,
                objection=objection,
                rebuttal=rebuttal,
                strength=strength,
            )
        session.fixes.mark_words([(statement, *span) for statement, span in words.items()], action=action)
        settle(session, Change.by_verdict(reviewer.name, ruled_on))
    return ruled_on


@contextmanager
def ruling(session: Session, action: int, claims: Collection[int]) -> Iterator[None]:
    """Notes what the reviewer has in view, which limits who may read their notes, and opens the store for writing."""
    in_view = session.readers.in_view_of(ids=claims)
    with as_owner(session):
        session.readers.note_basis(action=action, ids=in_view)
        yield
