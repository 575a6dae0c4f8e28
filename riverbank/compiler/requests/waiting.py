"""Stores the requests that wait, and writes out their prompts."""

from collections.abc import Collection, Iterable, Mapping
from functools import partial

from pydantic import TypeAdapter

from riverbank.judge.llm.challenge import Challenge, Section
from riverbank.judge.llm.excerpts import Occurrence, PageNote, page_name
from riverbank.judge.llm.reading import Reading
from riverbank.llm.channel import Channel, Request, Way
from riverbank.llm.endpoints import Defaults
from riverbank.llm.messages import Reply
from riverbank.llm.meter import Meter
from riverbank.model.applicability import Applicability
from riverbank.model.audience import EVERYONE, Audience
from riverbank.model.profile.model_settings import Llm
from riverbank.model.terms import Term
from riverbank.store.audiences import Audiences
from riverbank.store.database import Database
from riverbank.store.queries.judging import StoredOccurrence, StoredSection
from riverbank.store.queries.requests import StoredRequest
from riverbank.store.session import Session
from riverbank.store.statement_words import read_words
from riverbank.store.terms import read_terms

REPLY = TypeAdapter(Reply)


def add_requests(session: Session, plans: Iterable[Reading | Challenge]) -> None:
    for plan in plans:
        session.requests.add_request(
            id=plan.id,
            purpose="read" if isinstance(plan, Reading) else "challenge",
            plan=plan.model_dump_json(),
            own=plan.own,
            shown=plan.shown,
        )
    session.judging.note_shown_sources()


def audiences_of_sections(session: Session, statements: Collection[int]) -> dict[int, Audience]:
    """Who may read the section in which each statement is challenged. One that no source states may be left out."""
    audiences = Audiences(session)
    if not audiences.are_restricted:
        return dict.fromkeys(statements, EVERYONE)
    sources = dict(session.judging.sources_of_sections(ids=statements))
    audiences.load(sources.values())
    return {statement: audiences.of(source) for statement, source in sources.items()}


def channel_of(database: Database, way: Way, meter: Meter | None = None, defaults: Defaults | None = None) -> Channel:
    """A channel that knows which requests the store has replies to, or has sent in a batch."""
    return Channel(meter, way, partial(_saved_reply, database), partial(_is_held, database, way), defaults)


def _is_held(database: Database, way: Way, request: str) -> bool:
    """Lint leaves alone all that was waiting before it, and a compile only what is in a batch."""
    with database.read() as session:
        return session.requests.is_held(id=request, only_in_a_batch=way is not Way.AT_ONCE_IF_SET_UP)


def _saved_reply(database: Database, request: str) -> Reply | None:
    with database.read() as session:
        return next(map(REPLY.validate_json, session.requests.saved_reply(id=request)), None)


def as_request(session: Session, row: StoredRequest, settings: Llm) -> Request:
    """A judge's prompt has only what the sources say now. `settings` are the judge's."""
    if row.purpose == "extract":
        return Request.from_json(row.plan)
    if row.purpose == "read":
        reading = Reading.model_validate_json(row.plan)
        return Request(row.id, reading.prompt(read_occurrences(session, reading.shown), row.shown), settings)
    rows = session.judging.sections(ids=row.own)
    dates = read_terms(session, (found.date for found in rows))
    sections = {found.id: Section(found.digest, f"{found.title} ({_page(found, dates)})", found.text) for found in rows}
    prompt = Challenge.model_validate_json(row.plan).prompt(sections, read_words(session, sections))
    return Request(row.id, prompt, settings)


def read_occurrences(session: Session, statements: Collection[int] | None) -> list[Occurrence]:
    """Every place of the statements, or with None of all, in the order of the pages."""
    rows = session.judging.occurrences(everything=statements is None, ids=statements or [])
    words = read_words(session, {row.statement for row in rows})
    dates = read_terms(session, (row.date for row in rows))
    audiences = Audiences(session)
    audiences.load(row.source for row in rows)
    return [
        Occurrence(
            row.statement,
            words[row.statement],
            row.source,
            row.fragment,
            _page(row, dates),
            Applicability(edition=row.edition, is_latest=row.is_latest, translation=row.translation),
            audiences.of(row.source),
        )
        for row in rows
    ]


def _page(row: StoredOccurrence | StoredSection, dates: Mapping[int, Term]) -> str:
    note = PageNote(row.standing, row.edition, dates[row.date].lexical if row.date else None, bool(row.as_of))
    return page_name(row.relative.partition("/")[2] or row.relative, note)
