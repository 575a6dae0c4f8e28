"""Sentence-level hedge detection on the BioScope abstracts.

    python benchmarks/hedges.py PATH/TO/bioscope/abstracts.jsonl [--errors]

Every other sentence of the file's second half is held out. The word lists are tuned on the rest, and --errors shows
only the mistakes there.
"""

import json
import sys
from pathlib import Path

from riverbank.text.hedges import is_speculative


def score(rows: list[dict]) -> tuple[float, float, float]:
    pairs = [(is_speculative(row["text"]), bool(row["speculation"])) for row in rows]
    right = sum(found and gold for found, gold in pairs)
    precision, recall = right / sum(found for found, _ in pairs), right / sum(gold for _, gold in pairs)
    return precision, recall, 2 * precision * recall / (precision + recall)


def split(path: Path) -> tuple[list[dict], list[dict]]:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    middle = len(rows) // 2
    return rows[:middle] + rows[middle::2], rows[middle + 1 :: 2]


if __name__ == "__main__":
    tuning, held_out = split(Path(sys.argv[1]))
    for row in tuning if "--errors" in sys.argv else ():
        if is_speculative(row["text"]) != bool(row["speculation"]):
            print("missed:" if row["speculation"] else "false: ", row["text"])
    for name, part in (("tuning", tuning), ("held out", held_out), ("all", tuning + held_out)):
        print("{:14} {:6,} sentences  precision {:.3f}  recall {:.3f}  F1 {:.3f}".format(name, len(part), *score(part)))
