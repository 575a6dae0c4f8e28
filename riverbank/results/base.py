"""Defines the base class and the literal types that all results share."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

EpistemicState = Literal["KNOWN", "UNCERTAIN", "UNKNOWN"]
Clearance = Literal["CLEARED", "VIOLATED", "UNASSESSABLE", "SUPPRESSED"]


@dataclass(frozen=True)
class Value:
    def to_json(self) -> dict[str, Any]:
        return asdict(self)
