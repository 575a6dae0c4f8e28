"""Decides how a page writes its numbers, from its language and from those of its numbers that show it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from riverbank.model.amounts import one_of
from riverbank.model.document import Block, Document, Fragment, Table, Text, prose
from riverbank.model.metadata import Metadata
from riverbank.model.numerals import EITHER_WAY, NUMERAL, Notation, notation_of, notations_fitting
from riverbank.model.words import quantities as words

_A_MARK = re.compile(r"\d[.,]\d")
_NUMBER = re.compile(rf"(?<![\w.,:/#@=])(?<!\w-){NUMERAL.pattern}")
_CURRENCY = one_of((*words.CURRENCY_SIGNS, *words.CURRENCY_CODES, *words.CURRENCY_WORDS))
_CURRENCY_BEFORE, _CURRENCY_AFTER = re.compile(rf"{_CURRENCY}\s?$"), re.compile(rf"\s?{_CURRENCY}(?!\w)")
_UNIT = re.compile(rf"\s?{one_of((*words.MEASURES, *words.SCALES))}(?!\w)", re.IGNORECASE)
_LONGEST_CURRENCY = 4


def with_decimal_marks(document: Document) -> Document:
    """Sets `metadata.notation` on the document and on each fragment, whose languages must be known by now."""
    texts = (text for fragment in document.fragments for text in prose(fragment.blocks))
    shown = {notation for text in texts if _A_MARK.search(text.plain) for notation in _shown_by(text)}

    def decided(metadata: Metadata) -> Metadata:
        signs = shown.union(filter(None, [notation_of(metadata.language)]))
        return metadata._replace(notation=Notation.MIXED if len(signs) > 1 else min(signs, default=Notation.UNKNOWN))

    def marked(fragment: Fragment) -> Fragment:
        metadata, blocks = decided(fragment.metadata), fragment.blocks
        if notation_of(metadata.language):
            blocks = tuple(_with_columns(block, metadata) for block in blocks)
        return replace(fragment, blocks=blocks, metadata=metadata)

    fragments = tuple(map(marked, document.fragments))
    return replace(document, fragments=fragments, metadata=decided(document.metadata))


def _with_columns(block: Block, page: Metadata) -> Block:
    """In a table of data, the language settles the open columns, and casts doubt on a point that is only assumed."""
    if not (isinstance(block, Table) and block.is_data):
        return block
    if page.notation is Notation.COMMA:
        commas = tuple(sorted((*block.commas, *block.unsure)))
        assumed = tuple(at for at in range(len(block.rows[0].cells)) if at not in commas)
        return replace(block, commas=commas, unsure=assumed)
    return replace(block, unsure=()) if page.notation is Notation.POINT and not block.commas else block


def _shown_by(text: Text) -> Iterator[Notation]:
    """The notation of each number that can be in only one. Without a unit, "2.5" may be a version, and "3,4" a list."""
    letters = list(text.plain)
    for mark in (mark for mark in text.marks if mark.kind == "code"):
        start, end = max(mark.start, 0), min(mark.end, len(letters))
        letters[start:end] = "`" * (end - start)
    plain = "".join(letters)
    for found in _NUMBER.finditer(plain):
        digits, (start, end) = found[0].lstrip("-−"), found.span()
        fitting = notations_fitting(digits)
        is_money = _CURRENCY_AFTER.match(plain, end) or _CURRENCY_BEFORE.search(
            plain, max(start - _LONGEST_CURRENCY, 0), start
        )
        has_two_marks = len(set(re.findall(r"\D", digits))) > 1
        if len(fitting) == 1 and (is_money or has_two_marks or _UNIT.match(plain, end)):
            yield fitting[0]
        elif is_money and EITHER_WAY.fullmatch(digits) and re.search(r",\d\d0", digits):
            yield Notation.POINT  # a price that needs three decimals doesn't end in 0
