"""Parses a SPARQL query into its algebra, or raises an error that says what is wrong and where.

rdflib's parser is not used: it rewrites literals, is not thread-safe, and overflows the stack near 100 patterns.
"""

from collections.abc import Iterable
from typing import NamedTuple

from riverbank.algebra import nodes
from riverbank.algebra.expression_syntax import CONSTRAINTS, ExpressionSyntax
from riverbank.algebra.nodes import Aggregate, Bgp, Call, Expression, Pattern, Place, Query, Triple, in_scope, joined
from riverbank.algebra.tokens import Prefixes, QueryToken, Tokens
from riverbank.algebra.triples_syntax import STARTS, TriplesSyntax
from riverbank.errors import QueryError
from riverbank.model.terms import Term

_UPDATES = ("INSERT", "DELETE", "LOAD", "CLEAR", "CREATE", "DROP", "COPY", "MOVE", "ADD", "WITH")
_MOST_ROWS = 2**62


def parse_query(text: str, prefixes: Prefixes = dict) -> Query:
    return parse_tokens(Tokens(text, prefixes))


def parse_tokens(tokens: Tokens) -> Query:
    try:
        return _Parser(tokens).query()
    except RecursionError:
        raise QueryError("The query is too deeply nested.") from None


class _Column(NamedTuple):
    token: QueryToken
    variable: str
    expression: Expression | None


class _Selection(NamedTuple):
    """With no columns, every variable is selected."""

    columns: list[_Column]
    aggregates: list[Aggregate]
    distinct: bool = False
    star: QueryToken | None = None


def _conjuncts(expressions: Iterable[Expression]) -> tuple[Expression, ...]:
    return tuple(
        part
        for one in expressions
        for part in (_conjuncts(one.arguments) if isinstance(one, Call) and one.name == "&&" else (one,))
    )


class _Parser:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._labels: dict[str, TriplesSyntax] = {}
        self._expressions = ExpressionSyntax(tokens, self._group)

    def query(self) -> Query:
        tokens = self._tokens
        if tokens.kind == "end":
            raise QueryError("The query is empty.")
        while word := tokens.take("BASE", "PREFIX"):
            self._declaration(word)
        if tokens.kind in _UPDATES:
            raise QueryError(
                "SPARQL Update is refused: facts come from sources, and a reviewer's verdict overrules one.",
                hint="For a verdict, use `riverbank review`, and to add RDF of your own, `riverbank load`.",
            )
        forms = {"SELECT": self._select, "ASK": self._ask, "CONSTRUCT": self._construct, "DESCRIBE": self._describe}
        if not (form := tokens.take(*forms)):
            raise tokens.unexpected("SELECT, ASK, CONSTRUCT or DESCRIBE")
        query = forms[form]()
        tokens.expect("end", "the end of the query")
        return query

    def _declaration(self, word: str) -> None:
        tokens = self._tokens
        if word == "PREFIX" and (tokens.kind != "name" or tokens.token.text.partition(":")[2]):
            raise tokens.unexpected("a prefix such as `ex:`")
        prefix = tokens.advance().text[:-1] if word == "PREFIX" else None
        if tokens.kind != "iri":
            raise tokens.unexpected("an IRI in angle brackets")
        if prefix is None:
            tokens.base = tokens.iri().lexical
        else:
            tokens.prefixes[prefix] = tokens.iri().lexical

    def _select(self) -> Query:
        selection, dataset = self._selection(), self._dataset()
        return Query("SELECT", self._modified(self._where(), selection), dataset)

    def _ask(self) -> Query:
        dataset = self._dataset()
        return Query("ASK", self._modified(self._where(), _Selection([], [])), dataset)

    def _construct(self) -> Query:
        if self._tokens.kind == "{":
            template, dataset, pattern = self._template(), self._dataset(), self._where()
        else:
            dataset = self._dataset()
            self._tokens.expect("WHERE", "`{` or WHERE")
            pattern = Bgp(template := self._template())
        return Query("CONSTRUCT", self._modified(pattern, _Selection([], [])), dataset, template)

    def _describe(self) -> Query:
        tokens = self._tokens
        places = [] if tokens.take("*") else [self._name()]
        while places and tokens.kind in ("variable", "iri", "name"):
            places.append(self._name())
        dataset = self._dataset()
        pattern = self._modified(self._where() if tokens.kind in ("WHERE", "{") else Bgp(), _Selection([], []))
        return Query("DESCRIBE", pattern, dataset, described=tuple(places or in_scope(pattern)))

    def _name(self) -> Place:
        return self._tokens.variable() if self._tokens.kind == "variable" else self._tokens.iri()

    def _template(self) -> tuple[Triple, ...]:
        self._tokens.expect("{")
        syntax = TriplesSyntax(self._tokens, {}, with_paths=False)
        syntax.block()
        self._tokens.expect("}", "a triple or `}`")
        return tuple(syntax.triples)

    def _dataset(self) -> tuple[tuple[Term, ...], tuple[Term, ...]] | None:
        default: list[Term] = []
        named: list[Term] = []
        while self._tokens.take("FROM"):
            (named if self._tokens.take("NAMED") else default).append(self._tokens.iri())
        return (tuple(dict.fromkeys(default)), tuple(dict.fromkeys(named))) if default or named else None

    def _where(self) -> Pattern:
        self._tokens.take("WHERE")
        return self._group()

    def _selection(self) -> _Selection:
        tokens = self._tokens
        selection = _Selection([], [], tokens.take("DISTINCT", "REDUCED") == "DISTINCT")
        if tokens.kind == "*":
            return selection._replace(star=tokens.advance())
        syntax = ExpressionSyntax(tokens, self._group, selection.aggregates)
        while tokens.kind in ("variable", "("):
            expression = None
            if tokens.take("("):
                expression = syntax.expression()
                tokens.expect("AS")
            selection.columns.append(_Column(tokens.token, tokens.variable(), expression))
            if expression is not None:
                tokens.expect(")")
        if not selection.columns:
            raise tokens.unexpected("`*`, a variable or `(… AS ?name)`")
        return selection

    def _modified(self, pattern: Pattern, selection: _Selection) -> Pattern:
        tokens = self._tokens
        syntax = ExpressionSyntax(tokens, self._group, selection.aggregates)
        pattern, keys = self._grouping(pattern)
        having = [syntax.constraint()] if tokens.take("HAVING") else []
        while having and tokens.kind in CONSTRAINTS:
            having.append(syntax.constraint())
        order = self._order(syntax)
        offset, limit = self._slice()
        is_grouped = bool(keys or selection.aggregates)
        if is_grouped and selection.star:
            raise tokens.error("SELECT * can't go with GROUP BY or an aggregate.", selection.star)
        if is_grouped:
            pattern = nodes.Group(pattern, keys, tuple(selection.aggregates))
        if having:
            pattern = nodes.Filter(pattern, _conjuncts(having))
        if tokens.take("VALUES"):
            pattern = joined(pattern, self._values())
        pattern = self._extended(pattern, selection.columns, is_grouped)
        if order:
            pattern = nodes.Order(pattern, order)
        names = [one.variable for one in selection.columns] or filter(nodes.is_visible, in_scope(pattern))
        pattern = nodes.Project(pattern, tuple(dict.fromkeys(names)))
        pattern = nodes.Distinct(pattern) if selection.distinct else pattern
        return nodes.Slice(pattern, offset, limit) if offset or limit is not None else pattern

    def _extended(self, pattern: Pattern, columns: list[_Column], is_grouped: bool) -> Pattern:
        bound = set(in_scope(pattern))
        for token, variable, expression in columns:
            used = nodes.variables_in(variable if expression is None else expression, within_exists=False)
            for loose in sorted(used - bound) if is_grouped else ():
                raise self._tokens.error(f"?{loose} has to be in GROUP BY, or in an aggregate such as SAMPLE.", token)
            if expression is not None:
                if variable in bound:
                    raise self._tokens.error(f"?{variable} already has a value. Choose a new name after AS.", token)
                pattern = nodes.Extend(pattern, variable, expression)
                bound.add(variable)
        return pattern

    def _grouping(self, pattern: Pattern) -> tuple[Pattern, tuple[str, ...]]:
        tokens = self._tokens
        keys: list[str] = []
        if not tokens.take("GROUP"):
            return pattern, ()
        tokens.expect("BY")
        while not keys or tokens.kind == "variable" or tokens.kind in CONSTRAINTS:
            token, name = tokens.token, None
            if tokens.take("("):
                key = self._expressions.expression()
                name = tokens.variable() if tokens.take("AS") else None
                tokens.expect(")")
            else:
                key = tokens.variable() if tokens.kind == "variable" else self._expressions.constraint()
            keys.append(name or (key if isinstance(key, str) else next(tokens.fresh)))
            if keys[-1] != key:
                pattern = self._bound(pattern, keys[-1], key, token)
        return pattern, tuple(dict.fromkeys(keys))

    def _order(self, syntax: ExpressionSyntax) -> tuple[tuple[Expression, bool], ...]:
        tokens = self._tokens
        keys: list[tuple[Expression, bool]] = []
        if not tokens.take("ORDER"):
            return ()
        tokens.expect("BY")
        while not keys or tokens.kind in ("variable", "ASC", "DESC") or tokens.kind in CONSTRAINTS:
            if (direction := tokens.take("ASC", "DESC")) and tokens.kind != "(":
                raise tokens.unexpected("`(`")
            keys.append((tokens.variable() if tokens.kind == "variable" else syntax.constraint(), direction == "DESC"))
        return tuple(keys)

    def _slice(self) -> tuple[int, int | None]:
        given: dict[str, int] = {}
        while word := self._tokens.take(*({"LIMIT", "OFFSET"} - given.keys())):
            if self._tokens.kind != "integer" or not self._tokens.token.text.isdigit():
                raise self._tokens.unexpected("a whole number")
            given[word] = min(int(self._tokens.advance().text.lstrip("0")[:20] or 0), _MOST_ROWS)
        return given.get("OFFSET", 0), given.get("LIMIT")

    def _group(self) -> Pattern:
        pattern, conditions = self._group_and_filters()
        return nodes.Filter(pattern, conditions) if conditions else pattern

    def _group_and_filters(self) -> tuple[Pattern, tuple[Expression, ...]]:
        tokens = self._tokens
        tokens.expect("{")
        if tokens.take("SELECT"):
            selection = self._selection()
            inner = self._modified(self._where(), selection)
            tokens.expect("}")
            return inner, ()
        pattern: Pattern = Bgp()
        filters, syntax = [], TriplesSyntax(tokens, self._labels)
        while True:
            if tokens.kind in STARTS:
                syntax.block()
            if tokens.take("FILTER"):
                filters.append(self._expressions.constraint())
            else:
                pattern = joined(pattern, Bgp(tuple(syntax.triples)))
                if tokens.take("}"):
                    return pattern, _conjuncts(filters)
                pattern, syntax = self._continued(pattern), TriplesSyntax(tokens, self._labels)
            tokens.take(".")

    def _continued(self, pattern: Pattern) -> Pattern:
        tokens = self._tokens
        if tokens.kind == "{":
            parts = [self._group()]
            while tokens.take("UNION"):
                parts.append(self._group())
            return joined(pattern, nodes.Union(tuple(parts)) if len(parts) > 1 else parts[0])
        match tokens.take("OPTIONAL", "MINUS", "GRAPH", "VALUES", "BIND", "SERVICE"):
            case "OPTIONAL":
                return nodes.LeftJoin(pattern, *self._group_and_filters())
            case "MINUS":
                return nodes.Minus(pattern, self._group())
            case "GRAPH":
                name = self._name()
                return joined(pattern, nodes.Graph(self._group(), name))
            case "VALUES":
                return joined(pattern, self._values())
            case "BIND":
                tokens.expect("(")
                expression = self._expressions.expression()
                tokens.expect("AS")
                token, variable = tokens.token, tokens.variable()
                tokens.expect(")")
                return self._bound(pattern, variable, expression, token)
            case "SERVICE":
                raise QueryError("SERVICE is refused: a query reads this store and nothing else.")
        raise tokens.unexpected("a pattern or `}`")

    def _bound(self, pattern: Pattern, variable: str, expression: Expression, token: QueryToken) -> Pattern:
        if variable in in_scope(pattern):
            raise self._tokens.error(f"?{variable} already has a value. Choose a new name after AS.", token)
        return nodes.Extend(pattern, variable, expression)

    def _values(self) -> Pattern:
        tokens = self._tokens
        in_rows = tokens.take("(")
        variables = [] if in_rows else [tokens.variable()]
        while in_rows and not tokens.take(")"):
            variables.append(tokens.variable())
        if len(set(variables)) < len(variables):
            raise tokens.error("VALUES names a variable twice.")
        tokens.expect("{")
        rows = []
        while not tokens.take("}"):
            if in_rows:
                tokens.expect("(", "`(` or `}`")
            rows.append(tuple(self._value() for _ in variables))
            if in_rows:
                tokens.expect(")", f"`)` after {len(variables)} value(s)")
        return nodes.Values(tuple(variables), tuple(rows))

    def _value(self) -> Term | None:
        if self._tokens.take("UNDEF"):
            return None
        if constant := self._tokens.constant():
            return constant
        raise self._tokens.unexpected("an IRI, a literal or UNDEF")
