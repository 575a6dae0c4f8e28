"""Sets up the job queue and defines its payloads. A job carries its text, so a worker needs no files."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import procrastinate
from procrastinate.schema import SchemaManager
from psycopg_pool import AsyncConnectionPool
from pydantic import BaseModel, TypeAdapter

from riverbank.compiler.extract import Report
from riverbank.errors import StoreError
from riverbank.extract.base import FragmentInContext
from riverbank.judge.local.screen import NearPair
from riverbank.llm.endpoints import ModelChoice
from riverbank.llm.errors import CutReplyError, RequestError, StoppedError, TooLongError
from riverbank.llm.messages import Prompt, Reply
from riverbank.model.statements import Rivalry, ScopedText
from riverbank.model.terms import digest
from riverbank.model.usage import Usage
from riverbank.store.database import Database
from riverbank.store.migrations import drop_objects

TASK = "extract"
# The kinds of a result's `failure`, the narrowest first.
FAILURES: dict[str, type[RequestError | StoppedError]] = {
    "cut": CutReplyError,
    "too long": TooLongError,
    "failed": RequestError,
    "stopped": StoppedError,
}
HEARTBEAT_SECONDS = 2.0
# A worker with no heartbeat for this long is considered dead.
SILENCE_SECONDS = 20.0
# So is a compile, and its jobs are dropped.
COMPILE_SILENCE_SECONDS = 60.0

# Silence these loggers: their messages would contain document text, and we report the errors ourselves.
for _name in ("procrastinate", "psycopg.pool"):
    logging.getLogger(_name).addHandler(logging.NullHandler())
    logging.getLogger(_name).propagate = False


class Order(BaseModel):
    """`caps` are the compile's, on tokens and on cost."""

    compile: str
    caps: tuple[int | None, float | None]


class ExtractionOrder(Order):
    """An extraction job. `keys` are the expected cache keys, which reveal a worker with other code or settings."""

    profile: str
    extractors: list[str]
    passages: list[FragmentInContext]
    keys: list[str]


class SemanticOrder(Order):
    """Embeds `statements` or has the local judge compare `pairs`. `settings` is like `keys` above."""

    settings: str
    statements: list[ScopedText] = []
    pairs: list[NearPair] = []


class PromptOrder(Order):
    """Sends one of the llm judge's requests."""

    model: ModelChoice
    prompt: Prompt


AnyOrder = ExtractionOrder | SemanticOrder | PromptOrder
ANY_ORDER: TypeAdapter[AnyOrder] = TypeAdapter(AnyOrder)


class Result(BaseModel):
    """A job's result. `error` means no job can succeed. `vectors` (in hex) and `rivalries` are keyed by input index."""

    report: Report = Report([], {}, {})
    usage: Usage = Usage()
    notes: list[str] = []
    error: str | None = None
    vectors: dict[int, str] = {}
    rivalries: dict[int, Rivalry | None] = {}
    reply: Reply | None = None
    failure: tuple[str, str] | None = None


def make_queue(database: Database) -> None:
    """Creates the queue. It holds no lasting data, so one from another Procrastinate release is recreated."""
    schema = SchemaManager.get_schema()
    with database.read() as session:
        if tuple(session.queue.queue_state()) == (True, digest(schema)):
            return
    with database.write() as session:
        is_made, version = session.queue.queue_state()
        if (is_made, version) == (True, digest(schema)):
            return
        if is_made and session.queue.live_workers(seconds=SILENCE_SECONDS):
            raise StoreError("Workers with another release of Procrastinate are running. Stop them, and upgrade all.")
        drop_objects(session, "procrastinate_")
        session.connection.execute(schema.encode())
        session.queue.set_queue_version(version=digest(schema))


class _Pool(AsyncConnectionPool[Any]):
    """Sets the schema in each transaction, as a pooler such as PgBouncer keeps no setting between them."""

    @asynccontextmanager
    async def connection(self, timeout: float | None = None) -> AsyncIterator[Any]:
        async with super().connection(timeout) as connection:
            await connection.execute("SET LOCAL search_path = riverbank, pg_catalog")
            yield connection


@asynccontextmanager
async def opened(database: Database) -> AsyncIterator[procrastinate.App]:
    connector = procrastinate.PsycopgConnector(
        pool_factory=_Pool,
        conninfo=database.url,
        kwargs={"prepare_threshold": None},
        min_size=1,
        max_size=2,
        timeout=10,
    )
    try:
        async with procrastinate.App(connector=connector).open_async() as app:
            yield app
    except procrastinate.exceptions.ConnectorException as error:
        cause = str(error.__cause__ or error).partition("\n")[0]
        raise StoreError(f"PostgreSQL at {database.address.shown}: {cause}") from error
