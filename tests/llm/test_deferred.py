"""`compile --defer`, and replies from files."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest

import riverbank
from helpers import WITH_LLM
from scripted_judge import answer_all, lines_of, replies_to, reply_to
from scripted_server import confirming, faithful

PAGES = {"a": "Hand in your CLAIM within 30 days.", "b": "You have 14 days to get a CLAIM to Finance."}


@pytest.fixture
def waiting(project, kb):
    project.compile(**PAGES)
    kb.compile("docs", judge="llm", defer=True)
    return project


def write_lines(*lines, name="replies.jsonl"):
    Path(name).write_text("".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines))
    return name


def batch_output(request, text, finish="stop", **message):
    body = {"choices": [{"finish_reason": finish, "message": {"role": "assistant", "content": text, **message}}]}
    return {"id": "1", "custom_id": request, "response": {"status_code": 200, "body": body}, "error": None}


def test_exported_requests_are_batch_lines_whose_output_settles_the_store(waiting, kb, cli):
    for left in (1, 0):
        assert "Wrote 1 request" in cli("requests", "export", "requests.jsonl", "--model", "large").stdout
        line = json.loads(Path("requests.jsonl").read_text())
        assert (line["method"], line["url"], line["body"]["model"]) == ("POST", "/v1/chat/completions", "large")
        reply = json.dumps(reply_to(line["body"]["messages"][1]["content"]))
        cli("requests", "import", write_lines(batch_output(line["custom_id"], reply)), "--model", "large")
        assert cli("requests", "--json").json()["waiting"] == left
    assert [one.model for one in kb.explain_conflict()] == ["large"]


def test_every_report_says_how_much_is_still_uncompared(waiting, cli):
    for command in ("compile docs --defer", "status", "explain-conflict", "lint", "lint docs", "lint docs --dry-run"):
        assert "2 of 2 statements to read" in cli(*command.split()).stdout, command
    assert "1 waiting (1 to read)" in cli("requests").stdout
    assert "none found" not in cli("compile", "docs", "--defer").stdout


def test_bad_lines_get_a_message_each_and_lose_nothing_else(waiting, kb, cli):
    (good,) = replies_to(kb.next_requests())
    lines = ['{"custom_id": ', "[1]", {"custom_id": "read-0", "reply": "{}"}, {"custom_id": "x"}, "", good, good]
    said = cli("requests", "import", write_lines(*lines), "--model", "large", status=1).stderr.splitlines()
    expected = ["1: it is not valid JSON", "2: it is no object", "3: no request with the id 'read-0' is waiting"]
    expected += ["4: it has no reply", "7: it is a second reply to the request of replies.jsonl:6"]
    assert [f"replies.jsonl:{part}" in line for part, line in zip(expected, said, strict=True)] == [True] * 5
    assert (kb.status().compared.uncompared, kb.requests().challenge) == (0, 1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file"),
        (b"", "holds no replies"),
        (b"id,reply\n1,yes\n", "not valid JSON"),
        (b"\0\1\2", "replies"),
    ],
)
def test_a_file_that_is_no_replies_is_an_error_that_names_it(waiting, cli, content, message):
    if content is not None:
        Path("replies.jsonl").write_bytes(content)
    said = cli("requests", "import", "replies.jsonl", "--model", "large", status=2).stderr
    assert "replies.jsonl" in said and message.lower() in said.lower()


def test_the_requests_given_back_by_mistake_are_named_as_such(waiting, kb):
    kb.export_requests("requests.jsonl", model="large")
    with pytest.raises(riverbank.SourceError, match="is a request, not a reply"):
        kb.import_replies("requests.jsonl", model="large")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_replies_as_windows_saves_them_read_the_same(waiting, kb, encoding):
    (line,) = replies_to(kb.next_requests())
    line["reply"] = f"Here it is:\n```json\n{json.dumps(line['reply'])}\n```"
    Path("replies.jsonl").write_bytes(f"{json.dumps(line)}\r\n\r\n".encode(encoding))
    report = kb.import_replies("replies.jsonl", model="large")
    assert (report.taken, report.problems, report.requests.challenge) == (1, [], 1)


def test_a_refused_or_failed_request_goes_on_waiting(waiting, kb):
    (request,) = kb.next_requests()
    for line, reason in [
        (batch_output(request.custom_id, None, refusal="I can't."), "refused"),
        ({"custom_id": request.custom_id, "reply": ""}, "empty"),
        ({"custom_id": request.custom_id, "response": None, "error": {"code": "batch_expired"}}, "batch_expired"),
    ]:
        report = kb.import_replies(write_lines(line), model="large")
        assert (report.taken, report.compared.uncompared) == (0, 2)
        assert reason in report.problems[0].reason and reason in kb.next_requests()[0].failure


def test_an_unknown_id_keeps_the_other_findings_and_the_request(waiting, kb):
    (line,) = replies_to(kb.next_requests())
    line["reply"]["findings"] += [{"positions": [["zzzz"], ["yyyy"]]}, "nonsense"]
    report = kb.submit_replies([line], model="large")
    assert (
        "finding 2 names 'zzzz', 'yyyy'" in report.problems[0].reason and "3 is malformed" in report.problems[0].reason
    )
    assert (report.requests.read, report.requests.challenge, report.compared.uncompared) == (1, 1, 2)


def test_an_invented_quote_opens_nothing_and_its_pair_is_asked_again(waiting, kb):
    waiting.write("c.md", "A CLAIM takes 5 days.")
    kb.compile("docs", defer=True)
    kb.submit_replies(replies_to(kb.next_requests()), model="large")
    (line,) = replies_to(kb.next_requests())
    line["reply"]["cases"][0]["positions"][0]["statements"][0]["quote"] = "a fortnight"
    report = kb.submit_replies([line], model="large")
    assert "quotes 'a fortnight', which" in report.problems[0].reason
    assert (report.compared.unchallenged, answer_all(kb)) == (1, 1)


def test_a_conflict_with_one_position_is_no_verdict(waiting, kb):
    kb.submit_replies(replies_to(kb.next_requests()), model="large")
    (line,) = replies_to(kb.next_requests())
    first, second = line["reply"]["cases"][0]["positions"]
    line["reply"]["cases"][0]["positions"] = [first | {"statements": first["statements"] + second["statements"]}]
    report = kb.submit_replies([line], model="large")
    assert "only one position" in report.problems[0].reason and report.compared.unchallenged == 1


def test_lint_leaves_the_extractions_that_were_waiting_before_it(project, kb, model):
    project.write("riverbank.yaml", WITH_LLM)
    project.write("a.md", "Acme sits in Oslo.")
    kb.compile("docs", defer=True)
    project.write("b.md", "Globex sits in Rome.")
    kb.lint("docs", dry_run=True)
    assert ["Globex" in one.text for one in model.requests] == [True]


def test_an_edit_while_a_request_waits_takes_the_old_text_out_and_keeps_the_reply_for_the_rest(waiting, kb):
    replies = replies_to(kb.next_requests())
    waiting.write("b.md", "A CLAIM takes 5 days.")
    kb.compile("docs", defer=True)
    assert not any("Finance" in text for one in kb.next_requests() for text in lines_of(one.text).values())
    report = kb.submit_replies(replies, model="large")
    assert (report.problems, report.compared.uncompared, report.compared.unchallenged) == ([], 1, 0)


def test_a_backup_holds_the_requests_and_what_the_judge_has_said(waiting, kb, server):
    kb.submit_replies(replies_to(kb.next_requests()), model="large")
    kb.backup("store.backup")
    with riverbank.connect(server.create()) as copy:
        copy.restore("store.backup")
        assert copy.next_requests() == kb.next_requests()
        assert (answer_all(copy), copy.compile("docs").conflicts) == (1, 1)


@pytest.mark.parametrize("named", [{}, {"RIVERBANK_MODEL_PROVIDER": "openai", "RIVERBANK_MODEL_NAME": "small"}])
def test_an_extraction_waits_too_and_settles_from_the_stored_text(project, kb, cli, monkeypatch, named):
    project.write("riverbank.yaml", WITH_LLM)
    project.write("a.md", "Acme sits in Oslo.")
    with monkeypatch.context() as environment:
        for name, value in named.items():
            environment.setenv(name, value)
        assert "1 to extract" in cli("compile", "docs", "--defer", "--name", "docs").stdout
    assert (kb.status().incomplete, kb.absences()) == (["docs/a.md"], [])
    (request,) = kb.next_requests()
    project.folder.rename("elsewhere")
    kb.submit_replies([{"custom_id": request.custom_id, "reply": faithful(request)}], model="large")
    assert (project.fact("city: Oslo").status, kb.absences()) == ("predicted", [])
    (request,) = kb.next_requests()
    report = kb.submit_replies([{"custom_id": request.custom_id, "reply": confirming(request)}], model="large")
    assert project.fact("city: Oslo").status == "extracted"
    assert (report.problems, report.requests.waiting, kb.status().incomplete) == ([], 0, [])
    assert project.fact("city: Oslo").evidence[0].model == "large"
    Path("elsewhere").rename(project.folder)
    for name, value in named.items():
        monkeypatch.setenv(name, value)
    assert kb.compile("docs", name="docs").sources_changed == 0


def test_a_fragment_whose_reply_was_cut_waits_again_in_halves(project, kb):
    project.write("riverbank.yaml", WITH_LLM)
    project.write("a.md", "Acme sits in Oslo.\n\nGlobex sits in Rome.")
    kb.compile("docs", defer=True)
    (whole,) = kb.next_requests()
    kb.import_replies(write_lines(batch_output(whole.custom_id, '{"claims": [', "length")), model="large")
    for _ in range(2):
        (half,) = kb.next_requests()
        reply = faithful(SimpleNamespace(text=half.text))
        kb.submit_replies([{"custom_id": half.custom_id, "reply": reply}], model="large")
    assert {"Acme — city: Oslo", "Globex — city: Rome"} <= project.texts()


def test_the_ways_of_getting_replies_dont_mix(waiting, cli):
    assert "only one of" in cli("compile", "docs", "--defer", "--batch", status=2).stderr
