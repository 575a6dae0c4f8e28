"""What must hold of every judge, on generated statements and on a real handbook's."""

import json
import random
import re

import pytest

from riverbank.judge.interface import Claim, Premise
from riverbank.judge.judges import WordsJudge

SUBJECTS = ["Couriers", "Night porters", "Lab workers", "Branch managers", "Trainee drivers", "Our gardeners"]
ACTIONS = [
    "return the van keys",
    "submit fuel receipts",
    "inspect the cold room",
    "renew their parking permits",
    "archive signed waivers",
    "replace water filters",
]
VALUES = [
    ("within 3 days", "within 9 days"),
    ("every two weeks", "every five weeks"),
    ("twice a year", "every month"),
    ("for $40", "for $45"),
    ("on Mondays", "on Thursdays"),
    ("at least 4 times a week", "at most 2 times a week"),
]
FORCES = ["", "do not", "must", "must not", "may", "should", "should not", "never"]
SUPPORTING = ("EVIDENCED", "VERIFIED", "INFERRED")


def generated(seed):
    """Yields each statement with copies of it that have another value, denial or modality."""
    chance = random.Random(seed)
    for subject, action, (value, other) in zip(
        *(chance.sample(own, 6) for own in (SUBJECTS, ACTIONS, VALUES)), strict=True
    ):
        force = chance.choice(FORCES)
        rivals = [own for own in FORCES if own != force and {own, force} != {"do not", "never"}]
        parts = [(force, value), (force, other), *((own, value) for own in chance.sample(rivals, 2))]
        statement, *changed = (" ".join(f"{subject} {own} {action} {amount}.".split()) for own, amount in parts)
        yield statement, changed


def by_the_words(request):
    """An LLM that is right about these: it supports a copy, and contradicts a copy with another force or value."""
    lines = dict(re.findall(r"^(\d+) (.*)$", request.text, re.MULTILINE))
    decisions = []
    for claim in re.findall(r"^Claim \d+: (.*)$", request.text, re.MULTILINE):
        same = [int(number) for number, text in lines.items() if text == claim]
        near = [int(number) for number, text in lines.items() if text.split()[0] == claim.split()[0]]
        decisions.append({"supporting": same, "contradicting": [] if same else near})
    return json.dumps({"decisions": decisions})


@pytest.mark.parametrize(("judge", "seed"), [*(("words", seed) for seed in range(6)), ("local", 0), ("llm", 1)])
def test_check_and_assess_agree_and_no_changed_copy_is_evidenced(project, model, judge, seed):
    model.judge, cases = by_the_words, dict(generated(seed))
    project.write("rules.md", "# Rules\n\n" + "\n\n".join(cases))
    project.kb.compile("docs", semantic=judge == "local")
    for statement, changed in cases.items():
        context = project.kb.rag_context(statement)
        for claim in (statement, *changed):
            checked = project.kb.check(claim, judge=judge)
            graded = project.kb.assess(claim, context, require_citations=False, judge=judge)
            assert (checked.judge, graded.judge) == (judge, judge)
            assert (checked.epistemic_state in SUPPORTING) == (claim == statement), (statement, claim)
            assert (checked.epistemic_state, graded.epistemic_state) != ("CONTRADICTED", "KNOWN"), (statement, claim)
            assert bool(graded.unsupported) == (claim != statement), (statement, claim)


def test_a_real_statement_is_never_contradicted_by_itself_nor_evidence_for_its_change(kb, data):
    kb.compile(data / "company" / "policies")
    changes = [
        (r"\bmust\b(?! not)", "may"),
        (r"\bmust\b(?! not)", "must not"),
        (r"\bmay\b", "must"),
        (r"\bnot ", ""),
        (r"\b(?=\d)", "7"),
    ]
    for statement in kb.statements():
        changed = {re.sub(old, new, statement.text, count=1) for old, new in changes} - {statement.text}
        claims = [Claim(text, [0]) for text in (statement.text, *changed)]
        own, *others = WordsJudge().decide(claims, [Premise.of(statement.text)])
        assert not own.contradicting, statement.text
        assert [text for text, found in zip(changed, others, strict=True) if found.supporting] == []
