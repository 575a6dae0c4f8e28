"""Reads what stands under a title, in any format: the body of a callout, or the definition of a term."""

from collections.abc import Sequence
from dataclasses import replace

from riverbank.model.document import Block, Paragraph, Region, RegionKind, Span, Text
from riverbank.model.names import tidy
from riverbank.text.clauses import verb_index
from riverbank.text.tokens import tokenize
from riverbank.text.words import grammar

# Kinds of callout that only say how much attention their text deserves.
CALLOUTS = grammar.word_set(
    """abstract admonition alert aside attention callout caution check danger details error example failure hint
    important info notice note panel question quote seealso success summary tip warning"""
)
_LONGEST_TITLE = 200


def is_a_claim(title: str) -> bool:
    """Whether a title says something itself, as "Keys must not be shared" does, besides labelling what is under it."""
    tokens = tokenize(title)
    if len(tokens) < 3 or tokens[0].word in grammar.SUBORDINATORS | grammar.QUESTION_WORDS:
        return False
    if tokens[-1].word in ("this", "these", "following"):  # "Never do this"
        return False
    verb = verb_index(tokens)
    return tokens[-1].word == "." or (verb < len(tokens) and (verb > 0 or tokens[0].word in ("do", "never", "always")))


def titled(body: Span, title: str, kind: str = "") -> list[Region]:
    """Returns the region of a container, if its kind or its title says anything of what it holds."""
    label = tidy(title[:_LONGEST_TITLE]).rstrip(":")
    if kind == "tab":
        return [Region(body, RegionKind.TAB, label)]
    if kind == "example" and "example" not in label.lower():
        label = f"Example: {label}".rstrip(": ")
    is_telling = label.lower() not in CALLOUTS - {"example"} and not is_a_claim(label)
    return [Region(body, RegionKind.TITLED, label)] if label and is_telling else []


def defined(term: Text, blocks: Sequence[Block]) -> tuple[list[Block], list[Region]]:
    """Reads a definition as a labelled value, "term: first paragraph". The rest of it stands under the term."""
    if not (blocks and term.plain):
        return [*blocks] if blocks or not term.plain else [Paragraph(term.span(), term)], []
    label = replace(term, plain=f"{term.plain.rstrip(':')}:", anchors=_ending_in_place(term))
    first, regions = blocks[0], titled(Span(blocks[0].span.start, blocks[-1].span.end), term.plain)
    if isinstance(first, Paragraph):
        return [Paragraph(Span(term.span().start, first.span.end), label.followed_by(first.text)), *blocks[1:]], regions
    return [Paragraph(term.span(), label), *blocks], []


def _ending_in_place(term: Text) -> tuple[tuple[int, int], ...]:
    """Anchors an added colon to the term's last character."""
    size = len(term.plain.rstrip(":"))
    return (*(one for one in term.anchors if one[0] < size), (size, term.offset(max(size - 1, 0))))
