"""Maps the typed tables to an RDF view. A rule yields one triple per matching row, with no duplicates."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from sqlalchemy import BigInteger, Select, and_, case, cast, extract, func, or_, select, text
from sqlalchemy import literal_column as sql

from riverbank.model.extraction import AbsenceKind
from riverbank.model.metadata import Standing
from riverbank.model.statements import JudgeName
from riverbank.model.status import Attribution, Grade, Level, Modality, Status
from riverbank.model.terms import PGC, PROV, RDF, RDF_TYPE, RDFS, STATUS_GRAPH, XSD, Term, iri, literal
from riverbank.model.transitions import Cause
from riverbank.store import rows, statements
from riverbank.store.rdf_mapping_rules import Expression, MappingRule, Slot, Sort, Table
from riverbank.store.term_ids import DECIMAL_PLACES, Inline, term_id

# The terms that the view adds to what the dictionary holds, by id.
VOCABULARY: dict[int, Term] = {}

_COVERAGE_LEVELS = ("covered", "partial", "uncovered")
_Properties = Mapping[str, Slot | Expression]


def _table(name: str, columns: Iterable[str], *more: str, alias: str = "") -> Table:
    return Table(alias or name, name, (*columns, *more))


def _known(term: Term) -> int:
    VOCABULARY[term_id(term)] = term
    return term_id(term)


def _constant(term: Term) -> Slot:
    return Slot(sql(f"{_known(term)}::bigint"), choices={term_id(term): None})


def _word(value: str) -> Expression:
    """Quotes a value as a SQL literal. Use it only for our own enum values, never for a user's text."""
    return sql(f"'{value}'")


def _choice(value: Expression, options: Iterable[str], namespace: str = "") -> Slot:
    tests = {_known(iri(namespace + one) if namespace else literal(str(one))): value == _word(one) for one in options}
    return Slot(case(*((test, sql(f"{one}::bigint")) for one, test in tests.items())), choices=tests)


def _node(table: Table, sort: Sort) -> Slot:
    return Slot(table.c.id, sort, row_of=table)


def _inline(value: Expression, kind: Inline) -> Slot:
    return Slot(-(cast(value, BigInteger) * sql("8") + sql(str(kind.value))), inline=kind)


def _decimal(value: Expression) -> Slot:
    return _inline(value * sql(str(10**DECIMAL_PLACES)), Inline.DECIMAL)


def _instant(value: Expression) -> Slot:
    return _inline(func.floor(extract("epoch", value)), Inline.SECONDS)


def _properties(
    tables: Table | tuple[Table, ...], subject: Slot, properties: _Properties, *conditions: Expression
) -> Iterator[MappingRule]:
    """Yields a rule per property. A name without a namespace is in pgc:, and a trailing ? marks a nullable column."""
    for name, value in properties.items():
        slot = value if isinstance(value, Slot) else Slot(value)
        present = (slot.id.is_not(None),) if name.endswith("?") else ()
        predicate = _constant(iri(name if ":" in name else PGC + name.rstrip("?")))
        own = tables if isinstance(tables, tuple) else (tables,)
        yield MappingRule(own, (subject, predicate, slot), (*conditions, *present))


def _a(name: str) -> dict[str, Slot]:
    return {RDF_TYPE: _constant(iri(PGC + name))}


def _each(value: Expression, tables: Iterable[Table], *conditions: Expression) -> Table:
    """Builds a lateral subquery of the distinct values for each row of the preceding tables."""
    return Table.lateral("each", _select(value.label("value"), tables, conditions).distinct())


def _has_no_row(table: Table, *conditions: Expression) -> Expression:
    return ~_select(sql("1"), [table], conditions).exists()


def _select(value: Expression, tables: Iterable[Table], conditions: Iterable[Expression]) -> Select[Any]:
    return select(value).select_from(*(text(one.text) for one in tables)).where(*conditions)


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
_asked = _table("asked_question", rows.AskedQuestionRow._fields, "level", "judge", "judged_at", "source")
_quad = _table("quad", ("subject", "predicate", "object", "graph"))
_tally = _table("tally", ("status", "facts"))
_statement = _table("statement", statements.StatementRow._fields, "compiled_at")
_said = _table("statement_evidence", statements.StatementEvidenceRow._fields)
_said_earlier = _table("statement_evidence", statements.StatementEvidenceRow._fields, alias="earlier")
_quantity = _table("quantity", statements.QuantityRow._fields)
_source_reliance = _table("source_reliance", ("source", "assumption"))
_earlier = _table("evidence", rows.EvidenceRow._fields, alias="earlier")

# A fact may have two pieces of evidence in one fragment.
_is_first_in_fragment = _has_no_row(
    _earlier,
    _earlier.c.fragment == _evidence.c.fragment,
    _earlier.c.fact == _evidence.c.fact,
    _earlier.c.id < _evidence.c.id,
)


def _facts() -> Iterator[MappingRule]:
    fact, evidence = _fact.c, _evidence.c
    node = _node(_fact, Sort.FACT)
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

    supported, supports = (_fact, _evidence), evidence.fact == fact.id
    yield from _properties(supported, node, {"hasEvidence": _node(_evidence, Sort.EVIDENCE)}, supports, is_shown)
    fragments = {"fromFragment": Slot(evidence.fragment, Sort.FRAGMENT)}
    yield from _properties(supported, node, fragments, supports, is_shown, _is_first_in_fragment)
    extractors = _each(evidence.extractor, [_evidence], supports)
    yield from _properties((_fact, extractors), node, {"extractor": extractors.c.value}, fact.denied, is_live)
    graded = _source.c.id == evidence.source, _profile.c.digest == _source.c.profile
    profiles = _each(_profile.c.name, [_profile, _evidence, _source], supports, *graded)
    yield from _properties((_fact, profiles), node, {"byProfile": profiles.c.value}, is_shown)
    relied = _each(_reliance.c.assumption, [_reliance, _evidence], supports, _reliance.c.evidence == evidence.id)
    yield from _properties((_fact, relied), node, {"dependsOn": Slot(relied.c.value, Sort.ASSUMPTION)}, is_shown)

    premises = _each(func.unnest(_proof.c.premises), [])
    derived = {"derivedFrom": Slot(premises.c.value, Sort.FACT)}
    yield from _properties((_proof, premises), Slot(_proof.c.fact, Sort.FACT), derived, _proof.c.stratum == sql("2"))
    departs = {"departsFrom": Slot(_departure.c.norm, Sort.FACT)}
    yield from _properties(_departure, Slot(_departure.c.fact, Sort.FACT), departs)


def _statements() -> Iterator[MappingRule]:
    statement, said, evidence, quantity = _statement.c, _said.c, _evidence.c, _quantity.c
    node = _node(_statement, Sort.STATEMENT)
    own: _Properties = {
        **_a("Statement"),
        "text": statement.text,
        "scopeText": statement.scope,
        "modality": _choice(statement.modality, Modality),
        "epistemicStatus": _choice(statement.status, Status),
        "confidence": _decimal(statement.confidence),
        "compiledAt": _instant(statement.compiled_at),
    }
    yield from _properties(_statement, node, own)
    subject = Slot(said.statement, Sort.STATEMENT)
    yield from _properties(_said, subject, {"hasEvidence": _node(_said, Sort.STATEMENT_EVIDENCE)})
    earlier = _said_earlier.c
    is_again = and_(earlier.statement == said.statement, earlier.fragment == said.fragment, earlier.id < said.id)
    is_first = _has_no_row(_said_earlier, is_again)
    yield from _properties(_said, subject, {"fromFragment": Slot(said.fragment, Sort.FRAGMENT)}, is_first)
    supports = said.statement == statement.id
    in_its_words = (
        evidence.fragment == said.fragment,
        evidence.char_end > said.char_start,
        evidence.char_start < said.char_end,
    )
    gave = _each(evidence.fact, [_evidence, _said], supports, *in_its_words)
    yield from _properties((_statement, gave), node, {"gaveFact": Slot(gave.c.value, Sort.FACT)})
    relied = _each(
        _source_reliance.c.assumption, [_source_reliance, _said], supports, _source_reliance.c.source == said.source
    )
    yield from _properties((_statement, relied), node, {"dependsOn": Slot(relied.c.value, Sort.ASSUMPTION)})

    of_evidence: _Properties = {**_quotation(_said), "extractor": _constant(literal(statements.EXTRACTOR))}
    yield from _properties(_said, _node(_said, Sort.STATEMENT_EVIDENCE), of_evidence)
    amount = _node(_quantity, Sort.QUANTITY)
    yield from _properties(_quantity, Slot(quantity.statement, Sort.STATEMENT), {"hasQuantity": amount})
    bound = _choice(quantity.bound, ("exact", "min", "max"))
    yield from _properties(
        _quantity, amount, {**_a("Quantity"), "value": quantity.value, "unit": quantity.unit, "bound": bound}
    )

    argued = _node(_argument, Sort.ARGUMENT)
    yield from _properties(
        _argument, argued, {"claim": Slot(_argument.c.fact, Sort.STATEMENT)}, _argument.c.is_statement
    )
    fragments = {"evidence": Slot(said.fragment, Sort.FRAGMENT)}
    yield from _properties((_argument, _said), argued, fragments, said.statement == _argument.c.fact, is_first)


def _quotation(table: Table) -> _Properties:
    """Returns the properties that fact evidence and statement evidence share."""
    evidence = table.c
    return {
        **_a("Evidence"),
        "quote": evidence.quote,
        "charStart": _inline(evidence.char_start, Inline.INTEGER),
        "charEnd": _inline(evidence.char_end, Inline.INTEGER),
        "line": _inline(evidence.line, Inline.INTEGER),
        "page?": _inline(evidence.page, Inline.INTEGER),
        "fromFragment": Slot(evidence.fragment, Sort.FRAGMENT),
        "grade": _choice(evidence.grade, Grade),
        "attribution": _choice(evidence.attribution, Attribution),
    }


def _provenance() -> Iterator[MappingRule]:
    evidence, fragment, source, transition = _evidence.c, _fragment.c, _source.c, _transition.c
    of_evidence: _Properties = {
        **_quotation(_evidence),
        "extractor": evidence.extractor,
        "model?": evidence.model,
        "level?": _choice(evidence.level, Level),
        "basis?": evidence.basis,
        "reasoning?": evidence.reasoning,
        "validFrom?": evidence.valid_from,
        "validUntil?": evidence.valid_until,
    }
    yield from _properties(_evidence, _node(_evidence, Sort.EVIDENCE), of_evidence)
    of_fragment: _Properties = {
        **_a("Fragment"),
        "fromSource": Slot(fragment.source, Sort.SOURCE),
        "heading?": fragment.heading,
    }
    yield from _properties(_fragment, _node(_fragment, Sort.FRAGMENT), of_fragment)
    details = {"path": source.path_term, "url?": source.url, "owner?": source.owner, "date?": source.date}
    details |= {"edition?": source.edition, "language?": source.language}
    yield from _properties(
        _source,
        _node(_source, Sort.SOURCE),
        {**_a("Source"), "standing": _choice(source.standing, Standing), **details},
    )
    of_transition: _Properties = {
        **_a("Transition"),
        "fromStatus?": _choice(transition.origin, Status),
        "toStatus": _choice(transition.target, Status),
        "cause": _choice(transition.cause, Cause),
        "actor": transition.actor,
        PROV + "atTime": _instant(transition.at),
    }
    node = Slot(_inline(transition.id, Inline.TRANSITION).id, Sort.TRANSITION, row_of=_transition)
    yield from _properties(_transition, node, of_transition)
    yield from _properties(_transition, node, {"ofFact": Slot(transition.fact, Sort.FACT)}, ~transition.is_statement)
    yield from _properties(
        _transition, node, {"ofStatement": Slot(transition.fact, Sort.STATEMENT)}, transition.is_statement
    )


def _absences() -> Iterator[MappingRule]:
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
    yield from _properties(_absence, _node(_absence, Sort.ABSENCE), properties)


def _records() -> Iterator[MappingRule]:
    argument, assumption, coverage = _argument.c, _assumption.c, _coverage.c
    of_argument: _Properties = {
        **_a("ArgumentRecord"),
        "objection": argument.objection,
        "rebuttal?": argument.rebuttal,
        "strength": _decimal(argument.strength),
        "actor?": argument.actor,
        "rebuttedBy?": argument.rebutter,
        "question?": argument.question,
        "position?": argument.position,
        "rebuttalFailsBecause?": argument.rebuttal_fails,
        "suggestedEdit?": argument.edit,
        "model?": argument.model,
    }
    yield from _properties(_argument, _node(_argument, Sort.ARGUMENT), of_argument)
    yield from _properties(
        _argument, _node(_argument, Sort.ARGUMENT), {"claim": Slot(argument.fact, Sort.FACT)}, ~argument.is_statement
    )
    fragments = {"evidence": Slot(_evidence.c.fragment, Sort.FRAGMENT)}
    supports = _evidence.c.fact == argument.fact, _is_first_in_fragment
    yield from _properties((_argument, _evidence), _node(_argument, Sort.ARGUMENT), fragments, *supports)
    of_assumption: _Properties = {
        **_a("AssumptionRecord"),
        "assumptionId": assumption.key,
        "assumptionText": assumption.text,
        "scope": assumption.scope,
        "impact?": assumption.impact,
        "status": _choice(assumption.status, ("active", "invalidated")),
    }
    yield from _properties(_assumption, _node(_assumption, Sort.ASSUMPTION), of_assumption)
    level = _choice(coverage.level, _COVERAGE_LEVELS)
    of_coverage: _Properties = {**_a("CoverageMap"), "concept": coverage.concept, "coverageLevel": level}
    yield from _properties(_coverage, _node(_coverage, Sort.COVERAGE), of_coverage)


def _questions() -> Iterator[MappingRule]:
    asked, subject = _asked.c, _node(_asked, Sort.ASKED_QUESTION)
    always: _Properties = {
        **_a("CoverageMap"),
        "question": asked.question,
        "timesAsked": _inline(asked.times, Inline.INTEGER),
    }
    judged: _Properties = {
        "coverageLevel": _choice(asked.level, _COVERAGE_LEVELS),
        "judge": _choice(asked.judge, JudgeName),
        "judgedAt": _instant(asked.judged_at),
        "nearestSource?": Slot(asked.source, Sort.SOURCE),
    }
    outdated = {"outOfDate": _constant(literal("true", XSD + "boolean"))}
    yield from _properties(_asked, subject, always)
    yield from _properties(_asked, subject, judged, asked.level.is_not(None))
    yield from _properties(_asked, subject, outdated, asked.level.is_(None))


RECORDS = (*_facts(), *_statements(), *_provenance(), *_absences(), *_records(), *_questions())
(LABELS,) = _properties(_entity, Slot(_entity.c.id), {RDFS + "label": _entity.c.label}, _entity.c.in_graph)
STATUS_GRAPHS = {_known(iri(STATUS_GRAPH + status)): status for status in Status}
# The graphs of the statuses that some fact has.
STATUSES_IN_USE = MappingRule(
    (_tally,), (_choice(_tally.c.status, Status, STATUS_GRAPH),), (_tally.c.facts > sql("0"),)
)
LOADED = MappingRule((_quad,), tuple(map(Slot, vars(_quad.c).values())))


@cache
def stated(statuses: frozenset[Status], *, as_graphs: bool, has_norms: bool) -> MappingRule:
    """Builds the rule for the triples with these statuses. Querying the norms' graph by name shows every norm.

    A triple can be both a plain fact and a duty, so if there are norms, only the first such fact produces it.
    """

    def shown(fact: Table) -> tuple[Expression, ...]:
        is_norm = and_(fact.c.status == _word(Status.NORMATIVE), ~fact.c.denied)
        return or_(fact.c.plain, is_norm) if as_graphs else fact.c.plain, fact.c.status.in_(
            map(_word, sorted(statuses))
        )

    fact, twin = _fact.c, _table("fact", rows.FactRow._fields, alias="twin")
    same = [
        getattr(twin.c, name) == getattr(fact, name)
        for name in ("subject", "predicate", "object", "status")[: 3 + as_graphs]
    ]
    is_first = _has_no_row(twin, *same, *shown(twin), twin.c.modality < fact.modality)
    slots = Slot(fact.subject), Slot(fact.predicate), Slot(fact.object), _choice(fact.status, Status, STATUS_GRAPH)
    return MappingRule(
        (_fact,), slots, (*shown(_fact), *[or_(fact.modality == _word(Modality.IS), is_first)] * has_norms)
    )
