"""Puts the candidates of a fragment to a judge, as claims about its segments."""

from collections.abc import Mapping
from dataclasses import replace

from riverbank.extract.gate.hypotheses import in_words
from riverbank.extract.gate.rejections import rejected
from riverbank.extract.gate.scene import Scene
from riverbank.extract.vocabulary import predicate_of
from riverbank.judge.interface import Claim, ClaimJudge, Decision, Premise
from riverbank.model.document import Span
from riverbank.model.extraction import Candidate, Extraction
from riverbank.model.profile.schema import Profile
from riverbank.model.statements import Form, Scope, ScopedText
from riverbank.model.status import Grade, Modality
from riverbank.model.terms import RDF_TYPE
from riverbank.text.secrets.masking import MASK, Redactor, secret_spans

WAITING = "No judge has confirmed it yet."
_BESIDE_A_SECRET = "it stands beside a secret, so the judge was not shown it"


def unconfirmed(candidate: Candidate, why: str) -> Candidate:
    return replace(candidate, unconfirmed=True, reasoning=why) if candidate.grade(0) is Grade.FIRM else candidate


def confirmed_by_an_llm(extraction: Extraction, scene: Scene, profile: Profile, judge: ClaimJudge) -> Extraction:
    """The judge reads the whole fragment, since a condition or an exception may stand in another sentence.

    What the fragment only contradicts is rejected. What the candidate's own quote doesn't support is not believed.
    """
    secrets = secret_spans(scene.passage.fragment.text, scene.passage.fragment.label)
    numbers, premises = _premises(scene, secrets)
    firm = [candidate for candidate in extraction.candidates if candidate.grade(0) is Grade.FIRM]
    hidden = {number for number, premise in enumerate(premises) if premise.words.text == MASK}
    shown = [candidate for candidate in firm if hidden.isdisjoint(_quoted(candidate, scene, numbers))]
    redact = Redactor((scene.passage.topic, *scene.passage.fragment.headings))  # a subject may be one of these
    claims = {
        own: Claim(redact(in_words(own, scene, profile)), _outwards(_quoted(own, scene, numbers), premises))
        for own in shown
    }
    decisions = _decide(judge, claims, premises)
    passed, rejections = [], list(extraction.rejections)
    for candidate in extraction.candidates:
        decision = decisions.get(candidate, Decision(reason=_BESIDE_A_SECRET))
        if decision.contradicting and not decision.supporting:
            rejections.append(rejected(candidate, f"the judge finds it contradicted: {decision.reason}", profile))
        elif decision.contradicting or _quoted(candidate, scene, numbers).isdisjoint(decision.supporting):
            why = "Its support is in another sentence." if decision.supporting else decision.reason
            passed.append(unconfirmed(candidate, f"The judge did not confirm it: {why}"))
        else:
            passed.append(candidate)
    return replace(extraction, candidates=tuple(passed), rejections=tuple(rejections))


def entailed(extraction: Extraction, scene: Scene, profile: Profile, judge: ClaimJudge) -> Extraction:
    """Only plain assertions are judged. To a small model, a hedge or a duty entails nothing."""
    numbers, premises = _premises(scene, [])
    claims = {
        candidate: Claim(in_words(candidate, scene, profile), sorted(_quoted(candidate, scene, numbers)))
        for candidate in extraction.candidates
        if candidate.modality is Modality.IS and candidate.predicate != RDF_TYPE
        if not (candidate.hedged or predicate_of(candidate, profile).role) and _quoted(candidate, scene, numbers)
    }
    doubted = {own: said.reason for own, said in _decide(judge, claims, premises).items() if not said.supporting}
    return replace(
        extraction,
        candidates=tuple(candidate for candidate in extraction.candidates if candidate not in doubted),
        rejections=(*extraction.rejections, *(rejected(own, reason, profile) for own, reason in doubted.items())),
    )


def _decide(judge: ClaimJudge, claims: Mapping[Candidate, Claim], premises: list[Premise]) -> dict[Candidate, Decision]:
    return dict(zip(claims, judge.decide(list(claims.values()), premises), strict=True)) if claims else {}


def _premises(scene: Scene, secrets: list[Span]) -> tuple[list[int], list[Premise]]:
    """Returns each segment's premise number too. The cells of a row share one."""
    passage, numbers = scene.passage, dict[tuple[Span, str], int]()
    scope = Scope(passage.topic if passage.titled else "", passage.fragment.headings)
    for segment in scene.segments:
        numbers.setdefault((segment.span, segment.in_full), len(numbers))
    premises = []
    for (span, text), number in numbers.items():
        # An item repeats its lead-in, without the markup or the label that showed the secret there to be one.
        place, repeats = passage.fragment.clip(span), (passage.fragment.text[slice(*own)] in text for own in secrets)
        is_secret = any(repeats) or any(map(place.overlaps, secrets))
        premises.append(Premise(ScopedText(MASK if is_secret else text, scope, Form.SENTENCE), scope.title, number))
    return [numbers[segment.span, segment.in_full] for segment in scene.segments], premises


def _outwards(quoted: set[int], premises: list[Premise]) -> list[int]:
    """Every premise's number, the nearest to the quote first."""
    return sorted(range(len(premises)), key=lambda number: min((abs(number - own) for own in quoted), default=0))


def _quoted(candidate: Candidate, scene: Scene, numbers: list[int]) -> set[int]:
    pairs = zip(scene.segments, numbers, strict=True)
    return {number for segment, number in pairs if candidate.span.overlaps(scene.passage.fragment.clip(segment.span))}
