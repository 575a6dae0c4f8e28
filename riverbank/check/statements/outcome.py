"""Gives a claim that no fact decides the state that the statements give it."""

import re
from dataclasses import replace

from riverbank.check.claim_state import ClaimOutcome
from riverbank.check.statements.comparison import Comparison
from riverbank.check.statements.judge import judge
from riverbank.model.status import BELIEVED, Status
from riverbank.read.reader import Reader
from riverbank.results.grades import ClaimState
from riverbank.retrieve.cautions import REJECTED, Cautions

_STAGE = "statements"
# A question, and a sentence whose subject is in some other sentence. "It is fine to…" has none.
_NO_CLAIM = re.compile(
    r".*\?$|(?:he|she|they)\b|it\b(?!(?:'s|’s| is| takes| costs) (?:\w+ ){1,7}(?:to|that)\b)", re.DOTALL
)
_FEWEST_WORDS, _NEAR = 3, 0.6
_WEAKEST_FIRST = (Status.DEPRECATED, Status.DISPUTED, Status.SPECULATIVE, Status.EXTRACTED, Status.NORMATIVE)


def by_statements(reader: Reader, claim: str, undecided: ClaimOutcome) -> ClaimOutcome:
    """`undecided` is what the facts made of the claim."""
    if len(claim.split()) < _FEWEST_WORDS or _NO_CLAIM.match(claim[:1].lower() + claim[1:]):
        return undecided
    found, cautions = judge(reader, claim), Cautions(reader, None, [])
    statuses = {one: _status_of(one, cautions) for one in (*found.supporting, *found.contradicting)}

    def saying(*wanted: Status) -> list[Comparison]:
        return [one for one in found.supporting if statuses[one] in wanted]

    def denying(*wanted: Status) -> list[Comparison]:
        return [one for one in found.contradicting if statuses[one] in wanted]

    stated, against = saying(*BELIEVED), denying(*BELIEVED)
    outcomes = (
        (saying(Status.VERIFIED), ClaimState.VERIFIED, "A reviewer accepted the statement that says it."),
        (saying(Status.DEPRECATED), ClaimState.CONTRADICTED, "A reviewer rejected it."),
        (saying(Status.DISPUTED), ClaimState.AMBIGUOUS, "The statement that says it is in dispute."),
        (against and stated and against + stated, ClaimState.AMBIGUOUS, "One statement says it, and another differs."),
        (against, ClaimState.CONTRADICTED, "A statement says otherwise."),
        (stated, ClaimState.EVIDENCED, "A statement says it."),
        (denying(Status.DISPUTED), ClaimState.AMBIGUOUS, "No source says so, and the matter is in dispute."),
        (saying(Status.SPECULATIVE), ClaimState.UNVERIFIED_POSSIBLE, "A source suggests it, and that is not believed."),
    )
    for compared, state, detail in outcomes:
        if compared:
            return _outcome(reader, cautions, compared, state, detail)
    if not found.nearest or found.nearest.covered < _NEAR or undecided.facts:
        return undecided
    is_unread = undecided.state in (ClaimState.UNDETERMINED, ClaimState.PERCEIVED)
    state = ClaimState.UNVERIFIED_POSSIBLE if is_unread else undecided.state
    detail = "No statement plainly says it or contradicts it. The nearest is shown."
    nearest = _outcome(reader, cautions, [found.nearest], state, detail)
    return nearest if is_unread else replace(nearest, stage=undecided.stage, detail=f"{undecided.detail} {detail}")


def _status_of(compared: Comparison, cautions: Cautions) -> Status:
    """The weakest among the statements that have the claim's words."""
    statuses = {one.status for one in compared.telling}
    if any(cautions.about(one.hit.row.id, one.start, one.end)[0] == REJECTED for one in compared.telling):
        return Status.DEPRECATED
    return next((one for one in _WEAKEST_FIRST if one in statuses), Status.VERIFIED)


def _outcome(
    reader: Reader, cautions: Cautions, compared: list[Comparison], state: ClaimState, detail: str
) -> ClaimOutcome:
    ids = dict.fromkeys(piece.statement for one in compared for piece in one.telling if piece.statement)
    statements = {one.iri: one for one in reader.facts(ids).values()}
    sides = (side for one in list(statements.values()) for own in cautions.conflicts_of(one) for side in own.claims)
    rivals = {one.iri: one for one in sides if reader.is_within(one)} if state is ClaimState.AMBIGUOUS else {}
    return ClaimOutcome(state, _STAGE, detail, list((statements | rivals).values()), differs=compared[0].differs)
