"""Questions, claims and answers in a semantic store, with the real models."""

import sys

import pytest
import torch
import transformers

from riverbank import MissingExtraError
from riverbank.semantic.cross_encoders import cross_encoder
from riverbank.semantic.hub import CONFIG, SAFETENSORS, model_folder
from riverbank.semantic.models import ANSWERING_MODEL, RERANKING_MODEL

pytestmark = pytest.mark.slow

PAGES = {
    "pets": "# Office life\n\nDogs are welcome in the office on Fridays. The kitchen is cleaned every evening.",
    "gear": "# Equipment\n\nWe replace each employee's laptop every three years. Monitors stay in the office.",
    "pay": "# Payroll\n\nSalaries are transferred on the 25th of each month.",
}


@pytest.fixture
def meant(project):
    for name, text in PAGES.items():
        project.write(f"{name}.md", text)
    project.kb.compile("docs", semantic=True)
    return project.kb


def test_a_question_in_other_words_is_answered_and_one_on_the_same_topic_is_not(meant, project):
    assert meant.rag_context("may my puppy come along?").passages[0].path == "docs/pets.md"
    found = meant.ask("how often do I get a new computer?")
    assert (found.epistemic_state, "every three years" in found.answer) == ("KNOWN", True)
    for question in ("which brand of laptop do we buy?", "Are cats welcome in the office on Fridays?"):
        assert meant.rag_context(question).epistemic_state != "KNOWN"
    assert "laptop" not in meant.rag_context("how often do I get a new computer?", source="pay.md").text
    project.compile(pets=None, birds="Parrots must stay in a cage.")
    assert meant.rag_context("may my budgie fly around?").passages[0].path == "docs/birds.md"


def test_a_paraphrase_is_decided_and_an_unrelated_claim_is_not_contradicted(meant):
    claims = {
        "Staff get a new laptop once every three years.": "EVIDENCED",
        "Dogs are banned from the office all week.": "CONTRADICTED",
    }
    assert {one: meant.check(one).epistemic_state for one in claims} == claims
    assert meant.check("The roof garden grows tomatoes.").epistemic_state not in claims.values()


def test_a_faithful_paraphrase_is_known_and_an_invention_is_marked(meant):
    context = meant.rag_context("When are salaries transferred?")
    faithful = "Wages get sent out on the 25th day of every month [1]."
    assert meant.assess(faithful, context).epistemic_state == "KNOWN"
    found = meant.assess(f"{faithful} They arrive by paper cheque [1].", context)
    assert (found.epistemic_state, [one.text for one in found.unsupported]) == ("UNCERTAIN", ["arrive by paper cheque"])


def test_a_semantic_store_never_answers_without_its_models(meant, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    monkeypatch.delitem(sys.modules, "riverbank.semantic.cross_encoders")
    with pytest.raises(MissingExtraError, match=r"pip install '\.\[local\]'$"):
        meant.rag_context("When are salaries transferred?")


@pytest.mark.parametrize("model", [RERANKING_MODEL, ANSWERING_MODEL])
def test_a_cross_encoder_gives_the_scores_that_transformers_does(model):
    question, texts = "when is payday?", [*PAGES.values(), "Café 東京 " * 20]
    folder = model_folder(model, SAFETENSORS, CONFIG)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    inputs = tokenizer([question] * 4, texts, padding=True, return_tensors="pt")
    with torch.inference_mode():
        expected = transformers.AutoModelForSequenceClassification.from_pretrained(folder)(**inputs).logits[:, 0]
    assert cross_encoder(model).scores(question, texts) == pytest.approx(expected.tolist(), abs=0.05)
