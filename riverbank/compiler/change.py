"""What one transaction has reached, and so what settling has to look at again."""

from dataclasses import dataclass, field

from riverbank.model.transitions import Cause
from riverbank.store.rows import FactKey
from riverbank.store.terms import TermWriter, term_id


@dataclass
class Change:
    terms: TermWriter = field(default_factory=TermWriter)
    actor: str = "compile"
    run: int | None = None
    facts: set[int] = field(default_factory=set)
    entities: set[int] = field(default_factory=set)
    # What each identified fact states, since it may not be stored yet.
    stated: dict[int, FactKey] = field(default_factory=dict)
    # Facts that gained or lost evidence because a name now stands for another entity.
    renamed: set[int] = field(default_factory=set)
    # Facts that gained or lost evidence because a source is read with another profile, or other extractors.
    reprofiled: set[int] = field(default_factory=set)
    undone: set[int] = field(default_factory=set)
    _ids: dict[FactKey, int] = field(default_factory=dict)

    def cause_for(self, fact: int) -> Cause | None:
        """Why its evidence came or went, if not by an edit."""
        return Cause.PROFILE_CHANGED if fact in self.reprofiled else Cause.RENAMED if fact in self.renamed else None

    def identify(self, key: FactKey) -> int:
        """The id that a fact with this key has, or would have."""
        if key not in self._ids:
            fact = self._ids[key] = term_id(key.node)
            self.stated[fact] = key
        return self._ids[key]

    def state(self, key: FactKey) -> int:
        """Has the fact settled, and returns its id."""
        self.facts.add(fact := self.identify(key))
        return fact
