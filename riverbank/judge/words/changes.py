"""Suspects that a statement that something moved, left, stopped or was replaced makes another one outdated."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from riverbank.judge.words.analysis import Analysis
from riverbank.judge.words.clause import Clause
from riverbank.judge.words.terms import terms_in, terms_of_words
from riverbank.model.document import Span
from riverbank.model.statements import Difference, Rivalry
from riverbank.text.tokens import Token
from riverbank.text.words import comparison, grammar

_PLACED, _BELONGING = terms_of_words(comparison.PLACED), terms_of_words(comparison.BELONGING)
_SCORE = 0.8
_PHRASE_ENDS = grammar.PREPOSITIONS - {"of"} | {",", "and", "last", "this"}


class _Ended(NamedTuple):
    """A state that ended. A statement of it has all of `terms`, lacks `successor`, and has one of any `relation`."""

    words: Span
    terms: frozenset[str]
    old: frozenset[str] = frozenset()
    successor: frozenset[str] = frozenset()
    relation: frozenset[str] = frozenset()


def tells_of_a_change(reading: Analysis) -> bool:
    return any(clause.is_a_change for clause in reading.clauses)


def change_between(one: Analysis, other: Analysis) -> Rivalry | None:
    """Finds a change in one statement that outdates the other. `Rivalry.later` says which one is the change."""
    if tells_of_a_change(one) == tells_of_a_change(other):
        return None
    if tells_of_a_change(other):
        return found.reversed() if (found := change_between(other, one)) else None
    for ended in (each for clause in one.clauses if clause.is_a_change for each in _endings(clause)):
        for state in other.clauses if not other.is_elsewhen else ():
            if old := _old_value(ended, other, state):
                return Rivalry(Difference.CHANGE, ended.words, old, is_sure=False, score=_SCORE, later=1)
    return None


def _phrase(tokens: Sequence[Token], start: int) -> list[Token]:
    end = next((at for at in range(start + 1, len(tokens)) if tokens[at].word in _PHRASE_ENDS), len(tokens))
    return [token for token in tokens[start:end] if token.word != "."]


def _endings(clause: Clause) -> Iterator[_Ended]:
    tokens = clause.tokens
    at = next(index for index, token in enumerate(tokens) if token.word in comparison.CHANGING)
    verb, subject = tokens[at].word, frozenset(terms_in(token for token in tokens[:at] if not token.text.isdigit()))
    if not subject or any(token.word in ("he", "she", "it", "they") for token in tokens[:at]):
        return  # "She left the band" has a pronoun that a judge can't resolve
    after = {token.word: _phrase(tokens, index + 1) for index, token in reversed(list(enumerate(tokens))) if index > at}
    thing = [] if tokens[at + 1].word in grammar.PREPOSITIONS else _phrase(tokens, at + 1)

    def terms(*phrases: Sequence[Token]) -> frozenset[str]:
        return frozenset(terms_in(token for phrase in phrases for token in phrase))

    def up_to(phrase: Sequence[Token]) -> Span:
        return Span(tokens[at].start, phrase[-1].end)

    if verb in comparison.MOVING and (new := after.get("to")):
        old, moved = terms(after.get("from", ())), subject | (terms(thing) - _PLACED)
        yield _Ended(up_to(new), moved | old, old, terms(new), frozenset() if old else _PLACED)
    elif verb in comparison.REPLACING and (new := after.get("by" if not thing else "with")):
        yield _Ended(up_to(new), terms(thing) or subject, terms(thing) or subject, terms(new), _PLACED | _BELONGING)
    elif verb in comparison.REPLACING and thing:
        yield _Ended(Span(tokens[0].start, thing[-1].end), terms(thing, after.get("as", ())), terms(thing), subject)
    elif verb in comparison.LEAVING and (place := thing or after.get("from") or after.get("as")):
        yield _Ended(up_to(place), subject | terms(place), terms(place), relation=_BELONGING)
    elif verb in comparison.STOPPING and tokens[at + 1].word.endswith("ing"):
        rest = _phrase(tokens, at + 2) if at + 2 < len(tokens) else []
        if rest:
            yield _Ended(up_to(rest), subject | terms(tokens[at + 1 : at + 2], rest), terms(rest))


def _old_value(ended: _Ended, reading: Analysis, state: Clause) -> Span | None:
    said = state.terms.keys()
    subject = terms_in(token for token in state.tokens if state.verbs and token.start < state.verbs[0].start)
    if not (subject.keys() <= ended.terms if subject else "we" in state.words):
        return None  # its subject is something else, whatever it mentions
    is_present = not (state.is_past or state.force.denied or state.conditions or state.is_instruction)
    is_related = (
        not ended.relation or not ended.relation.isdisjoint(said) or not comparison.USING.isdisjoint(state.words)
    )
    if not (is_present and ended.terms and ended.terms <= said and is_related) or (
        ended.successor and ended.successor <= reading.own_terms
    ):
        return None
    if ended.old:
        tokens = [token for token in state.tokens or reading.tokens if not ended.old.isdisjoint(terms_in([token]))]
        return Span(tokens[0].start, tokens[-1].end) if tokens and (len(ended.terms) > 1 or state.names) else None
    places = (
        one.span for one in state.names if one.slot in ("in", "at", "on", "value") and one.terms.isdisjoint(ended.terms)
    )
    return next(places, None)
