"""Resolves the id, IRI or label that a user gives to a fact or a statement, and applies their verdict to it."""

from collections.abc import Callable, Iterable

from riverbank.errors import UsageError
from riverbank.read.explain import explain
from riverbank.read.lookup import find_fact
from riverbank.read.reader import Reader
from riverbank.results.knowledge import Explanation, Fact
from riverbank.review import pair_verdicts, verdicts
from riverbank.review.verdicts import Objection, Reviewer, typed_words
from riverbank.store.session import Session


def rule_on(
    reader: Reader,
    verdict: Callable[[Session, int, Reviewer], list[int]],
    fact: str,
    reviewer: Reviewer,
    expect: str | None = None,
) -> list[Fact]:
    return list(reader.facts(verdict(reader.session, _as_seen(reader, fact, expect), reviewer)).values())


def _as_seen(reader: Reader, fact: str, expect: str | None) -> int:
    verdicts.require_status(reader.session, found := find_fact(reader, fact), expect)
    return found


def dismiss(reader: Reader, named: list[str], reviewer: Reviewer, expect: str | None) -> list[Fact]:
    statements = [_as_seen(reader, named[0], expect), *(find_fact(reader, name) for name in named[1:])]
    return list(reader.facts(pair_verdicts.dismiss(reader.session, statements, reviewer)).values())


def confirm(reader: Reader, one: str, other: str, reviewer: Reviewer, expect: str | None) -> list[Fact]:
    statements = [_as_seen(reader, one, expect), find_fact(reader, other)]
    return list(reader.facts(pair_verdicts.confirm(reader.session, statements, reviewer)).values())


def argue(reader: Reader, fact: str, given: Objection, reviewer: Reviewer, expect: str | None) -> Explanation:
    said = Objection(typed_words(given.objection), typed_words(given.rebuttal), given.strength)
    if said.objection is None and said.rebuttal is None:
        raise UsageError("Give an objection, a rebuttal, or both.")
    if said.strength is not None and not 0 <= said.strength <= 1:
        raise UsageError("A strength is from 0 to 1.")
    (argued,) = verdicts.argue(reader.session, _as_seen(reader, fact, expect), reviewer, said)
    return explain(reader, argued)


def rivals(reader: Reader, facts: Iterable[str]) -> dict[str, list[Fact]]:
    ids = {fact: find_fact(reader, fact) for fact in facts}
    found = verdicts.rivals_of(reader.session, set(ids.values()))
    return {fact: list(reader.facts(found[claim]).values()) for fact, claim in ids.items()}


def latest_verdict(reader: Reader) -> int:
    return reader.session.verdicts.latest_action()
