"""Limits what statements can answer by what the graph knows, since words alone can't tell who audits whom."""

from collections.abc import Iterable
from dataclasses import replace

from riverbank.judge.interface import Fit, Judge
from riverbank.judge.words.answers import Candidate
from riverbank.results.knowledge import Fact
from riverbank.retrieve.answering_paths import AnsweringFacts
from riverbank.retrieve.chains import ends
from riverbank.retrieve.question import Question
from riverbank.retrieve.rejections import says_no_more
from riverbank.retrieve.statements.answers import StatementAnswer, find_answer
from riverbank.retrieve.statements.pieces import Piece
from riverbank.retrieve.statements.premises import as_premise, as_query
from riverbank.retrieve.statements.ranking import Ranking
from riverbank.text.stems import stems
from riverbank.text.words.questions import AnswerType

_LONGEST_VALUE = 200


class GraphLimits:
    """`leads` are the facts that the question's first hops reached, and `around` the other related facts."""

    def __init__(
        self, question: Question, ranking: Ranking, answering: AnsweringFacts, leads: list[Fact], around: list[Fact]
    ) -> None:
        self._question, self._ranking, self._leads = question, ranking, leads
        self._facts = [one for one in (*leads, *around) if len(one.object) < _LONGEST_VALUE]
        self._near = [path.facts[-1] for path in answering.near]

    def answer(self, judge: Judge, *, is_absent: bool) -> StatementAnswer:
        """With `is_absent`, an extractor looked for the answer and found none, so only a sure statement counts."""
        found = find_answer(judge, self._question, self._ranking, self._limit)
        if is_absent:
            return replace(found, fit=Fit.POSSIBLE) if found.fit is Fit.SURE else StatementAnswer()
        if found.fit:
            return found
        near = (one for one in self._ranking.pieces if _read_from(one, self._near) or self._ends_the_path(one))
        return StatementAnswer(Fit.POSSIBLE, [piece]) if (piece := next(near, None)) else found

    def may_state(self, subject: str) -> bool:
        """Whether some piece has the subject and a word for a predicate that was asked for, and gave no such fact."""
        question, wanted = self._question, set(stems(subject))
        cues = self._cues(question.predicates).union(*(question.stems(list(one.place)) for one in question.steps))
        texts = (set(stems(f"{one.hit.row.title} {one.text}")) for one in self._ranking.pieces if self._limit(one))
        return any(wanted <= said and not cues.isdisjoint(said) for said in texts)

    def _limit(self, piece: Piece) -> Fit:
        """A sentence that gave a fact with the predicate asked for would have answered through that fact."""
        if piece.reservation:
            return Fit.NONE
        question = self._question
        named = {entity for one in question.names for entity in one.entities}
        read = _read_from(piece, self._facts) if question.steps and question.wanted is not AnswerType.REASON else []
        asked = [
            one
            for one in read
            if one.predicate in question.predicates and not question.lexicon.predicates[one.predicate].deontic
        ]
        if not any(one in self._leads or not named.isdisjoint(ends(one)) for one in asked):
            return Fit.SURE
        # The facts may have failed only on a word that the sentence or its scope has.
        overlap, linked = self._ranking.overlap, [at for step in question.steps for at in step.place]
        others = overlap.mask_of(question.stems([at for at in question.free if at not in linked]))
        has_every_word = Candidate(as_query(question), [as_premise(piece)], 0).has_every_word
        if overlap.strong & others and has_every_word and any(one in self._leads for one in asked):
            return Fit.SURE
        is_spent = says_no_more(question.lexicon, piece.text, read) and not _read_from(piece, self._near)
        return Fit.NONE if is_spent else Fit.POSSIBLE

    def _ends_the_path(self, piece: Piece) -> bool:
        """Whether the piece is on a page that a hop led to, and has the words that the hops leave over."""
        question, overlap = self._question, self._ranking.overlap
        if not (piece.hit.is_led_to and question.steps and question.names):
            return False
        first, *others = sorted(question.steps, key=lambda step: abs(step.place[0] - question.names[0].place.start))
        places = [at for step in (first, *others) for at in step.place] + [
            at for one in question.names for at in one.place
        ]
        left = overlap.strong & ~overlap.mask_of(question.stems(places))
        said = set(stems(piece.text))
        has_the_rest = all(not said.isdisjoint(self._cues(one.predicates)) for one in others)
        return bool(left or others) and has_the_rest and not left & ~overlap.match(piece.text).loose

    def _cues(self, predicates: Iterable[str]) -> set[str]:
        return set[str]().union(*(self._question.lexicon.stems[name] for name in predicates))


def _read_from(piece: Piece, facts: list[Fact]) -> list[Fact]:
    fragment = piece.hit.row.iri
    return [
        fact
        for fact in facts
        if any(one.fragment == fragment and one.start < piece.end and piece.start < one.end for one in fact.evidence)
    ]
