"""Parses SPARQL expressions."""

from collections.abc import Callable

from riverbank.algebra.nodes import Aggregate, Call, Exists, Expression, Pattern
from riverbank.algebra.tokens import NUMERIC, Tokens
from riverbank.errors import nearest
from riverbank.model.terms import Term, literal

_MANY = 10**9
_ARITIES = {
    name: arity
    for arity, names in {
        (0, 0): "RAND NOW UUID STRUUID",
        (0, 1): "BNODE",
        (0, _MANY): "CONCAT COALESCE",
        (1, 1): """STR LANG DATATYPE BOUND IRI URI ABS CEIL FLOOR ROUND STRLEN UCASE LCASE ENCODE_FOR_URI YEAR MONTH DAY
            HOURS MINUTES SECONDS TIMEZONE TZ MD5 SHA1 SHA256 SHA384 SHA512 ISIRI ISURI ISBLANK ISLITERAL ISNUMERIC""",
        (2, 2): "LANGMATCHES CONTAINS STRSTARTS STRENDS STRBEFORE STRAFTER STRLANG STRDT SAMETERM ADJUST",
        (2, 3): "SUBSTR REGEX",
        (3, 3): "IF",
        (3, 4): "REPLACE",
    }.items()
    for name in names.split()
}
_SYNONYMS = {"URI": "IRI", "ISURI": "ISIRI"}
_AGGREGATES = ("COUNT", "SUM", "MIN", "MAX", "AVG", "SAMPLE", "GROUP_CONCAT")
CONSTRAINTS = frozenset(("(", "iri", "name", "EXISTS", "NOT", *_ARITIES, *_AGGREGATES))


class ExpressionSyntax:
    """Appends each aggregate to `aggregates` and replaces it with a variable. With None, an aggregate is an error."""

    def __init__(self, tokens: Tokens, group: Callable[[], Pattern], aggregates: list[Aggregate] | None = None) -> None:
        self._tokens, self._group, self._aggregates = tokens, group, aggregates

    def expression(self) -> Expression:
        return self._listed("||", lambda: self._listed("&&", self._relation))

    def constraint(self) -> Expression:
        """What may follow FILTER: an expression in parentheses, or a call."""
        token = self._tokens.token
        found = self._primary() if token.kind in CONSTRAINTS else None
        if found is None or (token.kind != "(" and isinstance(found, Term)):
            raise self._tokens.error("expected an expression in parentheses, or a function.", token)
        return found

    def _listed(self, operator: str, operand: Callable[[], Expression]) -> Expression:
        operands = [operand()]
        while self._tokens.take(operator):
            operands.append(operand())
        return Call(operator, tuple(operands)) if len(operands) > 1 else operands[0]

    def _relation(self) -> Expression:
        tokens, left = self._tokens, self._sum()
        if operator := tokens.take("=", "!=", "<", ">", "<=", ">="):
            right = self._sum()
            if operator == "!=":
                return Call("!", (Call("=", (left, right)),))
            return Call(operator.replace(">", "<"), (right, left) if ">" in operator else (left, right))
        if word := tokens.take("IN", "NOT"):
            if word == "NOT":
                tokens.expect("IN")
            among = Call("||", tuple(Call("=", (left, one)) for one in self._arguments()))
            return among if word == "IN" else Call("!", (among,))
        return left

    def _sum(self) -> Expression:
        tokens, left = self._tokens, self._product()
        # In "?a -1" the sign belongs to the number's token.
        while tokens.kind in ("+", "-") or (tokens.kind in NUMERIC and tokens.token.text[0] in "+-"):
            left = Call(tokens.take("+", "-") or "+", (left, self._product()))
        return left

    def _product(self) -> Expression:
        left = self._unary()
        while operator := self._tokens.take("*", "/"):
            left = Call(operator, (left, self._unary()))
        return left

    def _unary(self) -> Expression:
        operator = self._tokens.take("!", "+", "-")
        operand = self._primary()
        return Call({"+": "PLUS", "-": "NEGATE"}.get(operator, operator), (operand,)) if operator else operand

    def _primary(self) -> Expression:
        tokens = self._tokens
        if tokens.kind == "variable":
            return tokens.variable()
        if tokens.take("("):
            inner = self.expression()
            tokens.expect(")")
            return inner
        if constant := tokens.constant():
            is_call = constant.kind == "iri" and tokens.kind == "("
            return Call(f"<{constant.lexical}>", self._arguments()) if is_call else constant
        if word := tokens.take("EXISTS", "NOT"):
            if word == "NOT":
                tokens.expect("EXISTS")
            exists = Exists(self._group())
            return exists if word == "EXISTS" else Call("!", (exists,))
        if tokens.kind in _AGGREGATES:
            return self._aggregate()
        if tokens.kind in _ARITIES:
            return self._built_in()
        if tokens.kind.isupper():
            raise tokens.error(f"there is no function `{tokens.token.text}`. {nearest(tokens.kind, _ARITIES)}")
        raise tokens.unexpected("an expression")

    def _arguments(self) -> tuple[Expression, ...]:
        tokens = self._tokens
        tokens.expect("(")
        found = [] if tokens.kind == ")" else [self.expression()]
        while tokens.take(","):
            found.append(self.expression())
        tokens.expect(")", "`,` or `)`")
        return tuple(found)

    def _built_in(self) -> Call:
        token = self._tokens.advance()
        name, arguments = _SYNONYMS.get(token.kind, token.kind), self._arguments()
        least, most = _ARITIES[name]
        if not least <= len(arguments) <= most:
            wanted = f"{least}" if least == most else f"{least} or {most}"
            raise self._tokens.error(f"{token.kind} takes {wanted} argument(s), not {len(arguments)}.", token)
        if name == "BOUND" and not isinstance(arguments[0], str):
            raise self._tokens.error("BOUND takes a variable.", token)
        return Call(name, (*arguments, literal(self._tokens.base)) if name == "IRI" else arguments)

    def _aggregate(self) -> str:
        tokens = self._tokens
        if self._aggregates is None:
            raise tokens.error(
                f"{tokens.kind} can stand only in SELECT, HAVING and ORDER BY, and in no other aggregate."
            )
        name = tokens.advance().kind
        tokens.expect("(")
        distinct, separator = bool(tokens.take("DISTINCT")), " "
        is_of_rows = name == "COUNT" and tokens.take("*")
        argument = None if is_of_rows else ExpressionSyntax(tokens, self._group).expression()
        if name == "GROUP_CONCAT" and tokens.take(";"):
            tokens.expect("SEPARATOR")
            tokens.expect("=")
            separator = tokens.string()
        tokens.expect(")")
        self._aggregates.append(Aggregate(next(tokens.fresh), name, argument, distinct, separator))
        return self._aggregates[-1].variable
