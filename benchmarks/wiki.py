"""Compiles the 2Wiki passages, a file each, with the general profile, and draws a sample of believed facts to label.

python benchmarks/wiki.py PATH/TO/2wiki/passages.jsonl [--seed N] [--db STORE]
"""

import argparse
import json
import random
import tempfile
import time
from pathlib import Path

import riverbank
from riverbank.model.status import BELIEVED
from riverbank.model.terms import RDF_TYPE
from riverbank.server import stop_server


def write_passages(passages: Path, folder: Path) -> None:
    folder.mkdir()
    for number, line in enumerate(passages.read_text(encoding="utf-8").splitlines()):
        passage = json.loads(line)
        (folder / f"{number:05}.md").write_text(f"# {passage['title']}\n\n{passage['text']}\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("passages", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--db")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, riverbank.connect(arguments.db or Path(scratch, "store")) as kb:
        folder = Path(scratch, "passages")
        write_passages(arguments.passages, folder)
        started = time.perf_counter()
        report = kb.compile(folder, profile="general")
        seconds = time.perf_counter() - started
        believed = [fact for fact in kb.facts(status=BELIEVED) if fact.predicate != RDF_TYPE and not fact.denied]
        for number, fact in enumerate(random.Random(arguments.seed).sample(believed, 100), 1):
            print(f"{number:3}. {fact.text}\n     {' '.join(fact.evidence[0].quote.split())}")
        print(f"{report.sources:,} sources in {seconds:.1f} s, {len(report.failures)} failed")
        print(f"{len(believed):,} believed facts besides types, {report.conflicts} conflicts, {report.facts}")
        stop_server(Path(scratch, "store"))


if __name__ == "__main__":
    main()
