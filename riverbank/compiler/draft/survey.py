"""Finds the labels, columns, section names and quantities in a document that a profile has no predicate for."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from riverbank.extract.rules.blanks import is_code
from riverbank.extract.rules.fields import split_lines
from riverbank.extract.rules.phrases import Phrases, label_key
from riverbank.extract.rules.tables import VALUE_HEADERS
from riverbank.extract.rules.topics import without_numbering
from riverbank.model.document import Code, Document, Field, Fragment, Paragraph, Table, Text, prose, walk
from riverbank.sources.parsers.titles import CALLOUTS
from riverbank.text.lemmas import is_participle
from riverbank.text.words import grammar, nouns

_LONGEST_LABEL = 4
_REMARKS = CALLOUTS | {
    "examples",
    "notes",
    "see also",
    "todo",
    "q",
    "a",
    "answer",
    "nb",
    "e.g.",
    "for example",
    "links",
}
_QUANTITY = re.compile(
    r"\b(?:is|are|be) (?:\w+ly )?(?P<verb>[a-z]+) (?P<link>for|within|after|every|at|to) "
    r"(?P<value>[$€£]?\d[^;:()]{0,30})"
)


class Sighting(NamedTuple):
    """`record` has the path, the offset of the section or the table, and the name of the row.

    `kind` says what the record is one of, such as "Settings".
    """

    form: Literal["label", "section", "quantity"]
    label: str
    value: str
    is_code: bool
    record: tuple[str, int, str]
    kind: str
    is_data: bool = False


def sightings(path: str, document: Document, phrases: Phrases) -> Iterator[Sighting]:
    for fragment in document.fragments:
        here = Sighting(
            "label", "", "", False, (path, fragment.span.start, ""), document.topic * bool(fragment.headings)
        )
        for one in (*_section(fragment, here), *_in_blocks(fragment, here, phrases)):
            if one.form == "quantity" or (_is_a_label(one.label) and not phrases.for_label(one.label)):
                yield one


def _is_a_label(label: str) -> bool:
    words = label.lower().split()
    is_a_sentence = not (grammar.FINITE | grammar.SUBJECT_PRONOUNS).isdisjoint(words) or label.endswith((".", "?"))
    has_words = bool(label_key(label)) and label[:1].isalpha() and not re.search(r"\d$", label)
    return has_words and len(words) <= _LONGEST_LABEL and not is_a_sentence and label.lower() not in _REMARKS


def _section(fragment: Fragment, here: Sighting) -> Iterator[Sighting]:
    if fragment.heading and fragment.headings and not is_code(fragment.heading.text):
        words = next((one.plain for one in prose(fragment.blocks)), "")
        label = without_numbering(fragment.headings[-1])
        yield here._replace(form="section", label=label, value=words, record=(here.record[0], 0, ""), kind="")


def _in_blocks(fragment: Fragment, here: Sighting, phrases: Phrases) -> Iterator[Sighting]:
    for block, following in pairwise((*walk(fragment.blocks), None)):
        if isinstance(block, Field) and block.key.lower() not in nouns.PAGE_METADATA:
            yield from (_labelled(here, block.key, value) for value in block.values)
        elif isinstance(block, Table):
            yield from _cells(block, here)
        elif isinstance(block, Paragraph):
            for line in (one for one in split_lines(block.text, phrases) if one.value is not None):
                if line.value and line.value.plain:
                    yield _labelled(here, line.key, line.value)
                elif isinstance(following, Code | Paragraph) and any(one.kind == "emphasis" for one in line.text.marks):
                    yield _labelled(here, line.key, following.text)._replace(is_code=isinstance(following, Code))
            for found in _QUANTITY.finditer(" ".join(block.text.plain.split())):
                phrase = f"{found['verb']} {found['link']}"
                if is_participle(found["verb"]) and not phrases.for_label(phrase):
                    yield here._replace(form="quantity", label=phrase, value=found["value"].partition(". ")[0], kind="")


def _labelled(here: Sighting, label: str, value: Text) -> Sighting:
    return here._replace(label=" ".join(label.split()), value=value.plain, is_code=is_code(value))


def _cells(table: Table, here: Sighting) -> Iterator[Sighting]:
    header, *rows = table.rows
    if len(header.cells) == 2 and label_key(header.cells[1].plain) in VALUE_HEADERS:
        yield from (_labelled(here, row.cells[0].plain, row.cells[1]) for row in rows)
        return
    for row in rows:
        own = here._replace(
            record=(here.record[0], table.span.start, row.cells[0].plain),
            kind=header.cells[0].plain,
            is_data=table.is_data,
        )
        pairs = list(zip(header.cells, row.cells, strict=False))[max(table.borrowed, 1) :]
        yield from (_labelled(own, key.plain, cell) for key, cell in pairs if cell.plain)
