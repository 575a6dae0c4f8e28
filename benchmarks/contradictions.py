"""How many contradictions the words and the local judge find in a company's documents, and how many they invent.

    python benchmarks/contradictions.py real DATA/real [--semantic] [--show]
    python benchmarks/contradictions.py planted DATA/company [--part dev|test] [--semantic] [--show]
    python benchmarks/contradictions.py untouched FOLDER... [--semantic]
    python benchmarks/contradictions.py wiki DATA/wikicontradict [--semantic]
    python benchmarks/contradictions.py scale DATA/company [--times 1 10] [--semantic]
    python benchmarks/contradictions.py templated --times 500 5000

The cases in benchmarks/contradictions/ are model-labelled. Each is added to its set alone, and taken out again. A
contradiction is found if an open conflict joins it to a line that it was written against. A decoy is flagged if it is
in any open conflict. An edit is a copy of a page with one value changed. `test` is held out: tune on `dev` only.
"""

import argparse
import json
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from timeit import timeit
from typing import Any

import riverbank
from riverbank.server import stop_server

CASES = Path(__file__).with_suffix("")
SETS = ("handbook", "policies", "incidents", "gunicorn")
QUESTION = "How soon are access requests reviewed?"


@contextmanager
def scratch_store(kept: Path | None = None) -> Iterator[tuple[riverbank.KnowledgeBase, Path]]:
    """Yields a store, and a place for its documents. Both are deleted afterwards, unless they are in `kept`."""
    with tempfile.TemporaryDirectory() as scratch:
        home = (kept or Path(scratch)).resolve()
        home.mkdir(parents=True, exist_ok=True)
        try:
            with riverbank.connect(home / "store") as kb:
                yield kb, home / "docs"
        finally:
            stop_server(home / "store")


def read_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text().split("\n") if line]


def stands_at(conflict: riverbank.Conflict, path: Path, line: int | None = None) -> bool:
    return any(
        Path(piece.path).resolve() == path and (line is None or 0 <= line - piece.line <= piece.quote.count("\n"))
        for claim in conflict.claims
        for piece in claim.evidence
    )


def show(conflict: riverbank.Conflict) -> None:
    print(f"  {conflict.question or ''} {conflict.reason}")
    for claim in conflict.claims:
        print(f"    {Path(claim.evidence[0].path).name}:{claim.evidence[0].line} [{claim.scope}] {claim.text[:300]}")


def text_of(case: dict[str, Any], folder: Path) -> str:
    if case["label"] != "edit":
        return f"# {case['title']}\n\n" + f"## {case['heading']}\n\n" * bool(case["heading"]) + case["text"] + "\n"
    lines = (folder / case["file"]).read_bytes().decode().split("\n")
    lines[case["line"] - 1] = lines[case["line"] - 1].replace(case["old"], case["new"], 1)
    return "\n".join(lines)


def planted_outcome(kb: riverbank.KnowledgeBase, folder: Path, added: Path, case: dict[str, Any]) -> str:
    places = [(folder / one["file"], one["line"]) for one in case.get("against", [case]) if case["label"] != "decoy"]
    for outcome in ("open", "suspected"):
        for conflict in kb.explain_conflict(suspected=outcome == "suspected"):
            if stands_at(conflict, added) and (not places or any(stands_at(conflict, *place) for place in places)):
                return outcome
    return "neither"


def real_stores(folder: Path, only: str) -> Iterator[tuple[str, dict[str, str], list[dict[str, Any]]]]:
    """Yields each set of pages with its cases, and is named after the first."""
    texts = {page["id"]: page["text"] for page in read_lines(folder / "pages.jsonl")}
    by_pages: dict[frozenset[tuple[str, str]], list[dict[str, Any]]] = defaultdict(list)
    for case in read_lines(folder / "cases.jsonl"):
        by_pages[frozenset(case["pages"].items())] += [case] if case["id"].startswith(only) else []
    for pages, cases in by_pages.items():
        if cases:
            yield cases[0]["id"], {path: texts[text] for path, text in pages}, cases


def write_pages(folder: Path, pages: dict[str, str]) -> None:
    for path, text in pages.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())


def real_outcome(kb: riverbank.KnowledgeBase, folder: Path, case: dict[str, Any], *, shows: bool) -> str:
    """A case is found if a conflict stands at both its lines. `shows` prints the others that are on both its pages."""
    places = [(folder / case[side]["path"], case[side]["line"]) for side in "ab"]
    opened, suspected = (kb.explain_conflict(suspected=tier) for tier in (False, True))
    if any(all(stands_at(conflict, *place) for place in places) for conflict in opened):
        return "open"
    if shows:
        print(f"{case['id']}: {case['why']}")
        for conflict in (one for one in opened if any(stands_at(one, path) for path, _ in places)):
            show(conflict)
    return "suspected" if any(all(stands_at(one, *place) for place in places) for one in suspected) else "neither"


def print_real(outcomes: dict[str, list[str]]) -> None:
    for outcome, ids in sorted(outcomes.items()):
        held_out = [case for case in ids if not case.startswith("sg-")]
        print(f"{outcome}: {len(ids)}, of which {len(held_out)} held out: {' '.join(ids)}")


def real(arguments: argparse.Namespace) -> None:
    outcomes: dict[str, list[str]] = defaultdict(list)
    for _, pages, cases in real_stores(arguments.folders[0], arguments.only):
        with scratch_store() as (kb, folder):
            write_pages(folder, pages)
            kb.compile(folder, semantic=arguments.semantic)
            for case in cases:
                outcomes[real_outcome(kb, folder, case, shows=arguments.show)].append(case["id"])
    print_real(outcomes)


def templated(arguments: argparse.Namespace) -> None:
    """Pages that each give another value for one thing."""
    for pages in arguments.times:
        with scratch_store() as (kb, folder):
            page = "# Retention\n\nAudit logs are kept for {} days.\n"
            write_pages(folder, {f"{number}.md": page.format(number + 2) for number in range(pages)})
            seconds = []
            for _ in ("first", "edit"):
                started = time.perf_counter()
                kb.compile(folder, semantic=arguments.semantic)
                seconds.append(time.perf_counter() - started)
                write_pages(folder, {"0.md": page.format(pages + 2)})
            sides = [len(conflict.claims) for conflict in kb.explain_conflict()]
            print(f"{pages:,} pages: {seconds[0]:.1f} s, one edit {seconds[1]:.1f} s; conflicts with {sides} sides")


def planted(arguments: argparse.Namespace) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for name in SETS:
        with scratch_store() as (kb, folder):
            shutil.copytree(arguments.folders[0] / name, folder, copy_function=shutil.copyfile)
            folder.chmod(0o755)
            kb.compile(folder, semantic=arguments.semantic)
            for case in read_lines(CASES / f"{name}.{arguments.part}.jsonl"):
                added = folder / "added" / Path(case.get("file", "page.md")).name
                write_pages(added.parent, {added.name: text_of(case, folder)})
                kb.compile(added.parent)
                outcome = planted_outcome(kb, folder, added, case)
                added.unlink()
                kb.remove_collection(str(added))
                kinds = [f"{case['label']}, {case['kind']}"] * (case["label"] != "decoy")
                counts.update((label, outcome) for label in (case["label"], *kinds))
                if arguments.show and (outcome == "open") == (case["label"] == "decoy"):
                    print(case["id"], outcome, case.get("text") or f"{case['old']} → {case['new']}")
    for label in sorted({label for label, _ in counts}):
        sure, suspected, neither = (counts[label, outcome] for outcome in ("open", "suspected", "neither"))
        total = sure + suspected + neither
        print(f"{label:32} {sure:3} of {total:3} open ({sure / total:.0%}), {suspected} more suspected")


def untouched(arguments: argparse.Namespace) -> None:
    for folder in arguments.folders:
        with scratch_store() as (kb, _):
            started = time.perf_counter()
            report = kb.compile(folder, semantic=arguments.semantic)
            print(
                f"{folder.name}: {report.compared.by_words:,} statements in {time.perf_counter() - started:.1f} s, "
                f"{report.pairs_judged:,} pairs judged by a model, {report.conflicts} open conflicts, "
                f"{report.compared.suspected} suspected pairs"
            )
            for conflict in kb.explain_conflict():
                show(conflict)


def wiki(arguments: argparse.Namespace) -> None:
    """Each passage is a page under its article's title, and all are in one store."""
    with scratch_store() as (kb, folder):
        folder.mkdir()
        for document in read_lines(arguments.folders[0] / "documents.jsonl"):
            (folder / f"{document['id']}.md").write_text(f"# {document['title']}\n\n{document['text']}\n")
        kb.compile(folder, semantic=arguments.semantic)
        cases, found = read_lines(arguments.folders[0] / "cases.jsonl"), set()
        for label, tier in (("open", False), ("open or suspected", True)):
            for conflict in kb.explain_conflict(suspected=tier):
                found |= {
                    case["id"]
                    for case in cases
                    if all(stands_at(conflict, folder.resolve() / f"{one}.md") for one in case["documents"])
                }
            print(f"{label}: {len(found)} of {len(cases)} ({len(found) / len(cases):.0%})")


def scale(arguments: argparse.Namespace) -> None:
    """Each copy has titles of its own, so that its statements are new ones with as many near neighbours as can be."""
    for times in arguments.times:
        with scratch_store() as (kb, folder):
            for number in range(times):
                for page in arguments.folders[0].rglob("*.md"):
                    copy = folder / str(number) / page.relative_to(arguments.folders[0])
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    text = re.sub(r"(?m)^(#|title:) ", rf"\1 Unit{number} ", page.read_text(errors="replace"))
                    copy.write_text(text if f"Unit{number}" in text else f"# Unit{number} {page.stem}\n\n{text}")
            started = time.perf_counter()
            report = kb.compile(folder, semantic=arguments.semantic)
            first = time.perf_counter() - started
            print(f"{times} times: {report.compared.by_words:,} statements in {first:.1f} s. At the median:")
            pages = random.Random(0).sample(sorted((folder / "0").rglob("*.md")), 22)
            shell = partial(run_command, folder.with_name("store"))
            for label, action, inputs in [
                ("one edit, in Python", kb.compile, edited(pages[:15], 10)),
                ("one edit, from the shell", partial(shell, "compile"), edited(pages[15:], 30)),
                ("a context, in Python", kb.rag_context, [QUESTION] * 7),
                ("a context, from the shell", partial(shell, "context"), [QUESTION] * 7),
            ]:
                seconds = statistics.median(timeit(partial(action, own), number=1) for own in inputs)
                print(f"  {label}: {seconds:.3f} s")


def edited(pages: list[Path], first: int) -> Iterator[Path]:
    """Adds a sentence to each page as it is yielded. The sentences contradict each other, so a model has to judge."""
    for days, page in enumerate(pages, first):
        page.write_text(f"{page.read_text()}\n\nAccess requests are reviewed within {days} days.\n")
        yield page


def run_command(store: Path, *arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "riverbank", "--db", store, *arguments], check=True, capture_output=True)


if __name__ == "__main__":
    runs = {run.__name__: run for run in (real, planted, untouched, wiki, scale, templated)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run", choices=runs)
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--only", default="", help="Take the real cases whose ids start with this.")
    parser.add_argument("--semantic", action="store_true")
    parser.add_argument("--part", choices=("dev", "test"), default="dev")
    parser.add_argument("--show", action="store_true", help="Print each miss, and each flagged decoy.")
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10])
    parsed = parser.parse_args()
    runs[parsed.run](parsed)
