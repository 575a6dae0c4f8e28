"""Stated confidence, for use in any Pydantic model. It needs no store."""

from riverbank.confidence.checks import Problem, check_all, confidence_output_validator
from riverbank.confidence.stated import ClaimType, Confidence
from riverbank.confidence.texts import confidence_instructions, describe, tone
from riverbank.model.bases import (
    BasisEnum,
    BasisTerm,
    DataAnalysisBasis,
    DecisionBasis,
    GeneralKnowledgeBasis,
    Strength,
)
from riverbank.model.status import Attribution, Level

__all__ = [
    "Attribution",
    "BasisEnum",
    "BasisTerm",
    "ClaimType",
    "Confidence",
    "DataAnalysisBasis",
    "DecisionBasis",
    "GeneralKnowledgeBasis",
    "Level",
    "Problem",
    "Strength",
    "check_all",
    "confidence_instructions",
    "confidence_output_validator",
    "describe",
    "tone",
]
