"""The sentence grammar. It follows a subject from left to right, and lets go of it wherever it could have changed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from riverbank.extract.hedges import hedges_at
from riverbank.extract.inflection import is_participle, is_present_participle, root, roots
from riverbank.extract.rules.claims import Claim, Parse, Subject
from riverbank.extract.rules.descriptions import Descriptions, referents
from riverbank.extract.rules.focus import UNKNOWN, Referent
from riverbank.extract.rules.noun_phrases import Context, NounPhrases, Thing
from riverbank.extract.rules.phrases import NounPhrase, Sense
from riverbank.extract.rules.verb_phrases import Group, Reach, VerbPhrases
from riverbank.extract.tokens import Kind, Token
from riverbank.extract.words import grammar, nouns, stance
from riverbank.extract.words.verbs import AFFIRMING
from riverbank.model.profile import Profile

_AFFIRMING = roots(AFFIRMING)
_OPENERS = grammar.PREPOSITIONS | grammar.SUBORDINATORS
_EMBEDDING = grammar.RELATIVES | grammar.QUESTION_WORDS | grammar.SUBORDINATORS | grammar.SUBJECT_PRONOUNS | {"that"}
_SUBJECT_LEADS = (
    grammar.ADVERBS | stance.HEDGE_ADVERBS | grammar.FORMERLY | grammar.CLAUSE_OPENERS | {"and", "but", "yet", ","}
)
_MOST_CLAUSES = 40


class _Head(NamedTuple):
    """A clause's subject. With `slots`, it is a predicate's noun ("Acme's CEO") and `subject` is the owner."""

    subject: Subject
    end: int
    slots: Sequence[NounPhrase] = ()
    anchor: int = 0


class Clauses:
    def __init__(self, tokens: Sequence[Token], plain: str, context: Context, profile: Profile, parse: Parse) -> None:
        self.s = NounPhrases(tokens, plain, context)
        self._profile = profile
        self._parse = parse
        self._verbs = VerbPhrases(self.s, parse)
        self._descriptions = Descriptions(self._verbs, profile)
        self._life_spans: list[tuple[Subject, Token]] = []
        self._budget = _MOST_CLAUSES

    def read(self, owner: Referent, *, lead: bool) -> None:
        """`owner` is what a sentence with no subject is about. The `lead` sentence may give the topic's full name."""
        s = self.s
        if lead and s.at(0).kind is Kind.NAME and s.context.focus.is_topic_in_full(s.at(0).text):
            s.context.focus.also_called(s.at(0).text)
        start = 0
        for stop in [*(index for index, token in enumerate(s.tokens) if token.word in (";", ":")), len(s.tokens)]:
            with self._until(stop):
                if not self._clause(start) and start == 0 and not any(map(self._has_verb, range(1, stop))):
                    self._elliptical([owner], start)
            start = stop + 1
        for subject, aside in self._life_spans:
            if s.context.focus.kind_of(subject[0].name) == "person":
                self._descriptions.life_span(subject, aside)

    @contextmanager
    def _until(self, end: int) -> Iterator[None]:
        previous, self.s.end = self.s.end, end
        try:
            yield
        finally:
            self.s.end = previous

    def _has_verb(self, index: int) -> bool:
        return self.s.word(index) in grammar.FINITE and self.s.word(0) not in grammar.FINITE

    def _elliptical(self, subject: Subject, index: int) -> None:
        """ "Founded in 1995.", "Supersedes ADR 3." """
        group = self._verbs.group(index)
        word = self.s.word(group.verb)
        if is_participle(word) and group.last_auxiliary == "":
            self._modifiers(subject, index)
        elif word.endswith("s"):
            self._predicates(subject, index)

    def _clause(self, index: int) -> bool:
        """Read a clause and those that follow it. False if it has no subject that we can find."""
        s = self.s
        self._budget -= 1
        start = index
        while s.word(index) in _SUBJECT_LEADS or (s.at(index).kind is Kind.MARK and index == start < s.end):
            index += 1
        if self._budget < 0 or index >= s.end:
            return False
        word = s.word(index)
        if word in grammar.DATE_PREPOSITIONS and s.at(index + 1).kind in (Kind.DATE, Kind.NUMBER):
            after = index + 2 + (s.word(index + 2) == ",")
            if head := self._head(after):
                return self._main(head, when=index)
        is_participial = is_participle(word) or is_present_participle(word) or word in ("a", "an")
        if word not in _OPENERS and (head := self._head(index)):
            return self._main(head)
        if word not in _OPENERS and not is_participial:
            return self._reported(index)
        for comma in range(index + 1, s.end):
            if s.word(comma) == "," and (head := self._head(comma + 1, after=range(index, comma))):
                with self._until(comma):
                    if word in ("a", "an"):
                        self._apposition(head.subject if not head.slots else [UNKNOWN], index)
                    elif word not in _OPENERS:
                        self._modifiers(head.subject if not head.slots else [UNKNOWN], start)
                return self._main(head)
        return False

    def _reported(self, index: int) -> bool:
        """A clause after "that", where the words before it are hedged, as in "Some sources suggest that"."""
        s = self.s
        for position in range(index + 1, s.end):
            if s.word(position) == "that" and self._passes_on(position - 1):
                return self._clause(position + 1)
        return False

    def _passes_on(self, index: int) -> bool:
        return hedges_at(self.s.tokens, index) or root(self.s.word(index)) in _AFFIRMING

    def _head(self, index: int, after: range = range(0)) -> _Head | None:
        """The subject at `index`, if a verb follows it. `after` holds the sentence's opening words."""
        s = self.s
        focus = s.context.focus
        word = s.word(index)
        head = self._slot(index)
        if head is None and word in grammar.SUBJECT_PRONOUNS:
            head = _Head([focus.pronoun(word)], index + 1)
        elif head is None:
            head = self._things(index + (word in ("both", "neither")))
        if head is None or self._main_verb(head.end) is None:
            return None
        rivals = any(s.at(i).kind is Kind.NAME and s.word(i - 1) not in ("in", "at", "by", ",") for i in after)
        if head.subject[0].indirect and rivals and focus.kind_of(head.subject[0].name) != "person":
            return head._replace(subject=[UNKNOWN])
        return head

    def _things(self, index: int) -> _Head | None:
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
            return _Head([found[0].referent], found[0].tokens.stop)
        end = found[-1].tokens.stop
        verb = s.word(s.past_asides(end))
        if s.word(found[-1].tokens.start - 1) == "and" and (verb in ("is", "was", "has") or verb.endswith("s")):
            # A singular verb: "Procter and Gamble" is one name.
            whole = s.context.focus.name_for(s.text(found[0].tokens.start, end))
            return _Head([Referent(whole) if all(thing.referent.proper for thing in found) else UNKNOWN], end)
        return _Head([thing.referent for thing in found], end)

    def _slot(self, index: int) -> _Head | None:
        """ "Acme's CEO", "its CEO", "the CEO of Acme", "the CEO"."""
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
            # Something else that is owned: "Acme's rival", "his father".
            thing = s.thing(noun, subject=True) if owner else None
            return _Head([thing.referent if thing.referent.proper else UNKNOWN], thing.tokens.stop) if thing else None
        if owner is None and slots[0].words[-1] in nouns.THINGS and s.word(end) not in ("is", "was", "are", "were"):
            return None  # "the supplier" is a stand-in here, not a predicate's noun
        head = _Head([owner or s.context.focus.owner()], end, slots, anchor)
        named = end + (s.word(end) == ",")
        if s.at(named).kind is Kind.NAME and (thing := s.thing(named, subject=True)):
            # "Acme's CEO, Jane Doe, ..." goes on about Jane Doe.
            after = thing.tokens.stop + (named > end and s.word(thing.tokens.stop) == ",")
            if self._main_verb(after) is None:
                return None
            with self._until(thing.tokens.stop):
                self._fill(head, named)
            return _Head([thing.referent], after)
        return head

    def _fill(self, head: _Head, index: int) -> Reach | None:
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

    def _main_verb(self, index: int) -> int | None:
        """Where the verb of a subject that ends at `index` starts, past anything set off by commas."""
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

    def _main(self, head: _Head, when: int | None = None) -> bool:
        s = self.s
        verb = self._main_verb(head.end)
        assert verb is not None
        if self._parse.subject is None:
            self._parse.subject = head.subject
            self._parse.accounted.update(token.start for token in s.tokens[: head.end] if head.subject[0].name)
        if head.slots:
            group = self._verbs.group(verb)
            linking = s.word(group.verb) in grammar.LINKING | grammar.LISTING
            reach = self._fill(head, group.verb + linking) if group.after_be or linking else None
            self._go_on([UNKNOWN], reach.end if reach else group.verb + 1, relative=False)
            return True
        one = head.subject if len(head.subject) == 1 else [UNKNOWN]
        after = self._asides(one, head.end)
        if verb > after:
            with self._until(verb - 1):
                self._apposition(one, after + 1)
        self._predicates(head.subject, verb, when=when)
        return True

    def _asides(self, subject: Subject, index: int) -> int:
        """ "(born 1950 in Oslo)", "(1806 – 1878)"."""
        s = self.s
        while (aside := s.at(index)).kind is Kind.ASIDE:
            self._life_spans.append((subject, aside))
            inner = Clauses(aside.inner, s.plain, s.context, self._profile, self._parse)
            start = 0
            for stop in [*(at for at, token in enumerate(aside.inner) if token.word == ";"), len(aside.inner)]:
                with inner._until(stop):
                    inner._modifiers(subject, start)
                start = stop + 1
            self._parse.accounted.update(token.start for token in aside.inner)
            index += 1
        return index

    def _apposition(self, subject: Subject, index: int) -> None:
        s = self.s
        if s.word(index) in ("which", "who"):
            self._predicates(subject, index + 1, relative=True)
        elif s.word(index) == "whose":
            anchor = self._verbs.past_transparent(index + 1)
            slots = [phrase for phrase in s.context.phrases.nouns_at(s.tokens, anchor) if not phrase.link]
            if slots and (group := self._verbs.group(anchor + len(slots[0].words))).after_be:
                self._fill(_Head(subject, group.verb, slots, anchor), group.verb)
        elif self._modifiers(subject, index).end == index and s.at(index).kind is not Kind.NAME:
            self._nominal(subject, index, affirmed=True)

    def _nominal(self, subject: Subject, index: int, *, affirmed: bool) -> Reach | None:
        described = self._descriptions.read(subject, index, affirmed=affirmed)
        if not described or not affirmed:
            return described and described.reach
        return self._modifiers(subject, described.reach.end, None if described.open else described.reach)

    def _modifiers(self, subject: Subject, index: int, previous: Reach | None = None) -> Reach:
        """Participles and relative clauses that hang on the subject: "based in Oslo and founded in 1995"."""
        s = self.s
        reach = previous or Reach(index)
        while True:
            index = self._after_things(reach)
            joint = index + (s.word(index) == ",")
            coordinated = s.word(joint) == "and"
            joint += coordinated
            if s.word(joint) in ("which", "who", "that") and previous is None and not coordinated:
                self._predicates(subject, joint + 1, relative=True)
                return Reach(s.end)
            group = self._verbs.group(joint)
            if group.last_auxiliary:
                return reach._replace(end=index)
            count = len(self._parse.claims)
            step = (
                self._verbs.possession(subject, joint + 1)
                if s.word(joint) == "with"
                else self._verbs.verb(subject, group, reduced=True)
            )
            if step and not coordinated and previous and not self._skips_over(reach, self._parse.claims[count:]):
                del self._parse.claims[count:]
                self._parse.read.discard(s.at(group.verb).start)
                step = None
            if not step:
                return reach._replace(end=index)
            reach = previous = step

    def _skips_over(self, reach: Reach, claims: list[Claim]) -> bool:
        """Whether a participle after a name can only be about the subject: people aren't "founded in 1995"."""
        if not reach.last:
            return self.s.at(reach.end - 1).kind is not Kind.NAME or self.s.word(reach.end - 2) in ("in", "at")
        kinds = {claim.sense.predicate.domain_kind for claim in claims if not claim.sense.inverse}
        if reach.kind == "place":
            return not any(claim.sense.predicate.range_kind == "place" for claim in claims)
        return reach.kind == "person" and "person" not in kinds and None not in kinds

    def _after_things(self, reach: Reach) -> int:
        """Read the asides on the last thing that a phrase ended with."""
        if reach.last and reach.last[-1].tokens.stop == reach.end:
            return self._asides(referents(reach.last[-1:]), reach.end)
        return self.s.past_asides(reach.end)

    def _predicates(self, subject: Subject, index: int, *, relative: bool = False, when: int | None = None) -> None:
        s = self.s
        self._budget -= 1
        group = self._verbs.group(index)
        reach = self._predicate(subject, group, when)
        if reach is None:
            that = group.verb + 1 + (s.word(group.verb + 1) == "that")
            reports = (
                that > group.verb + 1 or s.at(that).kind is Kind.NAME or s.word(that) in ("the", "it", "he", "she")
            )
            if group.verb < s.end and self._passes_on(group.verb) and reports and (head := self._head(that)):
                self._parse.subject = None
                self._main(
                    head._replace(subject=[UNKNOWN])
                    if head.subject[0].indirect
                    and subject[0].name
                    and not subject[0].indirect
                    and head.subject[0].name != subject[0].name
                    else head
                )
                return
        end = self._after_things(reach) if reach else group.verb + s.is_finite(group.verb, plural=True)
        if reach and len(reach.last) == 1 and s.word(end) == "," and reach.kind != "place":
            # A relative clause right after the object is about the object.
            wanted = {"person": ("who",), None: ("who", "which")}.get(reach.kind, ("which",))
            if s.word(end + 1) in wanted and reach.last[0].tokens.stop == reach.end and not relative:
                self._predicates(referents(reach.last), end + 2, relative=True)
                return
        self._go_on(subject, end, relative=relative)

    def _predicate(self, subject: Subject, group: Group, when: int | None) -> Reach | None:
        s = self.s
        if reach := self._verbs.verb(subject, group, when=when):
            if group.after_be and not group.negated and s.word(reach.end) == ",":
                return self._modifiers(subject, reach.end, reach)
            return reach
        if group.last_auxiliary in grammar.HAVE and (reach := self._verbs.possession(subject, group.verb)):
            return reach
        word = s.word(group.verb)
        if root(word) == "serv" and s.word(group.verb + 1) == "as":
            return self._nominal(subject, group.verb + 2, affirmed=False)
        if word in grammar.LINKING or (group.after_be and not is_participle(word) and not group.partly):
            return self._nominal(subject, group.verb + (word in grammar.LINKING), affirmed=not group.negated)
        return None

    def _go_on(self, subject: Subject, index: int, *, relative: bool) -> None:
        """Skip to the next verb of this subject, or the next clause."""
        s = self.s
        if self._budget < 0:
            return
        participle_between = False
        for position in range(index, s.end):
            word = s.word(position)
            if word in ("and", "but", ",", "yet") or word in grammar.CLAUSE_OPENERS:
                after = position + 1
                group = self._verbs.group(after)
                verb = s.word(group.verb)
                is_next = group.last_auxiliary in grammar.AUXILIARIES | {"to"} or s.is_finite(group.verb)
                if word not in grammar.CLAUSE_OPENERS and is_next and s.word(after) not in ("being", "having"):
                    uncertain = not group.last_auxiliary and is_participle(verb)
                    has_object = s.word(group.verb + 1) not in grammar.PREPOSITIONS
                    if relative and s.word(position - 1) == "," and word == "and":
                        return
                    if not uncertain or (word != "," and not participle_between) or (has_object and position == index):
                        self._predicates(subject, after, relative=relative)
                        return
                elif word != "," and (
                    position == index
                    or s.word(position - 1) == ","
                    or word != "and"
                    or s.word(after) in ("its", "his", "her", "it", "he", "she")
                ):
                    if head := self._head(after):
                        self._main(self._carried(head, subject, range(index, position)))
                        return
            if (
                word in _EMBEDDING
                or word in grammar.FINITE
                or (
                    s.at(position - 1).kind is Kind.NAME
                    and position > index
                    and s.is_finite(position)
                    and not is_participle(word)
                )
            ):
                return
            participle_between |= is_participle(word) or word == "to"

    def _carried(self, head: _Head, subject: Subject, between: range) -> _Head:
        """A pronoun in a later clause stands for this sentence's subject, unless a rival has come up since."""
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
        fits = (word in ("it", "its") and not is_person) or (head.subject[0].name == subject[0].name and word != "it")
        return head._replace(subject=subject if fits and not rivals and len(subject) == 1 else [UNKNOWN])
