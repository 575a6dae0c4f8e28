"""How many of the llm extractor's facts are right, with replies that were recorded.

    python benchmarks/llm_extractor.py text2kg DATA/text2kg --replies FOLDER [--part dev|test]
    python benchmarks/llm_extractor.py company DATA/company --replies FOLDER [--part dev|test] [--sample FILE]

Each store is compiled with `extractor="llm", defer=True`. The replies quote the documents, so they are not in this
repository. Requests that have none go to `--unanswered FILE`: have a model answer that file, put the lines of
`custom_id` and `reply` in FOLDER, and repeat until none is left. `company` compiles a sample of pages in open mode, and
`--sample` writes 100 of its believed facts for someone to label. With `--rules`, they are the rules' facts from every
page. With `--vicuna --part test`, Vicuna-13B's triples are the extractions of a sample of the texts, and only their
confirmations are asked for. Tune on the dev parts only.
"""

import argparse
import json
import random
import shutil
import zlib
from collections import Counter, defaultdict
from pathlib import Path

from contradictions import SETS, scratch_store
from llm_judge import Recording
from text2kg import facts_read_back, show

import riverbank
from riverbank.check.score_extractors import comparable
from riverbank.model.status import BELIEVED
from riverbank.sources.examples import Example, read_examples

SAMPLED_TEXTS, LONGEST_PAGE, SAMPLE = 15, 7000, 25
PROFILES = {"handbook": "policy", "policies": "policy", "incidents": "policy", "gunicorn": "general"}


def compile_deferred(kb: riverbank.KnowledgeBase, docs: Path, profile: Path) -> None:
    report = kb.compile(docs, profile=profile, extractor="llm", defer=True)
    assert not report.failures, report.failures


def answer_as_vicuna(kb: riverbank.KnowledgeBase, folder: Path, examples: list[Example]) -> None:
    """Its triples came with no quote, so each gets the whole text."""
    recorded = {example.id: example.triples for example in read_examples(folder / "vicuna-13b.jsonl", with_text=False)}
    replies = []
    for request in kb.next_requests():
        example = examples[int(Path(request.paths[0]).stem)]
        rest = {"quote": example.text, "confidence": {"level": "HIGH", "basis": "documented_fact"}}
        keys = ("subject", "predicate", "value")
        claims = [dict(zip(keys, triple, strict=True)) | rest for triple in recorded.get(example.id, ())]
        replies.append({"custom_id": request.custom_id, "reply": {"claims": claims}})
    kb.submit_replies(replies, model="vicuna-13b")


def text2kg(options: argparse.Namespace, recording: Recording) -> None:
    """A fact counts once for each text that is evidence for it."""
    gold, believed, proposed = set(), set(), set()
    for folder in sorted(path.parent for path in options.data.resolve().glob("*/ontology.ttl")):
        examples = read_examples(folder / ("test.jsonl" if options.part == "test" else "train.jsonl"))
        if options.part == "dev" or options.vicuna:
            examples = random.Random(options.seed).sample(examples, SAMPLED_TEXTS)
        with scratch_store() as (kb, texts):
            texts.mkdir()
            for number, example in enumerate(examples):
                (texts / f"{number}.md").write_text(example.text, encoding="utf-8")
                gold |= {(example.id, comparable(triple)) for triple in example.triples}
            compile_deferred(kb, texts, folder / "ontology.ttl")
            if options.vicuna:
                answer_as_vicuna(kb, folder, examples)
            recording.answer(kb, folder.name, lambda _: True)
            for text, triple, fact, piece in facts_read_back(kb):
                claim = examples[int(text)].id, triple
                proposed.add(claim)
                if fact.status in BELIEVED and piece.grade == "firm":
                    believed.add(claim)
                if options.errors and (claim not in believed or claim not in gold):
                    print(f"{piece.grade}, {claim in gold}: {fact.text}: {piece.reasoning}\n    {examples[int(text)]}")
            for rejected in kb.rejections() if options.errors else ():
                print(f"rejected: {rejected.claim}: {rejected.reason}\n    {rejected.quote}")
    for title, claims in (("believed", believed), ("with predicted", proposed)):
        show(title, len(claims & gold), len(claims), len(gold))


def pages_of(folder: Path, part: str) -> list[Path]:
    """A seventh of the short pages are for tuning, and two other sevenths for the test."""
    short = (page for page in sorted(folder.rglob("*.md")) if page.stat().st_size <= LONGEST_PAGE)
    wanted = (1, 2) if part == "test" else (0,)
    return [page for page in short if zlib.crc32(page.relative_to(folder).as_posix().encode()) % 7 in wanted]


def company(options: argparse.Namespace, recording: Recording) -> None:
    pages: dict[str, set[tuple[str, str]]] = defaultdict(set)
    uses: Counter[str] = Counter()
    statuses: Counter[str] = Counter()
    sample = []
    for name in SETS:
        with scratch_store() as (kb, docs):
            if options.rules:
                kb.compile(options.data / name, profile=PROFILES[name])
            else:
                for page in pages_of(options.data / name, options.part):
                    (copy := docs / page.relative_to(options.data / name)).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(page, copy)
                (profile := docs.parent / "open.yaml").write_text("name: open")
                compile_deferred(kb, docs, profile)
                recording.answer(kb, name, lambda _: True)
            facts = [fact for fact in kb.facts(status=list(riverbank.Status)) if fact.predicate_label != "type"]
            rejections = kb.rejections()
        statuses.update([*(str(fact.status) for fact in facts), *("rejected" for _ in rejections)])
        believed = sorted((fact for fact in facts if fact.status in BELIEVED and fact.evidence), key=lambda f: f.text)
        for fact in believed:
            uses[fact.predicate_label] += 1
            pages[fact.predicate_label] |= {(name, piece.path) for piece in fact.evidence}
        for fact in random.Random(options.seed).sample(believed, min(SAMPLE, len(believed))):
            piece = fact.evidence[0]
            page = f"{name}/{piece.path.rpartition(f'{name}/' if options.rules else 'docs/')[2]}"
            sample.append(
                {"fact": fact.text, "under": fact.scope, "page": page, "line": piece.line, "quote": piece.quote}
            )
        if options.errors:
            print(*(f"{fact.status}: {fact.text}: {fact.evidence[0].reasoning}" for fact in facts), sep="\n")
            print(*(f"rejected: {own.claim}: {own.reason}\n    {own.quote[:300]}" for own in rejections), sep="\n")
    shared = sum(count for predicate, count in uses.items() if len(pages[predicate]) > 1)
    print(
        dict(statuses), f"{len(uses)} predicates; {shared} of {uses.total()} believed facts have one of several pages"
    )
    print(dict(uses.most_common()))
    if options.sample:
        options.sample.write_text("".join(f"{json.dumps(line, ensure_ascii=False)}\n" for line in sample), "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("set", choices=("text2kg", "company"))
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=("dev", "test"), default="dev")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--replies", type=Path, default=Path("replies"))
    for flag in ("--unanswered", "--sample"):
        parser.add_argument(flag, type=Path)
    for flag in ("--errors", "--rules", "--vicuna"):
        parser.add_argument(flag, action="store_true")
    given = parser.parse_args()
    replies = Recording(given.replies)
    {"text2kg": text2kg, "company": company}[given.set](given, replies)
    print(f"{len(replies.unanswered)} requests have no reply")
    if given.unanswered:
        given.unanswered.write_text("".join(f"{json.dumps(request)}\n" for request in replies.unanswered))
