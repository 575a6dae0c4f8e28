"""Checks each reply and saves what it says, in the same way whether it came at once, from a batch or from a file."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from riverbank.compiler.requests.waiting import REPLY, add_requests, audiences_of_sections
from riverbank.extract.llm.replies import CLAIMS
from riverbank.judge.llm.challenge import Challenge
from riverbank.judge.llm.claims import DECISIONS, read_decisions
from riverbank.judge.llm.reading import Reading
from riverbank.llm.batch_files import Delivery
from riverbank.llm.channel import Request
from riverbank.llm.errors import CutReplyError, RequestError, StoppedError, TooLongError
from riverbank.llm.messages import Prompt, Reply
from riverbank.llm.parsing import require_list, require_whole, storable
from riverbank.model.audience import NOBODY, readers_of_all
from riverbank.store.audiences import Audiences
from riverbank.store.queries.requests import StoredRequest
from riverbank.store.session import Session
from riverbank.store.statement_words import read_words
from riverbank.store.statements import rivalry_as_json


class Problem(NamedTuple):
    """`paths` are the sources that the request was about, if it is known."""

    place: str
    reason: str
    paths: list[str]


@dataclass
class Intake:
    """`taken` counts the replies that were used, wholly or in part, and `challenged` the pairs that got a verdict.

    With `only`, any other request is treated as one that doesn't exist.
    """

    only: Collection[str] | None = None
    taken: int = 0
    challenged: int = 0
    problems: list[Problem] = field(default_factory=list)
    _answered: dict[str, str] = field(default_factory=dict)

    def take(self, session: Session, delivery: Delivery) -> None:
        """A request whose reply can't be used goes on waiting."""
        place, identifier, outcome = delivery
        rows = session.requests.unanswered(ids=[str(storable(identifier))]) if identifier is not None else []
        if identifier is None or not rows or (self.only is not None and identifier not in self.only):
            self.problems.append(Problem(place, self._why_unwanted(delivery), []))
            return
        try:
            if not isinstance(outcome, Reply):
                raise outcome
            faults = self._save(session, rows[0], outcome)
        except (RequestError, StoppedError) as error:
            faults = [] if isinstance(error, TooLongError) and _halve(session, rows[0], error) else [str(error)]
        else:
            self.taken += 1
            self._answered[identifier] = place
        if faults:
            reason = str(storable("; ".join(faults)))
            if not isinstance(outcome, StoppedError):
                session.requests.note_failure(id=identifier, failure=reason)
            self.problems.append(
                Problem(place, reason, session.requests.paths_of_request(id=identifier, own=rows[0].own))
            )

    def _why_unwanted(self, delivery: Delivery) -> str:
        if delivery.request is None:
            return str(delivery.outcome)
        if earlier := self._answered.get(delivery.request):
            return f"it is a second reply to the request of {earlier}, and the first stands"
        return (
            f"no request with the id {delivery.request[:60]!r} is waiting: it has been answered, its text has changed, "
            "or it is not from this store"
        )

    def _save(self, session: Session, row: StoredRequest, reply: Reply) -> list[str]:
        """Returns what was wrong with any part of the reply."""
        if row.purpose == "extract":
            _require_usable(Request.from_json(row.plan).prompt, reply)
            kept = reply._replace(text=str(storable(reply.text)))
            session.requests.save_reply(id=row.id, reply=REPLY.dump_json(kept).decode())
            return []
        require_whole(reply)
        if row.purpose == "read":
            return _save_reading(session, row, reply)
        return self._save_challenge(session, row, reply)

    def _save_challenge(self, session: Session, row: StoredRequest, reply: Reply) -> list[str]:
        challenge = Challenge.model_validate_json(row.plan)
        rivalries, faults = challenge.verdicts(reply.text, reply.model, read_words(session, row.own))
        # A verdict that was not asked for counts only if all the pair's readers may read all that was shown.
        audiences = audiences_of_sections(session, row.own)
        readers = readers_of_all(audiences.values())
        rows = [
            (*pair, rivalry_as_json(rivalry))
            for pair, rivalry in rivalries.items()
            if pair in challenge.pairs
            or readers.includes(readers_of_all(audiences.get(side, NOBODY) for side in pair[:2]))
        ]
        if rivalries.keys().isdisjoint(challenge.pairs):
            raise RequestError("; ".join(faults) or "the reply rules on none of the pairs")
        session.judging.add_challenges(rows, asked_at=row.asked_at, shown=row.shown)
        session.requests.drop_requests(ids=[row.id])  # the pairs that it left out get a request of their own
        self.challenged += len(rows)
        return faults


def _require_usable(prompt: Prompt, reply: Reply) -> None:
    """A reply that is cut, or that miscounts several claims, is of use: it has its request halved."""
    is_one_claim = list(prompt.counts[:1]) == [1]
    if reply.finish != "length" or is_one_claim:
        require_whole(reply)
        require_list(reply.text, DECISIONS if prompt.counts else CLAIMS)
    if is_one_claim:
        read_decisions(prompt, reply.text)


def _save_reading(session: Session, row: StoredRequest, reply: Reply) -> list[str]:
    """A finding that can't be used may have been a true one, so its statements are read again."""
    reading = Reading.model_validate_json(row.plan)
    pairs, faults = reading.findings(reply.text, row.shown, Audiences(session).of)
    session.judging.add_findings(sorted(pairs))
    if not faults:
        session.judging.add_readings(
            ids=[] if reading.is_follow_up else row.own, asked_at=row.asked_at, model=reply.model
        )
        session.requests.drop_requests(ids=[row.id])
    return faults


def _halve(session: Session, row: StoredRequest, error: TooLongError) -> bool:
    """A reading's reply is short, so one that was cut went on thinking or repeating itself, and so would half's."""
    if row.purpose == "extract" or (row.purpose == "read" and isinstance(error, CutReplyError)):
        return False
    plan = Reading.model_validate_json(row.plan) if row.purpose == "read" else Challenge.model_validate_json(row.plan)
    if halves := plan.halves():
        session.requests.drop_requests(ids=[row.id])
        add_requests(session, halves)
    return bool(halves)
