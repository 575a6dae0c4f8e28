"""Records an argument for each side of each conflict, and for each objection that a person has made."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from riverbank.model.conflicts import ConflictKind
from riverbank.model.dates import first_and_last_day
from riverbank.model.status import Grade, Status, Support, status
from riverbank.model.strength import DEFAULT_AUTHORITY, Witness, strength
from riverbank.model.terms import node
from riverbank.settle.conflicts import Conflicts, FactConflicts
from riverbank.store.places import in_columns
from riverbank.store.queries.binding import int_array
from riverbank.store.queries.verdicts import StandingVerdict
from riverbank.store.rows import ArgumentRow
from riverbank.store.session import Session
from riverbank.store.terms import TermWriter, read_terms

_WITHOUT_A_RIVAL = {
    ConflictKind.ASSUMPTION: "All its evidence rests on an assumption that has been invalidated.",
    None: "It contradicts what would follow from a disputed conclusion.",
}


def settle_arguments(contests: FactConflicts, conflicts: Conflicts, terms: TermWriter) -> None:
    ledger = contests.ledger
    objected = [fact for fact in ledger.rulings.objections if status(contests.standing(fact)) is not Status.DEPRECATED]
    cases = _Cases(contests, {*objected, *(fact for _, facts in conflicts for fact in facts)}, terms)
    rows: dict[int, ArgumentRow] = {}
    for kind, facts in sorted(conflicts):
        if kind is not ConflictKind.OBJECTION:
            rows |= {row.id: row for row in cases.sides(kind, facts)}
    for fact in objected:
        own = objections(ledger.session, terms, ledger.rulings.objections[fact], cases.strengths([fact])[fact])
        rows |= {row.id: row for row in own}
    ledger.session.insert("argument", list(rows.values()))


def objections(
    session: Session, terms: TermWriter, verdicts: Collection[StandingVerdict], weight: float
) -> Iterator[ArgumentRow]:
    """Yields an argument per objection. Its strength defaults to `weight`, that of the claim objected to."""
    basis = session.readers.basis_of_objections(ids={one.fact for one in verdicts})
    for one in verdicts:
        yield ArgumentRow(
            id=terms.add(node("argument", one.fact, one.objection, one.reviewer)),
            fact=one.fact,
            kind=ConflictKind.OBJECTION,
            objection=terms.text(one.objection or ""),
            rebuttal=terms.text(one.rebuttal) if one.rebuttal else None,
            strength=weight if one.strength is None else one.strength,
            actor=terms.text(one.reviewer),
            rebutter=terms.text(one.rebutter) if one.rebutter else None,
            about=int_array(sorted(claim for *given, claim in basis if given == [one.fact, one.objection])),
        )


class _Cases:
    def __init__(self, contests: FactConflicts, facts: Collection[int], terms: TermWriter) -> None:
        self._contests, self._terms = contests, terms
        session = contests.ledger.session
        rows = session.settle.witnesses(ids=facts, **in_columns(contests.ledger.audiences.left_out)) if facts else []
        dates = read_terms(session, (row.date for row in rows))
        self._witnesses: dict[int, list[Witness]] = defaultdict(list)
        self._quotes: dict[int, tuple[int, int]] = {}
        for row in rows:
            support = Support(row.source, Grade(row.grade), row.score, paragraph=row.paragraph)
            dated = first_and_last_day(dates[row.date].lexical)[0] if row.date else None
            self._witnesses[row.fact].append(Witness(support, row.authority, dated))
            self._quotes.setdefault(row.fact, (row.quote, row.source))

    def strengths(self, facts: list[int]) -> dict[int, float]:
        newest = max((one.dated for fact in facts for one in self._witnesses[fact] if one.dated), default=None)
        found = {}
        for fact in facts:
            standing = self._contests.standing(fact)
            derived = round((standing.derived or 0.0) * DEFAULT_AUTHORITY, 4)
            found[fact] = 1.0 if standing.accepted else max(derived, strength(self._witnesses[fact], newest))
        return found

    def sides(self, kind: ConflictKind, facts: list[int]) -> Iterator[ArgumentRow]:
        """Each side is weighed among those that all its readers may read, and answers one of them if it can."""
        audience = self._contests.ledger.audience
        for readers in set(map(audience, facts)):
            known = [fact for fact in facts if audience(fact).includes(readers)]
            strengths = self.strengths(known)
            ranked = [*sorted(known, key=lambda fact: (-strengths[fact], fact)), *sorted(set(facts).difference(known))]
            for fact in (fact for fact in known if audience(fact) == readers):
                if rival := next(iter(self._contests.rivals(fact, ranked)), None):
                    objection, *about = *self._words(rival), rival
                else:
                    objection, about = self._terms.text(_WITHOUT_A_RIVAL.get(kind) or _WITHOUT_A_RIVAL[None]), []
                identifier = self._terms.add(node("argument", fact, kind))
                yield ArgumentRow(
                    identifier, fact, kind, objection, None, strengths[fact], None, about=int_array(about)
                )

    def _words(self, fact: int) -> tuple[int, ...]:
        """Its quote with the source of that, or just a sentence if it is inferred."""
        if self._contests.is_stated(fact, self._contests.ledger.audience(fact)) and fact in self._quotes:
            return self._quotes[fact]
        (contender,) = self._contests.ledger.contenders([fact])
        return (self._terms.text(f"Inference from believed facts gives {contender.label}."),)
