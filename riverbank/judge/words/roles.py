"""Tells "A audits B" from "B audits A", which have the same words."""

from collections.abc import Iterator
from itertools import pairwise, product, takewhile
from typing import NamedTuple

from riverbank.judge.words.analysis import Analysis
from riverbank.judge.words.terms import term_of
from riverbank.text.lemmas import is_participle
from riverbank.text.stems import plain_words, words
from riverbank.text.words import grammar

_BREAKS = grammar.SUBORDINATORS | grammar.RELATIVES | {"but", "that"}
_REACH = 8


class _Roles(NamedTuple):
    agent: frozenset[str]
    patient: frozenset[str]


def _roles(text: str, verb: str) -> Iterator[_Roles]:
    """Yields the terms on each side of the verb, wherever it stands. A passive has its sides the other way round."""
    plain = [word.plain for word in words(text)]
    for at in (at for at, one in enumerate(plain) if term_of(one) == verb):
        before = list(takewhile(lambda one: one not in _BREAKS, reversed(plain[max(0, at - _REACH) : at])))
        after = list(takewhile(lambda one: one not in _BREAKS, plain[at + 1 : at + 1 + _REACH]))
        if before[:1] and before[0] in grammar.DETERMINERS | grammar.PREPOSITIONS - {"to"}:
            continue  # a noun
        before = [] if before[:1] and before[0] in grammar.COORDINATORS | {"then"} else before
        if is_participle(plain[at]) and ("by" in after[:3] or not grammar.BE.isdisjoint(before)):
            before, after = after[after.index("by") :] if "by" in after else [], before
        yield _Roles(*(frozenset(map(term_of, set(side) - grammar.FUNCTION_WORDS)) for side in (before, after)))


def is_reversed(text: str, statement: Analysis) -> bool:
    """Whether something that acts in the text is acted on in the statement, or the reverse, and nothing stays put."""
    verbs = {
        term_of(one.word)
        for clause in statement.clauses
        for one in clause.verbs[-1:]
        if one.word not in grammar.AUXILIARIES
    }
    verbs |= {term_of(one.word) for one, after in pairwise(statement.tokens) if after.word == "by"}
    pairs = [(ours, theirs) for verb in verbs for ours in _roles(text, verb) for theirs in _roles(statement.text, verb)]
    return bool(pairs) and all(map(_cross, *zip(*pairs, strict=True)))


def _cross(ours: _Roles, theirs: _Roles) -> bool:
    both = theirs.agent & theirs.patient  # "team", in "the red team audits the blue team"
    ours = _Roles(ours.agent - both, ours.patient - both)
    moved = (ours.agent & theirs.patient - theirs.agent, ours.patient & theirs.agent - theirs.patient)
    return all(moved) or (
        any(moved) and not all(ours) and not (ours.agent & theirs.agent or ours.patient & theirs.patient)
    )


def has_another_object(question: str, statement: Analysis) -> bool:
    """Whether "What replaced Git?" meets "We replace Subversion with Git", whose object is something else."""
    asked = plain_words(question)
    if len(asked) < 3 or asked[0] not in ("what", "who") or asked[1] in grammar.AUXILIARIES:
        return False
    wanted = set(map(term_of, set(asked[2:]) - grammar.FUNCTION_WORDS))
    for clause in statement.clauses:
        if clause.verbs and not clause.is_passive and term_of(clause.verbs[-1].word) == term_of(asked[1]):
            after = plain_words(statement.text[clause.verbs[-1].end : clause.span.end])
            own = set(map(term_of, takewhile(lambda word: word not in grammar.PREPOSITIONS, after)))
            return bool(own) and own.isdisjoint(wanted)
    return False


def changes_direction(question: str, statement: Analysis) -> bool:
    """Whether what follows "to" or "from" in one follows the other word in the other, or acts there."""
    ours, theirs = map(_directed, (question, statement.text))
    if any(ours[term].isdisjoint(theirs[term]) for term in ours.keys() & theirs.keys()):
        return True
    for clause in (clause for clause in statement.clauses if clause.verbs and not clause.is_passive):
        verb = term_of(clause.verbs[-1].word)
        for asked, said in product(_roles(question, verb), _roles(statement.text, verb)):
            if asked.agent & theirs.keys() - said.agent or said.agent & ours.keys() - theirs.keys():
                return True
    return False


def _directed(text: str) -> dict[str, set[str]]:
    """Maps each term to the "to" or "from" that governs it. Any other small word but an article ends a phrase."""
    found: dict[str, set[str]] = {}
    governing = ""
    for word in plain_words(text):
        if word in grammar.FUNCTION_WORDS - grammar.DETERMINERS:
            governing = word if word in ("to", "from") else ""
        elif governing and word not in grammar.DETERMINERS:
            found.setdefault(term_of(word), set()).add(governing)
    return found


def lacks_its_agent(question: str, statement: Analysis) -> bool:
    """Whether "Who replaces laptops?" meets "Laptops are replaced yearly"."""
    asked = plain_words(question)
    verbs = (word for word in asked[1:3] if asked[0] == "who" and word not in grammar.MODALS)
    verb = term_of(next(verbs, ""))
    passives = (clause for clause in statement.clauses if clause.is_passive and "by" not in clause.words)
    return any(term_of(clause.verbs[-1].word) == verb for clause in passives)
