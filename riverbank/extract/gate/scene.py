"""Locates quotes, names and values in a fragment."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from riverbank.extract.base import FragmentInContext
from riverbank.extract.gate.segments import Segment, read_segments
from riverbank.extract.rules.phrases import Phrases
from riverbank.extract.rules.topics import fragment_topic, written_forms
from riverbank.model.document import Span
from riverbank.model.extraction import Name, NameScope
from riverbank.model.names import is_acronym_of, legal_form, name_key, tidy
from riverbank.model.profile.schema import Predicate, Profile, words_of
from riverbank.text.loose_match import Letters, is_unspaced, letters_of
from riverbank.text.proper_names import names_among
from riverbank.text.secrets.masking import MASK
from riverbank.text.tokens import Kind, Token
from riverbank.text.words import grammar, nouns

_LEFT_OUT = re.compile(rf"{re.escape(MASK)}|\[?(?:\.\.\.|…)\]?")
_QUALIFIER = re.compile(r"[\s_]*\([^()]*\)$")
_OPENING = {")": "(", "]": "[", ">": "<", "}": "{", "”": "“"}
_POINTING = grammar.POSSESSIVES | {"it", "he", "she", "they", "we", "him", "them", "this"}
_BESIDE_A_NAME = nouns.HONORIFICS | nouns.OFFICES | nouns.OCCUPATIONS | nouns.DEMONYMS | nouns.THINGS | {"the"}


class Found(NamedTuple):
    """A name as the text writes it. `place` is its span in the segment; `since` starts an earlier segment with it."""

    written: str
    place: Span | None = None
    since: int | None = None


class Scene:
    def __init__(self, passage: FragmentInContext, profile: Profile, phrases: Phrases) -> None:
        self.passage = passage
        self.topic = fragment_topic(passage, profile, phrases)
        self.segments = read_segments(passage, self.topic, phrases)
        self.origin = passage.fragment.span.start
        self._above = (passage.topic, *passage.fragment.headings)

    @cached_property
    def source(self) -> Letters:
        return Letters(self.passage.fragment.text)

    def quoted(self, quote: str, near: int) -> list[Segment]:
        """Finds the segments that a quote comes from, with or without markup. An ellipsis or mask matches any text."""
        place: Span | None = None
        for piece in filter(letters_of, _LEFT_OUT.split(quote)):
            places = list(self._places(piece))
            later = [one for one in places if one.start >= (place.end if place else self.origin + near)]
            if not (later or (places and not place)):
                return []
            found = min(later or places)
            place = Span(place.start if place else found.start, found.end)
        return [one for one in self.segments if place and one.own.start < place.end and place.start < one.own.end]

    def _places(self, words: str) -> Iterator[Span]:
        yield from (Span(self.origin + start, self.origin + end) for start, end in self.source.find(words))
        plain, letters = self._without_markup
        for start, end in letters.find(words):
            first, last = (self.segments[plain.count("\0", 0, at)] for at in (start, end))
            yield Span(first.own.start, last.own.end)

    @cached_property
    def _without_markup(self) -> tuple[str, Letters]:
        plain = "\0".join(one.text.plain for one in self.segments)
        return plain, Letters(plain)

    def stated(self, name: str, segment: Segment, predicate: Predicate, taken: Span | None = None) -> Found | None:
        """Finds the name in the segment itself, outside the `taken` span and not as part of a longer name."""
        plain = segment.text.plain
        for form in self._forms(name):
            for start, end in segment.letters.find(form):
                is_taken = taken and taken.start < end and start < taken.end
                if not is_taken and not _is_part_of_a_name(segment.tokens, Span(start, end), predicate):
                    place = with_its_closing(plain, Span(start, end), form)
                    return Found(plain[slice(*place)], place)
        for place in segment.letters.find(f"{name}s") if len(name) > 3 else ():
            if segment.text.plain[slice(*place)].islower():
                return Found(segment.text.plain[place.start : place.end - 1], place)
        full = self.earlier(name, segment) or self.above(name)
        for token in names_among(segment.tokens) if full else ():
            is_taken = taken and taken.start < token.end and token.start < taken.end
            if full and not is_taken and is_short_for(token.text, full.written):
                return full._replace(place=Span(token.start, token.end))
        return None

    def implied(self, name: str, segment: Segment, other: Span | None, kind: str | None) -> Found | None:
        """Finds a name that the segment omits, in its labels, its headings or an earlier sentence.

        `other` is the span of the claim's other argument, and `kind` is the class that the name should be in.
        """
        if found := self._in(name, segment.beside or segment.context):
            return found
        stand_ins = nouns.THINGS | {*words_of(kind or "").split()[-1:], *name.lower().split()} - grammar.FUNCTION_WORDS
        is_pointed_at = _points_back(segment.tokens, stand_ins)
        before = [token for token in segment.tokens if other and token.end <= other.start]
        subjects = [
            at
            for at, token in enumerate(before)
            if token.kind is Kind.NAME and not (at and before[at - 1].word in grammar.PREPOSITIONS - {"of"})
        ]
        is_labelled = any(token.word == ":" for token in before) or (segment.form == "value" and not segment.row)
        # In "Globex moved its office", "its" refers to Globex.
        pointers = [one for at, one in enumerate(before) if not (subjects and at > subjects[0] and _is_possessive(one))]
        if subjects and not is_labelled and not _points_back(pointers, stand_ins):
            return None
        if found := self.above(name):
            return found
        found = self.earlier(name, segment) if is_pointed_at or is_labelled else None
        return found if found and (is_labelled or not self._has_rival(found, segment)) else None

    def _has_rival(self, found: Found, segment: Segment) -> bool:
        """Whether a sentence since the name opens with another name, which is a likelier antecedent for "it"."""
        later = [one for one in self.segments if (found.since or 0) < one.span.start < segment.span.start]
        openings = [one.tokens[one.tokens[0].word == "the" and len(one.tokens) > 1] for one in later]
        return any(one.kind is Kind.NAME and not is_short_for(one.text, found.written) for one in openings)

    def above(self, name: str) -> Found | None:
        return next(filter(None, (self._in(name, heading) for heading in self._above)), None)

    def earlier(self, name: str, segment: Segment) -> Found | None:
        for other in reversed([one for one in self.segments if one.own.start < segment.own.start]):
            if other.form != "code" and (found := self._in(name, other.text.plain, other.letters)):
                return found._replace(since=other.span.start)
        return None

    def name(self, written: str, *, is_person: bool = False) -> Name:
        """Scopes a name as the `rules` extractor does, so that both resolve it to the same entity."""
        text = tidy(written)
        if self.topic and name_key(text) in map(name_key, written_forms(self.topic)):
            return self.topic
        text = text.removeprefix("the ")
        is_local = " " not in text and text.isascii() and (is_person or text in nouns.THINGS)
        return Name(text, NameScope.LOCAL if is_local else NameScope.GLOBAL)

    def mentions(self) -> Iterator[Name]:
        yield from [self.topic] if self.topic else []
        for segment in self.segments:
            if segment.form != "heading":
                yield from (self.name(token.text) for token in names_among(segment.tokens) if name_key(token.text).stem)

    def acronyms(self) -> Iterator[tuple[str, str]]:
        for segment in self.segments:
            for token, aside in zip(segment.tokens, segment.tokens[1:], strict=False):
                if token.kind is Kind.NAME and len(aside.inner) == 1 and is_acronym_of(aside.inner[0].text, token.text):
                    yield tidy(aside.inner[0].text), tidy(token.text)

    def _in(self, name: str, text: str, letters: Letters | None = None) -> Found | None:
        places = ((place, form) for form in self._forms(name) for place in (letters or Letters(text)).find(form))
        return next((Found(text[slice(*with_its_closing(text, *found))]) for found in places), None)

    @staticmethod
    def _forms(name: str) -> list[str]:
        bare = _QUALIFIER.sub("", name) or name
        return list(dict.fromkeys((name, bare, re.sub(r"(?i)^(?:the|an?)[\s_]+", "", bare))))


def with_its_closing(text: str, place: Span, wanted: str) -> Span:
    """A match ends at a letter, where "Acme Inc." and "Atlas (beta)" go on."""
    start, end = place
    end += text[end : end + 1] == "." and wanted.endswith(".")
    while (closing := text[end : end + 1]) in _OPENING and text.count(_OPENING[closing], start, end) > text.count(
        closing, start, end
    ):
        end += 1
    return Span(start, end)


def _is_possessive(token: Token) -> bool:
    return token.word in grammar.POSSESSIVES


def _points_back(tokens: list[Token], stand_ins: frozenset[str]) -> bool:
    """Whether the tokens hold an anaphor, such as "it", "its" or "the company"."""
    words = [token.word for token in tokens]
    return not _POINTING.isdisjoint(words) or any(
        word == "the" and not stand_ins.isdisjoint(words[at + 1 : at + 3]) for at, word in enumerate(words)
    )


def _is_part_of_a_name(tokens: list[Token], place: Span, predicate: Predicate) -> bool:
    """True of "York" in "New York", but not of "Acme" in "Acme Inc." or "Jane Doe" in "President Jane Doe"."""
    for token in (one for one in names_among(tokens) if not is_unspaced(one.text)):
        if token.start <= place.start and place.end <= token.end and not token.delimited:
            before, after = token.text[: place.start - token.start], token.text[place.end - token.start :]
            beside = [*re.findall(r"\w+", before)[-1:], *re.findall(r"\w[\w.]*", after)[:1]]
            harmless = _BESIDE_A_NAME.union(predicate.title.lower().split(), words_of(predicate.range or "").split())
            return not all(word.lower().rstrip(".") in harmless or legal_form(word) for word in beside)
    return False


def is_short_for(short: str, full: str) -> bool:
    words = full.split()
    return len(words) > 1 and (
        letters_of(short) in map(letters_of, (words[0], words[-1])) or is_acronym_of(short, full)
    )
