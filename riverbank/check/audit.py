"""Records answers and checks: counts of their states, boundary breaches, and a log file."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

from riverbank.defaults import PathLike
from riverbank.errors import UsageError
from riverbank.read.reader import Reader, instant, short_id
from riverbank.results.grades import AuditRecord
from riverbank.retrieve.boundary_survey import Breach
from riverbank.store.database import Database


def record_breaches(database: Database, operation: str, breaches: Iterable[Breach], actor: str) -> None:
    """Writes one record for each boundary. If the write fails, the caller gets the error instead of the content."""
    merged: dict[tuple[str, bool], tuple[set[int], set[int]]] = {}
    for breach in (one for one in breaches if one.is_real):
        facts, fragments = merged.setdefault((breach.boundary.id, breach.boundary.refuse), (set(), set()))
        facts |= breach.facts
        fragments |= breach.fragments
    if merged:
        with database.owner.save() as session:
            for (boundary, refused), (facts, fragments) in sorted(merged.items()):
                session.check.add_breach(
                    operation=operation,
                    actor=actor,
                    boundary=boundary,
                    refused=refused,
                    facts=facts,
                    fragments=fragments,
                )


def count_outcome(database: Database, kind: str, state: str, clearance: str) -> None:
    """Counts one outcome. A read-only database role can still ask and check, but is not counted."""
    with database.owner.save() as session:
        if session.check.may_count():
            session.check.count_outcome(kind=kind, state=state, clearance=clearance)


def audit_records(reader: Reader, limit: int | None) -> list[AuditRecord]:
    return [
        AuditRecord(
            at=instant(row.at),
            operation=row.operation,
            boundary=row.boundary,
            normative_clearance="SUPPRESSED" if row.refused else "VIOLATED",
            facts=sorted(map(short_id, row.facts)),
            passages=row.passages,
            actor=row.actor,
        )
        for row in reader.session.check.breaches(most=limit)
    ]


class Log:
    def __init__(self, file: IO[bytes] | None) -> None:
        self._file = file

    def add(self, kind: str, record: dict[str, Any]) -> None:
        """Appends the record in one write, so that lines from several processes don't interleave."""
        if self._file:
            line = json.dumps({"at": instant(datetime.now(UTC)), "kind": kind, **record}) + "\n"
            self._file.write(line.encode())


@contextmanager
def logging_to(given: PathLike | None) -> Iterator[Log]:
    """Opens the log up front, so that a bad path is reported before any paid model call."""
    path = given or os.environ.get("RIVERBANK_LOG")
    if not path:
        yield Log(None)
        return
    try:
        with Path(path).open("ab", buffering=0) as file:
            yield Log(file)
    except OSError as error:
        raise UsageError(f"Can't write the log {path}: {error.strerror}.") from error
