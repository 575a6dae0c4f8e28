"""Parses a sentence's clauses from left to right. Tracks the subject, and drops it wherever it could have changed."""

from collections.abc import Sequence

from riverbank.extract.rules.claims import Parse, ParsedClaim, Subject
from riverbank.extract.rules.coreference import UNKNOWN, Referent
from riverbank.extract.rules.descriptions import Descriptions, referents
from riverbank.extract.rules.noun_phrases import NounPhrases, ParseSetting
from riverbank.extract.rules.subjects import Head, Subjects
from riverbank.extract.rules.verb_phrases import Reach, VerbGroup, VerbPhrases
from riverbank.model.profile.schema import Profile
from riverbank.text.hedges import hedges_at
from riverbank.text.lemmas import ends_in_s, is_participle, is_past, is_present_participle, lemma, lemmas
from riverbank.text.tokens import Kind, Token, phrase_at
from riverbank.text.words import grammar, stance
from riverbank.text.words.verbs import AFFIRMING

_AFFIRMING = lemmas(AFFIRMING)
_OPENERS = grammar.PREPOSITIONS | grammar.SUBORDINATORS
_EMBEDDING = grammar.RELATIVES | grammar.QUESTION_WORDS | grammar.SUBORDINATORS | grammar.SUBJECT_PRONOUNS | {"that"}
_SUBJECT_LEADS = (
    grammar.ADVERBS | stance.HEDGE_ADVERBS | grammar.FORMERLY | grammar.CLAUSE_OPENERS | {"and", "but", "yet", ","}
)
_THIRD_PERSON = frozenset(("its", "his", "her", "it", "he", "she"))
# These participles act as prepositions, and say nothing of the subject.
_DEVERBAL = (("depending",), ("based", "on"), ("according",), ("following",), ("owing",), ("compared",), ("given",))
_MOST_CLAUSES = 40


class Clauses:
    def __init__(
        self, tokens: Sequence[Token], plain: str, context: ParseSetting, profile: Profile, parse: Parse
    ) -> None:
        self.s = NounPhrases(tokens, plain, context)
        self._profile = profile
        self._parse = parse
        self._verbs = VerbPhrases(self.s, parse)
        self._subjects = Subjects(self._verbs)
        self._descriptions = Descriptions(self._verbs, profile)
        self._life_spans: list[tuple[Subject, Token]] = []
        self._budget = _MOST_CLAUSES

    def read(self, owner: Referent, *, lead: bool) -> None:
        """`owner` is the subject if the sentence has none. The `lead` sentence may give the topic's full name."""
        s = self.s
        if lead and s.at(0).kind is Kind.NAME and s.context.focus.is_topic_in_full(s.at(0).text):
            s.context.focus.also_called(s.at(0).text)
        start = 0
        for stop in [*(index for index, token in enumerate(s.tokens) if token.word in (";", ":")), len(s.tokens)]:
            with s.until(stop):
                if not self._clause(start) and start == 0 and not any(map(self._has_verb, range(1, stop))):
                    self._elliptical([owner], start)
            start = stop + 1
        self._stray_relatives()
        for subject, aside in self._life_spans:
            if s.context.focus.kind_of(subject[0].name) == "person":
                self._descriptions.life_span(subject, aside)

    def _has_verb(self, index: int) -> bool:
        return self.s.word(index) in grammar.FINITE and self.s.word(0) not in grammar.FINITE

    def _stray_relatives(self) -> None:
        """Attaches a relative clause to a name that has no noun before it: "competes with Globex, which ..."."""
        s = self.s
        for index in range(1, s.end - 3):
            if s.at(index).kind is Kind.NAME and s.word(index + 1) == "," and s.word(index + 2) in ("which", "who"):
                verb = index - 1 - (s.word(index - 1) in grammar.PREPOSITIONS - {"of", "in", "at"})
                follows_subject = s.at(verb - 1).kind is Kind.NAME or s.word(verb - 1) in grammar.SUBJECT_PRONOUNS
                is_verb = is_past(s.word(verb)) or (ends_in_s(s.word(verb)) and follows_subject)
                if (verb < 0 or is_verb) and s.is_content(max(verb, 0) or index) and (thing := s.thing(index)):
                    self._predicates([thing.referent], index + 3, relative=True)

    def _elliptical(self, subject: Subject, index: int) -> None:
        """Reads a sentence with no subject, such as "Founded in 1995." or "Supersedes ADR 3." """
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
        if s.word(index) == "last" and s.word(index + 1) in ("week", "month", "quarter", "year"):
            index += 2 + (s.word(index + 2) == ",")
        if self._budget < 0 or index >= s.end:
            return False
        word = s.word(index)
        if read := self._subjects.phrase_with_verb(index):
            self._parse.subject = self._parse.subject or read[0]
            self._go_on([UNKNOWN], read[1].end, relative=False)
            return True
        if word in grammar.DATE_PREPOSITIONS and s.at(index + 1).kind in (Kind.DATE, Kind.NUMBER):
            after = index + 2 + (s.word(index + 2) == ",")
            if head := self._subjects.head(after):
                return self._main(head, when=index)
        is_participial = is_participle(word) or is_present_participle(word) or word in ("a", "an")
        if word not in _OPENERS and (head := self._subjects.head(index)):
            if self._parse.subject is not None:
                head = self._subjects.carried(head, self._parse.subject, range(start, start))
            if index and s.word(index - 1) in grammar.CLAUSE_OPENERS - {"however", "so"} and index - 1 == start:
                return self._after_subordinate(head)
            return self._main(head)
        if (
            word in ("when", "after", "before", "since")
            and (head := self._subjects.head(index + 1))
            and self._subjects.is_past(head)
        ):
            return self._after_subordinate(head)
        if word not in _OPENERS and not is_participial:
            return self._reported(index)
        for comma in range(index + 1, s.end):
            if s.word(comma) == "," and (head := self._subjects.head(comma + 1, after=range(index, comma))):
                if self._subjects.ends_a_place(comma, head):
                    continue
                with s.until(comma):
                    if word in ("a", "an"):
                        self._apposition(head.subject if not head.slots else [UNKNOWN], index)
                    elif word not in _OPENERS:
                        self._modifiers(head.subject if not head.slots else [UNKNOWN], start)
                return self._main(head)
        return False

    def _after_subordinate(self, head: Head) -> bool:
        """Reads an opening subordinate clause, then the main one: "Although Acme is small, Globex ..."."""
        s = self.s
        verb = self._subjects.main_verb(head.end) or head.end
        for comma in range(verb, s.end):
            if (
                s.word(comma) == ","
                and s.word(comma + 1) not in grammar.RELATIVES
                and (main := self._subjects.head(comma + 1))
            ):
                with s.until(comma):
                    self._main(head)
                main = self._subjects.carried(main, head.subject, range(comma, comma))
                self._parse.subject = None
                return self._main(main)
        return self._main(head)

    def _reported(self, index: int) -> bool:
        """Reads a clause that follows a hedge or a reporting verb, as in "Some sources suggest that"."""
        s = self.s
        for position in range(index + 1, s.end):
            if s.word(position) == "that" and self._passes_on(position - 1):
                return self._clause(position + 1)
            if s.at(position).kind is Kind.NAME and s.word(position - 1) == "say" and self._passes_on(position - 1):
                return self._clause(position)
        return False

    def _passes_on(self, index: int) -> bool:
        tokens, word = self.s.tokens, self.s.word(index)
        return hedges_at(tokens, index) or lemma(word) in _AFFIRMING or (word == "say" and hedges_at(tokens, index - 1))

    def _main(self, head: Head, when: int | None = None) -> bool:
        s = self.s
        verb = self._subjects.main_verb(head.end)
        assert verb is not None
        if self._parse.subject is None:
            self._parse.subject = head.subject
            self._parse.accounted.update(token.start for token in s.tokens[: head.end] if head.subject[0].name)
        if head.slots:
            group = self._verbs.group(verb)
            linking = s.word(group.verb) in grammar.LINKING | grammar.LISTING
            reach = self._subjects.fill(head, group.verb + linking) if group.after_be or linking else None
            self._go_on([UNKNOWN], reach.end if reach else group.verb + 1, relative=False)
            return True
        one = head.subject if len(head.subject) == 1 else [UNKNOWN]
        after = self._asides(one, head.end)
        if verb > after:
            with s.until(verb - 1):
                self._apposition(one, after + 1)
        self._predicates(head.subject, verb, when=when)
        return True

    def _asides(self, subject: Subject, index: int) -> int:
        """Reads the parentheticals after a name, such as "(born 1950 in Oslo)" or "(1806 – 1878)"."""
        s = self.s
        while (aside := s.at(index)).kind is Kind.ASIDE:
            self._life_spans.append((subject, aside))
            inner = Clauses(aside.inner, s.plain, s.context, self._profile, self._parse)
            start = 0
            for stop in [*(at for at, token in enumerate(aside.inner) if token.word == ";"), len(aside.inner)]:
                with inner.s.until(stop):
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
                self._subjects.fill(Head(subject, group.verb, slots, anchor), group.verb)
        elif self._modifiers(subject, index).end == index and s.at(index).kind is not Kind.NAME:
            self._nominal(subject, index, affirmed=True)

    def _nominal(self, subject: Subject, index: int, *, affirmed: bool) -> Reach | None:
        described = self._descriptions.read(subject, index, affirmed=affirmed)
        if not described or not affirmed:
            return described and described.reach
        return self._modifiers(subject, described.reach.end, None if described.open else described.reach)

    def _modifiers(self, subject: Subject, index: int, previous: Reach | None = None) -> Reach:
        """Reads participles and relative clauses that modify the subject: "based in Oslo and founded in 1995"."""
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
            if group.last_auxiliary or phrase_at(s.tokens, group.verb, _DEVERBAL):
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

    def _skips_over(self, reach: Reach, claims: list[ParsedClaim]) -> bool:
        """Whether a participle after a name can only be about the subject: people aren't "founded in 1995"."""
        if not reach.last:
            return self.s.at(reach.end - 1).kind is not Kind.NAME or self.s.word(reach.end - 2) in ("in", "at")
        kinds = {claim.sense.predicate.domain_kind for claim in claims if not claim.sense.inverse}
        if reach.kind == "place":
            return not any(claim.sense.predicate.range_kind == "place" for claim in claims)
        return reach.kind == "person" and "person" not in kinds and None not in kinds

    def _after_things(self, reach: Reach) -> int:
        """Reads the parentheticals after a phrase's last object, and returns the index after them."""
        if reach.last and reach.last[-1].tokens.stop == reach.end:
            return self._asides(referents(reach.last[-1:]), reach.end)
        return self.s.past_asides(reach.end)

    def _predicates(self, subject: Subject, index: int, *, relative: bool = False, when: int | None = None) -> None:
        s = self.s
        self._budget -= 1
        group = self._verbs.group(index)
        # In "it is likely that", the hedge has already been skipped as an adverb.
        verb = group.verb - (s.word(group.verb) == "that")
        if self._report(subject, verb):
            return
        reach = self._predicate(subject, group, when)
        end = self._after_things(reach) if reach else group.verb + s.is_finite(group.verb, plural=True)
        if reach and len(reach.last) == 1 and s.word(end) == "," and reach.kind != "place":
            # A relative clause right after the object is about the object.
            wanted = {"person": ("who",), None: ("who", "which")}.get(reach.kind, ("which",))
            if s.word(end + 1) in wanted and reach.last[0].tokens.stop == reach.end and not relative:
                self._predicates(referents(reach.last), end + 2, relative=True)
                return
        self._go_on(subject, end, relative=relative)

    def _report(self, subject: Subject, verb: int) -> bool:
        """Read the clause after "believes" or "confirmed that"."""
        s = self.s
        that = verb + 1 + (s.word(verb + 1) == "that")
        reports = that > verb + 1 or s.at(that).kind is Kind.NAME or s.word(that) in ("the", "it", "he", "she")
        head = self._subjects.head(that) if reports and 0 <= verb < s.end and self._passes_on(verb) else None
        if head is None or (that == verb + 1 and lemma(s.word(verb)) in s.context.phrases.verbs):
            return False
        speaker, reported = subject[0], head.subject[0]
        if reported.indirect and not speaker.indirect and speaker.name != reported.name:
            head = head._replace(subject=[UNKNOWN])
        self._parse.subject = None
        return self._main(head)

    def _predicate(self, subject: Subject, group: VerbGroup, when: int | None) -> Reach | None:
        s = self.s
        if reach := self._verbs.verb(subject, group, when=when):
            if group.after_be and not group.negated and s.word(reach.end) == ",":
                return self._modifiers(subject, reach.end, reach)
            return reach
        if group.last_auxiliary in grammar.HAVE and (reach := self._verbs.possession(subject, group.verb)):
            return reach
        word = s.word(group.verb)
        if lemma(word) == "serv" and s.word(group.verb + 1) == "as":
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
                elif self._joins_clauses(position, index) and (head := self._subjects.head(after)):
                    self._main(self._subjects.carried(head, subject, range(index, position)))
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

    def _joins_clauses(self, position: int, start: int) -> bool:
        word = self.s.word
        if word(position) != "and":
            return word(position) != ","
        return position == start or word(position - 1) == "," or word(position + 1) in _THIRD_PERSON
