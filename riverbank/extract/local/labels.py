"""Embeds the labels, domains and ranges of a profile's predicates. The extractor knows nothing else about them."""

import re
from collections.abc import Sequence

import torch

from riverbank.extract.local.vectors import Vectors
from riverbank.model.literals import DATES
from riverbank.model.profile.schema import Predicate, words_of
from riverbank.model.terms import STRING, THING
from riverbank.text.lemmas import is_past, is_present_participle, lemma
from riverbank.text.words import grammar


class Labels:
    """Predicate embeddings. A predicate's "wordings" are its label and each of its phrases."""

    def __init__(self, predicates: Sequence[Predicate], vectors: Vectors) -> None:
        self.predicates = predicates
        wordings = [(at, text) for at, one in enumerate(predicates) for text in _wordings(one)]
        self._owners = torch.tensor([at for at, _ in wordings])
        content = [_content_words(text) for _, text in wordings]
        words = list(dict.fromkeys(word for one in content for word in one))
        self.roots = [lemma(word) for word in words]
        self.words, self.wordings = vectors.of(words), vectors.of([text for _, text in wordings])
        self._shares = torch.tensor([[one.count(word) / len(one) for one in content] for word in words])
        self.domains = vectors.of([_class_name(one.domain) or "thing" for one in predicates])
        self.ranges = vectors.of([_class_name(one.range) or one.title for one in predicates])
        titles = vectors.of([one.title for one in predicates])
        self.domain_kinds, self.range_kinds = vectors.kinds(self.domains), vectors.kinds(self.ranges)
        self.title_kinds = vectors.kinds(titles)
        self.last_words = [{text.lower().split()[-1] for text in _wordings(one)} for one in predicates]
        # Only coarse features, so that what is learnt on one ontology transfers to another.
        self.features = torch.cat(
            [
                torch.tensor([_shape(one) for one in predicates]),
                (titles * self.ranges).sum(1, keepdim=True),
                (self.domains * self.ranges).sum(1, keepdim=True),
            ],
            1,
        )

    def best(self, by_wording: torch.Tensor) -> torch.Tensor:
        """Reduces the last dimension from wordings to predicates, taking each predicate's best score."""
        best = by_wording.new_zeros((*by_wording.shape[:-1], len(self.predicates)))
        return best.scatter_reduce(-1, self._owners.expand_as(by_wording), by_wording, "amax", include_self=False)

    def covered(self, by_word: torch.Tensor) -> torch.Tensor:
        """Reduces the last dimension from words to predicates: averages over each wording, then takes the best."""
        return self.best(by_word @ self._shares)


def _wordings(predicate: Predicate) -> list[str]:
    return [text for text in (*predicate.title.split("/"), *predicate.phrases) if text.strip()] or [predicate.title]


def _content_words(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.lower())
    return [word for word in words if word not in grammar.FUNCTION_WORDS] or words or [text]


def _class_name(iri: str | None) -> str:
    return words_of(iri).removeprefix("g ") if iri and iri not in (THING, STRING) else ""


def _shape(predicate: Predicate) -> list[float]:
    words = _wordings(predicate)[0].lower().split()
    return [
        *(predicate.datatype is None, predicate.datatype == STRING, predicate.datatype in DATES),
        *(words[-1] in grammar.PREPOSITIONS, is_past(words[0]) or is_present_participle(words[0])),
        *(predicate.range_kind == "person", predicate.range_kind == "place"),
        *(predicate.domain_kind == "person", predicate.domain_kind == "place"),
        min(len(words), 4) / 4,
    ]
