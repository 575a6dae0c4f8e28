"""Reads claims from verb phrases: "was founded in 1995 by Jane Doe", "has 250 employees"."""

from dataclasses import replace
from typing import NamedTuple

from riverbank.extract.rules.claims import Miss, Parse, ParsedClaim, Subject
from riverbank.extract.rules.coreference import Referent
from riverbank.extract.rules.noun_phrases import NounPhrases, ValuePhrase
from riverbank.extract.rules.phrases import PARTLY, Sense, VerbPhrase
from riverbank.model.dates import UnreadableValueError
from riverbank.model.literals import BOOLEAN, DATES, DURATION, NUMBERS
from riverbank.model.profile import schema as profiles
from riverbank.model.terms import STRING, literal
from riverbank.text.factuality import duty_at
from riverbank.text.hedges import hedges_at
from riverbank.text.lemmas import ends_in_s, is_participle, is_past, is_present_participle, lemma, lemmas
from riverbank.text.tokens import Kind, phrase_at
from riverbank.text.words import grammar, nouns, stance
from riverbank.text.words.verbs import COUNTED, CREATING

_CREATING = lemmas(CREATING)
_RAISING = lemmas(stance.INTENTIONS | {"know", "continue", "say", "report", "use"})
_TRANSPARENT = nouns.TRANSPARENT | nouns.DEMONYMS | stance.HEDGE_WORDS
_SKIPPED = grammar.PLAIN_ADVERBS | grammar.FORMERLY | stance.HEDGE_ADVERBS | grammar.NEGATIONS | {"longer", "since"}


class VerbGroup(NamedTuple):
    """The auxiliaries and adverbs before a verb. `verb` is the first token after them."""

    verb: int
    last_auxiliary: str = ""
    negated: bool = False
    partly: bool = False

    @property
    def after_be(self) -> bool:
        return self.last_auxiliary in grammar.BE


class Reach(NamedTuple):
    """The result of reading a phrase: the index where it ends, its last objects, and their kind."""

    end: int
    last: tuple[ValuePhrase, ...] = ()
    kind: profiles.Kind | None = None


class VerbPhrases:
    def __init__(self, sentence: NounPhrases, parse: Parse) -> None:
        self.s = sentence
        self.parse = parse

    def group(self, index: int) -> VerbGroup:
        s = self.s
        auxiliary, negated, partly = "", False, False
        while index < s.end:
            word = s.word(index)
            if size := phrase_at(s.tokens, index, PARTLY):
                partly = True
            elif duty := duty_at(s.tokens, index):
                auxiliary, size, negated = "to", duty[2], negated or duty[1]
            elif word in grammar.AUXILIARIES:
                auxiliary, size = word, 1
            elif s.word(index + 1) == "longer" if word == "no" else word in _SKIPPED:
                size, negated = 1, negated or word in grammar.NEGATIONS
            elif self._is_before_infinitive(index) and (hedges_at(s.tokens, index) or lemma(word) in _RAISING):
                auxiliary, size = "to", 2
            else:
                break
            index += size
        return VerbGroup(index, auxiliary, negated, partly)

    def _is_before_infinitive(self, index: int) -> bool:
        following = self.s.word(index + 2)
        return self.s.word(index + 1) == "to" and bool(following) and following not in grammar.DETERMINERS

    def claim(self, subject: Subject, sense: Sense, values: list[ValuePhrase], anchor: int) -> Reach:
        s = self.s
        self.parse.read.add(s.tokens[anchor].start)
        self.parse.claims += [
            ParsedClaim(subject, sense, one, s.tokens, anchor, alternatives=len(values)) for one in values
        ]
        predicate = sense.predicate
        kind = predicate.domain_kind if sense.inverse else predicate.range_kind
        things = tuple(value for value in values if isinstance(value.value, Referent))
        for value in values:
            if kind in ("person", "place") or not things:
                self.parse.accounted.update(s.tokens[index].start for index in value.tokens)
        return Reach(max(value.tokens.stop for value in values), things, kind)

    def values(self, subject: Subject, sense: Sense, index: int, anchor: int) -> list[ValuePhrase]:
        try:
            return self.s.values(index, sense)
        except UnreadableValueError as error:
            self.parse.read.add(self.s.tokens[anchor].start)
            self.parse.misses.append(Miss(subject, sense.predicate, str(error), warn=error.can_be_mended))
            return []

    def verb(
        self, subject: Subject, group: VerbGroup, *, reduced: bool = False, when: int | None = None
    ) -> Reach | None:
        """Reads the verb and as many of its complements as are unambiguous. None if it matches no predicate.

        A `reduced` verb is a participle with no auxiliary. `when` is the index of a date that opened the sentence.
        """
        s = self.s
        heads = self._coordinated(group.verb)
        options = [(head, phrase) for head in heads for phrase in self._phrases(head, group, reduced)]
        creates = lemma(s.word(heads[-1])) in _CREATING and not group.after_be and not reduced
        if not options:
            return None
        for head, phrase in options:
            if phrase.sense.predicate.datatype == BOOLEAN and not phrase.tail and s.at(head + 1).kind is Kind.MARK:
                return self.claim(
                    subject, phrase.sense, [ValuePhrase(literal("true", BOOLEAN), range(head, head + 1))], head
                )
        first_claim = len(self.parse.claims)
        index = heads[-1] + 1
        reach: Reach | None = None
        made: Subject | None = None
        if creates and (objects := s.things(index)):
            made = [value.value for value in objects if isinstance(value.value, Referent)]
            made_end = objects[-1].tokens.stop
        complements = 0
        while True:
            step = self._complement(subject, options, index, first=index == heads[-1] + 1)
            if made and index == heads[-1] + 1:
                # From here on, "in 1995" describes the thing created, as it would in the passive.
                options = [(head, phrase) for head, phrase in options if phrase.tail and not phrase.sense.inverse]
                options = [(head, phrase) for head, phrase in options if phrase.tail != ("by",)]
                subject, step = made, step or Reach(made_end)
            if step:
                reach, complements = step, complements + 1
            elif (skipped := self._skip_complement(index)) > index:
                step = Reach(skipped)
                reach = reach and step
                complements += s.word(index) in ("by", "in", "on", "at", "for", "with")
            else:
                break
            index = s.past_asides(step.end)
            if s.word(index) == "," and s.at(index - 1).kind is Kind.DATE and s.word(index + 1) in ("in", "at", "by"):
                index += 1
        if when is not None and (made or group.after_be or s.word(heads[-1] + 1) in (*grammar.PREPOSITIONS, ".")):
            dated = [(head, phrase) for head, phrase in options if phrase.sense.predicate.datatype in DATES]
            self._complement(subject, dated, when, first=False)
        claims = self.parse.claims
        claims[first_claim:] = [replace(claim, siblings=complements) for claim in claims[first_claim:]]
        return reach

    def possession(self, subject: Subject, index: int) -> Reach | None:
        """Reads what follows "has" or "with": "250 employees", "a revenue of $5m", "its seat in Oslo", "no auditor"."""
        s = self.s
        phrases = s.context.phrases
        if s.word(index) in ("no", "a", "an", "any", "the", *grammar.POSSESSIVES) or phrases.nouns_at(s.tokens, index):
            noun = self.past_transparent(index + (s.word(index) in grammar.DETERMINERS))
            for phrase in phrases.nouns_at(s.tokens, noun):
                after = noun + len(phrase.words)
                if phrase.sense.inverse or (phrase.link and phrase.link != s.word(after)):
                    continue
                if not phrase.link and self._says_none(index, after):
                    self.parse.read.add(s.tokens[noun].start)
                    self.parse.claims.append(ParsedClaim(subject, phrase.sense, None, s.tokens, noun))
                    return Reach(after)
                is_place = phrase.sense.predicate.range_kind == "place" and s.word(after) in ("in", "at")
                is_amount = s.word(after) == "of" and phrase.sense.predicate.datatype is not None
                linked = bool(phrase.link or is_place or is_amount)
                if (linked or noun == index) and (values := self.values(subject, phrase.sense, after + linked, noun)):
                    return self.claim(subject, phrase.sense, values, noun)
        for noun in range(index + 1, min(index + 7, s.end)):
            for phrase in phrases.nouns_at(s.tokens, noun):
                datatype = phrase.sense.predicate.datatype
                if phrase.link or datatype not in (*NUMBERS, DURATION) or s.is_content(noun + len(phrase.words)):
                    continue
                start = index + (s.word(index) in ("a", "an") and datatype == DURATION)
                values = self.values(subject, phrase.sense, start, noun)
                end = noun + len(phrase.words)
                if values and self.past_transparent(values[0].tokens.stop) == noun and not self._is_partial(end):
                    return self.claim(subject, phrase.sense, values, noun)._replace(end=end)
        return None

    def past_transparent(self, index: int) -> int:
        s = self.s
        while s.word(index) in _TRANSPARENT and not s.context.phrases.nouns_at(s.tokens, index):
            index += 1
        return index

    def _says_none(self, determiner: int, after: int) -> bool:
        s = self.s
        negated = s.word(determiner) == "no" or (
            s.word(determiner) in ("a", "an", "any")
            and any(s.word(determiner - back) in ("not", "never") for back in (2, 3))
        )
        return negated and (s.at(after).kind is Kind.MARK or s.word(after) in ("and", "yet", "at"))

    def _is_partial(self, index: int) -> bool:
        """Whether a place restricts the count: "40 employees in Oslo" is not the total."""
        return self.s.word(index) in ("in", "at") and self.s.at(index + 1).kind is Kind.NAME

    def _is_whole_count(self, verb: int, noun: int) -> bool:
        s = self.s
        counted = COUNTED.get(lemma(s.word(verb)))
        is_other = counted is not None and s.is_content(noun) and counted.isdisjoint(map(s.word, (noun, noun + 1)))
        return not (is_other or self._is_partial(noun + 1))

    def _coordinated(self, index: int) -> list[int]:
        """The verbs that share their complements: "written, produced and directed by"."""
        s = self.s
        heads = [index]
        while is_past(s.word(index)) or is_present_participle(s.word(index)):
            joint = index + 1 + (s.word(index + 1) == "by")
            following = joint + (s.word(joint) == ",")
            following += s.word(following) == "and"
            if following == joint or not (is_past(s.word(following)) or is_present_participle(s.word(following))):
                break
            heads.append(index := following)
        return heads if len(heads) == 1 or s.word(heads[-1] - 1) == "and" else heads[:1]

    def _phrases(self, head: int, group: VerbGroup, reduced: bool) -> list[VerbPhrase]:
        s = self.s
        word = s.word(head)
        phrases = s.context.phrases
        if word in phrases.unspaced:
            return phrases.verbs[word]
        progressive = is_present_participle(word)
        passive = is_participle(word) and (group.after_be or reduced)
        if (reduced or group.after_be) and not (passive or progressive):
            return []
        plain = not (progressive or is_past(word) or ends_in_s(word))
        if (
            plain
            and not group.last_auxiliary
            and not ends_in_s(s.at(head - 1).text)
            and len(self.parse.subject or ()) < 2
        ):
            return []
        fitting = []
        for phrase in phrases.verbs.get(lemma(word), ()):
            takes_object = not phrase.tail and (
                phrase.sense.inverse or phrase.sense.predicate.datatype in (None, STRING)
            )
            if phrase.partly != group.partly or (phrase.passive and not is_participle(word)):
                continue
            if not (passive and takes_object and not phrase.passive):
                fitting.append(phrase)
        return fitting

    def _complement(
        self, subject: Subject, options: list[tuple[int, VerbPhrase]], index: int, *, first: bool
    ) -> Reach | None:
        s = self.s
        found = []
        for head, phrase in options:
            shared = s.word(head + 1) == "by" and head + 1 < index - 1 and s.word(head + 2) in ("and", ",")
            start = index if shared and first and phrase.tail == ("by",) else self._past_tail(phrase, index, first)
            if start is not None and (values := self.values(subject, phrase.sense, start, head)):
                found.append((start, head, phrase, values))
        furthest = max((start for start, *_ in found), default=0)
        reach = None
        for start, head, phrase, values in found:
            is_count = phrase.sense.predicate.datatype in NUMBERS
            if start < furthest or (is_count and not self._is_whole_count(head, values[0].tokens.stop)):
                continue
            reach = self.claim(subject, phrase.sense, values, head)
            reach = self._contrast(subject, phrase, reach, head) or reach
            if is_count and s.is_content(reach.end) and not s.is_content(reach.end + 1):
                reach = Reach(reach.end + 1)  # the noun in "employs 250 people"
        return reach

    def _past_tail(self, phrase: VerbPhrase, index: int, first: bool) -> int | None:
        s = self.s
        predicate = phrase.sense.predicate
        tail = phrase.tail
        if predicate.datatype in DATES and not phrase.sense.inverse and tail in ((), ("in",), ("on",)):
            if s.word(index) in grammar.DATE_PREPOSITIONS:
                return index + 1
            return index if first or s.word(index) in ("around", "circa") else None
        if predicate.datatype == DURATION and tail == ("every",):
            return index if s.word(index) in ("every", "each", "once", "at") or s.word(index).endswith("ly") else None
        if predicate.range_kind == "place" and tail in (("in",), ("at",)) and s.word(index) in ("in", "at"):
            return index + 1
        if predicate.datatype == DURATION and not tail and s.word(index) == "for":
            return index + 1
        if not tail:
            return index if first else None
        return index + len(tail) if phrase_at(s.tokens[: s.end], index, (tail,)) else None

    def _contrast(self, subject: Subject, phrase: VerbPhrase, reach: Reach, head: int) -> Reach | None:
        """Reads a contrasted value: "in Oslo, not Bergen" denies it, and "not in Bergen but in Oslo" asserts it."""
        s = self.s
        index = reach.end + (s.word(reach.end) == ",")
        index += s.word(index) == "and"
        negated = any(s.word(position) in ("not", "never") for position in range(max(head - 3, 0), head))
        if s.word(index) != ("but" if negated else "not") or s.word(head - 1) == "only" or s.word(head - 2) == "only":
            return None
        start = self._past_tail(phrase, index + 1, first=True) or index + 1
        values = self.values(subject, phrase.sense, start, head)
        if not values or s.is_finite(values[-1].tokens.stop):
            return None
        word = s.word(index)
        self.parse.claims += [ParsedClaim(subject, phrase.sense, one, s.tokens, head, contrast=word) for one in values]
        return Reach(values[-1].tokens.stop)

    def _skip_complement(self, index: int) -> int:
        """Step over an adverb, or a preposition and a plain name, date or number, to the next complement."""
        s = self.s
        word = s.word(index)
        if word in grammar.PLAIN_ADVERBS or word in stance.HEDGE_ADVERBS:
            return index + 1
        if word not in ("in", "on", "at", "by", "as", "to", "with", "from", "since", "until", "for"):
            return index
        if s.at(index + 1).kind in (Kind.DATE, Kind.NUMBER) and not s.is_content(index + 2):
            return index + 2
        values = s.things(index + 1, "place" if word in ("in", "at") else None)
        if not values or not all(isinstance(value.value, Referent) and value.value.proper for value in values):
            return index
        return values[-1].tokens.stop
