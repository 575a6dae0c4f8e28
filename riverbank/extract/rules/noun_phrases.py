"""Parses a sentence's noun phrases into entities and values. Skips any phrase that may be incomplete."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from riverbank.extract.rules.coreference import UNKNOWN, CoreferenceResolver, Referent
from riverbank.extract.rules.phrases import Phrases, Sense
from riverbank.model.dates import DateOrder, UnreadableValueError
from riverbank.model.extraction import Name, NameScope
from riverbank.model.literals import DATES, match_value
from riverbank.model.names import fold, tidy
from riverbank.model.numerals import Notation
from riverbank.model.profile import schema as profiles
from riverbank.model.terms import STRING, Term, literal
from riverbank.model.words.names import COUNTRIES
from riverbank.model.words.quantities import MEASURES, MONTHS, NUMBERS, WEEKDAYS
from riverbank.text.hedges import hedges_at
from riverbank.text.lemmas import ends_in_s, is_past, is_present_participle, is_verb, lemma
from riverbank.text.tokens import END, Kind, Token
from riverbank.text.words import grammar, nouns, stance
from riverbank.text.words.verbs import INSTRUCTIONS

_LONGEST_RUN, _LONGEST_COMMON_NAME, _LONGEST_STRING = 9, 4, 14
_FIRMS = nouns.ORGANISATIONS | {"owner", "acquirer", "employer", "auditor"}
_DESCRIBING = nouns.PEOPLE | nouns.THINGS | nouns.PLACE_WORDS | {f"{noun}s" for noun in nouns.OCCUPATIONS}
_ANAPHORIC = nouns.THINGS | nouns.DOCUMENTS
_DETERMINERS = grammar.POSSESSIVES | {"the", "this", "all"}
_VAGUE = grammar.DEICTIC | stance.HEDGE_WORDS | grammar.FORMERLY | nouns.PRIVATIVE | frozenset(NUMBERS) | set(MONTHS)
_VAGUE |= {f"{day}{ending}" for day in WEEKDAYS for ending in ("", "s")}


@dataclass(frozen=True, slots=True)
class ParseSetting:
    """The phrases, coreference resolver, date order and notation that all of a fragment's sentences share."""

    phrases: Phrases
    focus: CoreferenceResolver
    date_order: DateOrder | None
    notation: Notation = Notation.POINT


class Thing(NamedTuple):
    referent: Referent
    tokens: range


class ValuePhrase(NamedTuple):
    value: Referent | Term
    tokens: range
    hedged: bool = False


def is_one_firm(predicate: profiles.Predicate, tokens: Sequence[Token]) -> bool:
    """Where a firm is expected, "Smith and Nephew" stays whole. Were it two firms, the fact would still read true."""
    words = {*predicate.title.lower().split()[-1:], *profiles.words_of(predicate.range or "").split()[-1:]}
    is_a_pair = len(tokens) == 3 and tokens[1].word == "and" and all(one.text.isalpha() for one in tokens)
    return is_a_pair and tokens[0].kind is tokens[2].kind is Kind.NAME and not _FIRMS.isdisjoint(words)


class NounPhrases:
    """Reads the tokens of one sentence or aside, up to `end`."""

    def __init__(self, tokens: Sequence[Token], plain: str, context: ParseSetting) -> None:
        self.tokens = tokens
        self.end = len(tokens)
        self.plain = plain
        self.context = context

    @contextmanager
    def until(self, end: int) -> Iterator[None]:
        previous, self.end = self.end, end
        try:
            yield
        finally:
            self.end = previous

    def at(self, index: int) -> Token:
        return self.tokens[index] if 0 <= index < self.end else END

    def word(self, index: int) -> str:
        return self.tokens[index].word if 0 <= index < self.end else ""

    def text(self, start: int, stop: int) -> str:
        if stop == start + 1:
            return tidy(self.tokens[start].text)
        return tidy(self.plain[self.tokens[start].start : self.tokens[stop - 1].end])

    def past_asides(self, index: int) -> int:
        while self.at(index).kind is Kind.ASIDE:
            index += 1
        return index

    def is_content(self, index: int) -> bool:
        token = self.at(index)
        if token.kind is Kind.WORD:
            return token.word not in grammar.FUNCTION_WORDS and token.word not in stance.HEDGE_ADVERBS
        return token.kind in (Kind.NAME, Kind.NUMBER)

    def is_finite(self, index: int, *, plural: bool = False) -> bool:
        """Whether the word can be a finite verb."""
        word = self.word(index)
        if word in grammar.FINITE or word in self.context.phrases.unspaced:
            return True
        if not self.is_content(index) or self.at(index).kind is not Kind.WORD or is_present_participle(word):
            return False
        known = lemma(word) in self.context.phrases.verbs or is_verb(word) or hedges_at(self.tokens, index)
        return is_past(word) or (known and (ends_in_s(word) or plural))

    def thing(self, index: int, *, subject: bool = False) -> Thing | None:
        """The name, described name ("the supplier Acme") or common noun phrase at `index`."""
        determiner = self.word(index) if self.word(index) in _DETERMINERS else ""
        start = index + bool(determiner)
        if (
            self.word(start) in nouns.SETTLEMENTS
            and self.word(start + 1) == "of"
            and self.at(start + 2).kind is Kind.NAME
        ):
            start += 2  # "the city of Oslo"
        stop = self._run_end(start, subject=subject)
        if stop == start:
            return None
        last = self.at(stop - 1)
        if determiner == "this" and stop == start + 1 and last.text.lower() in nouns.DOCUMENTS:
            return Thing(self.context.focus.stand_in(last.text.lower()), range(index, stop))
        if last.kind is Kind.NAME and self._is_description(start, stop - 1, determiner):
            return Thing(self._named(index, stop - 1), range(index, stop))
        return self._common(index, start, stop, determiner)

    def things(
        self, index: int, kind: profiles.Kind | None = None, *, commas_suffice: bool = False
    ) -> list[ValuePhrase]:
        """Reads one object or a list of them. Skips an object if a modifier after it changes what it refers to."""
        found: list[Thing] = []
        settled, either = 0, False
        while thing := self._object(index, kind):
            if found and (self._starts_clause(thing) or thing.referent.proper != found[0].referent.proper):
                break
            if found and fold(self.text(found[-1].tokens.start, thing.tokens.stop)) in COUNTRIES:
                whole = range(found.pop().tokens.start, thing.tokens.stop)
                thing = Thing(Referent(Name(self.text(whole.start, whole.stop))), whole)  # "Trinidad and Tobago"
                found.append(thing)
                break
            joint = self.word(index - 1) if found else ""
            found.append(thing)
            if joint != "," or commas_suffice:
                settled, either = len(found), joint == "or"
            index = self.past_asides(thing.tokens.stop)
            size = (self.word(index) in (",", ";")[: 1 + commas_suffice]) + 0
            size += self.word(index + size) in ("and", "or")
            if not size or (joint in ("and", "or") and not commas_suffice):
                break
            index += size
        return [ValuePhrase(thing.referent, thing.tokens, either) for thing in found[:settled]]

    def values(self, index: int, sense: Sense, *, commas_suffice: bool = False) -> list[ValuePhrase]:
        """Reads the values for `sense` at `index`. Raises UnreadableValueError."""
        predicate = sense.predicate
        if index >= self.end:
            return []
        if sense.inverse or predicate.datatype is None:
            kind = predicate.domain_kind if sense.inverse else predicate.range_kind
            found = self.things(index, kind, commas_suffice=commas_suffice)
            if (
                len(found) == 2
                and not sense.inverse
                and is_one_firm(predicate, self.tokens[index : found[1].tokens.stop])
            ):
                whole = range(index, found[1].tokens.stop)
                found = [ValuePhrase(Referent(Name(self.text(index, whole.stop))), whole)]
            named = all(isinstance(one.value, Referent) and one.value.proper for one in found)
            return found if named or predicate.common_nouns else []
        if predicate.datatype == STRING:
            return self._strings(index, sense)
        value = match_value(
            self.plain,
            self.at(index).start,
            predicate.datatype,
            self.context.date_order,
            predicate.unit,
            self.context.notation,
        )
        if not value:
            return []
        stop = index + 1
        while stop < len(self.tokens) and self.tokens[stop].start < value.end:
            stop += 1
        if stop > self.end or (predicate.datatype in DATES and self._modifies(stop)):
            return []
        is_paired = self.word(stop) == "and" and self.at(stop + 1).kind in (Kind.DATE, Kind.NUMBER)
        if is_paired and not self.is_content(stop + 2):
            raise UnreadableValueError(f'"{self.text(index, stop)}" is one of several values')
        if predicate.datatype not in DATES and self.is_qualified(stop):
            raise UnreadableValueError(f'"{self.text(index, stop)}" holds only with the words after it')
        return [ValuePhrase(value.term, range(index, stop), value.approximate)]

    def is_qualified(self, index: int) -> bool:
        """Whether the words after an amount limit it: "for audit trails", "per seat". A purpose or a date doesn't."""
        index += self.word(index) in (",", "—")
        word, following = self.word(index), self.at(index + 1)
        if word == "for":
            words = [self.word(at) for at in range(index + 1, index + 6)]
            return following.kind not in (Kind.DATE, Kind.NUMBER) and nouns.PURPOSES.isdisjoint(words)
        if word == "in":
            return re.fullmatch("[QH][1-4]", following.text.partition(" ")[0]) is not None
        return word in ("per", "except", "excluding", "plus", "after", "following") or (
            word == "/" and following.kind is Kind.WORD
        )

    def _modifies(self, index: int) -> bool:
        """Whether the number before `index` counts the word at `index`: "in 2000 cinemas"."""
        word = self.word(index)
        if self.at(index - 1).kind is Kind.DATE or not self.is_content(index) or self.at(index).kind is not Kind.WORD:
            return False
        return word in MEASURES or not (is_past(word) or is_present_participle(word) or word.endswith("ly"))

    def _strings(self, index: int, sense: Sense) -> list[ValuePhrase]:
        predicate = sense.predicate
        if predicate.values:
            for size in (3, 2, 1):
                written = fold(self.text(index, index + size)) if index + size <= self.end else ""
                for known in predicate.values:
                    if fold(known) == written and not self.is_content(index + size):
                        return [
                            ValuePhrase(literal(known), range(index, index + size), self.word(index + size) == "or")
                        ]
            return []
        names = self.things(index)
        if names and all(isinstance(one.value, Referent) and one.value.proper for one in names):
            return [one._replace(value=literal(self.text(one.tokens.stop - 1, one.tokens.stop))) for one in names]
        stop = index
        while stop < self.end and not self._ends_string(stop):
            stop += 1
        starts_well = self.is_content(index) or self.word(index) in (*grammar.ARTICLES, "to") or not self.word(index)
        is_verb_phrase = self.word(index - 1) in grammar.BE and is_past(self.word(index)) and stop > index + 1
        is_a_subject = any(self.word(at) in grammar.FINITE for at in range(index, stop))  # "roles given to staff are"
        if not predicate.common_nouns or not starts_well or is_verb_phrase or is_a_subject:
            return []
        if not 0 < stop - index <= _LONGEST_STRING:
            return []
        return [ValuePhrase(literal(self.text(index, stop)), range(index, stop))]

    def _ends_string(self, index: int) -> bool:
        word = self.word(index)
        if word == "and":
            return self.is_finite(index + 1) or self.word(index + 1) in grammar.PRONOUNS | grammar.POSSESSIVES
        ends = grammar.SUBORDINATORS | grammar.RELATIVES | {",", ".", ";", ":", "!", "?", "—", "but", "since", "until"}
        return word in ends or self.at(index).kind is Kind.ASIDE

    def _run_end(self, start: int, *, subject: bool) -> int:
        index = start
        while index < start + _LONGEST_RUN:
            word, previous = self.word(index), self.at(index - 1)
            between_roles = word in ("and", ",") and {previous.word, self.word(index + 1)} <= nouns.PEOPLE
            if not self.is_content(index) and not (index > start and between_roles):
                break
            if index > start and (self._is_next_verb(index, subject) or (previous.kind is Kind.NAME and not word)):
                break
            index += 1
        return index

    def _is_next_verb(self, index: int, subject: bool) -> bool:
        word, previous = self.word(index), self.at(index - 1)
        if not word:
            return False
        if word in self.context.phrases.unspaced or word.endswith("ly") or word in grammar.FORMERLY:
            return True
        if is_past(word):
            return previous.word not in nouns.DEMONYMS
        takes_object = self.at(index + 1).kind is Kind.NAME or self.word(index + 1) in grammar.ARTICLES
        if takes_object and ends_in_s(word) and lemma(word) in self.context.phrases.verbs:
            return True
        if not subject:
            return is_present_participle(word) and (previous.kind is Kind.NAME or not self.is_content(index + 1))
        if self.word(index + 1) in grammar.FINITE or self.word(index + 1) == "'s":
            return False  # "the Acme shares are"
        plural = ends_in_s(previous.text.lower()) or previous.word in ("people", "staff", "data")
        if previous.kind is Kind.NAME and not plural:
            return self.is_finite(index)
        is_phrase = lemma(word) in self.context.phrases.verbs or hedges_at(self.tokens, index)
        has_object = self.word(index + 1) in grammar.DETERMINERS or self.at(index + 1).kind is not Kind.WORD
        return (is_phrase or has_object or previous.kind is Kind.NAME) and self.is_finite(index, plural=plural)

    def _is_description(self, start: int, stop: int, determiner: str) -> bool:
        """Whether the words before a name only describe it, so that the name is the head of the noun phrase."""
        if start == stop:
            return determiner in ("", "the")
        word = self.word(stop - 1).rstrip(".")
        is_role = any(self.context.phrases.role_length(self.tokens, i) == stop - i for i in range(start, stop))
        return word in _DESCRIBING or word in nouns.HONORIFICS or is_role or word.endswith("-based")

    def _named(self, start: int, index: int) -> Referent:
        token = self.at(index)
        if token.link:
            return Referent(Name(tidy(token.text), NameScope.LINK, token.link))
        name = self.context.focus.name_for(self.text(index, index + 1))
        if index > start and self.word(index - 1) in _DESCRIBING:
            self.context.focus.learn(name, noun=self.word(index - 1))
        return Referent(name)

    def _common(self, index: int, start: int, stop: int, determiner: str) -> Thing | None:
        words = [self.word(position) for position in range(start, stop)]
        tokens = range(index, stop)
        if len(words) == 1 and determiner in ("the", "this") and words[0] in _ANAPHORIC:
            referent = self.context.focus.stand_in(words[0])
            is_generic = not any(words[0] in group for group in nouns.STAND_INS)
            if referent.name or not is_generic or determiner == "this":
                return Thing(referent, tokens)
        is_instruction = index == 0 and words[0] in INSTRUCTIONS and "" in words
        if is_instruction or self.at(start).kind is Kind.NUMBER or any(word in (",", "and") for word in words):
            return None
        has_verb = any(
            self.is_finite(position) and not is_past(self.word(position)) for position in range(start + 1, stop - 1)
        )
        if (
            len(words) > _LONGEST_COMMON_NAME
            or has_verb
            or (is_present_participle(self.word(stop)) and self.word(stop + 1) == "of")  # "proper tuning of"
            or any(word in _VAGUE or word in nouns.DEMONYMS for word in words)
        ):
            return Thing(UNKNOWN, tokens)
        if determiner not in ("", "the", "all", "our"):
            return Thing(UNKNOWN, tokens)
        written = self.text(start, stop)
        name = self.context.focus.name_for(written)
        if name == self.context.focus.topic:
            return Thing(Referent(name), tokens)
        # "The database" is local to its document. "The billing database" and "backups" are shared across documents.
        is_local = len(words) == 1 and determiner == "the" and not ends_in_s(words[0])
        is_identifier = len(words) == 1 and not determiner and not written.replace("-", "").isalpha()
        return Thing(
            Referent(Name(written, NameScope.LOCAL if is_local else NameScope.GLOBAL), proper=is_identifier), tokens
        )

    def _object(self, index: int, kind: profiles.Kind | None) -> Thing | None:
        thing = self.thing(index)
        if not thing or not thing.referent.name or thing.referent.indirect:
            return None
        stop = thing.tokens.stop
        following = self.word(stop)
        if following in ("'s", "of", "/", "-", ":") or following in grammar.FINITE or self.at(stop).kind is Kind.NAME:
            return None
        if not thing.referent.proper:
            is_action = is_present_participle(self.word(stop - 1)) and stop == index + 1
            is_date = kind == "place" and self.at(stop - 1).kind is Kind.NUMBER
            return (
                None
                if is_action or is_date or following in ("that", "which", "who", "for", "in", "to", "from")
                else thing
            )
        words = fold(thing.referent.name.text).split() or [""]
        if (
            words[0] in nouns.OFFICES | self.context.phrases.titles
            and words[1:2] in (["of"], [])
            and self.word(index) != "the"
        ):
            return None  # "... and President of Globex" describes the subject
        if kind == "place":
            return None if set(words) & nouns.EVENTS else self._with_region(thing)
        return thing

    def _with_region(self, place: Thing) -> Thing:
        """Extends a place with its region: "Paris, Texas" is one place, but "Oslo, Bergen and Tromsø" are three."""
        first = stop = place.tokens.stop
        while self.word(stop) == "," and self.at(stop + 1).kind is Kind.NAME and stop - first < 6:
            if fold(self.at(stop - 1).text) in COUNTRIES and fold(self.at(stop + 1).text) not in _UNIONS:
                break
            if self.is_finite(stop + 2) or self.word(stop + 2) == "'s" or self.is_content(stop + 2):
                break
            stop += 2
        joint = stop + (self.word(stop) == ",")
        is_list = self.word(joint) in ("and", "or") and self.at(joint + 1).kind is Kind.NAME
        if stop == first or (is_list and fold(self.at(stop - 1).text) not in COUNTRIES):
            return place
        return Thing(Referent(Name(self.text(first - 1, stop))), range(place.tokens.start, stop))

    def _starts_clause(self, thing: Thing) -> bool:
        """Whether what looks like a list's next item is the next clause's verb or its subject."""
        if self.is_finite(thing.tokens.start):
            return True
        verb = self.past_asides(thing.tokens.stop)
        while self.word(verb) in grammar.ADVERBS:
            verb += 1
        if not self.is_finite(verb):
            return False
        is_modifier = is_past(self.word(verb)) and self.word(verb + 1) in ("by", "on")
        return not is_modifier


_UNIONS = frozenset(("uk", "united kingdom", "us", "usa", "united states", "soviet union"))
