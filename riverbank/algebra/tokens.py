"""Tokenizes a SPARQL query, and reads RDF terms from the tokens."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import NamedTuple

from riverbank.algebra.iris import resolve
from riverbank.errors import QueryError, nearest
from riverbank.model.terms import PREFIXES, XSD, Term, iri, literal

Prefixes = Callable[[], Mapping[str, str]]

_LETTER = (
    "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02ff\u0370-\u037d\u037f-\u1fff\u200c\u200d\u2070-\u218f"
    "\u2c00-\u2fef\u3001-\ud7ff\uf900-\ufdcf\ufdf0-\ufffd\U00010000-\U000effff"
)
_INNER = _LETTER + "_0-9\u00b7\u0300-\u036f\u203f\u2040"
_CODE = r"\\u[0-9A-Fa-f]{4}|\\U[0-9A-Fa-f]{8}"
_ESCAPED = rf"%[0-9A-Fa-f]{{2}}|\\[_~.!$&'()*+,;=/?#@%-]|{_CODE}"
_NAME_END = rf"(?:\.*[{_INNER}-])*"
_STRINGS = "|".join(
    rf"{mark * 3}(?:{mark}{{0,2}}(?:[^{mark}\\]++|\\.))*+{mark * 3}|{mark}(?:[^{mark}\\\r\n]++|\\.)*+{mark}"
    for mark in "\"'"
)
_TOKEN = re.compile(
    r"(?:[\s\ufeff]|#[^\r\n]*)*+(?:"
    rf"(?P<variable>[?$](?:[{_INNER}]|{_CODE})+)"
    rf"|(?P<iri><(?:[^<>\"{{}}|^`\\\0-\x20]|{_CODE})*+>)"
    rf"|(?P<name>(?:[{_LETTER}]{_NAME_END})?:(?:(?:[{_LETTER}_0-9:]|{_ESCAPED})(?:\.*(?:[{_INNER}:-]|{_ESCAPED}))*)?)"
    rf"|(?P<blank>_:[{_LETTER}_0-9]{_NAME_END})"
    r"|(?P<word>[A-Za-z][A-Za-z0-9_]*)"
    r"|(?P<double>[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)[eE][+-]?[0-9]+)"
    r"|(?P<decimal>[+-]?[0-9]*\.[0-9]+)|(?P<integer>[+-]?[0-9]+)"
    rf"|(?P<string>{_STRINGS})|(?P<tag>@[A-Za-z]+(?:-[A-Za-z0-9]+)*)"
    r"|(?P<mark>\^\^|&&|\|\||[<>!]=|.)|(?P<end>\Z))",
    re.DOTALL,
)
_ESCAPE = re.compile(rf"{_CODE}|\\.", re.DOTALL)
_IN_STRINGS = dict(zip("tbnrf\"'\\", "\t\b\n\r\f\"'\\", strict=True))
NUMERIC = ("integer", "decimal", "double")
_OF_CONSTANTS = frozenset(_TOKEN.groupindex[kind] for kind in ("iri", "name", "string", *NUMERIC))


class QueryToken(NamedTuple):
    """For punctuation, `kind` is the text itself. For a keyword, it is the keyword in capitals."""

    kind: str
    text: str
    start: int


class Scan(NamedTuple):
    """A query's tokens. The `outline` has their texts, but only a number for the kind of each IRI, string or number.

    That number is negative if the token has a sign, as the parser reads "?a -1" as a sum.
    """

    outline: tuple[str | int, ...]
    texts: list[str]
    matches: list[re.Match[str]]

    @property
    def left_out(self) -> list[int]:
        return [at for at, mark in enumerate(self.outline) if isinstance(mark, int)]

    def start(self, at: int) -> int:
        return self.matches[at].end() - len(self.texts[at])


def scan(text: str) -> Scan:
    matches = list(_TOKEN.finditer(text))
    groups = [found.lastindex or 0 for found in matches]
    texts = list(map(re.Match.group, matches, groups))
    outline = [
        written if group not in _OF_CONSTANTS else -group if written[0] in "+-" else group
        for group, written in zip(groups, texts, strict=True)
    ]
    return Scan(tuple(outline), texts, matches)


def _tokens(text: str, start: int = 0) -> Iterator[QueryToken]:
    for found in _TOKEN.finditer(text, start):
        kind = found.lastgroup or ""
        written = found[kind]
        is_keyword = kind == "word" and written != "a"
        own = written.upper() if is_keyword else written if kind in ("word", "mark") else kind
        yield QueryToken(own, written, found.start(kind))


class Tokens:
    """`prefixes` is called only for a prefix that is neither declared nor built in."""

    def __init__(self, text: str, prefixes: Prefixes) -> None:
        self._text, self._stream, self._of_store = text, _tokens(text), prefixes
        self.token = next(self._stream)
        self.base, self.prefixes = "", dict(PREFIXES)
        self.store_prefixes: Mapping[str, str] | None = None
        self.fresh = (f"#{number}" for number in count())

    @property
    def kind(self) -> str:
        return self.token.kind

    def advance(self) -> QueryToken:
        token = self.token
        self.token = next(self._stream, token)
        return token

    def take(self, *kinds: str) -> str | None:
        return self.advance().kind if self.token.kind in kinds else None

    def expect(self, kind: str, wanted: str = "") -> QueryToken:
        if self.token.kind != kind:
            raise self.unexpected(wanted or f"`{kind}`")
        return self.advance()

    def error(self, message: str, token: QueryToken | None = None) -> QueryError:
        start = (token or self.token).start
        line, column = self._text.count("\n", 0, start) + 1, start - self._text.rfind("\n", 0, start)
        return QueryError(f"The query has a syntax error on line {line}, column {column}: {message}")

    def unexpected(self, wanted: str) -> QueryError:
        found = self.token.text[:40]
        what = "a string that is not closed" if found in ("'", '"') else f"`{found}`" if found else "the end"
        return self.error(f"expected {wanted}, and found {what}.")

    def variable(self) -> str:
        token = self.expect("variable", "a variable")
        return self._unescaped(token, token.text[1:])

    def iri(self) -> Term:
        if self.kind not in ("iri", "name"):
            raise self.unexpected("an IRI")
        token = self.advance()
        if token.kind == "iri":
            return iri(resolve(self.base, self._unescaped(token, token.text[1:-1])))
        prefix, _, local = token.text.partition(":")
        if prefix not in self.prefixes:
            self.store_prefixes = self._of_store()
            self.prefixes = {**self.store_prefixes, **self.prefixes}
        if prefix not in self.prefixes:
            raise self.error(f"the prefix `{prefix}:` needs a PREFIX line. {nearest(prefix, self.prefixes)}", token)
        return iri(self.prefixes[prefix] + self._unescaped(token, local))

    def string(self) -> str:
        token = self.expect("string", "a string")
        marks = 3 if token.text[:3] in ('"""', "'''") else 1
        return self._unescaped(token, token.text[marks:-marks])

    def constant(self) -> Term | None:
        """An IRI or a literal, exactly as it is written, if one comes next."""
        kind = self.kind
        if kind in ("iri", "name"):
            return self.iri()
        if kind in NUMERIC:
            return literal(self.advance().text, XSD + kind)
        if self.take("TRUE", "FALSE"):
            return literal(kind.lower(), XSD + "boolean")
        if kind != "string":
            return None
        text = self.string()
        if self.kind == "tag":
            return Term("literal", text, "", self.advance().text[1:].lower())
        return literal(text, self.iri().lexical) if self.take("^^") else literal(text)

    def constant_at(self, start: int) -> Term:
        """Reads the constant that is known to begin at this offset in the text."""
        self._stream = _tokens(self._text, start)
        self.advance()
        term = self.constant()
        assert term is not None
        return term

    def _unescaped(self, token: QueryToken, text: str) -> str:
        def meant(found: re.Match[str]) -> str:
            escape = found[0]
            code = int(escape[2:] or "-1", 16)
            if 0 <= code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF:
                return chr(code)
            if code < 0 and (token.kind == "name" or escape[1] in _IN_STRINGS):
                return _IN_STRINGS.get(escape[1], escape[1])
            raise self.error(f"`{escape}` is no escape. Write a backslash as `\\\\`.", token)

        return _ESCAPE.sub(meant, text) if "\\" in text else text
