"""Which side of a conflict looks newer."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from helpers import SUPPLIERS, Repo
from scripted_judge import as_script


def rule(length, before=""):
    return f"{before}Passwords must be at least {length} characters long.\n"


def dated(day, text):
    return f"---\ndate: {day}\n---\n{text}"


def newer(kb, **options):
    (conflict,) = kb.explain_conflict(**options)
    if conflict.newer is None:
        return None
    (claim,) = (claim for claim in conflict.claims if claim.id == conflict.newer.claim)
    return Path(claim.evidence[0].path).stem, conflict.newer.basis


def test_the_side_that_an_edit_changed_looks_newer_and_nothing_is_decided(project, kb, cli):
    project.compile(a=rule(6), b=rule(6))
    project.compile(a=rule(8))
    project.compile(b=rule(6, "Welcome.\n\n"))
    assert newer(kb) == ("a", "history")
    assert {claim.status for claim in kb.explain_conflict()[0].claims} == {"disputed"}
    side = kb.explain_conflict()[0].newer.claim
    assert f"Looks newer: {side}, at docs/a.md:1. An edit to its page" in cli("explain-conflict").stdout
    assert [conflict.newer for conflict in kb.rag_context("How long must passwords be?").conflicts] == [None]
    then = datetime.now(UTC)
    project.compile(b=rule(10))
    assert (newer(kb), newer(kb, as_of=then)) == (("b", "history"), ("a", "history"))


@pytest.mark.parametrize(
    "steps",
    [
        pytest.param([{"a": rule(6), "b": rule(8)}], id="a first compile"),
        pytest.param([{"a": rule(6)}, {"b": rule(8)}], id="a page that is compiled later"),
        pytest.param([{"a": "Hello.", "b": "Hi."}, {"a": rule(6), "b": rule(8)}], id="both at once"),
        pytest.param([{"a": rule(6), "b": rule(8)}, {"a": rule(6).replace("must", "shall")}], id="a rewording"),
        pytest.param([{"a": rule(6), "b": rule(8), "c": "Hi."}, {"a": "Hello.", "c": rule(6)}], id="a move"),
        pytest.param([{"a": rule(6), "b": rule(8), "c": "Hi."}, {"c": rule(6)}], id="a copy"),
        pytest.param([{"a": dated(2024, rule(6)), "b": dated("2024-12-01", rule(8))}], id="dates that overlap"),
        pytest.param([{"a": dated(2024, rule(6)), "b": rule(8)}], id="one date"),
        pytest.param(
            [{"a": dated(2020, rule(6)), "b": dated(2024, rule(6))}, {"a": dated(2020, rule(8))}],
            id="signs that disagree",
        ),
    ],
)
def test_weak_signs_say_nothing(project, steps):
    for files in steps:
        project.compile(**files)
    assert newer(project.kb) is None


def test_a_compile_in_several_batches_is_one_moment(project, monkeypatch):
    monkeypatch.setattr("riverbank.compiler.prepare._BATCH_SOURCES", 1)
    project.compile(a="Hello.", b="Hi.")
    project.compile(a=rule(6), b=rule(8))
    assert newer(project.kb) is None


def test_a_page_that_a_reader_may_not_read_has_no_part_in_it(project, kb):
    project.compile(a=rule(6), b=rule(6), hidden=f"---\nreaders: [hr]\n---\n{rule(8)}")
    project.compile(a=rule(8))
    assert (newer(kb.as_reader()), newer(kb.as_reader(["hr"]))) == (("a", "history"), None)


def test_wording_and_stated_dates_are_signs(project, kb):
    project.compile(a=rule(6), b=rule(8).replace("must", "must now"))
    assert newer(kb, suspected=True) == ("b", "wording")
    project.compile(a=dated("2024-05-03", rule(6)), b=dated(2021, rule(8)))
    assert newer(kb) == ("a", "stated_date")


def test_a_statement_of_a_change_looks_newer_than_what_it_ends(project, kb):
    project.compile(a="Maria Lopez works at Globex.", b="Maria Lopez left Globex.")
    assert newer(kb, suspected=True) == ("b", "wording")


def test_a_conflict_of_facts_has_the_history_of_its_sentences(project, kb):
    project.compile(SUPPLIERS, a="Acme was founded in 1995.", b="Acme was established in 1995.")
    project.compile(b="Acme was established in 1997.")
    assert (kb.explain_conflict()[0].claims[0].kind, newer(kb)) == ("fact", ("b", "history"))


@pytest.mark.parametrize(("others", "expected"), [(0, ("b", "commit")), (5, None)])
def test_a_much_later_commit_is_a_sign_unless_it_is_a_bulk_one(kb, monkeypatch, others, expected):
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2020-01-01T12:00:00Z")
    repo = Repo.started("repo", {"a.md": rule(6)})
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2024-01-01T12:00:00Z")
    repo.commit({"b.md": rule(8), **{f"{number}.md": "Hello." for number in range(others)}})
    kb.compile("repo")
    assert newer(kb) == expected


def test_the_side_that_the_llm_judge_would_keep_is_given_as_its_view(project, kb, model):
    model.script = as_script()
    project.write("a.md", "# Expenses\n\nHand in your CLAIM within 30 days.")
    project.write("b.md", "# First week\n\nYou have 14 days to get a CLAIM to Finance.")
    kb.compile("docs", judge="llm")
    (conflict,) = kb.explain_conflict()
    assert (conflict.edit.path, newer(kb)) == ("docs/a.md", ("b", "model"))
    assert "view of the model small" in conflict.newer.reason


@pytest.mark.parametrize(
    ("one", "many"), [(rule(14), rule(8)), ("Acme was founded in 1995.", "Acme was founded in 1997.")]
)
def test_the_text_to_correct_spares_the_side_with_more_authority_or_else_the_newer(kb, project, one, many):
    def to_correct():
        (conflict,) = kb.explain_conflict()
        return [Path(piece.path).stem for piece in conflict.to_correct]

    project.compile(SUPPLIERS, a=one, b=many, c=many)
    assert to_correct() == ["a"]
    project.compile(a=dated("2026-01-01", one), b=dated("2020-01-01", many), c=dated("2020-01-01", many))
    assert to_correct() == ["b", "c"]
    project.compile(SUPPLIERS + "sources: [{match: b.md, authority: 0.9}]")
    assert to_correct() == ["a"]
