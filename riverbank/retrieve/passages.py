"""Chooses the order in which ranked pieces are added to a context, and writes them as its passages."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from riverbank.judge.interface import Fit
from riverbank.model.metadata import Standing
from riverbank.model.statements import Form
from riverbank.read.focus import NOT_POLICY
from riverbank.read.reader import is_stale
from riverbank.results.contexts import Citation, Passage
from riverbank.retrieve.cautions import DISPUTED, REJECTED
from riverbank.retrieve.excerpts import cut, excerpt
from riverbank.retrieve.retrieval import Retrieved
from riverbank.retrieve.statements.pieces import Piece
from riverbank.retrieve.token_budget import ContextSection, ContextText, NoRoomError, quoted

# A piece that scores this far below the best opens no passage, and only fills out one that is already open.
_FAR_BELOW, _FAR_BELOW_AN_ANSWER = 9.0, 6.0
_FIRST, _ON_THE_WAY, _INTRODUCED = 2, 5, 3


def in_order_of_need(found: Retrieved) -> Iterator[list[Piece]]:
    """Yields groups of pieces, each of which must be shown together or not at all."""
    ranked = found.ranking.pieces
    # Front matter is shown only where it is what the question is about.
    ranked = [one for one in ranked if one.form is not Form.FIELD or one in found.by_statements.pieces]
    is_answered = found.answering.parts or found.by_statements.fit is Fit.SURE
    near = [
        one for one in ranked if one.score > ranked[0].score - (_FAR_BELOW_AN_ANSWER if is_answered else _FAR_BELOW)
    ]
    opened = {one.hit.row.id for one in near}
    rest = (one for one in ranked[len(near) :] if one.hit.row.id in opened or found.is_narrowed)
    for piece in (*found.by_statements.pieces, *_on_the_way(found, ranked), *near, *rest):
        is_a_label = piece.statement is None and piece.text.endswith(":") and not piece.is_code
        if not is_a_label or piece.after:
            introduced = list(islice(piece.introduced(), _INTRODUCED))
            group = [*filter(None, [piece.antecedent]), piece, *introduced[:1]]
            yield from (group, *([one] for one in introduced[1:]), *([[piece]] * (len(group) > 1 and not is_a_label)))


def _on_the_way(found: Retrieved, ranked: list[Piece]) -> Iterator[Piece]:
    """For a question that follows relations from a name, the pieces that lead from one fragment to the next."""
    if found.follows_relations:
        for hit in found.on_the_way[:_ON_THE_WAY]:
            own = [one for one in ranked if one.hit is hit]
            yield from [one for one in own if any(name in one.text for name in hit.bridges)][:1] or own[:1]
        yield from ranked[:_FIRST]


class ShownPassage(NamedTuple):
    """`place` is its line's index in the context's section, and `number` is its citation's."""

    passage: Passage
    pieces: list[Piece]
    place: int
    number: int


class Passages:
    """A context's passages, by fragment id. Each grows as pieces are added to it."""

    def __init__(self, page: ContextText) -> None:
        self._page = page
        self.shown: dict[int, ShownPassage] = {}

    def has(self, piece: Piece) -> bool:
        return piece.hit.row.id in self.shown and piece in self.shown[piece.hit.row.id].pieces

    def number_of(self, piece: Piece) -> int:
        return self.shown[piece.hit.row.id].number

    def add(self, pieces: list[Piece], cautions: list[str], spare: int) -> None:
        """Adds pieces of one fragment. If fewer than `spare` bytes are left, the caller must roll the page back."""
        page, row = self._page, pieces[0].hit.row
        known = self.shown.get(row.id)
        if known:
            pieces, cautions = [*known.pieces, *pieces], [*cautions, known.passage.caution or ""]
        caution = next((one for one in (REJECTED, DISPUTED) if one in cautions), None)
        reservations = [piece.reservation for piece in pieces]
        # One unticked box doesn't put a whole list in doubt, and it shows what it is.
        reservation = next((own for own in reservations if own and (own != NOT_POLICY or all(reservations))), None)
        passage = Passage(row.path, row.line, row.title, excerpt(pieces), caution or reservation)
        stale = row.date is not None and is_stale(row.date, row.stale_days)
        title = cut(row.title, 120) if any(map(str.isalpha, row.title)) else ""
        text, about = (
            f"{title}\n{passage.text}".strip(),
            (Standing(row.standing), row.edition, row.date, row.owner, row.url),
        )
        cited = Citation(0, "passage", row.path, row.line, text, [], caution, stale, row.iri, *about, reservation)
        notes = ", ".join(filter(None, (row.edition and f"edition {quoted(row.edition)}", row.date, "stale" * stale)))
        number = page.cite(cited, f" ({notes})" if notes else "", key=f"passage {row.id} ")
        line = "".join((
            f"- {f'(caution: {passage.caution}) ' * bool(passage.caution)}{f'{quoted(title)}: ' * bool(title)}",
            f"{quoted(passage.text, len(passage.text))} [{number}]",
        ))  # fmt: skip
        if known:
            page.rewrite(ContextSection.PASSAGES, known.place, line)
        place = known.place if known else page.write(ContextSection.PASSAGES, line)
        if page.room < spare:
            raise NoRoomError
        self.shown[row.id] = ShownPassage(passage, pieces, place, number)

    def sort(self, first: list[int]) -> None:
        """Puts the passages of these fragments first, in this order. Nothing may be added afterwards."""
        order = dict.fromkeys((*(one for one in first if one in self.shown), *self.shown))
        self.shown = {one: self.shown[one] for one in order}
        lines = self._page.lines[ContextSection.PASSAGES]
        lines[:] = [lines[one.place] for one in self.shown.values()]
