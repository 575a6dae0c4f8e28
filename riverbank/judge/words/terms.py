"""Extracts the weighted terms used to match two texts by topic. A term is a stem, with synonyms merged."""

import re
from collections.abc import Iterable
from functools import lru_cache

from riverbank.model.document import Mark, Span, Text
from riverbank.text.stems import stem
from riverbank.text.tokens import Kind, Token, all_tokens
from riverbank.text.words import comparison, grammar, stance

# How much each of a text's stems says about its subject.
Terms = dict[str, float]

_MEANS = {stem(word): stem(group[0]) for group in reversed(comparison.SYNONYMS) for word in group}
_PIECES = re.compile(r"[^\W_]+")
_IDENTIFIER = re.compile(r"\w_\w|[a-z][A-Z]|[^\W\d]-?\d|\d[^\W\d]|\w[./]\w")
_CODE = re.compile(r"`([^`]+)`")
_NAME, _NUMBER = Kind.NAME, Kind.NUMBER  # enum member lookup is slow
_WORDLIKE = (Kind.WORD, Kind.NAME, Kind.OPAQUE)
WEAK, PLAIN, _STRONG = 0.35, 1.0, 1.5
# A longer text is not a single claim, and would be slow to compare.
LONGEST = 1500


@lru_cache(maxsize=100_000)
def term_of(word: str) -> str:
    found = word[:9] if word.startswith("responsib") else stem(word)  # the stemmer confuses it with "response"
    return _MEANS.get(found, found)


def terms_of_words(words: Iterable[str]) -> frozenset[str]:
    return frozenset(map(term_of, words))


_LIGHT = frozenset(map(stem, comparison.LIGHT | set(stance.DUTY_WORDS) | set(stance.DUTY_VERBS)))
EXCLUSIVE = terms_of_words(comparison.EXCLUSIVE)
_GENERIC = terms_of_words(comparison.GENERIC)


@lru_cache(maxsize=100_000)
def _terms_of_token(text: str, is_name: bool, is_code: bool) -> tuple[tuple[str, float], ...]:
    word = text.lower()
    word = word if word == "disabled" else stance.NEGATED_WORDS.get(word, word)
    if re.fullmatch(r"[^\W_]+(?:_[^\W_]+)+", word):
        return (("_".join(map(term_of, word.split("_"))), _STRONG),)
    if " " not in text and (_IDENTIFIER.search(text) or (is_code and not text.isalpha())):
        return (("".join(_PIECES.findall(word)) + "+" * word.endswith("+"), _STRONG),) if _PIECES.search(word) else ()
    found = []
    for piece in [word] if stem(word) in _MEANS else _PIECES.findall(word):
        is_idle = piece in grammar.FUNCTION_WORDS or (stem(piece) in _LIGHT and not is_code)
        if not is_idle or (is_name and text.isupper() and piece != "ok"):
            term = term_of(piece)
            found.append((term, _STRONG if is_code else WEAK if term in _GENERIC else PLAIN))
    return tuple(found)


def terms_in(tokens: Iterable[Token]) -> Terms:
    terms: Terms = {}
    for token in tokens:
        if token.word in grammar.FUNCTION_WORDS:
            continue
        if token.kind in _WORDLIKE:
            is_code = token.delimited and token.word == "" and " " not in token.text
            for term, weight in _terms_of_token(token.text, token.kind is _NAME, is_code):
                terms[term] = weight
        elif token.kind is _NUMBER:
            terms[token.text] = PLAIN
        elif token.inner:
            terms.update(terms_in(token.inner))
    return terms


def tokens_with_code(text: str) -> list[Token]:
    """Tokenizes text that has backticks around code. Offsets refer to the original text, backticks included."""
    marks = tuple(Mark("code", *one.span(1), Span(*one.span())) for one in _CODE.finditer(text))
    return all_tokens(Text(text.replace("`", " "), ((0, 0),), marks))


@lru_cache(maxsize=20_000)
def terms_of_label(label: str) -> Terms:
    return terms_in(tokens_with_code(re.sub(r"^[\d.]+[.)]? ", "", label[:LONGEST])))
