"""Judges statement pairs with a natural language inference model, asking up to four questions about each pair."""

from collections.abc import Sequence
from itertools import chain, compress, product
from math import exp
from statistics import fmean
from typing import NamedTuple

from riverbank.judge.local.features import Features
from riverbank.judge.local.screen import Case, NearPair, screen
from riverbank.judge.local.substitution import EntailmentQuestion, as_written, substituted
from riverbank.judge.local.weights import fitted
from riverbank.judge.words.analysis import analyse
from riverbank.judge.words.frames import is_proved, stands_alone
from riverbank.judge.words.scopes import have_one_subject
from riverbank.judge.words.sides import may_be_rivals
from riverbank.model.statements import Difference, Rivalry
from riverbank.model.terms import digest
from riverbank.semantic.judgements import Judgement
from riverbank.semantic.models import ENTAILMENT_MODEL

# Raise it with any change to what is asked or concluded.
VERSION = 4
# Thresholds on the logits of contradiction and of entailment.
_RULED_OUT, _ENTAILED = -2.0, 2.0
_LIKELIEST = 0.97


class Answers(NamedTuple):
    as_written: Sequence[Judgement]
    substituted: Sequence[Judgement]

    @property
    def are_whole(self) -> bool:
        """False if a question was too long for the model to read."""
        return all(answer.is_read for answer in chain(*self))


def settings() -> str:
    """Saved judgements are keyed by this."""
    return digest(VERSION, ENTAILMENT_MODEL, fitted().model_dump_json())


def load() -> None:
    """Raises ModelError if the model can't be loaded."""
    from riverbank.semantic.deberta import deberta

    deberta()


def judge_pairs(pairs: Sequence[NearPair]) -> list[Rivalry | None]:
    """Gives None for a pair whose conflict the words prove, as that needs no model."""
    cases: dict[int, Case] = {}
    for at, pair in enumerate(pairs):
        left, right = analyse(pair.one), analyse(pair.other)
        if (case := screen(left, right, pair.nearness)) and not is_proved(left, right):
            cases[at] = case
    found = dict(zip(cases, judge_cases(list(cases.values())), strict=True)) if cases else {}
    return [found.get(at) for at in range(len(pairs))]


def judge_cases(cases: Sequence[Case]) -> list[Rivalry | None]:
    return [answers and _verdict(case, answers) for case, answers in zip(cases, ask(cases), strict=True)]


def ask(cases: Sequence[Case]) -> list[Answers | None]:
    """Runs the model on each case, and gives None for a pair that its first answer rules out.

    Pairs that differ in a quantity are never ruled out this way, because the model often misses the difference.
    """
    questions = [(as_written(*case[:3]), substituted(*case[:3])) for case in cases]
    known = _answers({written[0] for written, _ in questions})
    go_on = [
        case.are_versions or case.contrast.kind is Difference.QUANTITY or not _rules_out(known[written[0]])
        for case, (written, _) in zip(cases, questions, strict=True)
    ]
    known |= _answers({one for own in compress(questions, go_on) for one in chain(*own)} - known.keys())
    return [
        Answers(*([known[one] for one in part] for part in own)) if is_heard else None
        for own, is_heard in zip(questions, go_on, strict=True)
    ]


def _rules_out(answer: Judgement) -> bool:
    return answer.is_read and answer.contradiction <= _RULED_OUT


def _answers(questions: set[EntailmentQuestion]) -> dict[EntailmentQuestion, Judgement]:
    from riverbank.semantic.deberta import deberta

    return {question: deberta().judge(question) for question in questions}


def features_of_answers(case: Case, answers: Answers) -> Features:
    """Includes the model's last layer, which shows better than its labels whether two texts share a topic."""
    kind = Difference.NEGATION if case.contrast.kind is Difference.PERMISSION else case.contrast.kind
    found: Features = {"prior": case.prior, str(kind): 1}
    for name, own in answers._asdict().items():
        for label, pick in product(("entailment", "contradiction"), (min, max)) if own else ():
            key = f"{name} {pick.__name__} {label}"
            found[key] = found[f"{kind}: {key}"] = pick(getattr(one, label) for one in own) / 3
        states = zip(*(one.state for one in own), strict=True)
        found |= {f"{name} {at}": 0.4 * fmean(values) for at, values in enumerate(states)}
    return found


def _is_a_paraphrase(case: Case, answers: Answers) -> bool:
    """Whether the two are one claim in other words, but for their difference.

    With that difference taken out, each must entail the other, and their scopes must name the same things.
    """
    left, right = case.one, case.other
    if not (may_be_rivals(left, right) and stands_alone(left) and stands_alone(right) and answers.substituted):
        return False
    is_mutual = min(answer.entailment for answer in answers.substituted) >= _ENTAILED
    return is_mutual and case.contrast.kind is not Difference.NAME and have_one_subject(left, right)


def _verdict(case: Case, answers: Answers) -> Rivalry | None:
    if not answers.are_whole:
        # The model can neither clear the pair nor prove it, so what the screen suspected stands.
        return case.rivalry(is_sure=False, score=_chance(case.prior))
    model = fitted()
    score = model.verdict.score(features_of_answers(case, answers))
    is_denied = max(answer.contradiction for answer in answers.as_written) >= 0
    if not (score >= model.suspected or (case.are_versions and is_denied)):
        return None
    is_sure = score > 0 and _is_a_paraphrase(case, answers)
    return case.rivalry(is_sure=is_sure, score=_chance(score))


def _chance(log_odds: float) -> float:
    return min(1 / (1 + exp(-log_odds)), _LIKELIEST)
