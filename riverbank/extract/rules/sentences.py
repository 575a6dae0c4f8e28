"""Extracts claims from prose: parses each sentence, then applies negation, hedging and modality to each claim."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from riverbank.extract.rules.claims import Parse, ParsedClaim
from riverbank.extract.rules.clauses import Clauses
from riverbank.extract.rules.coreference import Referent
from riverbank.extract.rules.findings import PRONOUN, SENTENCE, Findings
from riverbank.extract.rules.noun_phrases import ParseSetting, is_one_firm
from riverbank.extract.rules.topics import written_forms
from riverbank.model.document import Span, Text
from riverbank.model.extraction import AbsenceKind, Name, NameScope
from riverbank.model.names import is_acronym_of, tidy
from riverbank.model.profile import schema as profiles
from riverbank.model.profile.schema import Predicate, Profile
from riverbank.text.factuality import Factuality, factuality_of
from riverbank.text.lemmas import ends_in_s, is_past, lemma
from riverbank.text.proper_names import join_names
from riverbank.text.tokens import Kind, Token, sentences
from riverbank.text.words import grammar, nouns

_LONGEST_SENTENCE = 400
_INDEFINITE = ("a", "an", "another")
_THINGS_AND_PEOPLE = nouns.THINGS | nouns.PEOPLE


class SentenceReader:
    def __init__(self, profile: Profile, context: ParseSetting, findings: Findings, *, lead: bool) -> None:
        self._profile = profile
        self._context = context
        self._findings = findings
        self._lead = lead

    def split(self, text: Text) -> list[list[Token]]:
        """Splits the text into sentences, with each multi-word name joined into one token."""
        topic, phrases = self._context.focus.topic, self._context.phrases
        # Only a title may not look like a name, so only a title has to be passed to the tokenizer.
        known = (
            [form for form in written_forms(topic) if " " in form] if topic and topic.scope is NameScope.TITLE else []
        )
        found = sentences(text, names=known, unspaced_phrases=phrases.unspaced, links=bool(self._profile.documents))
        joined = []
        for tokens in found:
            # "Supersedes ADR 3." has no subject, and its verb is no part of the name.
            opens_with_verb = ends_in_s(tokens[0].word) and lemma(tokens[0].word) in phrases.verbs
            start = int(opens_with_verb and not any(one.word in grammar.FINITE or is_past(one.word) for one in tokens))
            joined.append(
                [*tokens[:start], *join_names(tokens[start:], text.plain, phrases.role_length, phrases.titles)]
            )
        return joined

    def read(self, tokens: list[Token], text: Text, owner: Referent, frame: Factuality) -> None:
        span = text.span(tokens[0].start, tokens[-1].end)
        parse = Parse()
        if len(tokens) <= _LONGEST_SENTENCE:
            Clauses(tokens, text.plain, self._context, self._profile, parse).read(owner, lead=self._lead)
        self._lead = False
        for claim in parse.claims:
            self._weigh(claim, tokens, span, frame)
        for miss in parse.misses:
            for referent in miss.subject:
                self._findings.reject(referent.name, miss.predicate, span, miss.reason, warn=miss.warn)
        for predicate in dict.fromkeys(self._unread(tokens, parse)):
            # The phrase may be about another subject, but it is no longer safe to say that this one has no value.
            self._findings.reject(None, predicate, span, "its subject or its value could not be made out")
        self.note_names(tokens)
        self._move_focus(tokens, parse, span)

    def note_names(self, tokens: Sequence[Token]) -> None:
        for index, token in enumerate(tokens):
            if token.inner:
                self.note_names(token.inner)
            if token.word or token.kind is not Kind.NAME or token.link:
                continue
            name = self._context.focus.name_for(tidy(token.text))
            self._findings.mention(name)
            aside = tokens[index + 1].inner if index + 1 < len(tokens) else []
            if len(aside) == 1 and aside[0].kind is Kind.NAME:
                other = tidy(aside[0].text)
                for short, full in ((other, name.text), (name.text, other)):
                    if " " not in short and len(full) > len(short) and is_acronym_of(short, full):
                        self._findings.define(short, full)
                        if name == self._context.focus.topic:
                            self._context.focus.also_called(other)

    def _weigh(self, claim: ParsedClaim, sentence: list[Token], span: Span, frame: Factuality) -> None:
        value = claim.value
        place = value.tokens if value else range(0)
        wording = factuality_of(claim.tokens, claim.anchor, place, claim.sense.predicate).within(frame)
        if claim.tokens is not sentence:
            wording = replace(wording, void=wording.void or factuality_of(sentence, 0, range(0)).void)
        if value and value.hedged and not (wording.denied and isinstance(value.value, Referent)):
            wording = replace(wording, hedged=True)
        if claim.contrast:
            wording = replace(wording, denied=claim.contrast == "not")
        elif wording.denied and claim.siblings > 1:
            wording = replace(wording, void="the negation could be of any of its parts")
        predicate = claim.sense.predicate
        if predicate.functional and not claim.sense.inverse and not wording.denied and claim.alternatives > 1:
            wording = replace(wording, hedged=True)  # it may be one name with an "and" in it
        kinds = (predicate.domain_kind, predicate.range_kind)
        own_kind, other_kind = kinds[::-1] if claim.sense.inverse else kinds
        subject = claim.subject
        if len(subject) == 2 and claim.sense.inverse and is_one_firm(predicate, claim.tokens[:3]):
            subject = [Referent(Name(" ".join(token.text for token in claim.tokens[:3])))]
        for referent in subject:
            holder = self._name(referent, own_kind, predicate)
            if holder is None:
                self._findings.reject(None, predicate, span, "it is unclear what it is said of")
                continue
            quote = Span(span.start if referent.since is None else referent.since, span.end)
            if value is None:
                if wording.hedged or wording.void:
                    self._findings.reject(holder, predicate, quote, "it only may be that there is none")
                else:
                    self._findings.gap(holder, predicate, quote, AbsenceKind.STATED_NONE)
                continue
            other = self._name(value.value, other_kind, predicate) if isinstance(value.value, Referent) else value.value
            if other is None:
                self._findings.reject(holder, predicate, quote, "its value is not of the predicate's range")
                continue
            if holder.scope is NameScope.LOCAL and not referent.proper and not claim.sense.inverse:
                # "The contract expires in May" may be the document's only statement about its supplier's contract.
                self._findings.reject(None, predicate, quote, f'it is unclear whose "{holder.text}" is meant')
            self._findings.relate(
                holder, claim.sense, other, quote, PRONOUN if referent.indirect else SENTENCE, wording
            )

    def _name(self, referent: Referent, kind: profiles.Kind | None, predicate: Predicate) -> Name | None:
        """The referent's name, if it can be of this kind."""
        focus = self._context.focus
        name = referent.name
        if name is None or not (referent.proper or predicate.common_nouns):
            return None
        known = focus.kind_of(name)
        if known and kind and (known == "person") != (kind == "person"):
            return None
        if kind in ("person", "place"):
            focus.learn(name, kind)
        if kind == "person" and name.scope is NameScope.GLOBAL and " " not in name.text and name.text.isascii():
            return Name(name.text, NameScope.LOCAL)  # one document's "Charles" is not another's
        return name

    def _unread(self, tokens: Sequence[Token], parse: Parse) -> Iterator[Predicate]:
        phrases = self._context.phrases
        for index, token in enumerate(tokens):
            if token.inner:
                yield from self._unread(token.inner, parse)
            if not phrases.may_start(token.word) or token.kind is not Kind.WORD or token.start in parse.read:
                continue
            following = {one.word for one in tokens[index + 1 : index + 8]}
            for noun in phrases.nouns_at(tokens, index):
                if not noun.link or noun.link in following:
                    yield noun.sense.predicate
            if is_past(token.word) or ends_in_s(token.word) or token.word.endswith("ing"):
                for verb in phrases.verbs.get(lemma(token.word), ()):
                    if following.issuperset(verb.tail):
                        yield verb.sense.predicate

    def _move_focus(self, tokens: Sequence[Token], parse: Parse, span: Span) -> None:
        focus = self._context.focus
        subject = parse.subject or ()
        if (
            len(subject) == 1
            and subject[0].name
            and (subject[0].proper or subject[0].name.scope is not NameScope.LOCAL)
        ):
            if subject[0].proper or focus.kind_of(focus.topic) != "person":
                focus.move_to(subject[0], span.start)
            else:
                focus.add_rival(thing=True)
        elif subject or not parse.claims:
            focus.add_rival(thing=True, person=any(token.word in nouns.PEOPLE for token in tokens[:4]))
            if len(subject) > 1:
                focus.add_rival(person=True, same_kind=True)
        people = {
            claim.value.tokens.stop - 1
            for claim in parse.claims
            if claim.value and isinstance(claim.value.value, Referent) and claim.tokens is tokens
            if focus.kind_of(claim.value.value.name) == "person"
        }
        kindred = focus.kindred_nouns()
        for index, token in enumerate(tokens):
            if token.word and index not in people and token.word not in _INDEFINITE and token.word not in kindred:
                continue
            before = tokens[index - 1].word if index else ""
            if before == "the" and index > 1 and tokens[index - 2].word in grammar.PLACE_PREPOSITIONS:
                continue
            if index in people:
                focus.add_rival(person=True)
            elif token.start in parse.accounted:
                continue
            elif token.kind is Kind.NAME and before not in grammar.PLACE_PREPOSITIONS:
                if focus.name_for(tidy(token.text)) not in {referent.name for referent in subject}:
                    is_person = before in ("with", "to", "by") or before in nouns.PEOPLE or not subject
                    focus.add_rival(thing=True, person=is_person, same_kind=token.delimited)
            elif token.word in _INDEFINITE:
                following = {one.word for one in tokens[index + 1 : index + 5]}
                focus.add_rival(thing=not following.isdisjoint(_THINGS_AND_PEOPLE), it=True)
            elif before not in ("the", "this") and token.word in kindred:
                focus.add_rival(same_kind=True)
