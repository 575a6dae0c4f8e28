"""How well a compile tells hedged sentences from others, on the BioScope abstracts.

    python benchmarks/hedges.py PATH/TO/bioscope/abstracts.jsonl [--errors]

Each sentence is a paragraph of a page, and counts as found if any of its statements is `speculative`. Every other
sentence of the file's second half is held out. The word lists are tuned on the rest, and --errors shows only the
mistakes there.
"""

import sys
from pathlib import Path

from contradictions import read_lines, scratch_store

SENTENCES_A_PAGE = 100


def speculative_among(sentences: list[str]) -> set[int]:
    with scratch_store() as (kb, folder):
        folder.mkdir()
        for start in range(0, len(sentences), SENTENCES_A_PAGE):
            (folder / f"{start}.md").write_text("\n\n".join(sentences[start : start + SENTENCES_A_PAGE]) + "\n")
        kb.compile(folder)
        pieces = (piece for one in kb.statements(status="speculative") for piece in one.evidence)
        return {int(Path(piece.path).stem) + piece.line // 2 for piece in pieces}


def score(found: set[int], gold: set[int]) -> tuple[float, float, float]:
    right = len(found & gold)
    return right / len(found), right / len(gold), 2 * right / (len(found) + len(gold))


if __name__ == "__main__":
    rows = read_lines(Path(sys.argv[1]))
    found = speculative_among([row["text"] for row in rows])
    gold = {at for at, row in enumerate(rows) if row["speculation"]}
    everything, held_out = set(range(len(rows))), set(range(len(rows) // 2 + 1, len(rows), 2))
    for at in sorted((found ^ gold) - held_out) if "--errors" in sys.argv else ():
        print("missed:" if at in gold else "false: ", rows[at]["text"])
    for name, part in (("tuning", everything - held_out), ("held out", held_out), ("all", everything)):
        figures = score(found & part, gold & part)
        print("{:14} {:6,} sentences  precision {:.3f}  recall {:.3f}  F1 {:.3f}".format(name, len(part), *figures))
