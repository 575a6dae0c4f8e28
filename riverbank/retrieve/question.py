"""Parses a question into its linked names, its linked relations, its answer type and its term weights."""

import math
import re
from dataclasses import dataclass
from functools import cached_property

from riverbank.read.reader import Reader
from riverbank.retrieve.entity_linking import LinkedName, link_names
from riverbank.retrieve.lexicon import Lexicon, lexicon_of
from riverbank.retrieve.question_words import ASKING, OPENINGS, PAST, AnswerType
from riverbank.retrieve.relation_linking import LinkedRelation, find_steps
from riverbank.store.term_ids import storable
from riverbank.text.lemmas import is_past
from riverbank.text.stems import STOP_WORDS, Word, stems_of, word_id, words

_MOST_WORDS, _MOST_NAMES, _LONGEST = 150, 8, 20_000
_OPENINGS = [(re.compile(pattern), wanted) for pattern, wanted in OPENINGS.items()]


@dataclass(frozen=True)
class Question:
    """A parsed question. For each stem, `counts` has the number of fragments with it, and `weights` its BM25 IDF."""

    text: str
    words: list[Word]
    names: list[LinkedName]
    steps: list[LinkedRelation]
    wanted: AnswerType
    counts: dict[str, int]
    weights: dict[str, float]
    lexicon: Lexicon

    @cached_property
    def free(self) -> list[int]:
        """The positions of the words that are not part of a name."""
        named = {at for one in self.names for at in one.place}
        return [at for at in range(len(self.words)) if at not in named]

    @cached_property
    def plain(self) -> set[str]:
        return {self.words[at].plain for at in self.free}

    @cached_property
    def predicates(self) -> set[str]:
        return {name for step in self.steps for name in step.predicates}

    @property
    def is_of_the_past(self) -> bool:
        verbs = (self.words[at].plain for step in self.steps for at in step.place)
        if any(map(is_past, verbs)) and self.plain.isdisjoint(("is", "are", "s", "must", "should", "be")):
            return True
        return any(word in PAST or (len(word) == 4 and word.isdecimal()) for word in self.plain)

    def written(self, place: range) -> str:
        return self.text[self.words[place[0]].start : self.words[place[-1]].end]

    def stems(self, place: range | list[int]) -> set[str]:
        return {one for at in place for one in stems_of(self.words[at].text)}

    def weight(self, stems: set[str]) -> float:
        return sum(self.weights.get(one, 0) for one in stems)


def read_question(reader: Reader, text: str) -> Question:
    text, lexicon = storable(text[:_LONGEST]), lexicon_of(reader.pool)
    parts = words(text)[:_MOST_WORDS]
    names = link_names(reader.session, lexicon, text, parts)
    names = [one for one in names if one in sorted(names, key=lambda one: not one.about)[:_MOST_NAMES]]
    named = {at for one in names for at in one.place}
    rest = " ".join("x" if at in named else word.plain for at, word in enumerate(parts))
    wanted = next((kind for pattern, kind in _OPENINGS if pattern.search(rest)), AnswerType.ANYTHING)

    telling = [word for at, word in enumerate(parts) if at in named or word.plain not in STOP_WORDS | ASKING]
    ids = {one: word_id(one) for word in telling or parts for one in stems_of(word.text)}
    stored = dict(reader.session.search.word_counts(ids=[0, *ids.values()]))
    counts = {one: stored.get(number, 0) for one, number in ids.items()}
    weights = {one: math.log(1 + (stored.get(0, 0) - count + 0.5) / (count + 0.5)) for one, count in counts.items()}
    return Question(text, parts, names, find_steps(parts, named, lexicon), wanted, counts, weights, lexicon)
