"""Fits riverbank/judge/local/weights.json, the two logistic models of `compile --semantic`.

    python scripts/train_judge.py DATA

DATA holds company/ and aws-docs/. The contradictions and decoys are benchmarks/contradictions/*.dev.jsonl. Each pair
of neighbours in the company's documents, and in the first quarter of AWS's, is taken to be no conflict. The least
scores are set on pairs whose page was left out of the fitting, and what is printed is of those. It takes ten minutes.
"""

import json
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from riverbank.extract.base import FragmentInContext
from riverbank.extract.statements import find_statements
from riverbank.judge.local.judge import ask, features_of_answers
from riverbank.judge.local.screen import Case, described, traits
from riverbank.judge.local.weights import WEIGHTS, Fitted, Linear
from riverbank.judge.words.analysis import analyse
from riverbank.judge.words.frames import is_proved
from riverbank.judge.words.sides import may_be_rivals
from riverbank.model.statements import Form, ScopedText
from riverbank.semantic.index import POINT, Block, Index
from riverbank.semantic.nearest import Place, Space
from riverbank.semantic.vectors import embed_statements
from riverbank.sources.decode import read_text
from riverbank.sources.parse import parse

CASES = Path(__file__).parents[1] / "benchmarks" / "contradictions"
SETS = ("handbook", "policies", "incidents", "gunicorn")
FOLDS = 5
# The shares of the company's statements that may lead to a question, and to a suspected pair.
ASKED, SUSPECTED = 1 / 9, 1 / 125

Lines = set[tuple[str, int]]


class Pair(NamedTuple):
    """`label` is "contradiction", "decoy", "beside" for a planted statement's other neighbours, or the corpus."""

    one: ScopedText
    other: ScopedText
    nearness: float
    label: str
    page: str
    case: str = ""


class Row(NamedTuple):
    pair: Pair
    features: Mapping[str, float]


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in read_text(path).splitlines()]


def statements_in(pages: Mapping[str, str]) -> dict[ScopedText, Lines]:
    found = defaultdict(set)
    for name, text in pages.items():
        document = parse(name, text)
        for fragment in document.fragments:
            for one, _ in find_statements(FragmentInContext(fragment, document.topic, document.titled)):
                if not one.is_hedged and one.words.form is not Form.FIELD:
                    first, last = (text.count("\n", 0, at) + 1 for at in one.span)
                    found[one.words].update((name, line) for line in range(first, last + 1))
    return found


def neighbours(points: list[tuple[bytes, int, int]]) -> dict[tuple[int, int], float]:
    """Each point is a vector, its traits and its place. The pairs are of positions in the list."""
    rows = np.array([(at, own, 0, False, 0) for at, (_, own, _) in enumerate(points)], POINT)
    index = Index([Block(rows.tobytes(), b"".join(vector for vector, *_ in points))])
    space = Space(index, {at: Place(place) for at, (*_, place) in enumerate(points)})
    pairs = sorted({(min(one, other), max(one, other)) for one, own in space.renew().items() for other in own.others})
    return dict(zip(pairs, space.nearness(pairs), strict=True))


def pairs_in(corpus: str, pages: Mapping[str, str], cases: Iterable[dict] = ()) -> Iterator[Pair]:
    lines = statements_in(pages)
    planted = [(one, case) for case in cases if case["label"] != "edit" for one in statements_in(as_page(case))]
    texts = [*lines, *(one for one, _ in planted)]
    places = [zlib.crc32(f"{one.scope} {sorted({page for page, _ in own})}".encode()) for one, own in lines.items()]
    places += [0] * len(planted)
    vectors = embed_statements([(one.text, one.scope.text) for one in texts])
    points = [(vectors[at], traits(analyse(one)), places[at]) for at, one in enumerate(texts)]
    for (one, other), nearness in neighbours(points[: len(lines)]).items():
        yield Pair(texts[one], texts[other], nearness, corpus, min(lines[texts[one]])[0])
    for (one, other), nearness in neighbours(points).items() if planted else ():
        if other >= len(lines):
            case = planted[other - len(lines)][1]
            against = {(place["file"], place["line"]) for place in case["against"]}
            label = case["label"] if case["label"] == "decoy" or against & lines[texts[one]] else "beside"
            yield Pair(texts[one], texts[other], nearness, label, min(against, default=[""])[0], case["id"])


def as_page(case: dict) -> dict[str, str]:
    return {"page.md": f"# {case['title']}\n\n" + f"## {case['heading']}\n\n" * bool(case["heading"]) + case["text"]}


def all_pairs(data: Path) -> Iterator[Pair]:
    for name in SETS:
        folder = data / "company" / name
        pages = {str(path.relative_to(folder)): read_text(path) for path in sorted(folder.rglob("*.md"))}
        yield from pairs_in("company", pages, read_lines(CASES / f"{name}.dev.jsonl"))
    manuals = sorted((one["id"], one["text"]) for one in read_lines(data / "aws-docs" / "documents.jsonl"))
    yield from pairs_in("aws", dict(manuals[: len(manuals) // 4]))


def is_left_by_the_words(pair: Pair) -> bool:
    one, other = analyse(pair.one), analyse(pair.other)
    return one.text != other.text and may_be_rivals(one, other) and not is_proved(one, other)


def fit(rows: list[Row], weights: Mapping[str, float]) -> Linear:
    """A contradiction needs only one of its rows to score high, as a line can have other sentences and differences."""
    names = sorted({name for row in rows for name in row.features})
    inputs = torch.tensor([[float(row.features.get(name, 0)) for name in names] for row in rows])
    keys = [(row.pair.label, row.pair.case if row.pair.label == "contradiction" else row.pair) for row in rows]
    bags = {key: at for at, key in enumerate(dict.fromkeys(keys))}
    bag_of, mean = torch.tensor([bags[key] for key in keys]), inputs.mean(0)
    truth = torch.tensor([float(label == "contradiction") for label, _ in bags])
    weight = torch.tensor([weights.get(label, 1.0) for label, _ in bags])
    inputs -= mean
    slopes, bias = torch.zeros(len(names), requires_grad=True), torch.tensor(-3.0, requires_grad=True)
    optimiser = torch.optim.LBFGS([slopes, bias], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        odds = (2 * (inputs @ slopes + bias)).clamp(-60, 60).exp()
        scores = torch.zeros(len(bags)).index_add(0, bag_of, odds).log() / 2
        total = torch.nn.functional.binary_cross_entropy_with_logits(scores, truth, weight, reduction="sum")
        total += slopes.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    rounded = {name: round(slope, 4) for name, slope in zip(names, slopes.tolist(), strict=True)}
    return Linear(bias=round((bias - mean @ slopes).item(), 4), weights=rounded)


def left_out_scores(rows: list[Row], weights: Mapping[str, float]) -> list[float]:
    folds = [zlib.crc32(row.pair.page.encode()) % FOLDS for row in rows]
    models = [fit([row for row, own in zip(rows, folds, strict=True) if own != fold], weights) for fold in range(FOLDS)]
    return [models[fold].score(row.features) for row, fold in zip(rows, folds, strict=True)]


def least_score(name: str, scores: Mapping[Pair, float], allowed: float) -> float:
    """The one that no more than `allowed` of the company's own pairs reach."""
    own = sorted((score for pair, score in scores.items() if pair.label == "company"), reverse=True)
    least = round(own[int(allowed)] + 0.01, 2)
    reached = defaultdict(set)
    for pair, score in scores.items():
        reached[pair.label].update([pair.case or pair] * (score >= least))
    print(f"{name}, from {least}:", {label: len(own) for label, own in sorted(reached.items())})
    return least


def train(pairs: list[Pair]) -> Fitted:
    statements = len({one for pair in pairs if pair.label == "company" for one in pair[:2]})
    differences = [
        (contrast, Row(pair, features))
        for pair in filter(is_left_by_the_words, pairs)
        for contrast, features in described(analyse(pair.one), analyse(pair.other), pair.nearness)
    ]
    # A decoy is for the entailment model to tell from a contradiction, and some that are "beside" one are unlisted.
    rows, weights = [row for _, row in differences], {"decoy": 0.3, "beside": 0.3}
    cases: dict[Pair, Case] = {}
    for (contrast, (pair, _)), prior in zip(differences, left_out_scores(rows, weights), strict=True):
        if pair.label != "beside" and (pair not in cases or prior > cases[pair].prior):
            cases[pair] = Case(analyse(pair.one), analyse(pair.other), contrast, prior, are_versions=False)
    screen = fit(rows, weights)
    worth_asking = least_score("asked", {pair: case.prior for pair, case in cases.items()}, ASKED * statements)

    cases = {pair: case for pair, case in cases.items() if case.prior >= worth_asking}
    answered = zip(cases.items(), ask(list(cases.values())), strict=True)
    rows = [
        Row(pair, features_of_answers(case, answers))
        for (pair, case), answers in answered
        if answers and answers.are_whole
    ]
    weights = {"decoy": 3.0}
    scores = {row.pair: score for row, score in zip(rows, left_out_scores(rows, weights), strict=True)}
    return Fitted(
        screen=screen,
        worth_asking=worth_asking,
        verdict=fit(rows, weights),
        suspected=least_score("suspected", scores, SUSPECTED * statements),
    )


if __name__ == "__main__":
    WEIGHTS.write_text(train(list(all_pairs(Path(sys.argv[1])))).model_dump_json() + "\n", encoding="ascii")
