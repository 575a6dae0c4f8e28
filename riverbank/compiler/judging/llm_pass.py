"""Has the llm judge read what is new and challenge what that raises, as far as this run's way of asking allows."""

from collections.abc import Set
from dataclasses import dataclass, field

from riverbank.compiler.judging.embeddings import Embeddings
from riverbank.compiler.judging.llm_plan import plan_challenges, plan_readings
from riverbank.compiler.judging.models import Models, Report
from riverbank.compiler.judging.rivalries import renew_rivalries
from riverbank.compiler.requests.replies import Intake
from riverbank.compiler.requests.waiting import as_request
from riverbank.llm.batch_files import Delivery
from riverbank.llm.channel import Channel, Outcome, Way
from riverbank.llm.endpoints import ModelChoice
from riverbank.llm.errors import StoppedError
from riverbank.store.database import Database
from riverbank.store.queries.requests import Purpose, StoredRequest

# Prompts are written this many at a time, so that a large store's are never all in memory.
_AT_ONCE = 500


@dataclass
class LlmPass:
    """With `only`, it asks about those statements alone, and leaves the requests of earlier runs waiting."""

    database: Database
    channel: Channel
    models: Models
    embeddings: Embeddings
    report: Report
    intake: Intake
    only: Set[int] | None = None
    _skipped: set[str] = field(default_factory=set)
    _stopped: StoppedError | None = None

    def run(self, model: ModelChoice) -> None:
        if self.only is not None:
            self._skipped.update(row.id for row in self._unsent("read", "challenge"))
        self._raise_challenges()
        plan_readings(self.database, self.embeddings, self.only)
        if self.channel.sends_at_once(model):
            try:
                while self._send(model, "read"):  # a request that is too long leaves two halves
                    pass
            finally:
                self._raise_challenges()
            while self._send(model, "challenge"):
                self._raise_challenges()
        elif self.channel.way is Way.BATCH:
            rows = self._unsent("read", "challenge")
            with self.database.read() as session:
                for row in rows:
                    self.channel.leave_waiting(model, as_request(session, row, model.settings))

    def _raise_challenges(self) -> None:
        with self.database.write() as session:
            renew_rivalries(session)
            plan_challenges(session, self.only)

    def _unsent(self, *purposes: Purpose) -> list[StoredRequest]:
        with self.database.read() as session:
            rows = session.requests.waiting(purposes=purposes)
        return [row for row in rows if not row.batch and row.id not in self._skipped]

    def _send(self, model: ModelChoice, purpose: Purpose) -> bool:
        """Sends each request once. Returns whether there were any."""
        rows = [] if self._stopped else self._unsent(purpose)
        self._skipped.update(row.id for row in rows)
        done = 0

        def take(request: str, outcome: Outcome) -> None:
            nonlocal done
            if isinstance(outcome, StoppedError):
                self._stopped = outcome
            with self.database.write() as session:
                self.intake.take(session, Delivery(request, request, outcome))
            done += 1
            self.report("reading" if purpose == "read" else "challenging", done, len(rows))

        for start in range(0, len(rows), _AT_ONCE):
            self.report("reading" if purpose == "read" else "challenging", done, len(rows))
            with self.database.read() as session:
                part = rows[start : start + _AT_ONCE]
                prompts = {row.id: as_request(session, row, model.settings).prompt for row in part}
            self.models.send(model, prompts, take)
            if self._stopped:
                break
        return bool(rows)
