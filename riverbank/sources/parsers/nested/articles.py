"""Tells prose from data in an object, and reads what an article's other fields say about it."""

import re
from contextlib import suppress
from datetime import date

from riverbank.model.document import Text
from riverbank.model.metadata import Metadata, Standing
from riverbank.sources.parsers.nested import conventions
from riverbank.sources.parsers.nested.prose import has_html
from riverbank.sources.parsers.nested.values import Value, bare

_SENTENCE_END = re.compile(r"[^\s.][.!?][\"'”’)*_]*(?:\s|$)|[。！？]")
# Up to three words, which are no path, address or timestamp.
_NAME = re.compile(r"[^\W\d][\w'’-]*(?: [\w'’&-]+){0,2}|(?:[A-Z]\.)+")
_FEWEST_WORDS = 4
# Among data, a shorter text is a value, as a company's description is.
_LONGEST_VALUE = 300
_LONGEST_SCOPE, _MOST_SCOPES = 60, 8


def is_bookkeeping(key: str) -> bool:
    return bare(key) in conventions.BOOKKEEPING or bool(conventions.IDENTIFIER.search(key))


def may_be_prose(text: str) -> bool:
    return text.count(" ") >= _FEWEST_WORDS - 1 or "\n" in text or "。" in text or has_html(text)


def prose_in(value: Value) -> list[Value]:
    """The members that are prose: HTML, a body, a long text, or sentences that stand beside no data."""
    texts = [(key.plain if key else "", member, member.text.plain) for key, member in value.members if member.text]
    if not any(may_be_prose(text) for _, _, text in texts):
        return []
    has_title = any(bare(key) in conventions.TITLES for key, _, _ in texts)
    told = [(key, member, text) for key, member, text in texts if bare(key) not in conventions.TITLES]
    has_data = any(text and not _has_sentence(text) and not is_bookkeeping(key) for key, _, text in told)
    has_data = has_data or (not has_title and any(is_bookkeeping(key) for key, _, _ in told))
    return [
        member
        for key, member, text in told
        if has_html(text)
        or (bare(key) in conventions.BODIES and has_title and may_be_prose(text))
        or (
            _has_sentence(text)
            and (bare(key) in conventions.BODIES or not has_data or len(text) > _LONGEST_VALUE or "\n\n" in text)
        )
    ]


def _has_sentence(text: str) -> bool:
    """A name may end with a full stop too, but few of its words are in lower case."""
    if not (may_be_prose(text) and _SENTENCE_END.search(text)):
        return False
    words = text.split(maxsplit=20)
    return 2 * sum(not word[0].isupper() for word in words) >= len(words)


def title_of(value: Value) -> Text | None:
    found = {bare(key.plain): member.get("rendered") or member for key, member in value.entries()}
    if found.keys() & {"lastname", "surname"}:  # a title may be "Dr"
        return None
    titles = (found[key].text for key in conventions.TITLES if key in found)
    return next((title for title in titles if title and title.plain), None)


def informal_kind(value: Value, under: str) -> str | None:
    """Tells a ticket, a forum post or a comment, which anyone may write. `under` is the key above it or its array."""
    keys = {bare(key.plain) for key, _ in value.entries()}
    if thread := next((kind for kind, (signs, text) in conventions.THREADS.items() if {*signs, text} <= keys), None):
        return thread
    is_a_comment = bare(under) in conventions.COMMENT_LISTS or (
        "authorid" in keys and keys.isdisjoint((*conventions.TITLES, "name"))
    )
    return "a comment" if is_a_comment and not keys.isdisjoint(conventions.BODIES) else None


def scope_of(article: Value, name: Text | None) -> list[str]:
    """The short values that may say where an article applies, such as its country."""
    if not conventions.HELP_CENTRE.isdisjoint(article.scalars()):
        return []
    labels = []
    for key, member in article.entries():
        keyword, items = bare(key.plain), [] if member.is_object else [item for _, item in member.members]
        text = ", ".join(item.text.plain for item in (member, *items) if item.text)
        is_its_text = keyword in conventions.BODIES or keyword in conventions.TITLES or (name and text == name.plain)
        if is_its_text or is_bookkeeping(key.plain) or not 0 < len(text) <= _LONGEST_SCOPE or _has_sentence(text):
            continue
        if keyword in conventions.NUMBERED_SCOPES:
            labels.append(f"{key.plain} {text}")
        elif text not in ("true", "false") and all(map(_NAME.fullmatch, text.split(", "))):
            labels.append(text)
    return sorted(set(labels))[:_MOST_SCOPES]


def article_metadata(article: Value, informal: str | None) -> Metadata:
    """`informal` is its kind, if it is a comment or the like."""
    own = {key: text.plain for key, text in article.scalars().items()}
    flags = (flag for flag in conventions.STANDINGS if own.get(flag[0], "").lower() == flag[1])
    flag = next(flags, None)
    written = {bare(key.plain): key.plain for key, _ in article.entries()}

    def first(keys: tuple[str, ...], pattern: str) -> str | None:
        return next((own[key] for key in keys if re.fullmatch(pattern, own.get(key, ""))), None)

    language = first(conventions.LANGUAGES, r"[a-zA-Z]{2,3}(?:[-_]\w{2,8})*")
    return Metadata(
        standing=conventions.STANDINGS[flag] if flag else Standing.INFORMAL if informal else None,
        reason=f"`{written[flag[0]]}: {flag[1]}`" if flag else informal,
        language=language and language.replace("_", "-"),
        date=next(filter(None, (_day(own.get(key, "")) for key in conventions.DATES)), None),
        owner=first(conventions.OWNERS, r"\D.{0,100}"),
        url=first(conventions.URLS, r"https?://\S+"),
    )


def _day(timestamp: str) -> str | None:
    with suppress(ValueError):
        return date.fromisoformat(timestamp[:10]).isoformat() if timestamp[4:5] == "-" else None
    return None
