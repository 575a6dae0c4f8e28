"""Decides which of the statements that are relevant to a claim support it, and which contradict it."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from math import exp
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pydantic import BaseModel

from riverbank.check.statements.comparison import Comparison
from riverbank.judge.local.weights import Linear
from riverbank.model.statements import Form
from riverbank.read.reader import Reader
from riverbank.retrieve.question import read_question
from riverbank.retrieve.statements.names import Names
from riverbank.retrieve.statements.overlap import Features
from riverbank.retrieve.statements.ranking import rank
from riverbank.semantic.models import ENTAILMENT_MODEL

if TYPE_CHECKING:
    from riverbank.semantic.encoders import Judgement

WEIGHTS = Path(__file__).with_name("weights.json")
_COMPARED, _ASKED = 6, 3
# The entailment model calls nearly any unrelated sentence a contradiction, so it hears only those that reach this.
_RELEVANT, _LEAST_ENTAILED = -4.0, -1.0
# No difference is among these, so that none can be fitted to count for support.
_OF_SUPPORT = ("bias", "entailment", "reranker", "own", "pairs", "restates")


class Stance(StrEnum):
    SUPPORTS = "supported"
    CONTRADICTS = "contradicted"


class Tier(BaseModel):
    """`options` scores each stance of each statement against none at all. `least` has the probabilities that decide."""

    options: Linear
    least: dict[Stance, float]


class Tiers(BaseModel):
    words: Tier
    semantic: Tier


@cache
def tiers() -> Tiers:
    """scripts/train_claims.py fits them."""
    return Tiers.model_validate_json(WEIGHTS.read_bytes())


class Option(NamedTuple):
    stance: Stance
    comparison: Comparison
    features: Features


class Finding(NamedTuple):
    """`nearest` is the most relevant statement, whatever its stance."""

    supporting: list[Comparison]
    contradicting: list[Comparison]
    nearest: Comparison | None


def entailment(pairs: Sequence[tuple[str, str]]) -> list["Judgement"]:
    """Each pair is a premise and a hypothesis."""
    from riverbank.semantic.encoders import entailer

    return entailer(ENTAILMENT_MODEL).judge_with_states(pairs)


def compare(reader: Reader, claim: str) -> list[Comparison]:
    """The best statements for the claim, the most relevant first."""
    question = read_question(reader, claim)
    ranking = rank(reader, question)
    names = Names(question, ranking.overlap)
    stated = [one for one in ranking.pieces[: 2 * _COMPARED] if one.statement and one.form is not Form.FIELD]
    return [Comparison(question, ranking.overlap, names, one) for one in stated[:_COMPARED]]


def options_of(claim: str, compared: list[Comparison], *, is_semantic: bool) -> list[Option]:
    """Without models, only a restatement supports a claim, and only a difference that the words show contradicts it."""
    heard: dict[Comparison, Features] = {}
    options = []
    if is_semantic:
        relevant = [one for one in compared[:_ASKED] if one.piece.features["reranker"] > _RELEVANT]
        for one, found in zip(relevant, entailment([(one.premise, claim) for one in relevant]), strict=True):
            if found.is_read:
                heard[one] = {"entailment": found.entailment, "contradiction": found.contradiction}
            elif one.restates_all:
                # The model couldn't read it, but the claim leaves nothing out that might deny or restrict it.
                options.append(Option(Stance.SUPPORTS, one, {}))
    for one in heard if is_semantic else compared:
        features = (
            one.features() | heard.get(one, {}) | {"bias": 1, "behind": compared[0].piece.score - one.piece.score}
        )
        is_open = {Stance.SUPPORTS: one.restates, Stance.CONTRADICTS: one.may_contradict and not one.restates}
        if is_semantic:
            is_open[Stance.SUPPORTS] = one.may_support and features["entailment"] > _LEAST_ENTAILED
            is_open[Stance.CONTRADICTS] |= features["contradiction"] > _LEAST_ENTAILED
        is_open[Stance.CONTRADICTS] &= not one.is_about_another
        weighed = {
            Stance.SUPPORTS: [name for name in features if name in _OF_SUPPORT],
            Stance.CONTRADICTS: list(features),
        }
        options += [
            Option(stance, one, {f"{stance}: {name}": features[name] for name in weighed[stance]})
            for stance in Stance
            if is_open[stance]
        ]
    return options


def chances(model: Linear, options: list[Option]) -> list[float]:
    odds = [exp(model.score(one.features) - model.bias) for one in options]
    return [one / (1 + sum(odds)) for one in odds]


def judge(reader: Reader, claim: str) -> Finding:
    compared = compare(reader, claim)
    tier = tiers().semantic if reader.is_semantic else tiers().words
    options = options_of(claim, compared, is_semantic=reader.is_semantic)
    ranked = sorted(zip(chances(tier.options, options), options, strict=True), key=lambda pair: -pair[0])
    found: dict[Stance, list[Comparison]] = {}
    for stance, least in tier.least.items():
        own = [(chance, one.comparison) for chance, one in ranked if one.stance is stance]
        is_decided = sum(chance for chance, _ in own) >= least
        found[stance] = [one for chance, one in own if is_decided and 4 * chance > own[0][0]]
    # The plainest cases need no weights. But the entailment model sees more than the words show, so it has a veto.
    allowed = {stance: [one.comparison for one in options if one.stance is stance] for stance in Stance}
    supporting = found[Stance.SUPPORTS] or [one for one in allowed[Stance.SUPPORTS] if one.restates]
    # "Staff get 30 days" is so in Germany and not in France. The claim is ambiguous unless it says which it means.
    rebutting = (
        one for one in compared if one.rebuts and all(own.matched | one.matched == one.matched for own in supporting)
    )
    contradicting = found[Stance.CONTRADICTS] or [
        one for one in rebutting if supporting or one in allowed[Stance.CONTRADICTS]
    ]
    return Finding(supporting, contradicting, next(iter(compared), None))
