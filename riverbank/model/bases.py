"""Defines the bases that can justify a stated confidence, and the strength of each."""

import logging
import re
from collections.abc import Mapping
from enum import StrEnum
from typing import Any, ClassVar, NamedTuple, Self

_log = logging.getLogger("riverbank.confidence")


class Strength(StrEnum):
    STRONG = "strong"
    MODERATE = "moderate"
    WEAK = "weak"


class BasisTerm(NamedTuple):
    description: str
    strength: Strength


def loosely(written: object) -> str:
    """Normalises a name, so that "Trade-off analysis" equals "TRADE_OFF_ANALYSIS"."""
    return re.sub(r"[\W_]+", "", str(written)).casefold()


class BasisEnum(StrEnum):
    """A set of bases. `__terms__` gives each value a (description, strength), and `__fallback__` names one value."""

    __terms__: ClassVar[Mapping[str, Any]]
    __fallback__: ClassVar[str]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if not cls.__members__:
            return
        if cls._named(getattr(cls, "__fallback__", "")) is None:
            raise TypeError(f"{cls.__name__}.__fallback__ must be one of its values: {', '.join(cls)}")
        for member in cls:
            member._term()

    @classmethod
    def _named(cls, written: object) -> Self | None:
        return next((one for one in cls if loosely(written) in (loosely(one.value), loosely(one.name))), None)

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        if (member := cls._named(value)) is None:
            member = cls._named(cls.__fallback__)
            _log.warning("%.80r is not a %s, so it is read as %s", value, cls.__name__, member)
        return member

    def _term(self) -> BasisTerm:
        terms = getattr(type(self), "__terms__", {})
        term: Any = terms.get(self.value, terms.get(self.name))
        try:
            description, strength = BasisTerm(**term) if isinstance(term, Mapping) else term
            return BasisTerm(description, Strength(loosely(strength)))
        except (TypeError, ValueError):
            raise TypeError(
                f"{type(self).__name__}.__terms__ must give {self.value!r} a description and a strength: "
                f"{', '.join(Strength)}"
            ) from None

    @property
    def description(self) -> str:
        return self._term().description

    @property
    def strength(self) -> Strength:
        return self._term().strength


class GeneralKnowledgeBasis(BasisEnum):
    """What a statement about the world rests on."""

    DOCUMENTED_FACT = "documented_fact"
    SCIENTIFIC_CONSENSUS = "scientific_consensus"
    HISTORICAL_RECORD = "historical_record"
    INDUSTRY_STANDARD = "industry_standard"
    EXPERT_OPINION = "expert_opinion"
    THEORETICAL_FRAMEWORK = "theoretical_framework"
    FICTIONAL_UNIVERSE = "fictional_universe"
    SPECULATION = "speculation"
    EDUCATED_GUESS = "educated_guess"

    __fallback__ = "educated_guess"
    __terms__ = {
        "documented_fact": ("A source that can be checked states it.", "strong"),
        "scientific_consensus": ("The researchers in its field agree on it.", "strong"),
        "historical_record": ("Records of the time attest it.", "strong"),
        "industry_standard": ("A published standard or settled practice lays it down.", "strong"),
        "expert_opinion": ("Someone who knows the field judges it so.", "moderate"),
        "theoretical_framework": ("It follows from a theory, and has not been observed.", "moderate"),
        "fictional_universe": ("It holds inside a work of fiction.", "moderate"),
        "speculation": ("It is an idea with no evidence yet.", "weak"),
        "educated_guess": ("It is an estimate from related knowledge.", "weak"),
    }


class DataAnalysisBasis(BasisEnum):
    """What a finding about data rests on."""

    QUERY_RESULT = "query_result"
    COMPUTED = "computed"
    SCHEMA_INFERENCE = "schema_inference"
    GENERAL_KNOWLEDGE = "general_knowledge"
    ASSUMPTION = "assumption"

    __fallback__ = "assumption"
    __terms__ = {
        "query_result": ("A query returned it.", "strong"),
        "computed": ("It was calculated from the data.", "strong"),
        "schema_inference": ("The names and types of the columns suggest it.", "moderate"),
        "general_knowledge": ("It is known from outside the data.", "moderate"),
        "assumption": ("It was taken to be so, and not checked.", "weak"),
    }


class DecisionBasis(BasisEnum):
    """What a choice rests on."""

    POLICY = "policy"
    MEASURED_OUTCOME = "measured_outcome"
    PRECEDENT = "precedent"
    TRADE_OFF_ANALYSIS = "trade_off_analysis"
    EXPERT_JUDGMENT = "expert_judgment"
    ASSUMPTION = "assumption"

    __fallback__ = "assumption"
    __terms__ = {
        "policy": ("A rule in force requires it.", "strong"),
        "measured_outcome": ("It was tried, and the result was measured.", "strong"),
        "precedent": ("A like case was decided this way.", "moderate"),
        "trade_off_analysis": ("The options were weighed against each other.", "moderate"),
        "expert_judgment": ("Someone with experience judges it best.", "moderate"),
        "assumption": ("It was taken to be so, and not checked.", "weak"),
    }


BASIS_SETS = (GeneralKnowledgeBasis, DataAnalysisBasis, DecisionBasis)
WEAK_BASES = frozenset(one.value for bases in BASIS_SETS for one in bases if one.strength is Strength.WEAK)
