"""Finds the members of JSON and YAML that say who may read a file or an article in it."""

from collections.abc import Iterator

from riverbank.sources.parsers.nested import conventions
from riverbank.sources.parsers.nested.api import is_api
from riverbank.sources.parsers.nested.values import Value, bare


def may_be_declared(text: str) -> bool:
    """A quick test, which spares nearly every file the rest."""
    lower = text.lower()
    return "readers" in lower or "user_segment_id" in lower


def is_readers_key(key: str) -> bool:
    return key.strip().lower() == "readers"


def declarations(root: Value, *, is_whole: bool) -> Iterator[tuple[Value, list[Value]]]:
    """Each article, and each other object that declares its readers, with the values of its `readers`."""
    waiting = [root]
    while waiting:
        value = waiting.pop()
        declared = _declared(value, is_whole=is_whole and value is root)
        if declared or _is_article(value) or segments_of(value):
            yield value, declared
        if not (value is root and is_api(root)):  # a schema's property may have any name
            waiting += [member for _, member in value.members if member.members]


def without_declarations(value: Value, *, is_whole: bool, is_root: bool = True) -> Value:
    declared = {member.span for member in _declared(value, is_whole=is_whole)}
    members = [(key, member) for key, member in value.members if member.span not in declared]
    if not (is_root and is_api(value)):
        members = [(key, without_declarations(member, is_whole=False, is_root=False)) for key, member in members]
    return value._replace(members=members)


def segments_of(article: Value) -> list[str]:
    """The groups for Zendesk's user segments. An article with none is for everyone."""
    several = article.get("user_segment_ids")
    listed = [several, *(item for _, item in several.members)] if several else []
    ids = [item.text.plain for item in listed if item.text and item.text.plain] or [article.string("user_segment_id")]
    return [f"zendesk:{segment}" for segment in ids if segment]


def _declared(value: Value, *, is_whole: bool) -> list[Value]:
    """In a row of data, a number under `readers` is data too, such as a newspaper's circulation."""
    return [
        member
        for key, member in value.entries()
        if is_readers_key(key.plain) and (is_whole or _is_article(value) or not _is_a_count(member))
    ]


def _is_a_count(value: Value) -> bool:
    return value.text is not None and not value.text.plain[:1].isalpha()


def _is_article(value: Value) -> bool:
    return any(bare(key.plain) in conventions.BODIES for key, _ in value.entries())
