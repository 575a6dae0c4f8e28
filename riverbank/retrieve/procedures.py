"""Collects a procedure's steps and commands in source order, keeping alternative procedures separate."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from riverbank.model.profile.pool import Pool
from riverbank.model.profile.schema import Role
from riverbank.model.terms import iri
from riverbank.read.reader import Reader
from riverbank.results.knowledge import Evidence, Fact
from riverbank.store.term_ids import term_id

# More than a prompt can hold, so that a longer procedure is always reported as truncated.
MOST_STEPS = 2000
_FIRST_ITEM = re.compile(r"1[.)]\s")


class StepSequence(NamedTuple):
    """The steps in one list, or under one heading. A command that is run twice appears twice."""

    heading: str
    steps: list[tuple[Fact, Evidence]]


def is_ordered(pool: Pool, predicate: str) -> bool:
    """Whether the order of the predicate's values matters."""
    known = pool.predicates.get(predicate)
    return known is not None and known.role in (Role.STEP, Role.COMMAND)


def steps_under(reader: Reader, holder: int, predicate: str) -> list[int]:
    """Returns the ids of the facts with this predicate about a procedure, or about its steps at any depth."""
    nesting = [term_id(iri(name)) for name, one in reader.pool.predicates.items() if one.role is Role.STEP]
    wanted = term_id(iri(predicate))
    return reader.session.search.steps_under(holder=holder, nesting=nesting, predicate=wanted, most=MOST_STEPS)


def in_runs(reader: Reader, facts: Iterable[Fact]) -> list[StepSequence]:
    places = {(piece.path, piece.start, fact.iri): (fact, piece) for fact in facts for piece in fact.evidence}
    fragments = {term_id(iri(piece.fragment)) for _, piece in places.values()}
    titles = {row.id: row.title for row in reader.session.check.fragments_by_id(ids=fragments)} if places else {}
    runs: list[StepSequence] = []
    for fact, piece in (places[key] for key in sorted(places)):
        # A step that is a heading belongs under the heading above it.
        heading = titles[term_id(iri(piece.fragment))].removesuffix(f" > {fact.object_label}")
        earlier = runs[-1].steps if runs and runs[-1].heading == heading else []
        starts_again = _FIRST_ITEM.match(piece.quote) and any(one.subject == fact.subject for one, _ in earlier)
        if not earlier or earlier[0][1].path != piece.path or starts_again:
            runs.append(StepSequence(heading, []))
        runs[-1].steps.append((fact, piece))
    return runs
