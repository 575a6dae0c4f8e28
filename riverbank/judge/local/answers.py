"""Says which statements answer a question, with a model that is trained to tell that."""

from collections.abc import Sequence
from typing import NamedTuple

from riverbank.judge.interface import Answering, Premise, Query
from riverbank.judge.local.reading import passage, read_with
from riverbank.judge.words.answers import CHECKABLE, Candidate, candidates, choose
from riverbank.semantic.models import ANSWERING_MODEL

_READ = 2
# The models' scores are log-odds. These were chosen so that 97% or more of the tuning cases' sure answers are right.
_UNRELATED, _PLAUSIBLE = -8.0, 2.0


class _Bar(NamedTuple):
    """What a sure answer needs from the answering model and the reranker, and its share of the question's words."""

    answers: float
    relevance: float
    share: float


# The words can check that a statement has an amount or a time, but not who, what or how. Those need more.
_TYPED, _OPEN = _Bar(5.0, 0.0, 0.0), _Bar(6.25, 4.0, 0.5)


def answer(query: Query, premises: Sequence[Premise]) -> Answering:
    found = candidates(query, premises)
    read = [candidate for candidate in found if _relevance(candidate) > _UNRELATED or candidate.is_related][:_READ]
    texts = [passage(candidate.premise._replace(items=())) for candidate in read]
    odds = dict(zip(read, read_with(ANSWERING_MODEL, query.text, texts) if read else [], strict=True))
    bar = _TYPED if query.wanted in CHECKABLE else _OPEN

    def is_sure(candidate: Candidate) -> bool:
        is_scored = candidate is read[0] and odds[candidate] > bar.answers and _relevance(candidate) > bar.relevance
        return (is_scored and candidate.share(candidate.loose) >= bar.share) or (
            odds[candidate] > _PLAUSIBLE and candidate.is_proved
        )

    return choose(sorted(read, key=lambda candidate: odds[candidate] <= 0), found, is_sure)


def _relevance(candidate: Candidate) -> float:
    return candidate.premise.relevance or 0
