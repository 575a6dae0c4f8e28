"""Ranks the pieces of the candidate fragments by their words, and in a semantic store by their meaning too."""

import math
from collections.abc import Sequence
from operator import or_
from typing import NamedTuple

from riverbank.judge.local.reading import passage, read_with
from riverbank.read.reader import Reader
from riverbank.results.knowledge import Fact
from riverbank.retrieve.candidates import Hit, find_fragments
from riverbank.retrieve.question import Question
from riverbank.retrieve.statements.overlap import Overlap
from riverbank.retrieve.statements.pieces import Piece, read_pieces
from riverbank.retrieve.statements.premises import as_premise
from riverbank.retrieve.statements.weights import tiers
from riverbank.semantic.models import RERANKING_MODEL
from riverbank.text.stems import plain_words
from riverbank.text.words.questions import REMEDIES

# In characters, and in words.
_LONGEST_PIECE, _PART = 1500, 45
_RERANKED, _ABOUT = 12, 0.5
# About the middle and the spread of the scores of the pieces that are shown.
_MIDDLING, _SPREAD = 5.0, 3.0


class Ranking(NamedTuple):
    """`pieces` has the best first. Each of `outlines` has the members of a list that the question may ask for."""

    hits: list[Hit]
    pieces: list[Piece]
    overlap: Overlap
    outlines: Sequence[list[Piece]] = ()
    asks_for_a_list: bool = False


def rank(reader: Reader, question: Question, leads: Sequence[Fact] = (), *, hops: bool = True) -> Ranking:
    """`leads` are the facts reached by following the question's relations. `hops` go on to the pages of names found."""
    nearness, tier = None, tiers().words
    if reader.is_semantic:
        from riverbank.retrieve.statements.by_meaning import Nearness

        nearness, tier = Nearness(reader, question.text), tiers().semantic
    hits = find_fragments(reader, question, leads, nearness.fragments if nearness else (), hops=hops)
    pieces, overlap = read_pieces(reader, hits), Overlap(question)
    for piece in (one for one in pieces if len(one.text) > _LONGEST_PIECE):
        piece.text, piece.statement = _best_part(piece.text, overlap), None
    by_words = overlap.features(pieces)
    every = map(or_, by_words, nearness.features(pieces)) if nearness else by_words
    for piece, features in zip(pieces, every, strict=True):
        piece.features, piece.score = features, tier.screen.score(features)
    pieces.sort(key=_order)
    if tier.rerank and pieces:
        texts = [passage(as_premise(piece)._replace(items=())) for piece in pieces[:_RERANKED]]
        scores = read_with(RERANKING_MODEL, question.text, texts)
        for at, piece in enumerate(pieces):
            piece.features |= {"screen": piece.score, "reranker": scores[at] if at < len(scores) else min(scores)}
            piece.score = tier.rerank.score(piece.features)
        pieces.sort(key=_order)
    if question.wants_a_remedy and pieces:
        _put_remedy_first(pieces, overlap)
    return Ranking(hits, pieces, overlap)


def relevance(piece: Piece) -> float:
    """Its score on a scale from 0 to 1."""
    return round(1 / (1 + math.exp((_MIDDLING - piece.score) / _SPREAD)), 3)


def _put_remedy_first(pieces: list[Piece], overlap: Overlap) -> None:
    """A runbook's remedy seldom repeats the symptoms. It comes first if the question is about the page's title."""
    titles = {one.hit.row.source: one.hit.row.title.partition(" > ")[0] for one in pieces[:_RERANKED]}
    source = max(titles, key=lambda one: overlap.share(overlap.match(titles[one]).loose))
    if overlap.share(overlap.match(titles[source]).loose) > _ABOUT:
        own = (one for one in pieces if one.hit.row.source == source)
        remedy = [one for one in own if not REMEDIES.isdisjoint(plain_words(one.hit.row.title.partition(" > ")[2]))]
        top = pieces[0].score
        for at, piece in enumerate(sorted(remedy, key=lambda one: (one.start, one.place))[:_RERANKED]):
            piece.score = top + 3 / (1 + at)
        pieces.sort(key=_order)


def _best_part(text: str, overlap: Overlap) -> str:
    """The stretch of an overlong piece with most of the question. Being only a part, it is no statement."""
    words = text.split(" ")
    parts = (" ".join(words[at : at + _PART]) for at in range(0, len(words), _PART // 3))
    best = max(parts, key=lambda one: overlap.share(overlap.match(one).loose))[:_LONGEST_PIECE]
    return "…" * (not text.startswith(best)) + best + "…" * (not text.endswith(best))


def _order(piece: Piece) -> tuple[float, str, int]:
    return -piece.score, piece.hit.row.path, piece.start
