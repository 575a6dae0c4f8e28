"""How well `rag_context`, `ask`, `check` and `assess` do, and whether their states are right.

    python benchmarks/answers.py company|guidebook|clapnq|ragtruth|contractnli|aws-docs DATA
        [--part dev|test] [--semantic] [--baselines] [--work FOLDER] [--show]
        [--llm [--replies FOLDER] [--unanswered FILE]]
    python benchmarks/answers.py shapes DATA [--part dev|test] [--semantic] [--llama-index [EMBEDDING_MODEL]]

The cases in benchmarks/answers/ are model-labelled, and the other sets have the labels of their authors. `test` is held
out: tune on `dev` only. Of clapnq, ragtruth and contractnli, it is the cases on a third of the documents. With --work
the stores are kept, so a second run compiles nothing.

`shapes` has lists, comparisons, questions of two parts and follow-ups. A context must hold all that each one `needs`.
Its test part is on the guidebook, and two thirds of that are plain questions. --llama-index needs the `bench` extra.

With --llm, the llm judge gets the replies in benchmarks/replies/answers, and a case that lacks one is left out. To
score another model, answer the --unanswered file, put the lines of `custom_id` and `reply` in a folder, name it with
--replies, and repeat until none is left.
"""

import argparse
import json
import statistics
import tempfile
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, nullcontext, suppress
from itertools import groupby
from pathlib import Path

import baselines
from replay import Replay

import riverbank
from riverbank.server import stop_server

CASES = Path(__file__).with_suffix("")
COMPANY = ("handbook", "policies", "incidents", "gunicorn")
# Handbooks and manuals among the pages of DATA/real, each with its repository and its folder there.
REAL = {
    "cloud-gov": ("cloud-gov/cg-site", "_docs/"),
    "govuk-pay": ("alphagov/pay-tech-docs", ""),
    "meltano": ("meltano/handbook", ""),
    "rust-forge": ("rust-lang/rust-forge", ""),
    "sourcegraph": ("sourcegraph/handbook", ""),
}
TOKENS, BYTES = 1000, 3000
STATES = ("KNOWN", "UNCERTAIN", "UNKNOWN")
LABELS = {"EVIDENCED": "supported", "INFERRED": "supported", "CONTRADICTED": "contradicted"}


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def holds(text: str, spans: list[str]) -> bool:
    said = " ".join(baselines.tokens(text.replace("\\n", " ")))
    return any(f" {' '.join(baselines.tokens(span))} " in f" {said} " for span in spans)


def cases_of(folder: Path, part: str) -> list[dict]:
    cases = read_lines(folder / "cases.jsonl")
    return [one for one in cases if (zlib.crc32(one["documents"][0].encode()) % 3 == 0) == (part == "test")]


def write_documents(folder: Path, target: Path) -> dict[str, Path]:
    paths = {}
    for one in read_lines(folder / "documents.jsonl"):
        is_markdown = one["id"].endswith(".md")
        paths[one["id"]] = path = target / (one["id"] if is_markdown else f"{one['id']}.md")
        has_a_title = one["title"] and not is_markdown and folder.name != "contractnli"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"# {one['title']}\n\n" * bool(has_a_title) + one["text"], encoding="utf-8")
    return paths


def folder_of(name: str, data: Path, work: Path) -> Path:
    """The documents that a file of cases is named after. Those of REAL are written into `work`."""
    if name not in REAL:
        return data / "company" / name if name in COMPANY else data / name
    texts = {page["id"]: page["text"] for page in read_lines(data / "real" / "pages.jsonl")}
    repository, inside = REAL[name]
    cases = (case for case in read_lines(data / "real" / "cases.jsonl") if case["repo"] == repository)
    for path, key in {path: key for case in cases for path, key in case["pages"].items()}.items():
        if path.startswith(inside):
            (file := work / name / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(texts[key], encoding="utf-8")
    return work / name


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(whole, 1):.0%})"


class Run:
    def __init__(self, arguments: argparse.Namespace, work: Path) -> None:
        self.given, self.data, self.work = arguments, arguments.data.resolve(), work
        self.times = defaultdict(list)
        self.judge = "llm" if arguments.llm else None
        self.unless_unanswered = suppress(riverbank.ModelError) if arguments.llm else nullcontext()

    @contextmanager
    def store(self, name: str, documents: Path | None) -> Iterator[riverbank.KnowledgeBase]:
        """Compiles in the documents' folder, so that citations have the short paths that a user's have."""
        folder = self.work / f"{name}{'-semantic' * self.given.semantic}.store"
        try:
            with riverbank.connect(folder) as kb:
                if documents:
                    self.compile(kb, documents)
                yield kb
        finally:
            stop_server(folder)

    def compile(self, kb: riverbank.KnowledgeBase, documents: Path) -> None:
        with chdir(documents.parent):
            kb.compile(documents.name, **{"semantic": True} if self.given.semantic else {})

    def timed(self, name: str, call: Callable, *arguments, **options):
        started = time.perf_counter()
        found = call(*arguments, **options)
        self.times[name].append(time.perf_counter() - started)
        return found

    def searches(self, texts: list[str]) -> dict[str, baselines.Search]:
        makers = {"BM25": baselines.bm25, "The script": baselines.embed_and_rerank} if self.given.baselines else {}
        return {name: make(texts) for name, make in makers.items()}

    def guidebook(self) -> None:
        """It has only a test part, with only questions."""
        self._cases({"guidebook": self.data / "guidebook"})

    def company(self) -> None:
        self._cases({name: self.data / "company" / name for name in COMPANY})

    def _cases(self, folders: dict[str, Path]) -> None:
        counts = Counter()
        for name, folder in folders.items():
            cases = read_lines(CASES / f"{name}.{self.given.part}.jsonl")
            with self.store(name, folder) as kb:
                self.questions(kb, [one for one in cases if "question" in one], counts)
                for case in (one for one in cases if "claim" in one):
                    with self.unless_unanswered:
                        found = self.timed("check", kb.check, case["claim"], judge=self.judge)
                        counts[case["label"], label := LABELS.get(found.epistemic_state, "unstated")] += 1
                        if self.given.show and label not in (case["label"], "unstated"):
                            print(f"{found.epistemic_state}: {case['claim']}\n    {found.facts[0].text}")
        for name in ("riverbank", *(("BM25", "The script") * self.given.baselines)):
            print(f"{name}: the answer is in {TOKENS:,} tokens for", share(counts[name], counts[True]))
        print_states(counts)
        known = counts[True, "KNOWN"] + counts[False, "KNOWN"]
        print("Of the KNOWN, the context holds the answer in", share(counts["known and held"], known))
        print("Of those that `ask` calls KNOWN, its answer holds it in", share(counts["answered"], counts["asked"]))
        decidable = ("supported", "contradicted")
        whole = sum(counts[truth, label] for truth in decidable for label in (*decidable, "unstated"))
        if not whole:
            return
        print("True and false claims decided rightly:", share(sum(counts[one, one] for one in decidable), whole))
        print("  and wrongly:", share(counts[decidable] + counts[decidable[::-1]], whole))
        print("Unstated claims:", ", ".join(f"{counts['unstated', one]} {one}" for one in (*decidable, "unstated")))

    def questions(self, kb: riverbank.KnowledgeBase, cases: list[dict], counts: Counter) -> None:
        texts = [f"{one.scope}: {one.text}" for one in kb.statements()] if self.given.baselines else []
        searches = self.searches(texts)
        for case in cases:
            with self.unless_unanswered:
                self.question(kb, case["question"], case["holds"], counts)
        for name, search in searches.items():
            for case in cases:
                found = "\n".join(texts[at] for at in self.timed(name, search, case["question"]))
                counts[name] += holds(found.encode()[:BYTES].decode(errors="ignore"), case["holds"])

    def question(self, kb: riverbank.KnowledgeBase, question: str, spans: list[str], counts: Counter) -> None:
        context = self.timed("rag_context", kb.rag_context, question, TOKENS, judge=self.judge)
        is_held, is_known = holds(context.text, spans), context.epistemic_state == "KNOWN"
        counts.update([bool(spans), (bool(spans), context.epistemic_state)])
        counts.update({"riverbank": int(is_held), "known and held": int(is_held and is_known)})
        answer = kb.ask(question, TOKENS, use_model=False, judge=self.judge) if is_known else None
        if answer and answer.epistemic_state == "KNOWN":
            counts.update({"asked": 1, "answered": int(holds(answer.answer, spans))})
            if self.given.show and not holds(answer.answer, spans):
                print(f"KNOWN: {question} {spans}\n    {answer.answer[:400]}")

    def shapes(self) -> None:
        held, known, sources, whole = defaultdict(Counter), Counter(), 0, 0
        for file in sorted(CASES.glob(f"*.shapes.{self.given.part}.jsonl")):
            name = file.name.partition(".")[0]
            folder = folder_of(name, self.data, self.work)
            rival = _llama_index(folder, self.given.llama_index) if self.given.llama_index is not None else None
            with self.store(name, folder) as kb:
                for case in read_lines(file):
                    question, history = case["question"], case.get("history") or []
                    context = self.timed("rag_context", kb.rag_context, question, TOKENS, history=history)
                    texts = {"riverbank": context.text}
                    if rival:
                        asked = [turn["content"] for turn in history if turn["role"] == "user"]
                        texts["LlamaIndex"] = self.timed("LlamaIndex", rival.context, question, TOKENS, asked)
                    has_all = {who: all(holds(text, own) for own in case["needs"]) for who, text in texts.items()}
                    for who, is_held in has_all.items():
                        held[who].update([(case["kind"], is_held), ("all", is_held)])
                    known[has_all["riverbank"] and not case.get("open")] += context.epistemic_state == "KNOWN"
                    sources += len(context.text.partition("\nSources:")[2])
                    whole += len(context.text)
        for who, counts in held.items():
            kinds = sorted({kind for kind, _ in counts})
            shares = (f"{kind} {share(counts[kind, True], counts[kind, True] + counts[kind, False])}" for kind in kinds)
            print(f"{who}: the answer is in {TOKENS:,} tokens for", ", ".join(shares))
        print("Of the KNOWN, the context holds the whole answer in", share(known[True], known.total()))
        print(f"The sources take {sources / whole:.0%} of the contexts")

    def clapnq(self) -> None:
        write_documents(self.data / "clapnq", self.work / "clapnq")
        with self.store("clapnq", self.work / "clapnq") as kb:
            counts = Counter()
            for case in cases_of(self.data / "clapnq", self.given.part):
                with self.unless_unanswered:
                    context = self.timed("rag_context", kb.rag_context, case["question"], judge=self.judge)
                    counts[case["label"] == "answerable", context.epistemic_state] += 1
        print_states(counts)

    def ragtruth(self) -> None:
        """Each answer is graded against its own passages, whole. The answers have no citations."""
        paths, counts = write_documents(self.data / "ragtruth", self.work / "ragtruth"), Counter()
        with self.store("ragtruth", self.work / "ragtruth") as kb:
            for case in cases_of(self.data / "ragtruth", self.given.part):
                context = kb.rag_context(case["question"], 4 * TOKENS, source=paths[case["documents"][0]].name)
                with self.unless_unanswered:
                    found = self.timed(
                        "assess", kb.assess, case["answer"], context, require_citations=False, judge=self.judge
                    )
                    is_faithful = case["label"] == "faithful"
                    counts.update([is_faithful, (is_faithful, found.epistemic_state)])
                    counts[is_faithful, "unmarked"] += not found.unsupported
                    marked = {at for span in found.unsupported for at in range(span.start, span.end)}
                    gold = {at for span in case["answer_spans"] for at in range(span["start"], span["end"])}
                    counts.update({"marked": len(marked), "gold": len(gold), "both": len(marked & gold)})
        print_states(counts, ("Faithful", "Hallucinated"))
        for passing in ("KNOWN", "unmarked"):
            faithful, hallucinated = (counts[truth, passing] / max(1, counts[truth]) for truth in (True, False))
            print(f"Balanced accuracy of {passing} against the rest: {(faithful + 1 - hallucinated) / 2:.2f}")
        precision, recall = counts["both"] / max(1, counts["marked"]), counts["both"] / max(1, counts["gold"])
        print(f"Characters marked as unsupported: precision {precision:.2f}, recall {recall:.2f}")

    def contractnli(self) -> None:
        """Each contract is compiled alone, since two of them would dispute each other."""
        paths, counts = write_documents(self.data / "contractnli", self.work / "contracts"), Counter()
        page = self.work / "contract" / "contract.md"
        page.parent.mkdir(exist_ok=True)
        with self.store("contractnli", None) as kb:
            cases = cases_of(self.data / "contractnli", self.given.part)
            for name, own in groupby(cases, lambda one: one["documents"][0]):
                page.write_bytes(paths[name].read_bytes())
                self.compile(kb, page.parent)
                for case in own:
                    with self.unless_unanswered:
                        found = self.timed("check", kb.check, case["claim"], judge=self.judge)
                        counts[case["label"], LABELS.get(found.epistemic_state, "not_mentioned")] += 1
        right = sum(count for (truth, label), count in counts.items() if truth == label)
        either = sum(count * pair.count("contradicted") for pair, count in counts.items())
        f1 = 2 * counts["contradicted", "contradicted"] / max(1, either)
        print(f"Accuracy {right / len(cases):.2f} on {len(cases)} claims, contradiction F1 {f1:.2f}")
        print("\n".join(f"  {truth}, called {label}: {count}" for (truth, label), count in sorted(counts.items())))

    def aws_docs(self) -> None:
        write_documents(self.data / "aws-docs", self.work / "aws-docs")
        cases, counts = read_lines(self.data / "aws-docs" / "cases.jsonl"), Counter()
        with self.store("aws-docs", self.work / "aws-docs") as kb:
            for case in cases:
                context = self.timed("rag_context", kb.rag_context, case["question"])
                pages = list(dict.fromkeys(one.path for one in context.passages))[:3]
                counts["top"] += any(page.endswith(tuple(case["documents"])) for page in pages)
        print("The gold page is in the top three for", share(counts["top"], len(cases)))


def _llama_index(folder: Path, embedding_model: str):
    from llama_pipeline import EMBEDDING_MODEL, Pipeline

    pipeline = Pipeline(embedding_model or EMBEDDING_MODEL)
    pipeline.ingest(folder)
    return pipeline


def print_states(counts: Counter, names: tuple[str, str] = ("Answerable", "Unanswerable")) -> None:
    for truth, name in zip((True, False), names, strict=True):
        whole = sum(counts[truth, state] for state in STATES)
        print(f"{name}:", ", ".join(f"{state} {share(counts[truth, state], whole)}" for state in STATES))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "set", choices=("company", "guidebook", "shapes", "clapnq", "ragtruth", "contractnli", "aws-docs")
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=("dev", "test"), default="dev")
    parser.add_argument("--work", type=Path)
    for flag in ("--semantic", "--baselines", "--show", "--llm"):
        parser.add_argument(flag, action="store_true")
    parser.add_argument("--replies", type=Path, default=CASES.parent / "replies" / "answers")
    parser.add_argument("--llama-index", nargs="?", const="", metavar="EMBEDDING_MODEL")
    parser.add_argument("--unanswered", type=Path)
    arguments = parser.parse_args()
    replay = Replay(arguments.replies) if arguments.llm else None
    with tempfile.TemporaryDirectory() as scratch:
        work = (arguments.work or Path(scratch)).resolve()
        work.mkdir(exist_ok=True)
        run = Run(arguments, work)
        getattr(run, arguments.set.replace("-", "_"))()
    if replay:
        print(f"{replay.requests} requests of {replay.characters:,} characters; {len(replay.unanswered)} have no reply")
        if arguments.unanswered:
            replay.write_unanswered(arguments.unanswered)
    print(
        "Median call:", ", ".join(f"{name} {1000 * statistics.median(own):.0f} ms" for name, own in run.times.items())
    )


if __name__ == "__main__":
    main()
