"""Measures how much of a question's wording a piece has, itself or in the text around it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from math import log1p
from typing import NamedTuple

from riverbank.judge.words.answer_types import has_a_sign
from riverbank.model.statements import Form, Scope
from riverbank.retrieve.question import Question
from riverbank.retrieve.statements.pieces import Piece
from riverbank.text.stems import terms_of_text
from riverbank.text.synonyms import WEAK

Features = dict[str, float]
# Sets of the question's stems are bit masks, since a search compares hundreds of them.
Mask = int

# For ranking, a rare word counts for less than its IDF says, and a long question's words for more than their shares.
_FLATTENED, _NORMALISED = 0.65, 0.6
_TINY = 4


class _Match(NamedTuple):
    """The stems that a text has, and those that it has or has another word for."""

    exact: Mask
    loose: Mask


_NO_MATCH = _Match(0, 0)


class _Shares(dict[Mask, float]):
    def __init__(self, weights: list[float]) -> None:
        self._weights = weights

    def __missing__(self, mask: Mask) -> float:
        return self.setdefault(mask, sum(weight for bit, weight in enumerate(self._weights) if mask >> bit & 1))


class Overlap:
    def __init__(self, question: Question) -> None:
        self._question = question
        self.stems = list(question.weights)
        weights = question.topic_weights.values()
        self._shares = _Shares([one / sum(weights) for one in weights])
        flat = [one**_FLATTENED for one in weights]
        self._worth = _Shares([one / sum(flat) * len(flat) ** (1 - _NORMALISED) for one in flat])
        self.strong = self.mask_of(one for one in self.stems if one not in WEAK)
        self._exact: dict[str, Mask] = {}
        self._loose: dict[str, Mask] = {}
        for bit, one in enumerate(self.stems):
            for word in (one, *question.spellings.get(one, ())):
                self._exact[word] = self._exact.get(word, 0) | 1 << bit
                self._loose[word] = self._loose.get(word, 0) | 1 << bit
            for word in (*question.synonyms.get(one, ()), *question.associations.get(one, ())):
                self._loose[word] = self._loose.get(word, 0) | 1 << bit
        self._wanted = frozenset(self._loose)
        self._matches: dict[str, _Match] = {}

    def mask_of(self, stems: Iterable[str]) -> Mask:
        wanted = set(stems)
        return sum(1 << bit for bit, one in enumerate(self.stems) if one in wanted)

    def share(self, mask: Mask) -> float:
        """The share of the question's weight that the stems have."""
        return self._shares[mask]

    def match(self, text: str) -> _Match:
        if text not in self._matches:
            exact = loose = 0
            for word in terms_of_text(text) & self._wanted:
                exact, loose = exact | self._exact.get(word, 0), loose | self._loose[word]
            self._matches[text] = _Match(exact, loose) if loose else _NO_MATCH
        return self._matches[text]

    def covered(self, label: str) -> float:
        """The share of a label's words that the question has."""
        return min(1, self.match(label).loose.bit_count() / (len(terms_of_text(label)) or 1))

    def in_place(self, piece: Piece) -> _Match:
        """The match of the piece as a reader takes it: with its scope and its antecedent."""
        own, scope = self.match(piece.text), self.match(scope_text(piece))
        before = self.match(one.text) if (one := piece.antecedent) else own
        return _Match(own.exact | scope.exact | before.exact, own.loose | scope.loose | before.loose)

    def features(self, pieces: list[Piece]) -> list[Features]:
        """The pieces must be in the order of their fragments."""
        share, wanted = self._worth, self._question.wanted
        of_type, top = f"type {wanted.name.lower()}", max((one.hit.row.score for one in pieces), default=0) or 1
        # A sentence that has the earlier turns' words itself is more likely their answer than this one's.
        earlier = self.mask_of(self._question.background if self._question.history else ())
        own = [self.match(piece.text) for piece in pieces]
        runs = [list(run) for _, run in groupby(range(len(pieces)), lambda at: (id(pieces[at].hit), pieces[at].scope))]
        scopes = [self.match(scope_text(pieces[run[0]])) for run in runs]
        whole: dict[int, Mask] = defaultdict(int)
        for run, (_, mask) in zip(runs, scopes, strict=True):
            for at in run:
                mask |= own[at].loose
            whole[pieces[run[0]].hit.row.source] |= mask
        found = []
        for run, scope in zip(runs, scopes, strict=True):
            shared = self._of_scope(pieces[run[0]], whole, top)
            for at in run:
                piece, (exact, loose) = pieces[at], own[at]
                antecedent = own[at - 1] if piece.antecedent else scope
                in_place = loose | scope.loose | antecedent.loose
                found.append(
                    {
                        **shared,
                        "own": share[loose & ~earlier],
                        "in place": share[exact | scope.exact | antecedent.exact],
                        "with the one before": share[in_place | own[at - 1].loose if piece.before else in_place],
                        "with the one after": share[in_place | own[at + 1].loose if piece.after else in_place],
                        "tiny": len(terms_of_text(piece.text)) < _TINY,
                        "first": piece.before is None,
                        "code": piece.is_code,
                        "other text": not (piece.statement or piece.is_code),
                        "field": piece.form is Form.FIELD,
                        "leads on": piece.text[-1] == ":",
                        of_type: has_a_sign(wanted, piece.text),
                    }
                )
        return found

    def _of_scope(self, piece: Piece, whole: dict[int, Mask], top: float) -> Features:
        """`whole` has the stems in each source, and `top` is the best fragment's BM25."""
        row, scope = piece.hit.row, scope_text(piece)
        label = _nearest_label(piece.scope) if piece.statement else row.title.rpartition(" > ")[2]
        return {
            "page": self._worth[whole[row.source]],
            "scope": self._worth[self.match(scope).loose],
            "label": self.covered(label),
            "fragment's length": log1p(len(row.text)),
            "bm25": row.score / top,
            "names and hops": piece.hit.score,
        }


def _nearest_label(scope: Scope) -> str:
    return (scope.lead_ins or scope.headings or (scope.title,))[-1]


def scope_text(piece: Piece) -> str:
    """An untitled page's file name says what it is about, and its fragments' titles start with that."""
    return _with_title(piece.scope, piece.hit.row.title)


@lru_cache(maxsize=4096)
def _with_title(scope: Scope, title: str) -> str:
    return " > ".join(dict.fromkeys(filter(None, (*title.split(" > "), *scope.text.split(" > ")))))
