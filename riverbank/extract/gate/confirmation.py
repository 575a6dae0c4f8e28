"""Puts the candidates of a fragment to a judge, as claims about its segments."""

from collections.abc import Iterable, Mapping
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
    premises, quoted = _premises(scene, extraction.candidates, secrets)
    hidden = {number for number, premise in enumerate(premises) if premise.words.text == MASK}
    redact = Redactor((scene.passage.topic, *scene.passage.fragment.headings))  # a subject may be one of these
    claims = {
        candidate: Claim(redact(in_words(candidate, scene, profile)), _outwards(numbers, premises))
        for candidate, numbers in quoted.items()
        if candidate.grade(0) is Grade.FIRM and hidden.isdisjoint(numbers)
    }
    decisions = _decide(judge, claims, premises)
    passed, rejections = [], list(extraction.rejections)
    for candidate in extraction.candidates:
        decision = decisions.get(candidate, Decision(reason=_BESIDE_A_SECRET))
        if decision.contradicting and not decision.supporting:
            rejections.append(rejected(candidate, f"the judge finds it contradicted: {decision.reason}", profile))
        elif decision.contradicting or quoted[candidate].isdisjoint(decision.supporting):
            why = "Its support is in another sentence." if decision.supporting else decision.reason
            passed.append(unconfirmed(candidate, f"The judge did not confirm it: {why}"))
        else:
            passed.append(candidate)
    return replace(extraction, candidates=tuple(passed), rejections=tuple(rejections))


def entailed(extraction: Extraction, scene: Scene, profile: Profile, judge: ClaimJudge) -> Extraction:
    """Only plain assertions are judged. To a small model, a hedge or a duty entails nothing."""
    premises, quoted = _premises(scene, extraction.candidates, [])
    claims = {
        candidate: Claim(in_words(candidate, scene, profile), sorted(numbers))
        for candidate, numbers in quoted.items()
        if numbers and candidate.modality is Modality.IS and candidate.predicate != RDF_TYPE
        if not (candidate.hedged or predicate_of(candidate, profile).role)
    }
    doubted = {own: said.reason for own, said in _decide(judge, claims, premises).items() if not said.supporting}
    return replace(
        extraction,
        candidates=tuple(candidate for candidate in extraction.candidates if candidate not in doubted),
        rejections=(*extraction.rejections, *(rejected(own, reason, profile) for own, reason in doubted.items())),
    )


def _decide(judge: ClaimJudge, claims: Mapping[Candidate, Claim], premises: list[Premise]) -> dict[Candidate, Decision]:
    return dict(zip(claims, judge.decide(list(claims.values()), premises), strict=True)) if claims else {}


def _premises(
    scene: Scene, candidates: Iterable[Candidate], secrets: list[Span]
) -> tuple[list[Premise], dict[Candidate, set[int]]]:
    """A premise for each segment or table row, and the numbers of those that each candidate quotes."""
    passage, fragment = scene.passage, scene.passage.fragment
    scope = Scope(passage.topic if passage.titled else "", fragment.headings)
    parts = dict.fromkeys((segment.span, segment.in_full) for segment in scene.segments)
    places, premises = [], []
    for number, (span, text) in enumerate(parts):
        places.append(place := fragment.clip(span))
        # An item repeats its lead-in, without the markup or the label that showed the secret there to be one.
        is_secret = any(place.overlaps(secret) or fragment.text[slice(*secret)] in text for secret in secrets)
        premises.append(Premise(ScopedText(MASK if is_secret else text, scope, Form.SENTENCE), scope.title, number))
    return premises, {
        candidate: {number for number, place in enumerate(places) if candidate.span.overlaps(place)}
        for candidate in candidates
    }


def _outwards(quoted: set[int], premises: list[Premise]) -> list[int]:
    """Every premise's number, the nearest to the quote first."""
    return sorted(range(len(premises)), key=lambda number: min((abs(number - own) for own in quoted), default=0))
