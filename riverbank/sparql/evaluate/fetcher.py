"""Runs a query's SQL statements within its time limit, and converts their rows of ids to terms."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, count
from typing import Any, Generic, TypeVar

from psycopg import errors
from psycopg.rows import tuple_row

from riverbank.algebra.operators import number_term
from riverbank.errors import QueryError, QueryTimeoutError
from riverbank.model.terms import Term, iri, literal
from riverbank.model.xsd import NUMBERS, Category
from riverbank.sparql.bounded_cache import BoundedCache
from riverbank.sparql.evaluate.planner import SqlQuery
from riverbank.sparql.to_sql.sql_values import Computed, filled
from riverbank.sparql.to_sql.temporal import GUARD
from riverbank.store.database import SNAPSHOT
from riverbank.store.queries.binding import int_array
from riverbank.store.session import Session
from riverbank.store.term_ids import from_inline
from riverbank.store.terms import by_id, collision, from_row

Node = TypeVar("Node")
Survey = frozenset[tuple[str, int]]
# The last survey of each set of predicates, with the snapshot that it was taken in.
Surveys = BoundedCache[frozenset[int], tuple[Survey, str | None]]
_FIRST_BATCH, _LARGEST_BATCH = 500, 20_000
_REMEMBERED, _LONGEST_REMEMBERED = 250_000, 300
# PostgreSQL's planning time is exponential in the number of tables that it reorders at once.
_SET_UP = (
    "SET LOCAL join_collapse_limit = 6; SET LOCAL from_collapse_limit = 6; "
    "SET LOCAL cursor_tuple_fraction = 1; SET LOCAL extra_float_digits = 1"
)
_CURSORS = count()
# It has no row if the snapshot is the one that is given.
_SURVEY = (
    f"SELECT ARRAY(SELECT ARRAY[subject, id::text] FROM survey({{}})), {SNAPSHOT} "
    f"WHERE ({SNAPSHOT} = '{{}}') IS NOT TRUE"
)
# The subquery keeps the planner from making an estimate for each id.
_TERMS = "SELECT id, kind, lexical, datatype, language, exact FROM term WHERE id = ANY ((SELECT {})::bigint[])"


class Clock:
    """Tracks a query's time limit, excluding the time that the caller spends between rows."""

    def __init__(self, limit: float | None) -> None:
        self._limit, self._end = limit, time.monotonic() + (limit or 0)

    @property
    def error(self) -> QueryError:
        return QueryTimeoutError(
            f"The query ran past its time limit of {self._limit:g} s. Narrow it.", hint="Or raise --timeout."
        )

    def seconds_left(self) -> float | None:
        if not self._limit:
            return None
        if (left := self._end - time.monotonic()) <= 0:
            raise self.error
        return left

    def excuse(self, seconds: float) -> None:
        self._end += seconds


class Memory(Generic[Node]):
    """A cache of converted terms by id. An id always means the same term, so entries never go stale."""

    def __init__(self, convert: Callable[[Term], Node]) -> None:
        self.convert = convert
        self.clear()

    def clear(self) -> None:
        """Whoever holds the old entries can go on reading them. An unbound variable's id is None."""
        self.known: dict[int | None, Node | None] = {None: None}


def _array(ids: Iterable[int]) -> str:
    return f"'{int_array(ids)}'::bigint[]"


class StaleSurveyError(Exception):
    """The store is not as the remembered survey said, so the query has to be planned again."""


class DatesMetError(Exception):
    """A statement's arithmetic met dates or durations. It has given no rows, and has to be planned again."""


class Fetcher:
    """With `surveys`, a cache of them, the session is this query's alone, and short queries take two round trips."""

    def __init__(
        self, session: Session, clock: Clock, arguments: Sequence[Term], surveys: Surveys | None = None
    ) -> None:
        self._session, self._clock, self._arguments, self._surveys = session, clock, arguments, surveys
        self._terms: dict[int, Term] = {}
        self._cursor = session.connection.cursor(row_factory=tuple_row)
        self._unclosed: list[str] = []
        self._unchecked: frozenset[int] | None = None
        self._found: Survey = frozenset()
        self._snapshot: str | None = None

    def survey(self, terms: Mapping[int, Term], predicates: frozenset[int], *, may_guess: bool = False) -> Survey:
        """Runs the SQL function `survey`, and checks the query's terms and arguments for id collisions.

        With `may_guess`, it may return the last result, and check that along with the next statement.
        """
        self._unchecked, self._terms = predicates, by_id(self._arguments, terms)
        if may_guess and self._surveys and (last := self._surveys.get(predicates)):
            self._found, self._snapshot = last
        else:
            self._snapshot = None
            with suppress(StaleSurveyError):
                self.check()
        return self._found

    def check(self) -> None:
        if self._unchecked:
            self._run()

    def _take_survey(self, asked: frozenset[int], found: list[Any], stored: list[Any]) -> None:
        for row in stored:
            if from_row(row) != self._terms[row[0]]:
                raise collision(row[2], self._terms[row[0]].lexical)
        if not found:
            return
        guessed, ((findings, self._snapshot),) = self._found, found
        self._found = frozenset((subject, int(identifier)) for subject, identifier in findings)
        if self._surveys is not None:
            self._surveys.keep(asked, (self._found, self._snapshot))
        if guessed != self._found:
            raise StaleSurveyError

    def batches(
        self, statement: SqlQuery, memory: Memory[Node], *, is_all: bool = False
    ) -> Iterator[list[Sequence[Node | None]]]:
        """Yields each batch as a list of columns, plus a last column that has a None for each row.

        `is_all` says that the query needs nothing more, so that the last read can end its transaction.
        """
        values, constants = statement.rows.columns.values(), self._terms | statement.constants
        for rows, is_last in self._rows(statement, _LARGEST_BATCH if is_all else _FIRST_BATCH):
            # zip(*rows) would make an iterator for each row, and so many set off full garbage collections.
            cells, width = list(chain.from_iterable(rows)), len(rows[0])
            parts = (cells[at::width] for at in range(width))
            columns = [(next(parts), next(parts) if isinstance(one, Computed) else None) for one in values]
            try:
                converted = _converted(columns, memory.known, memory.convert)
            except KeyError:
                ids = set(chain.from_iterable(first for first, second in columns if second is None))
                # A commit would leave a reader's temporary views on the connection, in place of the tables.
                may_commit = is_all and is_last and self._surveys is not None and not self._session.temporary_views
                nodes = self._nodes(ids, constants, memory, ["COMMIT"] if may_commit else [])
                converted = _converted(columns, nodes, memory.convert)
            yield [*converted, [None] * len(rows)]

    def _rows(self, statement: SqlQuery, size: int) -> Iterator[tuple[list[Any], bool]]:
        """`size` is that of a cursor's first batch."""
        select = filled(statement.select, self._arguments)
        is_guarded = GUARD in select
        start = self._run_guarded if is_guarded else self._run
        if statement.is_short:
            (rows,) = start(select)
            for at in range(0, len(rows), _LARGEST_BATCH):
                yield rows[at : at + _LARGEST_BATCH], at + _LARGEST_BATCH >= len(rows)
            return
        name = f"rows{next(_CURSORS)}"
        if is_guarded:  # a row can't be taken back, so all must pass the guard before the first is sent
            select = f"WITH whole AS MATERIALIZED ({select}) SELECT * FROM whole WHERE (SELECT count(*) FROM whole) > 0"
        (rows,) = start(f"DECLARE {name} NO SCROLL CURSOR FOR {select}", f"FETCH {size} FROM {name}")
        try:
            while rows:
                is_last, size = len(rows) < size, min(size * 8, _LARGEST_BATCH)
                yield rows, is_last
                rows = [] if is_last else self._run(f"FETCH {size} FROM {name}")[0]
        finally:
            self._unclosed.append(f"CLOSE {name}")  # the transaction may be over by now

    def _nodes(
        self, ids: set[Any], constants: Mapping[int, Term], memory: Memory[Node], ending: list[str]
    ) -> dict[int | None, Node | None]:
        known = memory.known
        missing = ids.difference(known)
        nodes = {key: known[key] for key in ids - missing}
        if len(known) + len(missing) > _REMEMBERED:
            memory.clear()
        for key, term in self._looked_up(missing, constants, ending):
            nodes[key] = node = memory.convert(term)
            if len(term.lexical) <= _LONGEST_REMEMBERED:
                memory.known[key] = node
        return nodes

    def _looked_up(self, ids: set[int], constants: Mapping[int, Term], ending: list[str]) -> Iterator[tuple[int, Term]]:
        at_hand = {key for key in ids if key < 0 or key in constants}
        for key in at_hand:
            yield key, constants[key] if key >= 0 else from_inline(key)
        if unread := sorted(ids - at_hand):
            for row in self._run(_TERMS.format(_array(unread)), *ending)[0]:
                yield row[0], from_row(row)

    def _run_guarded(self, *statements: str) -> list[list[Any]]:
        """The savepoint keeps the snapshot and the open cursors when a guard stops the statement."""
        unchecked = self._unchecked
        try:
            return self._run("SAVEPOINT guarded", *statements, "RELEASE guarded")
        except DatesMetError:
            self._cursor.execute("ROLLBACK TO guarded; RELEASE guarded")
            self._unchecked = unchecked
            raise

    def _run(self, *statements: str) -> list[list[Any]]:
        """Runs the statements in one round trip, and returns the rows of each one that has a result set."""
        left = self._clock.seconds_left()
        limit = [f"SET LOCAL statement_timeout = {min(int(left * 1000) + 1, 2**31 - 1)}"] if left else []
        closing, self._unclosed = self._unclosed, []
        opening, self._session.unsent = filter(None, [self._session.unsent]), ""
        unchecked, self._unchecked = self._unchecked, None
        if unchecked:
            closing.append(_SET_UP)
            survey = _SURVEY.format(_array(unchecked), self._snapshot or "")
            statements = survey, _TERMS.format(_array(self._terms)), *statements
        try:
            cursor = self._cursor.execute(";\n".join([*opening, *limit, *closing, *statements]).encode())
        except errors.QueryCanceled:
            self._clock.seconds_left()
            raise
        except (
            errors.DataError,
            errors.ProgramLimitExceeded,
            errors.StatementTooComplex,
            errors.TooManyColumns,
        ) as error:
            if GUARD in (error.diag.message_primary or ""):
                raise DatesMetError from None
            raise QueryError(f"The query is too much for PostgreSQL: {error.diag.message_primary}.") from error
        numbered = enumerate(statements, -len(statements))
        results = [cursor.set_result(at).fetchall() for at, sent in numbered if sent.startswith(("SELECT", "FETCH"))]
        if unchecked:
            self._take_survey(unchecked, results.pop(0), results.pop(0))
        return results


def _converted(
    columns: Iterable[tuple[list[Any], list[Any] | None]],
    nodes: Mapping[int | None, Node | None],
    convert: Callable[[Term], Node],
) -> list[Sequence[Node | None]]:
    """Raises KeyError for an id that `nodes` lacks. A computed column has its categories beside it."""
    return [
        list(map(nodes.__getitem__, first) if second is None else _computed(first, second, convert))
        for first, second in columns
    ]


def _computed(
    payloads: Sequence[Any], categories: Sequence[Any], convert: Callable[[Term], Node]
) -> Iterator[Node | None]:
    for payload, category in zip(payloads, categories, strict=True):
        if payload is None:
            yield None
        elif category in NUMBERS:
            yield convert(number_term(Category(category), payload))
        else:
            yield convert((iri if category == Category.IRI else literal)(payload.decode(errors="surrogatepass")))
