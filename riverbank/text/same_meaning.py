"""Decides whether an edit of a statement only mended its spelling, punctuation, case or the numbers of its headings."""

import calendar
import re
from functools import cache
from typing import TYPE_CHECKING

from riverbank.model.statements import ScopedText
from riverbank.text.lemmas import ends_in_s
from riverbank.text.quantities import Dimension, find_quantities

if TYPE_CHECKING:
    from spellchecker import SpellChecker

_TOKEN = re.compile(
    r"`[^`]+`"  # code
    r"|(?<![\w-])--?[A-Za-z][\w-]*"  # a command's flag
    r"|(?:(?<!\w)[-.])?\d+(?:[.,:-]\d+)*(?:['\"](?!\w))?"  # a number with its sign, separators and primes
    r"|(?i:re)-(?=\w)"  # as in "re-sign"
    r"|[^\W\d_]+(?:'[^\W\d_]+)*"  # a word
    r"|(?<=\b[Nn]o),|,(?= (?:who|which|that)\b)|!(?=[=\w])|\((?=\W?[\d.,]+\))"  # punctuation that changes the sense
    r"|[^\w\s.,;:!()\"'«»\-…]"  # any other symbol
)
_PLAINER = str.maketrans("’‘“”–—−", "''\"\"---")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+")
# Before one of these words, a heading's number is a version's.
_VERSIONED = re.compile(r"(?i)\b(?:release|version|changelog|upgrade|migration|api)")
_CALENDAR = frozenset(name.lower() for name in (*calendar.day_name, *calendar.month_name))
_NUMBERING = re.compile(
    r"(?:(?i:section|chapter|article|part|step|appendix) +(?:\d+(?:\.\d+)*|[A-Z]|[IVX]+)[.:)]?"
    r"|\(?(?:\d{1,2}(?:\.\d{1,2})*|[A-Za-z]|[IVXivx]+)[.)]|(?P<bare>[1-9]\d?(?:\.[1-9]\d?)*))(?: +[-–—])? +(?=\S)"
)
_SPELT_ALIKE = {"an": "a", "&": "and", "cannot": "can not", "can't": "can not", "won't": "will not"}
# In a shorter word, two slips can make any other word.
_LONG_WORD = 8


def means_the_same(old: ScopedText, new: ScopedText) -> bool:
    """Errs towards no: a word that was changed into another real word is never taken for a typo."""
    before, after = (
        (words.scope.title, *words.scope.headings, *words.scope.lead_ins, words.scope.columns) for words in (old, new)
    )
    return (
        len(before) == len(after)
        and _says_the_same(old.text, new.text, is_a_label=False)
        and all(
            _says_the_same(_unnumbered(left), _unnumbered(right), is_a_label=True)
            for left, right in zip(before, after, strict=True)
        )
    )


def _unnumbered(heading: str) -> str:
    found = _NUMBERING.match(heading)
    if not found or (found["bare"] and not heading[found.end()].isupper()):
        return heading
    if found["bare"]:
        measures = (amount for amount in find_quantities(heading) if amount.dimension is not Dimension.COUNT)
        first, *rest = heading[found.end() :].lower().split()
        is_a_count = found["bare"].isdecimal() and ends_in_s(first) and rest and "and" not in rest
        if is_a_count or _VERSIONED.match(first) or any(amount.start == 0 and amount.unit for amount in measures):
            return heading  # as in "2 Approvals Required", "2.1 Release" and "30 Day Trial"
    return heading[found.end() :]


def _says_the_same(old: str, new: str, *, is_a_label: bool) -> bool:
    before, after = _tokens(old), _tokens(new)
    if old.replace("`", "") == new.replace("`", "") or "".join(map(_joinable, before)) == "".join(
        map(_joinable, after)
    ):
        return True
    if len(before) != len(after):
        return False
    for place, (left, right) in enumerate(zip(before, after, strict=True)):
        is_a_name = not is_a_label and place > 0 and (left[0].isupper() or right[0].isupper())
        if _joinable(left) == _joinable(right) or (is_a_label and _differ_in_number(left.lower(), right.lower())):
            continue
        if (is_a_name and _CALENDAR.isdisjoint((left.lower(), right.lower()))) or not _is_a_typo(
            left.lower(), right.lower()
        ):
            return False
    return True


def _tokens(text: str) -> list[str]:
    tokens: list[str] = []
    for token in _TOKEN.findall(text.translate(_PLAINER)):
        if tokens and tokens[-1][-1].isdigit() and len(token) <= 4 and token.lower().endswith(("b", "bps", "w")):
            token = f"`{token}`"  # as in MB and Mb, or MW and mW
        elif token[0] == "-":
            token = f"`{token}`"
        elif _THOUSANDS.fullmatch(token):
            token = token.replace(",", "")
        spelt = _SPELT_ALIKE.get(token.lower()) or (token if token[0] == "`" else re.sub(r"n't$", " not", token))
        for part in [spelt] if token[0] == "`" else spelt.split():
            if not (tokens and part.isalpha() and part.lower() == tokens[-1].lower()):  # a word typed twice
                tokens.append(part)
    return tokens


def _joinable(token: str) -> str:
    """Words are compared without the spaces and hyphens between them, but numbers and code only as they are."""
    return f" {token} " if token[0] == "`" or any(map(str.isdigit, token)) else token.lower().replace("'", "")


def _differ_in_number(left: str, right: str) -> bool:
    singular, plural = sorted((left, right), key=len)
    endings = (f"{singular}s", f"{singular}es", f"{singular.removesuffix('y')}ies")
    return len(singular) > 2 and plural in endings and singular in _dictionary()  # HTTPS is no plural


def _is_a_typo(left: str, right: str) -> bool:
    """Whether one is an English word, and the other is none and a slip or two away from it."""
    if not (left.isalpha() and right.isalpha()) or min(len(left), len(right)) < 3 or abs(len(left) - len(right)) > 2:
        return False
    # A prefix can reverse a word: "async", "unencrypted".
    if left[0] != right[0] and left[:2] != right[1::-1]:
        return False
    dictionary = _dictionary()
    if (left in dictionary) == (right in dictionary):
        return False
    near = dictionary.edit_distance_1(left)
    return right in near or (len(left) >= _LONG_WORD and not near.isdisjoint(dictionary.edit_distance_1(right)))


@cache
def _dictionary() -> "SpellChecker":
    from spellchecker import SpellChecker

    return SpellChecker()
