"""Result types for compiles: reports, estimates, progress and the store's status."""

from dataclasses import dataclass, field
from typing import Any, Literal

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

    `judge` is None in a store that has only its words, and `models` are those that answered the llm judge. That judge
    has yet to read `uncompared` statements, and to challenge `unchallenged` pairs. It has moved `overruled` conflicts
    of the words to the suspected. `suspected` leaves out the `held_back` pairs of statements that have likelier ones.
    `crowded` statements share their words with too many others to be searched for suspicions.
    """

    by_words: int = 0
    by_meaning: int = 0
    judge: str | None = None
    suspected: int = 0
    uncompared: int = 0
    unchallenged: int = 0
    overruled: int = 0
    held_back: int = 0
    crowded: int = 0
    models: tuple[str, ...] = ()


@dataclass(frozen=True)
class Requests(Value):
    """The requests that wait for a reply: in all, by purpose, those in a batch, and those whose last try failed."""

    waiting: int = 0
    extract: int = 0
    read: int = 0
    challenge: int = 0
    in_batches: int = 0
    failed: int = 0


@dataclass(frozen=True)
class ModelRequest(Value):
    """A reply is JSON that fits `schema`. `paths` are the sources that it is about, and `failure` its last try's."""

    custom_id: str
    purpose: Literal["extract", "read", "challenge"]
    paths: list[str]
    instructions: str
    text: str
    schema: dict[str, Any]
    failure: str | None


@dataclass(frozen=True)
class ReplyProblem(Value):
    """`place` is a file's line, a reply's number, or a source."""

    place: str
    reason: str


@dataclass(frozen=True)
class ReplyReport(Value):
    """`taken` counts the replies that were used, wholly or in part. The rest is of the store afterwards."""

    taken: int
    problems: list[ReplyProblem]
    requests: Requests
    compared: Comparison
    conflicts: int


@dataclass(frozen=True)
class PageGroup(Value):
    """Sources, or parts of them, that were taken for one `kind`. `example` is the path of one.

    The kinds are "draft", "archived", "informal", "edition", "latest_edition", "translation" and "memo". `name` is
    what the standing was read from, the edition or the language.
    """

    kind: str
    name: str
    sources: int
    example: str


@dataclass(frozen=True)
class CompileReport(Value):
    """`facts`, `statements`, `compared`, `conflicts` and `fixes` cover the whole store; the rest, only this compile."""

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
    requests: Requests = Requests()
    taken_for: list[PageGroup] = field(default_factory=list)
    sources_restricted: int = 0
    fixes: int = 0
    fixes_closed: int = 0


@dataclass(frozen=True)
class Estimate(Value):
    """What a compile would do. `usage` is a rough estimate, and excludes a model's reasoning tokens.

    `judging` is the llm judge's part of it.
    """

    sources: int
    sources_changed: int
    fragments_to_extract: int
    fragments_cached: int
    usage: Usage
    failures: list[Failure]
    statements_to_read: int = 0
    judging: Usage = field(default_factory=Usage)


@dataclass(frozen=True)
class Progress(Value):
    """`total` is the work found so far for this stage, and grows as more sources are read."""

    done: int
    total: int
    usage: Usage
    stage: Literal["extracting", "embedding", "judging", "reading", "challenging"] = "extracting"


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
    requests: Requests = Requests()
