"""Keeps the plans of queries, so that another query of the same shape is not translated again.

A plan is made from parameters, which have no values. If the translator asks for one, as it does for a regular
expression, that argument is pinned: from then on its value is a part of the shape. A plan's key has everything else
that the planner is given, so a kept plan is never stale. It is only no longer asked for.
"""

from collections.abc import Hashable, Set
from dataclasses import replace

from riverbank.algebra import nodes
from riverbank.algebra.expressions import check_calls
from riverbank.algebra.parameters import Parameter, substituted
from riverbank.model.terms import Term
from riverbank.sparql.bounded_cache import BoundedCache
from riverbank.sparql.evaluate.planner import Plan, QueryPlanner, SqlQuery
from riverbank.sparql.to_sql.dataset import LABEL, GraphScope
from riverbank.store.rdf_mapping import VOCABULARY
from riverbank.store.term_ids import term_id
from riverbank.store.terms import by_id

# The translator limits the length of its SQL, and can't count an argument's text in that.
_LONGEST_ARGUMENT = 300
# A short query can have megabytes of SQL, and a server's clients must not fill its memory with that.
_LONGEST_KEPT_SQL = 50_000


class Template:
    """A query's checked pattern, in which some constants may be parameters, and what it needs to know of the store."""

    def __init__(self, query: nodes.Query) -> None:
        check_calls(query)
        self.pattern = nodes.Slice(query.pattern, 0, 1) if query.form == "ASK" else query.pattern
        parts = list(nodes.walk(query.pattern))
        calls = [part for part in parts if isinstance(part, nodes.Call)]
        self.terms = by_id(filter(None, map(_constant, parts)))
        # Collect every term that could be a predicate: in a pattern or a path, or as the operand of a filter.
        verbs = tuple(verb for part in parts if isinstance(part, nodes.Bgp) for _, verb, _ in part.triples)
        possible = *nodes.walk(verbs), *(operand for call in calls for operand in call.arguments)
        self.predicates = frozenset((LABEL, *map(term_id, filter(None, map(_constant, possible)))))
        self.reads_clock = any(call.name == "NOW" for call in calls)


def _constant(part: object) -> Term | None:
    return part if isinstance(part, Term) and not isinstance(part, Parameter) else None


class Translations:
    def __init__(self) -> None:
        self._pinned: BoundedCache[nodes.Pattern, set[int]] = BoundedCache()
        self._templates: BoundedCache[Hashable, Template] = BoundedCache()
        self._plans: BoundedCache[Hashable, Plan] = BoundedCache()

    def pinned(self, query: nodes.Query) -> set[int]:
        """The numbers of the arguments whose values the translator has asked for. The caller adds to them."""
        if not query.arguments:
            return set()
        pinned = self._pinned.get(query.pattern)
        return self._pinned.keep(query.pattern, set()) if pinned is None else pinned

    def template(self, query: nodes.Query, pinned: Set[int]) -> Template:
        if query.arguments is None:
            return Template(query)
        # Equal arguments get one parameter, as patterns about one record can then share a reading of its row.
        first: dict[Term, Term] = {}
        for number, term in enumerate(query.arguments):
            is_special = number in pinned or len(term.lexical) > _LONGEST_ARGUMENT or term_id(term) in VOCABULARY
            first.setdefault(term, term if is_special else Parameter.like(term, number))
        stand_ins = tuple(map(first.__getitem__, query.arguments))
        key = query.form, query.pattern, stand_ins
        return self._templates.get(key) or self._templates.keep(
            key, Template(replace(query, pattern=substituted(query.pattern, stand_ins)))
        )

    def plan(self, template: Template, planner: QueryPlanner, scope: GraphScope) -> Plan:
        key = template, planner.dataset.key, scope.graph
        if plan := self._plans.get(key):
            return plan
        plan = planner.plan(template.pattern, scope)
        # NOW() is a constant in the SQL.
        if not template.reads_clock and _length_of_sql(plan) <= _LONGEST_KEPT_SQL:
            self._plans.keep(key, plan)
        return plan


def _length_of_sql(plan: Plan) -> int:
    return len(plan.select) if isinstance(plan, SqlQuery) else sum(map(_length_of_sql, plan.inputs))
