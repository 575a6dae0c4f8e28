"""Fits riverbank/retrieve/statements/weights.json: how statements are ranked.

    PYTHONPATH=benchmarks python scripts/train_ranking.py DATA WORK

It fits the plain cases of benchmarks/answers/*.dev.jsonl, and the `dev` part of clapnq. The stores are kept in WORK.
"""

import sys
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from answers import CASES, COMPANY, REAL, cases_of, folder_of, holds, read_lines, write_documents
from baselines import tokens
from fitting import fit_choice

import riverbank
from riverbank.judge.local.weights import Linear
from riverbank.read.reader import Reader
from riverbank.retrieve.question import read_question
from riverbank.retrieve.statements.ranking import rank
from riverbank.retrieve.statements.weights import WEIGHTS, Tier, tiers

PROFILES = {"runbooks": "procedural", "decisions": "decisions"}


class Case(NamedTuple):
    corpus: str
    reader: Reader
    given: dict


def clapnq_cases(folder: Path) -> list[dict]:
    texts = {one["id"]: one["text"] for one in read_lines(folder / "documents.jsonl")}
    return [
        one | {"holds": [" ".join(tokens(texts[one["documents"][0]][start:end])[:8]) for start, end in one["spans"]]}
        for one in cases_of(folder, "dev")
    ]


def dev_cases(name: str, data: Path) -> list[dict]:
    if name in REAL:
        cases = read_lines(CASES / f"{name}.shapes.dev.jsonl")
        return [one | {"holds": one["needs"][0]} for one in cases if one["kind"] == "plain"]
    return clapnq_cases(data / name) if name == "clapnq" else read_lines(CASES / f"{name}.dev.jsonl")


def all_cases(data: Path, work: Path, *, is_semantic: bool) -> Iterator[Case]:
    write_documents(data / "clapnq", work / "clapnq")
    folders = [*(folder_of(one, data, work) for one in (*COMPANY, *REAL, *PROFILES)), work / "clapnq"]
    for folder in folders:
        name = folder.name
        with riverbank.connect(work / f"{name}{'-semantic' * is_semantic}.store") as kb:
            with chdir(folder.parent):
                kb.compile(name, profile=PROFILES.get(name), semantic=is_semantic)
            with kb._grader._database.look_up() as session:
                yield from (Case(name, Reader(session), one) for one in dev_cases(name, data))


def fit_ranking(cases: Iterator[Case]) -> Linear:
    choices = []
    for _, reader, given in (one for one in cases if one.given["holds"]):
        pieces = rank(reader, read_question(reader, given.get("question") or given["claim"])).pieces
        choices.append([(one.features, holds(one.text, given["holds"])) for one in pieces])
    return fit_choice(choices)


def train(tier: Tier, data: Path, work: Path, *, is_semantic: bool) -> None:
    """Changes the tier that the library is using, so that each step ranks with what the last one fitted."""
    tier.rerank = None
    tier.screen = fit_ranking(all_cases(data, work, is_semantic=is_semantic))
    if is_semantic:
        tier.rerank = Linear(bias=0, weights={"screen": 1})
        tier.rerank = fit_ranking(all_cases(data, work, is_semantic=True))


def main(data: Path, work: Path) -> None:
    work.mkdir(exist_ok=True)
    train(tiers().words, data, work, is_semantic=False)
    train(tiers().semantic, data, work, is_semantic=True)
    WEIGHTS.write_text(tiers().model_dump_json() + "\n", encoding="ascii")


if __name__ == "__main__":
    main(*(Path(one).resolve() for one in sys.argv[1:]))
