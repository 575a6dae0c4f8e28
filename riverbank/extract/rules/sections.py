"""Reads sections whose heading names a predicate: "## Mitigation", "## Dependencies"."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from riverbank.extract.rules.blanks import blank_blocks, blank_text, is_code
from riverbank.extract.rules.fields import FieldReader, flat, split_lines
from riverbank.extract.rules.findings import Findings
from riverbank.extract.rules.phrases import Phrases, Sense
from riverbank.extract.rules.topics import without_numbering
from riverbank.model.document import Block, Code, Fragment, Listing, Mark, Paragraph, Region, Span, Table, Text
from riverbank.model.extraction import AbsenceKind, Name
from riverbank.model.profile.schema import Role
from riverbank.model.terms import STRING, literal
from riverbank.text.factuality import Factuality, heading_frame


def senses_of_heading(heading: str, phrases: Phrases) -> list[Sense]:
    """Finds the predicates that a heading names. "Diagnosis and mitigation" names two."""
    heading = without_numbering(heading)
    if whole := phrases.for_label(heading):
        return whole
    parts = [phrases.for_label(part) for part in re.split(r"\s+and\s+|\s*[&/]\s*", heading)]
    return [sense for part in parts for sense in part] if all(parts) else []


def section_senses(fragment: Fragment, phrases: Phrases) -> list[Sense]:
    """Finds the predicates that the fragment's heading names, or else the text-valued ones of a heading above it."""
    headings = fragment.headings
    if fragment.heading and is_code(fragment.heading.text):
        return []  # it names a setting or a function, though that may be called `port` or `owner`
    # The consequences of an option that was only considered are not those of the decision.
    own = next((at + 1 for at, heading in enumerate(headings) if heading_frame(heading).hedged), len(headings))
    for depth, heading in enumerate(reversed(headings[:own]), len(headings) - own):
        if senses := senses_of_heading(heading, phrases):
            return [sense for sense in senses if not depth or _is_text(sense)]
    return phrases.for_section(without_numbering(fragment.headings[0])) if fragment.headings else []


def _is_text(sense: Sense) -> bool:
    predicate = sense.predicate
    return predicate.datatype == STRING and not (
        predicate.functional or predicate.values or predicate.role is Role.PRECONDITION
    )


def is_a_led_list(blocks: tuple[Block, ...]) -> bool:
    match blocks:
        case (Paragraph(text=lead_in), Listing()):
            return lead_in.plain.endswith(":") and not lead_in.marks
    return False


def _has_cases(sense: Sense, blocks: tuple[Block, ...]) -> bool:
    """A list under a lead-in such as "By platform:" is one value, as none of its items holds alone."""
    return sense.predicate.datatype == STRING and not sense.predicate.values and is_a_led_list(blocks)


class SectionReader:
    def __init__(self, phrases: Phrases, fields: FieldReader, findings: Findings, regions: Sequence[Region]) -> None:
        self._regions = regions
        self._phrases = phrases
        self._fields = fields
        self._findings = findings

    def read(
        self, owner: Name | None, senses: Sequence[Sense], blocks: tuple[Block, ...], label: Span, frame: Factuality
    ) -> bool:
        """`label` spans the heading or the lead-in. Returns False if the blocks gave no value, or only section text."""
        whole = Span(label.start, max(label.end, blocks[-1].span.end if blocks else 0))
        taken = False
        for sense in senses:
            predicate = sense.predicate
            if owner and not sense.inverse and (blank := blank_blocks(blocks, predicate)):
                self._findings.gap(owner, predicate, whole, blank)
                taken = True
            elif owner and (_is_text(sense) or (predicate.role is Role.FIELD and _has_cases(sense, blocks))):
                kept = [block for block in blocks if not _is_placeholder(block, sense)]
                span = Span(kept[0].span.start, kept[-1].span.end)
                written = textwrap.dedent("\n".join(_render(kept, self._regions)))
                self._findings.state(owner, predicate.iri, literal(written), span)
            else:
                for text in self._entries(blocks, sense):
                    taken |= self._fields.read(owner, [sense], text, text.span(), frame)
        return taken

    def _entries(self, blocks: tuple[Block, ...], sense: Sense) -> Iterator[Text]:
        """Yields the list items, or else the paragraphs. A single-valued predicate takes only the first paragraph."""
        items = [item for block in blocks if isinstance(block, Listing) for item in block.items]
        firsts = [item.blocks[0] for item in items if item.blocks] if items else list(blocks)
        texts = [block.text for block in firsts if isinstance(block, Paragraph)]
        if blocks and sense.predicate.datatype == STRING and isinstance(code := blocks[0], Code):
            texts = [replace(code.text, marks=(Mark("code", 0, len(code.text.plain), code.span),))]
        if not items and (sense.predicate.functional or sense.predicate.values):
            texts = texts[:1]
        for text in texts:
            lines = list(split_lines(text, self._phrases))
            if not any(self._phrases.for_label(line.key) for line in lines):
                yield text


def _is_placeholder(block: Block, sense: Sense) -> bool:
    return isinstance(block, Paragraph) and blank_text(block.text, sense.predicate) is AbsenceKind.PLACEHOLDER


def _render(blocks: Sequence[Block], regions: Sequence[Region], margin: str = "") -> Iterator[str]:
    """Writes the label of a tab, a callout or a branch above the blocks in it, and sets them in."""
    above: list[Region] = []
    for block in blocks:
        around = [
            one
            for one in regions
            if one.label and one.span.start <= block.span.start < block.span.end <= one.span.end + 1
        ]
        for depth, region in enumerate(around):
            is_told = isinstance(block, Paragraph) and block.text.plain.startswith(region.label)
            yield from [f"{margin}{'  ' * depth}{region.label}:"] * (region not in above and not is_told)
        above, indent = around, margin + "  " * len(around)
        if isinstance(block, Paragraph):
            yield indent + flat(block.text)
        elif isinstance(block, Code):
            yield from (f"{indent}    {line}" for line in block.text.plain.split("\n"))
        elif isinstance(block, Table):
            yield from (indent + " | ".join(flat(cell) for cell in row.cells) for row in block.rows)
        elif isinstance(block, Listing):
            for number, item in enumerate(block.items, block.first or 0):
                lines = list(_render(item.blocks, [one for one in regions if one not in around], indent + "  ")) or [""]
                yield f"{indent}{'-' if block.first is None else f'{number}.'} {lines[0].lstrip()}"
                yield from lines[1:]
