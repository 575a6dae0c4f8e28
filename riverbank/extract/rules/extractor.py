"""The `rules` extractor: walks a fragment's blocks and passes each to the reader for its type."""

import re
from dataclasses import replace

from riverbank.extract.base import Extractor, FragmentInContext
from riverbank.extract.rules.blanks import is_code, is_pointer
from riverbank.extract.rules.coreference import CoreferenceResolver, Referent
from riverbank.extract.rules.duties import Duty, circumstance_in, find_duties
from riverbank.extract.rules.fields import FieldReader, split_lines
from riverbank.extract.rules.findings import PLAIN, SENTENCE, Findings
from riverbank.extract.rules.noun_phrases import ParseSetting
from riverbank.extract.rules.phrases import Phrases, Sense
from riverbank.extract.rules.sections import SectionReader, is_a_led_list, section_senses
from riverbank.extract.rules.sentences import SentenceReader
from riverbank.extract.rules.steps import StepReader
from riverbank.extract.rules.tables import read_table
from riverbank.extract.rules.topics import acronym_in, fragment_topic, is_name_like
from riverbank.model.document import Block, Code, Field, Listing, Paragraph, RegionKind, Span, Table, Text, prose
from riverbank.model.extraction import Extraction, Name, NameScope
from riverbank.model.names import tidy
from riverbank.model.numerals import Notation
from riverbank.model.profile.schema import Profile, Role
from riverbank.model.status import Modality
from riverbank.model.terms import RDF_TYPE, digest, iri, literal
from riverbank.text.factuality import Factuality, heading_frame, read_frame, sentence_frames
from riverbank.text.tokens import Kind, Token, all_tokens
from riverbank.text.words import grammar, nouns

# Saved extractions are keyed by this, so raise it with any change to what the rules find.
VERSION = 7

# A sentence whose object is the list after it: "Acme depends on:".
_LEAD_IN = re.compile(
    r"(.*?\b(?:on|by|in|of|to|with|for|at|are|includes?))(?: the following(?: \w+){0,2})?:", re.DOTALL
)
_LONGEST_ITEM = 12
_OF_THE_TOPIC = nouns.ABOUT_TOPIC | {"current", "now"}
_NOT_A_NAME = nouns.NOT_A_THING | nouns.NOT_A_ROW


class RulesExtractor(Extractor):
    name = "rules"

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._phrases = Phrases(profile)
        seen = profile.model_dump(mode="json", include={"predicates", "documents", "date_order"}, exclude_defaults=True)
        self.settings = digest(VERSION, seen, profile.words.titles)

    def extract(self, passage: FragmentInContext) -> Extraction:
        return _FragmentReader(passage, self._profile, self._phrases).read()


def _item_texts(blocks: tuple[Block, ...]) -> list[Text]:
    items = (item for block in blocks if isinstance(block, Listing) for item in block.items)
    return [text for item in items for text in list(prose(item.blocks))[:1] if text.plain]


def _is_only_a_name(tokens: list[Token]) -> bool:
    return tokens[0].kind is Kind.NAME and all(token.word == ":" or token.inner for token in tokens[1:])


class _FragmentReader:
    def __init__(self, passage: FragmentInContext, profile: Profile, phrases: Phrases) -> None:
        self._passage, self._profile, self._phrases = passage, profile, phrases
        fragment = passage.fragment
        self._topic = fragment_topic(passage, profile, phrases)
        self._senses = section_senses(fragment, phrases)
        # Under the heading "Auditor", "it" may well mean the auditor. In a runbook, "it" rarely means the runbook.
        self._names_another = not profile.documents and any(not sense.predicate.datatype for sense in self._senses)
        about_topic = not (fragment.continued or profile.documents or self._names_another)
        self._focus = CoreferenceResolver(self._topic, safe=about_topic)
        self._findings = Findings(fragment.span.start)
        self._circumstances = [circumstance_in(heading) for heading in fragment.headings]
        order = profile.date_order or "dmy"  # the gate flags a guessed date order
        context = ParseSetting(phrases, self._focus, order, fragment.metadata.notation or Notation.POINT)
        self._sentences = SentenceReader(profile, context, self._findings, lead=not fragment.continued)
        self._fields = FieldReader(context, self._sentences, self._findings)
        # A table of data has a notation for each column, and its cells are rewritten before they are read.
        self._data = FieldReader(replace(context, notation=Notation.POINT), self._sentences, self._findings)
        self._sections = SectionReader(phrases, self._fields, self._findings, fragment.regions)

    def read(self) -> Extraction:
        fragment = self._passage.fragment
        frame = PLAIN
        for heading in fragment.headings:
            frame = frame.within(heading_frame(heading))
        if fragment.heading and (acronym := acronym_in(fragment.heading.text.plain)):
            self._findings.define(*acronym)
        if self._topic:
            self._findings.mention(self._topic)
            self._read_document(self._topic)
        label = fragment.heading.span if fragment.heading else fragment.span
        self._sections.read(self._topic, self._senses, fragment.blocks, label, frame)
        if fragment.heading and not self._senses:
            for predicate in self._phrases.hinted_by(fragment.heading.text.plain):
                self._findings.reject(self._topic, predicate, label, "its heading speaks of it, in other words")
        # The text under "Parent company" is about that company, not the topic.
        self._blocks(fragment.blocks, None if self._names_another else self._topic, frame)
        return self._findings.extraction()

    def _read_document(self, topic: Name) -> None:
        fragment = self._passage.fragment
        body = tuple(block for block in fragment.blocks if not isinstance(block, Field))
        # A page of front matter and links is an index, not one of the documents that the profile describes.
        has_content = any(not is_pointer(text) for text in prose(body)) or any(
            isinstance(block, Code) for block in body
        )
        if self._profile.documents and (has_content or self._senses):
            span = fragment.heading.span if fragment.heading else body[0].span
            self._findings.state(topic, RDF_TYPE, iri(self._profile.documents.type), span)
        if Role.STEP in self._profile.by_role:
            lists_are_steps = not any(sense.predicate.role is Role.PRECONDITION for sense in self._senses)
            StepReader(self._profile, topic, self._findings).read(
                fragment, self._passage.topic, lists_are_steps=lists_are_steps
            )

    def _blocks(self, blocks: tuple[Block, ...], owner: Name | None, frame: Factuality) -> None:
        lead_in: Text | None = None
        for index, block in enumerate(blocks):
            if isinstance(block, Field):
                for value in block.values or (Text("", ((0, block.span.start),)),):
                    # A page's description is about the page, and not about the thing that its title names.
                    senses = self._phrases.for_label(block.key)
                    if senses := [one for one in senses if one.predicate.role is not Role.DESCRIPTION]:
                        self._fields.read(self._topic, senses, value, block.span, frame)
            elif isinstance(block, Paragraph):
                owner = self._paragraph(block.text, blocks[index + 1 : index + 3], owner, frame)
            elif isinstance(block, Table):
                holder, inner = self._under(lead_in, owner, frame)
                fields = self._data if block.is_data else self._fields
                read_table(block, holder, inner, self._profile, self._phrases, fields, self._name_in)
            elif isinstance(block, Listing):
                holder, inner = self._under(lead_in, owner, frame)
                self._circumstances.append(
                    circumstance_in(lead_in.plain) if lead_in and lead_in.plain[-1] == ":" else ""
                )
                for item in block.items:
                    self._blocks(item.blocks, holder, inner)
                self._circumstances.pop()
            lead_in = block.text if isinstance(block, Paragraph) else None

    def _paragraph(self, text: Text, ahead: tuple[Block, ...], owner: Name | None, frame: Factuality) -> Name | None:
        """Returns the subject for the fields after the paragraph."""
        following = ahead[:1]
        self._focus.new_paragraph()
        lines = list(split_lines(text, self._phrases))
        for line in lines:
            senses = self._phrases.for_label(line.key)
            span = line.text.span()
            if line.value is None:
                owner = self._prose(line.text, following, owner, frame)
            elif senses and not line.value.plain and line is lines[-1] and following and self._is_body(following[0]):
                self._sections.read(owner, senses, following, span, frame)
            elif senses and not line.value.plain and line is lines[-1] and is_a_led_list(ahead):
                self._sections.read(owner, senses, ahead, span, frame)
            elif self._names_a_record(line.key, senses, owner) and (name := self._name_in(line.value)):
                owner = name
            elif not senses or not self._fields.read(self._holder(owner, senses), senses, line.value, span, frame):
                owner = self._prose(line.text, following, owner, frame)
            elif self._profile.documents and line.value.plain and any(sense.predicate.values for sense in senses):
                self._prose(line.value, following, owner, frame)  # "Status: superseded by ADR 5" says two things
        return owner

    def _holder(self, owner: Name | None, senses: list[Sense]) -> Name | None:
        """Returns a field's subject. A field that repeats its section's heading has the same subject as the section."""
        return owner or (self._topic if self._names_another and senses[0] in self._senses else None)

    def _is_body(self, block: Block) -> bool:
        """Whether the block is the value of a label above it, and not the next label."""
        return not isinstance(block, Paragraph) or next(split_lines(block.text, self._phrases)).value is None

    def _names_a_record(self, key: str, senses: list[Sense], owner: Name | None) -> bool:
        """Whether the field names the subject of the lines below it, as "Company: Globex" does."""
        is_naming = key.lower() == "name" or key.lower() in nouns.ORGANISATIONS | nouns.SYSTEMS
        return is_naming and not self._profile.documents and (not senses or owner is None or owner != self._topic)

    def _prose(self, text: Text, following: tuple[Block, ...], owner: Name | None, frame: Factuality) -> Name | None:
        sentences = self._sentences.split(text)
        if len(sentences) == 1 and not self._profile.documents and _is_only_a_name(sentences[0]):
            return self._name_in(text)  # a name on its own line is the subject of what follows
        for tokens, own in zip(sentences, sentence_frames(sentences, frame), strict=True):
            self._sentences.read(tokens, text, Referent(owner, indirect=True), own)
            if tokens is sentences[-1] and (opening := _LEAD_IN.fullmatch(text.plain, tokens[0].start)):
                self._complete(text.cut(*opening.span(1)), following, owner, own)
            if not own.void:
                span = text.span(tokens[0].start, tokens[-1].end)
                for duty in find_duties(tokens, text.plain) if Role.MUST in self._profile.by_role else ():
                    self._state_duty(duty, span, following, frame)
        if owner == self._topic:
            owner = self._focus.topic
        self._topic, moved = self._focus.topic, self._focus.subject
        return owner if self._profile.documents or moved in (None, owner) or owner != self._topic else None

    def _complete(self, opening: Text, following: tuple[Block, ...], owner: Name | None, frame: Factuality) -> None:
        """Reads each item after "Acme depends on:" as the end of that sentence."""
        subject = self._focus.subject
        for item in _item_texts(following):
            whole = opening.followed_by(item)
            sentence = self._sentences.split(whole)[0]
            ends_with_item = len(item.plain.split()) <= _LONGEST_ITEM and not self._is_keyed(item)
            is_denied = item.plain.lower().rstrip(".").endswith(": no")
            if ends_with_item and not is_denied and not any(token.word in grammar.FINITE for token in all_tokens(item)):
                self._focus.move_to(Referent(subject, indirect=True), 0)
                self._sentences.read(sentence, whole, Referent(owner, indirect=True), frame)

    def _is_keyed(self, text: Text) -> bool:
        return any(self._phrases.for_label(line.key) for line in split_lines(text, self._phrases))

    def _state_duty(self, duty: Duty, span: Span, following: tuple[Block, ...], frame: Factuality) -> None:
        # "Need not" denies a duty, not a permission.
        is_exemption = duty.wording.denied and duty.wording.modality is Modality.MAY
        predicate = self._profile.by_role.get(Role.MUST if is_exemption else Role(duty.wording.modality))
        if not predicate:
            return
        wording, origin = duty.wording.within(frame), self._passage.fragment
        titles = (circumstance_in(one.label) for one in origin.regions_of(span) if one.kind is not RegionKind.BRANCH)
        duty = duty._replace(circumstance="; ".join(filter(None, (*self._circumstances, *titles, duty.circumstance))))
        items = _item_texts(following)
        actions = [re.sub(r"[.,;]?(?: and| or)?$", "", tidy(text.plain)) for text in items]
        if items and (
            duty.action == "either" or (not duty.action and any(text.plain.endswith(" or") for text in items))
        ):
            value, quote = literal(duty.value(f"either {' or '.join(actions)}")), Span(span.start, items[-1].span().end)
            self._findings.state(duty.holder, predicate.iri, value, quote, SENTENCE, wording)
            return
        if duty.action:
            self._findings.state(duty.holder, predicate.iri, literal(duty.value()), span, SENTENCE, wording)
            if (limit := duty.limit()) and (bound := self._profile.by_role.get(limit[0])):
                # "May be up to 40" binds as firmly as "must not exceed 40".
                modality = Modality.MUST if wording.modality is Modality.MAY else wording.modality
                binding = replace(wording, denied=False, modality=modality)
                self._findings.state(duty.holder, bound.iri, literal(limit[1]), span, SENTENCE, binding)
            return
        for text, action in zip(items, actions, strict=True):
            quote = Span(span.start, text.span().end)
            self._findings.state(duty.holder, predicate.iri, literal(duty.value(action)), quote, SENTENCE, wording)

    def _under(self, lead_in: Text | None, owner: Name | None, frame: Factuality) -> tuple[Name | None, Factuality]:
        """Returns the subject and the factuality of a list or a table, given the paragraph before it."""
        if lead_in is None or not lead_in.plain.endswith(":"):
            return owner, frame
        tokens = self._sentences.split(lead_in)[-1]
        names = {self._focus.name_for(tidy(token.text)) for token in tokens if token.kind is Kind.NAME}
        names = {name for name in names if name.text.lower() not in nouns.ABOUT_TOPIC}
        is_elsewhere = bool(names - {owner}) or any(token.word in nouns.NOT_A_THING for token in tokens)
        holder = None if is_elsewhere and not self._profile.documents else owner
        return holder, frame.within(read_frame(tokens))

    def _name_in(self, text: Text) -> Name | None:
        written = tidy(text.plain).rstrip(":")
        if acronym := acronym_in(written):
            self._findings.define(*acronym)
            written = acronym[1]
        words = set(written.lower().split())
        if words and words <= _OF_THE_TOPIC and not is_code(text):
            return self._topic
        is_common = 0 < len(words) <= 4 and all(word.isalpha() for word in words)
        if not (is_name_like(written) or is_common) or words <= _NOT_A_NAME:
            return None
        name = self._focus.name_for(written)
        if name.scope is NameScope.GLOBAL:
            self._findings.mention(name)
        return name
