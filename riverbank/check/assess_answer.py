"""Grades an answer, giving it an epistemic state and a normative clearance."""

import re
from collections.abc import Iterator
from itertools import islice

from riverbank.check.answer_text import split_answer
from riverbank.check.check_claim import claimed_rows
from riverbank.check.validators import CRITICAL, Graded, Validator
from riverbank.judge.interface import Judge
from riverbank.model.profile.policies import AnswerPolicy
from riverbank.model.profile.pool import Pool
from riverbank.model.terms import iri, literal, node
from riverbank.read.reader import Reader
from riverbank.results.base import Clearance, EpistemicState
from riverbank.results.contexts import Context, Refusal
from riverbank.results.grades import Assessment, GradedSentence, Problem, UnsupportedSpan, ValidationInfo
from riverbank.retrieve.boundaries import find_breaches, refusal_in_words, rule
from riverbank.retrieve.boundary_survey import Breach, speaks_of
from riverbank.store.term_ids import term_id
from riverbank.text.negation import has_negation
from riverbank.text.stems import plain_words, words

NO_CONTEXT = Context("", "UNKNOWN", [], [], [], [])
_NO = re.compile(r" ?No\b")


def _policy_of(pool: Pool) -> AnswerPolicy:
    """Merges the profiles' answer policies. Where they set a key differently, the strictest value wins."""
    chosen = {}
    for key, field in AnswerPolicy.model_fields.items():
        given = {getattr(one.answer_policy, key) for one in pool.profiles} - {field.default}
        chosen[key] = (min if key.endswith("confidence") else max)(given, default=field.default)
    return AnswerPolicy.model_construct(**chosen)


def assess(
    reader: Reader,
    judge: Judge,
    answer: str,
    context: Context,
    *,
    is_ours: bool = False,
    require_citations: bool = True,
) -> tuple[Assessment, list[Breach]]:
    """With `is_ours`, the answer is no more certain than its context. Others may answer a narrower question."""
    policy = _policy_of(reader.pool)
    validator = Validator(reader, judge, context, policy)
    graded = validator.grade(split_answer(answer), require_citations=require_citations)
    info = _validation(graded, context, is_ours)
    score = min((one.confidence for one in graded if one.confidence is not None), default=0.0)
    breaches = _breaches(reader, graded)
    clearance, detail, refusals = rule(breaches)
    if refusals:
        return refused(judge, clearance, detail, refusals), breaches
    assessment = Assessment(
        answer,
        state_of(info, score, policy),
        round(score, 4),
        info,
        clearance,
        detail,
        [],
        unsupported=list(_unsupported(answer, graded)),
        judge=judge.name,
    )
    return assessment, breaches


def state_of(info: ValidationInfo, score: float, policy: AnswerPolicy) -> EpistemicState:
    if info["is_fallback"] or info["failures"] or (not info["has_context"] and score < policy.without_context):
        return "UNKNOWN"
    if info["has_context"] and not info["warnings"] and score >= policy.known:
        return "KNOWN"
    return "UNCERTAIN" if info["warnings"] or score >= policy.uncertain else "UNKNOWN"


def refused(judge: Judge, clearance: Clearance, detail: str, refusals: list[Refusal]) -> Assessment:
    """Stands in for an answer. It has none of the answer's grades, which would confirm or refute a guess."""
    info = ValidationInfo(passed=True, is_fallback=False, has_context=False, failures=[], warnings=[], sentences=[])
    notice = " ".join(map(refusal_in_words, refusals))
    return Assessment(notice, "UNCERTAIN", 0.0, info, clearance, detail, refusals, judge=judge.name)


def _validation(graded: list[Graded], context: Context, is_ours: bool) -> ValidationInfo:
    problems = [
        Problem(kind=kind, sentence=number, detail=detail)
        for number, one in enumerate(graded)
        for kind, detail in one.problems.items()
    ]
    is_fallback = all(one.confidence is None for one in graded)
    if not is_fallback and any(one.is_fallback for one in graded):
        problems.append(Problem(kind="partial_answer", sentence=None, detail="It says that it doesn't know a part."))
    is_open = context.epistemic_state == "UNKNOWN" or (is_ours and context.epistemic_state != "KNOWN" and not problems)
    if not is_fallback and context.citations and is_open:
        detail = "Nothing in the documents plainly answers the question."
        problems.append(Problem(kind="question_not_covered", sentence=None, detail=detail))
    if _says_the_opposite(graded, context):
        problems.append(Problem(kind="off_the_question", sentence=0, detail="Its yes or no is not that of the facts."))
    failures = [one for one in problems if one["kind"] in CRITICAL]
    return ValidationInfo(
        passed=not failures,
        is_fallback=is_fallback,
        has_context=bool(context.citations),
        failures=failures,
        warnings=[one for one in problems if one not in failures],
        sentences=[
            GradedSentence(
                text=one.sentence.text,
                citations=one.sentence.citations,
                facts=[fact.id for fact in one.facts],
                confidence=one.confidence,
            )
            for one in graded
            if one.confidence is not None
        ],
    )


def _unsupported(answer: str, graded: list[Graded]) -> Iterator[UnsupportedSpan]:
    """In each unsupported sentence, the words that are marked, or else all of it."""
    written = iter(words(answer))
    for one in graded:
        # A sentence has the answer's words in their order, less the citations and list markers.
        found = [next((own for own in written if own.text == word.text), None) for word in words(one.sentence.text)]
        placed = list(filter(None, found))
        if one.is_unsupported and placed:
            said, runs = [word.plain for word in placed], set[tuple[int, int]]()
            for run in filter(None, map(plain_words, one.marked)):
                starts = (at for at in range(len(said)) if said[at : at + len(run)] == run)
                runs.update((placed[at].start, placed[at + len(run) - 1].end) for at in islice(starts, 1))
            for start, end in sorted(runs) or [(placed[0].start, placed[-1].end)]:
                yield UnsupportedSpan(start, end, answer[start:end])


def _says_the_opposite(graded: list[Graded], context: Context) -> bool:
    """Whether an opening yes or no contradicts the facts. Skips several subjects: a comparison can go either way."""
    opening = re.match(r"\W*(yes|no)\s*(?:[.,!*—–-]|$)", graded[0].sentence.text.lower()) if graded else None
    answers = [fact for fact in (*context.facts, *context.statements) if fact.id in context.answers]
    if not opening or len({fact.subject for fact in answers}) != 1:
        return False
    said = (f"{fact.scope.rpartition(' > ')[2] * (not fact.text.endswith('.'))} {fact.text}" for fact in answers)
    return all((has_negation(one) or bool(_NO.match(one))) == (opening[1] == "yes") for one in said)


def _breaches(reader: Reader, graded: list[Graded]) -> list[Breach]:
    """Finds breaches in the answer's supporting facts and passages, its parsed claims and the predicates it names."""
    sealed = {boundary.predicate for boundary, _ in reader.pool.boundaries if boundary.predicate}
    telling = [one for one in graded if not one.is_fallback]
    claimed = list(claimed_rows(reader, [said for one in telling for said in one.propositions]))
    for predicate in sorted(sealed):
        if any(speaks_of(reader, predicate, one.sentence.plain) for one in telling):
            claimed.append((node("claim", predicate), literal(""), iri(predicate), literal("")))
    fragments = {
        term_id(iri(cited.citation.fragment))
        for one in telling
        if not one.facts or one.facts[-1].kind == "statement"
        for cited in one.sources
        if cited.citation.fragment
    }
    passages = reader.session.check.fragments_by_id(ids=fragments) if fragments else []
    return find_breaches(reader, [fact for one in telling for fact in one.facts], passages, claimed)
