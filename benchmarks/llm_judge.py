"""How many contradictions the llm judge opens, and how many it invents, with replies that were recorded.

    python benchmarks/llm_judge.py real DATA/real
    python benchmarks/llm_judge.py planted DATA/company [--part dev|test]
    python benchmarks/llm_judge.py untouched DATA/guidebook DATA/company/{handbook,policies,incidents,gunicorn}

Each store is compiled with `judge="llm", defer=True`, and its requests get the replies in benchmarks/replies. For
`real` and `planted`, only the requests about a case's own pages are answered. Those that have no recorded reply go to
`--unanswered FILE`. To score another model, answer that file, put the lines of `custom_id` and `reply` in a folder,
name it with `--replies`, and repeat until none is left. Tune on the `sg-` and dev cases only.
"""

import argparse
import json
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from contradictions import (
    CASES,
    SETS,
    planted_outcome,
    print_real,
    read_lines,
    real_outcome,
    real_stores,
    scratch_store,
    show,
    text_of,
    write_pages,
)

import riverbank

MODEL = "recorded"


class Recording:
    """A `custom_id` here is a store's name, a slash, and the id of its request."""

    def __init__(self, folder: Path) -> None:
        self.replies = {line["custom_id"]: line for file in sorted(folder.glob("*.jsonl")) for line in read_lines(file)}
        self.unanswered: list[dict[str, Any]] = []
        self.used: Counter[str] = Counter()

    def answer(
        self,
        kb: riverbank.KnowledgeBase,
        store: str,
        is_wanted: Callable[[list[str]], bool],
        earlier: Iterable[str] = (),
    ) -> None:
        """Exports the wanted requests and imports their replies, until that raises no new ones, but for `earlier`."""
        tried = set(earlier)
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "lines.jsonl")
            while wanted := {one.custom_id for one in kb.next_requests() if is_wanted(one.paths)} - tried:
                tried |= wanted
                kb.export_requests(file, model=MODEL)
                replies = [self._reply(store, line) for line in read_lines(file) if line["custom_id"] in wanted]
                if any(replies):
                    file.write_text("".join(f"{json.dumps(reply)}\n" for reply in replies if reply))
                    for problem in kb.import_replies(file, model=MODEL).problems:
                        print(f"{store}: {problem.reason}")

    def _reply(self, store: str, request: dict[str, Any]) -> dict[str, Any] | None:
        key, purpose = f"{store}/{request['custom_id']}", request["custom_id"].partition("-")[0]
        self.used[purpose] += 1
        self.used[f"{purpose} characters"] += sum(len(message["content"]) for message in request["body"]["messages"])
        if key not in self.replies:
            self.unanswered.append(request | {"custom_id": key})
            return None
        self.used[f"{purpose} reply characters"] += len(json.dumps(self.replies[key]["reply"]))
        return self.replies[key] | {"custom_id": request["custom_id"]}


def is_about(paths: set[Path]) -> Callable[[list[str]], bool]:
    return lambda own: any(Path(path).resolve() in paths for path in own)


def real(arguments: argparse.Namespace, recording: Recording) -> None:
    outcomes: dict[str, list[str]] = defaultdict(list)
    for name, pages, cases in real_stores(arguments.folders[0], arguments.only):
        with scratch_store(arguments.keep and arguments.keep / name) as (kb, folder):
            write_pages(folder, pages)
            kb.compile(folder, judge="llm", defer=True)
            own = {folder / case[side]["path"] for case in cases for side in "ab"}
            recording.answer(kb, name, is_about(own))
            for case in cases:
                outcomes[real_outcome(kb, folder, case, shows=arguments.show)].append(case["id"])
    print_real(outcomes)


def planted(arguments: argparse.Namespace, recording: Recording) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    most_requests = 0
    for name in SETS:
        with scratch_store() as (kb, folder):
            shutil.copytree(arguments.folders[0] / name, folder, copy_function=shutil.copyfile)
            folder.chmod(0o755)
            kb.compile(folder, judge="llm", defer=True)
            earlier = {request.custom_id for request in kb.next_requests()}
            for case in read_lines(CASES / f"{name}.{arguments.part}.jsonl")[:: arguments.every]:
                added = folder / "notes" / Path(case.get("file", "page.md")).name
                added.parent.mkdir(exist_ok=True)
                added.write_bytes(text_of(case, folder).encode())
                before = recording.used.copy()
                kb.compile(added.parent, defer=True)
                recording.answer(kb, case["id"], lambda _: True, earlier)
                most_requests = max(most_requests, sum((recording.used - before)[one] for one in ("read", "challenge")))
                outcome = planted_outcome(kb, folder, added, case)
                counts[case["label"], outcome] += 1
                if arguments.show and (outcome == "open") == (case["label"] == "decoy"):
                    print(case["id"], outcome, case.get("text") or f"{case['old']} → {case['new']}")
                added.unlink()
                kb.remove_collection(str(added))
    for label in sorted({label for label, _ in counts}):
        sure, suspected, neither = (counts[label, outcome] for outcome in ("open", "suspected", "neither"))
        print(f"{label:16} {sure:3} of {sure + suspected + neither:3} open, {suspected} more suspected")
    print(f"most requests for one added page: {most_requests}")


def untouched(arguments: argparse.Namespace, recording: Recording) -> None:
    for folder in arguments.folders:
        with scratch_store(arguments.keep and arguments.keep / folder.name) as (kb, _):
            before, estimate = recording.used.copy(), kb.estimate(folder, judge="llm").judging
            kb.compile(folder, judge="llm", defer=True)
            recording.answer(kb, folder.name, lambda _: True)
            used, status = recording.used - before, kb.status()
            written = sum(len(Path(path).read_text()) for path in {own.evidence[0].path for own in kb.statements()})
            sent = used["read characters"] + used["challenge characters"]
            print(
                f"{folder.name}: {status.sources} pages, {status.compared.by_words:,} statements, "
                f"{status.conflicts} open, {status.compared.suspected} suspected, "
                f"{status.compared.uncompared} uncompared; "
                f"{used['read']} + {used['challenge']} requests, {sent:,} characters, {sent / written:.1f} times the "
                f"documents; estimated {estimate.requests} requests and {estimate.input_tokens:,} tokens in"
            )
            for conflict in kb.explain_conflict() if arguments.show else ():
                show(conflict)


if __name__ == "__main__":
    runs = {run.__name__: run for run in (real, planted, untouched)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run", choices=runs)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--part", choices=("dev", "test"), default="test")
    parser.add_argument("--every", type=int, default=1, help="Take every Nth planted case.")
    parser.add_argument("--only", default="", help="Take the real cases whose ids start with this.")
    parser.add_argument("--replies", type=Path, default=Path(__file__).with_name("replies"))
    parser.add_argument("--unanswered", type=Path)
    parser.add_argument("--keep", type=Path, help="A folder to keep the stores in, so that another round is quick.")
    parser.add_argument("--show", action="store_true", help="Print the misses, or the open conflicts.")
    parsed = parser.parse_args()
    replayed = Recording(parsed.replies)
    runs[parsed.run](parsed, replayed)
    print(f"{dict(replayed.used)}; {len(replayed.unanswered)} requests have no reply")
    if parsed.unanswered:
        parsed.unanswered.write_text("".join(f"{json.dumps(line)}\n" for line in replayed.unanswered))
