"""Checks a profile's queries and shapes as it is loaded, so that a mistake is told by file and line."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from rdflib import SH, URIRef
from rdflib.paths import Path
from rdflib.plugins.sparql.algebra import traverse

from riverbank.errors import QueryError, SourceError
from riverbank.model.profile import Profile
from riverbank.model.terms import PREFIXES, STATUS_GRAPH
from riverbank.sources.decode import read_text
from riverbank.sources.ontology import read_turtle
from riverbank.sources.profile_yaml import ProfileYaml
from riverbank.sources.queries import parse_query
from riverbank.sources.rule_queries import rules_of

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
    named: set[str] = set()
    for index, question in enumerate(profile.competency_questions):
        try:
            algebra = parse_query(question.sparql, prefixes).algebra
        except QueryError as error:
            where = ("competency_questions", index, "sparql")
            raise file.error(where, f"in the question `{question.id}`: {error}") from None
        traverse(algebra, visitPre=lambda node: named.update(_iris(node)))
    return {name for name in named if not name.startswith(_BUILT_IN)}


def _iris(node: Any) -> Iterator[str]:
    if isinstance(node, URIRef):
        yield str(node)
    elif isinstance(node, Path):
        for part in vars(node).values():
            for inner in part if isinstance(part, list) else [part]:
                yield from _iris(inner)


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
