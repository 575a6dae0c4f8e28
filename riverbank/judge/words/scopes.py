"""Decides whether two statements' scopes overlap or are about different things, such as Colorado and Oregon."""

import re
from collections.abc import Set
from enum import IntEnum
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

from riverbank.judge.words.analysis import Analysis
from riverbank.judge.words.terms import term_of, terms_of_label, terms_of_words
from riverbank.model.statements import Scope
from riverbank.text.lemmas import ends_in_s
from riverbank.text.stems import STOP_WORDS, plain_words
from riverbank.text.words import comparison, grammar, nouns

_CONTRASTS = [terms_of_words(group) for group in comparison.CONTRASTS]
_ANY_CONTRAST = frozenset().union(*_CONTRASTS)
_NAME_SHAPE = re.compile(r"\w[A-Z]|\d|\w[_.]\w")
# The letters of a hash or a UUID spell no name.
_HASH = re.compile(r"\b(?=[a-f-]*\d)[\da-f][\da-f-]{10,}[\da-f]\b", re.IGNORECASE)
_NAME_IN_A_PATH = re.compile(r"(?<![.\w])[^\W\d_]{3,}|(?<=_)[^\W\d_]{3,}")
_BARE_SUBJECT = re.compile(r"(?:[A-Z][a-z]+s|Data) (?:are|is|(?:must|shall|should|will) be) \w+(?:ed|pt|ld)\b")
# An old handbook and a new one cover the same subjects.
_AGES = terms_of_words(("old", "new"))
_GENRES = terms_of_words(comparison.COMPENDIA)
_PARTS_OF_A_PAGE = terms_of_words(nouns.NOT_A_THING | nouns.ABOUT_TOPIC)
_BROAD_TOPICS = terms_of_words(comparison.TOPICS)
_OF_ANY_KIND = terms_of_words(comparison.OF_ANY_KIND)
_ABSTRACT_ENDINGS = tuple(ending for ending in comparison.COMMON_ENDINGS if len(ending) > 2)
_TOPICS = _BROAD_TOPICS | _PARTS_OF_A_PAGE
# "To the office" and "From the office" are two scopes.
_FILLERS = STOP_WORDS - (grammar.PREPOSITIONS - {"of", "for", "about"})


class Overlap(IntEnum):
    APART = 0
    UNCLEAR = 1
    SHARED = 2


def are_contrasted(ours: Set[str], theirs: Set[str], our_rest: Set[str], their_rest: Set[str]) -> bool:
    """Whether the two use contrasting words, such as "staging" and "production", and neither uses the other's."""
    mine, yours = (ours & _ANY_CONTRAST) - their_rest, (theirs & _ANY_CONTRAST) - our_rest
    return bool(mine and yours) and any(
        not group.isdisjoint(mine) and not group.isdisjoint(yours) for group in _CONTRASTS
    )


def is_only_a_genre(label: str) -> bool:
    """Whether a title or a heading names only a kind of page, such as "FAQ", and no subject."""
    return terms_of_label(label).keys() <= _GENRES


@lru_cache(maxsize=256)
def is_a_page_of_its_own(scope: Scope) -> bool:
    """Whether a scope says enough for two pages with it to be copies. Many pages are called "Background"."""
    return bool(scope_words(scope) - _PARTS_OF_A_PAGE)


def scope_words(scope: Scope) -> frozenset[str]:
    """The terms of a scope, but for those that name a kind of page."""
    return frozenset(_words_by_term(scope))


def particulars_of(reading: Analysis) -> frozenset[str]:
    """The terms of a sentence's scope that may narrow its subject. A broad topic, such as "Security", seldom does.

    Nor does an abstract noun, such as "Onboarding", unless the subject is "the" something.
    """
    return frozenset(
        term
        for term, word in _words_by_term(reading.scope).items()
        if term not in _BROAD_TOPICS and (reading.is_definite or not word.endswith(_ABSTRACT_ENDINGS))
    )


@lru_cache(maxsize=20_000)
def _words_by_term(scope: Scope) -> dict[str, str]:
    labels = " ".join(re.sub(r"^[\d.]+[.)]? ", "", label) for label in (scope.title, *scope.headings, *scope.lead_ins))
    found = {term_of(word): word for word in plain_words(f"{labels} {scope.columns}") if word not in _FILLERS}
    return {term: word for term, word in found.items() if term not in _GENRES}


def have_one_subject(left: Analysis, right: Analysis) -> bool:
    """Whether the scopes leave no doubt that two statements in the same words are about the same thing.

    "The limit" is its own section's, so two topics part it, though they don't part "Laptops". The order of a scope's
    words counts, as in "from MySQL to Postgres".
    """
    ours, theirs = (
        {term for term in scope_words(own.scope) if not _is_named(term, other)}
        for own, other in ((left, right), (right, left))
    )
    if ours & particulars_of(left) or theirs & particulars_of(right):
        return False
    mine, yours = _words_by_term(left.scope), _words_by_term(right.scope)
    is_in_order = [term for term in mine if term in yours] == [term for term in yours if term in mine]
    are_two_topics = ours and theirs and (left.is_definite or right.is_definite or not ours | theirs <= _BROAD_TOPICS)
    return is_in_order and not are_two_topics and overlap(left, right, are_alike=True) is Overlap.SHARED


def has_a_broad_subject(reading: Analysis) -> bool:
    """Whether its subject is one broad noun, as in "The service listens" or "Requests expire". Its page says which."""
    words, broad = (reading.tokens[1:], _TOPICS) if reading.is_definite else (reading.tokens, _OF_ANY_KIND)
    if len(words) < 2 or not reading.clauses or term_of(words[0].text.lower()) not in broad:
        return False
    verbs = reading.clauses[0].verbs
    return words[1] is verbs[0] if verbs else ends_in_s(words[0].text) != ends_in_s(words[1].word)


def are_filed_apart(left: Analysis, right: Analysis, ours: Set[str], theirs: Set[str]) -> bool:
    """Whether two pages with one title, or none, have paths that each name something else, as filled forms do."""
    if left.scope.title != right.scope.title:
        return False
    mine, yours = (
        frozenset[str]().union(*(_names_in(path, left.scope.title) for path in own)) for own in (ours, theirs)
    )
    return bool(mine - yours - right.all_terms and yours - mine - left.all_terms)


@lru_cache(maxsize=20_000)
def _names_in(path: str, title: str) -> frozenset[str]:
    """A copy is often in another folder, so folders count only if the title and the file name are like "README"."""
    path = _HASH.sub("0", path)
    stem = PurePath(path).stem
    has_a_subject = any(is_a_page_of_its_own(Scope(label)) for label in (title, stem))
    return terms_of_words(_NAME_IN_A_PATH.findall((stem if has_a_subject else path).lower())) - _TOPICS


def _is_named(term: str, reading: Analysis) -> bool:
    return term in scope_words(reading.scope) or term in map(term_of, plain_words(reading.text))


class _Particulars(NamedTuple):
    """A scope's identifying terms: `possible` ones may be names, and `sure` ones are written like names.

    `subject` holds the title's terms, unless the page covers many topics, as an FAQ does.
    """

    possible: frozenset[str]
    sure: frozenset[str]
    subject: frozenset[str]


@lru_cache(maxsize=20_000)
def _particulars(scope: Scope) -> _Particulars:
    possible, sure = set[str](), set[str]()
    for label in (scope.title, *scope.headings):
        words = re.findall(r"[^\s,:()>?]+", re.sub(r"^[\d.]+[.)]? ", "", label))
        is_in_sentence_case = any(word.islower() and word not in grammar.FUNCTION_WORDS for word in words[1:])
        for at, word in enumerate(words):
            is_a_name = bool(_NAME_SHAPE.search(word)) or (at > 0 and is_in_sentence_case and word[0].isupper())
            if is_a_name and not (label.isupper() and len(words) > 1):
                sure.update(terms_of_label(word))
            elif not is_in_sentence_case and not word.lower().endswith(comparison.COMMON_ENDINGS):
                possible.update(terms_of_label(word))
    is_on_many_things = not comparison.COMPENDIA.isdisjoint(re.findall(r"\w+", scope.title.lower()))
    subject = frozenset(() if is_on_many_things else terms_of_label(scope.title))
    return _Particulars(frozenset(possible | sure) - _TOPICS, frozenset(sure) - _TOPICS, subject - _TOPICS)


def _is_of_its_heading(one: Analysis, other: Analysis) -> bool:
    """Whether the subject is a bare plural, as in "Records are kept", under a heading that `other` says nothing of."""
    if not (one.scope.headings and _BARE_SUBJECT.match(one.text)):
        return False
    # Even a broad heading says which records are meant, though not which passwords.
    is_of_any_kind = one.text.partition(" ")[0].lower() in comparison.OF_ANY_KIND
    own = terms_of_label(one.scope.headings[-1]).keys() - (_PARTS_OF_A_PAGE if is_of_any_kind else _TOPICS) - _GENRES
    return bool(own) and own.isdisjoint(other.all_terms) and own.isdisjoint(one.own_terms)


def overlap(one: Analysis, other: Analysis, *, are_alike: bool = False, lean: bool = False) -> Overlap:
    """Compares two statements' scopes.

    `are_alike` means that the wording matches, so they may be one template filled in for two things. `lean` means that
    both take their subjects from their scopes.
    """
    ours, theirs = one.scope, other.scope
    if ours == theirs:
        return Overlap.SHARED
    mine, yours = _particulars(ours), _particulars(theirs)
    sure = bool(mine.sure - other.all_terms), bool(yours.sure - one.all_terms)
    possible = bool(mine.possible - other.all_terms), bool(yours.possible - one.all_terms)
    if all(sure) or are_contrasted(one.scope_terms - _AGES, other.scope_terms, one.all_terms, other.all_terms):
        return Overlap.APART
    if _is_of_its_heading(one, other) and _is_of_its_heading(other, one):
        return Overlap.APART
    unshared = bool(one.scope_terms - other.all_terms), bool(other.scope_terms - one.all_terms)
    if ours.title == theirs.title != "" and (all(unshared) or (lean and any(unshared))):  # two sections of one page
        return Overlap.APART if all(possible) or lean else Overlap.UNCLEAR
    if ours.columns == theirs.columns != "" and (
        ours.title == theirs.title != "" or (any(unshared) and mine.subject and yours.subject)
    ):
        return Overlap.APART  # two tables of one kind
    is_parallel = bool(set(ours.headings) & set(theirs.headings))
    if all(possible) and ((are_alike and one.words.form is other.words.form) or lean or is_parallel):
        return Overlap.APART
    have_own_subjects = bool(mine.subject - other.all_terms and yours.subject - one.all_terms)
    return Overlap.UNCLEAR if (all(possible) and any(sure)) or have_own_subjects else Overlap.SHARED
