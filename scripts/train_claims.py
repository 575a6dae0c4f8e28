"""Fits riverbank/check/statements/weights.json: when a statement supports or contradicts a claim.

    PYTHONPATH=benchmarks python scripts/train_claims.py DATA WORK

The cases, the stores and the thresholds are as in train_answers.py, which must have run first.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fitting import fit_choice
from train_answers import all_cases

from riverbank.check.statements.judge import WEIGHTS, Option, Stance, Tier, Tiers, chances, compare, options_of
from riverbank.judge.local.weights import Linear

# The share of the claims given each stance that must deserve it, without and with the models.
PRECISION = {Stance.SUPPORTS: (0.95, 0.96), Stance.CONTRADICTS: (0.8, 0.94)}


class Row(NamedTuple):
    corpus: str
    label: str
    options: list[Option]


def rows_of(data: Path, work: Path, *, is_semantic: bool) -> Iterator[Row]:
    for corpus, reader, given in all_cases(data, work, is_semantic=is_semantic):
        if claim := given.get("claim"):
            yield Row(corpus, given["label"], options_of(claim, compare(reader, claim), is_semantic=is_semantic))


def fit(rows: list[Row]) -> Linear:
    """To take no stance is right for an unstated claim, and where no option is."""
    choices = [[(one.features, one.stance == row.label) for one in row.options] for row in rows]
    return fit_choice([[*one, ({}, not any(is_right for _, is_right in one))] for one in choices])


def train(rows: list[Row], *, is_semantic: bool) -> Tier:
    models = {one: fit([row for row in rows if row.corpus != one]) for one in {row.corpus for row in rows}}
    least = {}
    for stance, precision in PRECISION.items():
        scored = []
        for row in rows:
            own = zip(chances(models[row.corpus], row.options), row.options, strict=True)
            scored.append((sum(chance for chance, one in own if one.stance is stance), row.label))
        for threshold in (0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.65, 0.6, 0.55, 0.5):
            labels = Counter(label for chance, label in scored if chance >= threshold)
            print(f"{stance} from {threshold}:", dict(labels))
            if labels[stance] >= precision[is_semantic] * max(1, labels.total()) or stance not in least:
                least[stance] = threshold
    return Tier(options=fit(rows), least=least)


def main(data: Path, work: Path) -> None:
    words, semantic = (train(list(rows_of(data, work, is_semantic=one)), is_semantic=one) for one in (False, True))
    WEIGHTS.write_text(Tiers(words=words, semantic=semantic).model_dump_json() + "\n", encoding="ascii")


if __name__ == "__main__":
    main(*(Path(one).resolve() for one in sys.argv[1:]))
