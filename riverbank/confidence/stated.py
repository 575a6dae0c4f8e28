"""How sure a model says it is, read leniently."""

from enum import StrEnum
from typing import Annotated, Generic

from pydantic import BaseModel, BeforeValidator, Field
from typing_extensions import TypeVar

from riverbank.model.bases import BasisEnum, GeneralKnowledgeBasis
from riverbank.model.status import Level

Basis = TypeVar("Basis", bound=BasisEnum, default=GeneralKnowledgeBasis)
_HIGH_FROM, _MEDIUM_FROM = 0.8, 0.5


class ClaimType(StrEnum):
    FACTUAL = "FACTUAL"
    CONSENSUS = "CONSENSUS"
    THEORETICAL = "THEORETICAL"
    SPECULATIVE = "SPECULATIVE"


def read_level(written: object) -> Level:
    """A level in any case, or a number. One above 1 is a percentage."""
    text = str(written).strip().upper()
    if text in Level.__members__:
        return Level(text)
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = -1
    if text.endswith("%") or number > 1:
        number /= 100
    if not 0 <= number <= 1:
        raise ValueError(f"a level is one of {', '.join(Level)}, or a number from 0 to 1")
    return Level.HIGH if number >= _HIGH_FROM else Level.MEDIUM if number >= _MEDIUM_FROM else Level.LOW


def _in_capitals(written: object) -> object:
    return written.strip().upper() or None if isinstance(written, str) else written


def _as_list(written: object) -> object:
    return [written] if isinstance(written, str) and written else written or []


class Confidence(BaseModel, Generic[Basis]):
    """How sure the writer is of a claim, and why."""

    level: Annotated[Level, BeforeValidator(read_level), Field(description="How sure you are.")]
    basis: Annotated[Basis, Field(description="What that rests on.")]
    reasoning: Annotated[
        str, BeforeValidator(lambda text: text or ""), Field(description="Why. Needed unless the level is HIGH.")
    ] = ""
    evidence: Annotated[list[str], BeforeValidator(_as_list), Field(description="What supports the claim.")] = []
    type: Annotated[ClaimType | None, BeforeValidator(_in_capitals), Field(description="The kind of claim.")] = None
    label: Annotated[str | None, Field(description="A few words to show a reader.")] = None
