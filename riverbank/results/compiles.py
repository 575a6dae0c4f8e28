"""Result types for compiles: reports, estimates, progress and the store's status."""

from dataclasses import dataclass, field
from typing import Literal

from riverbank.model.usage import Usage
from riverbank.results.base import Value
from riverbank.results.knowledge import Absence


@dataclass(frozen=True)
class Failure(Value):
    path: str
    reason: str


@dataclass(frozen=True)
class Comparison(Value):
    """How many of the store's statements have been compared with the others, and by what.

    `judge` is None unless the store is semantic. If it is, `by_meaning` lags `by_words` until a compile finishes.
    """

    by_words: int = 0
    by_meaning: int = 0
    judge: str | None = None
    suspected: int = 0


@dataclass(frozen=True)
class CompileReport(Value):
    """`facts`, `statements`, `compared` and `conflicts` cover the whole store; the rest, only the compiled paths."""

    profiles: list[str]
    sources: int
    sources_changed: int
    sources_removed: int
    fragments_extracted: int
    fragments_cached: int
    facts: dict[str, int]
    conflicts: int
    absences: list[Absence]
    failures: list[Failure]
    skipped: list[str]
    forgotten: list[str]
    warnings: list[str]
    rejected: int
    usage: Usage
    statements: dict[str, int] = field(default_factory=dict)
    compared: Comparison = Comparison()
    statements_embedded: int = 0
    pairs_judged: int = 0


@dataclass(frozen=True)
class Estimate(Value):
    """What a compile would do. `usage` is a rough estimate, and excludes a model's reasoning tokens."""

    sources: int
    sources_changed: int
    fragments_to_extract: int
    fragments_cached: int
    usage: Usage
    failures: list[Failure]


@dataclass(frozen=True)
class Progress(Value):
    """`total` is the work found so far for this stage, and grows as more sources are read."""

    done: int
    total: int
    usage: Usage
    stage: Literal["extracting", "embedding", "judging"] = "extracting"


@dataclass(frozen=True)
class StoreStatus(Value):
    """`profiles` counts the sources of each profile, and `incomplete` lists those not read to the end."""

    store: str
    profiles: dict[str, int]
    sources: int
    incomplete: list[str]
    fragments: int
    entities: int
    facts: dict[str, int]
    conflicts: int
    absences: int
    last_compiled: str | None
    answer_states: dict[str, int]
    claim_states: dict[str, int]
    clearances: dict[str, int]
    statements: dict[str, int] = field(default_factory=dict)
    semantic: bool = False
    compared: Comparison = Comparison()
