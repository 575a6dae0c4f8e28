import itertools

import psycopg
import pytest

from helpers import SUPPLIERS
from riverbank import TransitionError
from riverbank.model.status import Grade, Modality, Status, StatusInputs, Support, confidence, status
from riverbank.model.transitions import EDGES, Cause, Reasons, route

FIRM, PREDICTED, HEDGED = (
    Support(1, Grade.FIRM, 0.9),
    Support(2, Grade.PREDICTED, 0.6),
    Support(3, Grade.SPECULATIVE, 0.4),
)
IN_1995, IN_1997 = "Acme was founded in 1995.", "Acme was founded in 1997."


@pytest.mark.parametrize(
    ("standing", "expected"),
    [
        (StatusInputs(), "deprecated"),
        (StatusInputs([], accepted=True), "deprecated"),
        (StatusInputs([FIRM], accepted=True, rejected=True), "deprecated"),
        (StatusInputs([HEDGED], accepted=True, in_conflict=True), "verified"),
        (StatusInputs([FIRM], Modality.MUST, in_conflict=True), "disputed"),
        (StatusInputs([FIRM], Modality.MUST), "normative"),
        (StatusInputs([HEDGED, FIRM]), "extracted"),
        (StatusInputs([HEDGED, PREDICTED]), "predicted"),
        (StatusInputs([HEDGED], Modality.MUST), "speculative"),
    ],
)
def test_the_first_row_that_fits_decides(standing, expected):
    assert status(standing) == expected


def test_confidence_is_the_noisy_or_over_sources_within_the_best_grade():
    assert confidence([FIRM, FIRM._replace(score=0.8), FIRM._replace(source=2, score=0.5), HEDGED]) == 0.95


def test_every_route_is_legal_and_ends_at_the_status():
    flags = itertools.product(
        *[[False, True]] * 5,
        [None, Cause.RENAMED, Cause.PROFILE_CHANGED, Cause.STATED_BY_A_REVIEWER],
        [None, Cause.OBJECTED, Cause.UNDERMINED],
    )
    for current, evidence, (accepted, rejected, in_conflict, undoing, derived, because, dispute) in itertools.product(
        [None, "inferred", "extracted", "verified", "disputed", "predicted", "speculative", "deprecated"],
        [[], [FIRM], [PREDICTED], [HEDGED]],
        flags,
    ):
        if current is None and not (evidence or derived):
            continue
        standing = StatusInputs(evidence, Modality.IS, accepted, rejected, in_conflict, 0.9 if derived else None)
        edges = route(current and Status(current), standing, Reasons(undoing, because, dispute))
        assert set(edges) <= EDGES
        assert [current, *(edge.target for edge in edges)] == [*(edge.origin for edge in edges), status(standing)]


@pytest.fixture
def dispute(project):
    project.compile(SUPPLIERS, a=IN_1995, b=IN_1997)
    return project


def test_accepting_one_side_rejects_its_rival_and_one_undo_restores_both(dispute, kb):
    kb.accept(dispute.fact("1995").id, by="ada", note="Checked the register.")
    assert dispute.statuses("founded") == {"1995": "verified", "1997": "deprecated"}
    assert kb.explain_conflict() == []
    explanation = kb.explain(dispute.fact("1995").iri)
    assert [step.to_status for step in explanation.history] == ["observed", "extracted", "disputed", "verified"]
    assert (explanation.history[-1].actor, explanation.verdicts[0].note) == ("ada", "Checked the register.")
    kb.undo(dispute.fact("1997").id)
    assert dispute.statuses("founded") == {"1995": "disputed", "1997": "disputed"}


def test_rejecting_one_side_ends_the_dispute_without_verifying_the_other(dispute, kb):
    kb.reject(dispute.fact("1997").id)
    dispute.compile(c="Acme was established in 1997.")
    assert dispute.statuses("founded") == {"1995": "extracted", "1997": "deprecated"}


def test_a_later_challenger_is_disputed_and_the_verified_fact_stays(project, kb):
    project.compile(SUPPLIERS, a=IN_1995)
    kb.accept(project.fact("1995").id)
    project.compile(b=IN_1997)
    assert project.statuses("founded") == {"1995": "verified", "1997": "disputed"}
    assert [claim.object for claim in kb.explain_conflict("Acme")[0].claims] == ["1995", "1997"]


def test_a_verdict_outlasts_the_loss_and_return_of_its_source(project, kb):
    project.compile(SUPPLIERS, a=IN_1995)
    kb.accept(project.fact("1995").id)
    project.compile(a=None, other="")
    assert project.statuses("founded") == {"1995": "deprecated"}
    project.compile(other=IN_1995)
    assert project.statuses("founded") == {"1995": "verified"}


def test_a_verdict_follows_its_fact_when_an_alias_merges_two_entities(project, kb):
    project.compile(SUPPLIERS, a="Roadrunner was founded in 1995.", b=IN_1997)
    kb.accept(project.fact("1995").id)
    project.compile(SUPPLIERS + "aliases: {Acme: [Roadrunner]}")
    assert {(fact.subject_label, fact.object, fact.status) for fact in kb.facts("founded")} == {
        ("Acme", "1995", "verified"),
        ("Acme", "1997", "disputed"),
    }


def test_a_verdict_on_a_step_outlasts_a_rename_of_its_file(project, kb):
    text = "# Restart\n\n1. Run `app stop --now`.\n"
    project.compile("procedural", old=text)
    kb.reject(project.fact("command").id)
    project.compile("procedural", old=None, new=text)
    assert project.fact("command").status == "deprecated"


def test_a_verdict_that_makes_no_sense_is_refused(dispute, kb):
    fact = dispute.fact("1995").id
    with pytest.raises(TransitionError, match="no verdict"):
        kb.undo(fact)
    kb.reject(fact)
    with pytest.raises(TransitionError, match="undo that first"):
        kb.accept(fact)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("UPDATE fact SET status = 'verified'", "only by a row in the transition log"),
        ("DELETE FROM transition", "append-only"),
        ("UPDATE transition SET cause = ''", "append-only"),
        (("disputed", "observed", "stated in a source"), r"legal: .*verified \(conflict resolved\)"),
        (("extracted", "deprecated", "source updated"), "the fact is not extracted"),
        (("disputed", "verified", "conflict resolved"), "without a verdict"),
    ],
)
def test_the_database_enforces_the_state_machine(dispute, sql, statement, message):
    log = "INSERT INTO transition (fact, origin, target, cause, actor) "
    log += "SELECT id, %s, %s, %s, 0 FROM fact WHERE status = 'disputed'"
    with pytest.raises(psycopg.errors.CheckViolation, match=message):
        sql.execute(*((statement,) if isinstance(statement, str) else (log, statement)))
