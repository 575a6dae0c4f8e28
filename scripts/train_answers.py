"""Fits riverbank/retrieve/statements/weights.json: how statements are ranked, and when the best one answers.

    PYTHONPATH=benchmarks python scripts/train_answers.py DATA WORK

The cases are benchmarks/answers/*.dev.jsonl and the `dev` part of clapnq. The stores are kept in WORK. The thresholds
are set on scores from models that never saw the case's documents, and what is printed is of those.
"""

import sys
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import numpy as np
from answers import CASES, COMPANY, cases_of, holds, read_lines, write_documents
from baselines import tokens
from fitting import fit_choice, fit_logistic

import riverbank
from riverbank.judge.local.weights import Linear
from riverbank.read.reader import Reader
from riverbank.retrieve.question import read_question
from riverbank.retrieve.statements.answers import Fit, find_answer
from riverbank.retrieve.statements.ranking import rank
from riverbank.retrieve.statements.weights import WEIGHTS, Tier, tiers

PROFILES = {"runbooks": "procedural", "decisions": "decisions"}
# Of the questions that are called KNOWN, this share has its answer among the first SHOWN pieces.
PRECISION, SHOWN = 0.93, 10
# The share of the answerable questions that may be called UNKNOWN, without and with the models.
MISSED = {False: 0.19, True: 0.08}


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


def all_cases(data: Path, work: Path, *, is_semantic: bool) -> Iterator[Case]:
    write_documents(data / "clapnq", work / "clapnq")
    folders = [*(data / "company" / one for one in COMPANY), *(data / one for one in PROFILES), work / "clapnq"]
    for folder in folders:
        name = folder.name
        with riverbank.connect(work / f"{name}{'-semantic' * is_semantic}.store") as kb:
            with chdir(folder.parent):
                kb.compile(name, profile=PROFILES.get(name), semantic=is_semantic)
            cases = clapnq_cases(data / name) if name == "clapnq" else read_lines(CASES / f"{name}.dev.jsonl")
            with kb._grader._database.look_up() as session:
                yield from (Case(name, Reader(session), one) for one in cases)


def fit_ranking(cases: Iterator[Case]) -> Linear:
    choices = []
    for _, reader, given in (one for one in cases if one.given["holds"]):
        pieces = rank(reader, read_question(reader, given.get("question") or given["claim"])).pieces
        choices.append([(one.features, holds(one.text, given["holds"])) for one in pieces])
    return fit_choice(choices)


def fit_answering(tier: Tier, cases: Iterator[Case], *, is_semantic: bool) -> None:
    rows = []
    for corpus, reader, given in (one for one in cases if "question" in one.given):
        ranking = rank(reader, question := read_question(reader, given["question"]))
        found = find_answer(question, ranking, lambda _: Fit.SURE, is_semantic=is_semantic)
        held = [holds(one.text, given["holds"]) for one in ranking.pieces[:SHOWN]]
        rows.append((corpus, found.features, found.fit, bool(given["holds"]), any(held[:3]), any(held)))
    corpora, features, fits, answerable, is_first, is_shown = map(np.array, zip(*rows, strict=True))
    scores = np.full(len(rows), -99.0)
    for corpus in set(corpora):
        model = fit_logistic(features[(corpora != corpus) & (fits > 0)], is_first[(corpora != corpus) & (fits > 0)])
        own = (corpora == corpus) & (fits > 0)
        scores[own] = [model.score(one) for one in features[own]]
    ours, may_be_sure = corpora != "clapnq", fits == Fit.SURE
    tier.answer = fit_logistic(features[fits > 0], is_first[fits > 0])
    if is_semantic:
        order = [at for at in np.argsort(-scores) if ours[at] and may_be_sure[at]]
        precision = is_shown[order].cumsum() / np.arange(1, len(order) + 1)
        tier.known = round(scores[order][np.flatnonzero(precision >= PRECISION)[-1]], 2)
    tier.possible = round(np.quantile(scores[answerable & ours], MISSED[is_semantic]), 2)
    for name, part in (("Documents", ours), ("clapnq", ~ours)):
        for least in (tier.possible, *(tier.known + step for step in (-0.3, 0, 0.3) if is_semantic)):
            reach = part & (scores >= least) & (may_be_sure | (least == tier.possible))
            shares = reach[part & answerable].mean(), reach[part & ~answerable].mean(), is_shown[reach].mean()
            print(
                name,
                "from {:.2f}: {:.2f} of the answerable, {:.2f} of the rest, precision {:.2f}".format(least, *shares),
            )


def train(tier: Tier, data: Path, work: Path, *, is_semantic: bool) -> None:
    """Changes the tier that the library is using, so that each step ranks with what the last one fitted."""
    tier.rerank, tier.known, tier.possible = None, -99 if is_semantic else None, -99
    tier.screen = fit_ranking(all_cases(data, work, is_semantic=is_semantic))
    if is_semantic:
        tier.rerank = Linear(bias=0, weights={"screen": 1})
        tier.rerank = fit_ranking(all_cases(data, work, is_semantic=True))
    fit_answering(tier, all_cases(data, work, is_semantic=is_semantic), is_semantic=is_semantic)


def main(data: Path, work: Path) -> None:
    work.mkdir(exist_ok=True)
    train(tiers().words, data, work, is_semantic=False)
    train(tiers().semantic, data, work, is_semantic=True)
    WEIGHTS.write_text(tiers().model_dump_json() + "\n", encoding="ascii")


if __name__ == "__main__":
    main(*(Path(one).resolve() for one in sys.argv[1:]))
