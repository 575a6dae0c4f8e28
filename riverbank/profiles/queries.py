"""Validates a profile's queries and shapes at load time, so that errors are reported with a file and line."""

import re
from collections.abc import Mapping

from rdflib import SH

from riverbank.algebra.expressions import check_calls
from riverbank.algebra.nodes import Group, Slice, walk
from riverbank.algebra.parser import parse_query
from riverbank.errors import QueryError, SourceError
from riverbank.model.profile.schema import Profile
from riverbank.model.terms import PREFIXES, STATUS_GRAPH, Term
from riverbank.profiles.ontology import read_turtle
from riverbank.profiles.rule_queries import rules_of
from riverbank.profiles.yaml_file import ProfileYaml
from riverbank.sources.decode import read_text

_BUILT_IN = (*(namespace for prefix, namespace in PREFIXES.items() if prefix != "skos"), STATUS_GRAPH)
# A keyword can follow a variable's name or a star with no space, and be spelled with escapes.
_REACHES_OUT = re.compile(r"(?<![A-Za-z?$:/#_])(?:FROM|SERVICE)|\\u[0-9a-f]{4}", re.IGNORECASE)


def check_queries(file: ProfileYaml, profile: Profile, prefixes: Mapping[str, str]) -> set[str]:
    """Returns the classes, predicates and entities that the competency questions name."""
    for index, rule in enumerate(profile.construct_rules):
        try:
            rules_of(rule.id, rule.sparql, prefixes)
        except QueryError as error:
            raise file.error(("construct_rules", index, "sparql"), f"in the rule `{rule.id}`: {error}") from None
    for index, boundary in enumerate(profile.boundaries):
        try:
            if boundary.sparql:
                check_calls(query := parse_query(boundary.sparql, lambda: prefixes))
                if query.form != "ASK" or any(isinstance(one, Group | Slice) for one in walk(query)):
                    raise QueryError("it should be an ASK query, with no aggregate, LIMIT or OFFSET.")
        except QueryError as error:
            raise file.error(("boundaries", index, "sparql"), f"in the boundary `{boundary.id}`: {error}") from None
    named: set[str] = set()
    for index, question in enumerate(profile.competency_questions):
        if not question.sparql:
            continue
        try:
            check_calls(query := parse_query(question.sparql, lambda: prefixes))
        except QueryError as error:
            where = ("competency_questions", index, "sparql")
            raise file.error(where, f"in the question `{question.id}`: {error}") from None
        named.update(one.lexical for one in walk(query) if isinstance(one, Term) and one.kind == "iri")
    return {name for name in named if not name.startswith(_BUILT_IN)}


def read_shapes(file: ProfileYaml, profile: Profile) -> list[str]:
    texts = []
    for index, name in enumerate(profile.shapes):
        try:
            texts.append(read_text(file.path.parent / name))
            graph = read_turtle(texts[-1])
            for query in (text for link in (SH.select, SH.ask, SH.construct) for text in graph.objects(None, link)):
                if _REACHES_OUT.search(str(query)):
                    raise SourceError(
                        "a query in it has FROM, SERVICE or a \\u escape, and shapes read this store only"
                    )
        except SourceError as error:
            raise file.error(("shapes", index), f"can't use {name}: {error}.") from None
    return texts
