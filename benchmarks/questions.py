"""Puts the model-written questions in questions/ to `ask`, with no model, and to `rag_context()`.

python benchmarks/questions.py PATH/TO/data [--work FOLDER]

The data folder holds 2wiki/, runbooks/, decisions/ and rfc/. --work is as for retrieval.py, and may be the same folder.
"""

import argparse
import statistics
import tempfile
from collections import Counter
from pathlib import Path

from rank_bm25 import BM25Okapi
from retrieval import read_lines, tokens, write_corpus

import riverbank
from riverbank.server import stop_server
from riverbank.sources.decode import read_text
from riverbank.sources.parse import parse

QUESTIONS = Path(__file__).with_suffix("")
PROFILES = {"runbooks": "procedural", "decisions": "decisions", "rfc": "policy"}


def states(stores: dict[str, riverbank.KnowledgeBase]) -> None:
    counts = Counter()
    for one in read_lines(QUESTIONS / "states.jsonl"):
        counts[one["answerable"], stores[one["corpus"]].ask(one["question"], use_model=False).epistemic_state] += 1
    for answerable, name in ((True, "A believed fact answers"), (False, "Nothing answers")):
        print(
            f"{name}:", ", ".join(f"{counts[answerable, state]} {state}" for state in ("KNOWN", "UNCERTAIN", "UNKNOWN"))
        )


def recall(kb: riverbank.KnowledgeBase, data: Path) -> None:
    """Of files, among the first five passages. BM25 ranks the same fragments, with their titles and headings."""
    files = [path for folder in PROFILES for path in sorted((data / folder).rglob("*")) if path.is_file()]
    documents = {str(path): parse(path.name, read_text(path)) for path in files}
    fragments = [
        (path, f"{one.topic} {part.headings} {part.text}") for path, one in documents.items() for part in one.fragments
    ]
    bm25 = BM25Okapi([tokens(text) for _, text in fragments])
    searches = {
        "riverbank": lambda question: [one.path for one in kb.rag_context(question).passages[:5]],
        "rank-bm25": lambda question: [path for path, _ in bm25.get_top_n(tokens(question), fragments, 5)],
    }
    for name, search in searches.items():
        shares = []
        for one in read_lines(QUESTIONS / "documents.jsonl"):
            found = search(one["question"])
            shares.append(statistics.mean(any(path.endswith(gold) for path in found) for gold in one["gold"]))
        print(f"{name} on the documents: recall@5 {statistics.mean(shares):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = arguments.work or Path(scratch)
        work.mkdir(exist_ok=True)
        write_corpus(read_lines(arguments.data / "2wiki" / "passages.jsonl"), work / "passages", titles=True, copies=1)
        with riverbank.connect(work / "store") as wiki, riverbank.connect(work / "documents") as documents:
            wiki.compile(work / "passages", profile="general")
            for folder, profile in PROFILES.items():
                documents.compile(arguments.data / folder, profile=profile)
            states({"2wiki": wiki, "documents": documents})
            recall(documents, arguments.data)
        for name in ("store", "documents"):
            stop_server(work / name)


if __name__ == "__main__":
    main()
