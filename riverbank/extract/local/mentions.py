"""Detects mentions: the spans of a sentence that name something, with a proper or a common noun."""

from typing import NamedTuple

import torch

from riverbank.extract.local.network import Network
from riverbank.extract.local.sentence import CLASSES, NAME, Sentence, one_hot
from riverbank.extract.local.vectors import Vectors
from riverbank.model.names import fold, legal_form
from riverbank.model.words.names import COUNTRIES
from riverbank.text.tokens import Kind
from riverbank.text.words import grammar, nouns

_LONGEST, _LEAST_LIKELY = 6, 0.12
_INSIDE = {",", "-", "–", "/", "&", "'s", "and", "the", "a"} | grammar.PREPOSITIONS | grammar.NAME_PARTICLES


class Mention(NamedTuple):
    """A range of tokens."""

    start: int
    stop: int
    likelihood: float = 1.0


def find_mentions(sentence: Sentence, vectors: Vectors, network: Network) -> list[Mention]:
    """Returns the likeliest non-overlapping mentions, in sentence order."""
    stretches = possible_mentions(sentence)
    if not stretches:
        return []
    likelihoods = network(mention_features(sentence, stretches, vectors)).sigmoid().tolist()
    chosen: list[Mention] = []
    for likelihood, (start, stop, _) in sorted(zip(likelihoods, stretches, strict=True), reverse=True):
        is_name = sentence.classes[start:stop] == [NAME]
        if (likelihood >= _LEAST_LIKELY or is_name) and not any(
            start < other.stop and other.start < stop for other in chosen
        ):
            chosen.append(Mention(start, stop, likelihood))
    return sorted(chosen)


def possible_mentions(sentence: Sentence) -> list[Mention]:
    tokens = sentence.tokens
    is_content = [
        token.kind not in (Kind.MARK, Kind.OPAQUE, Kind.DATE) and token.word not in grammar.FUNCTION_WORDS
        for token in tokens
    ]
    found = []
    for start in (at for at, content in enumerate(is_content) if content):
        for last in range(start, min(start + _LONGEST, len(tokens))):
            if is_content[last]:
                found.append(Mention(start, last + 1))
            elif tokens[last].word not in _INSIDE:
                break
    return found


def mention_features(sentence: Sentence, stretches: list[Mention], vectors: Vectors) -> torch.Tensor:
    tokens, at = sentence.tokens, sentence.class_at
    kinds = vectors.kinds(sentence.alone)
    # The similarity of adjacent tokens' contextual embeddings shows whether a name continues.
    joints = [0.0, *(sentence.in_context[1:] * sentence.in_context[:-1]).sum(1).tolist(), 0.0]
    classes, shapes = [], []
    for start, stop, _ in stretches:
        words = sentence.words(start, stop)
        first, last = tokens[start], tokens[stop - 1]
        classes.append([at(start - 1), at(start), at(stop - 1), at(stop)])
        shapes.append(
            [
                *(sentence.classes[start:stop].count(kind) for kind in range(CLASSES)),
                *(joints[start], joints[stop], min(joints[start + 1 : stop], default=1.0)),
                *(stop - start == 1, len(words.split()) / 4, min(len(words), 40) / 20, start < 2),
                *(first.text[0].isupper(), last.text[0].isupper(), first.delimited, words.isupper()),
                *(first.word in nouns.DEMONYMS, fold(last.text) in COUNTRIES, bool(legal_form(last.text))),
                last.text.split()[-1].lower() in nouns.THINGS,
                *(at(start - 2) == NAME, at(stop + 1) == NAME),
                *(start > 0 and tokens[start - 1].end == first.start, sentence.plain[last.end : last.end + 1] == " "),
            ]
        )
    starts, lasts = [one.start for one in stretches], [one.stop - 1 for one in stretches]
    return torch.cat([one_hot(classes), torch.tensor(shapes), kinds[starts], kinds[lasts]], 1)
