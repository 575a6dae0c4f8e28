"""Incremental equals clean: whatever the history, the live graph is that of one compile into an empty store.

The store's history is checked too: as of each earlier step, it holds what was live then.
"""

import re
import shutil
import zlib
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import psycopg
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import riverbank
from helpers import PREFIXES, SUPPLIERS
from riverbank.model.statements import Rivalry
from riverbank.model.terms import PGC
from scripted_judge import reply_to
from scripted_server import claim, claims, confirming

pytestmark = pytest.mark.slow

FILES = st.sampled_from(["a.md", "b.md", "c.txt", "sub/a.md", "sub/b.md"])
NAMES = st.sampled_from(["Acme", "Acme", "Acme Inc.", "Acme GmbH", "Nordic Rail", "Nordic Rail", "NR", "Globex", "It"])
SAYINGS = st.sampled_from(
    [
        *("was founded in 1995.", "was founded in 1997.", "was not founded in 1995.", "may have been founded in 1999."),
        *("is based in Oslo.", "is based in Bergen.", "must be based in Oslo.", "is not based in Oslo."),
        *("is audited by Nordic Rail.", "is not audited by NR.", "has no auditor.", "(NR) is well known."),
        *("is part of Acme.", "is part of Globex.", "is part of Nordic Rail.", "might be part of Globex."),
        "was part of Globex until 2000.",
    ]
)
PROSE = st.sampled_from(
    [
        *(f"Laptops must be locked after {minutes} minutes." for minutes in (5, 15, 30)),
        *("Laptops are perhaps locked after 10 minutes.", "- Laptop screens lock after 300 seconds"),
        *("Staff may share keys.", "Staff must not share keys.", "Logs go to stderr.", "Logs go to stdout."),
        *("Acme moved to Bergen.", "We established Acme in 1990.", "Globex left Acme."),
    ]
)
PARAGRAPHS = st.one_of(
    *[st.builds("{} {}".format, NAMES, SAYINGS)] * 2,
    st.sampled_from(["# Acme", "## Nordic Rail", "Auditor: TBD", "Founded: 1997", "Who is it audited by?"]),
    st.sampled_from(["Acme is part of Globex.", "Globex is based in Oslo.", "NR is part of Acme."]),
    *[PROSE] * 2,
)
TEXTS = st.lists(PARAGRAPHS, min_size=1, max_size=5).map("\n\n".join)
TRIPLES = st.builds(
    "{} {} .".format,
    st.sampled_from(["ex:one", "ex:two", "<http://example.org/entity/acme>", "ex:Globex"]),
    st.builds('rdfs:label "{}"'.format, NAMES)
    | st.sampled_from(["ex:founded 1995", "ex:partOf ex:two", 'ex:city "Oslo"']),
)
JUDGES = st.sampled_from([None, "words", "llm", "llm"])
PICKS, CLAIMS = st.integers(0, 1000), st.sampled_from(["facts", "statements"])

BASE = SUPPLIERS.replace("predicates:\n", "predicates:\n  - {iri: ex:partOf, range: owl:Thing, phrases: [part of]}\n")
AXIOMS = """
ex:partOf a owl:TransitiveProperty ; owl:inverseOf ex:hasPart .
ex:city owl:propertyChainAxiom (ex:partOf ex:city) .
ex:Company rdfs:subClassOf ex:Client . ex:Client owl:disjointWith ex:Firm .
"""
# What a profile can add to BASE. Any of them go together, in one profile or in two.
OPTIONS = st.sets(
    st.sampled_from(
        [
            "ontology: [AXIOMS]",
            "aliases: {Globex: [Nordic Rail]}",
            "editorial_policy: {confidence_threshold: 0.85}",
            "normative_sources: [b.md]",
            "extractors: [rules, llm]",
            "assumptions: [{id: current, text: The notes are current., scope: a.md}]",
            "sources: [{match: a.md, authority: 0.9, date: 2020-01-01}]",
            "competency_questions: [{id: q, sparql: 'ASK { ?s ex:hasPart ?o }'}]",
            "construct_rules: [{id: shared, sparql: 'CONSTRUCT { ?a ex:auditor ?x } "
            "WHERE { ?a ex:partOf ?b . ?b ex:auditor ?x FILTER(?a != ?x) }'}]",
        ]
    ),
    max_size=5,
)

# What people gave. The clean store gets these rows with nothing resolved, as if they had been typed before any compile.
HUMAN_INPUT = {
    "term": "SELECT * FROM term WHERE id IN (SELECT object_term FROM verdict) "
    "UNION ALL SELECT 0, 'iri', 'urn:unresolved', '', '', NULL, 0, NULL, NULL",
    "name": "SELECT id, written, stem, qualifier, rank, namespace, short, lookup, handle, 0, born FROM name "
    "WHERE id IN (SELECT subject_name FROM verdict UNION SELECT object_name FROM verdict)",
    "verdict": "SELECT id, action, kind, CASE WHEN fact = predicate THEN fact ELSE 0 END, "
    "subject_name, subject_term, predicate, object_name, object_term, denied, "
    "modality, reviewer, note, objection, rebuttal, strength, given_at, undone_at, undone_by, undone_note, "
    "stated_as, born, words FROM verdict",
    **{
        table: f"TABLE {table}"
        for table in ("identity_verdict", "added_assumption", "invalidation", "pair_verdict", "source_split")
    },
}


# What models gave.
MODEL_OUTPUT = {
    "extraction": "TABLE extraction",
    "reading": "SELECT * FROM reading WHERE statement NOT IN (SELECT statement FROM away WHERE back_at IS NULL)",
    **{table: f"TABLE {table}" for table in ("finding", "challenge")},
}


def embed_statements(statements):
    """Counts words, so that many statements are near each other and many are equally near."""
    vectors = np.zeros((len(statements), 24))
    for vector, (text, _) in zip(vectors, statements, strict=True):
        np.add.at(vector, [zlib.crc32(word.encode()) % 24 for word in text.split()], 1)
    return [np.minimum(300 * one / np.linalg.norm(one), 127).astype(np.int8).tobytes() for one in vectors + 0.2]


def judge_cases(cases):
    """A deterministic judge: a conflict, a suspicion or nothing, by a checksum of the two texts."""
    for case in cases:
        draw = zlib.crc32(f"{case.one.text}{case.other.text}".encode()) % 3
        yield Rivalry(case.contrast.kind, *case.contrast.spans, draw == 2, 0.5) if draw else None


def ruling(left, right):
    """The same for the llm judge, on two statements with a word in common."""
    rulings = ["conflict", "conflict", "unsure", "reconciled", *[None] * 6]
    return rulings[zlib.crc32(f"{left}{right}".encode()) % 10] if {*left.split()} & {*right.split()} else None


def reply(request):
    if request.purpose != "extract":
        return {"custom_id": request.custom_id, "reply": reply_to(request.text, ruling)}
    if "=== claims " in request.text:
        return {"custom_id": request.custom_id, "reply": confirming(request)}
    found = re.finditer(r"(\w+) (?:moved to|is based in) (\w+)", request.text)
    return {"custom_id": request.custom_id, "reply": claims(*(claim(one[1], "city", one[2], one[0]) for one in found))}


def answer_everything(kb):
    while requests := kb.next_requests():
        assert kb.submit_replies(map(reply, requests), model="reader").problems == []


def live_graph(kb):
    """Every triple but those of history: times, transitions, and the claims that nothing supports any more."""
    triples = {tuple(map(str, row)) for row in kb.query("SELECT ?s ?p ?o { ?s ?p ?o }")}
    supported = {s for s, p, _ in triples if p in (f"{PGC}hasEvidence", f"{PGC}derivedFrom")}
    past = {one.iri for one in (*kb.facts(status="deprecated"), *kb.statements(status="deprecated"))} - supported
    past |= {o for s, p, o in triples if s in past and p == f"{PGC}hasQuantity"}
    return {(s, p, o) for s, p, o in triples if s not in past and ":transition:" not in s and p != f"{PGC}compiledAt"}


def held(kb, as_of=None):
    triples = {tuple(map(str, row)) for row in kb.query("SELECT ?s ?p ?o { ?s ?p ?o }", as_of=as_of)}
    return (
        kb.facts(status=list(riverbank.Status), as_of=as_of),
        kb.statements(as_of=as_of),
        kb.explain_conflict(as_of=as_of),
        {one for one in triples if one[1] != f"{PGC}compiledAt"},
    )


class Store(RuleBasedStateMachine):
    def __init__(self, server):
        super().__init__()
        self.server, self.folder = server, Path("docs")
        shutil.rmtree(self.folder, ignore_errors=True)
        (self.folder / "sub").mkdir(parents=True)
        (self.folder / "index.md").write_text("")
        Path("axioms.ttl").write_text(PREFIXES + AXIOMS)
        self.versions, self.past, self.is_cloned, self.late = [], [], False, []
        self.url = server.create()
        self.kb = riverbank.connect(self.url)

    def teardown(self):
        try:
            self.look_back()
            self.equals_clean()
            self.answered_equals_answered_afresh()
        finally:
            self.kb.close()
            self.server.drop(self.url)

    def existing(self):
        return sorted(self.folder.rglob("?.*"))

    def compile(self):
        self.versions += [(path, path.read_text()) for path in self.existing()]
        assert self.kb.compile(self.checkout(), name="docs", defer=True).failures == []

    def checkout(self):
        """The folder, or a colleague's copy of it."""
        shutil.rmtree("clone", ignore_errors=True)
        return Path(shutil.copytree(self.folder, "clone/docs")) if self.is_cloned else self.folder

    def corrections(self):
        with psycopg.connect(self.url) as connection:
            query = "SELECT action, fact FROM riverbank.verdict WHERE stated_as IS NOT NULL AND undone_at IS NULL"
            return [(action, f"{fact:016x}") for action, fact in connection.execute(f"{query} ORDER BY action DESC")]

    def look_back(self):
        for time, then in self.past:
            for found, live in zip(held(self.kb, time), then, strict=True):
                assert [one for one in found if one not in live] == [one for one in live if one not in found]
                assert found == live

    @invariant()
    def remember(self):
        for action, fact in self.corrections():
            assert f"review:{action}" in [piece.path for piece in self.kb.explain(fact).evidence]
        now = held(self.kb)
        if not self.past or self.past[-1][1] != now:
            self.past.append((datetime.now(UTC), now))

    @rule()
    def change_clones(self):
        self.is_cloned = not self.is_cloned
        self.compile()

    @precondition(existing)
    @rule(pick=PICKS)
    def forget(self, pick):
        self.look_back()
        path = choose(self.existing(), pick)
        self.kb.forget(path)
        self.is_cloned = not self.is_cloned
        assert self.kb.compile(self.checkout(), name="docs", defer=True).forgotten
        for time, _ in self.past:
            facts, statements, *_ = held(self.kb, time)
            assert str(path) not in {piece.path for one in (*facts, *statements) for piece in one.evidence}
        self.past = []
        self.kb.forget(path.as_posix(), undo=True)
        self.compile()

    @rule(pick=PICKS, of=CLAIMS, value=st.sampled_from(["1999", "Bergen", "Globex", "Logs go to syslog."]))
    def correct(self, pick, of, value):
        with suppress(riverbank.TransitionError, riverbank.UsageError, riverbank.NotFoundError):
            if claims := getattr(self.kb, of)():
                self.kb.correct(choose(claims, pick).id, value)

    @rule(subject=NAMES, claim=st.sampled_from([("founded", "1997"), ("part of", "Globex"), ("auditor", "Initech")]))
    def add_fact(self, subject, claim):
        with suppress(riverbank.TransitionError, riverbank.NotFoundError):
            self.kb.add_fact(subject, *claim)

    @rule(name=NAMES, source=st.sampled_from(["a.md", "sub", "b.md"]))
    def split_by_source(self, name, source):
        with suppress(riverbank.UsageError, riverbank.NotFoundError):
            self.kb.split_entity(name, source=source)

    def write_profile(self, folder, options):
        text = "\n".join((BASE.replace("name: suppliers", f"name: {folder.name}"), *sorted(options)))
        (folder / "riverbank.yaml").write_text(text.replace("AXIOMS", str(Path("axioms.ttl").absolute())))

    @initialize(files=st.dictionaries(FILES, TEXTS, min_size=2), options=OPTIONS, semantic=st.booleans(), judge=JUDGES)
    def start(self, files, options, semantic, judge):
        for name, text in files.items():
            (self.folder / name).write_text(text)
        self.write_profile(self.folder, options | {"ontology: [AXIOMS]"})
        self.choose_tier(semantic, judge)

    @rule(semantic=st.booleans(), judge=JUDGES)
    def choose_tier(self, semantic, judge):
        self.tiers = {"semantic": semantic, "judge": judge or ("local" if semantic else "words")}
        self.kb.compile(self.checkout(), name="docs", defer=True, **self.tiers)
        self.compile()

    @precondition(lambda self: self.kb.requests().waiting)
    @rule(pick=PICKS, rounds=st.integers(1, 3))
    def answer_some(self, pick, rounds):
        for _ in range(rounds):
            replies = list(map(reply, self.kb.next_requests()))
            self.kb.submit_replies([one for at, one in enumerate(replies) if (pick + at) % 3], model="reader")

    @precondition(lambda self: self.kb.requests().waiting or self.late)
    @rule()
    def answer_late(self):
        """Imports the replies to an earlier export, which may be stale or repeated by now."""
        self.kb.submit_replies(self.late, model="reader")
        self.late = list(map(reply, self.kb.next_requests()))

    @precondition(lambda self: self.kb.requests().waiting)
    @rule(pick=PICKS, text=st.sampled_from(["", "No.", '{"findings": [{"positions": [["none"], []]}]}']))
    def answer_badly(self, pick, text):
        request = choose(self.kb.next_requests(), pick)
        assert self.kb.submit_replies([{"custom_id": request.custom_id, "reply": text}], model="reader").problems

    @rule(name=FILES, text=TEXTS)
    def write(self, name, text):
        (self.folder / name).write_text(text)
        self.compile()

    @rule(name=st.sampled_from(["one.ttl", "two.ttl"]), triples=st.lists(TRIPLES, max_size=4))
    def write_rdf(self, name, triples):
        (self.folder / name).write_text(PREFIXES + "\n".join(triples))
        self.compile()

    @precondition(existing)
    @rule(pick=PICKS, paragraph=PARAGRAPHS, above=st.booleans())
    def edit(self, pick, paragraph, above):
        path = choose(self.existing(), pick)
        path.write_text("\n\n".join([paragraph, path.read_text()][:: 1 if above else -1]))
        self.kb.compile(self.checkout() / path.relative_to(self.folder), name="docs", defer=True)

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

    @rule(pick=PICKS)
    def restore(self, pick):
        path, text = choose(self.versions, pick)
        path.write_text(text)
        self.compile()

    @rule(options=OPTIONS, folder=st.sampled_from([".", "sub"]))
    def change_profile(self, options, folder):
        self.write_profile(self.folder / folder, options)
        self.compile()

    @rule(pick=PICKS, verdict=st.sampled_from(["accept", "accept", "reject", "object", "rebut"]), of=CLAIMS)
    def review(self, pick, verdict, of):
        if facts := getattr(self.kb, of)():
            fact = choose(facts, pick).id
            with suppress(riverbank.TransitionError):
                if verdict in ("object", "rebut"):
                    self.kb.argue(fact, "I doubt it.", "It is so." if verdict == "rebut" else None)
                else:
                    getattr(self.kb, verdict)(fact)

    @rule(pick=PICKS, verdict=st.sampled_from(["dismiss", "dismiss", "confirm"]))
    def review_a_pair(self, pick, verdict):
        conflicts = self.kb.explain_conflict() + self.kb.explain_conflict(suspected=True)
        named = 1 if verdict == "dismiss" and pick % 2 else 2
        if pairs := [one.claims[:named] for one in conflicts if one.kind in ("statement", "suspected")]:
            with suppress(riverbank.TransitionError, riverbank.UsageError):
                getattr(self.kb, verdict)(*(claim.id for claim in choose(pairs, pick)))

    @rule(pick=PICKS, of=CLAIMS)
    def undo(self, pick, of):
        if facts := getattr(self.kb, of)(status=["verified", "deprecated", "disputed", "normative"]):
            with suppress(riverbank.TransitionError):
                self.kb.undo(choose(facts, pick).id)

    @rule(verdict=st.sampled_from(["merge_entities", "split_entity", "undo_entities"]), one=NAMES, other=NAMES)
    def rule_on_names(self, verdict, one, other):
        with suppress(riverbank.TransitionError, riverbank.NotFoundError):
            getattr(self.kb, verdict)(*((one, other) if verdict == "merge_entities" else (one,)))

    @rule(pick=PICKS, scope=st.sampled_from(["b.md", "sub", "*.txt"]))
    def change_assumption(self, pick, scope):
        with suppress(riverbank.UsageError):
            self.kb.add_assumption(f"Trust {scope}", scope=scope)
        one = choose(self.kb.assumptions(), pick)
        (self.kb.invalidate_assumption if one.status == "active" else self.kb.restore_assumption)(one.id)

    @rule()
    def equals_clean(self):
        while standing := self.corrections():  # a clean store has no source for them, and they must leave no trace
            self.kb.undo(standing[0][1])
            self.compile()  # only a compile compares by meaning
        url = self.server.create()
        try:
            copy_rows(self.url, url, HUMAN_INPUT | MODEL_OUTPUT)
            with riverbank.connect(url) as clean:
                clean.compile(self.folder, defer=True, **self.tiers)
                assert live_graph(self.kb) == live_graph(clean)
                for tier in (False, True):
                    assert self.kb.explain_conflict(suspected=tier) == clean.explain_conflict(suspected=tier)
                assert self.kb.status().compared == clean.status().compared
            for of in ("facts", "statements"):
                counts = Counter(one.status for one in getattr(self.kb, of)(status=list(riverbank.Status)))
                assert +Counter(getattr(self.kb.status(), of)) == counts
        finally:
            self.server.drop(url)

    def answered_equals_answered_afresh(self):
        """With no saved output to go by, so no history may have kept two statements from being compared."""
        self.compile()
        answer_everything(self.kb)
        url = self.server.create()
        try:
            copy_rows(self.url, url, HUMAN_INPUT)
            with riverbank.connect(url) as clean:
                clean.compile(self.folder, defer=True, **self.tiers)
                answer_everything(clean)
                assert self.kb.explain_conflict() == clean.explain_conflict()
                assert live_graph(self.kb) == live_graph(clean)
            assert (self.kb.status().compared.uncompared, self.kb.status().compared.unchallenged) == (0, 0)
        finally:
            self.server.drop(url)


def choose(options, pick):
    return options[pick % len(options)]


def copy_rows(source_url, target_url, queries):
    options = "-c search_path=riverbank"
    with psycopg.connect(source_url, options=options) as source, psycopg.connect(target_url, options=options) as target:
        for table, query in queries.items():
            with source.cursor().copy(f"COPY ({query}) TO STDOUT") as out:
                rows = b"".join(out)
            with target.cursor().copy(f"COPY {table} FROM STDIN") as into:
                into.write(rows)


def test_the_incremental_store_equals_a_clean_one(server, monkeypatch):
    monkeypatch.setattr("riverbank.semantic.vectors.embed_statements", embed_statements)
    monkeypatch.setattr("riverbank.semantic.nearest.NEIGHBOURS", 2)
    monkeypatch.setattr("riverbank.judge.local.judge.load", lambda: None)
    monkeypatch.setattr("riverbank.judge.local.judge.judge_cases", judge_cases)
    monkeypatch.setattr("riverbank.judge.words.frame_groups._HUBS", 2)
    examples = max(30, settings().max_examples // 4)
    run_state_machine_as_test(lambda: Store(server), settings=settings(max_examples=examples, stateful_step_count=18))
