"""Reports which concepts the graph covers, and which competency questions it answers."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from riverbank.errors import ProfileError, QueryError
from riverbank.model.profile.pool import Pool
from riverbank.model.profile.schema import CompetencyQuestion, Origin, Profile
from riverbank.model.terms import local_name
from riverbank.profiles.loader import shipped_pool
from riverbank.read.reader import Reader
from riverbank.results.reports import ConceptCoverage, QuestionCoverage
from riverbank.store.terms import read_terms


class PlainQuestion(NamedTuple):
    id: str
    text: str
    path: str
    line: int


def concepts(reader: Reader, *, unused: bool) -> list[ConceptCoverage]:
    """Without `unused`, a shipped profile's uncovered concepts are left out."""
    pool, rows = reader.pool, reader.session.settle.coverage()
    terms = read_terms(reader.session, (row.concept for row in rows))
    unwanted = set() if unused else _only_shipped(pool)
    found = []
    for row in rows:
        name = terms[row.concept].lexical
        if row.level == "uncovered" and name in unwanted:
            continue
        kind: Literal["class", "predicate", "other"]
        kind = "predicate" if name in pool.predicates else "class" if name in pool.classes else "other"
        found.append(
            ConceptCoverage(name, pool.title(name) if kind == "predicate" else local_name(name), kind, row.level)
        )
    return sorted(found, key=lambda one: (one.kind, one.concept))


def _only_shipped(pool: Pool) -> set[str]:
    """The shipped profiles' concepts that the user's own neither change nor ask about."""
    shipped = [predicate for profile in shipped_pool().profiles for predicate in profile.predicates]
    changed = {name for name, predicate in pool.predicates.items() if predicate not in shipped}
    return shipped_pool().concepts.difference(changed, *(profile.loaded.asked_about for profile in pool.profiles))


def questions(reader: Reader) -> list[QuestionCoverage]:
    """The questions in SPARQL. One is answered if ASK gives true, or another form gives any result."""
    found = {}
    for question, profile, path, line in _declared(reader):
        if not question.sparql:
            continue
        from riverbank.algebra.parser import parse_query
        from riverbank.sparql.evaluate.run import QueryRun, QuerySettings

        try:
            answered = QueryRun(
                reader.session, parse_query(question.sparql, profile.prefixes.copy), QuerySettings()
            ).has_answer()
        except (QueryError, TimeoutError) as error:
            raise ProfileError(f"{path}:{line}: in the question `{question.id}`: {error}") from error
        found[question] = QuestionCoverage(question.id, question.description, answered, path, line)
    return list(found.values())


def plain_questions(reader: Reader) -> list[PlainQuestion]:
    found = {
        question: PlainQuestion(question.id, question.description, path, line)
        for question, _, path, line in _declared(reader)
        if question.description and not question.sparql
    }
    return list(found.values())


def _declared(reader: Reader) -> Iterator[tuple[CompetencyQuestion, Profile, str, int]]:
    origins = {
        digest: Origin.model_validate(origin or {}) for digest, origin in reader.session.upkeep.profile_origins()
    }
    for profile in reader.pool.profiles:
        for question in profile.competency_questions:
            yield question, profile, *origins[profile.digest].questions.get(question.id, (profile.name, 1))
