"""Collects a procedure's steps and commands in source order, keeping alternative procedures separate."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from riverbank.model.profile.pool import Pool
from riverbank.model.profile.schema import Role
from riverbank.model.terms import iri
from riverbank.read.reader import Reader, fragment_id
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
    return pool.role(predicate) in (Role.STEP, Role.COMMAND)


def steps_under(reader: Reader, holder: int, predicate: str) -> list[int]:
    """Returns the ids of the facts with this predicate about a procedure, or about its steps at any depth."""
    nesting = [term_id(iri(name)) for name, one in reader.pool.predicates.items() if one.role is Role.STEP]
    wanted = term_id(iri(predicate))
    return reader.session.search.steps_under(holder=holder, nesting=nesting, predicate=wanted, most=MOST_STEPS)


class _Step(NamedTuple):
    """`place` is where it stands in the procedure, and `piece` is its evidence. They differ for a correction."""

    place: Evidence
    fact: Fact
    piece: Evidence


def _in_order(reader: Reader, facts: list[Fact]) -> list[_Step]:
    """A correction takes the place of the step that it corrects."""
    steps = [_Step(piece, fact, piece) for fact in facts for piece in fact.evidence]
    predicates = {fact.predicate for fact in facts}
    for part in reader.overruled({fragment_id(step.place) for step in steps}):
        if (right := part.right) and right.evidence and part.wrong.predicate in predicates:
            steps = [step for step in steps if step.place != right.evidence[0]]
            steps += [_Step(place, right, right.evidence[0]) for place in part.wrong.evidence if part.is_in(place)]
    unique = {(step.place.path, step.place.start, step.fact.iri): step for step in steps}
    return [unique[key] for key in sorted(unique)]


def in_runs(reader: Reader, facts: Iterable[Fact]) -> list[StepSequence]:
    steps = _in_order(reader, list(facts))
    fragments = {fragment_id(step.place) for step in steps}
    titles = {row.id: row.title for row in reader.session.check.fragments_by_id(ids=fragments)} if steps else {}
    runs: list[StepSequence] = []
    path = None
    for place, fact, piece in steps:
        # A step that is a heading belongs under the heading above it.
        heading = titles[fragment_id(place)].removesuffix(f" > {fact.object_label}")
        earlier = runs[-1].steps if runs and runs[-1].heading == heading else []
        starts_again = _FIRST_ITEM.match(place.quote) and any(other.subject == fact.subject for other, _ in earlier)
        if not earlier or place.path != path or starts_again:
            runs.append(StepSequence(heading, []))
        runs[-1].steps.append((fact, piece))
        path = place.path
    return runs
