"""Makes the llm judge's requests for whatever has not been compared yet, and leaves them waiting in the store."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set

from riverbank.compiler.judging.embeddings import EMBEDDING, Embeddings
from riverbank.compiler.judging.shortlist import Shortlist, is_worth_narrowing, shortlist
from riverbank.compiler.requests.waiting import add_requests, audiences_of_sections, read_occurrences
from riverbank.errors import ModelError
from riverbank.judge.llm.audience_packing import AudiencePacker, is_packed_by_audience
from riverbank.judge.llm.challenge import Challenge, RaisedPair, challenges
from riverbank.judge.llm.excerpts import Occurrence
from riverbank.judge.llm.packing import Ranker
from riverbank.judge.llm.reading import Reading, audiences_of
from riverbank.model.audience import Audience
from riverbank.store.database import Database
from riverbank.store.session import Session


def plan_readings(database: Database, embeddings: Embeddings, only: Set[int] | None = None) -> None:
    """`only` limits it to those statements."""
    with database.write() as session:
        _narrow_readings(session)
        if only is None:
            _drop_overtaken_readings(session)
        session.judging.drop_readings_of_retired()
        session.judging.drop_read_from_pending()
        returned = [statement for statement in session.judging.returned() if only is None or statement in only]
        read_before = session.judging.read_among(ids=returned)
        wanted = {
            *read_before,
            *(statement for statement, _ in session.judging.unread() if only is None or statement in only),
        }
        if not wanted:
            session.judging.check_in(ids=returned, due=[])
            return
        is_narrowed = is_worth_narrowing(len(wanted), session.read.comparison().live)

    if is_narrowed:
        _embed(embeddings)
    with database.read() as session:
        near = shortlist(session, wanted) if is_narrowed else Shortlist()
        occurrences = read_occurrences(session, near.statements)
    packer = AudiencePacker(occurrences, lambda statements: _ranker(database, embeddings, statements), near.for_open)
    stated = {own.statement for own in occurrences}  # another compile may have removed some meanwhile
    # A statement that comes back is read again only if it and a close one were never there at the same reading.
    close = [pair for statement in read_before if statement in stated for pair in packer.close_pairs(statement)]
    with database.write() as session:
        session.judging.check_in(ids=returned, due=session.judging.never_met(close))
        unread = dict(session.judging.unread())
    due = {statement: absences for statement, absences in unread.items() if statement in wanted}
    readings = list(packer.readings(due, unread))
    with database.write() as session:
        add_requests(session, readings)


def plan_challenges(session: Session, only: Set[int] | None = None) -> None:
    """A request stays if it is paid for, or for as long as some of its pairs are due and all have one audience."""
    session.judging.note_choices()
    due = {RaisedPair(one, other, *sections) for one, other, sections in session.judging.unchallenged()}
    session.requests.drop_unwanted_requests()
    stale = []
    asked: set[RaisedPair] = set()
    rows = session.requests.waiting(purposes=["challenge"])
    statements = {*(side for pair in due for side in pair[:2]), *(side for row in rows for side in row.own)}
    audiences = audiences_of_sections(session, statements)

    def by_audience(pairs: Iterable[RaisedPair]) -> list[list[RaisedPair]]:
        groups: dict[Audience, list[RaisedPair]] = defaultdict(list)
        for pair in (pair for pair in pairs if pair.one in audiences and pair.other in audiences):
            groups[audiences[pair.one] & audiences[pair.other]].append(pair)
        return list(groups.values())

    for row in rows:
        pairs = Challenge.model_validate_json(row.plan).pairs
        if row.batch or (not due.isdisjoint(pairs) and len(by_audience(pairs)) == 1):
            asked.update(pairs)
        else:
            stale.append(row.id)
    session.requests.drop_requests(ids=stale)
    wanted = (pair for pair in due - asked if only is None or not only.isdisjoint(pair[:2]))
    add_requests(session, (challenge for pairs in by_audience(wanted) for challenge in challenges(pairs)))


def _narrow_readings(session: Session) -> None:
    """Takes the statements that have gone out of the requests, so that the replies still count for the others."""
    session.requests.drop_unwanted_requests()
    rows = session.requests.waiting(purposes=["read"])
    live = set(session.judging.live_among(ids=[statement for row in rows for statement in row.own]))
    for row in (row for row in rows if not live.issuperset(row.own)):
        reading = Reading.model_validate_json(row.plan).narrowed(live)
        session.requests.narrow_request(id=row.id, plan=reading.model_dump_json(), own=reading.own)


def _drop_overtaken_readings(session: Session) -> None:
    """Those that were packed for other readers are planned again, unless they are paid for."""
    rows = (row for row in session.requests.waiting(purposes=["read"]) if not row.batch)
    plans = {row.id: Reading.model_validate_json(row.plan) for row in rows}
    if session.readers.has_restrictions() or any(plan.is_restricted for plan in plans.values()):
        audiences = audiences_of(read_occurrences(session, {key for plan in plans.values() for key in plan.shown}))
        overtaken = [key for key, plan in plans.items() if not is_packed_by_audience(plan, audiences)]
        session.requests.drop_requests(ids=overtaken)


def _embed(embeddings: Embeddings) -> None:
    try:
        embeddings.complete()
    except ModelError as error:
        raise ModelError(f"{error}\nThe llm judge finds neighbours with it. Or do without: --judge words.") from error


def _ranker(database: Database, embeddings: Embeddings, statements: Sequence[Occurrence]) -> Ranker:
    from riverbank.judge.candidates import Neighbours
    from riverbank.store.vector_index import read_index

    _embed(embeddings)
    with database.read() as session:
        index = read_index(session, EMBEDDING)
    return Neighbours({own.statement: own.words for own in statements}, index)
