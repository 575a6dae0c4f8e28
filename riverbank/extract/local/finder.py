"""Finds and scores a fragment's proposals, using the two pretrained models and the three networks."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from riverbank.extract.gate.scene import Scene
from riverbank.extract.gate.segments import Segment
from riverbank.extract.local.labels import Labels
from riverbank.extract.local.network import trained
from riverbank.extract.local.reader import read
from riverbank.extract.local.shortlist import Shortlist, final_features
from riverbank.extract.local.vectors import Vectors
from riverbank.model.extraction import Proposal
from riverbank.model.profile.schema import Predicate, Profile
from riverbank.semantic.embedders import embedder
from riverbank.semantic.encoders import entailer
from riverbank.semantic.models import in_onnx

# Proposals with lower scores would only swamp the reviewer.
_LEAST_SCORE = 0.3
# A score estimates the chance that a claim is right, and nine in ten of those that are believed must be.
_LEAST_BELIEVED = 0.9


class Found(NamedTuple):
    """`unread` has the sentences that are too long for the entailment model, though they have few enough words."""

    proposals: list[Proposal]
    unread: list[Segment]


class Finder:
    def __init__(self, profile: Profile, predicates: Sequence[Predicate]) -> None:
        self._entailer = entailer(profile.local.entailment_model)
        self._vectors = Vectors(embedder(in_onnx(profile.local.embedding_model)))
        self._labels = Labels(predicates, self._vectors)
        self._shortlist = Shortlist(profile, self._labels)

    def find(self, scene: Scene) -> Found:
        networks, found = trained(), Found([], [])
        readings = list(read(scene, self._labels, self._vectors, networks.mention))
        lists = [
            self._shortlist.of(scene, *reading, networks.shortlist(reading.claims.features)) for reading in readings
        ]
        judged = iter(self._entailer.judge([(one.premise, one.hypothesis) for listed in lists for one in listed]))
        for reading, listed in zip(readings, lists, strict=True):
            judgements = [next(judged) for _ in listed]
            if not all(judgement.is_read for judgement in judgements):
                found.unread.append(reading.sentence.segment)
            elif listed:
                scores = networks.final(final_features(listed, judgements)).sigmoid().tolist()
                found.proposals.extend(
                    replace(claim.proposal, score=round(score, 2), needs=_LEAST_BELIEVED)
                    for claim, score in zip(listed, scores, strict=True)
                    if score >= _LEAST_SCORE
                )
        return found
