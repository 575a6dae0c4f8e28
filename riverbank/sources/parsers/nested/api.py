"""Reads an OpenAPI, Swagger or AsyncAPI description: each value is a line, or prose, under its path."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from urllib.parse import unquote

from riverbank.model.document import Field, Paragraph, Span, Text
from riverbank.sources.parsers.lines import TextBuilder
from riverbank.sources.parsers.nested import conventions
from riverbank.sources.parsers.nested.outline import Passage, Path, Section
from riverbank.sources.parsers.nested.prose import parse_prose
from riverbank.sources.parsers.nested.values import Value
from riverbank.sources.parsers.rewrite import INCLUDES, unread

# A definition that more operations use is a general one, and its heading doesn't list them.
_MOST_USERS = 5
_LONGEST_ALIASED = 200


def is_api(value: Value) -> bool:
    return any(value.string(key)[:1].isdigit() for key in conventions.API_VERSIONS) and bool(value.get("info"))


class ApiReader:
    """A quote has to hold the value, so a reference is not expanded. The definition's heading names its users."""

    def __init__(self, source: str, root: Value, locate: Callable[[Value], Text]) -> None:
        self._source, self._root, self._locate = source, root, locate
        self._title = root.get("info", "title")
        self._keys: dict[Span, dict[str, Value]] = {}
        self._users: dict[Span, dict[str, None]] = defaultdict(dict)
        paths = root.get("paths")
        for route, item in paths.entries() if paths else ():
            for key, member in item.entries():
                self._note_user(member, _operation(key.plain, route.plain) or route.plain)

    def passages(self) -> Iterator[Passage]:
        for key, member in self._root.entries():
            is_a_line = self._scalars(member) is not None
            yield from self._entry(key, member, (Section("info", key.offset(0)),) if is_a_line else ())

    def _note_user(self, value: Value, user: str) -> None:
        if target := value.target or self._pointed_at(value.string("$ref")):
            self._users[target.span][user] = None
        for _, member in value.members:
            self._note_user(member, user)

    def _pointed_at(self, reference: str) -> Value | None:
        found = self._root
        for step in reference.split("/")[1:] if reference.startswith("#/") else ():
            if found.span not in self._keys:
                self._keys[found.span] = {key.plain: member for key, member in found.entries()}
            if not (member := self._keys[found.span].get(unquote(step).replace("~1", "/").replace("~0", "~"))):
                return None
            found = member
        return None if found is self._root else found

    def _entry(self, key: Text, value: Value, path: Path, *, is_a_name: bool = False) -> Iterator[Passage]:
        keyword, scalars, start = "" if is_a_name else key.plain, self._scalars(value), key.offset(0)
        start -= self._source.endswith(('"', "'"), 0, start)
        span = Span(start, max(value.span.end, start + 1))
        if keyword in conventions.API_UNSAID:
            return
        if value is self._title and scalars:
            yield Passage(path, span, [Field(span, "title", tuple(scalars), is_metadata=True)])
        elif key.plain == "$ref" and value.text and not value.text.plain.startswith("#"):
            yield Passage(path, span, [unread(span, f"$ref: {value.text.plain}", INCLUDES)])
        elif key.plain == "$ref" and value.text:
            yield _line(path, span, "see", [_standing_for(value.text.plain.rpartition("/")[2], value.span)])
        elif keyword in conventions.API_PROSE and value.text:
            yield Passage(path, value.span, parse_prose(self._source, self._locate(value)))
        elif scalars:
            yield _line(path, span, "see" if keyword == "<<" else key.plain, scalars)
        elif scalars is None:
            if operation := path and _operation(keyword, path[-1].label):
                path = self._below(path[:-1], operation, key.offset(0), value)
            elif keyword not in conventions.API_WRAPPERS or value.span in self._users:
                path = self._below(path, key.plain, key.offset(0), value)
            yield from self._members(value, path, keyword)

    def _members(self, value: Value, path: Path, keyword: str, name: Value | None = None) -> Iterator[Passage]:
        for number, (key, member) in enumerate(value.members, 1):
            if key and member is not name:
                yield from self._entry(key, member, path, is_a_name=keyword in conventions.API_NAME_MAPS)
            elif not key and (scalars := self._scalars(member)):
                yield _line(path, member.span, "see" if member.target else keyword, scalars)
            elif not key:
                is_one_of_several = len(value.members) > 1 and keyword not in conventions.API_WRAPPERS
                label = member.string("name") or (f"{number}" if is_one_of_several and not member.get("$ref") else "")
                below = self._below(path, label, member.span.start, member) if label else path
                yield from self._members(member, below, "", member.get("name") if member.string("name") else None)

    def _below(self, path: Path, label: str, start: int, value: Value) -> Path:
        users = self._users.get(value.span, {})
        shown = f"{label} (used by {', '.join(users)})" if 0 < len(users) <= _MOST_USERS else label
        return (*path, Section(shown, start, is_code=True))

    def _scalars(self, value: Value) -> list[Text] | None:
        """The texts of a scalar, an alias, or an array of scalars. Returns None for anything else."""
        if value.target:
            aliased = value.target.text.plain if value.target.text else ""
            is_short = 0 < len(aliased) <= _LONGEST_ALIASED
            return [_standing_for(aliased if is_short else self._source[slice(*value.span)], value.span)]
        if value.text:
            return [self._locate(value)] if value.text.plain else []
        if not value.members:
            return [_standing_for("[]", value.span)] if self._source[value.span.end - 1] == "]" else []
        if value.is_object or not all(item.text for _, item in value.members):
            return None
        return [self._locate(item) for _, item in value.members if item.text and item.text.plain]


def _operation(method: str, route: str) -> str:
    return f"{method.upper()} {route}" if method in conventions.METHODS and route.startswith("/") else ""


def _standing_for(words: str, span: Span) -> Text:
    return Text(words, ((0, span.start), *((at, span.end - 1) for at in range(1, len(words) + 1))))


def _line(path: Path, span: Span, key: str, values: list[Text]) -> Passage:
    builder = TextBuilder()
    for character in f"{key}: " if key else "":
        builder.add(character, span.start)
    for value in values:
        for character in ", " if value is not values[0] else "":
            builder.add(character, value.offset(0))
        builder.copy(value, 0, len(value.plain))
    text = builder.build()
    # The quote takes in the closing quotation mark or bracket.
    last = max(len(text.plain) - 1, 0)
    anchors = (*(anchor for anchor in text.anchors if anchor[0] < last), (last, span.end - 1))
    return Passage(path, span, [Paragraph(span, Text(text.plain, anchors))])
