"""Lists the claims that each sentence of a fragment might make with a profile's predicates, before scoring."""

from collections.abc import Iterator
from typing import NamedTuple

from riverbank.extract.gate.scene import Scene
from riverbank.extract.gate.segments import Segment
from riverbank.extract.local.ends import ClaimEnd, Ends
from riverbank.extract.local.features import Claims, possible_claims
from riverbank.extract.local.labels import Labels
from riverbank.extract.local.mentions import find_mentions
from riverbank.extract.local.network import Network
from riverbank.extract.local.sentence import Sentence, flat
from riverbank.extract.local.vectors import Vectors

# The work grows with the cube of a sentence's length, and the models can't read longer input.
LONGEST_SENTENCE = 150


class SentenceClaims(NamedTuple):
    sentence: Sentence
    ends: list[ClaimEnd]
    claims: Claims


def is_readable(segment: Segment) -> bool:
    return segment.form == "sentence" and len(list(flat(segment.tokens))) <= LONGEST_SENTENCE


def read(scene: Scene, labels: Labels, vectors: Vectors, mentions: Network) -> Iterator[SentenceClaims]:
    follower = Ends(labels.predicates, scene.topic.text if scene.topic else None)
    for segment in filter(is_readable, scene.segments):
        sentence = Sentence(segment, vectors)
        ends = follower.of(sentence, find_mentions(sentence, vectors, mentions))
        if len(ends) > 1:
            yield SentenceClaims(sentence, ends, possible_claims(sentence, ends, labels, vectors))
