"""Reports the facts, statements and absences that compiles changed, and the files that they found moved."""

from dataclasses import replace
from itertools import groupby
from typing import TypeVar

from riverbank.errors import NotFoundError, UsageError
from riverbank.model.status import Status
from riverbank.model.transitions import Cause
from riverbank.read.edits import closed_fixes, find_edits
from riverbank.read.history import Time, moment
from riverbank.read.reader import Reader, fact_id, instant
from riverbank.results.reports import AbsenceChange, Diff, FactChange, Move, StatementEdit

_Change = TypeVar("_Change", FactChange, StatementEdit)
_NOT_LIVE = (None, Status.DEPRECATED)


def diff(reader: Reader, after: int | Time | None, until: int | None) -> Diff:
    if not isinstance(after, int | None):
        after = reader.session.history.run_at(at=moment(after, at_start=True))
    last, at = next(iter(reader.session.upkeep.last_run()), (0, None))
    if until is not None:
        if not 0 <= until <= last:
            raise NotFoundError(f"There has been no compile number {until}: the last was {last}.")
        last, at = until, next(iter(reader.session.upkeep.time_of_run(id=until)), None)
    since = max(last - 1, 0) if after is None else after
    if not 0 <= since <= last:
        raise UsageError(f"There has been no compile number {since}: the last was {last}.")
    rows = [row for row in reader.session.upkeep.net_transitions(since=since, until=last) if row.origin != row.target]
    facts = reader.facts([row.fact for row in rows])
    changes = [
        FactChange(facts[fact], Status(origin) if origin else None, Status(target), cause)
        for fact, origin, target, cause in rows
    ]
    changes.sort(key=lambda change: (change.fact.subject_label, change.fact.text))
    added, removed, changed = _by_kind([one for one in changes if one.fact.kind == "fact"])
    new, old, regraded = _by_kind([one for one in changes if one.fact.kind == "statement"])
    edits, deleted = closed_fixes(reader, since, last)
    mended = {side.iri for edit in edits for side in (edit.before, edit.after)}
    edits += find_edits(reader, *([own.fact for own in side if own.fact.iri not in mended] for side in (old, new)))
    unlisted = (fact for fact in deleted if all(own.fact.iri != fact.iri for own in old))
    old += [FactChange(fact, Status.DEPRECATED, Status.DEPRECATED, Cause.SOURCE_UPDATED) for fact in unlisted]
    edited = {side.iri for one in edits for side in (one.before, one.after)}

    absences: dict[bool, list[AbsenceChange]] = {True: [], False: []}
    pairs = reader.session.upkeep.net_absence_changes(since=since, until=last)
    terms, labels = reader.labelled(part for pair in pairs for part in pair[:2])
    for subject, predicate, is_open in pairs:
        name = terms[predicate].lexical
        absences[is_open].append(AbsenceChange(terms[subject].lexical, name, labels[subject], reader.pool.title(name)))
    opened, closed = (
        sorted(absences[key], key=lambda one: (one.subject_label, one.predicate)) for key in (True, False)
    )

    def placed(changes: list[_Change]) -> list[_Change]:
        ids = [fact_id(own.fact if isinstance(own, FactChange) else own.after) for own in changes]
        found = reader.session.history.places_between(ids=ids, since=since, until=last) if ids else []
        places = {claim: (path, line) for claim, path, line in found}
        return [
            replace(own, path=places[key][0], line=places[key][1]) if key in places and not own.path else own
            for own, key in zip(changes, ids, strict=True)
        ]

    return Diff(
        since=since,
        compile=last,
        at=instant(at) if at else None,
        added=placed(added),
        removed=placed(removed),
        changed=placed(changed),
        absences_opened=opened,
        absences_closed=closed,
        statements_added=placed([one for one in new if one.fact.iri not in edited]),
        statements_removed=placed([one for one in old if one.fact.iri not in edited]),
        statements_changed=placed(regraded),
        statements_edited=placed(edits),
        moved=_moves(reader, since, last),
    )


def _moves(reader: Reader, since: int, until: int) -> list[Move]:
    """A file that has moved several times is listed once, with its first path and its last."""
    first_paths: dict[str, str] = {}
    for _, rows in groupby(reader.session.history.moves_between(since=since, until=until), key=lambda row: row[0]):
        first_paths.update({after: first_paths.pop(before, before) for _, before, after in rows})
    return [Move(before, after) for after, before in sorted(first_paths.items()) if before != after]


def _by_kind(changes: list[FactChange]) -> tuple[list[FactChange], list[FactChange], list[FactChange]]:
    """Splits the changes into additions, removals and changes of status."""
    return (
        [one for one in changes if one.before in _NOT_LIVE and one.after not in _NOT_LIVE],
        [one for one in changes if one.before not in _NOT_LIVE and one.after in _NOT_LIVE],
        [one for one in changes if one.before not in _NOT_LIVE and one.after not in _NOT_LIVE],
    )
