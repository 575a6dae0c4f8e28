"""Reads noun phrases that describe a subject: "a Norwegian logistics firm", "the CEO of Acme", "(1806 – 1878)"."""

import re
from typing import NamedTuple

from riverbank.extract.rules.claims import ParsedClaim, Subject
from riverbank.extract.rules.coreference import Referent
from riverbank.extract.rules.noun_phrases import NounPhrases, ValuePhrase
from riverbank.extract.rules.phrases import NounPhrase, Sense
from riverbank.extract.rules.verb_phrases import Reach, VerbPhrases
from riverbank.model.dates import UnreadableValueError
from riverbank.model.literals import match_value
from riverbank.model.names import fold
from riverbank.model.profile.schema import Predicate, Profile, Role
from riverbank.model.terms import STRING, literal
from riverbank.text.lemmas import is_past, is_present_participle, is_verb, lemma
from riverbank.text.tokens import Kind, Token
from riverbank.text.words import grammar, nouns, stance

_LONGEST_DESCRIPTION = 24
_NOT_OF = frozenset(("vice", "deputy", "assistant", "associate", "acting", "interim", "half", "step", "adopted"))
_DASH = re.compile(r"\s*[–—-]\s*(?=c\.|\d|[A-Z][a-z]+\.? \d)")


class Described(NamedTuple):
    """`open` says that a participle or a relative clause right after the description is still about the subject."""

    reach: Reach
    open: bool


class Descriptions:
    def __init__(self, verbs: VerbPhrases, profile: Profile) -> None:
        self.s: NounPhrases = verbs.s
        self._verbs = verbs
        self._roles = profile.by_role

    def read(self, subject: Subject, index: int, *, affirmed: bool = True) -> Described | None:
        """Reads the noun phrases that follow "is" or stand in apposition."""
        s = self.s
        if owned := self._owned(subject, index):
            return Described(owned, open=False)
        described = None
        indefinite = s.word(index) in ("a", "an")
        first = index + (s.word(index) in grammar.ARTICLES)
        while True:
            start = index + (s.word(index) in grammar.ARTICLES)
            stop = self._conjunct_end(start)
            if stop == start or any(s.word(position) in nouns.PRIVATIVE for position in range(start, stop)):
                break
            if reach := self._relation(subject, start, stop):
                described = Described(reach, open=False)
            elif s.word(stop) == "'s" or s.at(stop - 1).kind is not Kind.WORD or (described and self._is_new(stop)):
                break
            else:
                described = Described(Reach(stop), open=True)
            if affirmed:
                self._note(subject, range(start, stop), indefinite=indefinite, opening=start == first)
            self._verbs.parse.accounted.update(token.start for token in s.tokens[index:stop])
            joint = s.past_asides(described.reach.end)
            index = joint + (s.word(joint) in (",", "/"))
            index += s.word(index) == "and"
            if (
                index == joint
                or self._is_verb(index)
                or (not described.open and s.word(index - 1) == "," and s.word(index) in grammar.ARTICLES)
            ):
                break
        if described and indefinite and affirmed:
            self._describe(subject, first)
        return described

    def life_span(self, subject: Subject, aside: Token) -> None:
        """Reads the dates of birth and death after a person's name: "(8 June 1806 – 8 October 1878)"."""
        start_role, end_role = self._roles.get(Role.LIFE_START), self._roles.get(Role.LIFE_END)
        part = aside.text[1:-1].rpartition(";")[2].strip()
        halves = _DASH.split(part)
        if not start_role or not end_role or len(halves) != 2 or re.search(r"\b(?:fl|r|reigned|or|BC|BCE)\b|\?", part):
            return
        years = [re.findall(r"\b\d{3,4}\b", half) for half in halves]
        if [len(found) for found in years] != [1, 1] or not 0 <= int(years[1][0]) - int(years[0][0]) <= 120:
            return
        for predicate, half in zip((start_role, end_role), halves, strict=True):
            try:
                value = match_value(half, 0, predicate.datatype or STRING, self.s.context.date_order)
            except UnreadableValueError:
                continue  # a bound, as in "before 1210", is no date
            if value:
                found = ValuePhrase(value.term, range(1), value.approximate)
                self._verbs.parse.claims.append(ParsedClaim(subject, Sense(predicate), found, [aside], 0))

    def _is_verb(self, index: int) -> bool:
        s = self.s
        word = s.word(index)
        if word in grammar.FINITE or word in grammar.SUBJECT_PRONOUNS:
            return True
        if is_past(word) or is_present_participle(word):
            # A participle before a common noun is an adjective: "animated film", "boxing coach".
            is_phrase = lemma(word) in s.context.phrases.verbs and not s.context.phrases.nouns_at(s.tokens, index + 1)
            following = s.at(index + 1)
            is_adjective = (
                s.is_content(index + 1) and following.kind is Kind.WORD and following.word not in nouns.DEMONYMS
            )
            return not is_adjective or is_phrase or s.word(index - 1) in nouns.THINGS | nouns.PEOPLE
        return (
            s.word(index - 1) in ("and", ",") and s.is_finite(index) and not s.context.phrases.nouns_at(s.tokens, index)
        )

    def _is_new(self, stop: int) -> bool:
        """Whether the words before `stop` are the subject of another clause."""
        return self.s.word(stop) in grammar.FINITE

    def _conjunct_end(self, start: int) -> int:
        s = self.s
        index = start
        while index - start < _LONGEST_DESCRIPTION:
            word = s.word(index)
            before_noun = word in nouns.TRANSPARENT and (s.is_content(index + 1) or s.word(index + 1) == "owned")
            if not (s.is_content(index) or before_noun) or (
                index > start and word.endswith("ly") and word not in ("family", "assembly") and not before_noun
            ):
                break
            is_modifier = (
                index == start
                or s.word(index - 1) in nouns.DEMONYMS | nouns.TRANSPARENT
                or s.at(index - 1).kind is Kind.NUMBER
            )
            if self._is_verb(index) and not (
                is_modifier and s.is_content(index + 1) and s.word(start - 1) in grammar.ARTICLES
            ):
                break
            if index > start and word in nouns.AFTER_NOUNS and s.word(index + 1) in grammar.PREPOSITIONS:
                break
            index += 1
        return index

    def _owned(self, subject: Subject, index: int) -> Reach | None:
        """Reads a role with its owner, such as "Acme's CEO"."""
        s = self.s
        owner = s.thing(index)
        if (
            s.word(index) == "the"
            and s.word(index - 1) == "is"
            and (size := s.context.phrases.role_length(s.tokens, index + 1))
        ):
            # "Jane Doe is the CEO." means the topic's CEO.
            whose = s.context.focus.owner()
            sense = _said_of_holder(s.context.phrases.nouns_at(s.tokens, index + 1)[0])
            if s.word(index + 1 + size) in (".", "") and sense and whose.name and whose.name != subject[0].name:
                return self._verbs.claim(subject, sense, [ValuePhrase(whose, range(index, index + 1))], index + 1)
        if not owner or not owner.referent.name or s.word(owner.tokens.stop) != "'s":
            return None
        noun = self._verbs.past_transparent(owner.tokens.stop + 1)
        for phrase in s.context.phrases.nouns_at(s.tokens, noun):
            after = noun + len(phrase.words)
            if phrase.link in ("", "of") and not s.is_content(after) and (sense := _said_of_holder(phrase)):
                reach = self._verbs.claim(subject, sense, [ValuePhrase(owner.referent, owner.tokens)], noun)
                return Reach(after, (), reach.kind)
        return None

    def _relation(self, subject: Subject, start: int, stop: int) -> Reach | None:
        """Reads a relational noun and its object: "eldest son of A", "founder and CEO of Acme", "town in Norway"."""
        s = self.s
        link = stop
        shares_link = s.word(stop) == "and" and (partner := self._conjunct_end(stop + 1)) > stop + 1
        if shares_link and s.word(partner) == "of" and s.word(start - 1) not in ("a", "an"):
            link = partner
        reach = None
        for noun in range(start, stop):
            for phrase in s.context.phrases.nouns_at(s.tokens, noun):
                wanted = (phrase.link,) if phrase.link else ("of", "at")
                sense = _said_of_holder(phrase)
                if noun + len(phrase.words) != stop or s.word(link) not in wanted or not sense:
                    continue
                modifiers = [s.word(position) for position in range(start, noun)]
                is_open_class = bool(phrase.link) and phrase.link != "of"
                if any(word in _NOT_OF for word in modifiers):
                    continue
                if not is_open_class and self._verbs.past_transparent(start) != noun:
                    continue
                if values := self._verbs.values(subject, sense, link + 1, noun):
                    reach = self._verbs.claim(subject, sense, values, noun)
            if reach:
                return reach if link == stop else Reach(stop)
        return None

    def _note(self, subject: Subject, words: range, *, indefinite: bool, opening: bool) -> None:
        """Learn what kind of thing the subject is, and claim the values that the profile lists for descriptions."""
        s = self.s
        head = words.stop - 1
        for referent in subject:
            if referent.name:
                s.context.focus.learn(referent.name, noun=s.word(head))
        if (
            not indefinite
            or len(subject) != 1
            or (s.word(words.stop) == "of" and s.word(head) not in nouns.OCCUPATIONS)
        ):
            return
        if (predicate := self._roles.get(Role.DESCRIPTION_NOUN)) and not any(s.word(i) in _NOT_OF for i in words):
            for start in range(max(words.start, head - 2), words.stop):
                if known := _listed(predicate, s.text(start, words.stop)):
                    self._verbs.claim(
                        subject, Sense(predicate), [ValuePhrase(literal(known), range(start, words.stop))], head
                    )
                    break
        # In "a German shepherd" or "an Italian bistro", the adjective names a kind, and says nothing of origin.
        has_an_origin = (
            s.word(head) in nouns.PEOPLE | nouns.THINGS or s.context.focus.kind_of(subject[0].name) == "person"
        )
        is_a_doer = s.word(head).endswith(("ist", "ian", "man", "or")) or (
            s.word(head).endswith("er") and is_verb(s.word(head)[:-2])
        )
        if opening and (has_an_origin or is_a_doer) and (predicate := self._roles.get(Role.DESCRIPTION_ADJECTIVE)):
            for index in words[:-1]:
                parts = [_listed(predicate, part) for part in s.text(index, index + 1).split("-")]
                if all(parts) and s.word(index + 1) not in ("language", "teacher", "football", "restaurant", "food"):
                    values = [ValuePhrase(literal(str(part)), range(index, index + 1)) for part in parts]
                    self._verbs.claim(subject, Sense(predicate), values, index)
                elif not (s.at(index).kind is Kind.NUMBER or s.word(index) in ("retired", "former")):
                    break

    def _describe(self, subject: Subject, start: int) -> None:
        """Claims the description itself as a value, if it is complete without the words after it."""
        s = self.s
        predicate = self._roles.get(Role.DESCRIPTION)
        stop = self._conjunct_end(start)
        if not predicate or stop == start or s.word(stop) in ("of", "for", "to", "'s", "than", "or", "-", "/"):
            return
        head = s.word(stop - 1)
        is_cut_short = s.word(stop) in ("and", ",") or s.at(stop).kind is Kind.ASIDE
        if is_cut_short and head not in nouns.PEOPLE | nouns.THINGS:
            return
        named = {word for one in subject if one.name for word in fold(one.name.text).split()}
        is_qualified = s.word(stop) in grammar.RELATIVES | {"that", "where", "with"} or is_past(s.word(stop))
        if s.word(start) in ("bit", "little", "lot", "tad"):
            return
        if named.issuperset(fold(s.text(start, stop)).split()) or (stop == start + 1 and is_qualified):
            return  # it repeats the name, or all that it says is in the words after it
        if (
            head
            and head not in nouns.INCOMPLETE
            and not any(s.word(i) in stance.HEDGE_WORDS for i in range(start, stop))
        ):
            value = ValuePhrase(literal(s.text(start, stop)), range(start, stop))
            self._verbs.claim(subject, Sense(predicate), [value], start - 1)


def _said_of_holder(phrase: NounPhrase) -> Sense | None:
    """The sense of "X is the NOUN of Y" with X as its subject."""
    if phrase.link:
        return phrase.sense
    is_entity = phrase.sense.predicate.datatype in (None, STRING)
    return Sense(phrase.sense.predicate, not phrase.sense.inverse) if is_entity else None


def _listed(predicate: Predicate, written: str) -> str | None:
    folded = fold(written)
    return next((value for value in predicate.values if value.casefold() == folded), None)


def referents(values: tuple[ValuePhrase, ...] | list[ValuePhrase]) -> list[Referent]:
    return [value.value for value in values if isinstance(value.value, Referent)]
