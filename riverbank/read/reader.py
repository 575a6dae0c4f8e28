"""Loads facts, statements, absences and assumptions by id as result objects, from one snapshot of the store."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from copy import copy
from datetime import UTC, date, datetime
from functools import cached_property
from typing import Final

from riverbank.errors import UsageError
from riverbank.model.dates import first_and_last_day
from riverbank.model.literals import spell
from riverbank.model.metadata import Standing
from riverbank.model.profile.common_predicates import COMMON
from riverbank.model.profile.schema import DUTY_ROLES, Role, in_scope
from riverbank.model.status import Grade, Modality, Status, modal_verb
from riverbank.model.terms import PGC, STRING, Term, iri, local_name
from riverbank.read.amendments import Overruled, amended, with_shared_corrections
from riverbank.read.focus import Focus, focus_on
from riverbank.results.knowledge import Absence, Assumption, Evidence, Fact, Quantity, Statement
from riverbank.store.profiles import read_pool
from riverbank.store.queries.read import FactWithEvidence, StatementWithEvidence
from riverbank.store.queries.search import HandleMatch, Traits
from riverbank.store.session import Session
from riverbank.store.statements import EXTRACTOR, SCORES
from riverbank.store.term_ids import term_id
from riverbank.store.terms import read_terms

SHORT_ID_LENGTH = 10
# The fewest and the most fragments that a search reads, and the characters that one gives a context.
_BREADTH, _WIDEST, _FROM_A_FRAGMENT = 10, 30, 400

# The lexical forms of terms by id. A column that is NULL has none.
Lexicals = dict[int | None, str]
# How many of the first columns of `facts_with_evidence` are terms.
_TERM_COLUMNS: Final = 17


def short_id(fact: int) -> str:
    return f"{fact:016x}"[:SHORT_ID_LENGTH]


def instant(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def is_stale(dated: str, stale_days: int | None) -> bool:
    """This depends on today's date, so it is never stored."""
    return stale_days is not None and (date.today() - first_and_last_day(dated)[1]).days > stale_days


class Reader:
    """`source` has glob patterns. `within` has the paths of the sources that match by id, or is None for all.

    With a `focus`, a claim has only the evidence that is in it, if it has any that is.
    """

    def __init__(self, session: Session, source: Collection[str] | None = None) -> None:
        self.session = session
        self.pool = read_pool(session)
        self.within = None if source is None else _sources_matching(session, source)
        self._paths = set((self.within or {}).values())
        self.focus: Focus | None = None
        self.breadth = _BREADTH
        self._opposed: dict[int, bool] = {}

    def focused_on(self, text: str, edition: str | None) -> tuple["Reader", str]:
        """A reader for a question or a claim, and that without the words that name an edition."""
        reader = copy(self)
        reader.focus, text = focus_on(self.session, text, edition, self.within)
        return reader, text

    def with_room_for(self, characters: int) -> "Reader":
        """A reader whose searches find enough fragments to choose so much text from."""
        reader = copy(self)
        reader.breadth = max(self.breadth, min(characters // _FROM_A_FRAGMENT, _WIDEST))
        return reader

    def on_the_rest(self) -> "Reader | None":
        """A reader that searches the texts that are not in focus, if there are any."""
        if self.focus is None or (self.focus.is_present and not self._traits.has_pages_aside):
            return None
        reader = copy(self)
        reader.focus = self.focus._replace(on_the_rest=True)
        return reader

    @cached_property
    def _traits(self) -> Traits:
        return self.session.search.traits()

    @property
    def is_semantic(self) -> bool:
        return self._traits.is_semantic

    @cached_property
    def has_restrictions(self) -> bool:
        return self.session.readers.has_restrictions()

    def status_in_view(self, claim: int, status: Status) -> Status:
        """A rival that not all a claim's readers see leaves its status alone. For one who sees it, that is disputed."""
        if status not in (Status.EXTRACTED, Status.NORMATIVE, Status.INFERRED) or not self.has_restrictions:
            return status
        if claim not in self._opposed:
            self._opposed[claim] = self.session.readers.is_opposed(id=claim)
        return Status.DISPUTED if self._opposed[claim] else status

    def covers(self, path: str) -> bool:
        return self.within is None or path in self._paths

    def named_by(self, handles: Collection[str]) -> list[HandleMatch]:
        """What the handles stand for, as far as the sources that the reader is narrowed to know."""
        rows = self.session.search.named_by(handles=list(handles), with_names=True)
        if self.within is None:
            return rows
        entities = {row.entity for row in rows if row.entity is not None}
        used = {name[:2] for name in self.session.guards.names_in_files(entities=entities, within=self.within)}
        return [row for row in rows if row.source in self.within or (row.entity, row.written) in used]

    def is_within(self, fact: Fact) -> bool:
        """Whether the sources that the reader is narrowed to state the fact, or all of its premises."""
        return self.within is None or {self.covers(piece.path) for piece in self.support(fact)} == {True}

    def facts_within(self, ids: Collection[int]) -> list[Fact]:
        """Those that are in focus, too."""
        return [fact for fact in self.facts(ids).values() if self.is_within(fact) and self._is_in_focus(fact)]

    def _is_in_focus(self, fact: Fact) -> bool:
        if self.focus is None or (
            fact.status is Status.VERIFIED and fact.evidence[:1] and fact.evidence[0].grade != Grade.FIRM
        ):
            return True  # a reviewer has accepted what a draft says
        return all(map(self.focus.has, fact.evidence or (self.support(fact) if self._traits.has_pages_aside else ())))

    def _narrowed(self, evidence: list[Evidence]) -> list[Evidence]:
        covered = [piece for piece in evidence if self.covers(piece.path)] or evidence
        return (self.focus and list(filter(self.focus.has, covered))) or covered

    def facts(self, ids: Collection[int]) -> dict[int, Fact]:
        """Returns the facts in the order of `ids`, which may include statement ids."""
        found = self._facts(ids) if ids else {}
        if len(found) < len(ids):
            found |= self.statements([one for one in ids if one not in found])
        return {one: found[one] for one in ids}

    def statements(self, ids: Collection[int]) -> dict[int, Statement]:
        """Returns the statements in the order of `ids`."""
        rows = self.session.read.statements_with_evidence(ids=ids)
        amounts = self.session.read.quantities_of(ids=ids)
        text = self._lexical(
            (*(part for row in rows for part in row[:8]), *(part for row in amounts for part in row[1:3]))
        )
        evidence: dict[int, list[Evidence]] = defaultdict(list)
        quantities: dict[int, list[Quantity]] = defaultdict(list)
        for row in rows:
            if row.grade is not None:
                evidence[row.id].append(_evidence(row, text, EXTRACTOR, SCORES[Grade(row.grade)]))
        for statement, value, unit, bound in amounts:
            quantities[statement].append(Quantity(text[value], text[unit], bound))
        by_id = {row.id: row for row in rows}
        return {
            row.id: Statement(
                id=short_id(row.id),
                iri=text[row.id],
                text=text[row.text],
                subject=text[row.id],
                predicate=PGC + "text",
                object=text[row.text],
                datatype=STRING,
                subject_label=text[row.scope],
                predicate_label="statement",
                object_label=text[row.text],
                denied=False,
                modality=Modality(row.modality),
                status=Status(row.status),
                confidence=row.confidence,
                evidence=self._narrowed(evidence[row.id]),
                kind="statement",
                scope=text[row.scope],
                quantities=quantities[row.id],
            )
            for row in map(by_id.__getitem__, ids)
        }

    def _facts(self, ids: Collection[int]) -> dict[int, Fact]:
        stated = self.session.read.facts_with_evidence(ids=ids)
        rows = {row.id: row for row in stated}
        terms = read_terms(self.session, (part for row in stated for part in row[:_TERM_COLUMNS]))
        labels = {one: _label(terms[one]) for row in rows.values() for one in (row.subject_label, row.object_label)}
        evidence: dict[int, list[Evidence]] = defaultdict(list)
        lexical: Lexicals = {identifier: term.lexical for identifier, term in terms.items()}
        for row in stated:
            if row.extractor is not None and row.score is not None:
                evidence[row.id].append(_evidence(row, lexical, lexical[row.extractor], row.score))
        facts = {}
        for row in rows.values():
            predicate, value, modality = terms[row.predicate].lexical, terms[row.object], Modality(row.modality)
            text = self.in_words(labels[row.subject_label], predicate, labels[row.object_label], row.denied, modality)
            facts[row.id] = Fact(
                id=short_id(row.id),
                iri=terms[row.id].lexical,
                text=text + _period(evidence[row.id]),
                subject=terms[row.subject].lexical,
                predicate=predicate,
                object=value.lexical,
                datatype=value.datatype or None,
                subject_label=labels[row.subject_label],
                predicate_label=self.pool.title(predicate),
                object_label=labels[row.object_label],
                denied=row.denied,
                modality=modality,
                status=Status(row.status),
                confidence=row.confidence,
                evidence=self._narrowed(evidence[row.id]),
                scope=row.scope or "",
            )
        return facts | self._amended(facts)

    def _amended(self, facts: dict[int, Fact]) -> dict[int, Fact]:
        sections = {key: fact for key, fact in facts.items() if self.pool.role(fact.predicate) is Role.SECTION}
        parts = self.overruled({fragment_id(piece) for fact in sections.values() for piece in fact.evidence})
        return {
            key: amended(fact, inside)
            for key, fact in sections.items()
            if (inside := [part for part in parts if any(map(part.is_in, fact.evidence))])
        }

    def overruled(self, fragments: Collection[int]) -> list[Overruled]:
        if not fragments:
            return []
        ordered = (name for name in self.pool.predicates if self.pool.role(name) in (Role.STEP, Role.COMMAND))
        rows = self.session.search.overruled(ids=fragments, predicates=[term_id(iri(name)) for name in ordered])
        claims = self.facts({claim for *_, wrong, right in rows for claim in (wrong, right) if claim})
        standing = {key: claim for key, claim in claims.items() if claim.status is not Status.DEPRECATED}
        return with_shared_corrections(
            [
                Overruled(at, start, end, claims[wrong], standing.get(right or 0))
                for at, start, end, wrong, right in rows
            ]
        )

    def absences(self, ids: Collection[int]) -> list[Absence]:
        rows = self.session.read.absence_details(ids=ids)
        terms, labels = self.labelled(part for row in rows for part in row[:4])
        absences = [
            Absence(
                iri=terms[row.id].lexical,
                subject=terms[row.subject].lexical,
                predicate=terms[row.predicate].lexical,
                subject_label=labels[row.subject],
                predicate_label=self.pool.title(terms[row.predicate].lexical),
                kind=row.kind,
                reason=terms[row.reason].lexical,
                path=row.path,
                line=row.line,
            )
            for row in rows
        ]
        return sorted(absences, key=lambda one: (one.predicate_label, one.path, one.line, one.subject_label, one.iri))

    def assumptions(self, facts: Collection[int] | None) -> list[Assumption]:
        """Returns the assumptions that the facts' evidence depends on, or all assumptions for None."""
        rows = self.session.read.assumption_details(everything=facts is None, ids=facts or [])
        text = self._lexical(part for row in rows for part in row[:6])
        found = [
            Assumption(
                id=text[row.key],
                iri=text[row.id],
                text=text[row.text],
                impact=text.get(row.impact),
                scope=text[row.scope],
                origin=text[row.origin],
                status=row.status,
                facts=row.facts,
                invalidated_by=row.reviewer,
                invalidated_at=instant(row.given_at) if row.given_at else None,
                note=row.note,
            )
            for row in rows
        ]
        return sorted(found, key=lambda one: one.id)

    def support(self, fact: Fact) -> list[Evidence]:
        """Returns the fact's evidence if any is firm, else the best evidence of each of its stated premises."""
        if any(piece.grade == Grade.FIRM for piece in fact.evidence):
            return fact.evidence
        leaves = self.premises(fact)
        return [piece for one in self.facts(leaves).values() for piece in one.evidence[:1]] if leaves else fact.evidence

    def premises(self, fact: Fact, *, with_steps: bool = False) -> list[int]:
        """Returns the stated premises of a fact with no firm evidence. `with_steps` adds the inferred ones too."""
        if fact.kind == "statement" or any(piece.grade == Grade.FIRM for piece in fact.evidence):
            return []
        rows = self.session.inference.proof_trees(ids=[term_id(iri(fact.iri))])
        under = {premise for row in rows for premise in row.premises}
        return sorted(under if with_steps else under - {row.fact for row in rows})

    def places(self, fact: Fact) -> list[tuple[str, int]]:
        """An archive's copy of what another page says needs no mending, and is left out."""
        support = self.support(fact)
        live = [piece for piece in support if piece.standing != Standing.ARCHIVED]
        return list(dict.fromkeys((piece.path, piece.line) for piece in live or support))

    def _lexical(self, ids: Iterable[int | None]) -> Lexicals:
        return {identifier: term.lexical for identifier, term in read_terms(self.session, ids).items()}

    def labelled(self, ids: Iterable[int | None]) -> tuple[dict[int, Term], dict[int, str]]:
        wanted = {identifier for identifier in ids if identifier is not None}
        named = dict(self.session.settle.entity_labels(ids=wanted))
        terms = read_terms(self.session, (*wanted, *named.values()))
        labels = {one: _label(term) for one, term in terms.items()}
        return terms, labels | {entity: labels[label] for entity, label in named.items()}

    def in_words(self, subject: str, predicate: str, value: str, denied: bool, modality: Modality) -> str:
        verb = modal_verb(modality, denied=denied)
        known = self.pool.described.get(predicate) or COMMON.get(predicate)
        if known and known.role in DUTY_ROLES and modality is not Modality.IS:
            return f"{subject} {verb} {value}"
        stance = f"{verb} be " if modality is not Modality.IS else "not " if denied else ""
        return f"{subject} — {self.pool.title(predicate)}: {stance}{value}"


def _sources_matching(session: Session, patterns: Collection[str]) -> dict[int, str]:
    found = {
        row.id: row.path
        for row in session.sources.all_sources()
        if any(in_scope(path, pattern) for pattern in patterns if pattern for path in (row.path, row.location))
    }
    if patterns and not found:
        given = " or ".join(f"“{pattern}”" for pattern in patterns)
        raise UsageError(f"No source matches {given}. Give a glob, a folder or a compiled file's path.")
    for correction, path, witnesses in session.guards.corrections_with_witnesses() if found else ():
        if not found.keys().isdisjoint(witnesses):
            found[correction] = path
    return found


def _period(evidence: list[Evidence]) -> str:
    """Formats the validity period if all the evidence has one, so that a past value is not read as the current one."""
    periods = dict.fromkeys((piece.valid_from, piece.valid_until) for piece in evidence)
    if not periods or (None, None) in periods:
        return ""
    return f" ({'; '.join(map(in_period, periods))})"


def in_period(period: tuple[str | None, str | None]) -> str:
    start, end = period
    return (
        f"as of {end}" if start == end else " ".join(filter(None, (start and f"from {start}", end and f"until {end}")))
    )


def _label(term: Term) -> str:
    return local_name(term.lexical) if term.kind == "iri" else spell(term)


def _evidence(row: FactWithEvidence | StatementWithEvidence, text: Lexicals, extractor: str, score: float) -> Evidence:
    """Builds Evidence from a row whose evidence columns are not NULL."""
    assert row.path is not None and row.line is not None and row.char_start is not None and row.char_end is not None
    assert row.grade and row.attribution and row.standing
    return Evidence(
        path=row.path,
        line=row.line,
        start=row.char_start,
        end=row.char_end,
        quote=text[row.quote],
        extractor=extractor,
        model=text.get(row.model),
        score=score,
        grade=row.grade,
        attribution=row.attribution,
        level=row.level,
        basis=text.get(row.basis),
        reasoning=text.get(row.reasoning),
        valid_from=text.get(row.valid_from),
        valid_until=text.get(row.valid_until),
        fragment=text[row.fragment],
        url=text.get(row.url),
        owner=text.get(row.owner),
        date=text.get(row.date),
        stale=row.date is not None and is_stale(text[row.date], row.stale_days),
        page=row.page,
        commit=row.commit,
        standing=Standing(row.standing),
        edition=row.edition,
        is_latest=bool(row.is_latest),
        as_of=row.as_of,
    )


def fact_id(fact: Fact) -> int:
    return term_id(iri(fact.iri))


def fragment_id(piece: Evidence) -> int:
    return term_id(iri(piece.fragment))
