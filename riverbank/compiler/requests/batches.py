"""Sends a compile's waiting requests to the providers' batch APIs, and takes the replies of the batches that ended."""

from collections import defaultdict

from riverbank.compiler.requests.replies import Intake
from riverbank.errors import ModelError
from riverbank.llm.batch_files import Delivery
from riverbank.llm.channel import Channel, Request
from riverbank.llm.endpoints import ModelChoice
from riverbank.llm.errors import RequestError
from riverbank.llm.messages import Reply
from riverbank.llm.meter import Meter
from riverbank.model.terms import digest
from riverbank.store.database import Database


def submit_batches(database: Database, channel: Channel) -> None:
    """Raises CapError if the caps leave some of the requests unsent."""
    by_model: dict[ModelChoice, list[Request]] = defaultdict(list)
    with database.read() as session:
        unsent = {row.id for row in session.requests.unanswered(ids=channel.for_batch) if not row.batch}
    for model, request in channel.for_batch.values():
        by_model[model] += [request] if request.id in unsent else []
    for model, requests in by_model.items():
        if requests:
            endpoint = model.endpoint
            from riverbank.llm.batches import submit

            for receipt, sent in submit(endpoint, model.settings, requests, channel.meter):
                with database.write() as session:
                    session.requests.add_batch(
                        id=digest(receipt.handle), receipt=receipt.model_dump_json(), requests=sent
                    )


def collect_batches(database: Database, meter: Meter, intake: Intake) -> None:
    """A request that its batch gave no reply to waits again."""
    with database.read() as session:
        batches = session.requests.batches()
    for batch in batches:
        from riverbank.llm.batches import Receipt, collect

        missing = RequestError("its batch ended without a reply to it")
        outcomes: dict[str, Reply | RequestError] | None
        try:
            outcomes = collect(Receipt.model_validate_json(batch.receipt), meter) if batch.requests else {}
        except RequestError as error:
            outcomes, missing = {}, RequestError(f"its batch failed: {error}")
        except ModelError as error:
            meter.notes.add(f"A batch was not collected. {error} To give it up, run `riverbank requests abandon`.")
            continue
        if outcomes is not None:
            with database.write() as session:
                for row in session.requests.unanswered(ids=batch.requests):
                    intake.take(session, Delivery(row.id, row.id, outcomes.get(row.id, missing)))
                session.requests.drop_batch(id=batch.id)


def unsent_paths(database: Database, channel: Channel) -> set[str]:
    """The sources of the requests that were meant for a batch and are in none."""
    with database.read() as session:
        rows = (row for row in session.requests.unanswered(ids=channel.for_batch) if not row.batch)
        return {path for row in rows for path in session.requests.paths_of_request(id=row.id, own=row.own)}
