"""Spells new words in each markup language so that they stay text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from riverbank.sources.formats import format_for

_PUNCTUATION = r"[!-/:-@\[-_{-~]"
_OUTER_UNDERSCORE = r"(?<![^\W_])_|_(?![^\W_])"
_ENTITY = r"&(?=#?\w+;)"


class Syntax(NamedTuple):
    """`special` matches the characters that may be taken for markup anywhere. `escape` is a format for one of them."""

    special: str = "(?!)"
    escape: str = "{character}"
    code: str = "`"
    pipe: str = "|"


_SYNTAXES = {
    "markdown": Syntax(rf"[\\*\[\]<{{]|~(?=~)|{_OUTER_UNDERSCORE}|{_ENTITY}", r"\{character}", pipe=r"\|"),
    "rst": Syntax(r"[\\*|]|_(?![^\W_])", r"\{character}", code="``", pipe=r"\|"),
    "asciidoc": Syntax(rf"[*^~{{\[]|<(?=<)|[#+](?=.*[#+])|{_OUTER_UNDERSCORE}|{_ENTITY}", "&#{number};", pipe=r"\|"),
    "nested": Syntax(r'["\\]', r"\{character}"),
}


def spellings(path: str, text: str, *, is_field: bool) -> Iterator[list[str]]:
    """Yields ways to write each character of a statement's text, the plainest that is likely to do first.

    The last escapes all punctuation, as a line that starts with "-" or "1." needs.
    """
    syntax = Syntax() if is_field else _SYNTAXES.get(format_for(path).parser.partition(".")[0], Syntax())
    code = [found.span() for found in re.finditer("`[^`]+`", text)]
    literal = {at for start, end in code for at in range(start, end)}
    fixed = {at: syntax.code for start, end in code for at in (start, end - 1)}
    fixed |= {at: syntax.pipe for at, character in enumerate(text) if character == "¦"}
    for special in (f"{syntax.special}|`", "(?!)", f"{_PUNCTUATION}|`"):
        escaped = {
            found.start(): syntax.escape.format(character=found[0], number=ord(found[0]))
            for found in re.finditer(special, text)
            if found.start() not in literal
        }
        yield [fixed.get(at) or escaped.get(at, character) for at, character in enumerate(text)]
