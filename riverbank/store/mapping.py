"""The RDF view of the typed tables. Each rule gives one triple for each row that meets its condition."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum, auto
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, ColumnElement, FromClause, and_, case, cast, column, extract, false, func, or_, true
from sqlalchemy import literal_column as sql
from sqlalchemy import table as sql_table

from riverbank.model.extraction import AbsenceKind
from riverbank.model.status import BELIEVED, Attribution, Grade, Level, Modality, Status
from riverbank.model.terms import PGC, PROV, RDF, RDF_TYPE, RDFS, Term, iri, literal
from riverbank.model.transitions import Cause
from riverbank.store import rows
from riverbank.store.terms import DECIMAL_PLACES, Inline, term_id

Expression = ColumnElement[Any]

# The terms that the view adds to what the dictionary holds, by id.
VOCABULARY: dict[int, Term] = {}


class Sort(Enum):
    """What kind of thing stands in a place. No term is of two sorts, which lets a join leave rules out."""

    DATA = auto()
    FACT = auto()
    EVIDENCE = auto()
    FRAGMENT = auto()
    SOURCE = auto()
    TRANSITION = auto()
    ABSENCE = auto()
    ARGUMENT = auto()
    ASSUMPTION = auto()
    COVERAGE = auto()


class Slot(NamedTuple):
    """A place in a triple. `id` is its term's id, and `test` is a way to ask for one term that an index can serve."""

    id: Expression
    sort: Sort = Sort.DATA
    constant: int | None = None
    test: Callable[[int], Expression] | None = None


_Properties = Mapping[str, Slot | Expression]


class Rule(NamedTuple):
    rows: FromClause
    subject: Slot
    predicate: Slot
    object: Slot
    conditions: tuple[Expression, ...] = ()


def _table(name: str, columns: Iterable[str], *more: str) -> FromClause:
    return sql_table(name, *map(column, (*columns, *more)))


def _known(term: Term) -> int:
    VOCABULARY[term_id(term)] = term
    return term_id(term)


def _constant(term: Term) -> Slot:
    return Slot(sql(f"{_known(term)}::bigint"), constant=term_id(term))


def _word(value: str) -> Expression:
    """One of our own enums' values, never a user's text."""
    return sql(f"'{value}'")


def _among(value: Expression, options: Iterable[str]) -> Expression:
    return value.in_([_word(option) for option in options])


def _choice(value: Expression, options: Iterable[str]) -> Slot:
    by_id = {_known(literal(str(option))): _word(option) for option in options}
    identifier = case(*((value == word, sql(f"{one}::bigint")) for one, word in by_id.items()))
    return Slot(identifier, test=lambda wanted: value == by_id[wanted] if wanted in by_id else false())


def _inline(value: Expression, kind: Inline, sort: Sort = Sort.DATA) -> Slot:
    return Slot(-(cast(value, BigInteger) * sql("8") + sql(str(kind.value))), sort)


def _decimal(value: Expression) -> Slot:
    return _inline(value * sql(str(10**DECIMAL_PLACES)), Inline.DECIMAL)


def _instant(value: Expression) -> Slot:
    return _inline(func.floor(extract("epoch", value)), Inline.SECONDS)


def _properties(source: FromClause, subject: Slot, properties: _Properties, *conditions: Expression) -> Iterator[Rule]:
    """A name without a namespace is in pgc:. A name that ends in ? stands for a column that can be null."""
    for name, value in properties.items():
        slot = value if isinstance(value, Slot) else Slot(value)
        present = (slot.id.is_not(None),) if name.endswith("?") else ()
        predicate = iri(name if ":" in name else PGC + name.rstrip("?"))
        yield Rule(source, subject, _constant(predicate), slot, (*conditions, *present))


def _a(name: str) -> dict[str, Slot]:
    return {RDF_TYPE: _constant(iri(PGC + name))}


_fact = _table("fact", rows.FactRow._fields, "compiled_at")
_evidence = _table("evidence", rows.EvidenceRow._fields)
_fragment = _table("fragment", rows.FragmentRow._fields)
_source = _table("source", rows.SourceRow._fields)
_profile = _table("profile", ("digest", "name"))
_transition = _table("transition", rows.TransitionRow._fields, "id", "at")
_absence = _table("absence", rows.AbsenceRow._fields, "compiled_at")
_entity = _table("entity", ("id", "label", "in_graph"))
_proof = _table("proof", rows.ProofRow._fields)
_reliance = _table("reliance", ("evidence", "assumption"))
_departure = _table("departure", rows.DepartureRow._fields)
_argument = _table("argument", rows.ArgumentRow._fields)
_assumption = _table("assumption", rows.AssumptionRow._fields)
_coverage = _table("coverage", rows.CoverageRow._fields)


def _triples(*conditions: Expression) -> Rule:
    return Rule(_fact, Slot(_fact.c.subject), Slot(_fact.c.predicate), Slot(_fact.c.object), conditions)


def _facts() -> Iterator[Rule]:
    fact, evidence = _fact.c, _evidence.c
    node = Slot(fact.id, Sort.FACT)
    is_live = fact.status != _word(Status.DEPRECATED)
    # A denial that no longer holds leaves the graph. A stated fact stays, with its status.
    is_shown = or_(~fact.denied, is_live)
    stated = {RDF + "subject": fact.subject, RDF + "predicate": fact.predicate, RDF + "object": fact.object}
    yield from _properties(_fact, node, {**_a("Fact"), **stated}, ~fact.denied)
    denied: _Properties = {
        **_a("NegativeKnowledge"),
        "aboutSubject": fact.subject,
        "negatedPredicate": fact.predicate,
        "negatedValue": fact.object,
        "reason": _constant(literal("A source states that this is not so.")),
    }
    yield from _properties(_fact, node, denied, fact.denied, is_live)
    standing = {
        "modality": _choice(fact.modality, Modality),
        "epistemicStatus": _choice(fact.status, Status),
        "confidence": _decimal(fact.confidence),
        "compiledAt": _instant(fact.compiled_at),
    }
    yield from _properties(_fact, node, standing, is_shown)

    supported = _fact.join(_evidence, evidence.fact == fact.id)
    support = {"hasEvidence": Slot(evidence.id, Sort.EVIDENCE), "fromFragment": Slot(evidence.fragment, Sort.FRAGMENT)}
    yield from _properties(supported, node, support, is_shown)
    yield from _properties(supported, node, {"extractor": evidence.extractor}, fact.denied, is_live)
    graded = supported.join(_source, _source.c.id == evidence.source).join(
        _profile, _profile.c.digest == _source.c.profile
    )
    yield from _properties(graded, node, {"byProfile": _profile.c.name}, is_shown)
    relying = supported.join(_reliance, _reliance.c.evidence == evidence.id)
    yield from _properties(relying, node, {"dependsOn": Slot(_reliance.c.assumption, Sort.ASSUMPTION)}, is_shown)

    premises = func.unnest(_proof.c.premises).table_valued("premise").render_derived("premises")
    derived = {"derivedFrom": Slot(premises.c.premise, Sort.FACT)}
    yield from _properties(
        _proof.join(premises, true()), Slot(_proof.c.fact, Sort.FACT), derived, _proof.c.stratum == sql("2")
    )
    departs = {"departsFrom": Slot(_departure.c.norm, Sort.FACT)}
    yield from _properties(_departure, Slot(_departure.c.fact, Sort.FACT), departs)


def _provenance() -> Iterator[Rule]:
    evidence, fragment, source, transition = _evidence.c, _fragment.c, _source.c, _transition.c
    of_evidence: _Properties = {
        **_a("Evidence"),
        "quote": evidence.quote,
        "charStart": _inline(evidence.char_start, Inline.INTEGER),
        "charEnd": _inline(evidence.char_end, Inline.INTEGER),
        "line": _inline(evidence.line, Inline.INTEGER),
        "fromFragment": Slot(evidence.fragment, Sort.FRAGMENT),
        "extractor": evidence.extractor,
        "model?": evidence.model,
        "grade": _choice(evidence.grade, Grade),
        "attribution": _choice(evidence.attribution, Attribution),
        "level?": _choice(evidence.level, Level),
        "basis?": evidence.basis,
        "reasoning?": evidence.reasoning,
        "validFrom?": evidence.valid_from,
        "validUntil?": evidence.valid_until,
    }
    yield from _properties(_evidence, Slot(evidence.id, Sort.EVIDENCE), of_evidence)
    of_fragment: _Properties = {
        **_a("Fragment"),
        "fromSource": Slot(fragment.source, Sort.SOURCE),
        "heading?": fragment.heading,
    }
    yield from _properties(_fragment, Slot(fragment.id, Sort.FRAGMENT), of_fragment)
    details = {"path": source.path_term, "url?": source.url, "owner?": source.owner, "date?": source.date}
    yield from _properties(_source, Slot(source.id, Sort.SOURCE), {**_a("Source"), **details})
    of_transition: _Properties = {
        **_a("Transition"),
        "ofFact": Slot(transition.fact, Sort.FACT),
        "fromStatus?": _choice(transition.origin, Status),
        "toStatus": _choice(transition.target, Status),
        "cause": _choice(transition.cause, Cause),
        "actor": transition.actor,
        PROV + "atTime": _instant(transition.at),
    }
    yield from _properties(_transition, _inline(transition.id, Inline.TRANSITION, Sort.TRANSITION), of_transition)


def _absences() -> Iterator[Rule]:
    absence = _absence.c
    properties: _Properties = {
        **_a("NegativeKnowledge"),
        "aboutSubject": absence.subject,
        "negatedPredicate": absence.predicate,
        "reason": absence.reason,
        "absenceKind": _choice(absence.kind, AbsenceKind),
        "fromFragment": Slot(absence.fragment, Sort.FRAGMENT),
        "extractor": absence.extractor,
        "compiledAt": _instant(absence.compiled_at),
    }
    yield from _properties(_absence, Slot(absence.id, Sort.ABSENCE), properties)


def _records() -> Iterator[Rule]:
    argument, assumption, coverage = _argument.c, _assumption.c, _coverage.c
    of_argument: _Properties = {
        **_a("ArgumentRecord"),
        "claim": Slot(argument.fact, Sort.FACT),
        "objection": argument.objection,
        "rebuttal?": argument.rebuttal,
        "strength": _decimal(argument.strength),
        "actor?": argument.actor,
    }
    yield from _properties(_argument, Slot(argument.id, Sort.ARGUMENT), of_argument)
    supported = _argument.join(_evidence, _evidence.c.fact == argument.fact)
    yield from _properties(
        supported, Slot(argument.id, Sort.ARGUMENT), {"evidence": Slot(_evidence.c.fragment, Sort.FRAGMENT)}
    )
    of_assumption: _Properties = {
        **_a("AssumptionRecord"),
        "assumptionId": assumption.key,
        "assumptionText": assumption.text,
        "scope": assumption.scope,
        "impact?": assumption.impact,
        "status": _choice(assumption.status, ("active", "invalidated")),
    }
    yield from _properties(_assumption, Slot(assumption.id, Sort.ASSUMPTION), of_assumption)
    level = _choice(coverage.level, ("covered", "partial", "uncovered"))
    of_coverage: _Properties = {**_a("CoverageMap"), "concept": coverage.concept, "coverageLevel": level}
    yield from _properties(_coverage, Slot(coverage.id, Sort.COVERAGE), of_coverage)


DEFAULT_GRAPH = (
    _triples(_fact.c.plain, _among(_fact.c.status, BELIEVED)),
    *_properties(_entity, Slot(_entity.c.id), {RDFS + "label": _entity.c.label}, _entity.c.in_graph),
    *_facts(),
    *_provenance(),
    *_absences(),
    *_records(),
)


def status_graph(statuses: Iterable[Status]) -> tuple[Rule, ...]:
    """The triples of these statuses. Asking for norms by name is the explicit step that shows every one."""
    is_norm = and_(_fact.c.status == _word(Status.NORMATIVE), ~_fact.c.denied)
    return (_triples(or_(_fact.c.plain, is_norm), _among(_fact.c.status, statuses)),)
