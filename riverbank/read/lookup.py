"""Resolves a user's argument: an IRI, a prefixed name, a label, or the short id of a fact or a statement."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from riverbank.compiler.named_sources import sources_named
from riverbank.errors import NotFoundError, UsageError, nearest
from riverbank.model.names import fold, name_key
from riverbank.model.profile.pool import Pool
from riverbank.model.status import Status
from riverbank.model.terms import RDF_TYPE, iri, local_name
from riverbank.read.reader import Reader
from riverbank.results.knowledge import Assumption
from riverbank.store.session import Session
from riverbank.store.term_ids import storable, term_id

_SHORT_ID = re.compile(r"[0-7][0-9a-f]{5,15}")
_MOST_SHOWN = 8


class Things(NamedTuple):
    """The ids that an argument resolves to. A label can match several. If all are empty, nothing is filtered out."""

    facts: tuple[int, ...] = ()
    entities: tuple[int, ...] = ()
    predicates: tuple[int, ...] = ()


def find_things(reader: Reader, argument: str | None) -> Things:
    if argument is None:
        return Things()
    session, pool, text = reader.session, reader.pool, storable(argument.strip())
    prefix, colon, rest = text.partition(":")
    full = (
        pool.prefixes[prefix] + rest if colon and prefix in pool.prefixes else text.removeprefix("<").removesuffix(">")
    )
    exact = term_id(iri(full))
    low, high = (int(text.ljust(16, digit), 16) for digit in "0f") if _SHORT_ID.fullmatch(text) else (exact, exact)
    if facts := session.read.facts_between(low=low, high=high):
        return Things(facts=tuple(facts))
    if session.settle.entity_labels(ids=[exact]):
        return Things(entities=(exact,))
    used = session.read.is_in_a_fact(id=exact)
    if any(used):  # a class, or something that only an axiom or a rule names
        return Things(predicates=(exact,)) if used.as_predicate else Things(entities=(exact,))
    predicates = tuple(
        term_id(iri(name))
        for name in (RDF_TYPE, *pool.described)
        if name == full or fold(text) in (fold(pool.title(name)), fold(local_name(name)))
    )
    key = name_key(text)
    names = session.read.names_by_lookup(stems=with_aliases(pool, [key.stem]).keys() | {key.stem})
    # "Acme GmbH" does not name Acme Inc.
    fitting = [name for name in names if name.qualifier == key.qualifier] if key.qualifier else []
    entities = tuple(sorted({name.entity for name in fitting or names}))
    if not entities and not predicates:
        raise NotFoundError(
            f'Nothing in the store is called "{argument}".', hint="`riverbank facts` lists what there is."
        )
    return Things(entities=entities, predicates=predicates)


def sources_at(reader: Reader, argument: str) -> dict[int, str]:
    """Returns paths by id for the sources at a file or folder, which may be given as the store displays it."""
    sources = reader.session.sources.all_sources()
    named = {row.path for row in sources_named(argument, sources)}
    inside = argument.removeprefix("./").rstrip("/")
    return {
        row.id: row.path for row in sources if row.path in named or (not named and f"/{inside}/" in f"/{row.path}/")
    }


def with_aliases(pool: Pool, stems: Iterable[str]) -> dict[str, str]:
    """Maps each declared alias of the given stems to the stem that it is an alias of."""
    wanted = set(stems)
    meant = {canonical: alias.stem for alias, canonical in pool.aliases.items() if alias.stem in wanted}
    return {alias.stem: meant[canonical] for alias, canonical in pool.aliases.items() if canonical in meant}


def facts_about(reader: Reader, things: Things, statuses: Iterable[str]) -> list[int]:
    return reader.session.read.facts_about(
        facts=things.facts,
        entities=things.entities,
        predicates=things.predicates,
        everything=not any(things),
        statuses=list(statuses),
    )


def find_assumption(reader: Reader, argument: str) -> tuple[int, Assumption]:
    known = reader.assumptions(None)
    for one in known:
        if argument in (one.id, one.iri):
            return term_id(iri(one.iri)), one
    raise NotFoundError(f"There is no assumption `{argument}`. {nearest(argument, (one.id for one in known))}")


def find_fact(reader: Reader, argument: str) -> int:
    things = find_things(reader, argument)
    if len(things.facts) == 1:
        return things.facts[0]
    candidates = reader.facts(things.facts or facts_about(reader, things, Status)[:_MOST_SHOWN])
    # Where a short id fits several facts, only the whole id tells them apart.
    lines = (f"\n  {f'{one:016x}' if things.facts else fact.id}  {fact.text[:100]}" for one, fact in candidates.items())
    raise NotFoundError(f'"{argument}" is not one fact. Give an id:{"".join(lines)}')


Statuses = str | Sequence[str]


def statuses_named(given: Statuses) -> list[Status]:
    names = [given] if isinstance(given, str) else list(given)
    for unknown in set(names).difference(Status):
        raise UsageError(f"There is no status `{unknown}`. {nearest(unknown, Status)}")
    return list(map(Status, names))


def statuses_to_list(given: Statuses) -> set[Status]:
    """Returns the given statuses, or all except `deprecated` if none are given."""
    return set(statuses_named(given)) or set(Status) - {Status.DEPRECATED}


def stored_among(session: Session, ids: Collection[int]) -> list[int]:
    """Keeps the ids that are stored. After a merge or split, a verdict may be on a fact that no source states."""
    return sorted(
        (
            *(row.id for row in session.settle.facts_by_id(ids=ids)),
            *(row.id for row in session.statements.statements_by_id(ids=ids)),
        )
    )
