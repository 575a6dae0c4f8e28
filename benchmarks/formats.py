"""Whether a compile reads small documents in twelve formats and dialects as a reader does.

    python benchmarks/formats.py [dev|test] [--errors]

Each case in formats/ lists sentences that must be believed, sentences that must not be, and markup that must be in no
statement or name. A model wrote and labelled the cases without seeing the parsers. `test` is held out, and --errors
shows only the mistakes on `dev`.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from contradictions import read_lines, scratch_store

from riverbank.model.status import BELIEVED


def words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.lower()))


def faults(cases: list[dict]) -> dict[str, list[str]]:
    with scratch_store() as (kb, folder):
        for case in cases:
            (folder / case["id"]).mkdir(parents=True)
            (folder / case["id"] / case["file"]).write_text(case["text"], encoding="utf-8")
        kb.compile(folder)
        believed = [
            (one.text, piece.path) for one in kb.statements() if one.status in BELIEVED for piece in one.evidence
        ]
        names = [(one.subject_label, piece.path) for one in kb.facts() for piece in one.evidence]
    found = {}
    for case in cases:
        said, named = ([text for text, path in pairs if f"/{case['id']}/" in path] for pairs in (believed, names))
        found[case["id"]] = [
            *(f"missed: {one}" for one in case["believed"] if not any(words(one) in words(text) for text in said)),
            *(f"believed: {one}" for one in case["unbelieved"] if any(words(one) in words(text) for text in said)),
            *(f"markup: {one}" for one in case["markup"] if any(one in text for text in said + named)),
        ]
    return found


if __name__ == "__main__":
    part = "test" if "test" in sys.argv else "dev"
    cases = read_lines(Path(__file__).with_name("formats") / f"cases.{part}.jsonl")
    found = faults(cases)
    for name, own in found.items() if "--errors" in sys.argv and part == "dev" else ():
        print(*(f"{name}  {one}\n" for one in own), sep="", end="")
    counts = Counter(one.partition(":")[0] for own in found.values() for one in own)
    print(f"{part}: {sum(not own for own in found.values())} of {len(cases)} cases are right")
    for fault, key in (("missed", "believed"), ("believed", "unbelieved"), ("markup", "markup")):
        print(f"  {fault}: {counts[fault]} of {sum(len(case[key]) for case in cases)}")
