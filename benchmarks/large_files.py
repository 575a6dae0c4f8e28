"""Compiles one large file at a tenth of its size and in full, to show whether time and memory are linear.

python benchmarks/large_files.py PATH/TO/2wiki [--scale 1]

The document has 20 MB of 2Wiki's prose, with no heading and no line break. The table has 200,000 rows of three values.
"""

import argparse
import itertools
import tempfile
from pathlib import Path

from compiling import COMMAND, measured
from retrieval import common_words, read_lines, respelt

import riverbank
from riverbank.server import server_url, stop_server


def document(passages: list[dict], share: float) -> str:
    common, whole = common_words(passages), " ".join(" ".join(one["text"].split()) for one in passages)
    copies = itertools.islice(itertools.count(), int(20e6 * share) // len(whole) + 1)
    return " ".join(respelt(whole, copy, common) for copy in copies)[: int(20e6 * share)]


def table(_: list[dict], share: float) -> str:
    rows = (f"Firm{at},{1900 + at % 120},Town{at % 500},{at % 9000 + 1}\n" for at in range(int(200_000 * share)))
    return "Company,Founded,Headquarters,Employees\n" + "".join(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--scale", type=float, default=1)
    arguments = parser.parse_args()
    for (name, make), share in itertools.product({"a.md": document, "a.csv": table}.items(), (0.1, 1)):
        with tempfile.TemporaryDirectory() as scratch:
            file, store = Path(scratch, name), Path(scratch, "store")
            file.write_text(make(read_lines(arguments.data / "passages.jsonl"), share * arguments.scale), "utf-8")
            server_url(store)
            seconds, megabytes = measured(COMMAND, "compile", file, "--db", store)
            with riverbank.connect(store) as kb:
                facts = sum(kb.status().facts.values())
            stop_server(store)
            size = file.stat().st_size / 1e6
            print(f"{name}, {size:.1f} MB, {facts:,} facts: {seconds:.0f} s, {megabytes:,} MB of memory", flush=True)
