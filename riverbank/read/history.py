"""Reads the time that a user asks about, and the evidence that a fact once had."""

import re
import warnings
from datetime import UTC, date, datetime, time, timedelta

from riverbank.errors import PartialHistoryWarning, UsageError
from riverbank.read.reader import Reader, instant
from riverbank.results.knowledge import FormerEvidence
from riverbank.store.session import Session

Time = str | date | datetime


def moment(given: Time, *, at_start: bool = False) -> datetime:
    """A day or a whole second means its end, or with `at_start` its start. A text with no zone is in UTC."""
    if isinstance(given, datetime):
        return given.astimezone(UTC)
    written = str(given).strip()
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", written):
            return datetime.combine(date.fromisoformat(written), time.min if at_start else time.max, UTC)
        found = datetime.fromisoformat(written)
        found = found.astimezone(UTC) if found.tzinfo else found.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise UsageError(f"“{written}” is no time. Write it as 2026-03-31 or 2026-03-31T14:00:00Z.") from None
    return found if at_start or "." in written else found + timedelta(microseconds=999_999)


def _gap(session: Session, at: datetime) -> str | None:
    for start in (start for start in session.history.history_from() if at < start):
        return f"This store has kept its full history only since it was upgraded, at {instant(start)}."
    return None


def warn_of_gap(session: Session, at: datetime) -> None:
    if gap := _gap(session, at):
        told = "For earlier times it has the statuses, but no conflicts or proofs, and only the quotes that stood then."
        warnings.warn(PartialHistoryWarning(f"{gap} {told}"), stacklevel=4)


def refuse_gap(session: Session, at: datetime) -> None:
    if gap := _gap(session, at):
        raise UsageError(gap, hint="For what was disputed before, use `facts` or `statements` with --status disputed.")


def former_evidence(reader: Reader, fact: int) -> list[FormerEvidence]:
    return [
        FormerEvidence(*row[:-2], since=instant(row.since), until=instant(row.until))
        for row in reader.session.history.former_evidence(fact=fact, at=reader.session.as_of)
    ]
