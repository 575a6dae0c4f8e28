"""Gives a claim the state that the judge's decision and the statuses of its statements add up to."""

import re
from dataclasses import replace

from riverbank.check.claim_state import ClaimOutcome
from riverbank.judge.interface import Claim, Decision, Judge
from riverbank.model.statements import Form
from riverbank.model.status import BELIEVED, Status
from riverbank.read.reader import Reader
from riverbank.results.grades import ClaimState
from riverbank.retrieve.cautions import REJECTED, Cautions
from riverbank.retrieve.question import read_question
from riverbank.retrieve.statements.aside import rank_aside
from riverbank.retrieve.statements.pieces import Piece
from riverbank.retrieve.statements.premises import names_everywhere, select
from riverbank.retrieve.statements.ranking import Ranking, rank
from riverbank.retrieve.statements.searches import fit_for, searched_again

_STAGE = "statements"
# A question, and a sentence whose subject is in some other sentence. "It is fine to…" has none.
_NO_CLAIM = re.compile(
    r".*\?$|(?:he|she|they)\b|it\b(?!(?:'s|’s| is| takes| costs) (?:\w+ ){1,7}(?:to|that)\b)", re.DOTALL
)
# The nearest statement is worth showing if it has this share of the claim's words.
_NEAR = 0.6
_FEWEST_WORDS = 3
_WEAKEST_FIRST = (Status.DEPRECATED, Status.DISPUTED, Status.SPECULATIVE, Status.EXTRACTED, Status.NORMATIVE)


def by_statements(reader: Reader, judge: Judge, claim: str, otherwise: ClaimOutcome) -> ClaimOutcome:
    """`otherwise` is what the facts made of the claim."""
    if len(claim.split()) < _FEWEST_WORDS or _NO_CLAIM.match(claim[:1].lower() + claim[1:]):
        return otherwise
    reader, question = reader.with_room_for(judge.reach), read_question(reader, claim)
    ranking, implied = rank(reader, question, hops=False), names_everywhere(question)
    pieces, decision = _decide(reader, judge, Claim(claim, (), implied), ranking)
    if decision.search and not (decision.supporting or decision.contradicting):
        again = searched_again(reader, question, ranking, decision.search)
        pieces, decision = _decide(reader, judge, Claim(claim, (), implied), again)
    cautions = Cautions(reader, None, [])
    supporting, contradicting = ([pieces[at] for at in own] for own in decision[:2])
    if found := _state(decision, supporting, contradicting, cautions):
        deciding, state, detail = found
        return _outcome(reader, cautions, deciding, state, f"{detail} {decision.reason}".strip(), decision)
    others = rank_aside(reader, question, ranking)
    reserved, second = (
        _decide(reader, judge, Claim(claim, (), implied), others, aside=True) if others.pieces else ([], Decision())
    )
    if aside := [reserved[at] for at in second.supporting if not reserved[at].is_rejected]:
        page, state = aside[0].hit.row.path, ClaimState.UNVERIFIED_POSSIBLE
        detail = f"No page in force says it. {page} does, but {aside[0].reservation}."
        return _outcome(reader, cautions, aside, state, detail, Decision())
    detail = f"Undecided: no document plainly says this or contradicts it. {decision.reason}".strip()
    overlap = ranking.overlap
    if otherwise.facts or not pieces or overlap.share(overlap.in_place(pieces[0]).loose) < _NEAR:
        return replace(otherwise, detail=detail) if decision.reason and not otherwise.facts else otherwise
    is_unread = otherwise.state in (ClaimState.UNDETERMINED, ClaimState.PERCEIVED)
    state = ClaimState.UNVERIFIED_POSSIBLE if is_unread else otherwise.state
    nearest = _outcome(reader, cautions, pieces[:1], state, f"{detail} The nearest statement is shown.", decision)
    return nearest if is_unread else replace(nearest, stage=otherwise.stage)


def _decide(
    reader: Reader, judge: Judge, claim: Claim, ranking: Ranking, *, aside: bool = False
) -> tuple[list[Piece], Decision]:
    may_read = fit_for(judge, reader, ranking)

    def counts(piece: Piece) -> bool:
        return (
            bool(piece.statement)
            and piece.form is not Form.FIELD
            and (aside or not piece.reservation)
            and may_read(piece)
        )

    pieces, premises = select(ranking.pieces, judge.reach, counts)
    return pieces, judge.decide([claim._replace(premises=range(len(premises)))], premises)[0]


def _state(
    decision: Decision, supporting: list[Piece], contradicting: list[Piece], cautions: Cautions
) -> tuple[list[Piece], ClaimState, str] | None:
    statuses = {piece: _status_of(piece, cautions) for piece in (*supporting, *contradicting)}
    if decision.is_joint:  # the claim is as weak as the weakest of them
        own = {statuses[piece] for piece in supporting}
        statuses |= dict.fromkeys(supporting, next((weak for weak in _WEAKEST_FIRST if weak in own), Status.VERIFIED))

    def saying(*wanted: Status) -> list[Piece]:
        return [piece for piece in supporting if statuses[piece] in wanted]

    def denying(*wanted: Status) -> list[Piece]:
        return [piece for piece in contradicting if statuses[piece] in wanted]

    stated, against = saying(*BELIEVED), denying(*BELIEVED)
    outcomes = (
        (saying(Status.VERIFIED), ClaimState.VERIFIED, "A reviewer accepted the statement that says it."),
        (saying(Status.DEPRECATED), ClaimState.CONTRADICTED, "A reviewer rejected it."),
        (saying(Status.DISPUTED), ClaimState.AMBIGUOUS, "The statement that says it is in dispute."),
        (against and stated and against + stated, ClaimState.AMBIGUOUS, "One statement says it, and another differs."),
        (against, ClaimState.CONTRADICTED, "A statement says otherwise."),
        (stated, ClaimState.EVIDENCED, "A statement says it."),
        (denying(Status.DISPUTED), ClaimState.AMBIGUOUS, "A statement that is in dispute says otherwise."),
        (saying(Status.SPECULATIVE), ClaimState.UNVERIFIED_POSSIBLE, "A source suggests it, and that is not believed."),
    )
    return next((outcome for outcome in outcomes if outcome[0]), None)


def _status_of(piece: Piece, cautions: Cautions) -> Status | None:
    if cautions.about(piece.hit.row.id, piece.start, piece.end)[0] == REJECTED:
        return Status.DEPRECATED
    return cautions.status_in_view(piece.statement, piece.status) if piece.statement and piece.status else piece.status


def _outcome(
    reader: Reader, cautions: Cautions, pieces: list[Piece], state: ClaimState, detail: str, decision: Decision
) -> ClaimOutcome:
    ids = dict.fromkeys(piece.statement for piece in pieces if piece.statement)
    statements = {found.iri: found for found in reader.facts(ids).values()}
    conflicts = (conflict for found in list(statements.values()) for conflict in cautions.conflicts_of(found))
    sides = (side for conflict in conflicts for side in conflict.claims if reader.is_within(side))
    rivals = {side.iri: side for side in sides} if state is ClaimState.AMBIGUOUS else {}
    return ClaimOutcome(state, _STAGE, detail, list((statements | rivals).values()), differs=list(decision.differs))
