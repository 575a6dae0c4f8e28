"""Times this checkout beside another release and beside LlamaIndex. The releases take turns, and medians are shown."""

import argparse
import json
import shutil
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

import psutil
import psycopg

from benchmarks.speed.corpus import Corpus
from benchmarks.speed.processes import Release, Run, release_at, this_release
from benchmarks.speed.tables import duration, print_header, print_row

ROWS = ("compile", "warm", "shell", "semantic", "llama-index")
WARM_CALLS = Path(__file__).with_name("warm_calls.py")
COMMANDS_A_ROUND = 3
QUERY = "SELECT ?text { [] pgc:text ?text } LIMIT 10"


def megabytes(size: float) -> str:
    return f"{size:.0f} MB"


class Comparison:
    def __init__(self, releases: Sequence[Release], corpus: Corpus, work: Path, rounds: int) -> None:
        self._releases, self._corpus, self._work, self._rounds = releases, corpus, work, rounds
        self._cases = work / "cases.json"
        self._cases.write_text(json.dumps({"questions": corpus.questions, "claims": corpus.claims}))
        self._used: dict[Path, Release] = {}
        # This checkout's figures with --semantic, for LlamaIndex's table.
        self._semantic_compile: float | None = None
        self._semantic_context: float | None = None

    def stop_servers(self) -> None:
        for store, release in self._used.items():
            release.riverbank(store, "db", "stop")

    def _store(self, release: Release, *flags: str) -> Path:
        store = self._work / "-".join(("store", release.name.replace(" ", "-"), *(flag[2:] for flag in flags)))
        self._used[store] = release
        return store

    def _first_compile(self, release: Release, *flags: str, memory_every: float | None = None) -> Run:
        """The whole command, on an empty store whose server is up."""
        store = self._store(release, *flags)
        release.riverbank(store, "db", "stop")
        shutil.rmtree(store, ignore_errors=True)
        release.riverbank(store, "status")
        with psycopg.connect(release.riverbank(store, "db", "url").output.strip()) as connection:
            server = psutil.Process(connection.info.backend_pid).parent()
        compiling = ("compile", self._corpus.folder.name, *flags)
        return release.riverbank(store, *compiling, memory_every=memory_every, server=server)

    def _compiled(self, release: Release) -> Path:
        release.riverbank(store := self._store(release), "compile", self._corpus.folder.name)
        return store

    def _print(self, name: str, figures: Sequence[float], shown: Callable[[float], str] = duration) -> None:
        ratios = [f"{figures[0] / other:.2f}" if other else "" for other in figures[1:]]
        print_row(name, *map(shown, figures), *ratios)

    def _print_memory(self, runs: Sequence[Run]) -> None:
        self._print("its peak memory", [run.peak for run in runs], megabytes)
        self._print("PostgreSQL's peak memory", [run.server_peak for run in runs], megabytes)

    def _print_warm_calls(self, stores: Sequence[Path], rounds: int, label: str) -> dict[str, float]:
        times = defaultdict(lambda: [[] for _ in self._releases])
        for _ in range(rounds):
            for column, (release, store) in enumerate(zip(self._releases, stores, strict=True)):
                output = release.python(WARM_CALLS, self._cases, "riverbank", store).output
                for name, seconds in json.loads(output).items():
                    times[name][column] += seconds
        for name, columns in times.items():
            self._print(f"Warm {name}{label}", list(map(median, columns)))
        return {name: median(columns[0]) for name, columns in times.items()}

    def compile(self) -> None:
        rounds = [[self._first_compile(release).seconds for release in self._releases] for _ in range(self._rounds)]
        self._print("First compile, no models", list(map(median, zip(*rounds, strict=True))))
        self._print_memory([self._first_compile(release, memory_every=0.05) for release in self._releases])

    def warm(self) -> None:
        self._print_warm_calls(list(map(self._compiled, self._releases)), self._rounds, "")

    def shell(self) -> None:
        stores = {release: self._compiled(release) for release in self._releases}
        cases = list(zip(self._corpus.questions, self._corpus.claims, strict=True))[: self._rounds * COMMANDS_A_ROUND]
        commands = {
            "context": [[question] for question, _ in cases],
            "ask": [[question] for question, _ in cases],
            "check": [[claim] for _, claim in cases],
            "query": [[QUERY] for _ in cases],
            "explain-conflict": [[] for _ in cases],
        }
        for name, inputs in commands.items():
            statuses = (0, 1) if name == "check" else (0,)
            runs = [
                [release.riverbank(store, name, *given, statuses=statuses).seconds for release, store in stores.items()]
                for given in inputs
            ]
            self._print(f"`riverbank {name}`", list(map(median, zip(*runs, strict=True))))

    def semantic(self) -> None:
        runs = [self._first_compile(release, "--semantic", memory_every=1) for release in self._releases]
        self._print("First compile, `--semantic`", [run.seconds for run in runs])
        self._print_memory(runs)
        stores = [self._store(release, "--semantic") for release in self._releases]
        self._semantic_compile = runs[0].seconds
        self._semantic_context = self._print_warm_calls(stores, 1, ", `--semantic`")["rag_context(), new input"]

    def llama_index(self, model: str | None) -> None:
        arguments = (WARM_CALLS, self._cases, "llama-index", self._corpus.folder, *filter(None, [model]))
        run = self._releases[0].python(*arguments, memory_every=1)
        found = json.loads(run.output.splitlines()[-1])
        print_header(f"LlamaIndex with {found['model']}, {found['chunks']:,} chunks", "`--semantic`", "Ratio")
        rows = (
            ("Ingestion, with the models loaded", found["ingestion"], self._semantic_compile),
            ("Ingestion, from the process's start", found["loading"] + found["ingestion"], self._semantic_compile),
            ("A question", median(found["questions"]), self._semantic_context),
        )
        for name, theirs, ours in rows:
            print_row(name, duration(theirs), *((duration(ours), f"{ours / theirs:.2f}") if ours else ("", "")))
        print_row("Peak memory", megabytes(run.peak), "", "")


def run(arguments: argparse.Namespace, corpus: Corpus, work: Path) -> None:
    releases = [this_release(work), *([release_at(arguments.against, work)] if arguments.against else [])]
    comparison = Comparison(releases, corpus, work, arguments.rounds)
    print(f"{len(list(corpus.folder.rglob('*.md'))):,} pages, {psutil.cpu_count()} cores")
    print_header(*(release.name for release in releases), *("Ratio" for _ in releases[1:]))
    try:
        for measure in (comparison.compile, comparison.warm, comparison.shell, comparison.semantic):
            if measure.__name__ in arguments.rows:
                measure()
    finally:
        comparison.stop_servers()
    if "llama-index" in arguments.rows:
        for model in arguments.embedding_model:
            comparison.llama_index(model)
