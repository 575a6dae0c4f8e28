"""Defines the claims that the grammar finds in a sentence, before negation, hedging and modality are applied."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from riverbank.extract.rules.coreference import Referent
from riverbank.extract.rules.noun_phrases import ValuePhrase
from riverbank.extract.rules.phrases import Sense
from riverbank.model.profile.schema import Predicate
from riverbank.text.tokens import Token

Subject = Sequence[Referent]


@dataclass(frozen=True, slots=True)
class ParsedClaim:
    """`anchor` is the token that names the predicate. With no `value`, the claim is that there is none.

    `siblings` counts the claims that share the verb, and `contrast` is the "not" or "but" before a second value.
    `alternatives` counts the values in its list.
    """

    subject: Subject
    sense: Sense
    value: ValuePhrase | None
    tokens: Sequence[Token]
    anchor: int
    siblings: int = 1
    contrast: str = ""
    alternatives: int = 1


@dataclass(frozen=True, slots=True)
class Miss:
    """A predicate's phrase whose value couldn't be read."""

    subject: Subject
    predicate: Predicate
    reason: str
    warn: bool = False


@dataclass(slots=True)
class Parse:
    """Token offsets: `accounted` holds those that can't be an antecedent of "it"; `read`, those of matched phrases."""

    claims: list[ParsedClaim] = field(default_factory=list)
    misses: list[Miss] = field(default_factory=list)
    subject: Subject | None = None
    accounted: set[int] = field(default_factory=set)
    read: set[int] = field(default_factory=set)
