"""Computes features for each claim that a sentence might make. No feature identifies a predicate or a class."""

from typing import NamedTuple

import torch
from torch import Tensor

from riverbank.extract.local.ends import ClaimEnd
from riverbank.extract.local.labels import Labels
from riverbank.extract.local.sentence import FIGURE, NAME, PAST, Sentence, one_hot
from riverbank.extract.local.vectors import Vectors
from riverbank.model.names import fold
from riverbank.model.words.names import COUNTRIES
from riverbank.text.lemmas import lemma
from riverbank.text.words import grammar

_REACH = 6


class Claims(NamedTuple):
    """Each row of `triples` holds three indices: the subject's ClaimEnd, the value's ClaimEnd and the predicate."""

    triples: Tensor
    features: Tensor


def possible_claims(sentence: Sentence, ends: list[ClaimEnd], labels: Labels, vectors: Vectors) -> Claims:
    fits = torch.tensor([[at in one.fits for at in range(len(labels.predicates))] for one in ends])
    can_pair = torch.tensor([[_can_pair(subject, value) for value in ends] for subject in ends])
    triples = (can_pair[:, :, None] & fits[None]).nonzero()
    subject, value, predicate = triples.T
    reading = _Reading(sentence, ends, labels, vectors)
    alone, cues = reading.alone(), reading.cues()
    features = [
        alone[subject],
        alone[value],
        cues[subject, predicate],
        cues[value, predicate],
        reading.typed(labels.domains, labels.domain_kinds)[subject, predicate],
        reading.typed(labels.ranges, labels.range_kinds)[value, predicate],
        reading.paired()[subject, value],
        reading.cues_between()[subject, value, predicate],
        labels.features[predicate],
    ]
    return Claims(triples, torch.cat(features, 1))


def _can_pair(subject: ClaimEnd, value: ClaimEnd) -> bool:
    is_apart = subject.stop <= value.start or value.stop <= subject.start
    return subject.is_thing and subject.text != value.text and is_apart and not (subject.back and value.back)


def _with_lead(scores: list[Tensor]) -> Tensor:
    """Each score, and how far it trails the best predicate's."""
    stacked = torch.stack(scores, -1)
    return torch.cat([stacked, stacked - stacked.amax(-2, keepdim=True)], -1)


class _Reading:
    def __init__(self, sentence: Sentence, ends: list[ClaimEnd], labels: Labels, vectors: Vectors) -> None:
        self._sentence, self._ends, self._labels = sentence, ends, labels
        self._starts, self._stops = torch.tensor([[one.start, one.stop] for one in ends]).T
        self._at = at = torch.arange(len(sentence.tokens))
        self._inside = (self._starts[:, None] <= at) & (at < self._stops[:, None])
        self._is_own = torch.tensor([not one.back for one in ends])
        classes = torch.tensor(sentence.classes)
        self._is_cue = classes >= PAST
        self._is_taken = (classes == NAME) | (classes == FIGURE)
        self._between = (torch.minimum(self._stops[:, None], self._stops)[..., None] <= at) & (
            at < torch.maximum(self._starts[:, None], self._starts)[..., None]
        )
        self._named, self._phrases = vectors.of([*(one.text for one in ends), *map(self._phrase, ends)]).chunk(2)
        self._kinds = vectors.kinds(self._named)
        roots = [[lemma(word) for word in token.text.lower().split()] for token in sentence.tokens]
        same = torch.tensor([[word in one for word in labels.roots] for one in roots]).float()
        self._likeness = torch.maximum(sentence.alone @ labels.words.T, same)

    def alone(self) -> Tensor:
        """Features of each end by itself."""
        at = self._sentence.class_at
        own = [one for one in self._ends if not one.back]
        around = [[at(self._before(one)), at(one.stop), at(one.stop + 1)] for one in self._ends]
        shapes = [
            [
                *(one.likelihood, one.is_thing, one.is_name, one.is_topic, one.back > 0, one.back > 1),
                *(one.start == one.stop, own[:1] == [one], own[-1:] == [one], min(one.start, 20) / 20),
                *(fold(one.text) in COUNTRIES, min(len(one.text.split()), 6) / 6, min(len(own), 10) / 10),
                any(other.is_topic for other in own),
            ]
            for one in self._ends
        ]
        return torch.cat([one_hot(around), torch.tensor(shapes), self._kinds], 1)

    def cues(self) -> Tensor:
        """For each end and predicate: how similar the end and the words around it are to the predicate's label."""
        labels, at = self._labels, self._at
        left, right = self._starts[:, None] - at, at + 1 - self._stops[:, None]
        taken = self._is_taken.cumsum(0)
        passed = (taken - taken[self._starts.clamp(max=len(at) - 1), None]).abs()
        before, after = (left > 0) & (left <= _REACH), (right > 0) & (right <= _REACH)
        weights = [
            self._is_cue * before * 0.93 ** (left - 1) * 0.7 ** (passed - 1).clamp(min=0),
            self._is_cue * after * 0.85 ** (right - 1) * 0.6**passed,
            self._is_cue * ~self._inside * 0.97 ** torch.maximum(left, right),
            self._inside.float(),
        ]
        in_context = self._sentence.in_context @ labels.wordings.T
        scores = [labels.covered(_strongest(one, self._likeness)) for one in weights]
        scores += [labels.best(_strongest(one, in_context)) for one in weights]
        scores += [labels.best(one @ labels.wordings.T) for one in (self._named, self._phrases)]
        scores.append(self._kinds @ labels.title_kinds.T)
        words = [self._sentence.tokens[one].word if one >= 0 else "" for one in map(self._before, self._ends)]
        linked = torch.tensor([[word in last for last in labels.last_words] for word in words])
        return torch.cat([_with_lead(scores), linked[..., None]], -1)

    def typed(self, classes: Tensor, kinds: Tensor) -> Tensor:
        """For each end and predicate: how well the end fits the domain, or the range."""
        beside = (self._starts[:, None] - 3 <= self._at) & (self._at < self._stops[:, None] + 4) & self._is_cue
        unit = torch.nn.functional.normalize
        return _with_lead(
            [
                self._named @ classes.T,
                unit(self._kinds, dim=-1) @ unit(kinds, dim=-1).T,
                _strongest(self._inside.float(), self._sentence.in_context @ classes.T),
                _strongest(beside.float(), self._sentence.alone @ classes.T),
            ]
        )

    def paired(self) -> Tensor:
        """Features of each (subject, value) pair."""
        counts = self._between.float() @ one_hot([[one] for one in self._sentence.classes])
        is_forward = self._starts[:, None] < self._starts
        is_subject = torch.tensor([one.is_topic and not one.back for one in self._ends])
        others = (self._between[..., self._starts.clamp(max=len(self._at) - 1)] & self._is_own).float()
        shapes = [
            is_forward,
            self._between.sum(-1).log1p(),
            others.sum(-1).log1p(),
            others.sum(-1) == 0,
            (others @ is_subject.float()) > 0,
            self._named @ self._named.T,
        ]
        return torch.cat([counts.clamp(max=2) / 2, torch.stack(shapes, -1)], -1)

    def cues_between(self) -> Tensor:
        """For each subject, value and predicate: how well the words between the two match the predicate's label."""
        weights = (self._between & self._is_cue).float()
        return _with_lead([torch.stack([self._labels.covered(_strongest(one, self._likeness)) for one in weights])])

    def _before(self, end: ClaimEnd) -> int:
        at = end.start - 1
        return at - 1 if at >= 0 and self._sentence.tokens[at].word in grammar.ARTICLES else at

    def _phrase(self, end: ClaimEnd) -> str:
        """The words just before an end (or before the list that it is in), and those just after it."""
        tokens, before, after = self._sentence.tokens, end.start, end.stop
        while before > 0 and not self._is_cue[before - 1]:
            before -= 1
        while before > 0 and end.start - before < 2 * _REACH and self._is_cue[before - 1]:
            before -= 1
        while after < len(tokens) and after - end.stop < 3 and self._is_cue[after]:
            after += 1
        near = (*tokens[before : end.start], *tokens[end.stop : after])
        return " ".join(token.word for token in near if token.word.isalpha() or len(token.word) > 2)


def _strongest(weights: Tensor, scores: Tensor) -> Tensor:
    """Takes weights by end and token, and scores by token. Returns the highest weighted score for each end."""
    return (weights[:, :, None] * scores[None]).amax(1)
