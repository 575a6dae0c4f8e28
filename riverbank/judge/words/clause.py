"""Defines one claim within a statement: a main clause, a labelled value, or a table cell."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from riverbank.judge.words.terms import EXCLUSIVE, PLAIN, Terms, term_of, terms_in
from riverbank.model.document import Span
from riverbank.model.statements import Difference
from riverbank.text.lemmas import ends_in_s, is_participle
from riverbank.text.modality import Force
from riverbank.text.quantity import Quantity
from riverbank.text.tokens import Kind, Token
from riverbank.text.words import comparison, grammar


class NameMention(NamedTuple):
    """A name in a clause. `slot` is the preposition before it, or else "subject", "object", "value" or "owner"."""

    span: Span
    terms: frozenset[str]
    slot: str
    is_listed: bool


@dataclass(frozen=True, eq=False)
class Clause:
    """One claim. `terms` come from its own words, excluding quantities. `unless` marks a negative condition.

    `leans` means that its subject is incomplete without its scope, and `is_vague` that it has no subject at all.
    """

    span: Span
    terms: Terms
    subject: Terms
    conditions: Terms
    force: Force
    quantities: tuple[Quantity, ...]
    names: tuple[NameMention, ...]
    words: frozenset[str]
    leans: bool
    is_past: bool
    is_labelled: bool = False
    is_yes_or_no: bool = False
    is_vague: bool = False
    unless: bool = False
    is_instruction: bool = False
    tokens: Sequence[Token] = ()
    verbs: Sequence[Token] = ()
    remarks: frozenset[str] = frozenset()

    @property
    def is_a_bare_value(self) -> bool:
        """Whether a unitless number counts as a value: only if it is a label's whole value, or a default."""
        is_all = self.is_labelled and self.terms.keys() == self.subject.keys()
        return len(self.quantities) == 1 and (is_all or term_of("default") in self.terms)

    @property
    def opens_with_if(self) -> bool:
        return not self.words.isdisjoint(("if", "unless", "except", "outside", "until"))

    @property
    def is_personal(self) -> bool:
        """Whether the clause is about "we" or "you", or has no specific subject."""
        return (
            not self.words.isdisjoint(("we", "us", "our", "you", "your"))
            or max(self.subject.values(), default=0) < PLAIN
        )

    @property
    def is_passive(self) -> bool:
        words = [token.word for token in self.verbs]
        return len(words) > 1 and not grammar.BE.isdisjoint(words) and is_participle(words[-1])

    @cached_property
    def is_a_change(self) -> bool:
        """Whether it reports an event that ended a state. "Data is moved to the archive" is habitual, so it doesn't."""
        at = next((index for index, token in enumerate(self.tokens) if token.word in comparison.CHANGING), None)
        if at is None or self.force.denied or self.conditions:
            return False
        before = [token.word for token in self.tokens[max(at - 2, 0) : at]]
        is_the_verb = 0 < at < len(self.tokens) - 1 and before[-1] not in grammar.DETERMINERS | grammar.PREPOSITIONS
        is_first = not self.verbs or self.verbs[-1].start >= self.tokens[at].start
        return is_the_verb and is_first and (grammar.MODALS | {"is", "are", "be", "get", "gets"}).isdisjoint(before)

    @cached_property
    def modifiers(self) -> dict[str, set[str]]:
        """Maps each term to the terms directly before it, such as "allowance" to "transit" in "transit allowance"."""
        found: dict[str, set[str]] = {}
        for before, token in pairwise(self.tokens):
            is_a_modifier = before.kind in (Kind.WORD, Kind.NAME) and not ends_in_s(before.word)
            if is_a_modifier and token.kind is Kind.WORD and token not in self.verbs and before not in self.verbs:
                for term in terms_in([token]):
                    found.setdefault(term, set()).update(terms_in([before]))
        return found

    @property
    def has_one_holder(self) -> bool:
        """Whether it gives a role that only one name can have."""
        return not EXCLUSIVE.isdisjoint(self.terms)

    @property
    def is_exclusive(self) -> bool:
        """Whether it may give such a role, as any label may."""
        return self.is_labelled or self.has_one_holder


class Frame(NamedTuple):
    """A statement with the value in `slot` left out.

    With `is_copy`, the key covers the exact words and scope. `wording` is the key without any of the scope.
    """

    key: int
    kind: Difference
    slot: Span
    is_copy: bool
    clause: Clause | None = None
    quantity: Quantity | None = None
    wording: int | None = None
