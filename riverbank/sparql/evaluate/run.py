"""Runs one query in one snapshot of the store."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from riverbank.algebra import nodes
from riverbank.algebra.expressions import Solution, check_calls, current_time
from riverbank.algebra.nodes import Bgp, Query
from riverbank.defaults import QUERY_TIMEOUT
from riverbank.errors import QueryError
from riverbank.model.status import BELIEVED, Status
from riverbank.model.terms import STATUS_GRAPH, Term
from riverbank.sparql.evaluate.fetcher import Clock, DatesMetError, Fetcher, Memory, Node, StaleSurveyError, Surveys
from riverbank.sparql.evaluate.operators import OperatorEvaluator
from riverbank.sparql.evaluate.planner import QueryPlanner, SqlQuery, explain
from riverbank.sparql.to_sql.dataset import LABEL, Dataset, GraphScope
from riverbank.store.rdf_mapping import STATUS_GRAPHS
from riverbank.store.session import Session
from riverbank.store.term_ids import term_id

Triple = tuple[Term, Term, Term]
_BATCH = 500


@dataclass(frozen=True)
class QuerySettings:
    """The statuses that count as believed, the time limit, and the time to look back to. None is no limit, and now."""

    believed: tuple[Status, ...] = BELIEVED
    timeout: float | None = QUERY_TIMEOUT
    as_of: datetime | None = None


def terms_as_they_are() -> Memory[Term]:
    return Memory(lambda term: term)


class QueryRun:
    """With `surveys`, the session must be for one call of `rows` and nothing else."""

    def __init__(
        self,
        session: Session,
        query: Query,
        settings: QuerySettings,
        memory: Memory[Term] | None = None,
        surveys: Surveys | None = None,
    ) -> None:
        check_calls(query)
        self._query, self.clock = query, Clock(settings.timeout)
        self._session, self._believed, self._memory = session, settings.believed, memory or terms_as_they_are()
        self._fetcher = Fetcher(session, self.clock, surveys)
        self._prepare(may_guess=True)

    def _prepare(self, *, may_guess: bool) -> None:
        query = self._query
        parts = list(nodes.walk(query.pattern))
        terms = {one for one in parts if isinstance(one, Term)}
        # Collect every term that could be a predicate: in a pattern or a path, or pinned by a filter.
        verbs = tuple(verb for part in parts if isinstance(part, Bgp) for _, verb, _ in part.triples)
        pinned = (one for part in parts if isinstance(part, nodes.Call) for one in part.arguments)
        predicates = {LABEL, *(term_id(one) for one in (*nodes.walk(verbs), *pinned) if isinstance(one, Term))}
        default, named = self._graphs(self._session)
        survey = self._fetcher.survey(terms, predicates, may_guess=may_guess)
        self._planner = QueryPlanner(Dataset(survey, self._believed, named), current_time())
        self._scope = GraphScope(default)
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

    @property
    def _pattern(self) -> nodes.Pattern:
        return nodes.Slice(self._query.pattern, 0, 1) if self._query.form == "ASK" else self._query.pattern

    def explain(self) -> str:
        return "".join(f"{line}\n" for line in explain(self._planner.plan(self._pattern, self._scope), self._planner))

    def solutions(self) -> Iterator[Solution]:
        return self._stepper.of(self._pattern, self._scope)

    def has_answer(self) -> bool:
        found = self.triples() if self._query.form in ("CONSTRUCT", "DESCRIBE") else self.solutions()
        return any(self._query.form != "SELECT" or one for one in found)

    def rows(self, memory: Memory[Node]) -> Iterator[Iterable[tuple[Any, ...]]]:
        """Yields batches of rows, with the variables in the query's order."""
        try:
            yield from self._rows(memory)
        except StaleSurveyError:  # only the first statement raises it, before any row
            self._prepare(may_guess=False)
            yield from self._rows(memory)

    def _rows(self, memory: Memory[Node]) -> Iterator[Iterable[tuple[Any, ...]]]:
        names, plan = nodes.in_scope(self._query.pattern), self._planner.plan(self._pattern, self._scope)
        if isinstance(plan, SqlQuery):
            try:
                for *columns, blanks in self._fetcher.batches(plan, memory, is_all=True):
                    found = dict(zip(plan.rows.columns, columns, strict=True))
                    ordered = [found.get(name, blanks) for name in names]
                    yield zip(*ordered, strict=True) if names else (() for _ in blanks)
                return
            except DatesMetError:
                plan = self._planner.plan_for_dates(plan)
        self._fetcher.check()
        solutions = self._stepper.solutions(plan)
        while some := list(islice(solutions, _BATCH)):
            yield [tuple(memory.convert(one[name]) if name in one else None for name in names) for one in some]

    def triples(self) -> Iterator[Triple]:
        """Yields the triples of a CONSTRUCT or DESCRIBE query, possibly with duplicates."""
        return self._constructed() if self._query.form == "CONSTRUCT" else self._described()

    def _constructed(self) -> Iterator[Triple]:
        for solution in self.solutions():
            blanks: dict[str, Term] = defaultdict(lambda: Term("blank", uuid.uuid4().hex))
            for places in self._query.template:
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
