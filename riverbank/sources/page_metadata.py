"""Reads what a page says of itself: its standing, edition, language, date, owner and URL."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from itertools import pairwise

from riverbank.model.dates import DATE_PATTERN, DateOrder
from riverbank.model.document import Block, Field, Heading, Listing, Paragraph, Span, Table
from riverbank.model.metadata import Metadata, Standing
from riverbank.model.names import tidy
from riverbank.sources.page_properties import Properties, Property, key_of, properties_in
from riverbank.sources.page_standing import (
    is_a_decision_record,
    standing_as_a_proposal,
    standing_in_banner,
    standing_in_title,
    standing_of,
    standing_under,
    status_in_section,
    status_of,
)
from riverbank.sources.sites.editions import edition_name
from riverbank.sources.sites.languages import language_tag
from riverbank.sources.sites.occasions import find_date, is_lasting, names_an_occasion, read_date
from riverbank.text.words import grammar, pages
from riverbank.text.words.nouns import PAGE_METADATA

_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f\x7f]+")
_DATE_AND_TIME = re.compile(
    rf"(?:{DATE_PATTERN}|\d{{4}}(?:-\d\d)?)(?:,? (?:at )?\d\d?[:.]\d\d[\w :+()-]{{0,20}})?(?: \(?by .{{1,60}})?\.?"
)
_FLAGS = pages.DRAFT_FLAGS | pages.ARCHIVE_FLAGS
_SETTINGS = frozenset(map(key_of, PAGE_METADATA)) | pages.TOOL_KEYS
_MEMO_HEADS = ("memo", "memorandum", "internalmemo", "interofficememorandum")
# A title without markup, a breadcrumb and a banner may stand above the properties.
_BLOCKS_ABOVE = 2
_LONGEST_VALUE, _LONGEST_HEAD = 300, 60


def read_metadata(
    parts: list[Block | Heading], title: str, date_order: DateOrder | None
) -> tuple[Metadata, list[Block | Heading]]:
    """Also returns the parts, with the lines that are about the page as fields that are marked as metadata."""
    opening = _opening(parts, title)
    fields = {at: part for at in opening if isinstance(part := parts[at], Field)}
    body = [at for at in opening if not isinstance(parts[at], Field | Heading)]
    blocks = {} if pages.DEFINING_TITLES.intersection(title.lower().split()[-1:]) else _property_blocks(parts, body)
    reader = _Reader(date_order, is_a_decision_record(parts, title))
    lines = reader.of_the_page([entry.field for block in blocks.values() for entry in block.entries])
    footer = _footer(parts, reader) if len(parts) - 1 not in blocks else {}
    lines += [entry.field for block in footer.values() for entry in block.entries]

    own, printed = _values(fields.values()), _values(lines)
    own.pop("from", None)  # only a memo's header has its author there
    heads = [part.text.plain for at in opening if isinstance(part := parts[at], Paragraph | Heading)]
    occasion = _occasion(title, heads[:_BLOCKS_ABOVE], printed | own, date_order)
    if not occasion.is_of_its_time:  # who attends a series of meetings is a rule
        lines = [line for line in lines if key_of(line.key) not in pages.ATTENDANCE_KEYS]
    status = status_in_section(parts, is_a_decision=reader.is_a_decision)
    statuses = [
        status_of(value, is_a_decision=True) for key, value in (printed | own).items() if key in pages.STATUS_KEYS
    ]
    metadata = reduce(
        Metadata.over,
        (
            reader.read(own),
            occasion if occasion.is_of_its_time else Metadata(),
            reader.read(printed),
            occasion,
            standing_in_title(title),
            standing_of(status, "the status `{}`"),
            standing_in_banner([parts[at] for at in body if at not in blocks or _is_prose(blocks[at], lines)]),
            standing_as_a_proposal(title, [status, *statuses]),
            standing_under(own.get("breadcrumbs", "")),
        ),
    )

    settings = reader.unstated(list(fields.values()), [field for field in fields.values() if reader.is_known(field)])
    in_blocks = [entry.field for block in (blocks | footer).values() for entry in block.entries]
    unstated = {field.span for field in (*settings, *reader.unstated(in_blocks, lines))}
    return metadata, list(_marked(parts, blocks | footer, unstated, lines))


def is_page_key(written: str) -> bool:
    """Whether an attribute of this name may say something of its page."""
    key = key_of(written)
    listed = (*pages.OWNER_KEYS, *pages.DATE_KEYS, *pages.LANGUAGE_KEYS, "edition", "readers")
    return key in _FLAGS or key in pages.STATUS_KEYS or key in pages.SUCCESSOR_KEYS or key in listed


class _Reader:
    def __init__(self, date_order: DateOrder | None, is_a_decision: bool) -> None:
        self._order, self.is_a_decision = date_order, is_a_decision

    def read(self, values: dict[str, str]) -> Metadata:
        date = next(filter(None, (read_date(values.get(key, ""), self._order) for key in pages.DATE_KEYS)), None)
        return self._standing(values, date)._replace(
            edition=edition_name(values.get("edition", "")) or None,
            language=next(filter(None, (language_tag(values.get(key, "")) for key in pages.LANGUAGE_KEYS)), None),
            is_translation=any(map(values.get, pages.TRANSLATION_KEYS)) or None,
            date=date,
            owner=next(filter(None, map(values.get, pages.OWNER_KEYS)), None),
            url=next((values[key] for key in pages.URL_KEYS if _WEB_ADDRESS.fullmatch(values.get(key, ""))), None),
        )

    def _standing(self, values: dict[str, str], date: str | None) -> Metadata:
        """Today's date plays no part, so a page has expired only if it is dated after its expiry."""
        if values.get("standing", "").lower() == Standing.CURRENT:
            return Metadata(Standing.CURRENT, "`standing: current`")
        found = []
        for key, value in values.items():
            if key in pages.STATUS_KEYS:
                found.append(standing_of(status_of(value, is_a_decision=self.is_a_decision), "the status `{}`"))
            elif key in _FLAGS and (value.lower() in pages.TRUE or _DATE_AND_TIME.fullmatch(value)):
                found.append(
                    Metadata(Standing.DRAFT if key in pages.DRAFT_FLAGS else Standing.ARCHIVED, f"`{key}: true`")
                )
            elif key == "published" and value.lower() in pages.FALSE:
                found.append(Metadata(Standing.DRAFT, "`published: false`"))
            elif key in pages.SUCCESSOR_KEYS and value.lower() not in pages.BLANK:
                found.append(Metadata(Standing.ARCHIVED, "a successor that it names"))
            elif key in pages.EXPIRY_KEYS and date and (read_date(value, self._order) or date) < date[: len(value)]:
                found.append(Metadata(Standing.ARCHIVED, "an expiry before its own date"))
        return max(found, key=lambda own: (own.standing is Standing.ARCHIVED, bool(own.standing)), default=Metadata())

    def is_known(self, field: Field) -> bool:
        """Whether an entry of the front matter is about the page. `language: Go` and `state: Ohio` are data."""
        key, value = key_of(field.key), _value(field)
        if key in pages.LANGUAGE_KEYS:
            return language_tag(value) is not None
        if key in pages.OWNER_KEYS or key in pages.DATE_KEYS or key in _FLAGS:
            return key != "from"
        return (
            key in pages.TRANSLATION_KEYS
            or key in pages.EXPIRY_KEYS[:2]
            or key in ("edition", "breadcrumbs")
            or self._fits(key, value)
        )

    def of_the_page(self, lines: list[Field]) -> list[Field]:
        """The property lines whose key and value both fit. A sentence or a definition doesn't."""
        keys = {key_of(line.key) for line in lines}
        is_a_memo = {"to", "from"} <= keys and not keys.isdisjoint(("date", "subject", "re"))
        return [
            line
            for line in lines
            if (
                is_a_memo and (key_of(line.key) != "from" or _is_a_name(_value(line)))
                if key_of(line.key) in pages.ADDRESS_KEYS
                else self._fits(key_of(line.key), _value(line))
            )
        ]

    def _fits(self, key: str, value: str) -> bool:
        if len(value) > _LONGEST_VALUE:
            return False
        if key in _FLAGS or (key == "published" and value.lower() in pages.FALSE):
            return value.lower() in pages.TRUE | pages.FALSE
        if key in pages.DATE_KEYS:
            return bool(_DATE_AND_TIME.fullmatch(value))
        if key in pages.STATUS_KEYS:
            return status_of(value, is_a_decision=self.is_a_decision) is not None
        if key in pages.URL_KEYS:
            return bool(_WEB_ADDRESS.fullmatch(value))
        if key in pages.OWNER_KEYS or key in pages.ATTENDANCE_KEYS:
            return key != "from" and _is_a_name(value)
        return key in pages.SUCCESSOR_KEYS or (key in pages.EXPORTED_KEYS and not _is_a_sentence(value))

    def unstated(self, entries: list[Field], known: list[Field]) -> list[Field]:
        """Those that are no statements. Among data alone, as on a service's fact sheet, an owner is data too."""
        spans = {field.span for field in known}
        has_data = any(field.span not in spans and not _is_a_setting(field) for field in entries)
        is_a_fact_sheet = has_data and all(key_of(field.key) in pages.SHARED_KEYS for field in known)
        return [field for field in known if not is_a_fact_sheet and not self._says_more(field)]

    def _says_more(self, field: Field) -> bool:
        """What names a successor stays a statement, which a profile reads as a link. So does a sentence."""
        key, value = key_of(field.key), _value(field)
        if key in pages.STATUS_KEYS:
            return key_of(value) != key_of(status_of(value, is_a_decision=self.is_a_decision) or "")
        return key in pages.SUCCESSOR_KEYS or (key in pages.ADDRESS_KEYS and _is_a_sentence(value))


def _value(field: Field) -> str:
    return ", ".join(tidy(value.plain) for value in field.values)


def _values(fields: Iterable[Field]) -> dict[str, str]:
    return {key_of(field.key): _value(field) for field in fields}


def _is_a_setting(field: Field) -> bool:
    key = key_of(field.key)
    return key in _SETTINGS or key.startswith(pages.TOOL_PREFIXES)


def _is_a_sentence(value: str) -> bool:
    return not grammar.FINITE.isdisjoint(value.split())


def _is_a_name(value: str) -> bool:
    """Whether it names people or teams. Each may have one plain word, as "the Platform team" has."""
    names = [name.split() for name in re.split(r"[,;&/]| and ", re.sub(r"\([^()]*\)", "", value).removeprefix("the "))]
    plain = ([word for word in name if word.isalpha() and word.islower() and len(word) > 3] for name in names)
    is_a_definition = value.lower().startswith(("a ", "an ", "anyone", "someone", "who")) or _is_a_sentence(value)
    return value.lower() not in pages.BLANK and not is_a_definition and all(len(own) <= 1 for own in plain)


def _is_prose(block: Properties, lines: list[Field]) -> bool:
    return block.rest is not None or not any(entry.field in lines for entry in block.entries)


def _opening(parts: list[Block | Heading], title: str) -> range:
    """The places of the parts above the first section. One of several like records is not the page's opening."""
    headings = [at for at, part in enumerate(parts) if isinstance(part, Heading)]
    if not headings:
        return range(len(parts))
    first = parts[headings[0]]
    assert isinstance(first, Heading)
    has_peers = any(isinstance(part, Heading) and part.level <= first.level for part in parts[headings[0] + 1 :])
    leads = all(isinstance(part, Field) for part in parts[: headings[0]]) and first.metadata == Metadata()
    if tidy(first.text.plain) == title or (leads and (not has_peers or _has_own_keys(parts, first))):
        return range([*headings, len(parts)][1])
    return range(headings[0])


def _has_own_keys(parts: list[Block | Heading], first: Heading) -> bool:
    """Whether a top-level heading has properties under it, and none of the later ones has."""
    keyed = [above for above, below in pairwise(parts) if isinstance(above, Heading) and properties_in(below).entries]
    return first.level == 1 and keyed == [first]


def _property_blocks(parts: list[Block | Heading], body: list[int]) -> dict[int, Properties]:
    """One run of them, at the start. If a key comes twice, they are records or a dialogue."""
    blocks: dict[int, Properties] = {}
    for count, at in enumerate(body):
        part, found = parts[at], properties_in(parts[at])
        if found.entries:
            blocks[at] = found
        leads_in = isinstance(part, Paragraph) and part.text.plain.endswith(":")
        if found.rest or (
            not found.entries and (blocks or leads_in or count >= _BLOCKS_ABOVE or _has_a_sentence(part))
        ):
            break
    keys = [key_of(entry.field.key) for block in blocks.values() for entry in block.entries]
    return blocks if len(keys) == len(set(keys)) else {}


def _has_a_sentence(part: Block | Heading) -> bool:
    is_a_sentence = isinstance(part, Paragraph) and part.text.plain.endswith((".", "?"))
    return is_a_sentence and not standing_in_banner([part]).standing


def _footer(parts: list[Block | Heading], reader: _Reader) -> dict[int, Properties]:
    """A last line such as "Last updated: 4 May 2020"."""
    found = properties_in(parts[-1]) if parts and isinstance(parts[-1], Paragraph) else Properties()
    lines = reader.of_the_page([entry.field for entry in found.entries])
    is_a_footer = len(lines) == len(found.entries) == 1 and key_of(lines[0].key).startswith("last")
    return {len(parts) - 1: found} if is_a_footer else {}


def _occasion(title: str, heads: list[str], values: dict[str, str], order: DateOrder | None) -> Metadata:
    """Whether the page is a memo or minutes, and the date in its title if that is set off or is the occasion's."""
    title = title[:_LONGEST_VALUE]
    lines = [head for head in heads if len(head) <= _LONGEST_HEAD and not re.search(r"[.:]$|\n", head)]
    # A converted memo has its title as a plain line.
    title = title or next(iter(lines), "")
    date, before, after = find_date(title, order) or ("", "", "")
    held = next(filter(None, (read_date(values.get(key, ""), order) for key in pages.OCCASION_KEYS)), None)
    is_a_memo = {"to", "from"} <= values.keys() or any(key_of(head) in _MEMO_HEADS for head in heads)
    was_attended = bool(date or held) and not pages.ATTENDANCE_KEYS.isdisjoint(values) and not is_lasting(title)
    is_named = names_an_occasion(title, has_date=held is not None)
    if (is_a_memo or was_attended or is_named) and "template" not in title.lower():
        datelines = (read_date(line, order) for line in lines if _DATE_AND_TIME.fullmatch(line))
        return Metadata(date=held or date or next(datelines, None), is_of_its_time=True)
    is_set_off = before.rstrip().endswith((",", "(", "-", "–", "—", ":")) and after in ("", ")")
    return Metadata(date=date) if len(date) > len("2021") and (is_set_off or not before) else Metadata()


def _marked(
    parts: list[Block | Heading], blocks: dict[int, Properties], unstated: set[Span], lines: list[Field]
) -> Iterator[Block | Heading]:
    for at, part in enumerate(parts):
        if isinstance(part, Field) and (part.span in unstated or _is_a_setting(part)):
            yield replace(part, is_metadata=True)
        elif at in blocks and (
            any(entry.field.span in unstated for entry in blocks[at].entries) or _has_no_header(part, lines)
        ):
            for place, entry in enumerate(blocks[at].entries):
                yield (
                    replace(entry.field, is_metadata=True)
                    if entry.field.span in unstated
                    else _kept(part, place, entry)
                )
            yield from filter(None, [blocks[at].rest])
        else:
            yield part


def _has_no_header(part: Block | Heading, lines: list[Field]) -> bool:
    """Whether a table's first row is a property like the rest. Alone, "Owner | Phone" may as well head two columns."""
    if not isinstance(part, Table) or key_of(part.rows[0].cells[0].plain) in ("", *pages.PROPERTY_HEADERS):
        return False
    header, *rows = (row.span for row in part.rows)
    return any(
        line.span in rows or (line.span == header and key_of(line.key) not in pages.OWNER_KEYS) for line in lines
    )


def _kept(part: Block | Heading, place: int, entry: Property) -> Block:
    """An entry that is a statement, in the form that it had."""
    if isinstance(part, Listing):
        return Listing(part.items[place].span, (part.items[place],))
    return entry.line or entry.field
