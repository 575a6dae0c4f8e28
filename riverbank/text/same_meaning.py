"""Decides whether an edit of a statement only mended its spelling, punctuation, case or the numbers of its headings."""

import calendar
import re
from functools import cache
from typing import TYPE_CHECKING

from riverbank.model.statements import Form, ScopedText
from riverbank.text.lemmas import ends_in_s
from riverbank.text.quantities import find_quantities
from riverbank.text.quantity import Dimension
from riverbank.text.stems import ACRONYMS

if TYPE_CHECKING:
    from spellchecker import SpellChecker

_TOKEN = re.compile(
    r"`[^`]+`"  # code
    r"|(?<![\w.-])(?:--?|\.)[A-Za-z][\w-]*"  # a command's flag, or a name such as .env
    r"|(?:(?<!\w)[-.])?\d+(?:[.,:-]\d+)*(?:['\"](?!\w))?"  # a number with its sign, separators and primes
    r"|(?i:re)-(?=\w)"  # as in "re-sign"
    r"|[^\W\d_]+(?:'[^\W\d_]+)*"  # a word
    r"|(?<=\b[Nn]o),|,(?= (?:who|which|that)\b)|!(?=[=\w])|\((?=\W?[\d.,]+\))"  # punctuation that changes the sense
    r"|[^\w\s.,;:!()\"'«»\-…]"  # any other symbol
)
_PLAINER = str.maketrans("’‘“”–—−", "''\"\"---")
# Case decides which unit these are: Mb or MB, mg or Mg.
_UNIT_SYMBOL = re.compile(r"(?i)[kmgt]?(?:[bwgm]|bps)")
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


def fills_blanks(old: ScopedText, new: ScopedText) -> bool:
    """Whether two rows differ only where the old one has empty cells."""
    before, after = (
        [cell.strip() for cell in f"{words.scope.columns}|{words.text}".split("|")] for words in (old, new)
    )
    return (
        old.form is new.form is Form.ROW
        and old.scope._replace(columns="") == new.scope._replace(columns="")
        and len(before) == len(after)
        and all(left in ("", right) for left, right in zip(before, after, strict=True))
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
    letters = {"".join(map(_joinable, tokens)) for tokens in (before, after)}
    if len(letters) == 1 or old.replace("`", "") == new.replace("`", ""):
        return True
    if len(before) != len(after):
        return False
    for place, (left, right) in enumerate(zip(before, after, strict=True)):
        if _joinable(left) == _joinable(right) or (is_a_label and _differ_in_number(left.lower(), right.lower())):
            continue
        if left.islower() and right.islower():
            is_a_slip = _mends(left, right) or _mends(right, left)
        else:  # a name that the dictionary lacks is no misspelling of one that it has
            may_be_a_word = is_a_label or place == 0 or right.lower() in _CALENDAR
            is_a_slip = may_be_a_word and _mends(left.lower(), right.lower())
        if not is_a_slip:
            return False
    return True


def _tokens(text: str) -> list[str]:
    tokens: list[str] = []
    for token in _TOKEN.findall(text.translate(_PLAINER)):
        is_a_unit = tokens and tokens[-1][-1].isdigit() and _UNIT_SYMBOL.fullmatch(token)
        if is_a_unit or token[0] in "-." or (token in ACRONYMS and not text.isupper()):
            token = f"`{token}`"  # it is compared as code is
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


def _mends(typo: str, word: str) -> bool:
    """Whether the second is an English word, and the first is none and a slip or two away from it."""
    if not (typo.isalpha() and word.isalpha()) or min(len(typo), len(word)) < 3 or abs(len(typo) - len(word)) > 2:
        return False
    # What stands before a word can reverse it: "async", "unencrypted".
    if typo[0] != word[0] and typo[:2] != word[1::-1] and typo != word[1:]:
        return False
    dictionary = _dictionary()
    if typo in dictionary or word not in dictionary:
        return False
    near = dictionary.edit_distance_1(typo)
    if len(typo) < _LONG_WORD:
        could_be_a_denial = typo[0] == "n" and "not" in near
        return word in near and (word == "not" or not could_be_a_denial)
    return word in near or not near.isdisjoint(dictionary.edit_distance_1(word))


@cache
def _dictionary() -> "SpellChecker":
    from spellchecker import SpellChecker

    return SpellChecker()
