"""Implements SPARQL's string functions."""

import hashlib
import math
import re
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import quote

from riverbank.algebra.operators import NoValueError, boolean, numeric
from riverbank.errors import QueryError
from riverbank.model.terms import STRING, Term, literal

if TYPE_CHECKING:
    import regex

_LONGEST = 50_000_000
_IN_REPLACEMENT = re.compile(r"\\([\\$])|\$([0-9]+)|[\\$]")
_IN_CLASS = r"(?:\\.|[^][\\])*"
_IN_PATTERN = re.compile(rf"\\.|\[({_IN_CLASS})-(\[{_IN_CLASS}\])\]|\[(?:\\.|[^]\\])*\]|[$\s]", re.DOTALL)
_REPEATS = re.compile(r"(?<!\\)\{(\d+)")


def text(term: Term) -> str:
    if term.datatype != STRING and not term.language:
        raise NoValueError
    return term.lexical


def simple(term: Term) -> str:
    if term.datatype != STRING:
        raise NoValueError
    return term.lexical


def like(term: Term, lexical: str) -> Term:
    """A literal with the given text and the same language tag as `term`."""
    return term._replace(lexical=lexical)


def pair(whole: Term, part: Term) -> tuple[str, str]:
    if part.language and part.language != whole.language:
        raise NoValueError
    return text(whole), text(part)


def before(whole: Term, part: Term) -> Term:
    within, wanted = pair(whole, part)
    return like(whole, within[: within.find(wanted)]) if wanted in within else literal("")


def after(whole: Term, part: Term) -> Term:
    within, wanted = pair(whole, part)
    return like(whole, within[within.find(wanted) + len(wanted) :]) if wanted in within else literal("")


def substring(whole: Term, *bounds: Term) -> Term:
    numbers = [numeric(one)[1] for one in bounds]
    if not all(one.is_finite() for one in numbers):
        raise NoValueError
    start, *length = ((math.floor(one * 2) + 1) // 2 for one in numbers)
    return like(whole, text(whole)[max(start - 1, 0) : max(start - 1 + length[0], 0) if length else None])


def refuse_huge(size: int) -> None:
    if size > _LONGEST:
        raise QueryError(f"The query makes a string of more than {_LONGEST:,} characters.")


def concat(*parts: Term) -> Term:
    texts = list(map(text, parts))
    refuse_huge(sum(map(len, texts)))
    return like(parts[0], "".join(texts)) if len({one.language for one in parts}) == 1 else literal("".join(texts))


def encode_for_uri(term: Term) -> Term:
    refuse_huge(len(term.lexical) * 3)
    return literal(quote(text(term), safe="", errors="surrogatepass"))


def language_matches(tag: Term, wanted: Term) -> Term:
    have, want = simple(tag).lower(), simple(wanted).lower()
    return boolean(bool(have) if want == "*" else have == want or have.startswith(f"{want}-"))


def hashed(algorithm: str, term: Term) -> Term:
    return literal(hashlib.new(algorithm, simple(term).encode(errors="surrogatepass")).hexdigest())


@lru_cache(maxsize=256)
def compiled(pattern: str, flags: str) -> "regex.Pattern[str]":
    """The `regex` package, unlike `re`, can be given a time limit. Raises ValueError."""
    import regex

    def as_in_xpath(found: re.Match[str]) -> str:
        if found[2]:
            return f"(?:(?!{found[2]})[{found[1]}])"  # character class subtraction
        if found[0] == "$" and "m" not in flags:
            return r"\Z"
        return "" if found[0].isspace() and "x" in flags else found[0]

    if set(flags) - set("smixq"):
        raise ValueError("the flags are s, m, i, x and q")
    # Compiling has no time limit and expands each counted repeat, so limit the counts.
    size = 1
    for times in () if "q" in flags else _REPEATS.findall(pattern):
        size *= max(int(times[:9]), 1) if ")" + "{" + times in pattern or len(times) > 4 else 1
    if size > 100_000:
        raise ValueError("its counts are too large")
    options = sum({"s": regex.DOTALL, "m": regex.MULTILINE, "i": regex.IGNORECASE}.get(one, 0) for one in set(flags))
    try:
        return regex.compile(regex.escape(pattern) if "q" in flags else _IN_PATTERN.sub(as_in_xpath, pattern), options)
    except regex.error as error:
        raise ValueError(str(error)) from None


def _pattern(pattern: Term, flags: Term | None) -> "regex.Pattern[str]":
    try:
        return compiled(simple(pattern), simple(flags) if flags else "")
    except ValueError:
        raise NoValueError from None


def matches(seconds: float | None, whole: Term, pattern: Term, flags: Term | None = None) -> Term:
    return boolean(_pattern(pattern, flags).search(text(whole), timeout=seconds) is not None)


def replace(seconds: float | None, whole: Term, pattern: Term, replacement: Term, flags: Term | None = None) -> Term:
    template, size = simple(replacement), len(whole.lexical)

    def filled(found: "regex.Match[str]") -> str:
        nonlocal size

        def piece(mark: re.Match[str]) -> str:
            nonlocal size
            if not mark.lastindex:
                raise NoValueError
            words = mark[1] or (found[int(mark[2][:9])] if int(mark[2][:9]) <= found.re.groups else None) or ""
            refuse_huge(size := size + len(words))
            return words

        refuse_huge(size := size + len(template))
        return template if flags and "q" in flags.lexical else _IN_REPLACEMENT.sub(piece, template)

    return like(whole, _pattern(pattern, flags).sub(filled, text(whole), timeout=seconds))
