import json
import threading

import pytest

from helpers import PREFIXES, SUPPLIERS, WITH_LLM
from riverbank import ClaimState, SourceError

PROFILE = (
    SUPPLIERS.replace(
        "absence_rules:",
        """  - {iri: ex:ceo, label: CEO, range: ex:Person, functional: true}
  - {iri: ex:partOf, range: owl:Thing, phrases: [part of]}
  - {iri: ex:audited, label: audit date, range: xsd:date, functional: true, phrases: [inspected on]}
absence_rules:""",
    )
    + """
ontology: [axioms.ttl]
templates:
  ex:founded: "{subject} was founded in {object}."
  ex:ceo: "{object} has led {subject} since {valid_from}."
"""
)
AXIOMS = "ex:partOf a owl:TransitiveProperty . ex:Company owl:disjointWith ex:City ."


@pytest.fixture
def known(project):
    project.write("axioms.ttl", PREFIXES + AXIOMS)
    project.compile(
        PROFILE,
        a="Acme was founded in 1995. Acme is based in Oslo. Jo Kay is the CEO of Acme. Acme is part of Umbra.",
        b="Globex was founded in 1980. Globex might be based in Paris. Globex is audited by Fjord.",
        c="Globex was founded in 1981. Umbra is part of Zenith. Globex is not audited by Umbra.",
        d="Al Roe was the CEO of Globex until 2020. Acme was inspected on 3 April 2020.",
        e="Delta Inc. was founded in 1900.",
        f="Delta GmbH was founded in 1950.",
    )
    return project


STATES = {
    "UNDETERMINED": ["", "blah blah", "It was founded in 1995.", " | founded | 1995", "Acme | founded | soon"],
    "PERCEIVED": ["Acme", "the company Globex", "Was Acme founded in 1995?"],
    "EVIDENCED_INCOMPLETE": ["Acme was founded in", "Acme is based in", "Acme | founded |", "Acme ex:founded ?year"],
    "SCOPE_BOUNDARY": ["Acme sponsors Globex.", "Acme likes jazz", "Acme | mascot | Otter", "The sky is blue."],
    "CONTRADICTED": [
        "Acme was founded in 1997",
        "Acme is based in Paris.",
        "Acme is based in Atlantis.",
        "Acme was not founded in 1995.",
        "Globex is audited by Umbra.",
        "Oslo is a company.",
        "Acme is based in Oslo and was founded in 1997.",
        "Acme was inspected on 4 April 2020.",
    ],
    "AMBIGUOUS": [
        "Globex was founded in 1980.",
        "Globex was founded in 1999.",
        "Delta was founded in 1900.",
        "Acme was inspected on 03/04/2020.",
    ],
    "EVIDENCED": [
        "Acme was founded in 1995",
        "acme was established in 1995",
        "Fjord audits Globex.",
        "Globex is not audited by Umbra.",
        "Acme is a company.",
        "Delta GmbH was founded in 1950.",
        "Al Roe was the CEO of Globex.",
        "Acme was inspected in 2020.",
        "Acme | founded in | 1995",
        "Acme — founded: 1995",
        '<http://example.org/entity/acme> <http://example.org/founded> "1995"^^xsd:gYear .',
        "Acme ex:city Oslo",
        ("Globex", "auditor", "Fjord"),
    ],
    "INFERRED": ["Acme is part of Zenith."],
    "UNVERIFIED_NOVEL": [
        "Initech was founded in 1999.",
        "Acme is audited by Nimbus.",
        "Acme Robotics is based in Oslo.",
    ],
    "UNVERIFIED_POSSIBLE": ["Acme is audited by Fjord.", "Globex is based in Paris.", "Globex audits Fjord."],
    "EPISTEMIC_STATE_NEEDED": [
        "Jo Kay was the CEO of Acme from 2001 to 2005.",
        "Al Roe is the CEO of Globex.",
        "Acme was founded in 1995 by pirates.",
    ],
    "COMPUTATIONALLY_BOUNDED": ["Acme is very " + "very " * 200 + "old."],
}


@pytest.mark.parametrize("state", STATES)
def test_each_claim_has_its_state_and_says_why(known, state):
    found = {claim: known.kb.check(claim) for claim in STATES[state]}
    assert {claim: one.epistemic_state for claim, one in found.items()} == dict.fromkeys(STATES[state], state)
    assert all(one.stage and one.detail and one.normative_clearance == "CLEARED" for one in found.values())


def test_every_state_is_reached_in_this_file():
    assert set(ClaimState) - set(STATES) == {"VERIFIED", "DECODED", "DECODED_UNARTICULATED"}


def test_a_check_has_the_evidence_and_the_history(known):
    found = known.kb.check("Acme was founded in 1997")
    assert [piece.quote for piece in found.evidence] == ["Acme was founded in 1995."]
    assert [one.to_status for one in found.history] == ["observed", "extracted"]
    assert (found.stage, found.read_as) == ("conflicts", ["Acme — founded: 1997"])


def test_a_verdict_and_then_a_replay_raise_a_claim_and_an_edit_lowers_it(known):
    kb, claim = known.kb, "Globex was founded in 1980."
    kb.accept(known.fact("1980").id)
    assert kb.check(claim).epistemic_state == "VERIFIED"
    assert kb.check("Globex was founded in 1981.").detail == "A reviewer rejected it."
    (replayed,) = kb.replay(verified=True)
    found = kb.check(claim)
    assert (found.epistemic_state, found.trace, found.sentence) == ("DECODED", replayed.replayed_trace, claim)
    known.compile(b="Globex was founded in 1980. It is old.")
    assert kb.check(claim).epistemic_state == "VERIFIED"


def test_a_decoded_fact_whose_template_fails_is_not_counted_as_wrong(known, cli):
    known.kb.accept(known.fact("Jo Kay — type").id), known.kb.accept(known.fact("CEO: Jo Kay").id)
    assert cli("replay", "docs/a.md", "--json").json()["reproduced"] == 1
    found = cli("check", "Jo Kay is the CEO of Acme", "--json").json()
    assert (found["epistemic_state"], found["sentence"]) == ("DECODED_UNARTICULATED", None)
    assert "{valid_from}" in found["detail"]


def test_a_replay_reads_the_stored_text_and_tells_what_a_model_now_says_otherwise(project, model, cli):
    text = "Acme was founded in 1995. Acme is based in Oslo."
    founded = {"quote": "Acme was founded in 1995.", "subject": "Acme", "predicate": "founded", "value": "1995"}
    based = {"quote": "Acme is based in Oslo.", "subject": "Acme", "predicate": "city", "value": "Oslo"}
    model.script = lambda _: json.dumps({"claims": [founded]})
    project.compile(WITH_LLM, a=text)
    (project.folder / "a.md").unlink()
    project.kb.accept(project.fact("1995").id)
    assert [one.outcome for one in project.kb.replay()] == ["reproduced"]
    assert project.kb.check(founded["quote"]).epistemic_state == "DECODED"

    model.script = lambda _: json.dumps({"claims": [based]})
    assert "  - Acme — founded: 1995\n  + Acme — city: Oslo" in cli("replay", status=1).stdout
    assert project.kb.check(founded["quote"]).epistemic_state == "VERIFIED"
    assert "Acme — city: Oslo" not in project.texts()


def test_a_replay_with_another_model_compares_nothing(project, model, monkeypatch):
    model.script = lambda _: '{"claims": []}'
    project.compile(WITH_LLM, a="Hello.")
    monkeypatch.setenv("RIVERBANK_MODEL_NAME", "other")
    (found,) = project.kb.replay()
    assert found.outcome == "failed" and "compile it again" in found.reason


def test_a_check_that_waits_on_the_store_runs_out_of_its_budget(known, sql):
    locked, done = threading.Event(), threading.Event()

    def hold():
        with sql.transaction():
            sql.execute("LOCK fact")
            locked.set(), done.wait(30)

    holder = threading.Thread(target=hold)
    holder.start(), locked.wait(30)
    try:
        found = known.kb.check("Acme was founded in 1995", budget=0.2)
    finally:
        done.set(), holder.join()
    assert (found.epistemic_state, found.stage) == ("COMPUTATIONALLY_BOUNDED", "budget")
    assert known.kb.check("Acme was founded in 1995").epistemic_state == "EVIDENCED"


def test_a_norm_is_checked_as_a_norm(project):
    project.compile("policy", a="Audit logs must be retained for 90 days. Staff must not share passwords.")
    claims = {
        "Audit logs must be kept for 3 months.": "EVIDENCED",
        "Audit logs must be retained for 30 days.": "CONTRADICTED",
        "Audit logs are retained for 90 days.": "UNVERIFIED_POSSIBLE",
        "Staff may share passwords.": "CONTRADICTED",
        "Staff must not share passwords.": "EVIDENCED",
    }
    assert {claim: project.kb.check(claim).epistemic_state for claim in claims} == claims


def test_a_title_that_looks_like_no_name_is_read_as_one(project):
    project.compile(a="# Gone, but not far\n\nGone, but not far is a 1950 film directed by Ann Lind.")
    assert project.kb.check("Gone, but not far was directed by Ann Lind.").epistemic_state == "EVIDENCED"


def test_a_file_gives_a_state_for_each_claim_however_it_was_saved(known, cli, tmp_path):
    text = "# Claims\n\n- Acme was founded\n  in 1995. Acme is based in Paris.\nAcme | part of | Zenith\nAcme\n"
    (tmp_path / "claims.txt").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    found = cli("check", "claims.txt", "--json", status=1).json()["claims"]
    assert [one["epistemic_state"] for one in found] == ["EVIDENCED", "CONTRADICTED", "INFERRED", "PERCEIVED"]
    assert "1 CONTRADICTED" in cli("check", "-f", "claims.txt", status=1).stdout
    with pytest.raises(SourceError, match=r"absent\.txt: No such file"):
        known.kb.check_file("absent.txt")


def test_checks_and_answers_are_logged_and_counted(known, cli, tmp_path, monkeypatch):
    assert "EVIDENCED" in cli("check", "Acme", "founded", "1995", "--log", "log.jsonl").stdout
    monkeypatch.setenv("RIVERBANK_LOG", "log.jsonl")
    cli("ask", "When was Globex founded?")
    lines = [json.loads(line) for line in (tmp_path / "log.jsonl").read_text().splitlines()]
    assert [(one["kind"], one["epistemic_state"]) for one in lines] == [("check", "EVIDENCED"), ("answer", "UNCERTAIN")]
    status = cli("status", "--json").json()
    assert (status["claim_states"]["EVIDENCED"], status["answer_states"]["UNCERTAIN"]) == (1, 1)
    assert "1 UNCERTAIN" in cli("status").stdout
    assert "no/log" in cli("check", "Acme", "--log", "no/log", status=2).stderr


def test_true_parts_do_not_make_a_false_whole(project):
    project.compile(
        a="Corvid was acquired by Apex in 2012. Corvid was acquired by Borealis in 2020.",
        b="Dana Wu is the daughter of Henry Wu. Dana Wu is the sister of Leo Wu.",
    )
    claims = {
        "Corvid was acquired by Apex in 2012.": "EVIDENCED",
        "Corvid was acquired by Apex in 2020.": "EPISTEMIC_STATE_NEEDED",
        "Dana Wu is the daughter of Henry Wu.": "EVIDENCED",
        "Dana Wu is the son of Henry Wu.": "EPISTEMIC_STATE_NEEDED",
    }
    assert {claim: project.kb.check(claim).epistemic_state for claim in claims} == claims
    states = [project.kb.ask(f"Who is {name} Wu's sister?").epistemic_state for name in ("Leo", "Dana")]
    assert states == ["KNOWN", "UNCERTAIN"]


def test_a_template_that_cant_say_a_fact_is_reported(known, kb, caplog):
    checked = kb.check("Jo Kay is the CEO of Acme.")
    assert checked.sentence is None and "needs {valid_from}" in checked.detail
    assert "Jo Kay" in kb.ask("Who is the CEO of Acme?").answer and "needs {valid_from}" in caplog.text
