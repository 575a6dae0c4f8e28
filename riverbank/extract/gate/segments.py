"""Splits a fragment into segments, the smallest parts that can make a claim: sentences, fields, cells and code."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from riverbank.extract.base import FragmentInContext
from riverbank.extract.rules.fields import split_lines
from riverbank.extract.rules.phrases import Phrases
from riverbank.extract.rules.tables import doubt, in_english, row_frame
from riverbank.extract.rules.topics import written_forms
from riverbank.model.document import Block, Code, Field, Listing, Paragraph, Span, Table, Text
from riverbank.model.extraction import Name
from riverbank.model.numerals import Notation
from riverbank.text.factuality import Factuality, heading_frame, read_frame, sentence_frames
from riverbank.text.loose_match import Letters
from riverbank.text.proper_names import join_names
from riverbank.text.tokens import Kind, Token, all_tokens, sentences
from riverbank.text.words import grammar, links

Form = Literal["sentence", "value", "heading", "code"]


@dataclass(frozen=True)
class Segment:
    """`own` is the span of its words in the source. `span` is what is quoted for it: for a cell, the whole row.

    `context` is its label, such as a key or a header, and `row` is the text of a cell's row. `beside` is where to look
    for the other argument of a cell's claim: the row's cells, with each ticked one replaced by its header.
    """

    text: Text
    tokens: list[Token]
    own: Span
    span: Span
    frame: Factuality
    form: Form
    context: str = ""
    row: str = ""
    beside: str = ""
    opens_paragraph: bool = False
    notation: Notation | None = None

    @cached_property
    def letters(self) -> Letters:
        return Letters(self.text.plain)

    @property
    def in_full(self) -> str:
        words = " ".join(self.text.plain.split())
        return self.row or (f"{self.context}: {words}" if self.context else words)

    def tokens_at(self, place: Span) -> range:
        inside = [at for at, token in enumerate(self.tokens) if token.start < place.end and place.start < token.end]
        return range(inside[0], inside[-1] + 1) if inside else range(0)


def read_segments(passage: FragmentInContext, topic: Name | None, phrases: Phrases) -> list[Segment]:
    fragment, frame = passage.fragment, Factuality()
    for heading in fragment.headings:
        frame = frame.within(heading_frame(heading))
    reader = _Reader(
        [form for form in written_forms(topic) if " " in form] if topic and passage.titled else [], phrases
    )
    found = [reader.segment(fragment.heading.text, frame, "heading")] if fragment.heading else []
    segments = (segment for segment in (*found, *reader.blocks(fragment.blocks, frame, None)) if segment.tokens)
    return [replace(segment, notation=segment.notation or fragment.metadata.notation) for segment in segments]


class _Reader:
    def __init__(self, names: list[str], phrases: Phrases) -> None:
        self._names, self._phrases = names, phrases

    def segment(
        self, text: Text, frame: Factuality, form: Form, span: Span | None = None, context: str = "", row: str = ""
    ) -> Segment:
        parts = sentences(text, names=self._names)
        tokens = [
            token
            for part in parts
            for token in join_names(part, text.plain, self._phrases.role_length, self._phrases.titles)
        ]
        own = text.span() if text.plain else Span(0, 0)
        return Segment(text, tokens, own, span or own, frame, form, context, row)

    def blocks(self, blocks: tuple[Block, ...], frame: Factuality, lead_in: Text | None) -> Iterator[Segment]:
        """`lead_in` is the sentence that a list item continues."""
        opening: Text | None = None
        for block in blocks:
            under = frame.within(read_frame(all_tokens(opening))) if opening else frame
            if isinstance(block, Paragraph):
                own = list(self._paragraph(block.text, frame, lead_in if block is blocks[0] else None))
                yield from own
                opening = own[-1].text if own and own[-1].text.plain.endswith(":") else None
                continue
            if isinstance(block, Field):
                yield from (self.segment(value, frame, "value", block.span, block.key) for value in block.values)
            elif isinstance(block, Code):
                whole = Token(Kind.OPAQUE, block.text.plain, 0, len(block.text.plain))
                yield Segment(block.text, [whole] if whole.text else [], block.span, block.span, under, "code")
            elif isinstance(block, Table):
                yield from self._table(block, under)
            elif isinstance(block, Listing):
                for item in block.items:
                    yield from self.blocks(item.blocks, under, opening)
            opening = None

    def _paragraph(self, text: Text, frame: Factuality, lead_in: Text | None) -> Iterator[Segment]:
        frame = frame.within(Factuality(hedged=text.plain.startswith("[ ] ")))  # a task that is still to do
        lines = [line.text for line in split_lines(text, self._phrases)]
        parts = [(line, tokens) for line in lines for tokens in sentences(line, names=self._names)]
        frames = sentence_frames([tokens for _, tokens in parts], frame)
        for number, ((line, tokens), own) in enumerate(zip(parts, frames, strict=True)):
            sentence = line.cut(tokens[0].start, tokens[-1].end)
            if not lead_in or number:
                yield replace(self.segment(sentence, own, "sentence"), opens_paragraph=not number)
            elif any(token.word in grammar.FINITE or token.word == ":" for token in tokens):
                yield self.segment(sentence, own, "sentence", context=lead_in.plain[:-1])
            else:
                # "Acme does not depend on:" and "Redis" are one sentence.
                whole = self.segment(lead_in.cut(0, len(lead_in.plain) - 1).followed_by(sentence), own, "sentence")
                yield Segment(whole.text, whole.tokens, sentence.span(), whole.span, own, "sentence")

    def _table(self, table: Table, frame: Factuality) -> Iterator[Segment]:
        header = table.rows[0]
        if table.span.start <= header.span.start:
            yield from (self.segment(cell, frame, "heading", header.span) for cell in header.cells)
        for row in table.rows[1:]:
            pairs = list(zip(header.cells, row.cells, strict=True))
            whole = "; ".join(f"{key.plain}: {cell.plain}" for key, cell in pairs if cell.plain)
            own = row_frame(header, row).within(frame)
            beside = "; ".join(key.plain if cell.plain.lower() in links.TICKS else cell.plain for key, cell in pairs)
            for at, (key, cell) in enumerate(pairs):
                if at >= table.borrowed or row.span.start <= cell.offset(0) < row.span.end:
                    meant = own.within(Factuality(void=reason)) if (reason := doubt(table, at, cell)) else own
                    value = self.segment(in_english(table, at, cell), meant, "value", row.span, key.plain, whole)
                    yield replace(value, beside=beside, notation=Notation.POINT if table.is_data else None)
