"""The store can say what it held, and why, at any earlier time."""

import gzip
from datetime import UTC, datetime

import pytest

import riverbank
from helpers import SUPPLIERS

ACME = "# Acme\n\nAcme was founded in 1995."


def now():
    return datetime.now(UTC).isoformat(timespec="microseconds")


def test_a_fact_keeps_the_quote_that_it_has_lost(project, cli):
    project.compile("procedural", a="# Restart\n\n1. Drain the node.")
    step = project.fact("instruction: Drain")
    project.compile("procedural", a="# Restart\n\nRead this first.\n\n1. Drain the node.")
    assert not project.kb.explain(step.id).former_evidence
    project.compile("procedural", a="# Reboot\n\n1. Cordon the host.")
    told = project.kb.explain(step.id)
    assert (told.status, told.evidence, told.text) == ("deprecated", [], step.text)
    assert [(one.path, one.line, one.quote) for one in told.former_evidence] == [("docs/a.md", 5, "1. Drain the node.")]
    assert "docs/a.md:5" in cli("explain", step.id).stdout


def test_every_listing_can_look_back(project, cli):
    project.compile(a=ACME, b="Acme was founded in 1997.")
    query = "SELECT ?o { ?s gen:founded ?o }"
    commands = [["facts"], ["statements", "docs/b.md"], ["explain", project.fact("1997").id], ["explain-conflict"]]
    commands.append(["query", "--status", "disputed", f"{query} ORDER BY ?o"])
    then, shown = now(), [cli(*command).stdout for command in commands]
    assert all("1997" in one for one in shown)
    project.kb.accept(project.fact("1995").id)
    project.compile(b=None)
    assert [cli(*command, "--as-of", then).stdout for command in commands] == shown
    assert project.kb.facts(as_of="2001-01-01") == []
    assert project.kb.facts(as_of=datetime.now(UTC).date()) == project.kb.facts()
    assert "is no time" in cli("facts", "--as-of", "last week", status=2).stderr


def test_diff_takes_a_time(project, cli):
    project.compile(a=ACME)
    project.compile()
    then = now()
    project.compile(b="Globex was founded in 1980.")
    project.compile()
    project.compile(c="Initech was founded in 1990.")
    assert [one["fact"]["subject_label"] for one in cli("diff", "--since", then, "--json").json()["added"]] == [
        "Globex",
        "Initech",
    ]


def test_compiles_that_change_nothing_add_nothing(project, sql):
    def sizes():
        tables = sql.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'riverbank'").fetchall()
        return {name: sql.execute(f"SELECT count(*) FROM {name}").fetchone() for (name,) in tables}

    project.compile(a=ACME, b="Acme was founded in 1997.")
    project.compile()
    before = sizes()
    for _ in range(12):
        project.compile()
    assert sizes() == before


def test_each_transition_has_its_true_cause(project):
    kb = project.kb
    project.infer("ex:partOf a owl:TransitiveProperty .", a="Acme is part of Globex.", b="Globex is part of Initech.")
    premise, conclusion = project.fact("Acme — part of: Globex").id, project.fact("Acme — part of: Initech").id
    kb.argue(premise, "I doubt it.")
    assert kb.explain(premise).history[-1].cause == "a reviewer objects"
    kb.undo(premise)
    kb.invalidate_assumption(kb.add_assumption("It is current.", scope="a.md", id="current").id)
    assert kb.explain(premise).history[-1].cause == "an assumption was invalidated"
    kb.restore_assumption("current")
    kb.accept(conclusion)
    kb.reject(premise)
    assert kb.explain(conclusion).history[-1].cause == "its last derivation fell"


@pytest.mark.parametrize("title", ["# Zanzibar merger\n\n", ""])
def test_forget_erases_the_history_too_and_what_was_said_before_a_rename(project, tmp_path, title):
    kb, rest = project.kb, "Quokka is based in Oslo.\n\nWombats must be fed after 5 hours."
    project.compile(SUPPLIERS, other=f"{ACME}\n\nAcme is based in Bergen.")
    project.compile(old=f"{title}Narwhal was founded in 1901.\n\nAcme is based in Timbuktu.\n\n{rest}")
    kb.correct(project.fact("1901").id, "1902", note="Narwhal's deed.")
    project.compile(old=f"{title}Pangolin was founded in 1903.\n\n{rest}")
    project.compile(old=None, new=f"{title}Axolotl was founded in 1904.\n\n{rest}")
    kb.add_fact("Quokka", "founded", "1905")
    kb.add_fact("Acme", "auditor", "Nordic Rail")
    then = now()
    project.compile(new=f"{title}Okapi was founded in 1906.")
    assert kb.forget("docs/new.md").paths == ["docs/new.md", "docs/old.md"]
    kb.backup(tmp_path / "dump")
    dump = gzip.decompress((tmp_path / "dump").read_bytes()).decode().lower()
    words = ["zanzibar", "quokka", "wombat", "narwhal", "timbuktu", "pangolin", "axolotl", "okapi", "bergen", "nordic"]
    assert [word for word in words if word in dump] == ["bergen", "nordic"]
    assert {one.subject_label for one in kb.facts(as_of=then)} == {"Acme", "Bergen"}
    kb.forget("docs/new.md", undo=True)
    assert project.compile().sources == 2


def test_before_an_upgrade_it_gives_the_statuses_and_says_what_it_lacks(project, sql, cli):
    project.compile(a=ACME)
    then = now()
    sql.execute("INSERT INTO setting SELECT 'history_from', extract(epoch FROM now())")
    with pytest.warns(riverbank.PartialHistoryWarning, match="only since it was upgraded"):
        assert project.kb.facts(as_of=then)
    assert "Warning: This store has kept" in cli("facts", "--as-of", then).stderr
    assert "--status disputed" in cli("explain-conflict", "--as-of", then, status=2).stderr
