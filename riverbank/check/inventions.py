"""Finds the names and the values in an answer that its context doesn't have at all."""

from collections.abc import Iterable, Iterator, Set
from functools import cached_property

from riverbank.check.answer_words import FILLER
from riverbank.judge.words.quantities import gives
from riverbank.model.words.quantities import MONTHS
from riverbank.text.proper_names import find_names
from riverbank.text.quantities import find_quantities
from riverbank.text.quantity import Dimension, Quantity
from riverbank.text.stems import stems, words

# A name may have so many more words in the context, such as a middle name.
_MIDDLE_NAMES = 2


class ContextWords:
    """`texts` are what the context says. `whole` adds the paths and notes, whose numbers are no values."""

    def __init__(self, texts: Iterable[str], whole: str) -> None:
        self._texts = list(dict.fromkeys(texts))
        self._whole = "\n".join((whole, *self._texts))

    @cached_property
    def _in_order(self) -> list[str]:
        return [word.stem for word in words(self._whole)]

    @cached_property
    def _values(self) -> list[Quantity]:
        return [value for text in self._texts for value in find_quantities(text)]

    @cached_property
    def _said(self) -> set[str]:
        return {word.plain for text in self._texts for word in words(text)}

    def new_names(self, text: str, vocabulary: Set[str]) -> Iterator[str]:
        """A sentence's first word counts only if it is the subject. Words of the `vocabulary` are no names."""
        parts = words(text)
        for name in find_names(text, only_sure=True):
            inside = (word for word in parts if name.start <= word.start < name.end and word.text[0].isalpha())
            own = [word for word in inside if not word.text.islower() and word.plain not in FILLER]
            if (wanted := [word.stem for word in own if word.stem not in vocabulary]) and not self._has(wanted):
                yield text[own[0].start : own[-1].end]

    def _has(self, name: list[str]) -> bool:
        starts = (at for at, stem in enumerate(self._in_order) if stem == name[0])
        if any(set(name) <= set(self._in_order[at : at + len(name) + _MIDDLE_NAMES]) for at in starts):
            return True
        return len(name) == 1 and name[0] in stems(self._whole)  # a part of a word such as "DiskFull"

    def new_values(self, text: str) -> Iterator[str]:
        """Yields each figure, month and sum that the context neither gives nor has the words of."""
        values = find_quantities(text)
        given = [range(own.start, own.end) for own in values if any(gives(other, own) for other in self._values)]
        currencies = {other.unit for other in self._values}
        sums = [own for own in values if own.dimension is Dimension.MONEY and own.unit not in currencies]
        yield from (text[own.start : own.end] for own in sums)
        for word in words(text):
            is_a_month = word.plain in MONTHS and any(own.start <= word.start < own.end for own in values)
            is_new = word.plain not in self._said and not any(word.start in place for place in given)
            if is_new and (is_a_month or word.plain[0].isdigit()):
                yield word.text
