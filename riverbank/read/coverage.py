"""Reports which concepts the graph covers, and which competency questions it answers."""

from typing import Literal

from riverbank.errors import ProfileError, QueryError
from riverbank.model.profile.schema import Origin
from riverbank.model.terms import local_name
from riverbank.read.reader import Reader
from riverbank.results.reports import ConceptCoverage, Coverage, QuestionCoverage
from riverbank.store.terms import read_terms


def coverage(reader: Reader) -> Coverage:
    return Coverage(concepts(reader), questions(reader))


def concepts(reader: Reader) -> list[ConceptCoverage]:
    pool, rows = reader.pool, reader.session.settle.coverage()
    terms = read_terms(reader.session, (row.concept for row in rows))
    found = []
    for row in rows:
        name = terms[row.concept].lexical
        kind: Literal["class", "predicate", "other"]
        kind = "predicate" if name in pool.predicates else "class" if name in pool.classes else "other"
        found.append(
            ConceptCoverage(name, pool.title(name) if kind == "predicate" else local_name(name), kind, row.level)
        )
    return sorted(found, key=lambda one: (one.kind, one.concept))


def questions(reader: Reader) -> list[QuestionCoverage]:
    """A question is answered if ASK gives true, or another form gives any result."""
    origins = {
        digest: Origin.model_validate(origin or {}) for digest, origin in reader.session.upkeep.profile_origins()
    }
    found = {}
    for profile in reader.pool.profiles:
        for question in profile.competency_questions:
            from riverbank.algebra.parser import parse_query
            from riverbank.sparql.evaluate.run import QueryRun, QuerySettings

            path, line = origins[profile.digest].questions.get(question.id, (profile.name, 1))
            try:
                answered = QueryRun(
                    reader.session, parse_query(question.sparql, profile.prefixes.copy), QuerySettings()
                ).has_answer()
            except (QueryError, TimeoutError) as error:
                raise ProfileError(f"{path}:{line}: in the question `{question.id}`: {error}") from error
            found[question] = QuestionCoverage(question.id, question.description, answered, path, line)
    return list(found.values())
