"""Kills a compile, a helper, a worker or PostgreSQL at random moments, and checks what the next compile reaches.

python benchmarks/faults.py [--rounds 100] [--seed 1] [--disk]

Each round edits some documents, starts one or two compiles and a review beside them, and strikes while they run.
Then the store must equal one that had the same edits and verdicts and no fault, and a model must not be asked again for
anything that was saved. A `semantic` round kills a compile that embeds and judges, and needs the `local` extra.
tests/compiler/test_interruptions.py strikes at counted steps instead, which finds narrow windows and can be replayed.
--disk fills a small file system, which only root can mount. It needs Linux.
"""

import argparse
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

import psycopg

import riverbank
from riverbank.server import server_url, stop_server

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from helpers import SUPPLIERS
from scripted_server import ScriptedServer, faithful

FAULTS = ("compile", "ctrl-c", "helper", "worker", "postmaster", "backend", "two compiles", "semantic")
FIRMS = 30
TOPICS = ("books", "a desk", "travel", "a gym", "a phone", "coffee", "courses", "parking", "a bicycle", "headphones")
WORDINGS = ("We give each employee ${1} a year for {0}.", "Your annual allowance for {0} is ${1}.")
# Enough for a compile to use its helpers.
PADDING = "\n```\n" + "log line\n" * 2500 + "```\n"


def children(pid: int) -> list[int]:
    with suppress(OSError):
        return [int(one) for one in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
    return []


def state(kb: riverbank.KnowledgeBase) -> set[object]:
    facts = {(one.iri, one.text, one.status, one.confidence, tuple(one.evidence)) for one in kb.facts()}
    status = kb.status()
    return {
        *facts,
        *((one.iri, one.subject_label, one.predicate_label, one.kind) for one in kb.absences()),
        repr(kb.coverage().concepts),
        (status.conflicts, status.compared),
    }


class Trial:
    def __init__(self, folder: Path, store: Path, seed: int, stack: ExitStack, rounds: int) -> None:
        self.chance, self.folder, self.store, self.stack = random.Random(seed), folder, store, stack
        self.model = stack.enter_context(ScriptedServer())
        stack.callback(self.model.shutdown)
        self.model.script = lambda request: time.sleep(0.05) or faithful(request)
        address = f"model_provider: openai\nmodel_name: small\nllm: {{base_url: {self.model.url}/v1}}\n"
        for name, more in (("rules", ""), ("prose", ""), ("model", f"{address}extractors: [llm]\n")):
            (folder / name).mkdir(parents=True)
            (folder / name / "riverbank.yaml").write_text(SUPPLIERS + more)
        to_review = (f"Old{at} was founded in 1900." for at in range(rounds))
        (folder / "rules" / "fixed.md").write_text(" ".join(to_review))
        self.edits, self.worker = 0, None
        self.struck, self.calm = (stack.enter_context(riverbank.connect(one)) for one in (store, folder / "calm"))
        for place in (store, folder / "calm"):
            stack.callback(stop_server, place)
        for kb in (self.struck, self.calm):
            kb.compile(folder / "rules")
        self.old = [one.iri for one in self.calm.facts("founded")]

    def edit(self, name: str) -> None:
        for number in self.chance.sample(range(FIRMS), 12):
            file, self.edits = self.folder / name / f"{number}.md", self.edits + 1
            firm, year = f"Firm{self.chance.randrange(FIRMS)}", self.chance.randrange(1990, 1993)
            if file.exists() and self.chance.random() < 0.15:
                file.unlink()
            elif name == "rules":
                file.write_text(f"{firm} was founded in {year}. New{self.edits} is audited by {firm}.\n{PADDING}")
            elif name == "prose":
                topic, wording = self.chance.choice(TOPICS), self.chance.choice(WORDINGS)
                file.write_text(wording.format(topic, self.chance.choice((100, 200))))
            else:
                file.write_text(f"{firm} sits in Town{self.edits}.")

    def start(self, *arguments: object) -> subprocess.Popen:
        command = [sys.executable, "-m", "riverbank", "--db", self.store, *arguments]
        process = subprocess.Popen(
            list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def review(self, acknowledged: list[str], done: threading.Event) -> None:
        """A verdict whose call failed may have been given or not, so it is given again."""
        fact = self.old.pop()
        while not acknowledged:
            with suppress(riverbank.StoreError):
                if self.struck.explain(fact).status != "verified":
                    self.struck.accept(fact, by="reviewer")
                acknowledged.append(fact)
            done.wait(0.1)

    def strike(self, fault: str, compiles: list[subprocess.Popen]) -> None:
        postmaster = int((self.store / "cluster" / "postmaster.pid").read_text().split()[0])
        victims = {
            "compile": [compiles[0].pid],
            "ctrl-c": [compiles[0].pid],
            "helper": children(compiles[0].pid)[:1] or [compiles[0].pid],
            "worker": [self.worker.pid] if self.worker else [],
            "postmaster": [postmaster, *children(postmaster)],
            "backend": children(postmaster)[-1:],
            "two compiles": [compiles[0].pid],
            "semantic": [compiles[0].pid],
        }
        for pid in victims[fault]:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGINT if fault == "ctrl-c" else signal.SIGKILL)

    def saved(self) -> set[str]:
        """PostgreSQL drops every connection some time after a backend is killed, so this may need another try."""
        for _ in range(10):
            with (
                suppress(riverbank.StoreError, psycopg.OperationalError),
                psycopg.connect(server_url(self.store)) as db,
            ):
                rows = db.execute("SELECT result FROM riverbank.extraction WHERE result LIKE '%sits in%'")
                return {town for (result,) in rows for town in re.findall(r"Town\d+\.", result)}
        raise AssertionError("PostgreSQL did not come back")

    def round(self, fault: str) -> bool:
        """Returns whether the fault came before the compile's end."""
        name = "model" if fault == "worker" or (fault != "helper" and self.chance.random() < 0.4) else "rules"
        name = "prose" if fault == "semantic" else name
        self.edit(name)
        if fault == "worker":
            self.worker = self.start("worker")
            self.worker.stderr.readline()
        options = ["--distributed"] if fault == "worker" else ["--semantic"] if name == "prose" else ["--jobs", 2]
        asked = len(self.model.requests)
        compiles = [self.start("compile", self.folder / name, *options) for _ in range(1 + (fault == "two compiles"))]
        self.wait_for_work(name, asked, compiles[0])
        acknowledged, done = [], threading.Event()
        (reviewer := threading.Thread(target=self.review, args=(acknowledged, done))).start()
        time.sleep(self.chance.uniform(0, {"model": 0.4, "rules": 2.5, "prose": 8}[name]))
        is_in_time = compiles[0].poll() is None
        self.strike(fault, compiles)
        reviewer.join()
        saved, asked = self.saved(), len(self.model.requests)
        if fault == "worker":  # the compile must end well once another worker comes
            self.worker = self.start("worker")
        for process in compiles:
            said = process.communicate(timeout=120)[1]
            assert "Traceback" not in said, said
        assert compiles[-1].returncode == 0 or fault not in ("worker", "two compiles"), said
        if self.worker:
            self.worker.kill()
            self.worker = None
        if fault != "worker":  # until it has ended, a compile may be sending what it chose to before
            saved, asked = self.saved(), len(self.model.requests)
        assert not self.compile(self.struck, name).failures
        assert not [town for town in saved for one in self.model.requests[asked:] if town in one.text]
        self.compare(name, acknowledged)
        return is_in_time

    def wait_for_work(self, name: str, asked: int, process: subprocess.Popen) -> None:
        """Past Python's start, where a fault would show nothing."""
        has_begun = {
            "model": lambda: len(self.model.requests) > asked,
            "rules": lambda: children(process.pid),
            "prose": lambda: "tokenizers" in Path(f"/proc/{process.pid}/maps").read_text(),
        }
        while process.poll() is None and not has_begun[name]():
            time.sleep(0.01)

    def compile(self, kb: riverbank.KnowledgeBase, name: str) -> riverbank.CompileReport:
        return kb.compile(self.folder / name, jobs=1, semantic=name == "prose")

    def compare(self, name: str, verdicts: list[str]) -> None:
        assert not self.compile(self.calm, name).failures
        for fact in verdicts:
            self.calm.accept(fact, by="reviewer")
        struck, calm = state(self.struck), state(self.calm)
        assert struck == calm, f"With faults: {struck - calm}\nWithout: {calm - struck}"

    def fill_the_disk(self, disk: Path, spare: int) -> bool:
        """Returns whether the compile failed."""
        self.edit("rules")
        free = os.statvfs(disk)
        with (disk / "filler").open("wb") as filler:
            os.posix_fallocate(filler.fileno(), 0, max(1, free.f_bavail * free.f_frsize - spare))
        process = self.start("compile", self.folder / "rules")
        said = process.communicate(timeout=120)[1]
        assert "Traceback" not in said and (process.returncode == 0 or "No space left" in said), said
        (disk / "filler").unlink()
        self.struck.compile(self.folder / "rules")
        self.compare("rules", [])
        return process.returncode != 0


def run(folder: Path, faults: list[str], seed: int) -> Counter:
    """The semantic rounds have a store of their own, as turning the models on again judges every pair again."""
    in_time = Counter()
    for name, is_semantic in (("words", False), ("meaning", True)):
        if own := [fault for fault in faults if (fault == "semantic") == is_semantic]:
            with ExitStack() as stack:
                trial = Trial(folder / name, folder / f"{name}-store", seed, stack, len(own))
                for number, fault in enumerate(own, 1):
                    try:
                        in_time[fault] += trial.round(fault)
                    except AssertionError as error:
                        error.add_note(f"That was round {number} on the `{name}` store, with the fault `{fault}`.")
                        raise
    return in_time


def run_on_a_small_disk(folder: Path, seed: int) -> int:
    with ExitStack() as stack:
        (disk := folder / "disk").mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "none", disk], check=True)
        stack.callback(subprocess.run, ["umount", "--lazy", disk], check=True)
        trial = Trial(folder / "documents", disk / "store", seed, stack, 1)
        return sum(trial.fill_the_disk(disk, spare) for spare in (0, 20_000, 50_000, 100_000, 0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--disk", action="store_true")
    arguments = parser.parse_args()
    # Under a script's `&`, the compiles would inherit an ignored SIGINT, and Ctrl-C would strike nothing.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.disk:
            times = run_on_a_small_disk(Path(scratch), arguments.seed)
            print(f"The disk was full {times} times, and nothing was lost.")
        else:
            chosen = random.Random(arguments.seed).choices(FAULTS, k=arguments.rounds)
            in_time = run(Path(scratch), chosen, arguments.seed)
            print(f"All {arguments.rounds} rounds ended clean. {in_time.total()} struck a running compile: {in_time}")
