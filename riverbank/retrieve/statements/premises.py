"""Chooses the ranked pieces that a judge reads, and gives them to it as premises."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from riverbank.judge.interface import MOST_ITEMS, Premise, Query
from riverbank.judge.llm.excerpts import PageNote, page_name
from riverbank.model.statements import Form, ScopedText
from riverbank.retrieve.question import Question
from riverbank.retrieve.statements.pieces import Piece

# A name in this share of the fragments is the company or the product, which most sentences call "we" or leave out.
_EVERYWHERE, _FEWEST = 0.08, 4
# A sentence's neighbours are read with it if it is among this many of the best.
_WITH_NEIGHBOURS = 6


class Selection(NamedTuple):
    """Each piece has the premise at its index."""

    pieces: list[Piece]
    premises: list[Premise]


def select(ranked: Iterable[Piece], reach: int, is_allowed: Callable[[Piece], bool]) -> Selection:
    """The best pieces first, and then those that complete them or stand beside them."""
    best: dict[Piece, None] = {}
    around: dict[Piece, None] = {}
    for piece in filter(is_allowed, ranked):
        if reach <= 0:
            break
        beside = (piece.before, piece.after) if len(best) < _WITH_NEIGHBOURS else ()
        group = filter(None, (piece, piece.antecedent, *islice(piece.introduced(), MOST_ITEMS), *beside))
        new = [
            other for other in dict.fromkeys(group) if other not in best and other not in around and is_allowed(other)
        ]
        reach -= sum(len(other.text) for other in new) if len(best) >= _WITH_NEIGHBOURS else len(piece.text)
        best[piece] = None
        around |= dict.fromkeys(new)
    pieces = list(best | around)
    return Selection(pieces, [as_premise(piece, is_allowed) for piece in pieces])


def as_premise(piece: Piece, is_allowed: Callable[[Piece], bool] = lambda _: True) -> Premise:
    row, scope, before = piece.hit.row, piece.scope, piece.antecedent
    # An untitled page's file name says what it is about, and its fragments' titles start with that.
    title, *headings = row.title.split(" > ")
    scope = scope._replace(title=scope.title or title, headings=scope.headings or tuple(headings))
    return Premise(
        ScopedText(piece.text, scope, piece.form or Form.SENTENCE),
        page=_page_of(piece),
        place=piece.start,
        antecedent=before.text if before and is_allowed(before) else "",
        items=tuple(item.text for item in islice(filter(is_allowed, piece.introduced()), MOST_ITEMS + 1)),
        relevance=piece.features.get("reranker"),
    )


def _page_of(piece: Piece) -> str:
    """What git and CODEOWNERS say of a page is left out, as it changes while the page says the same."""
    row = piece.hit.row
    date = row.date if row.date_is_stated else None
    owner = None if row.has_code_owner or row.owner == row.committer else row.owner
    url = row.url if row.url != row.commit_url else None
    return page_name(row.path, PageNote(row.standing, row.edition, date, bool(row.as_of), owner, url))


def as_query(question: Question) -> Query:
    whole = sum(question.topic_weights.values())
    return Query(
        text=question.text,
        wanted=question.wanted,
        shares={stem: weight / whole for stem, weight in question.topic_weights.items()},
        spellings=question.spellings,
        synonyms=question.synonyms,
        names=[name for name, is_everywhere in _names(question) if not is_everywhere],
        familiar={stem for stem in question.weights if question.counts[stem]},
        is_of_the_past=question.is_of_the_past,
        wants_a_remedy=question.wants_a_remedy,
        conversation=[*map(str, question.history), question.as_asked] if question.history else (),
    )


def names_everywhere(question: Question) -> set[str]:
    return {stem for name, is_everywhere in _names(question) if is_everywhere for stem in name}


def _names(question: Question) -> Iterator[tuple[set[str], bool]]:
    common = max(_FEWEST, _EVERYWHERE * question.fragments)
    for name in question.proper_names:
        stems = question.stems(name.place).intersection(question.weights)
        yield stems, all(question.counts[stem] >= common for stem in stems)
