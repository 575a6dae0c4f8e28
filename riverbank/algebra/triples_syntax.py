"""Parses SPARQL triple patterns and property paths."""

from riverbank.algebra.nodes import Alternative, AnyBut, Chain, Inverse, Path, Place, Repeat, Triple, as_triples
from riverbank.algebra.tokens import NUMERIC, Tokens
from riverbank.model.terms import RDF, RDF_TYPE, Term, iri

STARTS = frozenset(("variable", "iri", "name", "blank", "string", "TRUE", "FALSE", "[", "(", *NUMERIC))
_VERBS = ("variable", "iri", "name", "a", "^", "!", "(")
_FIRST, _REST, _NIL = (iri(RDF + name) for name in ("first", "rest", "nil"))


class TriplesSyntax:
    """Parses one basic graph pattern or template. `labels` maps each blank node label to the pattern that owns it."""

    def __init__(self, tokens: Tokens, labels: dict[str, "TriplesSyntax"], *, with_paths: bool = True) -> None:
        self._tokens, self._labels, self._with_paths = tokens, labels, with_paths
        self.triples: list[Triple] = []

    def block(self) -> None:
        tokens = self._tokens
        while tokens.kind in STARTS:
            before = len(self.triples)
            subject = self._node()
            if len(self.triples) == before or tokens.kind in _VERBS:
                self._properties(subject)
            if not tokens.take("."):
                break
        if tokens.kind in STARTS:
            raise tokens.unexpected("`.`, `;` or `,` between triples")

    def _properties(self, subject: Place) -> None:
        tokens = self._tokens
        while True:
            verb = (
                tokens.variable() if tokens.kind == "variable" else self._path() if self._with_paths else self._link()
            )
            while True:
                at = len(self.triples)
                value = self._node()
                self.triples[at:at] = as_triples(subject, verb, value, tokens.fresh)
                if not tokens.take(","):
                    break
            if tokens.kind != ";":
                return
            while tokens.take(";"):
                pass
            if tokens.kind not in _VERBS:
                return

    def _node(self) -> Place:
        tokens = self._tokens
        if tokens.kind == "variable":
            return tokens.variable()
        if tokens.kind == "blank":
            if self._labels.setdefault(tokens.token.text, self) is not self:
                raise tokens.error(f"`{tokens.token.text}` is used in two groups. Use a variable.")
            return tokens.advance().text
        if tokens.take("["):
            blank = f"_:{next(tokens.fresh)}"
            if tokens.kind != "]":
                self._properties(blank)
            tokens.expect("]")
            return blank
        if tokens.take("("):
            return self._list()
        if constant := tokens.constant():
            return constant
        raise tokens.unexpected("a variable, an IRI or a literal")

    def _list(self) -> Place:
        items = []
        while not self._tokens.take(")"):
            items.append(self._node())
        cells: list[Place] = [*(f"_:{next(self._tokens.fresh)}" for _ in items), _NIL]
        for cell, item, rest in zip(cells, items, cells[1:], strict=False):
            self.triples += [(cell, _FIRST, item), (cell, _REST, rest)]
        return cells[0]

    def _link(self) -> Term:
        if self._tokens.kind not in ("a", "iri", "name"):
            raise self._tokens.unexpected("a predicate")
        return iri(RDF_TYPE) if self._tokens.take("a") else self._tokens.iri()

    def _path(self) -> Path:
        options = [self._chain()]
        while self._tokens.take("|"):
            options.append(self._chain())
        return Alternative(tuple(options)) if len(options) > 1 else options[0]

    def _chain(self) -> Path:
        steps = [self._step()]
        while self._tokens.take("/"):
            steps.append(self._step())
        return Chain(tuple(steps)) if len(steps) > 1 else steps[0]

    def _step(self) -> Path:
        tokens = self._tokens
        is_inverse = tokens.take("^")
        if tokens.take("("):
            path = self._path()
            tokens.expect(")")
        else:
            path = self._negated() if tokens.take("!") else self._link()
        if repeat := tokens.take("?", "*", "+"):
            path = Repeat(path, zero=repeat != "+", many=repeat != "?")
        return Inverse(path) if is_inverse else path

    def _negated(self) -> Path:
        tokens = self._tokens
        forward: list[Term] = []
        backward: list[Term] = []
        is_list = tokens.take("(")
        while not (is_list and tokens.kind == ")" and not forward and not backward):
            (backward if tokens.take("^") else forward).append(self._link())
            if not (is_list and tokens.take("|")):
                break
        if is_list:
            tokens.expect(")")
        ahead, back = AnyBut(tuple(forward)), Inverse(AnyBut(tuple(backward)))
        return ahead if not backward else Alternative((ahead, back)) if forward else back
