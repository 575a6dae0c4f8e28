import os
import signal
import subprocess
import sys
import time

import pytest

import riverbank
from documents import PROFILE, TEXTS
from helpers import WITH_LLM
from scripted_judge import as_script
from scripted_server import Failure, faithful

pytestmark = pytest.mark.slow


@pytest.fixture
def start_worker(url, tmp_path):
    started = []

    def start(**environment):
        (elsewhere := tmp_path / f"worker{len(started)}").mkdir()
        kept = {key: value for key, value in os.environ.items() if not key.startswith("RIVERBANK_MODEL")}
        command = [sys.executable, "-m", "riverbank", "worker", "--db", url, "--concurrency", "1"]
        started.append(subprocess.Popen(command, cwd=elsewhere, env=kept | environment, stderr=subprocess.PIPE))
        assert b"Working for" in started[-1].stderr.readline()
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def test_a_worker_with_no_files_gives_what_a_local_compile_does(project, server, sql, model, start_worker):
    worker = start_worker()
    for name, text in TEXTS.items():
        project.write(name, text)
    project.write("b.md", "# Fjord\n\nFjord sits in Oslo.\n\n```\nFjord is based in Rome.\n```\n\n- Founded: 1970\n")
    project.write("riverbank.yaml", PROFILE + "extractors: [rules, llm]")
    spread = project.kb.compile("docs", distributed=True)
    with riverbank.connect(server.create()) as alone:
        local = alone.compile("docs")
        assert (spread.facts, spread.fragments_extracted) == (local.facts, local.fragments_extracted)
        assert project.kb.facts() == alone.facts() and "Fjord — city: Oslo" in project.texts()
    assert spread.usage.requests >= 6

    model.script = lambda _: Failure(401, "bad key")
    project.write("c.md", "Umbra sits in Rome.")
    with pytest.raises(riverbank.ModelError, match="The worker on"):
        project.kb.compile("docs", distributed=True)
    worker.send_signal(signal.SIGTERM)
    assert (worker.wait(30), worker.stderr.read()) == (0, b"")
    assert sql.execute("SELECT count(*) FROM procrastinate_jobs").fetchone() == (0,)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT], ids=["killed", "interrupted"])
def test_a_dead_workers_job_is_taken_over_and_no_finished_one_is_repeated(
    project, model, start_worker, monkeypatch, how
):
    monkeypatch.setattr("riverbank.compiler.workers.queue.SILENCE_SECONDS", 6)
    doomed = start_worker()

    def script(request):
        if len(model.requests) == 2:
            doomed.send_signal(how)
            start_worker()
            doomed.wait()
        return faithful(request)

    model.script = script
    project.write("riverbank.yaml", WITH_LLM)
    for number in range(3):
        project.write(f"{number}.md", f"Firm{number} sits in Oslo.")
    assert project.kb.compile("docs", distributed=True).failures == []
    assert len(project.kb.facts("city")) == 3
    assert sorted(sum(f"Firm{at} sits" in one.text for one in model.requests) for at in range(3)) == [1, 1, 2]


def test_with_no_worker_a_compile_says_so_and_leaves_no_text_on_the_queue(project, sql, cli, monkeypatch):
    monkeypatch.setattr("riverbank.compiler.workers.dispatch.PATIENCE_SECONDS", 0.2)
    project.write("a.md", "Acme was founded in 1995.")
    for _ in range(2):
        assert "riverbank worker" in cli("compile", "docs", "--distributed", status=2).stderr
        assert sql.execute("SELECT count(*) FROM procrastinate_jobs").fetchone() == (0,)
        sql.execute("UPDATE setting SET value = 'another release' WHERE key = 'queue'")
    project.kb.backup("store.backup")
    assert project.kb.restore("store.backup", replace=True).sources == 0


def test_workers_embed_and_judge(project, start_worker, monkeypatch):
    start_worker()
    project.write("a.md", "New hires get a referral bonus of $5,000.")
    project.write("b.md", "New employees receive a $3,000 referral bonus.")
    monkeypatch.setattr("riverbank.api.compiles.LocalModels", lambda *_: None)
    report = project.kb.compile("docs", distributed=True, semantic=True)
    assert (report.statements_embedded, report.pairs_judged, report.conflicts) == (2, 1, 1)


def test_workers_send_the_llm_judges_requests(project, model, start_worker, monkeypatch):
    start_worker()
    project.write("a.md", "Hand in your CLAIM within 30 days.\n\nThe TAX is 5%.")
    project.write("b.md", "# Notes\n\nA CLAIM takes 5 days.\n\n## Other\n\nThe VAT is 7%.")
    monkeypatch.setattr("riverbank.llm.channel.Channel.client", None)
    model.script = lambda _: Failure(400, "no")
    assert "refused" in project.kb.compile("docs", distributed=True, judge="llm").failures[0].reason
    model.script = as_script()
    report = project.kb.compile("docs", distributed=True)
    assert (report.conflicts, report.compared.uncompared, report.failures) == (1, 0, [])
    assert report.usage.requests >= 2


@pytest.mark.parametrize("cap", [{"max_tokens": 9000}, {"max_cost": 0.009}])
def test_a_cap_holds_across_workers_and_the_next_compile_goes_on(project, model, start_worker, cap):
    start_worker(), start_worker()
    project.write("riverbank.yaml", WITH_LLM + "llm: {input_price: 1, output_price: 1, max_output_tokens: 500}")
    for number in range(12):
        project.write(f"{number}.md", f"Firm{number} sits in Oslo.")
    report = project.kb.compile("docs", distributed=True, **cap)
    assert 0 < len(report.failures) < 12 and "the cap of" in report.failures[0].reason
    assert sum(one.tokens for one in model.requests + model.probes) <= report.usage.tokens <= 9000
    assert not project.kb.compile("docs", distributed=True).failures
    assert len(model.requests) == 12


def test_a_dead_workers_request_holds_a_capped_compile_up_once_and_no_worker_from_stopping(
    project, model, sql, start_worker
):
    doomed, errors = start_worker(), []

    def script(request):
        if len(model.requests) == 1:
            doomed.kill()
            waiting = start_worker()
            time.sleep(4)  # for it to take a job, which the cap has no room for yet
            waiting.terminate()
            errors.append(waiting.wait(30))
            sql.execute("UPDATE running_compile SET requests = ARRAY[now() - interval '3 minutes']")
            start_worker()
        return faithful(request)

    model.script = script
    project.write("riverbank.yaml", WITH_LLM)
    for number in range(3):
        project.write(f"{number}.md", f"Firm{number} sits in Oslo.")
    assert not project.kb.compile("docs", distributed=True, max_tokens=19_000).failures
    assert errors == [0] and model.requests[-1].at - model.requests[1].at < 100


def test_a_killed_compiles_jobs_are_dropped_and_a_background_worker_stops(project, model, url, sql):
    def until(query):
        deadline = time.monotonic() + 60
        while not sql.execute(query).fetchone()[0]:
            assert time.monotonic() < deadline
            time.sleep(0.05)

    project.write("riverbank.yaml", WITH_LLM)
    project.write("a.md", "Acme sits in Oslo.")
    command = [sys.executable, "-m", "riverbank", "--db", url]
    with subprocess.Popen([*command, "compile", "docs", "--distributed"]) as compiling:
        until("SELECT count(*) FROM running_compile")
        until("SELECT count(*) FROM procrastinate_jobs")
        compiling.kill()
    sql.execute("UPDATE running_compile SET seen_at = now() - interval '2 minutes'")
    # A script's `&` starts its command with SIGINT ignored.
    with subprocess.Popen(["sh", "-c", 'trap "" INT; exec "$@"', "sh", *command, "worker"]) as worker:
        until("SELECT count(*) = 0 FROM procrastinate_jobs")
        worker.terminate()
        assert (worker.wait(30), model.requests) == (0, [])
