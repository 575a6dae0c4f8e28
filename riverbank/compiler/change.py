"""What one transaction has reached, and so what settling has to look at again."""

from dataclasses import dataclass, field

from riverbank.store.rows import Statement
from riverbank.store.terms import TermWriter


@dataclass
class Change:
    terms: TermWriter = field(default_factory=TermWriter)
    actor: str = "compile"
    facts: set[int] = field(default_factory=set)
    entities: set[int] = field(default_factory=set)
    # What each fact with new evidence states, since it may not be stored yet.
    stated: dict[int, Statement] = field(default_factory=dict)
    # Facts that gained or lost evidence because a name now stands for another entity.
    renamed: set[int] = field(default_factory=set)
    undone: set[int] = field(default_factory=set)
    _ids: dict[Statement, int] = field(default_factory=dict)

    def state(self, statement: Statement) -> int:
        """Returns the fact's id."""
        if statement not in self._ids:
            fact = self._ids[statement] = self.terms.add(statement.node)
            self.stated[fact] = statement
            self.facts.add(fact)
        return self._ids[statement]
