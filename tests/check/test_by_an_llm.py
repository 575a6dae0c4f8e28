"""The llm judge of claims, answers and questions, against a scripted server."""

import json
import re

import pytest

from riverbank import ModelError, UsageError

PAGES = {
    "pets": "# Office life\n\nDogs are welcome in the office on Fridays. The office kitchen is cleaned every evening.",
    "pay": "# Payroll\n\nSalaries are transferred on the 25th. We might raise salaries in the spring.",
}


@pytest.fixture
def model(model):
    model.judge = None
    return model


@pytest.fixture
def office(project):
    project.compile(**PAGES)
    return project.kb


def numbers(request, words):
    return [int(number) for number in re.findall(rf"^(\d+) .*{words}", request.text, re.MULTILINE)]


def decided(*decisions):
    return json.dumps({"decisions": [{"supporting": [], "contradicting": []} | own for own in decisions]})


def answered(suffices, *sentences, search=""):
    written = [{"text": text, "statements": cited} for text, cited in sentences]
    return json.dumps({"answers": [{"sentences": written, "suffices": suffices, "search": search}]})


@pytest.mark.parametrize(
    ("side", "words", "state"),
    [
        ("supporting", "25th", "EVIDENCED"),
        ("contradicting", "25th", "CONTRADICTED"),
        ("supporting", "might", "UNVERIFIED_POSSIBLE"),
    ],
)
def test_a_check_has_the_models_reason_and_the_statements_standing(office, model, cli, side, words, state):
    model.script = lambda request: decided({side: numbers(request, words), "reason": "It is about payday."})
    found = cli("check", "Salaries arrive late in the month.", "--judge", "llm", "--json", status=(0, 1)).json()
    assert (found["epistemic_state"], found["judge"], len(model.requests)) == (state, "llm", 1)
    assert found["detail"].endswith("It is about payday.") and words in found["facts"][0]["text"]


def test_no_model_judges_unless_it_is_asked_to(office, model):
    context = office.rag_context("When are salaries transferred?")
    results = context, office.check("Salaries arrive late."), office.assess("Salaries arrive late [1].", context)
    assert ({found.judge for found in results}, model.requests) == ({"words"}, [])


def test_a_judge_that_is_not_set_up_is_an_error_that_names_the_remedy(office):
    with pytest.raises(ModelError, match="RIVERBANK_MODEL_NAME"):
        office.check("Dogs are welcome.", judge="llm")
    with pytest.raises(UsageError, match="--semantic"):
        office.check("Dogs are welcome.", judge="local")


@pytest.mark.parametrize(
    "reply", ["", "Yes.", decided(), decided({"supporting": [99]}), decided({"supporting": "all"})]
)
def test_a_reply_that_cannot_be_used_is_an_error_and_no_verdict(office, model, reply):
    model.script = lambda _: reply
    with pytest.raises(ModelError, match="gave no answer"):
        office.check("Salaries arrive late in the month.", judge="llm")


def test_an_answer_is_graded_in_one_request_and_its_unsupported_words_are_marked(office, model):
    model.script = lambda request: decided(
        {"no_claim": True}, {"supporting": numbers(request, "25th")}, {"unsupported": ["by cheque", "not in it"]}
    )
    context = office.rag_context("When are salaries transferred?")
    found = office.assess(
        "Good question. Wages go out on the 25th. They come by cheque.", context, require_citations=False, judge="llm"
    )
    assert ([span.text for span in found.unsupported], found.epistemic_state) == (["by cheque"], "UNCERTAIN")
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("suffices", "text", "words", "state"),
    [
        ("full", "Payday is the 25th.", "25th", "KNOWN"),
        ("part", "Payday is the 25th.", "25th", "UNCERTAIN"),
        ("full", "Pay may go up.", "might", "UNCERTAIN"),
        ("none", "Payday is the 25th.", "25th", "UNKNOWN"),
        ("full", "Payday is the 28th.", "25th", "UNKNOWN"),
    ],
)
def test_one_request_gives_the_answer_and_whether_the_statements_suffice(office, model, suffices, text, words, state):
    model.script = lambda request: answered(suffices, (text, numbers(request, words)))
    found = office.ask("when do salaries arrive?", judge="llm")
    assert (found.epistemic_state, found.judge, len(model.requests)) == (state, "llm", 1)
    assert (text in found.answer) == (suffices != "none")


def test_the_model_can_search_again_in_the_documents_own_words(office, model):
    def script(request):
        cited = numbers(request, "Dogs")
        return answered("full", ("Yes, on Fridays.", cited)) if cited else answered("none", search="pets dogs")

    model.script = script
    found = office.ask("may my spaniel come along?", judge="llm")
    assert (found.epistemic_state, found.context.statements[0].text) == (
        "KNOWN",
        "Dogs are welcome in the office on Fridays.",
    )
    assert len(model.requests) == 2


def test_the_model_is_shown_no_secret_and_nothing_that_a_boundary_refuses(project, model):
    project.write("hr/bonus.md", "Salaries include a zebra bonus.")
    project.write("keys.md", "The salaries database is at postgres://pay:hunter2x9@db.internal/pay.")
    project.compile("name: sealed\nboundaries: [{id: hr, source: 'hr/*', refuse: true}]", **PAGES)
    model.script = lambda request: (
        answered("none", search="bonus") if "=== question" in request.text else decided({"search": "bonus"})
    )
    project.kb.ask("what do salaries include?", judge="llm")
    project.kb.check("Salaries include a bonus.", judge="llm")
    sent = " ".join(request.prompt for request in model.requests)
    assert "db.internal" in sent and "zebra" not in sent and "hunter2" not in sent


def test_the_level_that_a_model_gave_a_question_is_paid_for_once(office, model):
    model.script = lambda request: answered("full", ("Payday is the 25th.", numbers(request, "25th")))
    runs = [office.coverage(["when do salaries arrive?"], judge="llm"), office.coverage(judge="llm"), office.coverage()]
    assert [(one.level, one.judge) for run in runs for one in run.asked] == [("covered", "llm")] * 3
    assert len(model.requests) == 1
    assert [(one.level, one.judge) for one in office.coverage(judge="words").asked] == [("partial", "words")]
