"""The local extractor and the gate on the test sentences of Text2KGBench (DBpedia-WebNLG).

    python benchmarks/text2kg.py PATH/TO/text2kg local|gate

The local extractor is fitted on the train files. The gate was developed on the ontologies in GATE_TUNING, and is
reported on the others.
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from contradictions import scratch_store

import riverbank
from riverbank.check.score_extractors import comparable
from riverbank.model.status import BELIEVED
from riverbank.model.terms import RDF_TYPE
from riverbank.server import stop_server
from riverbank.sources.examples import read_examples

GATE_TUNING = ("airport", "astronaut", "company", "food", "sportsteam")
Found = tuple[str, tuple[str, ...], riverbank.Fact, riverbank.Evidence]


def evaluations(folders: list[Path], keys: dict, replay: str) -> Iterator[riverbank.Evaluation]:
    with tempfile.TemporaryDirectory() as scratch:
        store, profile = Path(scratch) / "store", Path(scratch) / "profile.yaml"
        try:
            with riverbank.connect(store) as kb:
                for folder in folders:
                    profile.write_text(
                        json.dumps({"name": "bench", "ontology": [str(folder / "ontology.ttl")], **keys})
                    )
                    found = kb.evaluate(folder / "test.jsonl", profile=profile, replay=folder / replay)
                    assert not found.failures, found.failures
                    yield found
        finally:
            stop_server(store)


def total(found: list[riverbank.Evaluation], name: str) -> float:
    return sum(getattr(one, name) for one in found)


def show(title: str, right: float, claimed: float, gold: float) -> None:
    figures = (
        f"precision {right / max(claimed, 1):.3f}  recall {right / gold:.3f}  F1 {2 * right / (claimed + gold):.3f}"
    )
    print(f"{title:22} {right:5,} right of {claimed:5,}  {figures}")


def facts_read_back(kb: riverbank.KnowledgeBase) -> Iterator[Found]:
    """Yields each piece of evidence, after its file's name, its triple and its fact."""
    for fact in kb.facts(status=[*BELIEVED, "predicted", "disputed"]):
        triple = comparable((fact.subject_label, fact.predicate_label, fact.object_label))
        for piece in fact.evidence if fact.predicate != RDF_TYPE and not fact.denied else ():
            yield Path(piece.path).stem, triple, fact, piece


def compiled(folder: Path) -> Iterator[Found]:
    """Compiles an ontology's texts into one store, a file each."""
    with scratch_store() as (kb, texts):
        texts.mkdir()
        for number, one in enumerate(read_examples(folder / "test.jsonl")):
            (texts / f"{number}.md").write_text(one.text, encoding="utf-8")
        report = kb.compile(texts, profile=folder / "ontology.ttl", extractor="local")
        assert not report.failures, report.failures
        yield from facts_read_back(kb)


def local(folders: list[Path]) -> None:
    """A fact counts once for each text that is evidence for it. --errors shows the believed ones that miss the gold."""
    claims, golden = {}, 0
    for folder in folders:
        examples = read_examples(folder / "test.jsonl")
        gold = {(str(at), comparable(triple)) for at, one in enumerate(examples) for triple in one.triples}
        golden += len(gold)
        for text, triple, fact, piece in compiled(folder):
            claims[folder, text, triple] = (text, triple) in gold, fact.status in BELIEVED, piece.score
            if "--errors" in sys.argv and fact.status in BELIEVED and (text, triple) not in gold:
                print(f"{fact.text}\n    {examples[int(text)].text}")
    parts = {"believed": [one for one in claims.values() if one[1]], "with predicted": list(claims.values())}
    for low, high in ((0.9, 2), (0.7, 0.9), (0.5, 0.7), (0, 0.5)):
        parts[f"score from {low}"] = [one for one in claims.values() if low <= one[2] < high]
    for title, part in parts.items():
        show(title, sum(one[0] for one in part), len(part), golden)


def gate(folders: list[Path]) -> None:
    right = claimed = 0
    for folder in folders:
        gold = {one.id: set(map(comparable, one.triples)) for one in read_examples(folder / "test.jsonl")}
        for one in read_examples(folder / "vicuna-13b.jsonl", with_text=False):
            recorded = set(map(comparable, one.triples))
            right, claimed = right + len(recorded & gold[one.id]), claimed + len(recorded)
    for title, keys in (("gate", {}), ("gate with entailment", {"gate": {"entailment": True}})):
        found = list(evaluations(folders, keys, "vicuna-13b.jsonl"))
        if not keys:
            show("as recorded", right, claimed, total(found, "gold"))
        show(title, *(total(found, name) for name in ("right", "believed", "gold")))
        print(f"{'':22} {total(found, 'right') / right:.3f} as many right ones as were recorded")


if __name__ == "__main__":
    every = sorted(path.parent for path in Path(sys.argv[1]).resolve().glob("*/ontology.ttl"))
    if sys.argv[2] == "local":
        local(every)
    else:
        gate([folder for folder in every if (folder.name in GATE_TUNING) == ("--tuning" in sys.argv)])
