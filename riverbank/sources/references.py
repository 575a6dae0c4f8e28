"""Finds what a page takes from elsewhere: the files that it includes, and the variables that it uses."""

from typing import NamedTuple

from riverbank.model.surroundings import Host, Surroundings
from riverbank.sources.formats import format_for

_PARSERS = ("parse_markdown", "parse_mdx", "parse_rst", "parse_asciidoc")


class Include(NamedTuple):
    """`target`, `selection` and `is_rooted` are those of a `Target`.

    The rest is for a page that is itself included: whether it `is_in_partial`, and the include's `line` and the
    named `sections` around it, which tell whether it is in the part that is included.
    """

    target: str
    host: Host
    selection: str = ""
    is_rooted: bool = False
    is_in_partial: bool = False
    line: int = 1
    sections: tuple[str, ...] = ()


class References(NamedTuple):
    includes: tuple[Include, ...] = ()
    variables: tuple[str, ...] = ()


def is_text_with_references(path: str) -> bool:
    return format_for(path).parser.endswith(_PARSERS)


def references(path: str, text: str, around: Surroundings) -> References:
    return References()
