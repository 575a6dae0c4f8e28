"""Indexes the phrases that a question or a claim can use for each of the store's predicates."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from riverbank.model.profile.pool import Pool
from riverbank.model.profile.schema import Predicate, words_of
from riverbank.model.terms import iri
from riverbank.store.term_ids import term_id
from riverbank.text.handles import handle
from riverbank.text.lemmas import ends_in_s, is_past, is_verb
from riverbank.text.stems import STOP_WORDS, Word, words
from riverbank.text.words.grammar import PREPOSITIONS


class PhraseForm(Enum):
    """The grammatical form of a phrase. In the examples, S is the fact's subject and O its value."""

    VERB = auto()  # S depends on O; S was founded by O
    NOUN = auto()  # O is the CEO of S
    LINK = auto()  # S is a subsidiary of O; S is a film by O


class Phrase(NamedTuple):
    """A predicate's phrase. A match requires all `stems` and the stop words in `needs`. `tail` is its preposition."""

    predicate: Predicate
    stems: tuple[str, ...]
    form: PhraseForm
    tail: str
    inverse: bool
    needs: frozenset[str] = frozenset()
    is_reworded: bool = False


def _content(parts: list[Word]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word.stem for word in parts if word.plain not in STOP_WORDS))


class Lexicon:
    def __init__(self, pool: Pool) -> None:
        self.predicates = pool.predicates
        self.ids = {name: term_id(iri(name)) for name in pool.predicates}
        self.titles = {one.lower() for profile in pool.profiles for one in profile.words.titles}
        self.fillers = {one.lower() for profile in pool.profiles for one in profile.words.fillers}
        own = [phrase for one in pool.predicates.values() for phrase in _phrases(one)]
        self.phrases: dict[str, list[Phrase]] = defaultdict(list)
        reworded = (phrase for profile in pool.profiles for phrase in _reworded(own, profile.words.rewordings))
        for phrase in dict.fromkeys((*own, *reworded)):
            self.phrases[phrase.stems[0]].append(phrase)
        self.stems: dict[str, set[str]] = defaultdict(set)
        self.verbs: dict[str, set[str]] = defaultdict(set)
        for phrase in own:
            self.verbs[phrase.predicate.iri].update(phrase.stems if phrase.form is PhraseForm.VERB else ())
            self.stems[phrase.predicate.iri].update(phrase.stems)
        self.vocabulary = {one for phrases in self.phrases.values() for phrase in phrases for one in phrase.stems}
        groups: dict[str, set[str]] = defaultdict(set)
        for alias, canonical in pool.aliases.items():
            groups[canonical].add(handle(alias.stem))
        self.aliases = {one: group for group in groups.values() for one in group}


_LEXICONS: dict[tuple[str, ...], Lexicon] = {}


def lexicon_of(pool: Pool) -> Lexicon:
    key = tuple(profile.digest for profile in pool.profiles)
    return _LEXICONS.get(key) or _LEXICONS.setdefault(key, Lexicon(pool))


def _phrases(predicate: Predicate) -> Iterator[Phrase]:
    labels = (predicate.title, words_of(predicate.iri))
    for text in (*labels, *predicate.phrases, *predicate.inverse_phrases):
        parts = words(text)
        if not parts:
            continue
        stems = _content(parts)
        if not stems:
            continue
        head = next(word.plain for word in parts if word.plain not in STOP_WORDS)
        tail = parts[-1].plain if parts[-1].plain in PREPOSITIONS else ""
        is_present = ends_in_s(head) and (predicate.datatype is None or (is_verb(head) and text not in labels))
        if (is_past(head) or (is_present and tail != "of")) and (tail or len(stems) == 1 or predicate.datatype):
            form = PhraseForm.VERB
        elif tail and not (tail == "of" and any(_content(words(one)) == stems and " of" not in one for one in labels)):
            form = PhraseForm.LINK
        else:
            form = PhraseForm.NOUN
        # A phrase such as "what to do" would match too much without its question word, so require that word.
        needs = frozenset(word.plain for word in parts[:1] if word.plain in ("what", "how"))
        yield Phrase(predicate, stems, form, tail, text in predicate.inverse_phrases, needs)


def _reworded(own: list[Phrase], rewordings: Mapping[str, Sequence[str]]) -> Iterator[Phrase]:
    for usual, others in rewordings.items():
        stems = _content(words(usual))
        for phrase in (one for one in own if one.stems == stems):
            for parts in filter(None, map(words, others)):
                small = frozenset(word.plain for word in parts if word.plain in STOP_WORDS) - {"a", "the", "to"}
                wording = _content(parts) or (parts[0].stem,)
                yield phrase._replace(stems=wording, needs=small, is_reworded=True)
