"""A page's owner is one string, which may name several people or teams."""

import re
from collections.abc import Iterable

# A comma within quotes or brackets is part of a name.
_MEMBER = re.compile(r'(?:"[^"]*"|\([^()]*\)|[^,;])+')
_HANDLES = re.compile(r"\S*@\S+(?:\s+\S*@\S+)+")


def owner_members(owner: str | None) -> list[str]:
    """The people and teams that an owner names. Commas or semicolons part them, and spaces too between handles."""
    parts = (part.strip() for part in _MEMBER.findall(owner or ""))
    members = (member for part in parts for member in (part.split() if _HANDLES.fullmatch(part) else [part]))
    return list(dict.fromkeys(filter(None, map(_unquoted, members))))


def as_owner_text(members: Iterable[str]) -> str | None:
    """Writes members so that `owner_members` gives them back, even one such as "Doe, Jane"."""
    return ", ".join(f'"{member}"' if "," in member or ";" in member else member for member in members) or None


def is_owned_by(owner: str | None, wanted: str) -> bool:
    """Whether `wanted` is the whole owner or one of its members, whatever its case, with or without a handle's @."""
    return owner is not None and owner_key(wanted) in map(owner_key, (owner, *owner_members(owner)))


def owner_key(member: str) -> str:
    """What the spellings of one member have in common."""
    return member.strip().removeprefix("@").casefold()


def _unquoted(member: str) -> str:
    return member[1:-1] if member.count('"') == 2 and member[0] == member[-1] == '"' else member
