"""What a reader's view costs and finds, in a handbook whose pages are spread over 50 groups.

    python benchmarks/readers.py DATA [--keep STORE]

Three pages in four of `guidebook` are restricted, each to one or two groups. The owner and three readers are asked the
same questions in turn. A reader's recall is compared with that of a store compiled from just their pages.
"""

import argparse
import json
import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import riverbank
from riverbank.server import stop_server

GROUPS = [f"group{number}" for number in range(50)]
READERS = {"no group": [], "5 groups": GROUPS[:5], "50 groups": GROUPS}
CASES = Path(__file__).parent / "answers" / "guidebook.test.jsonl"
QUERY = "SELECT ?text { ?s pgc:text ?text ; pgc:hasEvidence/pgc:fromFragment/pgc:fromSource ?source }"


def restrict(folder: Path) -> dict[Path, list[str]]:
    chance, pages = random.Random(0), sorted(folder.rglob("*.md"))
    readers = {page: chance.sample(GROUPS, chance.choice((1, 2))) for page in pages if chance.random() < 0.75}
    rules = [{"match": page.relative_to(folder.parent).as_posix(), "readers": own} for page, own in readers.items()]
    (folder / "riverbank.yaml").write_text(json.dumps({"name": "handbook", "extends": "general", "sources": rules}))
    return readers


def compare(
    title: str, views: dict[str, riverbank.KnowledgeBase], work: Callable[..., object], inputs: list[str]
) -> None:
    times: dict[str, list[float]] = {name: [] for name in views}
    for given in inputs:
        for name, view in random.sample(list(views.items()), len(views)):
            work(view, given)  # so that the view which comes first doesn't warm the caches for the others
            started = time.perf_counter()
            work(view, given)
            times[name].append(time.perf_counter() - started)
    medians = {name: statistics.median(own) for name, own in times.items()}
    print(
        title,
        *(f"{name} {took * 1000:.1f} ms ({took / medians['owner']:.2f})" for name, took in medians.items()),
        sep="; ",
    )


def found(view: riverbank.KnowledgeBase, cases: list[dict]) -> int:
    return sum(any(words in view.rag_context(case["question"]).text for words in case["holds"]) for case in cases)


def measure(data: Path, scratch: Path, store: Path) -> None:
    cases = [case for case in map(json.loads, CASES.read_text().splitlines()) if "question" in case]
    folder = shutil.copytree(data / "guidebook", scratch / "guidebook")
    readers = restrict(folder)
    with riverbank.connect(store) as kb:
        started = time.perf_counter()
        kb.compile(folder)
        print(f"{len(readers)} restricted pages; compile {time.perf_counter() - started:.1f} s")
        views = {"owner": kb} | {name: kb.as_reader(groups) for name, groups in READERS.items()}
        questions = [case["question"] for case in cases]
        compare("context", views, riverbank.KnowledgeBase.rag_context, questions)
        compare("SPARQL", views, lambda view, query: len(view.query(query)), [QUERY] * 5)
        answerable = [case for case in cases if case["holds"]]
        among_all = found(views["5 groups"], answerable)
    for page in (page for page, own in readers.items() if set(own).isdisjoint(READERS["5 groups"])):
        page.unlink()
    (folder / "riverbank.yaml").unlink()
    with riverbank.connect(scratch / "alone") as alone:
        alone.compile(folder)
        print(f"answers found with 5 groups: {among_all}; in a store of just their pages: {found(alone, answerable)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the store")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        try:
            measure(arguments.data, scratch, arguments.keep or scratch / "store")
        finally:
            for name in ("store", "alone"):
                stop_server(scratch / name)
