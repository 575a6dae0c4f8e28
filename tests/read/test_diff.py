import pytest

from helpers import SUPPLIERS
from riverbank import UsageError


def summary(diff):
    return [[(one.fact.object_label, one.after) for one in part] for part in (diff.added, diff.removed, diff.changed)]


def test_a_diff_says_what_the_last_compile_changed_and_leaves_verdicts_out(project, kb):
    assert kb.diff().compile == 0
    project.compile(SUPPLIERS, a="Acme was founded in 1995. Acme is based in Oslo.")
    assert [one.predicate_label for one in kb.diff().absences_opened] == ["auditor"]
    project.compile(a="Acme was founded in 1995. Acme might be audited by Fjord.", b="Acme was not founded in 1995.")
    kb.reject(project.fact("Fjord").id)
    diff = kb.diff()
    assert summary(diff) == [
        [("Fjord", "speculative"), ("1995", "disputed")],
        [("Oslo", "deprecated"), ("City", "deprecated")],
        [("1995", "disputed")],
    ]
    assert [one.subject_label for one in diff.absences_closed] == ["Acme"]
    project.compile()
    assert summary(kb.diff()) == [[], [], []]


def test_over_several_compiles_only_the_net_change_shows(project, kb):
    for year in (1995, 1996, 1997):
        project.compile(a=f"Acme was founded in {year}.")
    assert summary(kb.diff(since=1)) == [[("1997", "extracted")], [("1995", "deprecated")], []]
    with pytest.raises(UsageError, match="the last was 3"):
        kb.diff(since=4)


def test_a_file_that_has_moved_twice_is_listed_once_and_forgetting_it_erases_its_moves(project, kb, cli, sql):
    text = "# Travel\n\nTrains are booked by the office."
    project.compile(a=text, other="Desks are free.")
    project.compile(a=None, b=text)
    assert "docs/b.md moved from docs/a.md" in " ".join(cli("diff").stdout.split())
    project.compile(b=None, c=text)
    assert cli("diff", "--since", 1, "--json").json()["moved"] == [{"before": "docs/a.md", "after": "docs/c.md"}]
    kb.forget("docs/c.md")
    assert sql.execute("TABLE moved_source").fetchall() == []
