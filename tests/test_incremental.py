"""Incremental equals clean: whatever the history, the live graph is that of one compile into an empty store."""

import shutil
from contextlib import suppress
from pathlib import Path

import psycopg
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

import riverbank
from helpers import SUPPLIERS
from riverbank.model.terms import PGC

FILES = st.sampled_from(["a.md", "b.md", "c.txt", "sub/a.md"])
NAMES = st.sampled_from(["Acme", "Acme", "ACME", "Acme Inc.", "Acme GmbH", "Nordic Rail", "NR", "North River", "It"])
SAYINGS = st.sampled_from(
    [
        "was founded in 1995.",
        "was founded in 1997.",
        "was not founded in 1995.",
        "may have been founded in 1999.",
        "is based in Oslo.",
        "is based in Bergen.",
        "must be based in Oslo.",
        "is audited by Nordic Rail.",
        "is not audited by NR.",
        "has no auditor.",
        "(NR) is well known.",
    ]
)
PARAGRAPHS = st.one_of(
    st.builds("{} {}".format, NAMES, SAYINGS),
    st.builds("{} {}".format, NAMES, SAYINGS),
    st.sampled_from(["# Acme", "## Nordic Rail", "Auditor: TBD", "Founded: 1997", "Who is it audited by?"]),
)
TEXTS = st.lists(PARAGRAPHS, min_size=1, max_size=5).map("\n\n".join)
PICKS = st.integers(0, 1000)

# What people gave. The clean store gets these rows with nothing resolved, as if they had been typed before any compile.
HUMAN_INPUT = {
    "name": "SELECT id, written, stem, qualifier, rank, namespace, short, lookup, 0 FROM name "
    "WHERE id IN (SELECT subject_name FROM verdict UNION SELECT object_name FROM verdict)",
    "verdict": "SELECT id, action, kind, 0, subject_name, predicate, object_name, object_term, denied, modality, "
    "reviewer, note, given_at, undone_at, undone_by, undone_note FROM verdict",
}


def live_graph(kb):
    """Every triple but those of history: times, transitions, and facts that nothing supports any more."""
    triples = {tuple(map(str, row)) for row in kb.query("SELECT ?s ?p ?o { ?s ?p ?o }")}
    past = {fact.iri for fact in kb.facts(status="deprecated") if not fact.evidence}
    return {(s, p, o) for s, p, o in triples if s not in past and ":transition:" not in s and p != f"{PGC}compiledAt"}


class Store(RuleBasedStateMachine):
    def __init__(self, server):
        super().__init__()
        self.server, self.folder = server, Path("docs")
        shutil.rmtree(self.folder, ignore_errors=True)
        (self.folder / "sub").mkdir(parents=True)
        (self.folder / "riverbank.yaml").write_text(SUPPLIERS)
        (self.folder / "index.md").write_text("")
        self.url = server.create()
        self.kb = riverbank.connect(self.url)

    def teardown(self):
        try:
            self.equals_clean()
        finally:
            self.kb.close()
            self.server.drop(self.url)

    def existing(self):
        return sorted(path for path in self.folder.rglob("?.*"))

    def compile(self):
        assert self.kb.compile(self.folder).failures == []

    @initialize(files=st.dictionaries(FILES, TEXTS, min_size=2))
    def start(self, files):
        for name, text in files.items():
            (self.folder / name).write_text(text)
        self.compile()

    @rule(name=FILES, text=TEXTS)
    def write(self, name, text):
        (self.folder / name).write_text(text)
        self.compile()

    @precondition(existing)
    @rule(pick=PICKS, paragraph=PARAGRAPHS, above=st.booleans())
    def edit(self, pick, paragraph, above):
        path = choose(self.existing(), pick)
        path.write_text("\n\n".join([paragraph, path.read_text()][:: 1 if above else -1]))
        self.compile()

    @precondition(existing)
    @rule(pick=PICKS)
    def delete(self, pick):
        choose(self.existing(), pick).unlink()
        self.compile()

    @precondition(existing)
    @rule(pick=PICKS, name=FILES)
    def rename(self, pick, name):
        choose(self.existing(), pick).rename(self.folder / name)
        self.compile()

    @rule(pick=PICKS, verdict=st.sampled_from(["accept", "accept", "reject"]))
    def review(self, pick, verdict):
        if facts := self.kb.facts():
            with suppress(riverbank.TransitionError):
                getattr(self.kb, verdict)(choose(facts, pick).id)

    @rule(pick=PICKS)
    def undo(self, pick):
        if facts := self.kb.facts(status=["verified", "deprecated"]):
            with suppress(riverbank.TransitionError):
                self.kb.undo(choose(facts, pick).id)

    @rule()
    def equals_clean(self):
        url = self.server.create()
        try:
            copy_human_input(self.url, url)
            with riverbank.connect(url) as clean:
                clean.compile(self.folder)
                assert live_graph(self.kb) == live_graph(clean)
                assert self.kb.explain_conflict() == clean.explain_conflict()
        finally:
            self.server.drop(url)


def choose(options, pick):
    return options[pick % len(options)]


def copy_human_input(source_url, target_url):
    options = "-c search_path=riverbank"
    with psycopg.connect(source_url, options=options) as source, psycopg.connect(target_url, options=options) as target:
        for table, query in HUMAN_INPUT.items():
            with source.cursor().copy(f"COPY ({query}) TO STDOUT") as out:
                rows = b"".join(out)
            with target.cursor().copy(f"COPY {table} FROM STDIN") as into:
                into.write(rows)


def test_the_incremental_store_equals_a_clean_one(server):
    examples = max(30, settings().max_examples // 4)
    run_state_machine_as_test(lambda: Store(server), settings=settings(max_examples=examples, stateful_step_count=15))
