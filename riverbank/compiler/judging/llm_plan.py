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
        session.judging.drop_readings_of_retired()
        returned = [statement for statement in session.judging.returned() if only is None or statement in only]
        read_before = session.judging.read_among(ids=returned)
        is_due = read_before or any(only is None or statement in only for statement, _ in session.judging.unread())
        if not is_due:
            session.judging.check_in(ids=returned, due=[])
            return
        occurrences = read_occurrences(session, None)

    packer = Packer(occurrences, lambda statements: _ranker(database, embeddings, statements))
    # A statement that comes back is read again only if it and a close one were never there at the same reading.
    close = [(statement, other) for statement in read_before for other in packer.closest(statement) - {statement}]
    with database.write() as session:
        session.judging.check_in(ids=returned, due=session.judging.never_met(close))
        absences = {
            statement: times for statement, times in session.judging.unread() if only is None or statement in only
        }
    readings = [
        reading.model_copy(update={"absences": sum(absences[statement] for statement in reading.own)})
        for reading in packer.readings(absences)
    ]
    with database.write() as session:
        add_requests(session, readings)


def plan_challenges(session: Session, only: Set[int] | None = None) -> None:
    """A request stays for as long as one of its pairs is due, or it is paid for."""
    due = {RaisedPair(one, other, *sections) for one, other, sections in session.judging.unchallenged()}
    session.requests.drop_unwanted_requests()
    stale = []
    asked: set[RaisedPair] = set()
    for row in session.requests.waiting(purposes=["challenge"]):
        pairs = Challenge.model_validate_json(row.plan).pairs
        if row.batch or not due.isdisjoint(pairs):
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
