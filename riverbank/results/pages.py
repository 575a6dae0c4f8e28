"""Result types for the pages of the web app and the wiki."""

from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar

from riverbank.model.metadata import Standing
from riverbank.results.base import Value
from riverbank.results.compiles import StoreStatus
from riverbank.results.contexts import Passage
from riverbank.results.knowledge import Absence, Fact, Statement
from riverbank.results.reports import AskedQuestion, ConceptCoverage, Entity, ReviewItem

Item = TypeVar("Item")
PageLevel = Literal["SOURCED", "MIXED", "INFERRED"]
PAGE_SIZE = 50


@dataclass(frozen=True)
class Paged(Value, Generic[Item]):
    """`page` counts from 1, and `total` counts the items of all the pages."""

    items: list[Item]
    page: int
    pages: int
    total: int

    @classmethod
    def of(cls, items: list[Item], page: int, total: int, size: int = PAGE_SIZE) -> "Paged[Item]":
        return cls(items, page, max(1, -(-total // size)), total)


@dataclass(frozen=True)
class Claim(Fact):
    """A fact on an entity's page. `quote` is up to 14 words of its best evidence, or None if it is only inferred."""

    attribution: str
    quote: str | None
    links_object: bool
    is_in_outline: bool = False


@dataclass(frozen=True)
class EntityPage(Entity):
    """The entity is the subject of `claims` and the value of `mentions`. `level` is None if both are empty.

    If the entity is a document, such as a runbook, `outline` is its text as Markdown, in which each step links to
    its evidence in the web app. `is_step` is set for a step of a procedure.
    """

    types: list[str]
    level: PageLevel | None
    claims: list[Claim]
    mentions: list[Claim]
    absences: list[Absence]
    outline: str | None = None
    is_step: bool = False


@dataclass(frozen=True)
class Stretch(Value):
    """A piece of a source's text, with the ids of the facts and statements that quote it, the narrowest first."""

    start: int
    text: str
    facts: list[str]
    statements: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class SourceSummary(Value):
    """`readers` says who may read a restricted source, and is None for anyone but the owner."""

    path: str
    profile: str
    complete: bool
    url: str | None
    owner: str | None
    date: str | None
    stale: bool
    facts: int
    standing: Standing = Standing.CURRENT
    edition: str | None = None
    language: str | None = None
    readers: str | None = None


@dataclass(frozen=True)
class SourcePage(Value):
    """`marked` is where the quote or the line that was asked for starts and ends."""

    source: SourceSummary
    text: Paged[Stretch]
    facts: list[Fact]
    statements: list[Statement] = field(default_factory=list)
    marked: tuple[int, int] | None = None


@dataclass(frozen=True)
class Setting(Value):
    """A quote with the words around it."""

    path: str
    line: int
    start: int
    title: str
    before: str
    quote: str
    after: str


@dataclass(frozen=True)
class ReviewCard(Value):
    """`settings` has the quotes, with surrounding text, from the best evidence of the fact or of its premises."""

    fact: ReviewItem
    settings: list[Setting]
    rivals: list[Fact]
    objections: list[str]


@dataclass(frozen=True)
class SearchResults(Value):
    """`documents` has, by each entity's IRI, the paths of two sources that mention it, its own first."""

    entities: Paged[Entity]
    passages: list[Passage]
    documents: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class ConflictFilters(Value):
    """How many conflicts each filter would leave."""

    collections: dict[str, int]
    owners: dict[str, int]
    kinds: dict[str, int]


@dataclass(frozen=True)
class CompileSummary(Value):
    """`moved` and `mended` count files. The other counts are of statements and facts together."""

    number: int
    at: str
    added: int
    changed: int
    removed: int
    moved: int = 0
    mended: int = 0


@dataclass(frozen=True)
class Label(Value):
    kind: Literal["entity", "fact", "statement"]
    text: str


@dataclass(frozen=True)
class Health(Value):
    """`attribution` counts live evidence, `conflicts` are by kind, and `absences` by predicate.

    `facts` counts those in the graph by status, which leaves out the denials that no longer hold. `asked` is as
    in `Coverage`, but for `unjudged` questions, which are asked less often and whose levels are out of date.
    """

    status: StoreStatus
    attribution: dict[str, int]
    conflicts: dict[str, int]
    absences: dict[str, int]
    concepts: list[ConceptCoverage]
    to_review: int = 0
    facts: dict[str, int] = field(default_factory=dict)
    asked: list[AskedQuestion] = field(default_factory=list)
    unjudged: int = 0


@dataclass(frozen=True)
class RenderReport(Value):
    """`left_alone` lists files with a page's name that were skipped because someone else wrote or edited them."""

    pages: int
    written: int
    removed: int
    left_alone: list[str]


@dataclass(frozen=True)
class ReportSummary(Value):
    """What a report counts. `cautions` are what it says at its top of restricted or withheld text."""

    conflicts: int
    fixes: int
    stale: int
    gaps: int
    suspected: int
    cautions: list[str]
