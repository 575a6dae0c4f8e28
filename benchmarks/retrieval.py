"""Measures `rag_context()` on the 2Wiki passages, a file each, beside rank-bm25.

python benchmarks/retrieval.py PATH/TO/2wiki [--no-titles] [--copies 10] [--work FOLDER] [--rounds 5]

It asks the data set's questions, and the model-written ones of benchmarks/questions/multihop.test.jsonl. Those are also
asked with each relation renamed to one that no profile has, which leaves the passages that are needed the same.

Each further copy of the corpus has its capitalised words respelt, so it has other names among the same common words.
With --work the files and the store are kept, and a second run compiles nothing.
"""

import argparse
import json
import re
import statistics
import string
import tempfile
import time
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path

from rank_bm25 import BM25Okapi

import riverbank
from riverbank.server import stop_server

OURS = Path(__file__).parent / "questions" / "multihop.test.jsonl"
UNLISTED = {
    **{"director": "maker", "directed": "made", "performer": "artist", "composer": "musician", "born": "raised"},
    **{"father": "godfather", "mother": "godmother", "husband": "suitor", "wife": "fiancee", "spouse": "companion"},
    **{"birth": "schooling", "death": "retirement", "die": "teach", "died": "retired", "nationality": "religion"},
}


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def tokens(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def respelt(text: str, copy: int, common: set[str]) -> str:
    letters = string.ascii_lowercase
    shift = str.maketrans(letters, letters[copy:] + letters[:copy])
    return re.sub(r"\b[A-Z][a-z]+", lambda word: word[0] if word[0] in common else word[0].translate(shift), text)


def common_words(passages: list[dict]) -> set[str]:
    counts = Counter(word for one in passages for word in set(re.findall(r"\b[A-Z][a-z]+", one["text"])))
    return {word for word, count in counts.items() if count > len(passages) // 50}


def write_corpus(passages: list[dict], folder: Path, *, titles: bool, copies: int) -> None:
    common = common_words(passages)
    folder.mkdir(exist_ok=True)
    for copy in range(copies):
        for number, passage in enumerate(passages, copy * len(passages)):
            text = f"# {passage['title']}\n\n" * titles + f"{passage['text']}\n"
            (folder / f"{number:05}.md").write_text(respelt(text, copy, common), encoding="utf-8")


def recall(found: list[int], passages: list[dict], gold: list[str]) -> float:
    return len({passages[number]["title"] for number in found if number < len(passages)} & set(gold)) / len(gold)


def reworded(case: dict) -> dict:
    return case | {"question": re.sub(r"\b[a-z]+", lambda word: UNLISTED.get(word[0], word[0]), case["question"])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--no-titles", dest="titles", action="store_false")
    parser.add_argument("--copies", type=int, default=1, choices=range(1, 27), metavar="N")
    parser.add_argument("--work", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    passages, questions = (read_lines(arguments.data / f"{name}.jsonl") for name in ("passages", "questions"))
    ours = read_lines(OURS)
    sets = {"2Wiki's": questions, "model-written": ours, "with unlisted relations": list(map(reworded, ours))}
    bm25 = BM25Okapi([tokens(f"{one['title']} " * arguments.titles + one["text"]) for one in passages])
    with tempfile.TemporaryDirectory() as scratch:
        work = arguments.work or Path(scratch)
        work.mkdir(exist_ok=True)
        write_corpus(passages, work / "passages", titles=arguments.titles, copies=arguments.copies)
        with riverbank.connect(work / "store") as kb:
            report = kb.compile(work / "passages", profile="general")
            searches = {
                f"riverbank, {report.sources:,} files": lambda question: [
                    int(Path(one.path).stem) for one in kb.rag_context(question).passages[:5]
                ],
                f"rank-bm25, {len(passages):,} files": lambda question: bm25.get_top_n(
                    tokens(question), range(len(passages)), 5
                ),
            }
            times, recalls = defaultdict(list), defaultdict(list)
            for _ in range(arguments.rounds):
                for (name, search), (kind, cases) in product(searches.items(), sets.items()):
                    for question in cases:
                        started = time.perf_counter()
                        found = search(question["question"])
                        times[name].append(time.perf_counter() - started)
                        recalls[name, kind].append(recall(found, passages, question["gold_titles"]))
        stop_server(work / "store")
    for name in searches:
        median = statistics.median(times[name]) * 1000
        found = ", ".join(f"{statistics.mean(recalls[name, kind]):.3f} on {len(sets[kind])} {kind}" for kind in sets)
        print(f"{name}: recall@5 {found}; median {median:.1f} ms")


if __name__ == "__main__":
    main()
