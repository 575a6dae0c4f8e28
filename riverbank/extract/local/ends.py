"""Finds the possible subjects and values of a sentence's claims: mentions, literals, and names from earlier text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from riverbank.extract.gate.scene import is_short_for
from riverbank.extract.gate.stated_values import stated_values
from riverbank.extract.local.mentions import Mention
from riverbank.extract.local.sentence import FIGURE, NAME, Sentence
from riverbank.model.literals import BOOLEAN
from riverbank.model.profile.schema import Predicate
from riverbank.model.terms import STRING
from riverbank.text.words import grammar

_RECALLED = 4
_POINTING = grammar.POSSESSIVES | {"it", "he", "she", "they", "him", "them", "this"}


@dataclass(frozen=True)
class ClaimEnd:
    """A possible subject or value. `start` and `stop` are token indices: the pronoun's, if it is `back` sentences ago.

    `fits` holds the indices of the predicates whose value it can be. `is_topic` marks the fragment's topic.
    """

    text: str
    start: int
    stop: int
    fits: frozenset[int]
    likelihood: float = 1.0
    is_thing: bool = True
    is_name: bool = True
    is_topic: bool = False
    back: int = 0


class Ends:
    """Tracks a fragment's topic and recent names from sentence to sentence, as possible antecedents.

    If no title gives the topic, a paragraph that opens with a name resets both.
    """

    def __init__(self, predicates: Sequence[Predicate], topic: str | None) -> None:
        self._title, self._topic, self._predicates = topic, topic, predicates
        self._for_text = frozenset(at for at, one in enumerate(predicates) if one.datatype in (None, STRING))
        self._for_values: dict[tuple[str, str], list[int]] = {}
        for at, one in enumerate(predicates):
            if one.datatype and one.datatype not in (STRING, BOOLEAN):
                self._for_values.setdefault((one.datatype, one.unit), []).append(at)
        self._named: dict[str, int] = {topic: -1} if topic else {}
        self._count = 0

    def of(self, sentence: Sentence, mentions: list[Mention]) -> list[ClaimEnd]:
        if self._title is None and sentence.segment.opens_paragraph and sentence.classes[0] == NAME:
            self._topic, self._named = None, {}
        own = list(self._mentioned(sentence, mentions))
        own += self._values(sentence, [one for one in own if one.is_name])
        earlier = list(self._recalled(sentence, {one.text for one in own}))
        for one in reversed(own):
            if one.is_name or one.is_topic:
                self._named.pop(one.text, None)
                self._named[one.text] = self._count
        self._count += 1
        return [*earlier, *sorted(own, key=lambda one: one.start)]

    def _mentioned(self, sentence: Sentence, mentions: list[Mention]) -> Iterator[ClaimEnd]:
        for start, stop, likelihood in mentions:
            text, classes = sentence.words(start, stop), sentence.classes[start:stop]
            is_name, is_thing = NAME in classes, classes != [FIGURE]
            in_full = [name for name in self._named if is_name and is_short_for(text, name)]
            text = in_full[0] if len(in_full) == 1 else text
            self._topic = self._topic or (text if is_thing else None)
            yield ClaimEnd(text, start, stop, self._for_text, likelihood, is_thing, is_name, text == self._topic)

    def _values(self, sentence: Sentence, names: list[ClaimEnd]) -> Iterator[ClaimEnd]:
        fitting: dict[tuple[int, int], set[int]] = {}
        for numbers in self._for_values.values():
            for order in ("dmy", "mdy"):
                for value in stated_values(sentence.segment, self._predicates[numbers[0]], order):
                    fitting.setdefault(value.place, set()).update(numbers)
        for (start, end), fits in fitting.items():
            inside = [at for at, token in enumerate(sentence.tokens) if token.start < end and start < token.end]
            if inside and not any(name.start <= inside[0] < name.stop for name in names):
                text = sentence.plain[start:end]
                yield ClaimEnd(text, inside[0], inside[-1] + 1, frozenset(fits), is_thing=False, is_name=False)

    def _recalled(self, sentence: Sentence, present: set[str]) -> Iterator[ClaimEnd]:
        pronoun = next((at for at, token in enumerate(sentence.tokens) if token.word in _POINTING), None)
        start, stop = (0, 0) if pronoun is None else (pronoun, pronoun + 1)
        recent = list(self._named)[-_RECALLED:]
        for name in dict.fromkeys([self._topic, *recent] if self._topic in self._named else recent):
            if name and name not in present:
                back = min(self._count - self._named[name], 3) if self._named[name] >= 0 else 1
                yield ClaimEnd(name, start, stop, self._for_text, is_topic=name == self._topic, back=back)
