"""Writes a document that is itself an entity, such as a runbook, as Markdown, with its sections in order."""

import re
from collections.abc import Callable, Iterator, Sequence

from riverbank.compiler.locations import source_id
from riverbank.compiler.placement import parse_stored
from riverbank.model.document import Block, Code, Listing, Paragraph, Span, Table, Text
from riverbank.model.profile.schema import Role
from riverbank.model.status import BELIEVED, Status
from riverbank.model.terms import iri
from riverbank.read.amendments import Overruled, with_replacement
from riverbank.read.pages.wiki_text import address, escaped, spaced
from riverbank.read.reader import Reader, fragment_id
from riverbank.results.knowledge import Fact
from riverbank.store.term_ids import term_id

# Gives the address of a step's evidence, from the fact that a procedure has that step.
StepLink = Callable[[Fact], str]
_CORRECTED = "**(corrected by a reviewer)**"
# In a table, a bar ends a cell even inside code.
_BAR = re.compile(r"(?<!\\)\|")
_OF_THE_TEXT = (Role.SECTION, Role.STEP, Role.COMMAND, Role.PRECONDITION, Role.ERROR_PATH)


def is_in_outline(reader: Reader, fact: Fact) -> bool:
    predicate = reader.pool.described.get(fact.predicate)
    return bool(
        predicate and predicate.role in _OF_THE_TEXT and fact.evidence and fact.evidence[0].extractor == "rules"
    )


def step_predicates(reader: Reader) -> list[int]:
    return [term_id(iri(name)) for name in reader.pool.predicates if reader.pool.role(name) is Role.STEP]


def outline(reader: Reader, claims: Sequence[Fact], link: StepLink) -> str | None:
    """`claims` are the document's own. Whatever in it is not believed is marked with its status."""
    paths = {claim.evidence[0].path for claim in claims if is_in_outline(reader, claim)}
    if len(paths) != 1:
        return None
    source = source_id(path := paths.pop())
    document = parse_stored(reader.session, source)
    doubts = reader.session.pages.doubted_quotes(source=source, believed=BELIEVED)
    fragments = {fragment_id(piece) for claim in claims for piece in claim.evidence if piece.path == path}
    corrected = [part for part in reader.overruled(fragments) if part.right]
    steps = reader.facts(reader.session.pages.facts_in_source(source=source, predicates=step_predicates(reader)))
    links = [
        (Span(piece.start, piece.end), link(step))
        for step in steps.values()
        for piece in step.evidence
        if piece.path == path and step.status is not Status.DEPRECATED
    ]
    writer = _Writer(
        [
            (Span(start, end), f"corrected to: {escaped(right)}" if right else status)
            for start, end, status, right in doubts
        ],
        corrected,
        links,
    )
    parts = []
    for fragment in document.fragments:
        if fragment.heading and fragment.headings:
            title = writer.text(fragment.heading.text) + writer.evidence(fragment.heading.span)
            parts.append(f"{'#' * min(len(fragment.headings) + 1, 6)} {title}")
        parts += writer.blocks(fragment.blocks)
    return "\n\n".join(parts)


class _Writer:
    def __init__(
        self, doubts: list[tuple[Span, str]], corrected: list[Overruled], links: list[tuple[Span, str]]
    ) -> None:
        self._doubts, self._corrected, self._links = doubts, corrected, sorted(links)

    def blocks(self, blocks: Sequence[Block]) -> Iterator[str]:
        for block in blocks:
            if isinstance(block, Paragraph):
                right = self._correction(block)
                text = (
                    f"{spaced(right).strip()} {_CORRECTED}"
                    if right
                    else self.text(block.text) + self._statuses(block.span)
                )
                yield text + self.evidence(block.span)
            elif isinstance(block, Code):
                right = self._correction(block)
                fence = _fence(code := right or block.text.plain, 3)
                yield f"{fence}\n{code.rstrip()}\n{fence}"
                yield from filter(None, [_CORRECTED if right else self._statuses(block.span).strip()])
            elif isinstance(block, Listing):
                yield "\n".join(self._items(block))
            elif isinstance(block, Table):
                head, *rows = (
                    "| "
                    + " | ".join(_BAR.sub(r"\\|", self.text(cell)) for cell in row.cells)
                    + f"{self._statuses(row.span)} |"
                    for row in block.rows
                )
                yield "\n".join((head, "|" + " - |" * len(block.rows[0].cells), *rows))

    def _correction(self, block: Paragraph | Code) -> str | None:
        """The block's text with its corrections in place, if they account for all that is in doubt there."""
        text, own = (
            block.text.plain,
            [part for part in self._corrected if block.span.overlaps(Span(part.start, part.end))],
        )
        for part in sorted(own, key=lambda part: part.wrong.kind != "statement"):
            text = (part.right and with_replacement(text, part.wrong, part.right.object_label)) or text
        is_all = all(
            any(place.overlaps(Span(part.start, part.end)) for part in own)
            for place, _ in self._doubts
            if place.overlaps(block.span)
        )
        return text if is_all and text != block.text.plain else None

    def _items(self, listing: Listing) -> Iterator[str]:
        for number, item in enumerate(listing.items, listing.first or 0):
            marker = "- " if listing.first is None else f"{number}. "
            yield marker + "\n\n".join(self.blocks(item.blocks)).replace("\n", "\n" + " " * len(marker))

    def text(self, text: Text) -> str:
        """Keeps code as code. A link's address follows its words."""
        parts, at = [], 0
        for mark in sorted(text.marks, key=lambda one: one.end):
            if mark.kind == "code" and at <= mark.start < mark.end:
                code = " ".join(text.plain[mark.start : mark.end].split())
                fence, pad = _fence(code, 1), " " * ("`" in code)
                parts += [spaced(text.plain[at : mark.start]), f"{fence}{pad}{code}{pad}{fence}" * bool(code)]
                at = mark.end
            elif mark.kind == "link" and at <= mark.end and mark.target[:1] != "#" and mark.target not in text.plain:
                parts.append(f"{spaced(text.plain[at : mark.end])} ({address(mark.target)})")
                at = mark.end
        return "".join((*parts, spaced(text.plain[at:]))).strip()

    def evidence(self, span: Span) -> str:
        return next((f" [evidence]({target})" for place, target in self._links if place.overlaps(span)), "")

    def _statuses(self, span: Span) -> str:
        found = sorted({status for place, status in self._doubts if place.overlaps(span)})
        return f" **({'; '.join(found)})**" * bool(found)


def _fence(code: str, least: int) -> str:
    return "`" * max(least, 1 + max(map(len, re.findall("`+", code)), default=0))
