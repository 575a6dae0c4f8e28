"""Seeded random graphs, and queries on them whose answers the standard decides.

Oxigraph stores numbers by value, so each is written in the one way that it would give it back.
"""

import random
import re

PROLOGUE = "PREFIX : <http://example.org/> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n"
THINGS, PREDICATES, GRAPHS = [":a", ":b", ":c", ":d"], [":p", ":q", ":r"], [":g", ":h"]
LITERALS = ["0", "1", "2", "-3", "1.5", "-0.25", '"2.5"^^xsd:double', '"a"', '"ab"', '"B"', '""', '"é"']
VARIABLES = ["?x", "?y", "?z", "?w"]

_ALIKE = [THINGS, ["0", "1", "2"], ["-3", "-1"], ["1.5", "0.5"], ['"a"', '"ab"', '"B"', '""', '"é"']]
_NEXT = {constant: alike[at - 1] for alike in _ALIKE for at, constant in enumerate(alike)}


def with_other_constants(query):
    """Each subject, object and operand becomes another of its kind, so the query keeps its shape."""
    constant = r"""(?:LIMIT|OFFSET) \d|'[^']*'|"[^"]*"|[?:]\w+|-?\d[\d.]*"""
    return PROLOGUE + re.sub(constant, lambda found: _NEXT.get(found[0], found[0]), query.removeprefix(PROLOGUE))


class Maker:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick, self.made = self.random.choice, 0

    def trig(self):
        def triples(count):
            made = ((self.pick(THINGS), self.pick(PREDICATES), self.pick(THINGS * 3 + LITERALS)) for _ in range(count))
            return " ".join(f"{' '.join(one)} ." for one in made)

        return PROLOGUE + triples(24) + "".join(f"\n{name} {{ {triples(7)} }}" for name in GRAPHS)

    def one_of(self, *makers):
        return self.pick(makers)()

    def variable(self):
        return self.pick(VARIABLES)

    def fresh(self):
        self.made += 1
        return f"?v{self.made}"

    def term(self):
        return self.pick(VARIABLES * 6 + THINGS + LITERALS)

    def path(self, depth=2):
        if not depth:
            return self.pick(PREDICATES)
        return self.one_of(
            lambda: self.pick(PREDICATES),
            lambda: f"^({self.path(depth - 1)})",
            lambda: f"({self.path(depth - 1)}/{self.path(depth - 1)})",
            lambda: f"({self.path(depth - 1)}|{self.path(depth - 1)})",
            lambda: f"!({self.pick(PREDICATES)})",
            lambda: f"({self.path(depth - 1)}){self.pick('*+?')}",
        )

    def triples(self):
        def triple():
            is_path = self.random.random() < 0.2
            verb = f"({self.path()}){self.pick('*+?')}" if is_path else self.pick([*PREDICATES * 3, "?k"])
            value = self.pick(VARIABLES * 6 + THINGS + LITERALS[:2] * (not is_path))
            return f"{self.pick(VARIABLES * 4 + THINGS)} {verb} {value} ."

        return " ".join(triple() for _ in range(self.pick([1, 1, 2])))

    def value(self, depth=2):
        if not depth:
            return self.term()
        return self.one_of(
            self.term,
            self.variable,
            lambda: f"({self.value(depth - 1)} {self.pick('+-*')} {self.value(depth - 1)})",
            lambda: f"({self.value(depth - 1)} / {self.pick(['2', '0', '4'])})",
            lambda: f"{self.pick(['ABS', 'STRLEN', 'UCASE', 'DATATYPE', 'LANG', 'FLOOR'])}({self.value(depth - 1)})",
            lambda: f"STR({self.pick(VARIABLES)})",
            lambda: f"IF({self.test(depth - 1)}, {self.value(depth - 1)}, {self.value(depth - 1)})",
            lambda: f"COALESCE({self.value(depth - 1)}, {self.value(depth - 1)})",
        )

    def test(self, depth=2):
        inner = max(depth - 1, 0)
        simple = [
            lambda: f"({self.value(inner)} {self.pick(['=', '!='])} {self.value(inner)})",
            # Oxigraph puts an IRI in order with itself, where the standard has a type error.
            lambda: f"({self.value(inner)} {self.pick(['<', '>'])} {self.pick(['0 + %s', 'STR(%s)']) % self.term()})",
            lambda: f"({self.variable()} {self.pick(['<=', '>='])} {self.pick(LITERALS)})",
            lambda: f"{self.pick(['BOUND', 'isIRI', 'isLiteral', 'isNumeric'])}({self.variable()})",
            lambda: f"{self.pick(['CONTAINS', 'STRSTARTS', 'STRENDS'])}({self.value(inner)}, {self.value(0)})",
            lambda: f"REGEX({self.value(inner)}, '{self.pick(['^a', 'b$', '^ab$', 'a.', '[A-Z]'])}')",
            lambda: f"({self.variable()} {self.pick(['IN', 'NOT IN'])} ({self.term()}, {self.term()}))",
        ]
        compound = [
            lambda: f"(!{self.test(inner)})",
            lambda: f"({self.test(inner)} {self.pick(['&&', '||'])} {self.test(inner)})",
            lambda: f"({self.pick(['', 'NOT'])} EXISTS {{ {self.variable()} {self.pick(PREDICATES)} {self.term()} }})",
        ]
        return self.one_of(*simple, *(compound * 2 if depth else ()))

    def pattern(self, depth, *, in_graph=False):
        if not depth:
            return self.triples()

        def inner():
            return self.pattern(self.random.randrange(depth), in_graph=in_graph)

        def values():
            rows = (f"({self.pick([*THINGS, 'UNDEF'])} {self.pick([*THINGS, '1', 'UNDEF'])})" for _ in range(3))
            return f"VALUES ({' '.join(self.random.sample(VARIABLES, 2))}) {{ {' '.join(rows)} }}"

        makers = [
            lambda: f"{{ {inner()} }} {{ {inner()} }}",
            lambda: f"{{ {inner()} }} UNION {{ {inner()} }}",
            lambda: f"{inner()} OPTIONAL {{ {inner()} }}",
            lambda: f"{inner()} OPTIONAL {{ {inner()} FILTER {self.test(1)} }}",
            lambda: f"{inner()} FILTER {self.test()}",
            lambda: f"{inner()} BIND({self.value()} AS {self.fresh()})",
        ]
        # Inside GRAPH, Oxigraph lets the graph's variable into these.
        outermost = [
            lambda: f"{inner()} MINUS {{ {inner()} }}",
            lambda: f"{inner()} {values()}",
            lambda: f"GRAPH {self.pick([*GRAPHS, '?g', '?g'])} {{ {self.pattern(depth - 1, in_graph=True)} }}",
            lambda: f"{{ {self.select(depth - 1)} }}",
        ]
        return self.one_of(*makers, *(() if in_graph else outermost))

    def select(self, depth):
        body, some = f"{{ {self.pattern(depth)} }}", " ".join(self.random.sample(VARIABLES, 2))
        key, distinct = self.variable(), self.pick(["", "DISTINCT "])
        having = self.pick(["", "HAVING (COUNT(*) > 1)"])
        aggregate = self.pick(["COUNT(*)", f"COUNT({distinct}{self.variable()})", f"SUM({distinct}{self.variable()})"])
        return self.one_of(
            lambda: f"SELECT {distinct}* {body}",
            lambda: f"SELECT {distinct}* {body}",
            lambda: f"SELECT {distinct}{some} {body}",
            lambda: f"SELECT {key} ({aggregate} AS {self.fresh()}) {body} GROUP BY {key} {having}",
            lambda: f"SELECT ({aggregate} AS {self.fresh()}) {body}",
            lambda: self._ordered(key, distinct, body),
        )

    def _ordered(self, key, distinct, body):
        """Only within one kind of value is the order the standard's."""
        body = f"{{ {body} FILTER({self.pick(['isNumeric', 'isIRI'])}({key})) }}"
        page = f"ORDER BY {self.pick(['ASC', 'DESC'])}({key}) LIMIT 3 OFFSET {self.pick('01')}"
        return self.one_of(
            lambda: f"SELECT {distinct}{key} {body} {page}",
            lambda: f"SELECT (MIN({key}) AS {self.fresh()}) (MAX({key}) AS {self.fresh()}) {body}",
        )

    def query(self):
        return PROLOGUE + self.select(3)
