"""Wherever a compile is interrupted, and whatever its model replies, the next compile reaches the clean result.

An interruption comes at a counted step, and not at a time, so a failure can be played again. A step is an SQL
statement, either side of a commit, or a request to the model. HYPOTHESIS_PROFILE=long tries every step of each story.
"""

import json
import os
import random
import re
import shutil
import signal
import socket
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

import psycopg
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_incremental import MODEL_OUTPUT, copy_rows, live_graph

import riverbank
from helpers import SUPPLIERS
from riverbank.compiler import pipeline
from riverbank.compiler.extract import extract_for_another
from riverbank.compiler.recipes import Recipe
from riverbank.extract.base import FragmentInContext
from riverbank.extract.llm.extractor import LlmExtractor
from riverbank.llm.channel import Channel
from riverbank.profiles.loader import load_profile
from riverbank.sources.parse import parse
from riverbank.store.address import Address
from riverbank.store.database import Database
from scripted_judge import reply_to
from scripted_server import Failure, Reply, claim, claims, confirming

pytestmark = pytest.mark.slow

IS_LONG = os.environ.get("HYPOTHESIS_PROFILE") == "long"
PATIENCE_SECONDS = 30
# A dropped connection and a death don't differ at a model's request, and a rival would wait for a statement's lock.
STEPS_BY_BLOW = {
    "ctrl-c": ("statement", "commit", "committed", "request", "probe"),
    "drop": ("statement", "commit", "committed"),
    "death": ("commit", "committed", "request", "probe"),
    "rival": ("committed", "request", "probe"),
}


def profile(concurrency=1, more=""):
    return f"{SUPPLIERS}extractors: [llm]\nllm: {{concurrency: {concurrency}}}\n{more}"


def stated(text):
    """The claims of a good model. A firm with a founding year is a company, whose missing auditor is an absence."""
    found = re.finditer(r"([A-Z]\w*) (sits in|began in) (\w+)\.", text)
    return [claim(one[1], "city" if one[2] == "sits in" else "founded", one[3], one[0]) for one in found]


def good_reply(text):
    if "=== claims " in text:
        return confirming(SimpleNamespace(text=text))
    return claims(*stated(text)) if text.startswith("=== document") else json.dumps(reply_to(text))


def write(files):
    """None deletes."""
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).unlink(missing_ok=True) if text is None else Path(name).write_text(text)


def cut_off(connection):
    with suppress(OSError, psycopg.OperationalError), socket.socket(fileno=os.dup(connection.fileno())) as wire:
        wire.shutdown(socket.SHUT_RDWR)


@dataclass
class Saboteur:
    """Counts a compile's steps by their kind, and deals its blow at the step `at`.

    After a `death` nothing more reaches the store, so no handler can tidy up. A `rival` runs a whole compile there.
    """

    blow: str | None = None
    at: tuple[str, int] | None = None
    rival: Callable[[], object] | None = None
    steps: Counter = field(default_factory=Counter)
    has_struck: bool = False
    _counting: threading.Lock = field(default_factory=threading.Lock)
    _closed: threading.Event = field(default_factory=threading.Event)

    def step(self, kind, connection=None):
        with self._counting:
            is_due = self.at == (kind, self.steps[kind])
            self.steps[kind] += 1
            self.has_struck |= is_due
        if connection and ((is_due and self.blow == "drop") or (self.has_struck and self.blow == "death")):
            cut_off(connection)
            if kind == "committed":
                raise psycopg.OperationalError("the commit's acknowledgement was lost")
        elif is_due and self.blow == "rival":
            self.rival()
        elif is_due and self.blow == "ctrl-c":
            if threading.current_thread() is threading.main_thread():
                raise KeyboardInterrupt
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            self._closed.wait(PATIENCE_SECONDS)

    @contextmanager
    def watching(self, model):
        def before(kind, call, connection_of=lambda _: None):
            def counted(first, *arguments, **options):
                self.step(kind, connection_of(first))
                return call(first, *arguments, **options)

            return counted

        def commit(connection, call=psycopg.Connection.commit):
            self.step("commit", connection)
            call(connection)
            self.step("committed", connection)

        def close(channel, call=Channel.close):
            call(channel)
            self._closed.set()

        with pytest.MonkeyPatch.context() as patch:
            for name in ("execute", "copy"):
                counted = before("statement", getattr(psycopg.Cursor, name), lambda cursor: cursor.connection)
                patch.setattr(psycopg.Cursor, name, counted)
            patch.setattr(psycopg.Connection, "commit", commit)
            patch.setattr(Channel, "close", close)
            patch.setattr(model, "script", before("request", model.script))
            patch.setattr(model, "probe", before("probe", model.probe))
            yield

    def run(self, model, work):
        expected = {"ctrl-c": KeyboardInterrupt, "drop": riverbank.StoreError, "death": riverbank.StoreError}
        with self.watching(model), suppress(expected.get(self.blow, ())):
            work()


@pytest.fixture(autouse=True)
def interruptible(monkeypatch, model):
    """Small batches give a compile several writes to come between. A shell's `&` would leave Ctrl-C ignored."""
    monkeypatch.setattr("riverbank.compiler.prepare._BATCH_SOURCES", 2)
    model.script = lambda request: good_reply(request.text)
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


@contextmanager
def new_store(server, like=None):
    url = server.create(f"TEMPLATE {psycopg.conninfo.conninfo_to_dict(like)['dbname']}") if like else server.create()
    try:
        with riverbank.connect(url) as kb:
            yield kb, url
    finally:
        server.drop(url)


def assert_equals_clean_with_saved_outputs(server, model, kb, url):
    asked = len(model.requests)
    with new_store(server) as (clean, clean_url):
        copy_rows(url, clean_url, MODEL_OUTPUT)
        assert clean.compile("docs").failures == []
        assert live_graph(kb) == live_graph(clean)
    assert len(model.requests) == asked


FIRST = {
    "docs/riverbank.yaml": profile(),
    "docs/a.md": "Acme began in 1995. Acme sits in Oslo.",
    "docs/b.md": "Acme sits in Bergen. The VPN locks after 5 minutes.",
    "docs/c.md": "Globex began in 1980. It is a rather larger firm than the others are.",
    "docs/d.md": "Initech began in 1999. The VPN locks after 15 minutes.",
}
EDITS = {
    "docs/a.md": "Acme began in 1997. Acme sits in Oslo.",
    "docs/b.md": None,
    "docs/c.md": None,
    "docs/e.md": FIRST["docs/c.md"],
    "docs/f.md": "Umbra began in 2001. The VPN locks after 30 minutes.",
}
MOVED = dict.fromkeys(FIRST) | {name.replace("docs", "manual"): text for name, text in FIRST.items()}
MOVED_AND_EDITED = MOVED | {name: f"{text} More." for name, text in MOVED.items() if text and name.endswith(".md")}


def compile_and_answer(kb):
    report = kb.compile("docs", defer=True, judge="llm")
    for _ in ("extractions and readings", "confirmations and challenges"):
        requests = kb.next_requests()
        replies = [{"custom_id": request.custom_id, "reply": good_reply(request.text)} for request in requests]
        kb.submit_replies(replies, model="small")  # a rival may have answered them
    assert kb.next_requests() == []
    return report


@dataclass
class Story:
    """`before` is compiled in peace. Then the files have their `changes`, and `work` is interrupted."""

    before: dict
    changes: dict
    work: Callable = lambda kb: kb.compile("docs")


STORIES = {
    "first compile": Story({}, FIRST),
    "edits": Story(FIRST, EDITS),
    "new profile": Story(FIRST, {"docs/riverbank.yaml": profile(more="aliases: {Acme: [Globex]}\nprompt_text: Hi.")}),
    "moved folder": Story(FIRST, MOVED, lambda kb: kb.compile("manual")),
    "moved and edited folder": Story(FIRST, MOVED_AND_EDITED, lambda kb: kb.compile("manual")),
    "llm judge": Story(FIRST, EDITS, lambda kb: kb.compile("docs", judge="llm")),
    "deferred replies": Story(FIRST, EDITS, compile_and_answer),
}


@contextmanager
def staged(server, story):
    """Gives the URL of the store as the story finds it."""
    with new_store(server) as (kb, url):
        write(story.before)
        if story.before:
            kb.compile("docs")
        write(story.changes)
        if not any(Path("docs").iterdir()):
            Path("docs").rmdir()
        kb.close()
        yield url


def differences(server, model, story, choose):
    """Interrupts the story at the chosen steps, and yields those after which it did not end as it does in peace."""
    with staged(server, story) as start:
        with new_store(server, start) as (kb, _):
            (census := Saboteur()).run(model, lambda: story.work(kb))
            clean = live_graph(kb), kb.status().compared
        every = [
            (blow, (kind, number))
            for blow, kinds in STEPS_BY_BLOW.items()
            for kind in kinds
            for number in range(census.steps[kind])
        ]
        for blow, at in choose(every):
            with new_store(server, start) as (kb, _):
                saboteur = Saboteur(blow, at, lambda: story.work(kb))
                saboteur.run(model, lambda: story.work(kb))
                assert saboteur.has_struck, (blow, at)
                if story.work(kb).failures or (live_graph(kb), kb.status().compared) != clean:
                    yield blow, at


@pytest.mark.parametrize("name", STORIES)
def test_after_an_interruption_at_any_step_the_next_compile_ends_as_if_there_had_been_none(server, model, name):
    choose = list if IS_LONG else lambda steps: random.Random(name).sample(steps, 2)
    assert list(differences(server, model, STORIES[name], choose)) == []


def test_ctrl_c_between_a_reply_and_the_check_of_its_prompt_costs_no_absence(server, model):
    assert list(differences(server, model, STORIES["first compile"], lambda _: [("ctrl-c", ("probe", 0))])) == []


@pytest.mark.parametrize("concurrency", [1, 0], ids=["in a pool of threads", "in the compile's thread"])
def test_of_two_compiles_that_get_different_replies_both_use_the_saved_one(
    server, model, kb, url, monkeypatch, concurrency
):
    def make(extractor, *arguments, call=LlmExtractor.__init__):
        call(extractor, *arguments)
        extractor.concurrency = concurrency

    monkeypatch.setattr(LlmExtractor, "__init__", make)
    write({"docs/riverbank.yaml": profile(), "docs/a.md": FIRST["docs/a.md"]})
    replies = iter([good_reply, OTHER_ANSWERS["forgetful"]])
    model.script = lambda request: next(replies)(request.text)
    Saboteur("rival", ("request", 0), lambda: kb.compile("docs")).run(model, lambda: kb.compile("docs"))
    assert len(model.requests) == 2 and [fact.text for fact in kb.facts("founded")] == ["Acme — founded: 1995"]
    assert_equals_clean_with_saved_outputs(server, model, kb, url)


def test_after_ctrl_c_a_compile_that_had_not_reached_its_model_sends_nothing(model, kb, monkeypatch):
    saboteur = Saboteur("ctrl-c", ("connecting", 0))

    def connect(channel, choice, call=Channel.client):
        saboteur.step("connecting")
        return call(channel, choice)

    monkeypatch.setattr(Channel, "client", connect)
    write(FIRST)
    saboteur.run(model, lambda: kb.compile("docs"))
    assert saboteur.has_struck and model.requests == []


def test_ctrl_c_while_requests_are_being_queued_leaves_no_thread_at_work(model, kb, monkeypatch):
    queued = []

    def submit(pool, *arguments, call=ThreadPoolExecutor.submit):
        if queued:
            raise KeyboardInterrupt
        queued.append(call(pool, lambda: time.sleep(0.2)))
        return queued[0]

    monkeypatch.setattr(ThreadPoolExecutor, "submit", submit)
    write(FIRST)
    with pytest.raises(KeyboardInterrupt):
        kb.compile("docs")
    assert queued[0].done()


def test_a_worker_that_lost_its_connection_in_a_job_can_do_that_job_again(model, url):
    """A worker keeps one recipe for all the jobs of a compile."""
    write(FIRST)
    document = parse("a.md", FIRST["docs/a.md"])
    passages = [FragmentInContext(fragment, document.topic, document.titled) for fragment in document.fragments]
    with (
        closing(Database(Address(url))) as database,
        closing(Recipe.of(load_profile("docs/riverbank.yaml"), ["llm"])) as recipe,
    ):
        saving = ("commit", 2)
        with Saboteur("drop", saving).watching(model), pytest.raises(riverbank.StoreError):
            extract_for_another(database, recipe, passages)
        assert len(model.requests) == 1
        report = extract_for_another(database, recipe, passages)
    assert (len(report.fresh), report.stopped, report.failed) == (2, {}, {})  # with its confirmation


@pytest.mark.parametrize(
    "changes",
    [
        MOVED_AND_EDITED,
        {name.replace("docs", "manual/in"): text for name, text in FIRST.items()} | dict.fromkeys(FIRST),
    ],
    ids=["edited", "before a changed file"],
)
def test_a_move_that_is_interrupted_before_its_last_write_leaves_nothing_at_the_old_place(kb, monkeypatch, changes):
    def replace(session, records, gone, change, call=pipeline.replace_sources):
        if gone:
            raise KeyboardInterrupt
        call(session, records, gone, change)

    write(FIRST | {"manual/z/z.md": "Hello."})
    kb.compile(["docs", "manual"])
    write(changes | {"manual/z/z.md": "Goodbye."})
    Path("docs").rmdir()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(pipeline, "replace_sources", replace)
        kb.compile("manual")
    kb.compile("manual")
    assert {piece.path.partition("/")[0] for fact in kb.facts() for piece in fact.evidence} == {"manual"}


def test_a_compile_goes_on_when_another_has_just_replaced_its_sources_profile(model, kb, monkeypatch):
    def plan(*arguments, call=pipeline._plan):
        planned = call(*arguments)
        monkeypatch.setattr(pipeline, "_plan", call)
        kb.compile("docs")
        return planned

    write(FIRST)
    kb.compile("docs")
    write(STORIES["new profile"].changes)
    monkeypatch.setattr(pipeline, "_plan", plan)
    assert kb.compile("docs").failures == []


def slowly(seconds):
    return lambda text: time.sleep(seconds) or good_reply(text)


# After any of these, asking again gives what a good model says. Slow replies end in another order than they began in.
PASSING_FAULTS = {
    "good": good_reply,
    "slow": slowly(0.02),
    "slower": slowly(0.06),
    "500": lambda _: Failure(500, "oops"),
    "429": lambda _: Failure(429, "slow down"),
    "400": lambda _: Failure(400, "no"),
    "hang-up": lambda _: None,
    "html": lambda _: b"<html>Sign in</html>",
    "cut": lambda text: Reply(good_reply(text)[:-30], "length"),
    "broken": lambda text: good_reply(text)[:-30],
    "prose": lambda _: "I'm sorry, I can't help with that.",
}
# These are saved as what the model had to say.
OTHER_ANSWERS = {
    "forgetful": lambda text: claims(*stated(text)[1:]),
    "unsure": lambda text: claims(*({**one, "confidence": None} for one in stated(text))),
    "malformed": lambda text: claims(7, *stated(text)),
    "loop": lambda text: Reply(claims(*stated(text) * 4)[:-40], "length"),
}
PROBE_FAULTS = {"good": Reply("{", "length"), "500": Failure(500, "oops"), "429": Failure(429, "slow"), "hang-up": None}

SENTENCES = st.builds(
    "{} {}.".format,
    st.sampled_from(["Acme", "Globex", "Initech"]),
    st.sampled_from(["began in 1995", "began in 1997", "sits in Oslo", "sits in Bergen"]),
)
TEXTS = st.lists(SENTENCES | st.just("\n\n## More\n\n"), min_size=1, max_size=4).map(" ".join)
# Two files of one name and one text have one cache key.
FILES = st.sampled_from(["docs/a.md", "docs/b.md", "docs/c.md", "docs/sub/a.md"])
MOST_STEPS = {"statement": 200, "commit": 25, "committed": 25, "request": 4, "probe": 1}
BLOWS = st.one_of(
    st.tuples(st.just(blow), st.tuples(st.just(kind), st.integers(0, MOST_STEPS[kind])))
    for blow, kinds in STEPS_BY_BLOW.items()
    for kind in kinds
)
ROUNDS = st.tuples(
    st.dictionaries(FILES, TEXTS | st.none(), max_size=4),
    st.lists(st.sampled_from([*PASSING_FAULTS, *OTHER_ANSWERS]), max_size=8),
    st.lists(st.sampled_from([*PROBE_FAULTS]), max_size=5),
    BLOWS,
)


def test_after_any_replies_edits_and_interruptions_the_next_compile_equals_a_clean_one(server, model):
    def play(replies, probes):
        coming, probed = iter(replies), iter(probes)
        model.script = lambda request: (PASSING_FAULTS | OTHER_ANSWERS)[next(coming, "good")](request.text)
        model.probe = lambda _: PROBE_FAULTS[next(probed, "good")]

    @settings(max_examples=settings().max_examples // 4 if IS_LONG else 8)
    @given(st.dictionaries(FILES, TEXTS, min_size=3), st.sampled_from([1, 3]), st.lists(ROUNDS, min_size=1, max_size=3))
    def check(files, concurrency, rounds):
        shutil.rmtree("docs", ignore_errors=True)
        write(files | {"docs/riverbank.yaml": profile(concurrency), "docs/index.md": ""})
        with new_store(server) as (kb, url):
            for edits, replies, probes, (blow, at) in rounds:
                write(edits)
                play(replies, probes)
                with suppress(riverbank.ModelError):  # a server that only hangs up is taken not to be running
                    Saboteur(blow, at, lambda: kb.compile("docs")).run(model, lambda: kb.compile("docs"))
            play([], [])
            assert kb.compile("docs").failures == []
            assert_equals_clean_with_saved_outputs(server, model, kb, url)

    check()
