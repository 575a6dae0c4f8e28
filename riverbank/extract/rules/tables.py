"""Tables: a row for each thing, a column for each thing, or a key and a value in each row."""

import re
from collections.abc import Callable
from dataclasses import replace

from riverbank.extract.periods import date_at
from riverbank.extract.rules.fields import FieldReader
from riverbank.extract.rules.phrases import Phrases, label_key
from riverbank.extract.tokens import all_tokens
from riverbank.extract.wording import Wording, read_remark
from riverbank.extract.words import nouns
from riverbank.model.amounts import one_of
from riverbank.model.document import Row, Span, Table, Text
from riverbank.model.extraction import Name
from riverbank.model.profile import Profile, words_of
from riverbank.model.words import quantities

_VALUE_HEADERS = {(), ("value",), ("detail",), ("description",), ("answer",), ("data",), ("info",), ("setting",)}
_REMARK_HEADERS = {("status",), ("state",), ("note",), ("comment",), ("remark",), ("lifecycle",)}
_FROM_HEADERS = {("from",), ("since",), ("start",), ("start", "date"), ("valid", "from")}
_UNTIL_HEADERS = {("until",), ("to",), ("end",), ("end", "date"), ("valid", "until"), ("valid", "to")}
_DATING_HEADERS = _REMARK_HEADERS | _FROM_HEADERS | _UNTIL_HEADERS
_UNITS = one_of((*quantities.TIME_UNITS, *quantities.CURRENCY_CODES, *quantities.CURRENCY_SIGNS, *quantities.MEASURES))
_WITH_UNIT = re.compile(rf"(.+?)\s*\((?:in )?({_UNITS})\)", re.IGNORECASE)
_NAMING = nouns.THINGS | {"name", "person", "employee", "entity", "title", "record", "host"}


def row_frame(header: Row, row: Row) -> Wording:
    """What a row's remarks, and its "From" and "Until", do to its other cells."""
    frame = Wording()
    for heading, cell in zip(header.cells, row.cells, strict=True):
        key, tokens = label_key(heading.plain), all_tokens(cell)
        if key in _REMARK_HEADERS:
            frame = frame.within(read_remark(tokens))
        elif key in _FROM_HEADERS:
            frame = replace(frame, valid_from=date_at(tokens, 0))
        elif key in _UNTIL_HEADERS:
            frame = replace(frame, valid_until=date_at(tokens, 0))
    return frame


def read_table(
    table: Table,
    owner: Name | None,
    frame: Wording,
    profile: Profile,
    phrases: Phrases,
    fields: FieldReader,
    name_in: Callable[[Text], Name | None],
) -> None:
    """`name_in` gives the thing that a cell names, if it names one."""
    header, *rows = table.rows
    units = [_WITH_UNIT.fullmatch(cell.plain) for cell in header.cells]
    columns = [
        phrases.for_label(unit[1] if unit else cell.plain) for cell, unit in zip(header.cells, units, strict=True)
    ]
    keyed_rows = [(row, senses) for row in rows if (senses := phrases.for_label(row.cells[0].plain))]
    is_key_value = len(header.cells) == 2 and label_key(header.cells[1].plain) in _VALUE_HEADERS
    if keyed_rows and (is_key_value or not any(columns[1:])):
        if len(header.cells) == 2 and (is_key_value or columns[0] or not name_in(header.cells[1])):
            for row, senses in [*([(header, columns[0])] if columns[0] and not is_key_value else []), *keyed_rows]:
                fields.read(owner, senses, row.cells[1], row.span, frame)
            return
        for row, senses in keyed_rows:
            for heading, cell in zip(header.cells[1:], row.cells[1:], strict=True):
                if label_key(heading.plain) not in {("note",), ("source",), ("comment",)}:
                    is_value = label_key(heading.plain) in _VALUE_HEADERS
                    span = row.span if is_value else Span(header.span.start, row.span.end)
                    fields.read(owner if is_value else name_in(heading), senses, cell, span, frame)
        return

    naming = _NAMING | {words_of(predicate.domain) for predicate in profile.predicates if predicate.domain}
    keys = [label_key(cell.plain) for cell in header.cells]
    named = [
        index for index, key in enumerate(keys) if key and key[-1] in naming and (index == 0 or not columns[index])
    ]
    subject = named[0] if named else None if columns[0] else 0
    if len(keys) > 2 and keys[0] and keys[0][-1] in nouns.GROUPINGS and keys[1] and keys[1][-1] in naming:
        subject = 1
    for row in rows:
        of_all = owner if len(rows) == 1 else None
        holder = of_all if subject is None else name_in(row.cells[subject])
        own = frame if profile.documents else row_frame(table.rows[0], row).within(frame)
        for index, (senses, cell) in enumerate(zip(columns, row.cells, strict=True)):
            if senses and index != subject:
                if (unit := units[index]) and cell.plain[-1:].isdigit():
                    cell = replace(cell, plain=f"{cell.plain} {unit[2]}")
                fields.read(holder, senses, cell, row.span, frame if keys[index] in _DATING_HEADERS else own)
