"""Stated confidence in words, for a prompt and for a reader."""

from enum import Enum
from typing import Any, Literal

from riverbank.confidence.stated import Confidence, read_level
from riverbank.errors import UsageError
from riverbank.model.bases import BASIS_SETS, BasisEnum, GeneralKnowledgeBasis, loosely
from riverbank.model.status import Level
from riverbank.model.words.definitions import MEANINGS

Tone = Literal["positive", "neutral", "caution", "warning"]
_TONES: dict[Level, Tone] = {
    Level.HIGH: "positive",
    Level.MEDIUM: "neutral",
    Level.LOW: "caution",
    Level.SPECULATIVE: "warning",
}


def confidence_instructions(basis_set: type[BasisEnum] = GeneralKnowledgeBasis, localized: bool = False) -> str:
    """Tells a model how to fill in a Confidence. If `localized`, its free text is to be in the user's language."""
    lines = [
        "State your confidence in each claim.",
        "`level` is one of:",
        *(f"- {level}: {describe(level)}" for level in Level),
        "`basis` is one of:",
        *(f"- {basis} ({basis.strength}): {basis.description}" for basis in basis_set),
        "HIGH never rests on a weak basis, nor SPECULATIVE on a strong one.",
        "Unless the level is HIGH, say in `reasoning` what is in doubt. List what supports the claim in `evidence`.",
    ]
    if localized:
        lines.append(
            "Write `reasoning`, and a `label` of a few words, in the user's language. "
            "Keep the values of `level`, `basis` and `type` as they are written here."
        )
    return "\n".join(lines)


def describe(value: Confidence[Any] | str) -> str:
    """What a level, basis, claim type, attribution or status means, or a whole Confidence."""
    if isinstance(value, Confidence):
        return f"{describe(value.level)} {describe(value.basis)}"
    if isinstance(value, BasisEnum):
        return value.description
    if isinstance(value, Enum) and value in (own := MEANINGS.get(type(value).__name__, {})):
        return own[value]
    known = [
        *((basis.value, basis.description) for bases in BASIS_SETS for basis in bases),
        *(pair for words in MEANINGS.values() for pair in words.items()),
    ]
    fitting = [meaning for word, meaning in known if word == value]
    fitting += [meaning for word, meaning in known if loosely(word) == loosely(value)]
    if not fitting:
        raise UsageError(f"{value!r} is in none of riverbank's vocabularies.")
    return fitting[0]


def tone(level: Level | str | float) -> Tone:
    """How to colour a level."""
    return _TONES[read_level(level)]
