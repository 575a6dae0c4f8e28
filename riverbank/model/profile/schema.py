"""Defines a profile: what to look for in documents, and how to judge it. Every IRI here is fully expanded."""

import datetime
import re
from enum import StrEnum
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from riverbank.model.amounts import match_duration, months_and_seconds
from riverbank.model.dates import DateOrder
from riverbank.model.literals import DATATYPES
from riverbank.model.profile.model_settings import Ensemble, GateSettings, Llm, Local, Provider
from riverbank.model.profile.policies import AnswerPolicy, Boundary, Template
from riverbank.model.profile.section import Section, Words
from riverbank.model.terms import STRING, THING, Term, digest, local_name
from riverbank.model.words.names import PERSON_CLASSES, PLACE_CLASSES
from riverbank.model.words.quantities import MEASURES

Kind = Literal["person", "place", "thing"]


class Role(StrEnum):
    """A place, other than after a phrase in a sentence, where the `rules` extractor finds a predicate's values."""

    SECTION = "section"
    PRECONDITION = "precondition"
    FIELD = "field"
    STEP = "step"
    STEP_TEXT = "step_text"
    STEP_NUMBER = "step_number"
    NEXT_STEP = "next_step"
    COMMAND = "command"
    ERROR_PATH = "error_path"
    MUST = "must"
    SHOULD = "should"
    MAY = "may"
    MINIMUM = "minimum"
    MAXIMUM = "maximum"
    DESCRIPTION = "description"
    DESCRIPTION_NOUN = "description_noun"
    DESCRIPTION_ADJECTIVE = "description_adjective"
    LIFE_START = "life_start"
    LIFE_END = "life_end"


# The step roles depend on document structure, which only the `rules` extractor reads.
STEP_ROLES = frozenset((Role.STEP, Role.STEP_TEXT, Role.STEP_NUMBER, Role.NEXT_STEP, Role.ERROR_PATH))
DUTY_ROLES = (Role.MUST, Role.SHOULD, Role.MAY)


@lru_cache(maxsize=10_000)
def words_of(identifier: str) -> str:
    """Splits an IRI's local name into words: "foundingYear" gives "founding year"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]+", " ", local_name(identifier)).lower()


def in_scope(path: str, pattern: str) -> bool:
    """Whether the glob pattern matches the end of the path, or a folder in it."""
    pattern = pattern.removeprefix("./").strip("/").replace("**/", "*")
    return any(fnmatchcase(f"/{path}", f"*/{pattern}{below}") for below in ("", "/*"))


def _kind(class_iri: str | None) -> Kind | None:
    if not class_iri or class_iri in DATATYPES or class_iri == THING:
        return None
    head = words_of(class_iri).rpartition(" ")[2]
    return "person" if head in PERSON_CLASSES else "place" if head in PLACE_CLASSES else "thing"


class Predicate(Section):
    iri: Words
    label: Words | None = None
    domain: Words | None = None
    range: Words | None = None
    functional: bool = False
    deontic: bool = False
    phrases: tuple[Words, ...] = ()
    inverse_phrases: tuple[Words, ...] = ()
    role: Role | None = None
    values: tuple[Words, ...] = ()
    common_nouns: bool = True

    @cached_property
    def title(self) -> str:
        return self.label or words_of(self.iri)

    @cached_property
    def datatype(self) -> str | None:
        """None where the values are entities."""
        if self.range is None:
            return STRING
        return self.range if self.range in DATATYPES else None

    @cached_property
    def domain_kind(self) -> Kind | None:
        return _kind(self.domain)

    @cached_property
    def range_kind(self) -> Kind | None:
        return _kind(self.range)

    @cached_property
    def unit(self) -> str:
        """The unit that the predicate's name gives its numbers, as in "timeoutSeconds"."""
        named = re.findall(r"\w+", f"{self.title.lower()} {words_of(self.iri)}")
        return next((MEASURES[word] for word in named if MEASURES.get(word) == word), "")


class AbsenceRule(Section):
    predicate: Words
    summary: Words | None = None
    subject_class: Words | None = None


class Documents(Section):
    """Says that each document is itself the thing described, as a runbook or a decision record is."""

    type: Words
    series: Words | None = None


class DomainWords(Section):
    """Vocabulary specific to the profile's domain, which the general English word lists don't cover."""

    # Titles that continue a name after a comma, as in "Robert I, Count of Dreux".
    titles: tuple[Words, ...] = ()
    # Words that add no constraint to a question, as in "when the alert fires".
    fillers: tuple[Words, ...] = ()
    # Maps a predicate's phrase to paraphrases that a question may use. Extraction does not use them.
    rewordings: dict[Words, tuple[Words, ...]] = {}

    def extended_by(self, own: "DomainWords") -> "DomainWords":
        return DomainWords(
            titles=(*self.titles, *own.titles),
            fillers=(*self.fillers, *own.fillers),
            rewordings=self.rewordings | own.rewordings,
        )


class CompetencyQuestion(Section):
    """With no `sparql`, the description is the question. A string stands for both the id and the description."""

    id: Words
    description: Words | None = None
    sparql: Words | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_words(cls, given: object) -> object:
        return {"id": given, "description": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _asks_something(self) -> "CompetencyQuestion":
        if not self.sparql and not any(map(str.isalpha, self.description or "")):
            raise ValueError("a question needs `sparql`, or its words as the `description`")
        return self


class DeclaredAssumption(Section):
    id: Words
    text: Words
    impact: Words | None = None
    scope: Words | None = None


class ConstructRule(Section):
    id: Words
    sparql: Words


def _days(written: object) -> object:
    """A length of time such as "6 months", in whole days."""
    if not isinstance(written, str) or written.isdecimal():
        return written
    found = match_duration(written, 0)
    if not found or found[1] < len(written):
        raise ValueError("it should be a length of time, such as 180 days")
    months, seconds = months_and_seconds(found[0])
    return round(months * 365.25 / 12 + float(seconds) / 86400)


Days = Annotated[int, BeforeValidator(_days), Field(ge=0, le=1_000_000)]


def _groups(written: object) -> object:
    if written == "":
        raise ValueError("it has no value. Name some groups, write [] for nobody, or leave the key out for everyone")
    return [group for group in written.split(",") if group.strip()] if isinstance(written, str) else written


class SourceRule(Section):
    """Metadata for the sources whose paths match `match`. An `edition` of "" says that they have none."""

    match: Words = "*"
    url: Annotated[str, StringConstraints(pattern=r"^https?://[^\s\x00]+$")] | None = None
    owner: Words | None = None
    date: datetime.date | None = None
    standing: Literal["current", "draft", "archived"] | None = None
    edition: Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00]{0,80}$")] | None = None
    latest: bool | None = None
    language: Annotated[str, StringConstraints(pattern=r"^[a-zA-Z]{2,3}(-[a-zA-Z0-9]{2,8})*$")] | None = None
    readers: Annotated[tuple[Words, ...], BeforeValidator(_groups)] | None = None
    authority: Annotated[float, Field(ge=0, le=1)] | None = None
    stale_after: Days | None = None


class EditorialPolicy(Section):
    confidence_threshold: Annotated[float, Field(ge=0, le=1)] = 0.7
    stale_after: Days | None = None


class Loaded(Section):
    """Data loaded from the profile's other files and its queries, so that a store does not need those files."""

    axioms: tuple[tuple[Term, Term, Term], ...] = ()
    classes: tuple[str, ...] = ()
    shapes: tuple[str, ...] = ()
    asked_about: tuple[str, ...] = ()


class Origin(Section):
    """A profile's file, the file and line of each competency question, and what a compile should warn of."""

    path: str = ""
    questions: dict[str, tuple[str, int]] = {}
    warnings: tuple[str, ...] = ()


def known_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ValueError(f"{name!r} is not the name of an encoding, such as cp1250 or shift_jis") from None
    return name


class Profile(Section):
    name: Words
    version: Words = "1"
    description: Words | None = None
    extends: Words | None = None
    prefixes: dict[str, Words] = {}
    entity_namespace: Words | None = None
    ontology: tuple[Words, ...] = ()
    shapes: tuple[Words, ...] = ()
    extractors: Annotated[tuple[Words, ...], Field(min_length=1)] = ("rules",)
    model_provider: Provider | None = None
    model_name: Words | None = None
    prompt_text: Words | None = None
    llm: Llm = Llm()
    local: Local = Local()
    gate: GateSettings = GateSettings()
    ensemble: Ensemble | None = None
    semantic: bool | None = None
    judge: Literal["words", "local", "llm"] | None = None
    documents: Documents | None = None
    date_order: DateOrder | None = None
    encoding: Annotated[Words, AfterValidator(known_encoding)] | None = None
    normative_sources: tuple[Words, ...] = ()
    predicates: tuple[Predicate, ...] = ()
    aliases: dict[Words, tuple[Words, ...]] = {}
    words: DomainWords = DomainWords()
    absence_rules: tuple[AbsenceRule, ...] = ()
    competency_questions: tuple[CompetencyQuestion, ...] = ()
    assumptions: tuple[DeclaredAssumption, ...] = ()
    construct_rules: tuple[ConstructRule, ...] = ()
    sources: tuple[SourceRule, ...] = ()
    editorial_policy: EditorialPolicy = EditorialPolicy()
    answer_policy: AnswerPolicy = AnswerPolicy()
    boundaries: tuple[Boundary, ...] = ()
    templates: dict[Words, Template] = {}
    loaded: Loaded = Loaded()
    origin: Annotated[Origin, Field(exclude=True)] = Origin()

    @cached_property
    def digest(self) -> str:
        # Defaults are left out, so that a key added in a later release changes no stored profile's identity.
        return digest(self.model_dump(mode="json", exclude_defaults=True))

    @property
    def is_open(self) -> bool:
        """Whether a model may propose predicates of its own."""
        return self.llm.open or not self.predicates

    def is_normative(self, path: str) -> bool:
        return any(in_scope(path, one) for one in self.normative_sources)

    @cached_property
    def by_iri(self) -> dict[str, Predicate]:
        return {predicate.iri: predicate for predicate in self.predicates}

    @cached_property
    def wordings(self) -> set[str]:
        return {phrase.lower() for one in self.predicates for phrase in (one.title, words_of(one.iri), *one.phrases)}

    @cached_property
    def by_role(self) -> dict[Role, Predicate]:
        return {predicate.role: predicate for predicate in self.predicates if predicate.role}
