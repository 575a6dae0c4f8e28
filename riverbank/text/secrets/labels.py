"""Finds the secrets that only a label shows to be such: after it in a setting or a sentence, or under it in a table."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress

from riverbank.text.secrets.formats import Secret

_KIND = "a password or a key"
# Where a label can start. Without IGNORECASE, the search is several times faster.
_CUE = re.compile(r"pass|pwd|secret|token|(?:api|access|account|private|license)[ _-]?key")
_LABEL = (
    r"(?:passw(?:or)?d|pwd|passphrase|passcode|(?<=_)pass|secret|token|"
    r"(?:api|access|account|secret|private|license)[ _-]?key)(?:[_-](?:key|base|value))*"
)
_CLOSING = r"[*_`\"']{0,3}"
# "password (staging):", "the password for the guest network is"
_QUALIFIER = r"(?P<qualifier> \([^()\n]{1,40}\)| (?:for|of|to|on)(?: [\w'’.-]+){1,6}?)?"
_LINK = (
    r"(?P<assigns>[ \t]*(?:=>|:?=)[ \t]*|\s+value:[ \t]*|>(?=[^<>\s]+</))"
    r"|(?P<heads>(?: is)?:?[*_]{0,2}[ \t]*\n\s*(?:(?:```|~~~)\w*[ \t]*\n\s*)?)"
    r"|(?P<labels>[ \t]*[:|][*_]{0,2}[ \t]*)|(?P<says> is:? )"
)
_VALUE = r"(?P<mark>[\"'`]|\*\*)(?P<quoted>[^\n]{1,200}?)(?P=mark)|(?P<bare>[^\s\"'`|<]+)"
_LABELLED = re.compile(rf"{_LABEL}{_CLOSING}(?:{_QUALIFIER}{_CLOSING}(?:{_LINK})|[ ])(?:{_VALUE})", re.IGNORECASE)
_COLUMN = re.compile(rf"\W*(?:[\w-]+[ _]){{0,2}}{_LABEL}s?\W*", re.IGNORECASE)
# What a setting or a form says of a secret, in the place of one.
_DESCRIPTIONS = frozenset(
    "true false yes no on off none null nil required optional string str text n/a tbd todo".split()
)
# Code that fetches a secret, the address of one, or the end of a link or of bold text.
_NO_VALUE = re.compile(r"[A-Za-z_][\w.]*[(\[]|\w+://|[~.]{0,2}/\w|\(?[^\W\d_]+\)?(?:\]\(|\*\*\W*$)")
# Technical words that mix letters and digits: AES-256, base64-encoded, 8-character, OAuth2, 1Password.
_TERM = re.compile(
    r"[A-Z]{2,}-?\d+(?:-[A-Za-z\d]+)*|[A-Za-z]*\d+(?:-[a-z]+)+|(?i:base\d\d|oauth\d|1password|\d+chars?)"
)
SHORTEST_UNIQUE, _SHORTEST_PIN = 6, 4


def by_label(text: str, lowered: str) -> Iterator[Secret]:
    starts = [found.start() for found in _CUE.finditer(lowered)]
    labelled = (_LABELLED.match(text, start) for start in starts)
    yield from filter(None, map(_after_its_label, filter(None, labelled)))
    end = -1
    for start in starts:
        if start > end:
            end = _end_of_line(text, start)
            yield from _in_columns(text, text[text.rfind("\n", 0, start) + 1 : end], end + 1)


def _end_of_line(text: str, start: int) -> int:
    return end if (end := text.find("\n", start)) >= 0 else len(text)


def is_no_word(value: str) -> bool:
    """Whether the value is unlike any word or name, so that it means the same wherever it stands."""
    is_mixed = re.search(r"[^\W\d]", value) and re.search(r"[\d!@#%^&*+$]|[a-z][A-Z].*[a-z][A-Z].*[a-z][A-Z]", value)
    return len(value) >= SHORTEST_UNIQUE and bool(is_mixed) and not _TERM.fullmatch(value)


def _after_its_label(found: re.Match[str]) -> Secret | None:
    """A likely secret: `password=hunter`, but not "Token: required" or "the password is stored in Vault"."""
    value, start = found["quoted"] or found["bare"].rstrip(".,;)"), found.start("quoted" if found["quoted"] else "bare")
    is_linked = bool(found["assigns"] or found["labels"] or found["says"])
    if not value or value.lower() in _DESCRIPTIONS or (found["bare"] and _NO_VALUE.match(value)):
        return None
    is_a_password = found[0][:4].lower().startswith(("pass", "pwd"))
    ends_its_line = found.string[found.end() : found.end() + 1] in "\n"
    if found["heads"]:
        is_secret = ends_its_line and is_no_word(value)
    elif value.isdecimal():
        is_secret = is_linked and len(value) >= (_SHORTEST_PIN if is_a_password else 2 * SHORTEST_UNIQUE)
    else:
        is_set = found["assigns"] or (is_linked and found["quoted"] and not found["qualifier"])
        is_secret = bool(is_no_word(value) or is_set or (found["labels"] and is_a_password and ends_its_line))
    return Secret(start, start + len(value), _KIND) if is_secret else None


def _in_columns(text: str, header: str, start: int) -> Iterator[Secret]:
    """If the line `header` heads a table whose rows begin at `start`, finds the secrets in its columns."""
    delimiter = next((mark for mark in "|\t;," if mark in header), "|")
    names = next((cells for _, cells in _rows(header, 0, delimiter)), [])
    columns = [place for place, name in enumerate(names) if _COLUMN.fullmatch(name)]
    if not columns or sum(map(bool, names)) < 2:
        return
    for row_start, cells in _rows(text, start, delimiter):
        if len(cells) != len(names) or cells == names:
            return
        for value in (cells[place].strip(" `\"'*") for place in columns):
            at = text.find(value, row_start) if is_no_word(value) else -1
            if at >= 0 and " " not in value and not _NO_VALUE.match(value):
                yield Secret(at, at + len(value), _KIND)


def _rows(text: str, start: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with its offset. One that is not valid CSV ends them."""
    end = start

    def lines() -> Iterator[str]:
        nonlocal end
        while end < len(text):
            line = text[end : _end_of_line(text, end)]
            end += len(line) + 1
            yield line.strip().strip("|") if delimiter == "|" else line

    with suppress(csv.Error):
        for cells in csv.reader(
            lines(), delimiter=delimiter, quoting=csv.QUOTE_NONE if delimiter == "|" else csv.QUOTE_MINIMAL
        ):
            if any(map(str.strip, cells)):
                yield start, cells
            start = end
