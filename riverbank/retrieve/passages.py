"""Chooses the order in which ranked pieces are added to a context, and writes them as its passages."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, chain, islice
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
from riverbank.retrieve.statements.ranking import Ranking, relevance
from riverbank.retrieve.token_budget import ContextSection, ContextText, NoRoomError, quoted

# A piece that scores this far below the best opens no passage, and only fills out one that is already open.
_FAR_BELOW, _FAR_BELOW_AN_ANSWER = 9.0, 6.0
_LONGEST_TITLE = 120
_FIRST, _ON_THE_WAY, _INTRODUCED, _BETWEEN_LISTS = 2, 5, 3, 3


def in_order_of_need(found: Retrieved, search: Ranking) -> Iterator[list[Piece]]:
    """Yields groups of one search's pieces, each of which must be shown together or not at all."""
    # Front matter is shown only where it is what the question is about.
    ranked = [one for one in search.pieces if one.form is not Form.FIELD or one in found.by_statements.pieces]
    is_answered = found.answering.parts or found.by_statements.fit is Fit.SURE
    near = [
        one for one in ranked if one.score > ranked[0].score - (_FAR_BELOW_AN_ANSWER if is_answered else _FAR_BELOW)
    ]
    opened = {one.hit.row.id for one in near}
    rest = (one for one in ranked[len(near) :] if one.hit.row.id in opened or found.is_narrowed)
    members = chain(*search.outlines[:1], near[:_BETWEEN_LISTS], *search.outlines[1:]) if search.outlines else ()
    answer = found.by_statements.pieces
    first = answer[:1] if search.outlines and not is_answered else answer
    for piece in chain(first, _on_the_way(found, ranked), members, answer, near, rest):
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
        self._keys: set[tuple[int, int]] = set()

    def has(self, piece: Piece) -> bool:
        return piece.key in self._keys

    def number_of(self, piece: Piece) -> int:
        return self.shown[piece.hit.row.id].number

    def add(self, pieces: list[Piece], cautions: list[str], spare: int) -> None:
        """Adds pieces of one fragment. If fewer than `spare` bytes are left, the caller must roll the page back."""
        page, row = self._page, pieces[0].hit.row
        known, best = self.shown.get(row.id), max(pieces, key=lambda piece: piece.score)
        line, score = (known.passage.line, known.passage.score) if known else (best.line, 0)
        if known:
            pieces, cautions = [*known.pieces, *pieces], [*cautions, known.passage.caution or ""]
        caution = next((one for one in (REJECTED, DISPUTED) if one in cautions), None)
        reservations = [piece.reservation for piece in pieces]
        # One unticked box doesn't put a whole list in doubt, and it shows what it is.
        reservation = next((own for own in reservations if own and (own != NOT_POLICY or all(reservations))), None)
        passage = Passage(
            row.path, line, row.title, excerpt(pieces), caution or reservation, max(score, relevance(best))
        )
        stale = row.date is not None and is_stale(row.date, row.stale_days)
        title = _shortened(row.title) if any(map(str.isalpha, row.title)) else ""
        text, about = (
            f"{title}\n{passage.text}".strip(),
            (Standing(row.standing), row.edition, row.date, row.owner, row.url),
        )
        links = [address for piece in pieces for address in piece.addresses]
        cited = Citation(0, "passage", row.path, line, text, [], caution, stale, row.iri, *about, reservation, links)
        notes = ", ".join(filter(None, (row.edition and f"edition {quoted(row.edition)}", row.date, "stale" * stale)))
        number = page.cite(cited, f" ({notes})" if notes else "", key=f"passage {row.id} ")
        written = "".join((
            f"- {f'(caution: {passage.caution}) ' * bool(passage.caution)}{f'{quoted(title)}: ' * bool(title)}",
            f"{quoted(passage.text, len(passage.text))} [{number}]",
        ))  # fmt: skip
        if known:
            page.rewrite(ContextSection.PASSAGES, known.place, written)
        place = known.place if known else page.write(ContextSection.PASSAGES, written)
        if page.room < spare:
            raise NoRoomError
        self.shown[row.id] = ShownPassage(passage, pieces, place, number)
        self._keys.update(piece.key for piece in pieces)

    def sort(self, first: list[int]) -> None:
        """Puts the passages of these fragments first, in this order. Nothing may be added afterwards.

        A passage that comes before another scores no less, so that sorting by score keeps the order.
        """
        order = list(dict.fromkeys((*(one for one in first if one in self.shown), *self.shown)))
        scores = accumulate((self.shown[one].passage.score for one in reversed(order)), max)
        self.shown = {
            one: self.shown[one]._replace(passage=replace(self.shown[one].passage, score=score))
            for one, score in zip(order, reversed(list(scores)), strict=True)
        }
        lines = self._page.lines[ContextSection.PASSAGES]
        lines[:] = [lines[one.place] for one in self.shown.values()]


def _shortened(title: str) -> str:
    """A long title loses its middle, since the nearest heading says most."""
    outer, _, nearest = title.rpartition(" > ")
    if len(title) <= _LONGEST_TITLE or not outer:
        return cut(title, _LONGEST_TITLE)
    nearest = cut(nearest, _LONGEST_TITLE // 2)
    return f"{cut(outer, _LONGEST_TITLE - len(nearest))} > {nearest}"
