"""Judges statement pairs with a natural language inference model, asking up to four questions about each pair.

This is the default judge of `compile --semantic`.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, compress, product
from math import exp
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from riverbank.compare import word_judge
from riverbank.compare.features import Features
from riverbank.compare.model_judge import VERSION, Case, Judge
from riverbank.compare.substitution import EntailmentQuestion, as_written, substituted
from riverbank.compare.weights import fitted
from riverbank.model.statements import Difference, Rivalry
from riverbank.model.terms import digest
from riverbank.semantic.models import ENTAILMENT_MODEL

if TYPE_CHECKING:
    from riverbank.semantic.encoders import Judgement

# Thresholds on the contradiction logit.
_RULED_OUT, _LIKELY = -2.0, 3.0
_DENIALS = (Difference.NEGATION, Difference.PERMISSION)


class Answers(NamedTuple):
    as_written: Sequence["Judgement"]
    substituted: Sequence["Judgement"]


class EntailmentJudge(Judge):
    label = "local models"

    def __init__(self) -> None:
        self.settings = digest(VERSION, ENTAILMENT_MODEL, fitted().model_dump_json())

    def load(self) -> None:
        from riverbank.semantic.encoders import entailer

        entailer(ENTAILMENT_MODEL)

    def hear(self, cases: Sequence[Case]) -> Iterator[tuple[int, Rivalry | None]]:
        for at, answers in enumerate(ask(cases)):
            yield at, _verdict(cases[at], answers) if answers else None


def ask(cases: Sequence[Case]) -> list[Answers | None]:
    """Runs the model on each case, and gives None for a pair that its first answer rules out.

    Pairs that differ in a quantity are never ruled out this way, because the model often misses the difference.
    """
    questions = [(as_written(*case[:3]), substituted(*case[:3])) for case in cases]
    known = _answers({written[0] for written, _ in questions})
    go_on = [
        case.are_versions or case.contrast.kind is Difference.QUANTITY or known[written[0]].contradiction > _RULED_OUT
        for case, (written, _) in zip(cases, questions, strict=True)
    ]
    known |= _answers({one for own in compress(questions, go_on) for one in chain(*own)} - known.keys())
    return [
        Answers(*([known[one] for one in part] for part in own)) if is_heard else None
        for own, is_heard in zip(questions, go_on, strict=True)
    ]


def _answers(questions: set[EntailmentQuestion]) -> dict[EntailmentQuestion, "Judgement"]:
    """Runs the model, sorting the questions so that each batch has similar lengths."""
    from riverbank.semantic.encoders import entailer

    ordered = sorted(questions, key=lambda one: (len("".join(one)), one))
    return dict(zip(ordered, entailer(ENTAILMENT_MODEL).judge_with_states(ordered), strict=True))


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


def can_be_sure(case: Case) -> bool:
    """Whether a conflict can be reported as certain.

    It can't if one statement is about another time, or if both take their subjects from sentences that the judge
    doesn't see. A denial in another section of the same page can't either: it is usually an exception, as under
    "Limitations".
    """
    ours, theirs = case.one.scope, case.other.scope
    is_an_exception = ours.title == theirs.title != "" and ours != theirs and case.contrast.kind in _DENIALS
    are_cut_off = all(clause.leans and clause.verbs for clause in (case.contrast.one, case.contrast.other))
    return word_judge.may_be_rivals(case.one, case.other) and not (is_an_exception or are_cut_off)


def _verdict(case: Case, answers: Answers) -> Rivalry | None:
    model = fitted()
    score = model.verdict.score(features_of_answers(case, answers))
    least, most = sorted(one.contradiction for one in answers.as_written)
    # The weights were fitted on pairs from different pages. Under one scope, two statements are about one thing.
    is_sure = least >= _LIKELY if case.differs_in_one_word else score >= model.sure and can_be_sure(case)
    if not (is_sure or score >= model.suspected or (case.are_versions and most >= 0)):
        return None
    return case.rivalry(is_sure=is_sure, score=1 / (1 + exp(-score)))
