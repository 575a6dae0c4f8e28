"""Times a whole `riverbank compile` with `rules`, beside rdflib's parse of the graph that it makes.

    python benchmarks/compiling.py PATH/TO/2wiki [--sizes 1000 10000 100000] [--rdflib-up-to 10000] [--work FOLDER]

The documents are 2Wiki's passages in a shuffled order, and then copies with other names: see retrieval.py. The time
runs from the command's start to its end, on an empty store whose server is up. Memory is the sum of the peaks of the
compile's processes, without PostgreSQL's. It needs Linux.
"""

import argparse
import itertools
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psycopg
from retrieval import common_words, read_lines, respelt

import riverbank
from riverbank.server import server_url, stop_server

COMMAND = str(Path(sys.executable).with_name("riverbank"))
PARSE = (
    "import rdflib, sys, time; t = time.time(); g = rdflib.Graph().parse(sys.argv[1]); print(time.time() - t, len(g))"
)


def measured(*command: object) -> tuple[float, int]:
    """Seconds, and megabytes."""
    started, peaks = time.perf_counter(), {}
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        while True:
            with suppress(OSError, TypeError):
                children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
                for pid in (str(process.pid), *children):
                    peaks[pid] = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
            with suppress(subprocess.TimeoutExpired):
                assert process.wait(0.2) == 0
                return time.perf_counter() - started, sum(peaks.values()) // 1000


def start_time(*command: str) -> float:
    def once() -> float:
        started = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(15))


def measure(passages: list[dict], size: int, work: Path, *, with_rdflib: bool) -> None:
    folder, store, common = work / "documents", work / "store", common_words(passages)
    copies = ((copy, one) for copy in itertools.count() for one in passages)
    for number, (copy, passage) in enumerate(itertools.islice(copies, size)):
        (file := folder / f"{number // 1000}" / f"{number}.md").parent.mkdir(parents=True, exist_ok=True)
        file.write_text(respelt(f"# {passage['title']}\n\n{passage['text']}\n", copy, common), encoding="utf-8")
    url = server_url(store)
    seconds, megabytes = measured(COMMAND, "compile", folder, "--db", store)
    again, _ = measured(COMMAND, "compile", folder, "--db", store)
    with riverbank.connect(store) as kb, psycopg.connect(url) as connection:
        facts = sum(kb.status().facts.values())
        (stored,) = connection.execute("SELECT pg_database_size(current_database()) / 1000000").fetchone()
        print(f"{size:,} documents, {facts:,} facts: {seconds:.1f} s, {megabytes} MB of memory, {stored} MB stored")
        print(f"  with no change: {again:.1f} s", flush=True)
        for name in ("export.nt", "export.ttl") if with_rdflib else ():
            kb.export(work / name)
            parsed, triples = subprocess.check_output([sys.executable, "-c", PARSE, work / name]).split()
            print(f"  rdflib parses the {int(triples):,} triples of {name} in {float(parsed):.1f} s", flush=True)
    stop_server(store)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--rdflib-up-to", type=int, default=10_000)
    parser.add_argument("--work", type=Path)
    arguments = parser.parse_args()
    ours, bare = start_time(COMMAND, "--help"), start_time(sys.executable, "-c", "import click")
    print(f"--help: {ours * 1000:.0f} ms, or {ours / bare:.1f} times a Python that imports click")
    shuffled = read_lines(arguments.data / "passages.jsonl")
    random.Random(1).shuffle(shuffled)
    with tempfile.TemporaryDirectory() as scratch:
        for wanted in arguments.sizes:
            place = (arguments.work or Path(scratch)) / str(wanted)
            measure(shuffled, wanted, place, with_rdflib=wanted <= arguments.rdflib_up_to)
