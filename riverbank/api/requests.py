"""Hands out the requests that wait for a model, and takes their replies from anyone."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, get_args

from riverbank.compiler.judging.choice import judges_model
from riverbank.compiler.judging.llm_plan import plan_challenges
from riverbank.compiler.judging.rivalries import renew_rivalries
from riverbank.compiler.requests.extractions import record_answered
from riverbank.compiler.requests.replies import Intake
from riverbank.compiler.requests.waiting import as_request
from riverbank.defaults import PathLike
from riverbank.errors import SourceError, UsageError
from riverbank.llm.batch_files import Delivery, delivery, read_lines, request_line
from riverbank.llm.channel import Request
from riverbank.model.statements import JudgeName
from riverbank.read.reports import comparison, waiting_requests
from riverbank.results.compiles import ModelRequest, ReplyProblem, ReplyReport, Requests
from riverbank.sources.atomic_write import writing
from riverbank.sources.decode import read_text
from riverbank.store.database import Database
from riverbank.store.profiles import read_profiles
from riverbank.store.queries.requests import Purpose, StoredRequest
from riverbank.store.reader_views import as_owner
from riverbank.store.session import Session
from riverbank.store.term_ids import storable


class RequestDesk:
    def __init__(self, database: Database) -> None:
        self._database = database

    def count(self) -> Requests:
        with self._database.read() as session:
            return waiting_requests(session)

    def next(self, limit: int | None) -> list[ModelRequest]:
        with self._database.read() as session:
            return [
                ModelRequest(
                    custom_id=row.id,
                    purpose=row.purpose,
                    paths=session.requests.paths_of_request(id=row.id, own=row.own),
                    instructions=request.prompt.instructions,
                    text=request.prompt.text,
                    schema=request.prompt.schema or {},
                    failure=row.failure,
                )
                for row, request in islice(_unsent(session), limit)
            ]

    def export(self, file: PathLike, model: str) -> int:
        model, written = _named(model), 0
        with self._database.read() as session, writing(file) as output:
            for _, request in _unsent(session):
                output.write(f"{request_line(request, model)}\n".encode())
                written += 1
        return written

    def import_file(self, file: PathLike, model: str) -> ReplyReport:
        name = os.fspath(file)
        try:
            deliveries = list(read_lines(read_text(Path(file)), name, _named(model)))
        except SourceError as error:
            raise SourceError(f"{name}: {error}.") from None
        if not deliveries:
            raise SourceError(f"{name}: it holds no replies.")
        if not any(found.request is not None for found in deliveries):
            raise SourceError(f"{deliveries[0].place}: {deliveries[0].outcome}. No line could be read.")
        return self._take(deliveries)

    def submit(self, replies: Iterable[Mapping[str, Any]], model: str) -> ReplyReport:
        model = _named(model)
        return self._take([delivery(reply, f"reply {number}", model) for number, reply in enumerate(replies, 1)])

    def abandon(self) -> int:
        self._database.require_owner("abandon batches")
        with self._database.write() as session:
            return len(session.requests.drop_batches())

    def _take(self, deliveries: list[Delivery]) -> ReplyReport:
        """A reader's view decides which requests may be answered and what is reported. The whole store is settled."""
        intake = Intake()
        with self._database.review() as session:
            if session.groups is not None:
                named = [storable(found.request) for found in deliveries if found.request is not None]
                intake.only = {row.id for row in session.requests.unanswered(ids=named)}
            with as_owner(session):
                for found in deliveries:
                    intake.take(session, found)
        failures = record_answered(self._database.owner)
        with self._database.review() as session:
            with as_owner(session):
                if session.judging.judge() == JudgeName.LLM:
                    renew_rivalries(session)
                    plan_challenges(session)
            if failures and session.groups is not None:
                paths = {source.path for source in session.sources.all_sources()}
                failures = [failure for failure in failures if failure.path in paths]
            problems = [ReplyProblem(problem.place, problem.reason) for problem in intake.problems]
            return ReplyReport(
                taken=intake.taken,
                problems=problems + [ReplyProblem(*failure) for failure in failures],
                requests=waiting_requests(session),
                compared=comparison(session),
                conflicts=session.read.open_conflicts(),
            )


def _unsent(session: Session) -> Iterator[tuple[StoredRequest, Request]]:
    settings = judges_model(list(read_profiles(session).values())).settings
    for row in session.requests.waiting(purposes=get_args(Purpose)):
        if not row.batch:
            yield row, as_request(session, row, settings)


def _named(model: str) -> str:
    if not model.strip():
        raise UsageError("Name the model that the replies come from.")
    return storable(model.strip())
