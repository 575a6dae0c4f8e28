"""From ids to the facts, absences and conflicts that callers see, within one snapshot of the store."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import UTC, datetime

from riverbank.answer.values import Absence, Conflict, Evidence, Fact
from riverbank.model.conflicts import ConflictKind
from riverbank.model.literals import spell
from riverbank.model.profile import Role
from riverbank.model.status import Modality, Status
from riverbank.model.terms import Term, local_name
from riverbank.store.profiles import read_pool
from riverbank.store.session import Session
from riverbank.store.terms import read_terms

SHORT_ID_LENGTH = 10


def short_id(fact: int) -> str:
    return f"{fact:016x}"[:SHORT_ID_LENGTH]


def instant(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


class Reader:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.pool = read_pool(session)

    def facts(self, ids: Collection[int]) -> dict[int, Fact]:
        """In the order of `ids`."""
        rows = {row.id: row for row in self.session.rows("facts_by_id", ids=ids)}
        evidence = self._evidence(ids)
        terms, labels = self._labelled(part for row in rows.values() for part in row[:4])
        facts = {}
        for row in (rows[identifier] for identifier in ids):
            predicate, value, modality = terms[row.predicate].lexical, terms[row.object], Modality(row.modality)
            text = self._in_words(labels[row.subject], predicate, labels[row.object], row.denied, modality)
            facts[row.id] = Fact(
                id=short_id(row.id),
                iri=terms[row.id].lexical,
                text=text + _period(evidence[row.id]),
                subject=terms[row.subject].lexical,
                predicate=predicate,
                object=value.lexical,
                datatype=value.datatype or None,
                subject_label=labels[row.subject],
                predicate_label=self.pool.title(predicate),
                object_label=labels[row.object],
                denied=row.denied,
                modality=modality,
                status=Status(row.status),
                confidence=row.confidence,
                evidence=evidence[row.id],
            )
        return facts

    def absences(self, ids: Collection[int]) -> list[Absence]:
        rows = self.session.rows("absence_details", ids=ids)
        terms, labels = self._labelled(part for row in rows for part in row[:4])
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

    def conflicts(self, facts: Collection[int] | None) -> list[Conflict]:
        """The open conflicts that hold any of the facts, or all of them for None."""
        rows = self.session.rows("conflict_members", everything=facts is None, ids=facts or [])
        claims = self.facts({fact for row in rows for fact in row.facts})
        conflicts = [_conflict(ConflictKind(row.kind), [claims[fact] for fact in row.facts]) for row in rows]
        return sorted(conflicts, key=lambda conflict: [(claim.text, claim.id) for claim in conflict.claims])

    def _evidence(self, facts: Collection[int]) -> dict[int, list[Evidence]]:
        rows = self.session.rows("evidence_details", ids=facts)
        held = (part for row in rows for part in (row.quote, row.extractor, row.valid_from, row.valid_until))
        text = {identifier: term.lexical for identifier, term in read_terms(self.session, held).items()}
        evidence: dict[int, list[Evidence]] = defaultdict(list)
        for row in rows:
            place = row.path, row.line, row.char_start, row.char_end
            period = text.get(row.valid_from), text.get(row.valid_until)
            piece = Evidence(*place, text[row.quote], text[row.extractor], row.grade, row.attribution, *period)
            evidence[row.fact].append(piece)
        return evidence

    def _labelled(self, ids: Iterable[int]) -> tuple[dict[int, Term], dict[int, str]]:
        wanted = set(ids)
        named = dict(self.session.rows("entity_labels", ids=wanted))
        terms = read_terms(self.session, (*wanted, *named.values()))
        labels = {one: local_name(term.lexical) if term.kind == "iri" else spell(term) for one, term in terms.items()}
        return terms, labels | {entity: labels[label] for entity, label in named.items()}

    def _in_words(self, subject: str, predicate: str, value: str, denied: bool, modality: Modality) -> str:
        verb = "need not" if denied and modality is Modality.MAY else f"{modality} not" if denied else modality
        known = self.pool.described.get(predicate)
        if known and known.role in (Role.MUST, Role.SHOULD, Role.MAY) and modality is not Modality.IS:
            return f"{subject} {verb} {value}"
        stance = f"{verb} be " if modality is not Modality.IS else "not " if denied else ""
        return f"{subject} — {self.pool.title(predicate)}: {stance}{value}"


def _period(evidence: list[Evidence]) -> str:
    """Said only where all the evidence gives one, so that a former value is never read as the present one."""
    periods = dict.fromkeys((piece.valid_from, piece.valid_until) for piece in evidence)
    if not periods or (None, None) in periods:
        return ""
    spans = (
        f"as of {end}" if start == end else " ".join(filter(None, (start and f"from {start}", end and f"until {end}")))
        for start, end in periods
    )
    return f" ({'; '.join(spans)})"


def _conflict(kind: ConflictKind, claims: list[Fact]) -> Conflict:
    claims.sort(
        key=lambda fact: (fact.status is not Status.VERIFIED, -fact.confidence, fact.denied, fact.object, fact.id)
    )
    first = claims[0]
    if kind is ConflictKind.DENIAL:
        reason = f"The {first.predicate_label} of {first.subject_label} is both stated and denied."
    else:
        reason = f"{first.subject_label} can have only one {first.predicate_label}, and {len(claims)} are stated."
    resolution = " or ".join(f"riverbank review accept {claim.id}" for claim in claims)
    return Conflict(kind.value, first.subject, first.predicate, reason, claims, resolution)
