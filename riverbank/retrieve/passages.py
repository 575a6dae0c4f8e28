"""Writes pieces into a context as its passages, one for each fragment."""

from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from riverbank.model.metadata import Standing
from riverbank.read.focus import NOT_POLICY
from riverbank.read.reader import is_stale
from riverbank.results.contexts import Citation, Passage
from riverbank.retrieve.cautions import DISPUTED, REJECTED
from riverbank.retrieve.excerpts import cut, excerpt
from riverbank.retrieve.statements.pieces import Piece
from riverbank.retrieve.statements.ranking import relevance
from riverbank.retrieve.token_budget import ContextSection, ContextText, escaped, quoted, size_of
from riverbank.text.secrets.masking import mask

_LONGEST_TITLE = 120


class _Draft(NamedTuple):
    """A passage so far. `place` is its line's index in the context's section, and `number` is its citation's."""

    number: int
    place: int
    line: int
    title: str
    label: str
    pieces: list[Piece]
    text: str = ""
    caution: str | None = None
    reservation: str | None = None

    def written(self, text: str) -> str:
        warning = self.caution or self.reservation
        opening = f"(caution: {warning}) " if warning else ""
        return f"- {opening}{self.label}{escaped(text)} [{self.number}]"


class Passages:
    """Each grows as pieces are added to it, and is masked when it is finished.

    Masking is slow, and seldom changes anything. So only with `measures_masked` is it also done to measure a draft.
    """

    def __init__(self, page: ContextText, *, measures_masked: bool) -> None:
        self._page, self._measures_masked = page, measures_masked
        self._keys: set[tuple[int, int]] = set()
        self.drafts: dict[int, _Draft] = {}
        self.finished: list[Passage] = []
        self.is_mismeasured = False

    def has(self, piece: Piece) -> bool:
        return piece.key in self._keys

    def number_of(self, piece: Piece) -> int:
        return self.drafts[piece.hit.row.id].number

    def add(self, new: list[Piece], cautions: list[str], spare: int) -> bool:
        """Adds pieces of one fragment, if `spare` bytes are then left. If not, a new passage must be rolled back."""
        fragment = new[0].hit.row.id
        known = self.drafts.get(fragment) or self._open(max(new, key=lambda piece: piece.score))
        pieces = [*known.pieces, *new]
        caution = REJECTED if REJECTED in (known.caution, *cautions) else DISPUTED if cautions else known.caution
        draft = _Draft(*known[:5], pieces, excerpt(pieces), caution, _reservation_of(pieces))
        line = draft.written(mask(draft.text) if self._measures_masked else draft.text)
        if size_of(line) - size_of(self._page.lines[ContextSection.PASSAGES][draft.place]) > self._page.room - spare:
            return False
        self._page.rewrite(ContextSection.PASSAGES, draft.place, line)
        self.drafts[fragment] = draft
        self._keys.update(piece.key for piece in new)
        return True

    def _open(self, best: Piece) -> _Draft:
        row = best.hit.row
        stale = row.date is not None and is_stale(row.date, row.stale_days)
        about = Standing(row.standing), row.edition, row.date, row.owner, row.url
        cited = Citation(0, "passage", row.path, best.line, "", [], None, stale, row.iri, *about)
        notes = ", ".join(filter(None, (row.edition and f"edition {quoted(row.edition)}", row.date, "stale" * stale)))
        number = self._page.cite(cited, f" ({notes})" if notes else "")
        title = _shortened(row.title) if any(map(str.isalpha, row.title)) else ""
        label = f"{quoted(title)}: " if title else ""
        return _Draft(number, self._page.write(ContextSection.PASSAGES, ""), cited.line, title, label, [])

    def finish(self, first: list[int], *, scores_by_rank: bool) -> None:
        """Puts the passages of these fragments first, in this order. Nothing may be added afterwards.

        A passage that comes before another scores no less, so that sorting by score keeps the order. A true score
        depends on all the store's words, so `scores_by_rank` is for where some of those must not be guessed.
        """
        order = dict.fromkeys((*(fragment for fragment in first if fragment in self.drafts), *self.drafts))
        drafts = [self.drafts[fragment] for fragment in order]
        best = (relevance(max(draft.pieces, key=lambda piece: piece.score)) for draft in reversed(drafts))
        scores = list(accumulate(best, max))[::-1]
        if scores_by_rank:
            scores = [round(1 / (2 + rank), 3) for rank in range(len(drafts))]
        lines = []
        for draft, score in zip(drafts, scores, strict=True):
            row, shown = draft.pieces[0].hit.row, mask(draft.text)
            self.is_mismeasured |= shown != draft.text and not self._measures_masked
            lines.append(draft.written(shown))
            warning = draft.caution or draft.reservation
            self.finished.append(Passage(row.path, draft.line, row.title, draft.text, warning, score))
            self._page.citations[draft.number] = replace(
                self._page.citations[draft.number],
                text=f"{draft.title}\n{draft.text}".strip(),
                caution=draft.caution,
                reservation=draft.reservation,
                links=[address for piece in draft.pieces for address in piece.addresses],
            )
        self._page.lines[ContextSection.PASSAGES] = lines


def _reservation_of(pieces: list[Piece]) -> str | None:
    """One unticked box doesn't put a whole list in doubt, and it shows what it is."""
    reserved = [piece.reservation for piece in pieces if piece.reservation]
    return next((own for own in reserved if own != NOT_POLICY or len(reserved) == len(pieces)), None)


def _shortened(title: str) -> str:
    """A long title loses its middle, since the nearest heading says most."""
    outer, _, nearest = title.rpartition(" > ")
    if len(title) <= _LONGEST_TITLE or not outer:
        return cut(title, _LONGEST_TITLE)
    nearest = cut(nearest, _LONGEST_TITLE // 2)
    return f"{cut(outer, _LONGEST_TITLE - len(nearest))} > {nearest}"
