import json
from pathlib import Path

import pytest

from helpers import PREFIXES, SUPPLIERS, WITH_LLM
from riverbank import SourceError

GOLD = [
    {"id": "a", "text": "Acme is based in Oslo.", "triples": [["Acme_(company)", "city", "OSLO"]]},
    {"id": "b", "text": "Globex sits in Bergen.", "triples": [{"sub": "Globex", "rel": "city", "obj": "Bergen"}]},
    {"id": "c", "text": "Initech was founded in 1995 and is probably based in Turku.", "triples": []},
]


def write(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


def test_only_believed_claims_are_scored_and_no_fact_is_stored(kb, cli):
    Path("riverbank.yaml").write_text(SUPPLIERS)
    found = kb.evaluate(write("gold.jsonl", GOLD))
    assert (found.precision, found.recall, found.f1) == (0.5, 0.5, 0.5)
    assert [(one.example, one.object) for one in (*found.wrong, *found.missed)] == [("c", "1995"), ("b", "Bergen")]
    assert sum(band.claims for band in found.bands) == 3 and not kb.facts()
    assert "F1 0.500" in cli("evaluate", "gold.jsonl", "--mistakes").output


def test_a_model_is_paid_once_for_a_gold_file(kb, model):
    Path("riverbank.yaml").write_text(WITH_LLM)
    first, second = (kb.evaluate(write("gold.jsonl", GOLD)) for _ in range(2))
    assert (first.right, second.right, len(model.requests), second.usage.requests) == (1, 1, 3, 0)


def test_recorded_triples_are_replayed_through_the_gate_against_a_bare_ontology(kb):
    Path("firms.ttl").write_text(PREFIXES + "ex:city a owl:ObjectProperty .")
    recorded = [{"id": "b", "triples": [["Globex", "city", "Bergen"], ["Globex", "city", "Paris"]]}]
    found = kb.evaluate(write("gold.jsonl", GOLD), profile="firms.ttl", replay=write("recorded.jsonl", recorded))
    assert (found.believed, found.right) == (1, 1)


@pytest.mark.parametrize("line", ["{oops", '{"text": "Hi."}', '{"text": "Hi.", "triples": [["a", "b"]]}', "[]"])
def test_a_bad_line_is_named(kb, line):
    Path("gold.jsonl").write_text(json.dumps(GOLD[0]) + "\n" + line)
    with pytest.raises(SourceError, match=r"gold\.jsonl:2: "):
        kb.evaluate("gold.jsonl")
