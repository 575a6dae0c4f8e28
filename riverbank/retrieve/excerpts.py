"""Joins some pieces of a fragment into an excerpt, with the labels that they stand under."""

from collections.abc import Collection
from functools import lru_cache

from riverbank.model.statements import Scope
from riverbank.retrieve.statements.pieces import Piece

GAP = " …"


def excerpt(pieces: Collection[Piece]) -> str:
    """The pieces must be of one fragment. An ellipsis stands for what is left out between them."""
    text, last = "", None
    for piece in sorted(pieces, key=lambda one: one.place):
        is_next = last is not None and last.place + 1 == piece.place
        if last and last.is_code and not (is_next and piece.is_code):
            text += "\n```"
        text += GAP * bool(last and not is_next)
        labels = "".join(f"\n{one}" for one in _labels(piece.scope, piece.hit.row.title) if one.rstrip(":") not in text)
        if piece.is_code:
            text += "\n```" * (not (is_next and last and last.is_code)) + f"\n{piece.text}"
        else:
            is_a_new_line = piece.opening == " " and (labels or (last and last.is_code))
            text += labels + ("\n" if is_a_new_line else piece.opening) + piece.text
            text += "".join(f" <{address}>" for address in piece.addresses)
        last = piece
    return (text + "\n```" * bool(last and last.is_code)).strip()


@lru_cache(maxsize=4096)
def _labels(scope: Scope, title: str) -> tuple[str, ...]:
    """The parts of a scope that its fragment's title lacks."""
    return (
        *(f"{one}:" for one in scope.headings[-1:] if one.replace("`", "") not in title.replace("`", "")),
        *(one if one.endswith(".") else f"{one}:" for one in scope.lead_ins),
        *filter(None, [scope.columns]),
    )


def cut(text: str, longest: int) -> str:
    """Truncates at a nearby space if there is one, so that a number is not cut into a different number."""
    if len(text) <= longest:
        return text
    kept = text[: max(1, longest - 1)]
    whole_words = kept.rpartition(" ")[0]
    return (whole_words if 2 * len(whole_words) > longest else kept).rstrip() + "…"
