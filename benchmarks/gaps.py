"""How well `coverage` tells answered questions from the others, and groups those that ask the same.

    python benchmarks/gaps.py pairs [--part dev|test] [--semantic]
    python benchmarks/gaps.py levels CASES.jsonl FOLDER [--semantic] [--store FOLDER]

The pairs in benchmarks/gaps/ and the cases in benchmarks/answers/ are model-labelled. `test` is held out: tune on `dev`
only. With --store the store is kept, so a second run compiles nothing.
"""

import argparse
import tempfile
import time
from collections import Counter
from contextlib import chdir
from pathlib import Path

from answers import holds, read_lines, share

import riverbank
from riverbank.check.gaps.grouping import group
from riverbank.check.gaps.question_files import tidied
from riverbank.server import stop_server


def pairs(part: str, *, semantic: bool) -> None:
    counts = Counter()
    for case in read_lines(Path(__file__).with_suffix("") / f"pairs.{part}.jsonl"):
        is_merged = len(group(case["questions"], by_meaning=semantic)) == 1
        counts.update([case["same"], (case["same"], is_merged)])
        if is_merged and not case["same"]:
            print("Wrongly merged:", *case["questions"])
    print("Merged, of the pairs that ask the same:", share(counts[True, True], counts[True]))
    print("Merged, of those that don't:", share(counts[False, True], counts[False]))


def levels(file: Path, documents: Path, store: Path, *, semantic: bool) -> None:
    cases = {tidied(case["question"]): case for case in read_lines(file) if "question" in case}
    try:
        with riverbank.connect(store) as kb:
            with chdir(documents.parent):
                kb.compile(documents.name, semantic=semantic)
            kb.drop_questions()
            started = time.perf_counter()
            asked = kb.coverage(list(cases)).asked
            print(f"{len(cases)} questions in {len(asked)} groups took {time.perf_counter() - started:.1f} s.")
    finally:
        stop_server(store)
    counts = Counter()
    for question in asked:
        for case in map(cases.get, question.wordings):
            counts.update([(question.level, bool(case["holds"]))])
            page = (documents.parent / question.path).read_text(encoding="utf-8") if question.path else ""
            counts["placed"] += holds(page, case["holds"])
    for level in ("uncovered", "partial", "covered"):
        print(f"{level}: {counts[level, False]} unanswerable, {counts[level, True]} answerable")
    answerable = sum(bool(case["holds"]) for case in cases.values())
    print("The nearest page holds the answer for", share(counts["placed"], answerable))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    measures = parser.add_subparsers(dest="measure", required=True)
    of_pairs, of_levels = measures.add_parser("pairs"), measures.add_parser("levels")
    of_pairs.add_argument("--part", choices=("dev", "test"), default="dev")
    of_levels.add_argument("cases", type=Path)
    of_levels.add_argument("documents", type=Path)
    of_levels.add_argument("--store", type=Path)
    for measure in (of_pairs, of_levels):
        measure.add_argument("--semantic", action="store_true")
    given = parser.parse_args()
    if given.measure == "pairs":
        pairs(given.part, semantic=given.semantic)
        return
    with tempfile.TemporaryDirectory() as scratch:
        store = (given.store or Path(scratch) / "store").resolve()
        levels(given.cases, given.documents.resolve(), store, semantic=given.semantic)


if __name__ == "__main__":
    main()
