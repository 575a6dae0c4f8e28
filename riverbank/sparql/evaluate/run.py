"""Runs one query in one snapshot of the store."""

import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice, repeat
from typing import Any, Protocol

from riverbank.algebra import nodes
from riverbank.algebra.expressions import Solution, current_time
from riverbank.algebra.nodes import Bgp, Query
from riverbank.algebra.parameters import ValueNeededError, substituted
from riverbank.defaults import QUERY_TIMEOUT
from riverbank.errors import QueryError
from riverbank.model.status import BELIEVED, Status
from riverbank.model.terms import STATUS_GRAPH, Term
from riverbank.sparql.evaluate.fetcher import Clock, DatesMetError, Fetcher, Memory, Node, StaleSurveyError, Surveys
from riverbank.sparql.evaluate.operators import OperatorEvaluator
from riverbank.sparql.evaluate.planner import QueryPlanner, SqlQuery, explain, with_arguments
from riverbank.sparql.evaluate.translations import Translations
from riverbank.sparql.to_sql.dataset import Dataset, GraphScope
from riverbank.store.rdf_mapping import STATUS_GRAPHS
from riverbank.store.session import Session
from riverbank.store.term_ids import term_id

Triple = tuple[Term, Term, Term]
_BATCH = 500


class Batch(Protocol):
    """Rows that can be counted, and read more than once."""

    def __iter__(self) -> Iterator[tuple[Any, ...]]: ...

    def __len__(self) -> int: ...


@dataclass(frozen=True)
class QuerySettings:
    """The statuses that count as believed, the time limit, and the time to look back to. None is no limit, and now."""

    believed: tuple[Status, ...] = BELIEVED
    timeout: float | None = QUERY_TIMEOUT
    as_of: datetime | None = None


def terms_as_they_are() -> Memory[Term]:
    return Memory(lambda term: term)


@dataclass(frozen=True)
class _Columns:
    """A batch of rows that are made only as they are read, so that the garbage collector has few objects to visit."""

    columns: list[Sequence[Any]]
    size: int

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return zip(*self.columns, strict=True) if self.columns else repeat((), self.size)

    def __len__(self) -> int:
        return self.size


class QueryRun:
    """With `surveys`, the session must be for one call of `rows` and nothing else."""

    def __init__(
        self,
        session: Session,
        query: Query,
        settings: QuerySettings,
        memory: Memory[Term] | None = None,
        surveys: Surveys | None = None,
        translations: Translations | None = None,
    ) -> None:
        self._query, self._arguments, self.clock = query, query.arguments or (), Clock(settings.timeout)
        self._session, self._believed, self._memory = session, settings.believed, memory or terms_as_they_are()
        self._fetcher = Fetcher(session, self.clock, self._arguments, surveys)
        self._translations = translations if translations and query.arguments is not None else Translations()
        self._prepare(may_guess=True)

    def _prepare(self, *, may_guess: bool) -> None:
        default, named = self._graphs(self._session)
        self._scope, pinned = GraphScope(default), self._translations.pinned(self._query)
        while True:
            try:
                template = self._translations.template(self._query, pinned)
                survey = self._fetcher.survey(template.terms, template.predicates, may_guess=may_guess)
                self._planner = QueryPlanner(Dataset(survey, self._believed, named), current_time())
                self._plan = self._translations.plan(template, self._planner, self._scope)
                break
            except ValueNeededError as needed:
                pinned.add(needed.number)
        self._stepper = OperatorEvaluator(self._planner, self._fetcher, self._memory, self.clock)

    def _graphs(self, session: Session) -> tuple[tuple[int, ...] | None, tuple[int, ...] | None]:
        if self._query.dataset is None:
            return None, None
        session.begin()
        default, named = ({term_id(one): one for one in names} for names in self._query.dataset)
        stored = {*STATUS_GRAPHS, *session.load.stored_graphs(ids=default | named)}
        for key, name in (default | named).items():
            if key not in stored:
                raise QueryError(
                    f"FROM names stored graphs only, such as <{STATUS_GRAPH}disputed>, and not <{name.lexical}>. "
                    "Nothing is fetched.",
                    hint="Add a graph with `riverbank load FILE --graph IRI`.",
                )
        return tuple(default), tuple(named)

    def explain(self) -> str:
        plan = with_arguments(self._plan, self._arguments)
        return "".join(f"{line}\n" for line in explain(plan, self._planner, self._arguments))

    def solutions(self) -> Iterator[Solution]:
        return self._stepper.solutions(with_arguments(self._plan, self._arguments))

    def has_answer(self) -> bool:
        found = self.triples() if self._query.form in ("CONSTRUCT", "DESCRIBE") else self.solutions()
        return any(self._query.form != "SELECT" or one for one in found)

    def rows(self, memory: Memory[Node]) -> Iterator[Batch]:
        """Yields batches of rows, with the variables in the query's order."""
        try:
            yield from self._rows(memory)
        except StaleSurveyError:  # only the first statement raises it, before any row
            self._prepare(may_guess=False)
            yield from self._rows(memory)

    def _rows(self, memory: Memory[Node]) -> Iterator[Batch]:
        names, plan = nodes.in_scope(self._query.pattern), self._plan
        if isinstance(plan, SqlQuery):
            try:
                for *columns, blanks in self._fetcher.batches(plan, memory, is_all=True):
                    found = dict(zip(plan.rows.columns, columns, strict=True))
                    yield _Columns([found.get(name, blanks) for name in names], len(blanks))
                return
            except DatesMetError:
                plan = self._planner.plan_for_dates(with_arguments(plan, self._arguments))
        self._fetcher.check()
        solutions = self._stepper.solutions(with_arguments(plan, self._arguments))
        while some := list(islice(solutions, _BATCH)):
            yield [tuple(memory.convert(one[name]) if name in one else None for name in names) for one in some]

    def triples(self) -> Iterator[Triple]:
        """Yields the triples of a CONSTRUCT or DESCRIBE query, possibly with duplicates."""
        return self._constructed() if self._query.form == "CONSTRUCT" else self._described()

    def _constructed(self) -> Iterator[Triple]:
        template = substituted(self._query.template, self._arguments)
        for solution in self.solutions():
            blanks: dict[str, Term] = defaultdict(lambda: Term("blank", uuid.uuid4().hex))
            for places in template:
                subject, predicate, value = (
                    (solution.get(one) if nodes.is_visible(one) else blanks[one]) if isinstance(one, str) else one
                    for one in places
                )
                if not (isinstance(subject, Term) and isinstance(predicate, Term) and isinstance(value, Term)):
                    continue
                if subject.kind != "literal" and predicate.kind == "iri":
                    yield subject, predicate, value

    def _described(self) -> Iterator[Triple]:
        """Yields the triples about each described resource, following blank nodes recursively."""
        places = self._query.described
        waiting = {one for one in places if isinstance(one, Term)}
        waiting |= {found[one] for found in self.solutions() for one in places if isinstance(one, str) and one in found}
        seen = set(waiting)
        while waiting:
            about = nodes.Join((nodes.Values(("s",), tuple((one,) for one in waiting)), Bgp((("s", "p", "o"),))))
            waiting = set()
            for found in self._stepper.of(about, GraphScope(self._scope.graph)):
                yield found["s"], found["p"], found["o"]
                if found["o"].kind == "blank" and found["o"] not in seen:
                    seen.add(found["o"])
                    waiting.add(found["o"])
