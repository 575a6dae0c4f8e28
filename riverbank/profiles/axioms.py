"""Translates an ontology's axioms to the OWL 2 RL rules about individuals, except those for owl:sameAs.

owlrl reasons over the axioms only. It records no premises and can't retract, so our own reasoner handles the facts.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, product

from rdflib import OWL, RDF, RDFS, XSD, BNode, Graph, URIRef
from rdflib.term import Node

from riverbank.model.profile.rules import Atom, Rule
from riverbank.model.terms import MONEY, Term, is_reserved
from riverbank.sources.nodes import to_node, to_term

_TYPE = to_term(RDF.type)
_NO_CLASS = (str(XSD), str(RDF), str(RDFS), str(OWL), MONEY)
_DESCRIPTIONS = (OWL.intersectionOf, OWL.unionOf, OWL.complementOf, OWL.onProperty)
_BETWEEN_CLASSES = {
    *(RDFS.subClassOf, RDFS.domain, RDFS.range, OWL.equivalentClass, OWL.disjointWith, OWL.members),
    *_DESCRIPTIONS,
}
_IDLE_LINKS = {
    *(OWL.sameAs, OWL.differentFrom, OWL.distinctMembers, OWL.hasKey, OWL.oneOf),
    *(OWL.propertyDisjointWith, OWL.disjointUnionOf, OWL.imports),
}
_IDLE_KINDS = {
    *(OWL.InverseFunctionalProperty, OWL.AsymmetricProperty, OWL.ReflexiveProperty, OWL.IrreflexiveProperty),
    OWL.NegativePropertyAssertion,
}
Body = tuple[Atom, ...]


def compile_axioms(axioms: Iterable[tuple[Term, Term, Term]]) -> tuple[list[Rule], list[tuple[str, str]]]:
    """The rules, and each pair of disjoint classes."""
    graph = Graph()
    for subject, predicate, value in axioms:
        graph.add((to_node(subject), to_node(predicate), to_node(value)))
    translator = _Translator(graph)
    rules = set(filter(_says_something, (*translator.class_rules(), *translator.property_rules())))
    return sorted(rules, key=repr), sorted(set(translator.disjoint()))


def idle_axioms(graph: Graph) -> list[str]:
    """The axioms of a whole ontology file of which all or a part gives no rule and no conflict, in a few words."""
    translator, idle, individuals = _Translator(graph), set(), set()
    for one, link, other in graph:
        is_a_part = isinstance(one, BNode) and (None, None, one) in graph
        if link == RDF.type:
            is_idle = other in _IDLE_KINDS or (other == OWL.FunctionalProperty and isinstance(one, BNode))
            individuals.update([one] * ((_is_class(other) or other == OWL.NamedIndividual) and not is_a_part))
        elif link in _BETWEEN_CLASSES:
            is_trivial = other == OWL.Thing or (is_a_part and link in _DESCRIPTIONS)
            is_idle = not (is_trivial or translator.has_effect(one, link, other))
        else:
            is_idle = (link in _IDLE_LINKS and not is_a_part) or not _IDLE_LINKS.isdisjoint((one, other))
        if is_idle:
            parts = (
                "[…]" if isinstance(node, BNode) else node.n3(graph.namespace_manager) for node in (one, link, other)
            )
            idle.add(" ".join(parts))
    return sorted(idle) + [f"what it says of {len(individuals)} individual(s)"] * bool(individuals)


def _says_something(rule: Rule) -> bool:
    predicate = rule.head[1]
    is_barred = isinstance(predicate, Term) and (predicate == to_term(OWL.sameAs) or is_reserved(predicate.lexical))
    return rule.head not in rule.body and not is_barred


def _is_class(node: Node) -> bool:
    return isinstance(node, URIRef) and not str(node).startswith(_NO_CLASS)


def _say(*nodes: Node) -> str:
    return " ".join(f"<{node}>" if isinstance(node, URIRef) else "[…]" for node in nodes)


class _Translator:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def class_rules(self) -> Iterator[Rule]:
        graph = self._graph
        for narrow, wide in graph.subject_objects(RDFS.subClassOf):
            yield from self._subsumption(_say(narrow, RDFS.subClassOf, wide), narrow, wide)
        for one, other in graph.subject_objects(OWL.equivalentClass):
            for narrow, wide in ((one, other), (other, one)):
                yield from self._subsumption(_say(one, OWL.equivalentClass, other), narrow, wide)
        for link in (OWL.intersectionOf, OWL.unionOf, OWL.onProperty):
            for named, parts in ((one, parts) for one, parts in graph.subject_objects(link) if _is_class(one)):
                name, member = _say(named, link, parts), ("x", _TYPE, to_term(named))
                yield from (Rule(name, body, member) for body in self._described(named, "x") if body)
                yield from (Rule(name, (member, *more), head) for more, head in self._implied(named, "x"))
        for narrow, wide in self._hidden_subsumptions():
            yield from self._subsumption(_say(narrow, RDFS.subClassOf, wide), narrow, wide)

    def _hidden_subsumptions(self) -> Iterator[tuple[Node, Node]]:
        """Yields the subclass relations between named classes that follow only through class expressions."""
        if not any(isinstance(node, BNode) for node in self._graph.all_nodes()):
            return
        from owlrl import DeductiveClosure, OWLRL_Semantics

        closed, plain = Graph(), Graph()
        closed += self._graph
        DeductiveClosure(OWLRL_Semantics).expand(closed)
        for link in (RDFS.subClassOf, OWL.equivalentClass):
            for one, other in self._graph.subject_objects(link):
                if _is_class(one) and _is_class(other):
                    plain.add((one, RDFS.subClassOf, other))
                    plain.add((other, RDFS.subClassOf, one) if link == OWL.equivalentClass else (one, link, one))
        for narrow in filter(_is_class, set(closed.subjects(RDFS.subClassOf))):
            told = set(plain.transitive_objects(narrow, RDFS.subClassOf))
            yield from (
                (narrow, wide)
                for wide in closed.objects(narrow, RDFS.subClassOf)
                if _is_class(wide) and wide not in told
            )

    def property_rules(self) -> Iterator[Rule]:
        graph = self._graph
        for one, link, other in graph:
            name, forward = _say(one, link, other), self._step("x", one, "y")
            if link in (RDFS.domain, RDFS.range):
                heads = self._heads(other, "x" if link == RDFS.domain else "y")
                yield from (Rule(name, (forward, *more), head) for more, head in heads)
            elif link in (RDFS.subPropertyOf, OWL.equivalentProperty, OWL.inverseOf):
                implied = self._step("y", other, "x") if link == OWL.inverseOf else self._step("x", other, "y")
                yield Rule(name, (forward,), implied)
                if link != RDFS.subPropertyOf:
                    yield Rule(name, (implied,), forward)
            elif (link, other) == (RDF.type, OWL.SymmetricProperty):
                yield Rule(name, (forward,), self._step("y", one, "x"))
            elif (link, other) == (RDF.type, OWL.TransitiveProperty):
                yield Rule(name, (forward, self._step("y", one, "z")), self._step("x", one, "z"))
            elif link == OWL.propertyChainAxiom and (chain := list(graph.items(other))):
                body = tuple(self._step(f"x{at}", part, f"x{at + 1}") for at, part in enumerate(chain))
                yield Rule(_say(one, link, *chain), body, self._step("x0", one, f"x{len(chain)}"))

    def disjoint(self) -> Iterator[tuple[str, str]]:
        for axiom in self._graph:
            yield from ((str(one), str(other)) for one, other in self._disjoint_by(*axiom))

    def _disjoint_by(self, one: Node, link: Node, other: Node) -> list[tuple[Node, Node]]:
        if link == OWL.disjointWith:
            return list(product(self._within(one), self._within(other)))
        if link == OWL.members and (one, RDF.type, OWL.AllDisjointClasses) in self._graph:
            pairs = combinations(self._graph.items(other), 2)
            return [pair for ours, theirs in pairs for pair in self._disjoint_by(ours, OWL.disjointWith, theirs)]
        narrow_and_wide = {
            RDFS.subClassOf: [(one, other)],
            OWL.equivalentClass: [(one, other), (other, one)],
            OWL.complementOf: [(one, one)],
            OWL.intersectionOf: [(one, one)],
        }
        found = narrow_and_wide.get(URIRef(str(link)), [])
        return [pair for narrow, wide in found for pair in product(self._within(narrow), self._excluded(wide))]

    def _within(self, expression: Node) -> list[Node]:
        """The named classes whose members are all in the class."""
        if _is_class(expression):
            return [expression]
        return [one for part in self._list(expression, OWL.unionOf) for one in self._within(part)]

    def _excluded(self, expression: Node) -> list[Node]:
        """The named classes that a member of the class can't be in."""
        parts = (part for part in self._list(expression, OWL.intersectionOf) if not _is_class(part))
        own = [one for other in self._graph.objects(expression, OWL.complementOf) for one in self._within(other)]
        return own + [one for part in parts for one in self._excluded(part)]

    def has_effect(self, one: Node, link: Node, other: Node) -> bool:
        """Whether every part of an axiom between classes, or of a domain or a range, has one."""
        if link in (RDFS.domain, RDFS.range):
            parts = self._parts(other, OWL.intersectionOf)
            return all(self._heads(part, "x") if isinstance(part, BNode) else part != OWL.Nothing for part in parts)
        if link in (RDFS.subClassOf, OWL.equivalentClass):
            return self._is_applied(one, other) or (link == OWL.equivalentClass and self._is_applied(other, one))
        if link == OWL.intersectionOf:
            members = self._graph.items(other)
            return any(self._described(one, "x")) or all(self._is_applied(one, member) for member in members)
        if link == OWL.unionOf:
            return all(self._is_applied(member, one) for member in self._graph.items(other))
        if link == OWL.onProperty:
            return bool(self._described(one, "x") or self._implied(one, "x"))
        sides = self._graph.items(other) if link == OWL.members else (one, other)
        are_named = all(_is_class(part) for side in sides for part in self._parts(side, OWL.unionOf))
        return are_named and bool(self._disjoint_by(one, link, other))

    def _is_applied(self, narrow: Node, wide: Node) -> bool:
        """Whether a subclass axiom counts for each member of a union on its left or an intersection on its right."""
        return all(
            other == OWL.Thing
            or any(self._subsumption("", one, other))
            or self._disjoint_by(one, RDFS.subClassOf, other)
            for one, other in product(self._parts(narrow, OWL.unionOf), self._parts(wide, OWL.intersectionOf))
        )

    def _parts(self, expression: Node, link: URIRef) -> list[Node]:
        members = self._list(expression, link) if isinstance(expression, BNode) else []
        return [part for member in members for part in self._parts(member, link)] or [expression]

    def _list(self, node: Node, link: URIRef) -> list[Node]:
        return [item for first in self._graph.objects(node, link) for item in self._graph.items(first)]

    def _step(self, start: str | Term, predicate: Node, end: str | Term) -> Atom:
        inverse = self._graph.value(predicate, OWL.inverseOf) if isinstance(predicate, BNode) else None
        return self._step(end, inverse, start) if inverse else (start, to_term(predicate), end)

    def _subsumption(self, name: str, narrow: Node, wide: Node) -> Iterator[Rule]:
        for body, (more, head) in product(self._bodies(narrow, "x"), self._heads(wide, "x")):
            if body:
                yield Rule(name, body + more, head)

    def _bodies(self, expression: Node, member: str) -> list[Body]:
        """Returns the alternative rule bodies that prove that `member` is in the class."""
        if expression == OWL.Thing:
            return [()]
        return (
            [((member, _TYPE, to_term(expression)),)] if _is_class(expression) else self._described(expression, member)
        )

    def _described(self, expression: Node, member: str) -> list[Body]:
        graph = self._graph
        bodies = [body for part in self._list(expression, OWL.unionOf) for body in self._bodies(part, member)]
        if parts := self._list(expression, OWL.intersectionOf):
            # Each part names its own variables after itself, so that two parts never share one.
            options = [self._own(self._bodies(part, member), member, at) for at, part in enumerate(parts)]
            bodies += [tuple(atom for body in chosen for atom in body) for chosen in product(*options)]
        for predicate in graph.objects(expression, OWL.onProperty):
            bodies += [
                (self._step(member, predicate, to_term(one)),) for one in graph.objects(expression, OWL.hasValue)
            ]
            for filler in graph.objects(expression, OWL.someValuesFrom):
                step = self._step(member, predicate, f"{member}.some")
                bodies += [(step, *body) for body in self._bodies(filler, f"{member}.some")]
        return bodies

    @staticmethod
    def _own(bodies: list[Body], member: str, number: int) -> list[Body]:
        def own(place: str | Term) -> str | Term:
            return f"{member}.{number}{place}" if isinstance(place, str) and place != member else place

        return [tuple((own(s), p, own(o)) for s, p, o in body) for body in bodies]

    def _heads(self, expression: Node, member: str) -> list[tuple[Body, Atom]]:
        """Returns the rule heads that follow if `member` is in the class, each with the extra premises it needs."""
        return (
            [((), (member, _TYPE, to_term(expression)))] if _is_class(expression) else self._implied(expression, member)
        )

    def _implied(self, expression: Node, member: str) -> list[tuple[Body, Atom]]:
        graph = self._graph
        heads = [head for part in self._list(expression, OWL.intersectionOf) for head in self._heads(part, member)]
        for predicate in graph.objects(expression, OWL.onProperty):
            heads += [
                ((), self._step(member, predicate, to_term(one))) for one in graph.objects(expression, OWL.hasValue)
            ]
            for filler in graph.objects(expression, OWL.allValuesFrom):
                step = self._step(member, predicate, f"{member}.all")
                heads += [((step, *more), head) for more, head in self._heads(filler, f"{member}.all")]
        return heads
