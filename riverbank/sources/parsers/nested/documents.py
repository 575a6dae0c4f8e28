"""Parses JSON and YAML. Prose is read under its path, and whatever holds none is data."""

import html
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from enum import Enum, auto
from functools import cached_property, partial

from riverbank.model.document import Part, Region, RegionKind, Span, Text
from riverbank.model.metadata import Metadata
from riverbank.sources.parsers.nested import access, articles, chat, conventions
from riverbank.sources.parsers.nested.api import ApiReader, is_api
from riverbank.sources.parsers.nested.json_reader import json_string, read_json
from riverbank.sources.parsers.nested.outline import Passage, Path, Section, outline
from riverbank.sources.parsers.nested.prose import has_html, parse_prose
from riverbank.sources.parsers.nested.records import WRAPPERS, Record, name_of, records
from riverbank.sources.parsers.nested.values import Value, bare
from riverbank.sources.parsers.nested.yaml_reader import read_yaml


class _Role(Enum):
    """What a value is to the one around it."""

    WHOLE = auto()
    ITEM = auto()
    MEMBER = auto()
    BODY = auto()


def parse_json(text: str, variables: Mapping[str, str]) -> list[Part]:
    roots = list(read_json(text))
    return list(outline(_Reader(text, roots, partial(json_string, text), variables).passages()))


def parse_yaml(text: str) -> list[Part]:
    roots = read_yaml(text)
    return list(outline(_Reader(text, roots, lambda value: value.text or Text("", ((0, 0),)), {}).passages()))


class _Reader:
    """`locate` gives a scalar's text with exact offsets."""

    def __init__(
        self, source: str, roots: list[Value], locate: Callable[[Value], Text], variables: Mapping[str, str]
    ) -> None:
        if access.may_be_declared(source):
            roots = [access.without_declarations(root, is_whole=len(roots) == 1) for root in roots]
        self._source, self._roots, self._locate, self._variables = source, roots, locate, variables
        self._prose: set[Span] = set()
        self._with_prose: set[Span] = set()
        self._informal: dict[Span, str] = {}

    def passages(self) -> Iterator[Passage]:
        for root in self._roots:
            if is_api(root):
                yield from ApiReader(self._source, root, self._locate).passages()
            else:
                self._find_prose(root)
                yield from self._read(root, None, (), _Role.WHOLE if len(self._roots) == 1 else _Role.ITEM)

    def _find_prose(self, value: Value, under: str = "") -> bool:
        """Notes the strings that are prose, and the values that hold any. `under` is the nearest key above."""
        if chat.is_message(value):
            self._with_prose.add(value.span)
            return True
        if kind := articles.informal_kind(value, under):
            self._informal[value.span] = kind
            self._take_for_article(value, _bodies(kind))
        own = [member.span for member in articles.prose_in(value)]
        inner = [
            self._find_prose(member, key.plain if key else under) for key, member in value.members if member.members
        ]
        if own or any(inner):
            self._prose.update(own)
            self._with_prose.update([value.span, *own])
        return value.span in self._with_prose

    @cached_property
    def _speakers(self) -> dict[str, str]:
        return {user: name for root in self._roots for user, name in chat.speakers(root)}

    def _name(self, user: str) -> str | None:
        return self._speakers.get(user) or self._variables.get(user)

    def _read(self, value: Value, key: Text | None, path: Path, role: _Role) -> Iterator[Passage]:
        """`key` is the value's own, if it belongs in the path."""
        if value.span not in self._with_prose:
            yield from _rows(records(value, is_whole=role is _Role.WHOLE), path)
            return
        if key:
            path = (*path, Section(key.plain, key.offset(0)))
        if value.span in self._prose:
            yield Passage(path, value.span, parse_prose(self._source, self._locate(value)), "Text")
        elif chat.is_message(value):
            yield from chat.read_message(value, path, self._name, self._locate)
        elif value.is_object:
            yield from sorted(self._object(value, key, path, role), key=lambda passage: passage.span.start)
        else:
            has_articles = self._has_articles(value)
            for _, item in value.members:
                if has_articles and articles.title_of(item):
                    self._take_for_article(item)
                yield from self._read(item, None, path, _Role.ITEM)

    def _take_for_article(self, value: Value, bodies: Set[str] = conventions.BODIES) -> None:
        """Among articles, a record whose body is empty or only a few words is one too."""
        for key, member in value.entries():
            if bare(key.plain) in bodies and member.text:
                self._prose.add(member.span)
                self._with_prose.update((value.span, member.span))

    def _is_article(self, value: Value) -> bool:
        """Whether it has a body, or has HTML and is named by its title, which a person with a job title isn't."""
        told = [(key, member) for key, member in value.entries() if member.span in self._with_prose]
        if value.span in self._informal or any(bare(key.plain) in conventions.BODIES for key, _ in told):
            return True
        if not any(member.text and has_html(member.text.plain) for _, member in told):
            return False
        title = articles.title_of(value)
        return bool(title and title.plain == (name_of(value) or title).plain)

    def _has_articles(self, value: Value) -> bool:
        return not value.is_object and any(self._is_article(item) for _, item in value.members)

    def _object(self, value: Value, given: Text | None, path: Path, role: _Role) -> Iterator[Passage]:
        """An object's prose is read as that, and the rest of it is a row. What is about an article is left out.

        So is all but the prose of a ticket or a comment, as it is of a chat message.
        """
        is_article, title = self._is_article(value), articles.title_of(value)
        name = (title if is_article else None) or name_of(value) or title
        informal = self._informal.get(value.span)
        metadata = articles.article_metadata(value, informal) if is_article else Metadata()
        if not informal and role is not _Role.BODY and (is_article or (title and name is title)):
            scope = [Region(value.span, RegionKind.TITLED, label) for label in articles.scope_of(value, name)]
            yield Passage(path, value.span, scope)
        if given and not name:
            path = (*path[:-1], path[-1]._replace(metadata=metadata))
        elif label := _label(value, name, role, is_article=is_article):
            path = (*path, Section(label, value.span.start, metadata))
        told = [member for _, member in value.members if member.span in self._with_prose]
        is_envelope = role is _Role.WHOLE and not name and len(told) == 1 and self._has_articles(told[0])
        is_data = not (is_article or is_envelope or role is _Role.BODY)
        data: list[tuple[Text | None, Value]] = []
        gaps = []
        for key, member in value.entries():
            keyword = bare(key.plain)
            is_body = keyword in _bodies(informal) or (role is _Role.BODY and keyword in conventions.HOLDERS)
            is_title = keyword in conventions.TITLES or bool(name and member.text and member.text.plain == name.plain)
            if member.span in self._with_prose:
                shown = None if is_body or is_envelope or keyword in WRAPPERS else key
                yield from self._read(member, shown, path, _Role.BODY if is_body else _Role.MEMBER)
            elif is_data or not (informal or is_title or articles.is_bookkeeping(key.plain)):
                data.append((key, member))
                continue
            gaps.append(key.offset(0))
        if data:
            rest = value._replace(members=data)
            yield from _rows(records(rest, name or given, is_whole=role is _Role.WHOLE, gaps=gaps), path)


def _bodies(informal: str | None) -> Set[str]:
    return {conventions.THREADS[informal][1]} if informal in conventions.THREADS else conventions.BODIES


def _label(value: Value, name: Text | None, role: _Role, *, is_article: bool) -> str:
    """An item with no name is told from the next by its first short value, such as an id."""
    if name:
        return html.unescape(name.plain)
    if is_article:
        return "" if role is _Role.BODY else "Text"
    short = (text.plain for text in value.scalars().values() if not articles.may_be_prose(text.plain))
    return next(short, "") if role is _Role.ITEM else ""


def _rows(found: Iterable[Record], path: Path) -> Iterator[Passage]:
    """A row may lie inside another, so the keys above it can't be headings. They are titles of its start instead."""
    for table, keys in found:
        start = Span(table.span.start, table.span.start + 1)
        titles = [Region(start, RegionKind.TITLED, key) for key in keys]
        if any(cell.plain for cell in table.rows[1].cells[table.borrowed :]) or not path:
            yield Passage(path, table.span, [table, *titles], table.rows[1].cells[0].plain or "Record")
