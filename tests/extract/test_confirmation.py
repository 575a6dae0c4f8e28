"""A model's fact is believed once its judge has confirmed it."""

import json
import re

import pytest

from helpers import WITH_LLM
from scripted_server import Failure, Reply, claim, claims, confirming, faithful

ACME, GLOBEX = "Acme sits in Oslo.", "Globex sits in Rome."


def ruling(supporting=(), contradicting=(), reason=""):
    return lambda _: json.dumps(
        {"decisions": [{"supporting": supporting, "contradicting": contradicting, "reason": reason}]}
    )


def answer_all(kb):
    while requests := kb.next_requests():
        replies = [
            {"custom_id": own.custom_id, "reply": (confirming if "=== claims" in own.text else faithful)(own)}
            for own in requests
        ]
        assert kb.submit_replies(replies, model="large").problems == []


def test_the_judge_reads_the_claim_beside_its_whole_fragment_and_is_asked_once(project, model):
    project.compile(WITH_LLM, a=f"# Firms\n\n{ACME} That holds until May.", b="Nothing is claimed here.")
    (request,) = model.judged
    assert "Claim 1: The city of Acme is Oslo." in request.text and "3 That holds until May." in request.text
    assert project.fact("city").status == "extracted"
    project.compile(WITH_LLM + "description: Another profile, with the same predicates.")
    assert len(model.judged) == 1


@pytest.mark.parametrize(
    ("judge", "why"),
    [
        (ruling(reason="It only sits there."), "It only sits there."),
        (ruling([2]), "another sentence"),
        (ruling([1], [2]), "did not confirm"),
    ],
)
def test_what_its_own_quote_does_not_support_is_predicted_and_so_are_its_types(project, model, judge, why):
    model.judge = judge
    project.compile(WITH_LLM, a=f"{ACME} Its office is in Oslo.")
    fact = project.fact("city")
    assert (fact.status, why in fact.evidence[0].reasoning, project.kb.facts(status="extracted")) == (
        "predicted",
        True,
        [],
    )


def test_what_the_fragment_contradicts_is_rejected(project, model):
    model.script = lambda _: claims(claim("Oslo", "city", "Acme", ACME))
    model.judge = ruling(contradicting=[1], reason="It is the other way round.")
    project.compile(WITH_LLM, a=ACME)
    assert "the other way round" in project.kb.rejections()[0].reason and not project.texts()


@pytest.mark.parametrize("fault", [Failure(500, "down"), "No JSON here.", json.dumps({"decisions": []})])
def test_a_failed_confirmation_leaves_the_fact_predicted_and_is_all_that_is_asked_again(project, model, fault):
    model.judge = lambda _: fault
    assert len(project.compile(WITH_LLM, a=ACME).failures) == 1
    assert (project.fact("city").status, project.absent()) == ("predicted", set())
    assert project.kb.estimate("docs").usage.requests == 1
    model.judge = confirming
    assert project.compile().failures == []
    assert (project.fact("city").status, len(model.requests)) == ("extracted", 1)


@pytest.mark.parametrize("fault", [Reply('{"decisions": [', "length"), ruling([1])(None)])
def test_claims_that_are_too_many_for_the_model_are_put_to_it_in_parts(project, model, fault):
    model.judge = lambda request: fault if "Claim 2" in request.text else confirming(request)
    assert project.compile(WITH_LLM, a=f"{ACME} {GLOBEX}").failures == []
    assert len(project.kb.facts("city")) == 2


@pytest.mark.parametrize("judge", [ruling([7]), lambda _: '{"decisions": []}', lambda _: claims()])
def test_an_imported_confirmation_that_cant_be_used_goes_on_waiting(project, kb, judge):
    project.write("riverbank.yaml", WITH_LLM)
    project.write("a.md", ACME)
    kb.compile("docs", defer=True)
    for script, problems in ((faithful, 0), (judge, 1)):
        (request,) = kb.next_requests()
        report = kb.submit_replies([{"custom_id": request.custom_id, "reply": script(request)}], model="large")
        assert (len(report.problems), report.requests.waiting) == (problems, 1)
    answer_all(kb)
    assert project.fact("city").status == "extracted"


@pytest.mark.parametrize(
    "text",
    [
        f"# Acme\n\n{ACME}\n\n## Password\n\n```\nq7Zr-55tk-Wm9x\n```\n\n{GLOBEX}",
        f"# Acme, password: q7Zr-55tk-Wm9x\n\n{ACME}",
        f"{ACME}\n\n| Firm | Password |\n|-|-|\n| Acme | q7Zr-55tk-Wm9x |",
        f"{ACME} Sign in with the password q7Zr-55tk-Wm9x and then:\n\n- The form is shown.",
        f"{ACME}\n\nThe password is `word55tk`, so:\n\n- The form is shown.",
        f"# Acme\n\n## Password\n\nq7Zr-55tk-Wm9x:\n\n- The form is shown.\n\n{GLOBEX}",
    ],
)
def test_the_judge_is_shown_no_secret(project, model, text):
    project.compile(WITH_LLM, a=text)
    assert model.judged and not any("55tk" in request.prompt for request in model.judged + model.requests)


def test_what_is_stored_stays_until_every_reply_to_a_new_prompt_has_come(project, kb, model, monkeypatch):
    project.compile(WITH_LLM, a=ACME)
    monkeypatch.setattr("riverbank.extract.llm.prompts._TASK", "List the claims.")
    assert kb.estimate("docs").usage.requests == 2
    assert kb.compile("docs", defer=True).requests.extract == 1
    (request,) = kb.next_requests()
    kb.submit_replies([{"custom_id": request.custom_id, "reply": faithful(request)}], model="large")
    fact = project.fact("city")
    assert (fact.status, fact.evidence[0].model) == ("extracted", "small")
    answer_all(kb)
    assert (project.fact("city").evidence[0].model, kb.compile("docs").sources_changed) == ("large", 0)


def test_requests_for_another_model_end_when_the_store_is_compiled_with_its_own_again(project, kb, model, monkeypatch):
    project.compile(WITH_LLM, a=ACME)
    with monkeypatch.context() as environment:
        environment.setenv("RIVERBANK_MODEL_NAME", "other")
        assert kb.compile("docs", defer=True).requests.waiting == 1
    assert (kb.compile("docs").requests.waiting, len(model.requests)) == (0, 1)


def test_a_new_prompt_shows_its_estimate_before_it_is_paid_for(project, model, cli, monkeypatch):
    project.compile(WITH_LLM, a=ACME)
    project.write("b.md", GLOBEX)
    assert "roughly" not in cli("compile", "docs").stderr
    monkeypatch.setattr("riverbank.extract.llm.prompts._TASK", "List the claims.")
    assert re.search(r"roughly 4 requests", cli("compile", "docs").stderr)


def test_open_mode_gives_one_predicate_to_its_spellings_and_words_a_duty_as_one(project, model):
    texts = ["Atlas is owned by Globex.", "Borax has Initech as owner.", "Staff must not share badges."]
    model.script = lambda _: claims(
        claim("Atlas", "isOwnedBy", "Globex", texts[0]),
        claim("Borax", "has_owner", "Initech", texts[1]),
        claim("Staff", "duty", "share badges", texts[2], denied=True, modality="must"),
    )
    project.compile("name: open\nextractors: [llm]", a=" ".join(texts))
    assert project.texts() == {"Atlas — owner: Globex", "Borax — owner: Initech", "Staff must not share badges"}
    assert "Claim 3: Staff must not share badges." in model.judged[0].text


def import_one(kb, reply, finish="stop"):
    (request,) = kb.next_requests()
    choice = {"finish_reason": finish, "message": {"content": reply(request)}}
    line = {"custom_id": request.custom_id, "response": {"status_code": 200, "body": {"choices": [choice]}}}
    return kb.submit_replies([line], model="large")


def test_an_imported_confirmation_that_miscounts_is_halved_and_a_cut_one_is_asked_for_again(project, kb):
    project.write("riverbank.yaml", WITH_LLM)
    project.write("a.md", f"{ACME} {GLOBEX}")
    kb.compile("docs", defer=True)
    import_one(kb, faithful)
    import_one(kb, ruling([1]))
    assert "Claim 2" not in kb.next_requests()[0].text
    assert "cut" in import_one(kb, lambda _: '{"decisions": [', "length").problems[0].reason
    answer_all(kb)
    assert len(kb.facts("city", status="extracted")) == 2


def test_the_judges_reason_tells_nothing_that_a_boundary_refuses(project, model, kb):
    model.judge = ruling(reason="That holds only while the audit is with Fjord.")
    project.compile(WITH_LLM + "boundaries: [{id: audits, predicate: ex:auditor, refuse: true}]", a=ACME)
    results = kb.check(("Acme", "city", "Oslo")), kb.rag_context("Which city is Acme in?")
    assert all(own.facts and "Fjord" not in json.dumps(own.to_json()) for own in results)
    assert "Fjord" in project.fact("city").evidence[0].reasoning
