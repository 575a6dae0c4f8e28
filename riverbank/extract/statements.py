"""Finds everything that a fragment asserts, with no profile and no model."""

import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from riverbank.extract.base import FragmentInContext
from riverbank.extract.rules.blanks import is_placeholder, is_pointer
from riverbank.extract.rules.tables import column_notation, row_frame
from riverbank.judge.words.analysis import Analysis
from riverbank.model.document import Block, Field, Fragment, Listing, Paragraph, RegionKind, Row, Span, Table, Text
from riverbank.model.numerals import Notation, differs_from_english
from riverbank.model.statements import CELL_BREAK, Form, FoundStatement, Scope, ScopedText
from riverbank.model.status import Modality
from riverbank.sources.parsers.wide_rows import is_a_sentence, wide_rows
from riverbank.text.clauses import main_clauses, verb_index
from riverbank.text.factuality import Factuality, sentence_frames
from riverbank.text.modality import force_of, force_of_label, is_hedged
from riverbank.text.quantities import depends_on
from riverbank.text.ticks import is_crossed_out
from riverbank.text.tokens import Kind, Token, phrase_at, sentences, tokenize
from riverbank.text.words import stance

_KEYED_LINE = re.compile(r"^[^\s:][^:\n.]{0,40}: +\S", re.MULTILINE)
_OF_THE_PAGE = re.compile(
    r"(?:last )?(?:date|updated|revised|modified|reviewed|created|authors?)(?: on)?: ", re.IGNORECASE
)
_TEMPLATE_TAG = re.compile(r"\{[{%].*[%}]\}")
_DISOWNING = stance.DISOWNING - {"question", "questions", "q", "example", "examples", "e.g.", "template", "false"}
_LONGEST_LABEL = 8
# Each statement comes with its analysis, because indexing needs that too.
Found = tuple[FoundStatement, Analysis]


@dataclass(frozen=True)
class _Place:
    """A statement's context. `modality` is the one that a heading or a lead-in gives to the items under it."""

    fragment: Fragment
    scope: Scope
    is_doubted: bool = False
    modality: Modality = Modality.IS

    def below(self, heading: str) -> "_Place":
        scope = self.scope._replace(headings=(*self.scope.headings, heading))
        return self._within(scope, *_read_label(heading, is_heading=True))

    def under(self, lead_in: str) -> "_Place":
        scope = self.scope._replace(lead_ins=(*self.scope.lead_ins, lead_in))
        return self._within(scope, *_read_label(lead_in, is_heading=False))

    def at(self, span: Span, words: str) -> "_Place":
        """Adds the titles of the callouts and tabs around the words, and the conditions of their branches."""
        place = self
        for region in self.fragment.regions_of(span):
            doubts, modality = _read_label(region.label, is_heading=True)
            is_told = not region.label or words.startswith(f"{region.label}:")
            scope = place.scope._replace(headings=(*place.scope.headings, *[region.label] * (not is_told)))
            place = place._within(scope, doubts or region.kind is RegionKind.BRANCH, modality)
        return place

    @property
    def notation(self) -> Notation:
        return self.fragment.metadata.notation or Notation.POINT

    def _within(self, scope: Scope, doubts: bool, modality: Modality) -> "_Place":
        modality = self.modality if modality is Modality.IS else modality
        return replace(self, scope=scope, is_doubted=self.is_doubted or doubts, modality=modality)


def find_statements(passage: FragmentInContext) -> Iterator[Found]:
    fragment = passage.fragment
    scope = Scope(passage.topic if passage.titled else "", fragment.headings)
    labels = [_read_label(one, is_heading=True) for one in fragment.headings or (scope.title,)]
    place = _Place(fragment, scope, any(doubts for doubts, _ in labels), labels[-1][1])
    return _blocks(fragment.blocks, place, Form.SENTENCE)


@lru_cache(maxsize=1024)
def _read_label(label: str, *, is_heading: bool) -> tuple[bool, Modality]:
    """Returns whether a label casts doubt on the text under it ("Myths", "Proposed"), and the modality it gives."""
    tokens = tokenize(re.sub(r"[()]", " ", label.lower()) if is_heading else label.lower())
    is_short = is_heading or len(tokens) <= _LONGEST_LABEL
    elsewhere = is_short and any(
        phrase_at(tokens, at, stance.NOT_IN_FORCE) or token.word in _DISOWNING for at, token in enumerate(tokens)
    )
    is_open = not (is_heading or label.endswith((".", "!")))  # the items under a whole sentence don't complete it
    hedges = is_open and any(is_hedged(one, force_of(one.tokens, one.verb)) for one in main_clauses(tokens))
    is_crossed = is_heading and is_crossed_out(label)
    return elsewhere or hedges or is_crossed, force_of_label(label, is_heading=is_heading).binding


def _blocks(blocks: tuple[Block, ...], place: _Place, form: Form) -> Iterator[Found]:
    inner = section = place
    for block, following in pairwise((*blocks, None)):
        if isinstance(block, Paragraph) and form is Form.SENTENCE and (heading := _as_heading(block.text)):
            inner = place = section.below(heading)
            continue
        if isinstance(block, Paragraph):
            lead_in = yield from _paragraph(block.text, place, form if block is blocks[0] else Form.SENTENCE, following)
            inner = place.under(lead_in) if lead_in else place
            continue
        if isinstance(block, Listing):
            for item in block.items:
                yield from _blocks(item.blocks, inner, Form.ITEM)
        elif isinstance(block, Table):
            yield from _rows(block, inner)
        elif isinstance(block, Field):
            values = [_written(one) for one in block.values if one.plain and not is_placeholder(one)]
            if values and not block.is_metadata:
                words = _scoped(f"{block.key}: {', '.join(values)}", place.scope, Form.FIELD, place.notation)
                yield FoundStatement(words, block.span, Modality.IS, is_hedged=False), Analysis(words)
        inner = place


def _paragraph(text: Text, place: _Place, form: Form, following: Block | None) -> Generator[Found, None, str]:
    """Yields the paragraph's statements. Returns its last sentence if that introduces the list or table after it."""
    if text.plain.startswith("[ ] "):  # a task that is still to do
        place = replace(place, is_doubted=True)
    parts = [(line, tokens) for line in _lines(text) for tokens in sentences(line)]
    frames = sentence_frames([tokens for _, tokens in parts], Factuality())
    introduces, lead_in = isinstance(following, Listing | Table), ""
    for (line, tokens), frame in zip(parts, frames, strict=True):
        sentence = line.cut(tokens[0].start, tokens[-1].end)
        is_last, is_finished = tokens is parts[-1][1], tokens[-1].word in (".", "!")
        if is_last and introduces and (not is_finished or form is Form.ITEM or _points_on(tokens)):
            lead_in = _written(sentence).rstrip(":")
        if _is_a_label(sentence, tokens, form, leads_in=bool(lead_in)) or not _asserts(sentence, tokens):
            continue
        is_of_the_page = _OF_THE_PAGE.match(sentence.plain)
        here = place.at(sentence.span(), sentence.plain)
        reading = Analysis(
            _scoped(_written(sentence), here.scope, Form.FIELD if is_of_the_page else form, place.notation)
        )
        clauses = reading.main_clauses
        modalities = [force.binding for _, force in clauses] + [here.modality] * (form is Form.ITEM)
        hedged = any(is_hedged(*one) for one in clauses)
        found = FoundStatement(
            reading.words,
            sentence.span(),
            next((one for one in modalities if one is not Modality.IS), Modality.IS),
            is_hedged=hedged or here.is_doubted or frame.hedged or bool(frame.void),
            is_opinion=hedged and any(phrase_at(tokens, at, stance.OPINIONS) for at in range(len(tokens))),
        )
        yield found, reading
    return lead_in


def _lines(text: Text) -> list[Text]:
    """Splits a paragraph at `Key: value` lines, if it starts with one. Other line breaks are only wrapping."""
    starts = [found.start() for found in _KEYED_LINE.finditer(text.plain)] if "\n" in text.plain else []
    if len(starts) < 2 or starts[0]:
        return [text]
    return [text.cut(start, end) for start, end in pairwise((*starts, len(text.plain)))]


def _points_on(tokens: list[Token]) -> bool:
    return any(token.word in stance.POINTING for token in tokens)


def _is_a_label(sentence: Text, tokens: list[Token], form: Form, *, leads_in: bool) -> bool:
    """Whether the sentence only labels what follows it."""
    has_a_colon = tokens[-1].word == ":"
    if leads_in and has_a_colon and len(tokens) <= _LONGEST_LABEL:
        return True
    may_be_one = leads_in or has_a_colon or (form is Form.SENTENCE and _is_a_heading(sentence))
    return may_be_one and verb_index(tokens) == len(tokens) and not any(token.word == ":" for token in tokens[:-1])


def _is_a_heading(sentence: Text) -> bool:
    """Whether the text is all bold, with no colon inside it."""
    size = len(sentence.plain.rstrip(".:"))
    is_bold = any(mark.kind == "emphasis" and mark.start <= 0 and mark.end >= size for mark in sentence.marks)
    return is_bold and ":" not in sentence.plain.rstrip(":")


def _as_heading(paragraph: Text) -> str:
    """Returns a bold paragraph's text if it acts as a heading, else "". Authors often use bold for headings."""
    if not _is_a_heading(paragraph) or paragraph.plain.endswith((".", "!", ":")):
        return ""
    tokens = tokenize(paragraph.plain)
    is_a_label = len(tokens) <= _LONGEST_LABEL and verb_index(tokens) == len(tokens)
    return _written(paragraph) if is_a_label or paragraph.plain.endswith("?") else ""


def _asserts(sentence: Text, tokens: list[Token]) -> bool:
    words = sentence.plain.rstrip("\"”')")
    if words.endswith(("?", "？")) or not re.search(r"[^\W_]", _TEMPLATE_TAG.sub("", words)):
        return False
    is_only_a_link = is_pointer(sentence) and not (tokens[-1].word == "." and 0 < verb_index(tokens) < len(tokens))
    is_only_code = len(tokens) == 1 and tokens[0].kind is Kind.OPAQUE and tokens[0].delimited
    return not (is_only_a_link or is_only_code or is_placeholder(sentence))


def _rows(table: Table, place: _Place) -> Iterator[Found]:
    header, *rows = table.rows
    columns = CELL_BREAK.join(map(_cell, header.cells)) if any(cell.plain for cell in header.cells) else ""
    columns = f"{columns} ({table.scale})" if table.scale else columns
    wide = wide_rows(rows)
    for row in rows:
        if row.span in wide and is_a_sentence(row.cells[0].plain):
            marks = tuple(mark for mark in row.cells[0].marks if mark.kind != "emphasis")
            yield from _paragraph(replace(row.cells[0], marks=marks), place, Form.SENTENCE, None)
        told = [cell for cell in row.cells[len(row.cells) > 1 :] if cell.plain and not is_placeholder(cell)]
        if not all(map(is_pointer, told)):
            here = place.at(row.span, "")
            scope, notation = here.scope._replace(columns=columns), _row_notation(table, row, place.notation)
            words = _scoped(CELL_BREAK.join(map(_cell, row.cells)), scope, Form.ROW, notation)
            hedged = here.is_doubted or row_frame(header, row).hedged
            yield FoundStatement(words, row.span, here.modality, is_hedged=hedged), Analysis(words)


def _row_notation(table: Table, row: Row, of_page: Notation) -> Notation:
    """That of the columns in which the row has a number that depends on one."""
    if not (table.commas or table.unsure):
        return column_notation(table, 0, of_page)
    ambiguous = (at for at, cell in enumerate(row.cells) if differs_from_english(cell.plain, Notation.MIXED))
    own = {column_notation(table, at, of_page) for at in ambiguous}
    return Notation.MIXED if len(own) > 1 else min(own, default=Notation.COMMA if table.commas else Notation.POINT)


def _scoped(text: str, scope: Scope, form: Form, notation: Notation) -> ScopedText:
    """Puts the notation in the scope only if it changes a number, so that other statements keep their ids."""
    if any(depends_on(words, notation) for words in (text, scope.text)):
        scope = scope._replace(notation=notation)
    return ScopedText(text, scope, form)


def _cell(cell: Text) -> str:
    return _written(cell).replace("|", "¦")


def _written(text: Text) -> str:
    """Returns the text on one line, with backticks around inline code."""
    pieces, cursor = [], 0
    for mark in text.marks:
        if mark.kind == "code" and mark.start >= cursor:
            pieces += [text.plain[cursor : mark.start], "`", text.plain[mark.start : mark.end], "`"]
            cursor = mark.end
    return " ".join("".join((*pieces, text.plain[cursor:])).split())
