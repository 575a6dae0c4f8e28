import asyncio
import json
import logging
import subprocess
import sys
from dataclasses import dataclass

import pytest
from pydantic import BaseModel, ValidationError
from pydantic_ai import Agent, PromptedOutput

from riverbank import Status
from riverbank.confidence import (
    BasisEnum,
    Confidence,
    DataAnalysisBasis,
    DecisionBasis,
    GeneralKnowledgeBasis,
    Level,
    check_all,
    confidence_instructions,
    confidence_output_validator,
    describe,
    tone,
)


class Finding(BaseModel):
    text: str = ""
    confidence: Confidence[DataAnalysisBasis]


class Lab(BasisEnum):
    ASSAY = "assay"
    HUNCH = "hunch"
    __fallback__ = "hunch"
    __terms__ = {"assay": ("It was measured.", "strong"), "hunch": ("It feels right.", "weak")}


def stated(level, basis="computed", **more):
    return Finding(confidence={"level": level, "basis": basis, **more})


@pytest.mark.parametrize(
    ("written", "level"),
    [
        ("High", "HIGH"),
        (" speculative", "SPECULATIVE"),
        (0.8, "HIGH"),
        ("0.79", "MEDIUM"),
        (0.5, "MEDIUM"),
        (0.49, "LOW"),
        ("85%", "HIGH"),
    ],
)
def test_a_level_is_read_leniently(written, level):
    assert stated(written).confidence.level == level


@pytest.mark.parametrize("written", ["sure", -1, 101, float("nan"), None, True])
def test_what_is_no_level_is_refused(written):
    with pytest.raises(ValidationError, match="HIGH, MEDIUM"):
        stated(written)


def test_an_invented_basis_becomes_the_fallback_with_a_warning(caplog):
    assert stated("LOW", "Query Result").confidence.basis is DataAnalysisBasis.QUERY_RESULT and not caplog.records
    assert (
        Finding.model_validate_json('{"confidence": {"level": 1, "basis": "tea leaves"}}').confidence.basis
        == "assumption"
    )
    assert [(one.levelno, "tea leaves" in one.message) for one in caplog.records] == [(logging.WARNING, True)]


def test_users_add_basis_sets_of_their_own():
    mine = Confidence[Lab](level="high", basis="tarot", type="factual", evidence="a note")
    assert (mine.basis, mine.type, mine.evidence) == (Lab.HUNCH, "FACTUAL", ["a note"])
    assert [one.rule for one in check_all(mine)] == ["high_on_weak_basis"]
    assert Confidence[Lab].model_json_schema()["$defs"]["Lab"]["enum"] == ["assay", "hunch"]
    assert Confidence[Lab].model_validate_json(mine.model_dump_json()) == mine
    with pytest.raises(TypeError, match="__terms__"):

        class Bare(BasisEnum):
            GUESS = "guess"
            __fallback__ = "guess"


def test_every_confidence_is_checked_at_any_depth():
    @dataclass
    class Report:
        parts: dict

    fine = [stated("HIGH"), stated("SPECULATIVE", "assumption", reasoning="An idea.")]
    bad = (stated("HIGH", "assumption"), stated("SPECULATIVE", reasoning="An idea."), stated("LOW", reasoning=" "))
    assert [(one.path, one.rule) for one in check_all(Report({"fine": fine, "bad": bad}))] == [
        ("parts['bad'][0].confidence", "high_on_weak_basis"),
        ("parts['bad'][1].confidence", "speculative_on_strong_basis"),
        ("parts['bad'][2].confidence", "no_reasoning"),
    ]


def test_the_validator_sends_problems_back_to_the_model(model):
    replies = iter([stated("HIGH", "assumption"), stated("HIGH").model_copy(update={"text": "Sales rose."})])
    model.script = lambda _: next(replies).model_dump_json()
    agent = Agent("openai-chat:small", output_type=PromptedOutput(Finding))
    agent.output_validator(confidence_output_validator(lambda output: None if output.text else "The text is empty."))

    async def run():
        async with agent:
            return await agent.run("Did sales rise?")

    assert asyncio.run(run()).output.text == "Sales rose."
    assert "weak basis assumption" in model.requests[1].prompt and "The text is empty." in model.requests[1].prompt


def test_every_term_has_words_for_a_model_and_for_a_reader():
    text = confidence_instructions(DecisionBasis)
    assert all(one in text and describe(one) in text for one in (*Level, *DecisionBasis))
    assert "user's language" in confidence_instructions(Lab, localized=True) and "user's language" not in text
    assert describe("Documented fact") == GeneralKnowledgeBasis.DOCUMENTED_FACT.description
    assert describe(Status.SPECULATIVE) != describe(Level.SPECULATIVE)
    assert [tone(one) for one in Level] == ["positive", "neutral", "caution", "warning"]


def test_it_is_usable_with_no_database_driver():
    code = "import sys, riverbank.confidence; print({'psycopg', 'rdflib', 'pydantic_ai'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_taxonomy_has_every_value_that_the_database_allows(cli, sql):
    taxonomy = cli("taxonomy").json()
    vocabularies = [{term["value"] for term in terms} for terms in taxonomy.values()]
    for name in ("status", "modality", "attribution", "stated_level", "grade", "absence_kind"):
        assert {value for (value,) in sql.execute(f"SELECT unnest(enum_range(NULL::{name}))::text")} in vocabularies
    module = cli("taxonomy", "--format", "typescript").output
    for name, terms in taxonomy.items():
        assert f"export const {name}Schema = z.enum({json.dumps([one['value'] for one in terms])});" in module
