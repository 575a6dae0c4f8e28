"""Finds what a rehearsed compile would add to the store's lint findings."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from riverbank.read.conflicts import undated_conflicts
from riverbank.read.lint import conflict_finding, other_findings
from riverbank.read.lookup import stored_among
from riverbank.read.reader import Reader, fact_id
from riverbank.read.secrets import StoredSecrets
from riverbank.results.knowledge import Conflict, Fact
from riverbank.results.reports import Finding

_CITATION = re.compile(r" \([^()]*:\d+\)")
Place = tuple[str, int]


class _Placed(NamedTuple):
    conflict: Conflict
    places: list[tuple[Fact, Place]]

    @property
    def counts(self) -> Counter[str]:
        return Counter(claim.iri for claim, _ in self.places)


class Survey:
    """The findings of a store at one moment."""

    def __init__(self, reader: Reader) -> None:
        self.secrets = StoredSecrets(reader.session)
        self.findings = [*other_findings(reader), *self.secrets.findings]
        self.conflicts = [
            _Placed(one, [(claim, place) for claim in one.claims for place in reader.places(claim)])
            for one in undated_conflicts(reader, None)
        ]


def added_findings(after: Survey, reader: Reader, local: Mapping[str, str]) -> list[Finding]:
    """`reader` sees the store as it was before. `local` has the path in the working tree of each stored one."""
    before = Survey(reader)
    found = _unmatched(after.findings, before.findings)
    earlier = [(one.conflict.kind, one.counts) for one in before.conflicts]
    for one in after.conflicts:
        if not any(kind == one.conflict.kind and one.counts <= counts for kind, counts in earlier):
            found += _of_conflict(one, _paths_before(reader, one.conflict), local)
    return after.secrets.masked([replace(one, path=local.get(one.path, one.path)) for one in found])


def _unmatched(after: list[Finding], before: list[Finding]) -> list[Finding]:
    """A finding is the same one if it has only moved, to another line or with its file."""
    keys: list[Callable[[Finding], object]] = [
        lambda one: one,
        lambda one: (one.rule, one.path, _CITATION.sub("", one.message)),
        lambda one: (one.rule, _CITATION.sub("", one.message)),
    ]
    for key in keys:
        shared = Counter(map(key, after)) & Counter(map(key, before))
        after, before = (list(_without(side, key, shared.copy())) for side in (after, before))
    return after


def _without(findings: list[Finding], key: Callable[[Finding], object], shared: Counter[object]) -> Iterator[Finding]:
    for one in findings:
        shared[key(one)] -= 1
        if shared[key(one)] < 0:
            yield one


def _paths_before(reader: Reader, conflict: Conflict) -> set[tuple[str, str]]:
    stored = stored_among(reader.session, list(map(fact_id, conflict.claims)))
    return {(claim.iri, path) for claim in reader.facts(stored).values() for path, _ in reader.places(claim)}


def _of_conflict(placed: _Placed, before: set[tuple[str, str]], local: Mapping[str, str]) -> Iterator[Finding]:
    """Reports it where the working tree states a side of it anew, or else at every side."""
    conflict = placed.conflict
    words = {claim.iri: claim.object_label for claim in conflict.claims if not conflict.differs}
    words |= {claim.iri: _with_unit(claim, *span) for claim, span in zip(conflict.claims, conflict.spans, strict=False)}
    is_by_value = len(set(words.values())) > 1
    new = [(claim, place) for claim, place in placed.places if (claim.iri, place[0]) not in before]

    position = {claim.iri: at for at, own in enumerate(conflict.positions) for claim in own.claims}

    def says(claim: Fact) -> str:
        return f"says “{words[claim.iri] if is_by_value else claim.text}”"

    for claim, place in new or placed.places:
        others = {
            other.iri: (other, at)
            for other, at in reversed(placed.places)
            if position[other.iri] != position[claim.iri]
        }
        against = "".join(
            f"; {local.get(path, path)}:{line} {says(other)}" for other, (path, line) in list(others.values())[:3]
        )
        context = f"Here: {claim.text.rstrip('.')}." if conflict.differs else conflict.reason
        yield conflict_finding(conflict, f"This {'edit' if new else 'page'} {says(claim)}{against}. {context}", place)


def _with_unit(claim: Fact, start: int, end: int) -> str:
    unit = re.match(r" [^\W\d]+", claim.text[end:]) if claim.text[end - 1 : end].isdigit() else None
    is_counted = unit and any(one.unit and unit[0][1:].startswith(one.unit[:4]) for one in claim.quantities)
    return claim.text[start : end + (unit.end() if unit and is_counted else 0)]
