"""Splits fragments into the pieces that are ranked and shown: statements, and the code and other text between them."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from riverbank.model.applicability import Applicability
from riverbank.model.metadata import Standing
from riverbank.model.statements import Form, Scope
from riverbank.model.status import Status
from riverbank.read.focus import Focus
from riverbank.read.reader import Reader
from riverbank.retrieve.candidates import Hit
from riverbank.store.fragment_statements import Worded, statements_in
from riverbank.store.queries.search import StatementInFragment
from riverbank.text.relative_time import has_relative_time
from riverbank.text.stems import plain_words
from riverbank.text.words.comparison import ANAPHORS

_LETTER = re.compile(r"[^\W_]")
_MARKER = re.compile(r"(?:^|\n)[ \t>]*(?:([-*+•])|(\d{1,9}[.)]))[ \t]+[^\w\n]*\Z")
_BULLET = re.compile(r"^[ \t>]*(?:[-*+•]|\d{1,9}[.)])[ \t]")
_BLOCK = re.compile(
    r"^[ \t]*(?P<fence>```+|~~~+)[^\n]*\n(?P<code>.*?)(?:^[ \t]*(?P=fence)|\Z)|<!--.*?(?:-->|\Z)|(?P<line>[^\n]+)",
    re.DOTALL | re.MULTILINE,
)
# Headings, link definitions and the opening of a callout.
_NO_TEXT = re.compile(r"\s*(?:#{1,6} |\[[^\]]+\]: |!!! |:::)")
_MARKUP = re.compile(
    r"!\[[^\[\]]*\]\([^()]*\)|\](?:\([^()]*\)|\[[^\[\]]*\])|\[(?=[^\[\]]*\][(\[])"
    r"|</?[a-zA-Z][^<>:@]*(?:=[^<>]*)?>|\{[{%][^{}]*[%}]\}|\*\*|(?<=`)__?(?!\w)"
    r"|^[\s>]*(?:[-*+•]|\d+[.)])(?:\s|$)"
)
_CODE_AT_ONCE = 300
_ON_ITS_LINE = (Form.ROW, Form.FIELD)
_STATUSES, _FORMS = {str(one): one for one in Status}, {str(one): one for one in Form}


@dataclass(eq=False, slots=True)
class Piece:
    """A statement, or with no `statement` some code or other text. `start` and `end` are offsets in the source.

    `opening` is what comes before it in an excerpt: a space, a line break, or a line break and its list marker.
    `place` counts the pieces before it in its fragment. `antecedent` is the one before it, if it can't be understood
    without that: it starts with "It", say, or is code. `reservation` says why it can't settle a question.
    `addresses` are those of its links, if they are to be shown.
    """

    hit: Hit
    text: str
    start: int
    end: int
    opening: str = "\n"
    statement: int | None = None
    status: Status | None = None
    scope: Scope = field(default_factory=Scope)
    form: Form | None = None
    is_code: bool = False
    before: "Piece | None" = field(default=None, repr=False)
    after: "Piece | None" = field(default=None, repr=False)
    antecedent: "Piece | None" = field(default=None, repr=False)
    place: int = 0
    features: dict[str, float] = field(default_factory=dict, repr=False)
    score: float = 0.0
    is_rejected: bool = False
    reservation: str | None = None
    addresses: Sequence[str] = ()

    @property
    def key(self) -> tuple[int, int]:
        """The same for the same text, whichever search has read it."""
        return self.hit.row.id, self.place

    @property
    def line(self) -> int:
        row = self.hit.row
        return row.line + row.text.count("\n", 0, max(self.start - row.char_start, 0))

    @property
    def applicability(self) -> Applicability:
        """Its standing is left to `reservation`."""
        row = self.hit.row
        date = row.date if row.date_is_stated else None
        return Applicability(Standing.CURRENT, row.edition, row.is_latest, row.translation, row.as_of, date)

    @property
    def is_a_member(self) -> bool:
        """Whether it is a table's row or opens a list's item. An item that is only a link is no statement."""
        return self.form is Form.ROW or bool(self.opening.strip())

    def follow(self, before: "Piece") -> None:
        self.before, before.after, self.place = before, self, before.place + 1
        self.antecedent = before if points_back(self.text) or (self.is_code and not before.is_code) else None

    def introduced(self) -> Iterator["Piece"]:
        """The code, or the items or rows, that come next and complete it."""
        one = self.after
        if one and one.is_code and not self.is_code and self.text.endswith(":"):
            yield one
        lead_in = self.text.rstrip(":")
        while one and lead_in in one.scope.lead_ins:
            yield one
            one = one.after


@lru_cache(maxsize=20_000)
def points_back(text: str) -> bool:
    return text[:12].partition(" ")[0].lower().partition("'")[0] in ANAPHORS


def read_pieces(reader: Reader, hits: Sequence[Hit]) -> list[Piece]:
    """Returns the pieces of each fragment, in the order of its text."""
    rows = statements_in(reader.session, [hit.row.id for hit in hits])
    pieces: list[Piece] = []
    for hit in hits:
        for piece in _split(hit, rows[hit.row.id], reader.focus or Focus()):
            if pieces and pieces[-1].hit is hit:
                piece.follow(pieces[-1])
            pieces.append(piece)
    return pieces


def _split(hit: Hit, rows: list[Worded], focus: Focus) -> Iterator[Piece]:
    text, origin, at = hit.row.text, hit.row.char_start, hit.prose_start
    of_all = focus.reservation(hit.row)

    def between(gap: str, scope: Scope) -> Iterator[Piece]:
        for part, start, end, opening in _other_text(gap, scope):
            place = origin + at + start, origin + at + end
            yield Piece(hit, part, *place, opening or "\n", is_code=not opening, reservation=of_all)

    for row, words, scope in rows:
        gap = text[at : max(at, row.char_start - origin)]
        if len(gap) > 2:
            yield from between(gap, scope)
        opening = _opening(gap[-60:]) or ("\n" if row.form in _ON_ITS_LINE else " ")
        status, form = _STATUSES[row.status], _FORMS[row.form]
        piece = Piece(hit, words, row.char_start, row.char_end, opening, row.id, status, scope, form)
        piece.is_rejected = row.is_rejected
        piece.reservation = (
            _reservation(piece, row, focus) if of_all or row.as_of or row.standing != "current" else None
        )
        yield piece
        at = max(at, row.char_end - origin)
    yield from between(text[at:], Scope())


def _reservation(piece: Piece, row: StatementInFragment, focus: Focus) -> str | None:
    """ "Last year" misleads whoever reads it now, even if they asked about that year."""
    if row.as_of and has_relative_time(piece.text):
        focus = focus._replace(years=(), is_of_the_past=False)
    standing = Standing.CURRENT if row.status == Status.VERIFIED else row.standing
    return focus.reservation(piece.hit.row._replace(standing=standing, as_of=row.as_of))


@lru_cache(maxsize=4096)
def _opening(gap: str) -> str:
    marker = _MARKER.search(gap)
    return f"\n{marker[2] or '-'} " if marker else "\n" * ("\n\n" in gap)


@lru_cache(maxsize=8192)
def _other_text(gap: str, scope: Scope) -> list[tuple[str, int, int, str]]:
    """What is worth showing of the text between two statements, each part with its span and its opening. Code has none.

    A label is left to the next statement's `scope`.
    """
    parts = []
    for found in _BLOCK.finditer(gap) if _LETTER.search(gap) else ():
        if found["code"]:
            parts += [(part, *found.span(), "") for part in _chunks(found["code"])]
        elif found["line"] and not _NO_TEXT.match(found["line"]):
            line = " ".join(_MARKUP.sub("", found["line"]).split())
            labels = (scope.title, *scope.headings, *scope.lead_ins, scope.columns)
            if any(map(str.isalpha, line)) and plain_words(line) not in map(plain_words, labels):
                parts.append((line, *found.span(), _opening("".join(_BULLET.findall(found["line"]))) or "\n"))
    return parts


def _chunks(code: str) -> Iterator[str]:
    """Splits a long block between lines, where possible at a blank one, and never inside a continued command."""
    chunk = ""
    for line in textwrap.dedent(code).strip("\n").split("\n"):
        is_due = len(chunk) > _CODE_AT_ONCE * (2 if line.strip() else 0.5)
        if is_due and not chunk.endswith("\\\n"):
            yield chunk.strip("\n")
            chunk = ""
        chunk += line.rstrip() + "\n"
    if chunk.strip():
        yield chunk.strip("\n")
