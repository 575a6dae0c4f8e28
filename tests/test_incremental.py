"""Incremental equals clean: whatever the history, the live graph is that of one compile into an empty store."""

import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psycopg
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

import riverbank
from helpers import PREFIXES, SUPPLIERS
from riverbank.model.terms import PGC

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
PARAGRAPHS = st.one_of(
    *[st.builds("{} {}".format, NAMES, SAYINGS)] * 2,
    st.sampled_from(["# Acme", "## Nordic Rail", "Auditor: TBD", "Founded: 1997", "Who is it audited by?"]),
    st.sampled_from(["Acme is part of Globex.", "Globex is based in Oslo.", "NR is part of Acme."]),
)
TEXTS = st.lists(PARAGRAPHS, min_size=1, max_size=5).map("\n\n".join)
TRIPLES = st.builds(
    "{} {} .".format,
    st.sampled_from(["ex:one", "ex:two", "<http://example.org/entity/acme>", "ex:Globex"]),
    st.builds('rdfs:label "{}"'.format, NAMES)
    | st.sampled_from(["ex:founded 1995", "ex:partOf ex:two", 'ex:city "Oslo"']),
)
PICKS = st.integers(0, 1000)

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
    "name": "SELECT id, written, stem, qualifier, rank, namespace, short, lookup, handle, 0 FROM name "
    "WHERE id IN (SELECT subject_name FROM verdict UNION SELECT object_name FROM verdict)",
    "verdict": "SELECT id, action, kind, 0, subject_name, subject_term, predicate, object_name, object_term, denied, "
    "modality, reviewer, note, objection, rebuttal, strength, given_at, undone_at, undone_by, undone_note FROM verdict",
    **{table: f"TABLE {table}" for table in ("identity_verdict", "added_assumption", "invalidation")},
}


def live_graph(kb):
    """Every triple but those of history: times, transitions, and facts that nothing supports any more."""
    triples = {tuple(map(str, row)) for row in kb.query("SELECT ?s ?p ?o { ?s ?p ?o }")}
    supported = {s for s, p, _ in triples if p in (f"{PGC}hasEvidence", f"{PGC}derivedFrom")}
    past = {fact.iri for fact in kb.facts(status="deprecated")} - supported
    return {(s, p, o) for s, p, o in triples if s not in past and ":transition:" not in s and p != f"{PGC}compiledAt"}


class Store(RuleBasedStateMachine):
    def __init__(self, server):
        super().__init__()
        self.server, self.folder = server, Path("docs")
        shutil.rmtree(self.folder, ignore_errors=True)
        (self.folder / "sub").mkdir(parents=True)
        (self.folder / "index.md").write_text("")
        Path("axioms.ttl").write_text(PREFIXES + AXIOMS)
        self.versions = []
        self.url = server.create()
        self.kb = riverbank.connect(self.url)

    def teardown(self):
        try:
            self.equals_clean()
        finally:
            self.kb.close()
            self.server.drop(self.url)

    def existing(self):
        return sorted(self.folder.rglob("?.*"))

    def compile(self):
        self.versions += [(path, path.read_text()) for path in self.existing()]
        assert self.kb.compile(self.folder).failures == []

    def write_profile(self, folder, options):
        text = "\n".join((BASE.replace("name: suppliers", f"name: {folder.name}"), *sorted(options)))
        (folder / "riverbank.yaml").write_text(text.replace("AXIOMS", str(Path("axioms.ttl").absolute())))

    @initialize(files=st.dictionaries(FILES, TEXTS, min_size=2), options=OPTIONS)
    def start(self, files, options):
        for name, text in files.items():
            (self.folder / name).write_text(text)
        self.write_profile(self.folder, options | {"ontology: [AXIOMS]"})
        self.compile()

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
        self.kb.compile(path)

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

    @rule(pick=PICKS, verdict=st.sampled_from(["accept", "accept", "reject", "object", "rebut"]))
    def review(self, pick, verdict):
        if facts := self.kb.facts():
            fact = choose(facts, pick).id
            with suppress(riverbank.TransitionError):
                if verdict in ("object", "rebut"):
                    self.kb.argue(fact, "I doubt it.", "It is so." if verdict == "rebut" else None)
                else:
                    getattr(self.kb, verdict)(fact)

    @rule(pick=PICKS)
    def undo(self, pick):
        if facts := self.kb.facts(status=["verified", "deprecated", "disputed"]):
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
        url = self.server.create()
        try:
            copy_human_input(self.url, url)
            with riverbank.connect(url) as clean:
                clean.compile(self.folder)
                assert live_graph(self.kb) == live_graph(clean)
                assert self.kb.explain_conflict() == clean.explain_conflict()
            counts = Counter(fact.status for fact in self.kb.facts(status=list(riverbank.Status)))
            assert +Counter(self.kb.status().facts) == counts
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
