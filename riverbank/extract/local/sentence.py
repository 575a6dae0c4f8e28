"""Represents a sentence as a flat list of tokens, each with its word class and embeddings."""

from collections.abc import Iterator, Sequence

import torch

from riverbank.extract.gate.segments import Segment
from riverbank.extract.local.vectors import Vectors
from riverbank.text.lemmas import ends_in_s, is_past, is_present_participle, is_verb
from riverbank.text.tokens import Kind, Token
from riverbank.text.words import grammar

_CLOSED = (
    {","},
    {"(", ")"},
    {"'s", "whose"},
    {"of"},
    {"in", "at", "from"},
    {"by"},
    grammar.PREPOSITIONS,
    grammar.BE,
    grammar.AUXILIARIES,
    grammar.COORDINATORS,
    grammar.RELATIVES | {"that"},
    grammar.ARTICLES,
    grammar.POSSESSIVES | grammar.PRONOUNS,
    grammar.FUNCTION_WORDS,
)
EDGE, NAME, FIGURE, PAST, GERUND, VERB, PLURAL, OTHER = range(len(_CLOSED), len(_CLOSED) + 8)
CLASSES = OTHER + 1


class Sentence:
    def __init__(self, segment: Segment, vectors: Vectors) -> None:
        self.segment, self.plain = segment, segment.text.plain
        self.tokens = list(flat(segment.tokens))
        self.classes = [_class_of(token) for token in self.tokens]
        self.alone = vectors.of([token.text for token in self.tokens])
        self.in_context = vectors.in_context(self.plain, [(one.start, one.end) for one in self.tokens])

    def class_at(self, index: int) -> int:
        return self.classes[index] if 0 <= index < len(self.classes) else EDGE

    def words(self, start: int, stop: int) -> str:
        return self.plain[self.tokens[start].start : self.tokens[stop - 1].end]


def flat(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.kind is Kind.ASIDE:
            yield Token(Kind.MARK, "(", token.start, token.start + 1, "(")
            yield from flat(token.inner)
            yield Token(Kind.MARK, ")", token.end - 1, token.end, ")")
        else:
            yield token


def one_hot(classes: list[list[int]]) -> torch.Tensor:
    return torch.nn.functional.one_hot(torch.tensor(classes), CLASSES).flatten(1).float()


def _class_of(token: Token) -> int:
    word = token.word
    if not word:
        return {Kind.NAME: NAME, Kind.OPAQUE: EDGE}.get(token.kind, FIGURE)
    for number, words in enumerate(_CLOSED):
        if word in words:
            return number
    tests = (
        (EDGE, token.kind is Kind.MARK),
        (PAST, is_past(word)),
        (GERUND, is_present_participle(word)),
        (VERB, is_verb(word)),
        (PLURAL, ends_in_s(word)),
    )
    return next((kind for kind, applies in tests if applies), OTHER)
