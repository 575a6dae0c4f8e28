"""Checks with a natural language inference model that each quote entails its claim. The gate's optional last step."""

import math

from riverbank.extract.gate.hypotheses import hypothesis
from riverbank.extract.gate.scene import Scene
from riverbank.extract.gate.segments import Segment
from riverbank.extract.gate.stated_values import stated_values
from riverbank.extract.vocabulary import predicate_of
from riverbank.model.extraction import Candidate, Name
from riverbank.model.literals import spell
from riverbank.model.profile.schema import Predicate, Profile
from riverbank.model.status import Modality
from riverbank.model.terms import RDF_TYPE, STRING, Term


def doubts(candidates: list[Candidate], scene: Scene, profile: Profile) -> dict[Candidate, str]:
    """Maps each claim that the model rejects to the reason.

    Only plain assertions in prose are judged. A hedge or an obligation entails nothing, and section text is no claim.
    """
    from riverbank.semantic.encoders import entailer

    pairs = {}
    for one in candidates:
        predicate = predicate_of(one, profile)
        if not (one.hedged or one.modality is not Modality.IS or predicate.role or one.predicate == RDF_TYPE):
            pairs[one] = _pair(one, predicate, scene)
    found = {}
    judgements = entailer(profile.gate.entailment_model).judge(list(pairs.values())) if pairs else []
    for (candidate, (_, claim)), judgement in zip(pairs.items(), judgements, strict=True):
        agreement = 1 / (1 + math.exp(-(judgement.contradiction if candidate.denied else judgement.entailment)))
        if not judgement.is_read:
            found[candidate] = "its quote is too long for the entailment model to read"
        elif agreement < profile.gate.entailment_threshold:
            verb = "contradict" if candidate.denied else "entail"
            found[candidate] = f'its quote does not {verb} "{claim}" (the model gives it {agreement:.2f})'
    return found


def _pair(candidate: Candidate, predicate: Predicate, scene: Scene) -> tuple[str, str]:
    start, end = (scene.origin + offset for offset in candidate.span)
    quoted = [one for one in scene.segments if one.span.start < end and start < one.span.end]
    premise = " ".join(dict.fromkeys(one.in_full for one in quoted))
    subject, value = candidate.subject.text, candidate.object
    words = value.text if isinstance(value, Name) else _as_written(value, predicate, quoted)
    for name in (subject, *([words] if isinstance(value, Name) else [])):
        if not any(name in one.letters for one in quoted) and name not in premise:
            premise = f"About {name}: {premise}"
    if candidate.valid_until:
        claim = hypothesis(subject, predicate, words).replace(" is ", " was ", 1)
        return premise, claim
    return premise, hypothesis(subject, predicate, words)


def _as_written(value: Term, predicate: Predicate, quoted: list[Segment]) -> str:
    """Returns the value as the quote writes it, because the model can't tell that 875400000 is $875.4 million."""
    for segment in quoted if predicate.datatype != STRING else ():
        for found in stated_values(segment, predicate, "dmy"):
            if found.term == value:
                return segment.text.plain[slice(*found.place)]
    return spell(value)
