"""Reads the messages of a Slack export: each is informal prose under its speaker, and all else in it is left out."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime

from riverbank.model.document import Text
from riverbank.model.metadata import Metadata, Standing
from riverbank.sources.parsers.nested import conventions
from riverbank.sources.parsers.nested.mrkdwn import Names, parse_mrkdwn
from riverbank.sources.parsers.nested.outline import Passage, Path, Section
from riverbank.sources.parsers.nested.values import Value


def is_message(value: Value) -> bool:
    is_timed = conventions.TIMESTAMP.fullmatch(value.string("ts"))
    return bool(is_timed and (value.string("type") == "message" or (value.get("text") and value.get("user"))))


def speakers(value: Value) -> Iterator[tuple[str, str]]:
    """Yields the users' ids and names that the messages in a value carry."""
    if name := _first(value, conventions.SPEAKERS):
        yield value.string("user"), name
    for _, member in value.members:
        if member.members:
            yield from speakers(member)


def read_message(message: Value, path: Path, names: Names, locate: Callable[[Value], Text]) -> Iterator[Passage]:
    if conventions.NOTICES.fullmatch(message.string("subtype")):
        return
    speaker = (message.string("user") and names(message.string("user"))) or _first(message, conventions.BOTS)
    day = datetime.fromtimestamp(float(message.string("ts")), UTC).date().isoformat()
    metadata = Metadata(Standing.INFORMAL, "chat", date=day, is_of_its_time=True, owner=speaker or None)
    section = Section(f"Message from {speaker}" if speaker else "Message", message.span.start, metadata)
    for text in _texts(message):
        yield Passage((*path, section), text.span, list(parse_mrkdwn(locate(text), names)))


def _texts(value: Value) -> Iterator[Value]:
    """A message's blocks repeat its text. They and its attachments are read only if it has none, as an app's may."""
    if value.string("text") and (text := value.get("text")):
        yield text
        return
    for _, member in value.members:
        yield from _texts(member)


def _first(value: Value, paths: tuple[tuple[str, ...], ...]) -> str:
    return next(filter(None, (value.string(*keys) for keys in paths)), "")
