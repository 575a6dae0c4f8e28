import pytest

from helpers import SUPPLIERS
from riverbank import TransitionError


def subjects(kb):
    return {fact.object: fact.subject for fact in kb.facts("founded")}


def test_a_merge_outlasts_recompiles_and_can_be_undone(project, kb):
    project.compile(SUPPLIERS, a="Acme was founded in 1995.", b="Acme Widgets was founded in 1997.")
    assert kb.merge_entities("Acme", "Acme Widgets").names == ["Acme", "Acme Widgets"]
    project.compile(a=None, c="ACME was founded in 1995.")
    assert len(set(subjects(kb).values())) == len(kb.explain_conflict()) == 1
    assert len(kb.undo_entities("Acme")) == 2
    assert kb.explain_conflict() == []


def test_two_verified_facts_that_a_merge_makes_rivals_stay_verified_in_an_open_conflict(project, kb):
    project.compile(SUPPLIERS, a="Acme was founded in 1995.", b="Acme Widgets was founded in 1997.")
    for fact in kb.facts("founded"):
        kb.accept(fact.id)
    kb.merge_entities("Acme Widgets", "Acme")
    (conflict,) = kb.explain_conflict()
    assert [claim.status for claim in conflict.claims] == ["verified", "verified"]
    assert [fact.status for fact in kb.accept(conflict.claims[0].id)] == ["verified", "deprecated"]


@pytest.mark.parametrize(
    ("keys", "one", "other", "name"),
    [
        ("", "Acme Inc. was founded in 1995.", "Acme was founded in 1997.", "Acme"),
        ("", "Acme Inc. was founded in 1995. Acme was founded in 1997.", "", "Acme Inc."),
        ("", "Nordic Rail (NR) was founded in 1995. NR was founded in 1997.", "", "NR"),
        ("aliases: {Acme: [Roadrunner]}", "Acme was founded in 1995.", "Roadrunner was founded in 1997.", "Roadrunner"),
    ],
)
def test_a_split_overrules_any_way_in_which_names_were_joined(project, kb, keys, one, other, name):
    assert project.compile(SUPPLIERS + keys, a=one, b=other).conflicts == 1
    assert len(kb.split_entity(name)) == 2
    assert project.compile(a=f"Hello.\n\n{one}").conflicts == 0
    assert kb.suggest_merges() == []
    with pytest.raises(TransitionError, match="not one entity"):
        kb.split_entity(name)


def test_likely_duplicates_are_suggested_and_not_merged(project, kb):
    names = [
        "Müller Bolts",
        "Muller Bolts",
        "Initech Systems",
        "Inittech Systems",
        "Hooli",
        "Hooli Cloud",
        "Apollo 11",
        "Apollo 12",
    ]
    project.compile(SUPPLIERS, a="\n\n".join(f"{name} is based in Oslo." for name in names))
    assert [({pair.one.label, pair.other.label}, pair.shared) for pair in kb.suggest_merges()] == [
        (set(names[at : at + 2]), 1) for at in (0, 2, 4)
    ]
