import re

import pytest

from helpers import SUPPLIERS
from riverbank import ModelError, UsageError
from scripted_server import Failure


@pytest.fixture
def known(project):
    project.compile(
        SUPPLIERS + "editorial_policy: {stale_after: 1 year}",
        a="Acme was founded in 1995. Acme is based in Oslo. Its workshop smells of cedar.",
        b="Globex was founded in 1980. Globex might be based in Paris. Globex is audited by Fjord.",
        c="Globex was founded in 1981. Globex is not audited by Umbra.",
        d="---\ndate: 2001-01-01\n---\nHooli was founded in 1970.",
    )
    return project.kb


def cite(context, answer):
    """Puts the number of the citation that has some words in place of those words in braces."""

    def number(found):
        kind = "passage" if found[1] == "cedar" else "fact"
        return next(f"[{one.number}]" for one in context.citations if found[1] in one.text and one.kind == kind)

    return re.sub(r"\{(.+?)\}", number, answer)


ACME, GLOBEX = "Tell me about Acme", "Tell me about Globex"
GRADES = [
    (ACME, "Acme was founded in 1995 {1995}.", "KNOWN", None),
    (ACME, "According to the sources, **Acme** was established in 1995. {1995}", "KNOWN", None),
    (ACME, "Here is the answer:\n\n1. It was founded in 1995 {1995}\n2. It is based in Oslo {Oslo}", "KNOWN", None),
    (ACME, "Yes. Acme was founded in 1995. It is based in Oslo {1995}{Oslo}.", "KNOWN", None),
    (ACME, "1995 {1995}", "KNOWN", None),
    (ACME, "Acme was founded in 1995 {cedar}.", "KNOWN", None),
    (GLOBEX, "Fjord audits Globex {Fjord}.", "KNOWN", None),
    (GLOBEX, "Globex is not audited by Umbra {Umbra}.", "KNOWN", None),
    (ACME, "Acme's workshop smells of cedar {cedar}.", "KNOWN", None),
    (ACME, "Acme's workshop smells of pine {cedar}.", "UNCERTAIN", "unsupported_sentence"),
    (ACME, "Acme's workshop smells of cedar and smoke {cedar}.", "UNCERTAIN", "unsupported_sentence"),
    (ACME, "Acme was founded in 1995 {Oslo}.", "UNCERTAIN", "unsupported_sentence"),
    (ACME, "Acme went bankrupt in 1995 {1995}.", "UNCERTAIN", "unsupported_sentence"),
    (ACME, "Acme's workshop never smells of cedar {cedar}.", "UNCERTAIN", "unsupported_sentence"),
    (GLOBEX, "Globex audits Fjord {Fjord}.", "UNCERTAIN", "unsupported_sentence"),
    (GLOBEX, "Globex was founded in 1980 {1980}.", "UNCERTAIN", "disputed_fact"),
    (GLOBEX, "Globex is based in Paris {Paris}.", "UNCERTAIN", "speculative_fact"),
    ("When was Hooli founded?", "Hooli was founded in 1970 {1970}.", "UNCERTAIN", "stale_source"),
    (ACME, "Acme is based in Oslo {Oslo}. I don't know who owns it.", "UNCERTAIN", "partial_answer"),
    ("Who is Acme's mascot?", "Acme is based in Oslo {Oslo}.", "UNCERTAIN", "question_not_covered"),
    (None, "Water boils at 100 degrees [general knowledge].", "UNCERTAIN", "general_knowledge"),
    (None, "Water boils at 100 degrees.", "UNKNOWN", "missing_citation"),
    (None, "Acme was founded in 1995 [1].", "UNKNOWN", "missing_citation"),
    (None, "Acme was founded in 1999 [general knowledge].", "UNKNOWN", "factual_hallucination"),
    (ACME, "Acme was founded in 1995.", "UNKNOWN", "missing_citation"),
    (ACME, "Acme was founded in 1995 [99].", "UNKNOWN", "missing_citation"),
    (ACME, "Acme was founded in 1996 {1995}.", "UNKNOWN", "factual_hallucination"),
    (ACME, "Acme was founded in March 1995 {1995}.", "UNKNOWN", "factual_hallucination"),
    (ACME, "Acme was not founded in 1995 {1995}.", "UNKNOWN", "factual_hallucination"),
    (GLOBEX, "Globex is audited by Umbra {Umbra}.", "UNKNOWN", "factual_hallucination"),
    (ACME, "Acme was founded in 1995 by Zorblax {1995}.", "UNKNOWN", "explicit_fake_entity"),
    (ACME, "Initech was founded in 1995 {1995}.", "UNKNOWN", "explicit_fake_entity"),
    (ACME, "I don’t know.", "UNKNOWN", None),
    (ACME, "The context does not say who owns Acme.", "UNKNOWN", None),
    (ACME, "", "UNKNOWN", None),
]


def test_an_answer_is_graded_by_what_it_cites(known):
    found = []
    for question, answer, _, kind in GRADES:
        context = question and known.rag_context(question)
        graded = known.assess(cite(context, answer), context)
        kinds = [one["kind"] for key in ("failures", "warnings") for one in graded.validation_info[key]]
        found.append((question, answer, graded.epistemic_state, kind if kind in kinds else next(iter(kinds), None)))
    assert [one for one in found if one not in GRADES] == []


def test_the_score_is_that_of_the_weakest_sentence_and_the_thresholds_are_the_profiles(known, project):
    context = known.rag_context(ACME)
    strong, weak = (
        cite(context, one) for one in ("Its workshop smells of cedar {cedar}.", "Acme is based in Oslo {Oslo}.")
    )
    assert [known.assess(one, context).confidence_score for one in (strong, f"{strong} {weak}")] == [0.95, 0.9]
    for policy, state in (("{known: 0.95}", "UNCERTAIN"), ("{known: 0.95, uncertain: 0.92}", "UNKNOWN")):
        project.compile(f"{SUPPLIERS}answer_policy: {policy}")
        assert known.assess(weak, context).epistemic_state == state


def test_a_context_can_be_given_as_its_json_and_not_as_its_text(known, cli):
    context = known.rag_context(ACME)
    answer = cite(context, "Acme is based in Oslo {Oslo}.")
    assert known.assess(answer, cli("context", ACME, "--json").json()) == known.assess(answer, context)
    for wrong in (context.text, {"text": 1}):
        with pytest.raises(UsageError):
            known.assess(answer, wrong)


@pytest.mark.parametrize(
    ("question", "state", "words"),
    [
        ("When was Acme founded?", "KNOWN", ["1995"]),
        ("Is Globex audited by Umbra?", "KNOWN", ["not Umbra"]),
        ("When was Globex founded?", "UNCERTAIN", ["1980 (disputed)", "1981 (disputed)"]),
        ("Where is Globex based?", "UNCERTAIN", ["Paris (speculative)"]),
        ("What does Acme's workshop smell of?", "KNOWN", ["cedar"]),
        ("Who audits Acme?", "UNKNOWN", ["No auditor is named."]),
        ("When was Initech founded?", "UNKNOWN", ["I don't know"]),
    ],
)
def test_with_no_model_the_facts_answer(known, cli, question, state, words):
    found = cli("ask", question, "--json").json()
    assert (found["epistemic_state"], found["model"], found["validation_info"]["failures"]) == (state, None, [])
    assert all(one in found["answer"] for one in words)
    assert cli("ask", question).stdout.startswith(state)


def test_a_documents_words_are_no_citation_in_an_answer_from_the_facts(project):
    project.compile("procedural", a='# Outage\n\n## Mitigation\n\nI don\'t know why, but run `x[7]`.\n\nSay "ok" [9].')
    found = project.kb.ask("How do I mitigate an outage?")
    assert found.epistemic_state == "KNOWN"
    assert [one["citations"] for one in found.validation_info["sentences"]] == [[1]]


def test_a_models_reply_is_graded_without_its_thinking_and_it_is_sent_no_secret(project, model):
    project.compile(SUPPLIERS, a="Acme was founded in 1995. Its password: hunter2!x")
    model.script = lambda _: "<think>Maybe 1990?</think>Acme was founded in 1995 [1]."
    found = project.kb.ask("When was Acme founded?")
    assert (str(found), found.epistemic_state, found.model) == ("Acme was founded in 1995 [1].", "KNOWN", "small")
    assert "hunter2" not in str(model.requests)
    assert project.kb.ask("When was Acme founded?", use_model=False).model is None


def test_a_model_that_fails_gives_an_error_and_no_answer(known, model):
    model.script = lambda _: Failure(500, "down")
    with pytest.raises(ModelError, match="--no-model"):
        known.ask("When was Acme founded?")


def test_a_true_citation_does_not_make_a_wrong_answer_known(project):
    project.compile(
        a="Norvik was founded in 1987. Tomas Lind is the CEO of Norvik. Priya Nair is the CFO of Norvik.",
        b="Brisk was founded in 1999. Norvik has offices in Oslo, Riga and Leeds. Norvik has revenue of $14 million.",
    )
    founded, ceo, office = (
        "When was Norvik founded?",
        "Who is the CEO of Norvik?",
        "Does Norvik have an office in Oslo?",
    )
    grades = [
        (founded, "It was founded in 1999 {1999}.", "UNCERTAIN"),
        (founded, "Brisk was founded in 1999 {1999}.", "KNOWN"),
        (founded, "The company was established in 1987 {1987}.\n\nLet me know if you need more!", "KNOWN"),
        (ceo, "It is Priya Nair {Nair}.", "UNCERTAIN"),
        (ceo, "Priya Lind {Nair}{Lind}.", "UNKNOWN"),
        (ceo, "Tomas Lind is the Chief Executive Officer of Norvik (Source 1).", "KNOWN"),
        (office, "No. Norvik has offices in Riga {Riga}.", "UNCERTAIN"),
        (office, "Yes, Norvik has offices in Oslo, Riga and Leeds {Riga}.", "KNOWN"),
        ("What is Norvik's revenue?", "€14 million {14}.", "UNKNOWN"),
        ("What is Norvik's revenue?", "14 million dollars {14}.", "KNOWN"),
    ]
    for question, answer, state in grades:
        context = project.kb.rag_context(question)
        assert (answer, project.kb.assess(cite(context, answer), context).epistemic_state) == (answer, state)


def test_an_initial_is_no_invented_name_and_a_role_may_be_said_twice(project):
    project.compile(
        "general", a="Blue Hour is a film directed by P. S. Rao.", b="P. S. Rao was born on 12 October 1918."
    )
    for question in ("Who directed Blue Hour?", "When was the filmmaker who directed Blue Hour born?"):
        assert project.kb.ask(question, use_model=False).epistemic_state == "KNOWN"
