"""Extracts claims from tables that have one entity per row, one entity per column, or a key and value per row."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal

from riverbank.extract.rules.fields import FieldReader
from riverbank.extract.rules.phrases import Phrases, Sense, label_key
from riverbank.model.amounts import one_of
from riverbank.model.document import Row, Span, Table, Text
from riverbank.model.extraction import Name, NameScope
from riverbank.model.literals import DATES, DURATION, NUMBERS
from riverbank.model.names import tidy
from riverbank.model.numerals import EITHER_WAY, NUMERAL, Notation, notations_fitting
from riverbank.model.profile.schema import Profile, Role, words_of
from riverbank.model.terms import MONEY, STRING
from riverbank.model.words import quantities
from riverbank.model.words.names import PLACE_CLASSES
from riverbank.sources.date_columns import in_iso_dates
from riverbank.text.factuality import Factuality, read_remark
from riverbank.text.hedges import has_hedge
from riverbank.text.periods import date_at
from riverbank.text.tokens import all_tokens
from riverbank.text.words import nouns

VALUE_HEADERS = {(), ("value",), ("detail",), ("description",), ("answer",), ("data",), ("info",), ("setting",)}
_REMARK_HEADERS = {("status",), ("state",), ("note",), ("comment",), ("remark",), ("lifecycle",)}
_FROM_HEADERS = {("from",), ("since",), ("start",), ("start", "date"), ("valid", "from")}
_UNTIL_HEADERS = {("until",), ("to",), ("end",), ("end", "date"), ("valid", "until"), ("valid", "to")}
_MOMENT_HEADERS = {("date",), ("year",), ("as", "of")}
_DATING_HEADERS = _REMARK_HEADERS | _FROM_HEADERS | _UNTIL_HEADERS
_UNITS = one_of((*quantities.TIME_UNITS, *quantities.CURRENCY_CODES, *quantities.CURRENCY_SIGNS, *quantities.MEASURES))
_WITH_UNIT = re.compile(rf"(.+?)\s*\((?:in )?({_UNITS})\)", re.IGNORECASE)
_WITH_A_YEAR = re.compile(r"(.{0,80}?)[\s(,]*(?:\bin )?\b((?:19|20)\d\d)\b\)?(.{0,80})")
_NAMING = nouns.THINGS | {"name", "person", "employee", "entity", "title", "record", "host"}
_NO_SUBJECT = (
    nouns.GROUPINGS | PLACE_CLASSES | {"", "id", "no", "nr", "number", "rank", "index", "code", "date", "year"}
)
_DITTO = {"same", "ditto", "as above", "same as above", "see above", "x", "varies", "various"}
_LONGEST_NAME = 20
_GIVEN = {("first", "name"), ("given", "name"), ("forename",), ("firstname",)}
_FAMILY = {("last", "name"), ("family", "name"), ("surname",), ("lastname",)}
_WITH_AN_EXPONENT = re.compile(r"-?[0-9]+(?:\.[0-9]+)?[eE][-+]?[0-9]{1,2}")
_AMOUNTS = NUMBERS | {MONEY, DURATION}


def column_notation(table: Table, column: int, of_page: Notation) -> Notation:
    if not table.is_data:
        return of_page
    return Notation.COMMA if column in table.commas else Notation.MIXED if column in table.unsure else Notation.POINT


def in_english(table: Table, column: int, cell: Text) -> Text:
    """Rewrites a cell's numbers with decimal points, if its column uses decimal commas, and its dates as ISO ones."""
    if table.date_orders:
        cell = replace(cell, plain=in_iso_dates(cell.plain, table.date_orders[column]))
    if column not in table.commas:
        return cell
    return replace(cell, plain=NUMERAL.sub(_with_a_point, cell.plain))


def _with_a_point(numeral: re.Match[str]) -> str:
    has_a_comma = Notation.COMMA in notations_fitting(numeral[0].lstrip("-−"))
    return numeral[0].translate(str.maketrans(",.", ".,")) if has_a_comma else numeral[0]


def doubt(table: Table, column: int, cell: Text) -> str | None:
    """Returns why the cell's number is ambiguous by a factor of a thousand or more, or None."""
    if table.scale and re.fullmatch(r"[\W\d]*\d[\W\d]*", cell.plain) and not re.fullmatch(r"[12]\d{3}", cell.plain):
        return f'the title says "{table.scale}", and not of which columns: put the scale in each cell'
    found = re.fullmatch(rf"\D*({EITHER_WAY.pattern})\D*", cell.plain) if column in table.unsure else None
    return found and (
        f"{found[1]} is ambiguous, as nothing in the table shows which mark is the decimal one: "
        "write it with no mark for thousands, or with fewer or more than three decimals"
    )


def row_frame(header: Row, row: Row) -> Factuality:
    """Reads a row's remarks and its "From" and "Until" cells into the factuality of its other cells."""
    frame = Factuality()
    for heading, cell in zip(header.cells, row.cells, strict=True):
        key = label_key(heading.plain)
        tokens = all_tokens(cell) if key in _DATING_HEADERS else []
        if key in _REMARK_HEADERS:
            is_doubted = key == ("status",) and has_hedge(all_tokens(replace(cell, plain=cell.plain.lower())))
            frame = frame.within(read_remark(tokens)).within(Factuality(hedged=is_doubted))
        elif key in _FROM_HEADERS:
            frame = replace(frame, valid_from=date_at(tokens, 0))
        elif key in _UNTIL_HEADERS:
            frame = replace(frame, valid_until=date_at(tokens, 0))
    return frame


def read_table(
    table: Table,
    owner: Name | None,
    frame: Factuality,
    profile: Profile,
    phrases: Phrases,
    fields: FieldReader,
    name_in: Callable[[Text], Name | None],
) -> None:
    """`name_in` returns the entity that a cell names, if any."""
    header, *rows = table.rows
    dated = [_WITH_A_YEAR.fullmatch(cell.plain) if not phrases.for_label(cell.plain) else None for cell in header.cells]
    labels = [
        f"{one[1]} {one[3]}".strip() if one else cell.plain for cell, one in zip(header.cells, dated, strict=True)
    ]
    units = list(map(_WITH_UNIT.fullmatch, labels))
    columns = [phrases.for_label(unit[1] if unit else label) for label, unit in zip(labels, units, strict=True)]
    keys = [label_key(cell.plain) for cell in header.cells]
    dating = [at for at, key in enumerate(keys) if key in _MOMENT_HEADERS and not columns[at]]
    keyed_rows = [(row, senses) for row in rows if (senses := phrases.for_label(row.cells[0].plain))]

    def read(holder: Name | None, senses: Sequence[Sense], row: Row, column: int, span: Span, own: Factuality) -> None:
        cell = row.cells[column]
        if any(sense.predicate.datatype in _AMOUNTS for sense in senses):
            if reason := doubt(table, column, cell):
                fields.refuse(holder, senses, span, reason)
                return
            cell = in_english(table, column, cell)
            if _WITH_AN_EXPONENT.fullmatch(cell.plain):
                cell = replace(cell, plain=f"{Decimal(cell.plain):f}")
        datatypes = {sense.predicate.datatype for sense in senses}
        if datatypes & DATES:
            cell = in_english(table, column, cell)
        if cell.plain.lower() in ("true", "false", *_DITTO) and None in datatypes and STRING not in datatypes:
            fields.refuse(holder, senses, span, f"{cell.plain} is not a name")
            return
        if datatypes & DATES and re.fullmatch(r"\d{4}\.0", cell.plain):  # pandas writes 1995.0 if a year is missing
            cell = cell.cut(0, 4)
        currency = row.cells[keys.index(("currency",))].plain if ("currency",) in keys else ""
        if MONEY in datatypes and currency and cell.plain[-1:].isdigit():
            cell = replace(cell, plain=f"{cell.plain.removeprefix('$')} {currency}")
        elif (unit := units[column]) and cell.plain[-1:].isdigit():
            cell = replace(cell, plain=f"{cell.plain} {unit[2]}")
        moments = (date_at(all_tokens(row.cells[at]), 0) for at in dating if datatypes <= _AMOUNTS)
        if moment := year[2] if (year := dated[column]) else next(moments, None):
            own = replace(own, valid_from=moment, valid_until=moment)
        if holder is None and table.needs_name and not table.borrowed and cell.plain:
            fields.refuse(None, senses, span, 'this record has no name, so it gives no fact: add "name" or "id" to it')
            return
        fields.read(holder, senses, cell, span, own, warn=table.is_data)

    is_key_value = len(header.cells) == 2 and label_key(header.cells[1].plain) in VALUE_HEADERS
    if keyed_rows and (is_key_value or not (any(columns[1:]) or table.borrowed or table.needs_name)):
        if len(header.cells) == 2 and (is_key_value or columns[0] or not name_in(header.cells[1])):
            for row, senses in [*([(header, columns[0])] if columns[0] and not is_key_value else []), *keyed_rows]:
                read(owner, senses, row, 1, row.span, frame)
            return
        for row, senses in keyed_rows:
            for column, heading in enumerate(header.cells[1:], 1):
                if label_key(heading.plain) not in {("note",), ("source",), ("comment",)}:
                    is_value = label_key(heading.plain) in VALUE_HEADERS
                    span = row.span if is_value else Span(table.span.start, row.span.end)
                    read(owner if is_value else name_in(heading), senses, row, column, span, frame)
        return

    given, family = (next((at for at, key in enumerate(keys) if key in kind), None) for kind in (_GIVEN, _FAMILY))
    subject = _subject_column(table, keys, columns, profile) if given is None or family is None else None
    beside = _tables_beside(keys, columns, subject) if subject is not None and not table.borrowed else set()
    if subject is not None and not beside:
        for at in _of_another_column(header, columns, subject) if rows else ():
            reason = f'it is unclear which column "{tidy(header.cells[at].plain)}" is about: give it a table of its own'
            fields.refuse(None, columns[at], Span(table.span.start, rows[0].span.end), reason, warn=table.is_data)
            columns[at] = []
    named = Counter(row.cells[subject].plain for row in rows) if subject is not None else Counter()
    for row in rows:
        # A row that shares its name is about a part of that thing, and a word such as `auto` names it only here.
        name = row.cells[subject].plain if subject is not None else ""
        describes = table.is_data or not (named[name] > 1 or (name.isalpha() and name.islower()))
        of_all = owner if len(rows) == 1 and not table.needs_name else None
        holder = of_all if subject is None else name_in(row.cells[subject])
        if subject is not None and table.is_data:
            holder = holder or _any_name(header.cells[subject], row.cells[subject])
        if given is not None and family is not None:
            holder = name_in(row.cells[given].followed_by(row.cells[family])) if row.cells[family].plain else None
        own = frame if profile.documents else row_frame(table.rows[0], row).within(frame)
        if table.borrowed and subject is not None and phrases.for_label(row.cells[subject].plain):
            holder = None  # as in {"Auditor": {"City": "Oslo"}}
        for index, senses in enumerate(columns):
            if index in beside:
                holder = name_in(row.cells[index])
            elif senses and index != subject and index >= table.borrowed:
                senses = [one for one in senses if describes or one.predicate.role is not Role.DESCRIPTION]
                read(holder, senses, row, index, row.span, frame if keys[index] in _DATING_HEADERS else own)


def _of_another_column(header: Row, columns: list[list[Sense]], subject: int) -> list[int]:
    """Finds the columns that don't fit the subject: "Founded" beside a person's company, "Born" beside a firm's CEO."""
    labels = [re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", cell.plain).lower()) for cell in header.cells]
    kinds = [next((word for word in reversed(words) if word != "name"), "") for words in labels]
    has_an_organisation = kinds[subject] not in nouns.ORGANISATIONS and any(
        kind in nouns.ORGANISATIONS | {"employer"} and (kinds[subject] or not columns[at] or kind == "employer")
        for at, kind in enumerate(kinds)
    )
    is_no_person = kinds[subject] in nouns.THINGS - nouns.PEOPLE - {"contractor", "operator"}
    # "Invoice" before "Company" may be what the row is about, where "Rank" or "Country" is not.
    is_second = subject > 0 and kinds[subject] in nouns.ORGANISATIONS and not columns[0] and kinds[0] not in _NO_SUBJECT
    return [
        at
        for at, senses in enumerate(columns)
        if senses and at != subject
        if (has_an_organisation and not nouns.OF_ORGANISATIONS.isdisjoint(labels[at]))
        or (
            is_second
            and nouns.OF_ORGANISATIONS.isdisjoint(labels[at])
            and not any(one.predicate.domain for one in senses)
        )
        or (is_no_person and all(one.predicate.domain_kind == "person" and not one.inverse for one in senses))
    ]


def _any_name(heading: Text, cell: Text) -> Name | None:
    """Names a data row after its cell. A name that is only a number is local to its file."""
    written = tidy(cell.plain)
    words = re.findall(r"[\w/]+", written.lower())
    if not 0 < len(words) <= _LONGEST_NAME or words[0] in nouns.NOT_A_ROW:
        return None
    return (
        Name(written)
        if any(map(str.isalpha, written))
        else Name(f"{tidy(heading.plain) or 'Row'} {written}", NameScope.LOCAL)
    )


def _subject_column(
    table: Table, keys: list[tuple[str, ...]], columns: list[list[Sense]], profile: Profile
) -> int | None:
    naming = _NAMING | {words_of(predicate.domain) for predicate in profile.predicates if predicate.domain}
    is_an_object = table.rows[0].span == table.rows[-1].span
    # A city column beside a name column is a location. Beside a rank column, it is the subject.
    is_ranked = not (is_an_object or any(map(str.isalpha, table.rows[-1].cells[0].plain)))
    named = [
        index
        for index, key in enumerate(keys)
        if key and key[-1] in naming and (index == 0 or not columns[index])
        if PLACE_CLASSES.isdisjoint(key) or is_ranked or (index == 0 and not is_an_object)
    ]
    # "Supplier name" is more likely to be the subject than "Contact name".
    surely = [index for index in named if naming.issuperset(keys[index])]
    if is_an_object:
        return next(iter(surely), keys.index(("id",)) if table.needs_name and ("id",) in keys else None)
    if len(keys) > 2 and keys[0] and keys[0][-1] in nouns.GROUPINGS and keys[1] and keys[1][-1] in naming:
        return 1
    return next(iter(surely or named), None if columns[0] else 0)


def _tables_beside(keys: list[tuple[str, ...]], columns: list[list[Sense]], subject: int) -> set[int]:
    """The columns at which another table starts, to the right of the first."""
    return {
        at
        for at in range(subject + 1, len(keys))
        if keys[at] == keys[subject] != ()
        or (
            keys[at]
            and not keys[at - 1]
            and keys[at][-1] in _NAMING
            and (not columns[at] or set(keys[at:]) & set(keys[:at]))
        )
    }
