"""Finds conflicts among a ledger's facts by stratum: first among stated facts, then including derived ones."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from riverbank.model.audience import NOBODY, Audience
from riverbank.model.conflicts import ConflictKind, clash, find_conflicts, find_departures
from riverbank.model.status import Modality, StatusInputs
from riverbank.settle.fact_ledger import FactLedger, Group
from riverbank.settle.inference.theory import read_theory
from riverbank.store.profiles import read_pool
from riverbank.store.session import Session

Conflicts = list[tuple[ConflictKind, list[int]]]
STATED = 0


class FactConflicts:
    """Finds and caches conflicts. Stratum STATED has only stated facts; 1 and 2 add that stratum's conclusions.

    Where a method takes `readers`, only what all of them may read takes part. NOBODY leaves out nothing.
    """

    def __init__(self, ledger: FactLedger) -> None:
        self.ledger = ledger
        self._found: dict[tuple[object, ...], tuple[Conflicts, set[int]]] = {}

    def is_stated(self, fact: int, readers: Audience = NOBODY) -> bool:
        """Whether the fact would be believed on its own evidence, if nothing disputed it."""
        standing = self.ledger.standings[fact]
        holds = standing.accepted or (standing.is_firm and fact not in self.ledger.undermined)
        is_known = bool(standing.evidence) and self.ledger.audiences.of(fact).includes(readers)
        return is_known and holds and not standing.rejected

    def is_plain(self, fact: int) -> bool:
        """Whether the fact asserts its triple. A denial doesn't, nor does a duty unless the predicate is deontic."""
        key = self.ledger.keys[fact]
        predicate = self.ledger.constraint(key.predicate).predicate
        return not key.denied and (key.modality is Modality.IS or bool(predicate and predicate.deontic))

    def is_disputed(self, fact: int, stratum: int, readers: Audience) -> bool:
        """Whether the fact is objected to, contested or in conflict. A derived fact never disputes a stated one."""
        ledger = self.ledger
        if fact in ledger.rulings.objected_to or (
            fact in ledger.contested and ledger.audiences.of(fact).includes(readers)
        ):
            return True
        return (
            fact
            in self._conflicts(ledger.group(fact), STATED if self.is_stated(fact, readers) else stratum, readers)[1]
        )

    def prepare(self, facts: Iterable[int]) -> None:
        groups = filter(self.ledger.can_clash, set(map(self.ledger.group, facts)))
        self.ledger.contenders([fact for group in groups for fact in self.ledger.groups[group]])

    def standing(self, fact: int) -> StatusInputs:
        """Returns the fact's status inputs, with conflicts and derivations. Call it after inference."""
        ledger = self.ledger
        standing, derivation, readers = ledger.standings[fact], ledger.derived[2].get(fact), ledger.audience(fact)
        derived = derivation.confidence if derivation else None
        in_conflict = self.is_disputed(fact, STATED if derived is None else 1, readers)
        if standing.evidence and not ledger.audiences.of(fact).includes(readers):
            standing = replace(standing, evidence=())
        if fact in ledger.undermined and not standing.accepted:
            if derived is None:
                return replace(standing, in_conflict=True)
            standing = replace(standing, evidence=())
        return (
            replace(standing, in_conflict=in_conflict, derived=derived)
            if in_conflict or derived is not None
            else standing
        )

    def open_conflicts(self, group: Group) -> Conflicts:
        """Returns the group's open conflicts. Call it after inference."""
        ledger = self.ledger
        conflicts = list(self._conflicts(group, 2, NOBODY)[0])
        for fact in ledger.groups[group]:
            standing, is_derived = ledger.standings[fact], fact in ledger.derived[2]
            if standing.rejected or not (standing.evidence or is_derived):
                continue
            if fact in ledger.rulings.objected_to:
                conflicts.append((ConflictKind.OBJECTION, [fact]))
            if fact in ledger.undermined and not (standing.accepted or is_derived):
                conflicts.append((ConflictKind.ASSUMPTION, [fact]))
            if is_derived and fact not in self._conflicts(group, 2, readers := ledger.audience(fact))[1]:
                # Its rivals followed from a disputed conclusion, and have been withdrawn.
                withdrawn = self._conflicts(group, 1, readers)[0]
                conflicts += [(kind, [fact]) for kind, facts in withdrawn if fact in facts][:1]
        return conflicts

    def departures(self, group: Group) -> list[tuple[int, int]]:
        contenders = self.ledger.contenders(self._taking_part(group, 2))
        return find_departures(contenders, self.ledger.constraint(group[1]))

    def rivals(self, fact: int, among: Collection[int] | None = None) -> Iterable[int]:
        """The present rivals that the fact has, or would have if it were accepted."""
        group = self.ledger.group(fact)
        others = [other for other in (self._taking_part(group, 2) if among is None else among) if other != fact]
        own, *contenders = self.ledger.contenders([fact, *others])
        return (other.fact for other in contenders if clash(own, other, self.ledger.constraint(group[1])))

    def _taking_part(self, group: Group, stratum: int, readers: Audience = NOBODY) -> list[int]:
        ledger = self.ledger
        derived = ledger.derived.get(stratum, {})

        def is_derived(fact: int) -> bool:
            return fact in derived and derived[fact].audience.includes(readers) and not ledger.standings[fact].rejected

        facts = sorted(ledger.groups[group]) if ledger.can_clash(group) else []
        return [fact for fact in facts if self.is_stated(fact, readers) or is_derived(fact)]

    def _conflicts(self, group: Group, stratum: int, readers: Audience) -> tuple[Conflicts, set[int]]:
        # Safe to cache: groups only grow, and a stratum's conclusions are final before it is queried.
        key = (
            *group,
            stratum,
            len(self.ledger.groups[group]),
            readers if self.ledger.audiences.are_restricted else None,
        )
        if key not in self._found:
            contenders = self.ledger.contenders(self._taking_part(group, stratum, readers))
            conflicts = find_conflicts(contenders, self.ledger.constraint(group[1])) if contenders else []
            self._found[key] = conflicts, {fact for _, facts in conflicts for fact in facts}
        return self._found[key]


def conflicts_among(session: Session, facts: list[int]) -> FactConflicts:
    ledger = FactLedger(session, read_pool(session), read_theory(session))
    ledger.load(facts, {})
    return FactConflicts(ledger)
