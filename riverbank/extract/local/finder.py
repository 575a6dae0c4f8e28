"""Finds and scores a fragment's proposals, using the two pretrained models and the three networks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from riverbank.extract.gate.scene import Scene
from riverbank.extract.local.labels import Labels
from riverbank.extract.local.network import trained
from riverbank.extract.local.reader import read
from riverbank.extract.local.shortlist import Shortlist, final_features
from riverbank.extract.local.vectors import Vectors
from riverbank.model.extraction import Proposal
from riverbank.model.profile.schema import Predicate, Profile
from riverbank.semantic.encoders import embedder, entailer

# Proposals with lower scores would only swamp the reviewer.
_LEAST_SCORE = 0.3
# A score estimates the chance that a claim is right, and nine in ten of those that are believed must be.
_LEAST_BELIEVED = 0.9


class Finder:
    def __init__(self, profile: Profile, predicates: Sequence[Predicate]) -> None:
        self._entailer = entailer(profile.local.entailment_model)
        self._vectors = Vectors(embedder(profile.local.embedding_model))
        self._labels = Labels(predicates, self._vectors)
        self._shortlist = Shortlist(profile, self._labels)

    def proposals(self, scene: Scene) -> Iterator[Proposal]:
        networks = trained()
        lists = [
            self._shortlist.of(scene, *reading, networks.shortlist(reading.claims.features))
            for reading in read(scene, self._labels, self._vectors, networks.mention)
        ]
        judged = iter(self._entailer.judge([(one.premise, one.hypothesis) for listed in lists for one in listed]))
        for listed in filter(None, lists):
            scores = networks.final(final_features(listed, [next(judged) for _ in listed])).sigmoid().tolist()
            for one, score in zip(listed, scores, strict=True):
                if score >= _LEAST_SCORE:
                    yield replace(one.proposal, score=round(score, 2), needs=_LEAST_BELIEVED)
