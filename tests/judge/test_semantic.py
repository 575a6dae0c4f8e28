"""`compile --semantic`, with the real models."""

import sys

import pytest

from riverbank.compiler.judging import models
from riverbank.semantic import embedders, runtime

pytestmark = pytest.mark.slow

PAGES = {
    "a": "# Hiring\n\nNew hires get a referral bonus of $5,000.",
    "b": "# FAQ\n\nNew employees receive a $3,000 referral bonus.",
    "c": "# Security\n\nContractors may not access production data.",
    "d": "# Tips\n\nContractors are allowed to read data in production.",
    "e": "# Sales\n\nResellers are paid a $500 bonus for each renewal that they close.",
}


def pairs(kb):
    return sorted(sorted(claim.evidence[0].path[5] for claim in one.claims) for one in kb.explain_conflict())


@pytest.fixture
def pages(project):
    for name, text in PAGES.items():
        project.write(f"{name}.md", text)
    return project


def test_models_find_what_words_do_not_and_the_store_remembers_the_choice(pages, kb, cli):
    assert kb.compile("docs").conflicts == 0
    assert "5 by meaning" in cli("compile", "docs", "--semantic").stdout
    assert pairs(kb) == [["a", "b"], ["c", "d"]] and kb.status().semantic

    unchanged = kb.compile("docs")
    assert (unchanged.statements_embedded, unchanged.pairs_judged, unchanged.conflicts) == (0, 0, 2)
    edited = pages.compile(b=PAGES["b"].replace("3,000", "5,000"))
    assert (edited.statements_embedded, pairs(kb)) == (1, [["c", "d"]])
    assert 0 < edited.pairs_judged <= 2  # with the other two pages on bonuses

    assert kb.compile("docs", semantic=False).conflicts == 0 and not kb.status().semantic
    again = pages.compile("name: meant\nsemantic: true\n")
    assert (again.statements_embedded, again.pairs_judged, again.conflicts) == (0, 0, 1)


def test_an_interrupted_compile_says_what_is_left_and_resumes(pages, kb, cli, monkeypatch):
    monkeypatch.setattr(models, "STATEMENTS_AT_ONCE", 2)
    monkeypatch.setattr(models, "PAIRS_AT_ONCE", 1)

    def interrupt_in(stage):
        def progress(now):
            if now.stage == stage and now.done:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            kb.compile("docs", semantic=True, progress=progress)

    interrupt_in("embedding")
    assert "5 await the next compile" in cli("status").stdout
    seen = []
    with pytest.raises(ZeroDivisionError):
        kb.compile("docs", progress=lambda now: seen.append(now) or 1 / (now.stage != "judging" or not now.done))
    totals = {now.stage: now.total for now in seen}
    report = kb.compile("docs")
    assert (totals["embedding"], report.statements_embedded, report.pairs_judged) == (3, 0, totals["judging"] - 1)
    assert pairs(kb) == [["a", "b"], ["c", "d"]]


def test_a_missing_model_or_extra_is_an_error_that_names_the_remedy(pages, kb, cli, monkeypatch):
    monkeypatch.setattr(embedders, "EMBEDDING_MODEL", "not a name")
    message = cli("compile", "docs", "--semantic", status=2).stderr
    assert "not a name" in message and "--no-semantic" not in message and not kb.status().semantic
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    for module in (embedders, runtime):
        monkeypatch.delitem(sys.modules, module.__name__)
    assert "pip install '.[local]'" in cli("compile", "docs", "--semantic", status=2).stderr


def test_forgetting_a_source_erases_its_embeddings(pages, kb, sql):
    kb.compile("docs", semantic=True)
    kb.forget("docs/b.md")
    assert sql.execute("SELECT count(*) FROM embedding").fetchone() == (4,)
    assert (pairs(kb), kb.compile("docs").compared.by_meaning) == ([["c", "d"]], 4)


@pytest.mark.parametrize(
    "texts",
    [
        [
            "# Data\n\nContractors are allowed to read data in production.\n\n"
            "## Limitations\n\nContractors may not access production data."
        ],
        ["Refund requests take 5 days.", "If the bank is abroad, refund requests take 10 days."],
        ["The request timeout is 60 seconds.", "The request timeout of Mail is 30 seconds."],
        [
            "Do not use SMS to communicate about the incident.",
            "It's fine to discuss a security incident over text message.",
        ],
    ],
    ids=["an exception", "a condition", "a particular case", "a loose rewording"],
)
def test_what_is_no_close_paraphrase_is_only_suspected(project, kb, texts):
    for number, text in enumerate(texts):
        project.write(f"{number}.md", text)
    report = kb.compile("docs", semantic=True)
    assert (report.conflicts, report.compared.suspected) == (0, 1)


def test_a_semantic_store_with_the_llm_judge_embeds_and_leaves_the_judging_to_it(pages, kb):
    report = kb.compile("docs", semantic=True, judge="llm", defer=True)
    assert (report.statements_embedded, report.pairs_judged, report.conflicts) == (5, 0, 0)
    assert (kb.status().semantic, kb.compile("docs", semantic=True, defer=True).compared.judge) == (True, "llm")
    assert kb.compile("docs", judge="local").conflicts == 2
