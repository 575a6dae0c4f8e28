"""What goes wrong between a client and a model server."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time

import pytest

from helpers import WITH_LLM
from riverbank import ModelError
from scripted_server import Failure, Reply, claim, claims, faithful

ACME, GLOBEX = "Acme sits in Oslo.", "Globex sits in Bergen."
SECTIONS = f"# Notes\n\n## One\n\n{ACME}\n\n## Two\n\n{GLOBEX}\n"
MANY = {f"f{number}": f"Firm{number} sits in Oslo." for number in range(12)}


def cities(project):
    return {(fact.subject_label, fact.object_label) for fact in project.kb.facts("city")}


BOTH = {("Acme", "Oslo"), ("Globex", "Bergen")}


@pytest.mark.parametrize(
    "bad",
    [
        "I'm sorry, I can't help with that.",
        '{"answer": 42}',
        Failure(500, "oops"),
        Failure(400, "no"),
        Reply("", "content_filter"),
        b"<html>Sign in</html>",
        b'{"choices": []}',
        None,
    ],
    ids=repr,
)
def test_a_bad_reply_costs_one_fragment_is_reported_and_is_asked_for_again(project, model, bad):
    model.script = lambda request: bad if "Globex" in request.text else faithful(request)
    report = project.compile(WITH_LLM + "llm: {concurrency: 1}", notes=SECTIONS)
    (failure,) = report.failures
    assert failure.path.endswith("notes.md") and "line 7" in failure.reason and "Error(" not in failure.reason
    assert cities(project) == {("Acme", "Oslo")}

    model.script, model.requests = faithful, []
    assert not project.compile().failures
    assert cities(project) == BOTH and len(model.requests) == 1


def test_a_malformed_claim_is_kept_as_a_rejection_and_its_neighbours_count(project, model):
    model.script = lambda _: claims({"subject": "Globex"}, 7, claim("Acme", "city", "Oslo", ACME))
    assert not project.compile(WITH_LLM, a=ACME).failures
    assert cities(project) == {("Acme", "Oslo")}
    assert [("malformed" in one.reason) for one in project.kb.rejections()] == [True, True]


@pytest.mark.parametrize(
    "cut",
    [
        lambda whole: Reply(whole[:-30], "length"),
        lambda whole: Reply(whole[:-30]),
        lambda whole: Reply(claims(), "length"),
        lambda whole: Reply("<think>Let me see. " + whole, "length"),
        lambda whole: Reply("<think>Let me see. " + whole),
        lambda whole: Reply(None, "length", {"reasoning_content": "Let me see."}),
        lambda whole: Reply("", "stop", {"reasoning": "Let me see."}),
        lambda whole: Failure(400, "This model's maximum context length is 4096 tokens."),
    ],
)
def test_a_reply_that_is_cut_or_all_thought_splits_the_fragment(project, model, cut):
    model.script = lambda request: cut(faithful(request)) if request.text.count("sits") > 1 else faithful(request)
    assert not project.compile(WITH_LLM, a=f"{ACME} {GLOBEX}\n\nInitech sits in Turku.").failures
    assert cities(project) == {*BOTH, ("Initech", "Turku")}


def test_a_sentence_whose_reply_is_always_cut_is_a_failure_and_not_nothing_found(project, model):
    model.script = lambda _: Reply('{"claims": [', "length")
    (failure,) = project.compile(WITH_LLM, a=ACME).failures
    assert "max_output_tokens" in failure.reason


FOUNDED = "Acme, of Oslo, was founded in 1995."
YEAR, TOWN = claim("Acme", "founded", "1995", FOUNDED), claim("Acme", "city", "Oslo", FOUNDED)


@pytest.mark.parametrize(
    "reply",
    [claims(*[YEAR] * 4)[:-40], claims(*[YEAR, TOWN] * 3)[:-3], claims(YEAR)[:-2] + "\n " * 300],
    ids=["one claim", "two claims in turn", "white space"],
)
def test_the_claims_before_a_loop_are_kept_with_a_warning_and_give_no_absence(project, model, reply):
    model.script = lambda _: Reply(reply, "length")
    report = project.compile(WITH_LLM, a=FOUNDED)
    assert not report.failures and "repeated itself" in report.warnings[0]
    assert [len(one.evidence) for one in project.kb.facts("founded")] == [1] and not project.absent()


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        ('{"claims": [' + "\n " * 300, "repeated itself"),
        ("<think>" + f"Perhaps {claims(YEAR)}? No. " * 4, "repeated itself"),
        (claims(YEAR, *[{**TOWN, "value": f"Town{at}"} for at in range(20)])[:-9], "max_output_tokens"),
    ],
    ids=["a loop with no claim", "a loop in thought", "no loop"],
)
def test_any_other_cut_reply_gives_no_fact_and_the_advice_fits_its_cause(project, model, reply, advice):
    model.script = lambda _: Reply(reply, "length")
    (failure,) = project.compile(WITH_LLM, a=FOUNDED).failures
    assert advice in failure.reason and not project.kb.facts("founded")


def test_a_loop_over_several_sentences_splits_the_fragment(project, model):
    loop = Reply(claims(*[claim("Acme", "city", "Oslo", ACME)] * 4)[:-40], "length")
    model.script = lambda request: loop if request.text.count("sits") > 1 else faithful(request)
    assert not project.compile(WITH_LLM, a=f"{ACME} {GLOBEX}").warnings
    assert cities(project) == BOTH


def test_each_half_of_a_table_is_sent_with_its_header(project, model):
    model.script = lambda request: Reply("", "length") if request.text.count("| Oslo") > 1 else claims()
    project.compile(WITH_LLM, a="| Firm | City |\n|---|---|\n| Acme | Oslo |\n| Globex | Oslo |\n")
    assert len(model.requests) == 3 and all("| Firm | City |" in one.text for one in model.requests)


DRAFT = claims(claim("Acme", "founded", "1999", ACME))


@pytest.mark.parametrize(
    "form",
    [
        "```json\n%s\n```",
        "Here you are:\n```\n%s\n```\nAnything else?",
        "The user wants claims.\n</think>\n\n%s",
        f"Perhaps {DRAFT}? No.</think>```json\n%s\n```",
        f"<think>{DRAFT} or {{ broken</think>%s",
        '{"draft": \n</think>%s',
    ],
)
def test_fences_chatter_and_thinking_around_the_answer_are_passed_over(project, model, form):
    model.script = lambda request: form % faithful(request)
    assert not project.compile(WITH_LLM, a=ACME).failures
    assert cities(project) == {("Acme", "Oslo")} and len(model.requests) == 1 and not project.kb.rejections()


def test_a_think_tag_inside_a_quote_is_only_text(project, model):
    text = "Acme sits in Oslo, where `<think>` and `</think>` are tags."
    model.script = lambda _: claims(claim("Acme", "city", "Oslo", text))
    project.compile(WITH_LLM, a=text)
    assert cities(project) == {("Acme", "Oslo")}


def test_a_prompt_that_the_server_cuts_in_silence_is_split_until_it_fits(project, model):
    filler = "Nothing of note happened that week. " * 60
    project.compile(WITH_LLM, a="Hello.")
    model.window = model.requests[0].tokens + 750
    model.script = lambda request: claims() if request.tokens > model.window else faithful(request)
    assert not project.compile(a=f"{ACME} {filler}\n\n{filler} {GLOBEX}").failures
    assert cities(project) == BOTH


def test_a_window_too_small_for_the_instructions_is_named(project, model):
    model.window = 400
    (failure,) = project.compile(WITH_LLM, a=ACME).failures
    assert "OLLAMA_CONTEXT_LENGTH" in failure.reason and not cities(project)


def test_after_a_429_every_request_waits_as_long_as_it_was_told(project, model):
    busy = Failure(429, "slow down", {"Retry-After": "1"})
    model.script = lambda request: busy if len(model.requests) == 3 else faithful(request)
    assert not project.compile(WITH_LLM + "llm: {concurrency: 1}", **MANY).failures
    assert model.requests[3].at - model.requests[2].at >= 1 and len(cities(project)) == len(MANY)


def test_many_429s_with_no_advice_do_not_end_the_run(project, model):
    model.script = lambda request: Failure(429, "slow down") if len(model.requests) < 7 else faithful(request)
    assert not project.compile(WITH_LLM, **MANY).failures


def test_a_wait_of_hours_stops_the_run_with_its_work_saved(project, model):
    busy = Failure(429, "daily limit", {"Retry-After": "7200"})
    model.script = lambda request: busy if len(model.requests) > 3 else faithful(request)
    report = project.compile(WITH_LLM + "llm: {concurrency: 1}", **MANY)
    assert len(cities(project)) == 3 and len(model.requests) == 4 and "again later" in report.failures[0].reason


@pytest.mark.parametrize(("status", "told"), [(401, "OPENAI_API_KEY"), (402, "credit"), (404, "model_name")])
def test_a_bad_key_or_model_is_tried_once(project, model, status, told):
    model.script = lambda _: Failure(status, "no")
    with pytest.raises(ModelError, match=told):
        project.compile(WITH_LLM, **MANY)
    assert len(model.requests) == 1


def test_a_server_that_is_not_running_is_named(project, model, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{unused.getsockname()[1]}/v1")
        with pytest.raises(ModelError, match="can't be reached"):
            project.compile(WITH_LLM, **MANY)


def test_a_server_that_keeps_failing_is_not_asked_about_every_fragment(project, model):
    model.script = lambda _: Failure(503, "down")
    report = project.compile(WITH_LLM, **MANY)
    assert len(report.failures) == len(MANY) and len({one.text for one in model.requests}) == 5


def test_a_slow_reply_is_given_up_on(project, model):
    model.script = lambda request: time.sleep(1) or faithful(request)
    (failure,) = project.compile(WITH_LLM + "llm: {timeout: 0.1}", a=ACME).failures
    assert "timeout" in failure.reason


def test_a_server_that_takes_no_schema_or_no_long_replies_is_asked_without(project, model):
    def script(request):
        if "response_format" in request.body:
            return Failure(400, "response_format is not supported")
        return Failure(400, "max_tokens is too large") if request.limit > 2048 else faithful(request)

    model.script = script
    assert not project.compile(WITH_LLM, **MANY).failures
    assert len(model.requests) == len(MANY) + 3


def test_a_failing_model_retracts_nothing_that_the_text_still_says(project, model):
    project.compile(WITH_LLM, notes=SECTIONS)
    model.script = lambda _: Failure(500, "down")
    assert project.compile(WITH_LLM + "prompt_text: Be brief.").failures
    assert cities(project) == BOTH
    assert project.compile(WITH_LLM, notes=SECTIONS.replace("Bergen", "Turku")).failures
    assert cities(project) == {("Acme", "Oslo")}


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_restart_pays_only_for_what_was_not_finished(project, model, url, ending):
    stuck, over = threading.Event(), threading.Event()
    model.script = lambda request: faithful(request) if len(model.requests) <= 5 else (stuck.set(), over.wait())[0]
    project.write("riverbank.yaml", WITH_LLM + "llm: {concurrency: 1}")
    for name, text in MANY.items():
        project.write(f"{name}.md", text)
    command = [sys.executable, "-m", "riverbank", "--db", url, "compile", project.folder]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as running:
        try:
            assert stuck.wait(90)
            os.kill(running.pid, ending)
            assert "Traceback" not in running.communicate(timeout=30)[1]
        finally:
            running.kill()
            over.set()
    model.script, model.requests = faithful, []
    project.compile()
    assert len(model.requests) == len(MANY) - 5 and len(cities(project)) == len(MANY)
