"""Makes the llm judge's requests for whatever has not been compared yet, and leaves them waiting in the store."""

from collections.abc import Sequence, Set

from riverbank.compiler.judging.embeddings import EMBEDDING, Embeddings
from riverbank.compiler.requests.waiting import add_requests, read_occurrences
from riverbank.errors import ModelError
from riverbank.judge.llm.challenge import Challenge, RaisedPair, challenges
from riverbank.judge.llm.excerpts import Occurrence
from riverbank.judge.llm.packing import Packer, Ranker
from riverbank.judge.llm.reading import Reading
from riverbank.store.database import Database
from riverbank.store.session import Session


def plan_readings(database: Database, embeddings: Embeddings, only: Set[int] | None = None) -> None:
    """`only` limits it to those statements."""
    with database.write() as session:
        _narrow_readings(session)
        unread = {key: left_at for key, left_at in session.judging.unread() if only is None or key in only}
        returned = {statement: left_at for statement, left_at in unread.items() if left_at is not None}
        since = session.judging.read_since(number=min(returned.values())) if returned else []
        due = unread.keys() - returned.keys()
        if not (due or since):
            session.judging.keep_readings(ids=returned)
            return
        occurrences = read_occurrences(session, None)

    packer = Packer(occurrences, lambda statements: _ranker(database, embeddings, statements))
    # A statement that comes back is read again only if a close one was read while it was away.
    for statement, left_at in returned.items():
        missed = {other for other, number in since if number > left_at}
        if missed and not missed.isdisjoint(packer.closest(statement)):
            due.add(statement)
    readings = list(packer.readings(due))
    with database.write() as session:
        session.judging.keep_readings(ids=returned.keys() - due)
        add_requests(session, readings)


def plan_challenges(session: Session, only: Set[int] | None = None) -> None:
    """A request whose sections have changed makes way for a new one, unless it is paid for."""
    due = {RaisedPair(one, other, *sections) for one, other, sections in session.judging.unchallenged()}
    session.requests.drop_unwanted_requests()
    stale = []
    asked: set[RaisedPair] = set()
    for row in session.requests.waiting(purposes=["challenge"]):
        pairs = Challenge.model_validate_json(row.plan).pairs
        if row.batch or due.issuperset(pairs):
            asked.update(pairs)
        else:
            stale.append(row.id)
    session.requests.drop_requests(ids=stale)
    add_requests(session, challenges([pair for pair in due - asked if only is None or not only.isdisjoint(pair[:2])]))


def _narrow_readings(session: Session) -> None:
    """Takes the statements that have gone out of the requests, so that the replies still count for the others."""
    session.requests.drop_unwanted_requests()
    rows = session.requests.waiting(purposes=["read"])
    live = set(session.judging.live_among(ids=[statement for row in rows for statement in row.own]))
    for row in (row for row in rows if not live.issuperset(row.own)):
        reading = Reading.model_validate_json(row.plan).narrowed(live)
        session.requests.narrow_request(id=row.id, plan=reading.model_dump_json(), own=reading.own)


def _ranker(database: Database, embeddings: Embeddings, statements: Sequence[Occurrence]) -> Ranker:
    from riverbank.judge.candidates import Neighbours

    try:
        embeddings.complete()
    except ModelError as error:
        raise ModelError(f"{error}\nThe llm judge finds neighbours with it. Or do without: --judge words.") from error
    with database.read() as session:
        vectors = dict(session.semantic.vectors(settings=EMBEDDING))
    return Neighbours([own.words for own in statements], [vectors.get(own.statement) for own in statements])
