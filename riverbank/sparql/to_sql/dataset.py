"""Works out which graph a pattern reads, and which RDF mapping rules can produce its triples in this store."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple, Self

from riverbank.algebra.parameters import record_namespace_of
from riverbank.model.status import Status
from riverbank.model.terms import RDFS, Term, iri
from riverbank.sparql.to_sql.relations import Relation, agreement, union
from riverbank.sparql.to_sql.sql_values import Stored, Value
from riverbank.store import rdf_mapping
from riverbank.store.rdf_mapping_rules import MappingRule, Sort
from riverbank.store.term_ids import term_id

LABEL = term_id(iri(RDFS + "label"))
_DATA, _ANY = frozenset([Sort.DATA]), frozenset(Sort)
_RECORDS_BY_PREDICATE: dict[int, list[MappingRule]] = defaultdict(list)
for _rule in rdf_mapping.RECORDS:
    _RECORDS_BY_PREDICATE[min(_rule.slots[1].choices or ())].append(_rule)


@dataclass(frozen=True)
class GraphScope:
    """The context of a pattern. `graph` is None for the default graph, the ids of graphs to merge, or a variable.

    `given` holds the variables bound from outside: by EXISTS, or by the solutions that the pattern is joined to.
    """

    graph: tuple[int, ...] | str | None = None
    given: Mapping[str, Value] = field(default_factory=dict)

    def told(self, values: Mapping[str, Value]) -> Self:
        return replace(self, given={**self.given, **values})

    def narrow(self, rows: Relation) -> Relation:
        """Keeps only the rows that are compatible with `given`."""
        return rows.where(*agreement(rows, Relation(columns=self.given)))

    def within(self, variables: Iterable[str]) -> Self:
        """Returns the scope for a subquery, which sees only the variables that it selects."""
        heard = {*variables, self.graph}
        return replace(self, given={name: value for name, value in self.given.items() if name in heard})


class Option(NamedTuple):
    """A mapping rule that may match a pattern. `sorts` has the sorts that it can produce in each position."""

    rule: MappingRule
    sorts: tuple[frozenset[Sort], ...]
    graphs: str = ""


class Dataset:
    """The data that a query can read. `survey` is the result of `Fetcher.survey`. `named` is None without FROM."""

    def __init__(
        self, survey: Iterable[tuple[str, int]], believed: Iterable[Status], named: tuple[int, ...] | None
    ) -> None:
        self._found, self._believed, self.named = self.key = frozenset(survey), frozenset(believed), named
        self._numbers = count(1)
        self.names_records = ("records", 0) in self._found

    def alias(self, stem: str) -> str:
        return f"{stem}{next(self._numbers)}"

    def options(self, predicate: Term | str, graph: tuple[int, ...] | str | None) -> Iterator[Option]:
        """Yields the mapping rules that can match the predicate, those for plain data first."""
        wanted = term_id(predicate) if isinstance(predicate, Term) else None

        def has(anything: str, that_predicate: str) -> bool:
            return ((anything, 0) if wanted is None else (that_predicate, wanted)) in self._found

        graphs = (0,) if graph is None else graph if isinstance(graph, tuple) else self.named
        of_graphs = [status for key, status in rdf_mapping.STATUS_GRAPHS.items() if graphs is None or key in graphs]
        statuses = self._believed if graph is None else frozenset(of_graphs)
        if statuses and has("compiled", "stated"):
            yield _option(rdf_mapping.stated(statuses, as_graphs=graph is not None, has_norms=has("norms", "norm")))
        is_compiled = graph is None and ("compiled", 0) in self._found
        if is_compiled and wanted in (None, LABEL):
            yield _option(rdf_mapping.LABELS)
        loaded = [str(one) for one in graphs or () if one not in rdf_mapping.STATUS_GRAPHS]
        if (loaded or graphs is None) and has("loaded", "quad"):
            test = f"{{quad}}.graph IN ({', '.join(loaded)})" if loaded else "{quad}.graph <> 0"
            yield Option(rdf_mapping.LOADED, (_ANY if self.names_records else _DATA,) * 3, test)
        if is_compiled:
            yield from map(_option, rdf_mapping.RECORDS if wanted is None else _RECORDS_BY_PREDICATE.get(wanted, ()))

    def may_repeat(self, later: MappingRule) -> bool:
        """Whether this plain-data rule can produce a triple that an earlier rule also produces."""
        return later is rdf_mapping.LOADED or (later is rdf_mapping.LABELS and ("stated", LABEL) in self._found)

    def graph_names(self, variable: str) -> Relation:
        table, tally, used = self.alias("graph"), self.alias("tally"), rdf_mapping.STATUSES_IN_USE
        branches = [Relation((f"CROSS JOIN graph {table}",), (f"{table}.id <> 0",), {variable: Stored(f"{table}.id")})]
        if ("compiled", 0) in self._found:
            terms = map(rdf_mapping.VOCABULARY.__getitem__, rdf_mapping.STATUS_GRAPHS)
            name = Stored.one_of(used.slots[0].text.format(tally=tally), terms, certain=True)
            branches.append(
                Relation((f"CROSS JOIN tally {tally}",), (used.tests[0].format(tally=tally),), {variable: name})
            )
        names = union(branches, self.alias("names"))
        if self.named is None:
            return names
        return names.where(f"{names.columns[variable].parts[0]} IN ({', '.join(map(str, self.named)) or 'NULL'})")


def _option(rule: MappingRule) -> Option:
    return Option(rule, tuple(frozenset([slot.sort]) for slot in rule.slots[:3]))


def sorts_of(term: Term) -> frozenset[Sort]:
    namespace = record_namespace_of(term)
    return frozenset([Sort[namespace.split(":")[2].upper().replace("-", "_")], Sort.DATA]) if namespace else _DATA
