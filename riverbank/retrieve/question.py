"""Parses a question into its linked names, its linked relations, its answer type and its term weights."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from riverbank.read.reader import Reader
from riverbank.retrieve.entity_linking import LinkedName, link_names
from riverbank.retrieve.history import Turn
from riverbank.retrieve.lexicon import Lexicon, lexicon_of
from riverbank.retrieve.relation_linking import LinkedRelation, find_steps
from riverbank.store.term_ids import storable
from riverbank.text.languages import inflections, language_of
from riverbank.text.lemmas import is_past
from riverbank.text.stems import Word, joined, stem, stems, stems_of, transliterations, word_id, words
from riverbank.text.synonyms import WEAK, as_documents_say, related_stems
from riverbank.text.words.languages import Language
from riverbank.text.words.questions import ASKING, OPENINGS, PAST, REMEDIES, WHAT_TO_DO, AnswerType

_MOST_WORDS, _MOST_NAMES, _LONGEST = 150, 8, 20_000
_OPENINGS = [(re.compile(pattern), wanted) for pattern, wanted in OPENINGS.items()]
# The parts of "don't" and "I'm" are rare in documents, and would pass for telling words.
_CONTRACTION = re.compile(r"\b\w+n['’]t\b|(?<=\w['’])[md]\b", re.IGNORECASE)
_OF_A_SYNONYM, _OF_A_WEAK_WORD, _OF_A_REMEDY = 0.65, 0.4, 1.0
# Those and another language's function words hardly count. They stay, as a sure answer must have them all.
_OF_A_FUNCTION_WORD = 0.02
# A word of the background counts for this much, and all of them for at most so many times the question's own.
_OF_THE_BACKGROUND, _BACKGROUND_AT_MOST = 0.6, 1.5
_REMEDIES = frozenset(map(stem, REMEDIES))


class SearchedWord(NamedTuple):
    weight: float
    stands_for: str


@dataclass(frozen=True)
class Question:
    """A parsed question. For each stem, `counts` has the number of fragments with it, and `weights` its BM25 IDF.

    `spellings` maps a stem to the compounds that it makes with its neighbours, and `synonyms` to other words for it.
    `associations` has looser ones, which only search and rank. All hold only what the store has, and `counts` covers
    them too. `language` is None for English. The stems in `background` only say what it is near to, as those of a
    conversation's earlier turns do. `history` has those turns, and `asked` is what the user wrote, if `text` has more.
    """

    text: str
    words: list[Word]
    names: list[LinkedName]
    steps: list[LinkedRelation]
    wanted: AnswerType
    counts: dict[str, int]
    weights: dict[str, float]
    lexicon: Lexicon
    spellings: dict[str, set[str]]
    synonyms: dict[str, set[str]]
    associations: dict[str, set[str]]
    fragments: int
    wants_a_remedy: bool
    language: Language | None = None
    background: frozenset[str] = frozenset()
    history: Sequence[Turn] = ()
    asked: str = ""

    @property
    def as_asked(self) -> str:
        """Its text, without any words of earlier turns."""
        return self.asked or self.text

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

    @cached_property
    def capitalised(self) -> list[LinkedName]:
        return [name for name in self.names if not self.written(name.place).islower()]

    @cached_property
    def proper_names(self) -> list[LinkedName]:
        """In another language, a capital may mark only a noun or a question word, and a name may be all the topic."""
        if not self.language:
            return self.capitalised
        topic = {at for at, word in enumerate(self.words) if word.plain not in self.language.function_words}
        names = [name for name in self.capitalised if not topic.isdisjoint(name.place)]
        asks_more = topic.difference(*(name.place for name in names))
        return names if asks_more and not self.language.capitalises_nouns else []

    @property
    def is_of_the_past(self) -> bool:
        verbs = (self.words[at].plain for step in self.steps for at in step.place)
        if any(map(is_past, verbs)) and self.plain.isdisjoint(("is", "are", "s", "must", "should", "be", "do", "does")):
            return True
        return any(word in PAST or (len(word) == 4 and word.isdecimal()) for word in self.plain)

    def written(self, place: range) -> str:
        return self.text[self.words[place[0]].start : self.words[place[-1]].end]

    def stems(self, place: range | list[int]) -> set[str]:
        return {one for at in place for one in stems_of(self.words[at].text)}

    def weight(self, stems: set[str]) -> float:
        return sum(self.weights.get(one, 0) for one in stems)

    @cached_property
    def topic_weights(self) -> dict[str, float]:
        """`weights`, but lower for a word such as "allowed", which may be rare and still says nothing of the topic."""
        weights = {one: weight * (_OF_A_WEAK_WORD if one in WEAK else 1) for one, weight in self.weights.items()}
        near = sum(weights[one] for one in self.background)
        own = sum(weight for one, weight in weights.items() if one not in self.background)
        share = min(_OF_THE_BACKGROUND, _BACKGROUND_AT_MOST * own / (near or 1)) or 1
        return weights | {one: share * weights[one] for one in self.background}

    @cached_property
    def searched(self) -> dict[str, SearchedWord]:
        """The words to search for. Another word for a stem never counts for more than the stem."""
        tables = (self.associations, _OF_A_SYNONYM), (self.synonyms, _OF_A_SYNONYM), (self.spellings, 1)
        others = sorted(
            (other, SearchedWord(share * min(self.topic_weights[own], _idf(self.counts[other], self.fragments)), own))
            for table, share in tables
            for own, found in table.items()
            for other in found
        )
        weights = dict.fromkeys(_REMEDIES if self.wants_a_remedy else (), _OF_A_REMEDY) | self.topic_weights
        return dict(others) | {one: SearchedWord(weight, one) for one, weight in weights.items() if self.counts[one]}


def read_question(reader: Reader, text: str) -> Question:
    text, lexicon = storable(text[:_LONGEST]), lexicon_of(reader.pool)
    text = text.lower() if text.isupper() and text.count(" ") > 1 else text
    parts = words(text)[:_MOST_WORDS]
    language = language_of(text, parts)
    names = link_names(reader, lexicon, text, parts)
    names = [one for one in names if one in sorted(names, key=lambda one: not one.about)[:_MOST_NAMES]]
    named = {at for one in names for at in one.place}
    rest = " ".join("x" if at in named else word.plain for at, word in enumerate(parts))
    wanted = answer_type(rest)

    # "Long" only frames "how long", but says something in "a long incident".
    framing = {at for at, word in enumerate(parts) if word.plain in ASKING and word.plain != "long"}
    framing -= {at for at in framing if "-" in text[max(parts[at].start - 1, 0) : parts[at].end + 1]}  # "one-on-one"
    framing |= {at + 1 for at, word in enumerate(parts) if word.plain == "how" and wanted is AnswerType.AMOUNT}
    telling = [word for at, word in enumerate(parts) if at in named or at not in framing]
    telling = telling if any(stems_of(word.text) for word in telling) else parts
    asked = dict.fromkeys(one for word in telling for one in stems_of(word.text))
    spellings: dict[str, set[str]] = {one: set() for one in asked}
    for pair in pairwise(parts):
        for one in asked.keys() & {word.stem for word in pair}:
            spellings[one].add(joined(word.plain for word in pair))
    synonyms = {one: related_stems(one) - asked.keys() for one in asked}
    for word in (word for word in telling if word.stem in asked):
        spellings[word.stem].update(transliterations(word.text))
        if language and word.plain not in language.function_words:
            synonyms[word.stem] = inflections(word.text, language) - asked.keys()
    tables = spellings, synonyms, {} if language else _associations(parts, set(asked))
    wants_a_remedy = bool(re.search(WHAT_TO_DO, rest))
    remedies = _REMEDIES if wants_a_remedy else ()
    others = (found for table in tables for found in table.values())
    ids = {one: word_id(one) for one in chain(asked, remedies, *others)}
    stored = dict(reader.session.search.word_counts(ids=[0, *ids.values()]))
    counts, fragments = {one: stored.get(number, 0) for one, number in ids.items()}, stored.get(0, 0)
    spellings, synonyms, associations = (
        {one: kept for one, found in table.items() if (kept := set(filter(counts.__getitem__, found)))}
        for table in tables
    )
    weights = {one: _idf(counts[one], fragments) for one in asked}
    for one in weights.keys() & set(stems(" ".join(_CONTRACTION.findall(text)))):
        weights[one] *= _OF_A_FUNCTION_WORD
    if language:
        weights = _in_another_language(weights, language, fragments)
    steps = find_steps(parts, named, lexicon, wants_a_remedy=wants_a_remedy)
    return Question(
        text,
        parts,
        names,
        steps,
        wanted,
        counts,
        weights,
        lexicon,
        spellings,
        synonyms,
        associations,
        fragments,
        wants_a_remedy,
        language,
    )


def _associations(parts: list[Word], asked: set[str]) -> dict[str, set[str]]:
    """A phrase's associations go to its telling words."""
    found: dict[str, set[str]] = defaultdict(set)
    for phrase, formal in as_documents_say(parts):
        own = asked.intersection(phrase)
        for one in own - WEAK or own:
            found[one] |= formal - asked
    return found


def answer_type(plain: str) -> AnswerType:
    """`plain` has the question's words in lower case, with spaces between them."""
    return next((kind for pattern, kind in _OPENINGS if pattern.search(plain)), AnswerType.ANYTHING)


def _in_another_language(weights: dict[str, float], language: Language, fragments: int) -> dict[str, float]:
    """With no thesaurus, a word that the store lacks is likely just the asker's, and counts no more than a rare one."""
    grammar, most = set(map(stem, language.function_words)), _idf(1, max(fragments, 1))
    return {own: min(weight, most) * (_OF_A_FUNCTION_WORD if own in grammar else 1) for own, weight in weights.items()}


def _idf(count: int, fragments: int) -> float:
    return math.log(1 + (fragments - count + 0.5) / (count + 0.5))
