"""The one write path for statuses: finds conflicts, applies the status function and logs each transition."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from riverbank.compiler.change import Change
from riverbank.model.conflicts import Contender, find_conflicts
from riverbank.model.pool import Pool
from riverbank.model.profile import Predicate
from riverbank.model.status import Grade, Modality, Standing, Status, Support, best_support, confidence, status
from riverbank.model.terms import iri
from riverbank.model.transitions import route
from riverbank.store.rows import ConflictRow, FactRow, Statement, TransitionRow
from riverbank.store.session import Session
from riverbank.store.terms import hash_id, read_terms, term_id


def settle_facts(session: Session, change: Change, pool: Pool) -> None:
    facts = Facts(session, pool, change.facts, change.stated)
    conflicts = facts.conflicts()
    session.rows("clear_conflicts", ids=facts.stored)
    _write_statuses(session, change, facts, {row.fact for row in conflicts})
    session.insert("conflict", conflicts)


class Facts:
    """Some facts and all their possible rivals, with everything that decides their statuses."""

    def __init__(self, session: Session, pool: Pool, ids: Collection[int], stated: dict[int, Statement]) -> None:
        self._session = session
        self._predicates = {term_id(iri(name)): predicate for name, predicate in pool.predicates.items()}
        self.stored: dict[int, FactRow] = {row.id: row for row in session.rows("facts_by_id", ids=set(ids))}
        self.statements = {**stated, **{row.id: _statement(row) for row in self.stored.values()}}

        groups: dict[tuple[int, int], bool] = defaultdict(bool)
        for statement in self.statements.values():
            groups[statement.subject, statement.predicate] |= statement.denied or self._is_functional(statement)
        for row in session.update("possible_rivals", [(*group, flagged) for group, flagged in groups.items()]):
            self.stored[row.id] = row
            self.statements[row.id] = _statement(row)

        self.best_evidence: dict[int, int] = {}
        self.standings = self._read_standings()

    def predicate(self, statement: Statement) -> Predicate | None:
        return self._predicates.get(statement.predicate)

    def conflicts(self) -> list[ConflictRow]:
        rows = []
        for predicate, contenders in self.contests():
            for kind, members in find_conflicts(contenders, predicate):
                identifier = hash_id(kind, *map(str, sorted(members)))
                rows += [ConflictRow(identifier, kind, fact) for fact in members]
        return rows

    def contests(self) -> list[tuple[Predicate | None, list[Contender]]]:
        """The firm or accepted facts of each subject and predicate where two could clash."""
        groups: dict[tuple[int, int], list[int]] = defaultdict(list)
        for fact, standing in self.standings.items():
            if status(standing) in (Status.EXTRACTED, Status.NORMATIVE, Status.VERIFIED):
                groups[self.statements[fact][:2]].append(fact)
        contested = [
            facts
            for facts in groups.values()
            if len(facts) > 1
            and any(one.denied or self._is_functional(one) for one in map(self.statements.__getitem__, facts))
        ]
        contenders = self.contenders([fact for facts in contested for fact in facts])
        return [
            (self.predicate(self.statements[facts[0]]), [contenders[fact] for fact in facts]) for facts in contested
        ]

    def contenders(self, facts: Collection[int]) -> dict[int, Contender]:
        values = {self.statements[fact].object for fact in facts}
        labels = dict(self._session.rows("entity_labels", ids=values))
        terms = read_terms(self._session, (*values, *labels.values()))
        contenders = {}
        for fact in facts:
            _, _, value, denied, modality = self.statements[fact]
            periods = frozenset(
                (one.valid_from, one.valid_until) for one in best_support(self.standings[fact].evidence)
            )
            label = terms[labels.get(value, value)].lexical
            contenders[fact] = Contender(fact, terms[value], label, denied, Modality(modality), periods)
        return contenders

    def _is_functional(self, statement: Statement) -> bool:
        predicate = self.predicate(statement)
        return predicate is not None and predicate.functional

    def _read_standings(self) -> dict[int, Standing]:
        rows = self._session.rows("support", ids=self.statements)
        terms = read_terms(self._session, (date for row in rows for date in (row.valid_from, row.valid_until)))
        dates = {identifier: term.lexical for identifier, term in terms.items()}
        evidence: dict[int, list[Support]] = defaultdict(list)
        for fact, identifier, source, grade, score, valid_from, valid_until in rows:
            self.best_evidence.setdefault(fact, identifier)
            evidence[fact].append(Support(source, Grade(grade), score, dates.get(valid_from), dates.get(valid_until)))
        verdicts = set(map(tuple, self._session.rows("standing_verdicts", ids=self.statements)))
        return {
            fact: Standing(
                evidence.get(fact, ()),
                Modality(statement.modality),
                accepted=(fact, "accept") in verdicts,
                rejected=(fact, "reject") in verdicts,
            )
            for fact, statement in self.statements.items()
            # A verdict can move to something that no source has ever stated.
            if fact in evidence or fact in self.stored
        }


def _statement(row: FactRow) -> Statement:
    return Statement(row.subject, row.predicate, row.object, row.denied, row.modality)


def _write_statuses(session: Session, change: Change, facts: Facts, in_conflict: set[int]) -> None:
    actor = change.terms.text(change.actor)
    transitions: list[TransitionRow] = []
    new: list[FactRow] = []
    changed: list[tuple[int, bool, float]] = []
    for fact, standing in facts.standings.items():
        if fact in in_conflict:
            standing = replace(standing, in_conflict=True)
        statement, stored = facts.statements[fact], facts.stored.get(fact)
        current = Status(stored.status) if stored else None
        edges = route(current, standing, undoing=fact in change.undone, renamed=fact in change.renamed)
        transitions += [TransitionRow(fact, *edge, actor, facts.best_evidence.get(fact)) for edge in edges]

        predicate = facts.predicate(statement)
        # What ought to be is not what is, unless the predicate speaks of the duty itself.
        plain = not statement.denied and (standing.modality is Modality.IS or bool(predicate and predicate.deontic))
        score = confidence(standing.evidence)
        if stored is None:
            new.append(FactRow(fact, *statement, plain, status(standing), score))
        elif edges or (stored.plain, stored.confidence) != (plain, score):
            changed.append((fact, plain, score))
        if edges:
            change.entities.add(statement.subject)
    session.insert("transition", transitions)
    session.insert("fact", new)
    session.update("update_facts", changed)
