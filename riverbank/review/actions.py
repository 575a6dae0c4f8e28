"""Resolves the id, IRI or label that a user gives to a fact or a statement, and applies their verdict to it."""

from collections.abc import Callable

from riverbank.errors import UsageError
from riverbank.read.explain import explain
from riverbank.read.lookup import find_fact
from riverbank.read.reader import Reader
from riverbank.results.knowledge import Explanation, Fact
from riverbank.review import verdicts
from riverbank.review.verdicts import Objection, Reviewer, typed_words
from riverbank.store.session import Session


def rule_on(
    reader: Reader, verdict: Callable[[Session, int, Reviewer], list[int]], fact: str, reviewer: Reviewer
) -> list[Fact]:
    return list(reader.facts(verdict(reader.session, find_fact(reader, fact), reviewer)).values())


def rule_on_pair(reader: Reader, one: str, other: str, reviewer: Reviewer, *, confirms: bool) -> list[Fact]:
    pair = find_fact(reader, one), find_fact(reader, other)
    return list(reader.facts(verdicts.rule_on_pair(reader.session, pair, reviewer, confirms=confirms)).values())


def argue(reader: Reader, fact: str, given: Objection, reviewer: Reviewer) -> Explanation:
    said = Objection(typed_words(given.objection), typed_words(given.rebuttal), given.strength)
    if said.objection is None and said.rebuttal is None:
        raise UsageError("Give an objection, a rebuttal, or both.")
    if said.strength is not None and not 0 <= said.strength <= 1:
        raise UsageError("A strength is from 0 to 1.")
    (argued,) = verdicts.argue(reader.session, find_fact(reader, fact), reviewer, said)
    return explain(reader, argued)
