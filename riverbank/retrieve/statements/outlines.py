"""Finds the members of what a list or overview question asks for: a heading's subsections, or a list's items."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from riverbank.model.statements import Scope
from riverbank.read.reader import Reader
from riverbank.retrieve.candidates import read_fragments
from riverbank.retrieve.question import Question
from riverbank.retrieve.statements.overlap import Overlap
from riverbank.retrieve.statements.pieces import Piece, read_pieces
from riverbank.retrieve.statements.ranking import Ranking
from riverbank.text.lemmas import ends_in_s
from riverbank.text.stems import STOP_WORDS
from riverbank.text.words.questions import LISTING, OVERVIEW, PLURAL_ASKED, AnswerType

Labels = tuple[str, ...]

# Lists are sought around this many of the best fragments, and so many are given.
_ANCHORS, _NEAREST_ANCHORS, _BEST_ANCHORS, _MOST_LISTS = 12, 5, 3, 3
_OPEN_ENDED = (AnswerType.ANYTHING, AnswerType.AGENT, AnswerType.MANNER)
# What a list gains over its best piece's score if its labels have all the question, and its own label nothing else.
_FOR_THE_QUESTION, _FOR_ITS_LABEL = 7, 3
# What it loses for each level of headings between its members and that piece.
_FOR_A_LEVEL = 1
# More subsections than this are not read. It is more than a context has room for.
_MOST_SECTIONS = 100


class _Members(NamedTuple):
    """Items or rows, or else subsections. A subsection has its first fragments, as one may have only the heading."""

    items: tuple[Piece, ...] = ()
    sections: tuple[tuple[int, ...], ...] = ()


def _asks_for_a_list(question: Question) -> bool:
    text = question.as_asked.lower()
    if re.search(LISTING, text) or re.search(OVERVIEW, text):
        return True
    asked = re.search(PLURAL_ASKED, text)
    return asked is not None and any(ends_in_s(word) and word not in STOP_WORDS for word in asked[1].split())


def with_outlines(reader: Reader, question: Question, ranking: Ranking) -> Ranking:
    """Adds the lists that fit the question best, and reads the subsections that the search has not found.

    Many a question that a list answers doesn't say so, as "Who counts as a dependant?". That gets only the lists in
    its best fragments.
    """
    is_asked_for = _asks_for_a_list(question)
    if not (ranking.pieces and (is_asked_for or question.wanted in _OPEN_ENDED)):
        return ranking
    of_fragment: dict[int, list[Piece]] = defaultdict(list)
    for piece in ranking.pieces:
        of_fragment[piece.hit.row.id].append(piece)
    anchors = list(of_fragment.values())[: _ANCHORS if is_asked_for else _NEAREST_ANCHORS]
    sources = {pieces[0].hit.row.source for pieces in anchors}
    chosen = _best_lists(
        ranking.overlap, anchors, reader.session.search.sections_of(ids=sources) if is_asked_for else []
    )
    wanted = {fragment for members in chosen for section in members.sections for fragment in section}
    hits = read_fragments(reader, question, wanted.difference(hit.row.id for hit in ranking.hits))
    for piece in (pieces := read_pieces(reader, hits)):
        piece.score = ranking.pieces[-1].score
        of_fragment[piece.hit.row.id].append(piece)

    def first_of(section: tuple[int, ...]) -> list[Piece]:
        return sorted(chain(*map(of_fragment.__getitem__, section)), key=lambda piece: piece.start)[:1]

    outlines = [[*members.items, *chain(*map(first_of, members.sections))] for members in chosen]
    every = [*ranking.hits, *hits], [*ranking.pieces, *pieces]
    return Ranking(*every, ranking.overlap, list(filter(None, outlines)), is_asked_for)


def _best_lists(overlap: Overlap, fragments: list[list[Piece]], titles: list[tuple[int, int, str]]) -> list[_Members]:
    """Fragments and pieces come best first. Only in the best can a list's label lack the question's words."""
    sections: dict[int, list[tuple[Labels, int]]] = defaultdict(list)
    for source, fragment, title in titles:
        sections[source].append((tuple(title.split(" > ")), fragment))
    worth: dict[_Members, float] = {}
    for rank, pieces in enumerate(fragments):
        best = pieces[0]
        for labels, members in chain(_lists_in(pieces), _sections_around(best, sections[best.hit.row.source])):
            is_apt = (members.items and rank < _BEST_ANCHORS) or overlap.match(labels[-1]).loose & overlap.strong
            if is_apt and len(members.items or members.sections) > 1:
                share = overlap.share(overlap.match(" ".join(labels)).loose)
                score = best.score + _FOR_THE_QUESTION * share + _FOR_ITS_LABEL * overlap.covered(labels[-1])
                score -= _FOR_A_LEVEL * (best.hit.row.title.count(" > ") + 1 - len(labels) + bool(members.sections))
                worth[members] = max(worth.get(members, score), score)
    return sorted(worth, key=lambda members: -worth[members])[:_MOST_LISTS]


def _lists_in(pieces: list[Piece]) -> Iterator[tuple[Labels, _Members]]:
    """A fragment's lists and tables, each under its heading and its lead-in. An item is given by its first sentence."""
    *outer, heading = pieces[0].hit.row.title.split(" > ")
    lists: dict[str, list[Piece]] = defaultdict(list)
    scope = Scope()
    for piece in sorted(pieces, key=lambda piece: piece.place):
        scope = piece.scope if piece.statement else scope
        if piece.is_a_member:
            lists[" ".join((*scope.headings[len(outer) :], *scope.lead_ins, scope.columns))].append(piece)
    for lead_in, items in lists.items():
        yield from (((*outer, label), _Members(tuple(items))) for label in (heading, f"{heading} {lead_in}"))


def _sections_around(piece: Piece, sections: list[tuple[Labels, int]]) -> Iterator[tuple[Labels, _Members]]:
    """The subsections of each heading above the piece. A section's first sentence may say what its own are."""
    own = tuple(piece.hit.row.title.split(" > "))
    for depth in range(1, len(own) + 1):
        below: dict[str, list[int]] = defaultdict(list)
        for labels, fragment in sections:
            if len(labels) > depth and labels[:depth] == own[:depth]:
                below[labels[depth]].append(fragment)
        members = _Members(sections=tuple(tuple(fragments[:2]) for fragments in below.values())[:_MOST_SECTIONS])
        yield own[:depth], members
        if depth == len(own) and not piece.place:
            yield (*own[:-1], f"{own[-1]} {piece.text}"), members
