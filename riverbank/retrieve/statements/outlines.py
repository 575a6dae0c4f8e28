"""Finds the members of what a list or overview question asks for: a heading's subsections, or a list's items."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from riverbank.model.statements import Form
from riverbank.read.reader import Reader
from riverbank.retrieve.candidates import read_fragments
from riverbank.retrieve.question import Question
from riverbank.retrieve.statements.pieces import Piece, read_pieces
from riverbank.retrieve.statements.ranking import Ranking
from riverbank.text.lemmas import ends_in_s
from riverbank.text.stems import STOP_WORDS
from riverbank.text.words.questions import LISTING, OVERVIEW, PLURAL_ASKED

Path = tuple[str, ...]

# Lists are sought around this many of the best pieces, and so many are given.
_ANCHORS, _MOST_LISTS = 12, 2
_MOST_SECTIONS = 60


def asks_for_a_list(question: Question) -> bool:
    text = question.text.lower()
    if re.search(LISTING, text) or re.search(OVERVIEW, text):
        return True
    asked = re.search(PLURAL_ASKED, text)
    return bool(asked) and any(ends_in_s(word) and word not in STOP_WORDS for word in asked[1].split())


def with_outlines(reader: Reader, question: Question, ranking: Ranking) -> Ranking:
    """Adds the lists that fit the question best, and reads the subsections that the search has not found."""
    if not (ranking.pieces and asks_for_a_list(question)):
        return ranking
    overlap, best = ranking.overlap, ranking.pieces[:_ANCHORS]
    sections: dict[int, list[tuple[Path, int]]] = defaultdict(list)
    for source, fragment, title in reader.session.search.sections_of(ids={piece.hit.row.source for piece in best}):
        sections[source].append((tuple(title.split(" > ")), fragment))
    hits, pieces = {hit.row.id: hit for hit in ranking.hits}, list(ranking.pieces)
    of_fragment: dict[int, list[Piece]] = defaultdict(list)
    for piece in sorted(pieces, key=lambda piece: piece.place):
        of_fragment[piece.hit.row.id].append(piece)

    def worth(anchor: Piece, labels: Path) -> float:
        mask = overlap.match(" ".join(labels)).loose
        nearest = overlap.match(labels[-1])
        if not nearest.loose & overlap.strong:
            return -99
        return anchor.score + W1 * overlap.share(mask) + W2 * overlap.covered(labels[-1])

    lists: dict[tuple[Piece, ...] | tuple[tuple[int, ...], ...], float] = {}
    for anchor in best:
        path = tuple(anchor.hit.row.title.split(" > "))
        for labels, members in _lists_beside(anchor, path, of_fragment[anchor.hit.row.id]):
            lists[members] = max(lists.get(members, -99), worth(anchor, labels))
        for depth in range(1, len(path) + 1):
            if len(children := _children(path[:depth], sections[anchor.hit.row.source])) > 1:
                labels = (*path[:-1], f"{path[-1]} {anchor.text}") if depth == len(path) and not anchor.place else path[:depth]
                lists[children] = max(lists.get(children, -99), worth(anchor, labels), worth(anchor, path[:depth]))
    chosen = [own for own in sorted(lists, key=lists.__getitem__, reverse=True)[:_MOST_LISTS] if lists[own] > -99]
    wanted = {own for members in chosen for member in members if isinstance(member, tuple) for own in member}
    new = read_fragments(reader, question, wanted - hits.keys())
    for piece in read_pieces(reader, new):
        piece.score = pieces[-1].score
        pieces.append(piece)
        of_fragment[piece.hit.row.id].append(piece)
    outlines = [
        list(filter(None, (own if isinstance(own, Piece) else next(chain(*map(of_fragment.__getitem__, own)), None) for own in members)))
        for members in chosen
    ]
    return Ranking([*ranking.hits, *new], pieces, overlap, outlines)


W1, W2 = 4, 3


def _children(parent: Path, sections: list[tuple[Path, int]]) -> tuple[tuple[int, ...], ...]:
    """For each heading just below the parent, its first fragments. The very first may have nothing but the heading."""
    below: dict[str, list[int]] = defaultdict(list)
    for path, fragment in sections:
        if len(path) > len(parent) and path[: len(parent)] == parent:
            below[path[len(parent)]].append(fragment)
    return tuple(tuple(own[:2]) for own in below.values())[:_MOST_SECTIONS]


def _lists_beside(anchor: Piece, path: Path, pieces: list[Piece]) -> Iterator[tuple[Path, tuple[Piece, ...]]]:
    """The lists and tables of its fragment, each with its labels. An item is given by its first sentence."""
    lists: dict[Path, list[Piece]] = defaultdict(list)
    for piece in pieces:
        if piece.form is Form.ROW or (piece.form is Form.ITEM and piece.opening.strip()):
            lists[(*piece.scope.headings[len(path) - 1 :], *piece.scope.lead_ins, piece.scope.columns)].append(piece)
    for own, members in lists.items():
        if len(members) > 1:
            label = " ".join(own).strip()
            yield (*path[:-1], f"{path[-1]} {label}"), tuple(members)
            yield path, tuple(members)
