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

import riverbank
from riverbank.check.score_extractors import comparable
from riverbank.server import stop_server
from riverbank.sources.examples import read_examples

GATE_TUNING = ("airport", "astronaut", "company", "food", "sportsteam")


def evaluations(folders: list[Path], keys: dict, replay: str | None = None) -> Iterator[riverbank.Evaluation]:
    with tempfile.TemporaryDirectory() as scratch:
        store, profile = Path(scratch) / "store", Path(scratch) / "profile.yaml"
        try:
            with riverbank.connect(store) as kb:
                for folder in folders:
                    profile.write_text(
                        json.dumps({"name": "bench", "ontology": [str(folder / "ontology.ttl")], **keys})
                    )
                    found = kb.evaluate(folder / "test.jsonl", profile=profile, replay=replay and folder / replay)
                    assert not found.failures, found.failures
                    yield found
        finally:
            stop_server(store)


def total(found: list[riverbank.Evaluation], name: str) -> float:
    return sum(getattr(one, name) for one in found)


def show(title: str, right: float, claimed: float, gold: float) -> None:
    figures = f"precision {right / claimed:.3f}  recall {right / gold:.3f}  F1 {2 * right / (claimed + gold):.3f}"
    print(f"{title:22} {right:5,} right of {claimed:5,}  {figures}")


def local(folders: list[Path]) -> None:
    found = list(evaluations(folders, {"extractors": ["local"]}))
    for title, part in (*((folder.name, [one]) for folder, one in zip(folders, found, strict=True)), ("all", found)):
        show(title, *(total(part, name) for name in ("right", "believed", "gold")))
    print(f"{total(found, 'examples') / total(found, 'seconds'):.1f} examples a second, with loading the models")
    for bands in zip(*(one.bands for one in found), strict=True):
        claims = total(bands, "claims")
        print(f"confidence from {bands[0].low}: {claims:5,} claims, precision {total(bands, 'right') / claims:.3f}")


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
