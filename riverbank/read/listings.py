"""Lists facts, statements and absences."""

import os
from collections import Counter

from riverbank.defaults import PathLike
from riverbank.errors import NotFoundError
from riverbank.model.terms import shorten
from riverbank.read.conflicts import departures
from riverbank.read.lookup import Statuses, facts_about, find_things, sources_at, statuses_to_list
from riverbank.read.reader import Reader
from riverbank.results.knowledge import Absence, Departure, Fact, Statement


def list_facts(reader: Reader, thing: str | None, status: Statuses) -> list[Fact]:
    statuses = statuses_to_list(status)
    facts = reader.facts(facts_about(reader, find_things(reader, thing), statuses))
    return sorted(facts.values(), key=lambda fact: (fact.subject_label, fact.subject, fact.text, fact.id))


def list_statements(reader: Reader, path: PathLike | None, status: Statuses) -> list[Statement]:
    return list(reader.statements(statement_ids(reader, None if path is None else os.fspath(path), status)).values())


def statement_ids(reader: Reader, path: str | None, status: Statuses) -> list[int]:
    """Returns the ids in source order. Statements that are no longer in any source come last."""
    statuses, sources = statuses_to_list(status), {} if path is None else sources_at(reader, path)
    if path is not None and not sources:
        raise NotFoundError(f"No source in the store is {path}, or is in that folder.")
    return reader.session.read.statements_in(ids=sources, everything=path is None, statuses=list(statuses))


def list_absences(reader: Reader, thing: str | None) -> list[Absence]:
    things = find_things(reader, thing)
    return reader.absences(
        reader.session.read.absences_about(
            entities=things.entities, predicates=things.predicates, everything=not any(things)
        )
    )


def list_departures(reader: Reader, thing: str | None) -> list[Departure]:
    facts = None if thing is None else facts_about(reader, find_things(reader, thing), statuses_to_list(()))
    return departures(reader, facts)


def list_predicates(reader: Reader) -> dict[str, str]:
    """A label that two predicates share is followed by the prefixed name."""
    known = sorted(reader.pool.predicates.values(), key=lambda one: (one.title, one.iri))
    uses = Counter(one.title for one in known)
    return {
        one.iri: one.title + f" ({shorten(one.iri, reader.pool.prefixes)})" * (uses[one.title] > 1) for one in known
    }
