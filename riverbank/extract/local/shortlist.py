"""Selects each sentence's best claims for the entailment model to check, and computes their final features."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from riverbank.extract.gate.grounding import ground
from riverbank.extract.gate.hypotheses import hypothesis
from riverbank.extract.gate.scene import Scene
from riverbank.extract.local.ends import ClaimEnd
from riverbank.extract.local.features import Claims
from riverbank.extract.local.labels import Labels
from riverbank.extract.local.sentence import Sentence
from riverbank.extract.vocabulary import Vocabulary
from riverbank.model.extraction import Candidate, Proposal
from riverbank.model.profile.schema import Profile
from riverbank.semantic.judgements import Judgement
from riverbank.text.words import grammar

_LEAST_LOGIT, _MOST_FOR_A_VALUE, _NO_RIVAL = -2.0, 2, -6.0


class Listed(NamedTuple):
    row: int
    proposal: Proposal
    value: ClaimEnd
    premise: str
    hypothesis: str
    standing: Tensor


class Shortlist:
    def __init__(self, profile: Profile, labels: Labels) -> None:
        self._profile, self._labels, self._vocabulary = profile, labels, Vocabulary(profile)

    def of(
        self, scene: Scene, sentence: Sentence, ends: list[ClaimEnd], claims: Claims, logits: Tensor
    ) -> list[Listed]:
        """Returns the shortlist, best first. It holds only claims that the gate can ground."""
        listed: list[Listed] = []
        near = sentence.segment.own.start - scene.origin
        quote = scene.passage.fragment.text[near : sentence.segment.own.end - scene.origin]
        for row in logits.argsort(descending=True, stable=True)[: int((logits > _LEAST_LOGIT).sum())].tolist():
            first, second, number = claims.triples[row].tolist()
            subject, value, predicate = ends[first], ends[second], self._labels.predicates[number]
            proposal = Proposal(subject.text, predicate.iri, value.text, quote, near=near)
            rivals = [one.proposal for one in listed if one.value.text == value.text]
            if len(rivals) >= _MOST_FOR_A_VALUE or proposal in rivals:
                continue
            found = ground(proposal, scene, self._profile, self._vocabulary)
            if isinstance(found, Candidate):
                premise = _premise(sentence, (subject, value), found.denied)
                claim = hypothesis(subject.text, predicate, value.text)
                claim = claim.replace(" is ", " was ", 1) if found.valid_until else claim
                shape = [subject.likelihood, value.likelihood, subject.back > 0, value.back > 0, value.is_thing]
                standing = torch.tensor([*_standing(claims.triples, logits, row), *shape, subject.is_topic])
                listed.append(Listed(row, proposal, value, premise, claim, standing))
        return listed


def final_features(listed: list[Listed], judgements: list[Judgement]) -> Tensor:
    rows = []
    for one, judgement in zip(listed, judgements, strict=True):
        rivals = [
            theirs.entailment
            for other, theirs in zip(listed, judgements, strict=True)
            if other is not one and other.value is one.value
        ]
        own = torch.tensor([judgement.entailment, judgement.contradiction])
        rows.append(torch.cat([one.standing, own, own.sigmoid(), torch.tensor([max(rivals, default=_NO_RIVAL)])]))
    return torch.stack(rows)


def _standing(triples: Tensor, logits: Tensor, row: int) -> Iterator[float]:
    """Yields a claim's logit, then a pooled logit for each group of rivals that differ from it in the same way."""
    subject, value, predicate = (triples == triples[row]).T
    is_reversed = (triples[:, 0] == triples[row, 1]) & (triples[:, 1] == triples[row, 0])
    yield float(logits[row])
    for rivals in (
        subject & value & ~predicate,
        ~subject & value & predicate,
        subject & ~value & predicate,
        ~subject & value & ~predicate,
        subject & ~value & ~predicate,
        is_reversed,
    ):
        yield float(logits.where(rivals, -torch.inf).logsumexp(0).clamp(min=_NO_RIVAL))


def _premise(sentence: Sentence, ends: tuple[ClaimEnd, ClaimEnd], is_denied: bool) -> str:
    """Builds the premise: resolves the pronoun, and drops negations. The gate judges those, the model the relation."""
    changes = {(one.start, one.end): "" for one in sentence.tokens if is_denied and one.word in grammar.NEGATIONS}
    opening = f"{sentence.segment.context}: " if sentence.segment.context else ""
    for end in ends:
        if end.back and end.start == end.stop:
            opening = f"About {end.text}: {opening}"
        elif end.is_thing and (end.back or end.text != sentence.words(end.start, end.stop)):
            first, last = sentence.tokens[end.start], sentence.tokens[end.stop - 1]
            changes[first.start, last.end] = end.text + "'s" * (first.word in grammar.POSSESSIVES)
    plain = sentence.plain
    for (start, stop), words in sorted(changes.items(), reverse=True):
        plain = plain[:start] + words + plain[stop:]
    return " ".join(f"{opening}{plain}".split())
