"""Finds a clause's subject and its main verb."""

from collections.abc import Sequence
from typing import NamedTuple

from riverbank.extract.rules.claims import Subject
from riverbank.extract.rules.coreference import UNKNOWN, Referent
from riverbank.extract.rules.noun_phrases import NounPhrases, Thing
from riverbank.extract.rules.phrases import NounPhrase, Sense
from riverbank.extract.rules.verb_phrases import Reach, VerbPhrases
from riverbank.text.lemmas import ends_in_s, is_participle, is_past
from riverbank.text.tokens import Kind
from riverbank.text.words import grammar, nouns


class Head(NamedTuple):
    """A clause's subject. If `slots` is set, the subject is a role ("Acme's CEO") and `subject` is its owner."""

    subject: Subject
    end: int
    slots: Sequence[NounPhrase] = ()
    anchor: int = 0


class Subjects:
    def __init__(self, verbs: VerbPhrases) -> None:
        self.s: NounPhrases = verbs.s
        self._verbs = verbs
        self._parse = verbs.parse

    def head(self, index: int, after: range = range(0)) -> Head | None:
        """The subject at `index`, if a verb follows it. `after` holds the sentence's opening words."""
        s = self.s
        focus = s.context.focus
        word = s.word(index)
        head = self._slot(index)
        if head is None and word in grammar.SUBJECT_PRONOUNS:
            head = Head([focus.pronoun(word)], index + 1)
        elif head is None:
            head = self._things(index + (word in ("both", "neither")))
        if head is None or self.main_verb(head.end) is None:
            return None
        rivals = any(s.at(i).kind is Kind.NAME and s.word(i - 1) not in ("in", "at", "by", ",") for i in after)
        if head.subject[0].indirect and rivals and focus.kind_of(head.subject[0].name) != "person":
            return head._replace(subject=[UNKNOWN])
        return head

    def _things(self, index: int) -> Head | None:
        s = self.s
        found: list[Thing] = []
        while thing := s.thing(index, subject=True):
            found.append(thing)
            joint = s.past_asides(thing.tokens.stop)
            index = joint + (s.word(joint) == ",")
            index += s.word(index) in ("and", "nor")
            if index == joint or (len(found) > 1 and s.word(thing.tokens.start - 1) != ","):
                break
        if not found:
            return None
        if len(found) == 1 or s.word(found[-1].tokens.start - 1) == ",":
            return Head([found[0].referent], found[0].tokens.stop)
        end = found[-1].tokens.stop
        verb = s.word(s.past_asides(end))
        if s.word(found[-1].tokens.start - 1) == "and" and (verb in ("is", "was", "has") or verb.endswith("s")):
            # A singular verb: "Procter and Gamble" is one name.
            whole = s.context.focus.name_for(s.text(found[0].tokens.start, end))
            return Head([Referent(whole) if all(thing.referent.proper for thing in found) else UNKNOWN], end)
        return Head([thing.referent for thing in found], end)

    def _slot(self, index: int) -> Head | None:
        """Reads a subject that is a predicate's noun: "Acme's CEO", "its CEO", "the CEO of Acme", "the CEO"."""
        s = self.s
        word = s.word(index)
        owner: Referent | None = None
        noun = index + (word == "the")
        if word in grammar.POSSESSIVES:
            owner, noun = s.context.focus.pronoun(word), index + 1
        elif (thing := s.thing(index, subject=True)) and s.word(thing.tokens.stop) == "'s":
            owner, noun = thing.referent, thing.tokens.stop + 1
        anchor = self._verbs.past_transparent(noun)
        slots = [phrase for phrase in s.context.phrases.nouns_at(s.tokens, anchor) if phrase.link in ("", "of")]
        end = anchor + len(slots[0].words) if slots else anchor
        if slots and owner is None and s.word(end) in ("of", "for", "at") and (thing := s.thing(end + 1, subject=True)):
            owner, end = thing.referent, thing.tokens.stop
        if not slots or (s.is_content(end) and s.at(end).kind is not Kind.NAME and not s.is_finite(end)):
            # A possessive with a noun that is no predicate's: "Acme's rival", "his father".
            thing = s.thing(noun, subject=True) if owner else None
            return Head([thing.referent if thing.referent.proper else UNKNOWN], thing.tokens.stop) if thing else None
        if owner is None and slots[0].words[-1] in nouns.THINGS and s.word(end) not in ("is", "was", "are", "were"):
            return None  # "the supplier" is an anaphor here, not a predicate's noun
        if s.word(end) in ("in", "for") and s.at(end + 1).kind in (Kind.DATE, Kind.NUMBER):
            end += 2  # "Acme's revenue in 2023"
        head = Head([owner or s.context.focus.owner()], end, slots, anchor)
        named = end + (s.word(end) == ",")
        if s.at(named).kind is Kind.NAME and (thing := s.thing(named, subject=True)):
            # In "Acme's CEO, Jane Doe, ...", the rest of the clause is about Jane Doe.
            after = thing.tokens.stop + (named > end and s.word(thing.tokens.stop) == ",")
            if self.main_verb(after) is None:
                return None
            with s.until(thing.tokens.stop):
                self.fill(head, named)
            return Head([thing.referent], after)
        return head

    def phrase_with_verb(self, index: int) -> tuple[Subject, Reach] | None:
        """Reads "Acme's contract ends on 1 May", where the predicate's phrase holds both a noun and its verb."""
        s = self.s
        if s.word(index) in grammar.POSSESSIVES:
            owner, noun = s.context.focus.pronoun(s.word(index)), index + 1
        elif (thing := s.thing(index, subject=True)) and s.word(thing.tokens.stop) == "'s":
            owner, noun = thing.referent, thing.tokens.stop + 1
        else:
            owner, noun = s.context.focus.owner(), index + (s.word(index) == "the")
        for phrase in s.context.phrases.nouns_at(s.tokens, noun):
            link = noun + len(phrase.words)
            has_verb = len(phrase.words) > 1 and (is_past(s.word(link - 1)) or ends_in_s(s.word(link - 1)))
            if has_verb and phrase.link not in ("", "of") and s.word(link) == phrase.link:
                values = self._verbs.values([owner], phrase.sense, link + 1, noun)
                return ([owner], self._verbs.claim([owner], phrase.sense, values, noun)) if values else None
        return None

    def fill(self, head: Head, index: int) -> Reach | None:
        """Read the value of "Acme's CEO" at `index`."""
        s = self.s
        reach = None
        for phrase in head.slots:
            sense = Sense(phrase.sense.predicate, phrase.sense.inverse != bool(phrase.link))
            if sense.inverse and sense.predicate.datatype:
                continue
            start = index + (s.word(index) in ("located", "situated", "based"))
            is_place = sense.predicate.range_kind == "place" and s.word(start) in ("in", "at")
            start = start + 1 if is_place else index + 2 * (s.word(index) == "set" and s.word(index + 1) == "to")
            if values := self._verbs.values(head.subject, sense, start, head.anchor):
                reach = self._verbs.claim(head.subject, sense, values, head.anchor)
        return reach

    def main_verb(self, index: int) -> int | None:
        """Finds the verb of a subject that ends at `index`, skipping anything set off by commas."""
        s = self.s
        index = s.past_asides(index)
        if s.word(index) not in (",", "—"):
            group = self._verbs.group(index)
            return index if group.last_auxiliary or s.is_finite(group.verb, plural=True) else None
        options = []
        for comma in range(index, s.end):
            if s.word(comma) == s.word(index):
                group = self._verbs.group(comma + 1)
                if group.last_auxiliary in grammar.AUXILIARIES | {"to"} and s.word(comma + 1) not in (
                    "being",
                    "having",
                ):
                    return comma + 1
                if comma > index and s.is_finite(group.verb):
                    if not is_participle(s.word(group.verb)) or s.word(group.verb + 1) not in grammar.PREPOSITIONS:
                        return comma + 1
                    options.append(comma + 1)
        return options[-1] if options else None

    def carried(self, head: Head, subject: Subject, between: range) -> Head:
        """Resolves a pronoun in a later clause to the sentence's subject, unless another antecedent competes."""
        if not head.subject[0].indirect and head.subject[0].name:
            return head
        s = self.s
        start = next(
            (
                index
                for index in range(between.stop, head.end)
                if s.word(index) in grammar.FUNCTION_WORDS - grammar.COORDINATORS - grammar.CLAUSE_OPENERS
            ),
            None,
        )
        rivals = any(
            token.start not in self._parse.accounted and (token.kind is Kind.NAME or token.word in ("a", "an"))
            for token in s.tokens[: between.stop]
        )
        word = s.word(start) if start is not None else ""
        is_person = len(subject) == 1 and s.context.focus.kind_of(subject[0].name) == "person"
        is_same = head.subject[0].name == subject[0].name and word != "it"
        fits = is_same or (word in ("it", "its") and not is_person)
        return head._replace(subject=subject if fits and not rivals and len(subject) == 1 else [UNKNOWN])

    def ends_a_place(self, comma: int, head: Head) -> bool:
        """Whether the name after the comma is part of a place, not a subject: "Founded in Ponce, Puerto Rico, by"."""
        s = self.s
        is_between = s.at(comma - 1).kind is s.at(comma + 1).kind is Kind.NAME and s.word(head.end) == ","
        return (
            is_between and s.word(comma - 2) in ("in", "at") and s.word(head.end + 1) not in ("a", "an", "which", "who")
        )

    def is_past(self, head: Head) -> bool:
        word = self.s.word(self.main_verb(head.end) or head.end)
        return word in grammar.PAST_AUXILIARIES or is_past(word)
