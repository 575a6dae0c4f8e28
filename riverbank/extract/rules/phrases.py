"""Indexes a profile's phrases by grammatical role: verb phrase, noun phrase or label."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from riverbank.model.literals import DATES
from riverbank.model.names import fold
from riverbank.model.profile.schema import Predicate, Profile, Role, words_of
from riverbank.model.terms import STRING
from riverbank.text.lemmas import ends_in_s, is_participle, is_past, is_present_participle, is_verb, lemma
from riverbank.text.tokens import UNSPACED, Token
from riverbank.text.words.grammar import ARTICLES, BE, HAVE, MODALS, NEGATIONS, PREPOSITIONS
from riverbank.text.words.nouns import FIGURATIVE_KIN

PARTLY = (("partly",), ("partially",), ("in", "part"))
_LONGEST_HEADING = 5
_HEADING_FILLERS = {"steps", "procedure", "instructions", "actions", "how", "to", "it"}
_DROPPED = BE | HAVE | ARTICLES | MODALS
_IN_SENTENCES = (None, Role.DESCRIPTION_NOUN, Role.DESCRIPTION_ADJECTIVE, Role.LIFE_START, Role.LIFE_END)
_IN_FIELDS = (*_IN_SENTENCES, Role.SECTION, Role.PRECONDITION, Role.FIELD, Role.DESCRIPTION, Role.ERROR_PATH)


@dataclass(frozen=True, slots=True)
class Sense:
    """The predicate that a phrase expresses. If `inverse`, the phrase's object is the fact's subject."""

    predicate: Predicate
    inverse: bool = False


@dataclass(frozen=True, slots=True)
class VerbPhrase:
    """A verb and the words between it and its value. `passive` phrases need the participle: "founded by"."""

    sense: Sense
    tail: tuple[str, ...]
    passive: bool = False
    partly: bool = False


@dataclass(frozen=True, slots=True)
class NounPhrase:
    """A noun that names a predicate's value ("CEO") or, with the preposition `link`, its subject ("subsidiary of")."""

    sense: Sense
    words: tuple[str, ...]
    link: str = ""


def _words(phrase: str) -> list[str]:
    return re.findall(r"[\w'/&-]+", fold(phrase))


@lru_cache(maxsize=20_000)
def label_key(label: str) -> tuple[str, ...]:
    """Normalises a key, a column header or a heading for matching."""
    words = _words(re.sub(r"(?<=[a-z])(?=[A-Z])|_|(?<=\w)-(?=\w)|\(s\)", " ", label))
    return tuple(_singular(word) for word in words if word not in _DROPPED)


class Phrases:
    def __init__(self, profile: Profile) -> None:
        self.verbs: dict[str, list[VerbPhrase]] = defaultdict(list)
        self._nouns: dict[str, list[NounPhrase]] = defaultdict(list)
        self._labels: dict[tuple[str, ...], list[Sense]] = defaultdict(list)
        self.titles = {one.lower() for one in profile.words.titles}
        unspaced = []
        for predicate in profile.predicates:
            if predicate.role not in _IN_FIELDS:
                continue
            for phrase, sense in self._phrases_of(predicate):
                self._add_label(phrase, sense)
                if predicate.role not in _IN_SENTENCES:
                    continue
                if re.match(f"[{UNSPACED}]", phrase):
                    unspaced.append(phrase)
                    self.verbs[phrase].append(VerbPhrase(sense, ()))
                else:
                    # If a predicate has phrases, use its label only as a noun: "founded" may label "founded by".
                    is_label = phrase not in (*predicate.phrases, *predicate.inverse_phrases)
                    self._add(phrase, sense, nouns_only=is_label and bool(predicate.phrases))
        self.unspaced = tuple(unspaced)
        self.dated = [one for one in profile.predicates if one.role is Role.FIELD and one.datatype in DATES]
        self._hints: dict[str, list[Sense]] = defaultdict(list)
        for key, senses in self._labels.items():
            if len(content := [word for word in key if word not in PREPOSITIONS]) == 1:
                self._hints[lemma(content[0])] += senses
        self.verbs = dict(self.verbs)
        self._longest_label = max(map(len, self._labels), default=0)

    def may_start(self, word: str) -> bool:
        """Whether some noun phrase or verb phrase starts with a form of the word."""
        return _singular(word) in self._nouns or lemma(word) in self.verbs

    def for_label(self, label: str) -> list[Sense]:
        if len(set(filter(str.isalpha, label.lower().split())) - _DROPPED) > self._longest_label:
            return []  # the first line of every paragraph is tried, and making its key is slow
        senses = self._labels.get(label_key(label), [])
        is_figurative = label.strip(": ").lower() in FIGURATIVE_KIN
        return [one for one in senses if one.predicate.domain_kind != "person"] if is_figurative else senses

    def for_section(self, heading: str) -> list[Sense]:
        """Finds the section predicates named by a short heading's head noun: "Impact" in "Impact on customers"."""
        words = _words(heading)
        if not 1 < len(words) <= _LONGEST_HEADING or not NEGATIONS.isdisjoint(words):
            return []
        words = [word for word in words if word not in _HEADING_FILLERS] or words
        link = next(
            (at for at, word in enumerate(words) if at and word in PREPOSITIONS | ARTICLES | {"and"}), len(words)
        )
        senses = self._hints.get(lemma(words[link - 1]), ())
        return list(dict.fromkeys(sense for sense in senses if sense.predicate.role is Role.SECTION))

    def hinted_by(self, heading: str) -> list[Predicate]:
        """The predicates that some word of the heading names."""
        hinted = (sense.predicate for word in _words(heading) for sense in self._hints.get(lemma(word), ()))
        return list(dict.fromkeys(hinted))

    def nouns_at(self, tokens: Sequence[Token], index: int) -> list[NounPhrase]:
        """The longest noun phrases that start at `index`, whatever follows them."""
        if index >= len(tokens) or not (options := self._nouns.get(_singular(tokens[index].word))):
            return []
        written = tuple(_singular(token.word) for token in tokens[index : index + 6])
        fitting = [phrase for phrase in options if written[: len(phrase.words)] == phrase.words]
        longest = max((len(phrase.words) for phrase in fitting), default=0)
        return [phrase for phrase in fitting if len(phrase.words) == longest]

    def role_length(self, tokens: Sequence[Token], index: int) -> int:
        """The length in tokens of a role noun at `index`, such as "Chief Executive Officer", or 0."""
        return next((len(phrase.words) for phrase in self.nouns_at(tokens, index) if not phrase.link), 0)

    @staticmethod
    def _phrases_of(predicate: Predicate) -> Iterator[tuple[str, Sense]]:
        for phrase in dict.fromkeys((*predicate.phrases, predicate.title)):
            yield phrase, Sense(predicate)
        for phrase in predicate.inverse_phrases:
            yield phrase, Sense(predicate, inverse=True)

    def _add_label(self, phrase: str, sense: Sense) -> None:
        key = label_key(phrase)
        entries = [(key, sense)]
        if len(key) > 1 and key[-1] in ("in", "on", "at") and is_past(key[-2]):
            entries.append((key[:-1], sense))  # "Founded: 1995"
        if sense.predicate.datatype is None and ends_in_s(last := (_words(phrase) or [""])[-1]) and is_verb(last):
            participle = re.sub(r"e?s$", "ed", last)
            entries.append(((*key[:-1], participle, "by"), Sense(sense.predicate, not sense.inverse)))
        for entry, meaning in entries:
            if entry and all(known.predicate is not meaning.predicate for known in self._labels[entry]):
                self._labels[entry].append(meaning)

    def _add(self, phrase: str, sense: Sense, *, nouns_only: bool) -> None:
        written = _words(phrase)
        words = list(written)
        while words and words[0] in _DROPPED:
            words.pop(0)
        while words and words[-1] in BE | ARTICLES:
            words.pop()
        degree = next((degree for degree in PARTLY if tuple(words[: len(degree)]) == degree), ())
        words = words[len(degree) :]
        if not words:
            return
        head, tail = words[0], tuple(words[1:])
        after_be = written[0] in BE
        after_article = any(word in ARTICLES | HAVE for word in written[: written.index(head)])
        linked = bool(tail) and tail[-1] in PREPOSITIONS
        inflected = is_past(head) or is_present_participle(head) or (ends_in_s(head) and not after_be)
        if (
            not nouns_only
            and (inflected or (is_verb(head) and not after_be))
            and (is_past(head) or not (after_article or tail == ("of",)) or (ends_in_s(head) and is_verb(head)))
            and (not tail or linked or tail[0] in PREPOSITIONS or is_verb(head) or is_past(head))
        ):
            self._add_verb(head, tail, sense, passive=is_participle(head) and after_be, partly=bool(degree))
        if not (is_past(head) and (not tail or linked)) and not degree:
            self._add_noun(tuple(map(_singular, words)), sense, linked=linked)

    def _add_verb(self, head: str, tail: tuple[str, ...], sense: Sense, *, passive: bool, partly: bool) -> None:
        predicate = sense.predicate
        opposite = Sense(predicate, not sense.inverse)
        reversible = predicate.datatype in (None, STRING)
        by_phrases = {lemma(words[-2]) for words in map(_words, predicate.phrases) if words[1:] and words[-1] == "by"}
        if not tail and reversible and not sense.inverse and lemma(head) in by_phrases:
            return  # "audits" is the active form of "audited by", which already adds it
        found = [VerbPhrase(sense, tail, passive or (tail == ("by",) and is_participle(head)), partly)]
        if reversible and tail == ("by",):
            found.append(VerbPhrase(opposite, (), False, partly))
        elif reversible and not tail and not passive:
            found.append(VerbPhrase(opposite, ("by",), True, partly))
        self.verbs[lemma(head)] += [phrase for phrase in found if phrase not in self.verbs[lemma(head)]]

    def _add_noun(self, words: tuple[str, ...], sense: Sense, *, linked: bool) -> None:
        phrase = NounPhrase(sense, words[:-1], words[-1]) if linked else NounPhrase(sense, words)
        predicate = sense.predicate
        nouns = {tuple(map(_singular, _words(one))) for one in (*predicate.phrases, predicate.title)}
        names_the_value = phrase.words in nouns or predicate.datatype not in (None, STRING)
        if phrase.link == "of" and names_the_value and not (sense.inverse or words_of(predicate.iri).endswith(" of")):
            phrase = NounPhrase(sense, phrase.words)  # "CEO of" for the predicate "CEO"
        if phrase not in self._nouns[words[0]]:
            self._nouns[words[0]].append(phrase)


@lru_cache(maxsize=50_000)
def _singular(word: str) -> str:
    return (word[:-3] + "y" if word.endswith("ies") else word[:-1]) if ends_in_s(word) else word
