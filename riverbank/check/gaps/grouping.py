"""Groups the wordings that ask the same. A wrong merge hides a question, so it errs towards keeping them apart."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from riverbank.retrieve.question import answer_type
from riverbank.text.lemmas import ends_in_s, is_past, lemma
from riverbank.text.stems import ACRONYMS, Word, stem, words
from riverbank.text.words import grammar, questions
from riverbank.text.words.comparison import SYNONYMS
from riverbank.text.words.questions import AnswerType

# Wordings that differ in a synonym are merged if their embeddings have this cosine. It was set on the tuning pairs.
_ALIKE = 0.85
_COURTESY = re.compile(questions.COURTESY, re.IGNORECASE)
_PLAINER = [(re.compile(pattern, re.IGNORECASE), plain) for pattern, plain in questions.PLAINER.items()]
_OF_A_TOPIC = re.compile(r"(?i)^(what (?:is|are) )([^,]+?) (?:of|for|on|about) (?:the |an? )?([^,]+)$")
# What splitting into words loses: code, flags, figures with their separators, and symbols.
_VERBATIM = re.compile(r"`[^`]+`|(?<![\w.-])(?:--?|\.)\w[\w-]*|\d+(?:[.,:/-]\d+)+|!=|[^\w\s.,;:!?¿¡？。()\"'“”«»…–—-]")
_IMPLIED = grammar.ARTICLES | grammar.BE | questions.UNTOLD
_FORCES = {"can": "may", "could": "may", "may": "may", "shall": "should", "ought": "should"}


class _Term(NamedTuple):
    """The stemmer conflates "manager" and "management", and the lemmatizer "plan" and "plane", so both must agree."""

    lemma: str
    stem: str


class _Frame(NamedTuple):
    """What two wordings must share exactly. `has_be` tells "Was I paid?" from "Did I pay?"."""

    wanted: AnswerType
    modals: frozenset[str]
    is_of_the_past: bool
    has_be: bool
    verbatim: tuple[str, ...]


class _Asks(NamedTuple):
    """`terms` are in order, and include negations, numbers, names and most prepositions."""

    frame: _Frame
    terms: tuple[_Term, ...]


def group(wordings: Iterable[str], *, by_meaning: bool) -> list[list[str]]:
    """Each group keeps the order of `wordings`."""
    groups: dict[_Asks, list[str]] = defaultdict(list)
    for wording in wordings:
        groups[_parse(wording)].append(wording)
    return list(_merged_by_meaning(groups) if by_meaning else groups.values())


@lru_cache(maxsize=50_000)
def _parse(wording: str) -> _Asks:
    text = wording.lower() if wording.isupper() and wording.count(" ") > 1 else wording
    text = _COURTESY.sub("", text.replace("’", "'")).strip(" ?!.") or text
    verbatim = tuple(_VERBATIM.findall(text))
    for pattern, plain in _PLAINER:
        text = pattern.sub(plain, text)
    parts = words(_OF_A_TOPIC.sub(r"\1\3 \2", text))
    wanted = answer_type(" ".join(word.plain for word in parts))
    modals, terms, is_of_the_past = set(), [], False
    for at, word in enumerate(parts):
        is_a_name = word.text in ACRONYMS or (at > 0 and word.text != "I" and not word.text.islower())
        is_of_the_past |= not is_a_name and (word.plain in grammar.PAST_AUXILIARIES or is_past(word.plain))
        if is_a_name:  # "Teams" is no plural
            terms.append(_Term(word.plain if ends_in_s(word.plain) else lemma(word.plain), word.stem))
        elif word.plain in grammar.MODALS and not (at and parts[at - 1].plain in grammar.PREPOSITIONS):
            modals.add(_FORCES.get(word.plain, word.plain))
        elif not _is_implied(parts, at):
            terms.append(_Term(lemma(word.plain), word.stem))
    if wanted in (AnswerType.MANNER, AnswerType.PLACE):  # "How do I", "How can I" and "How should I" ask the same.
        modals -= {"may", "should"}
    has_be = any(word.plain in grammar.BE for word in parts)
    return _Asks(_Frame(wanted, frozenset(modals), is_of_the_past, has_be, verbatim), tuple(terms))


def _is_implied(parts: list[Word], at: int) -> bool:
    """The "a" that ends "plan a" is no article, and the "do" of "what does it do" no auxiliary."""
    plain = parts[at].plain
    if plain in grammar.DO:
        return grammar.AUXILIARIES.isdisjoint(word.plain for word in parts[:at])
    return plain in _IMPLIED and not (plain == "a" and at == len(parts) - 1)


def _merged_by_meaning(groups: dict[_Asks, list[str]]) -> Iterator[list[str]]:
    """Embeddings alone would merge maternity with paternity, so they only confirm what synonyms suggest."""
    candidates: dict[tuple[_Frame, tuple[object, ...]], list[list[str]]] = defaultdict(list)
    for (frame, terms), wordings in groups.items():
        senses = tuple(_senses().get(term.stem, term) for term in terms if term.stem not in _fillers())
        earlier = candidates[frame, senses]
        if alike := next((other for other in earlier if _embed(other[0]) @ _embed(wordings[0]) >= _ALIKE), None):
            alike += wordings
        else:
            earlier.append(wordings)
    for found in candidates.values():
        yield from found


@lru_cache(maxsize=10_000)
def _embed(wording: str) -> Any:
    from riverbank.semantic.embedders import embedder

    return embedder().embed(wording)


@cache
def _senses() -> dict[str, int]:
    return {stem(word): number for number, synonyms in enumerate(SYNONYMS) for word in synonyms}


@cache
def _fillers() -> frozenset[str]:
    return frozenset(map(stem, questions.FILLERS))
