"""Finds what a verdict on one statement settles of the disagreements that it is in, and the words that it is about."""

from collections.abc import Iterator, Sequence

from riverbank.judge.disagreements import Disagreement
from riverbank.judge.words.copies import differing_words
from riverbank.judge.words.mending import Side, differ_in_a_quantity
from riverbank.model.document import Span
from riverbank.model.statements import ScopedText
from riverbank.store.session import Session
from riverbank.store.statement_words import read_words


def disputed_words(
    session: Session, winner: int, losers: Sequence[int], found: Sequence[Disagreement]
) -> dict[int, Span]:
    """Where each of the statements differs from the winner. Facts have no such words.

    The winner has them only if they are the same against all the losers.
    """
    words = read_words(session, [winner, *losers])
    spans: dict[int, Span] = {}
    own: set[Span] = set()
    for loser in (loser for loser in losers if loser in words and winner in words):
        shared = (each.spans for each in found if loser in each.spans and winner in each.spans)
        known = next(((marks[loser], marks[winner]) for marks in shared), None)
        spans[loser], ours = known or differing_words(words[loser].text, words[winner].text)
        own.add(ours)
    return spans | ({winner: own.pop()} if len(own) == 1 else {})


def against_a_correction(
    session: Session, wrong: int, right: int, found: Sequence[Disagreement]
) -> Iterator[tuple[int, Span]]:
    """The other statements of the disagreements whose words a correction rewrites, if they surely disagree with it.

    Those are the ones that took the same position as the corrected statement, and those with another quantity.
    """
    words = read_words(session, {wrong, right}.union(*(disagreement.spans for disagreement in found)))
    if wrong not in words or right not in words:
        return
    written = Side(words[right], differing_words(words[wrong].text, words[right].text)[1])
    for disagreement in found:
        if not _is_rewritten(words[wrong], disagreement.spans[wrong], written):
            continue
        for position in disagreement.positions:
            for statement in (statement for statement in position.statements if statement not in (wrong, right)):
                side = Side(words[statement], disagreement.spans[statement])
                if wrong in position.statements or differ_in_a_quantity(side, written):
                    yield statement, disagreement.spans[statement]


def _is_rewritten(words: ScopedText, disputed: Span, written: Side) -> bool:
    if (wrong := Side(words, disputed)).quantities():
        return differ_in_a_quantity(wrong, written)
    return words.text[slice(*disputed)].casefold() not in written.words.text.casefold()
