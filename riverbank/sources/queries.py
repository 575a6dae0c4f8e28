"""A query's text to rdflib's algebra, or to a message that says what is wrong with it and where."""

import re
import threading
from collections.abc import Mapping
from typing import Any

from pyparsing import ParseBaseException
from rdflib import URIRef
from rdflib.plugins.sparql.algebra import translateQuery, traverse
from rdflib.plugins.sparql.parser import parseQuery, parseUpdate
from rdflib.plugins.sparql.parserutils import CompValue
from rdflib.plugins.sparql.sparql import Query

from riverbank.errors import QueryError, nearest
from riverbank.sources.query_repairs import order_columns, repair

# rdflib's parser is not thread-safe, and stays broken after a race.
_PARSER = threading.Lock()


def parse_query(text: str, prefixes: Mapping[str, str]) -> Query:
    if not text.strip():
        raise QueryError("The query is empty.")
    with _PARSER:
        try:
            tree = parseQuery(text.removeprefix("\ufeff"))
            declared = {one.prefix or "": str(one.iri) for one in tree[0] if one.name == "PrefixDecl"}
            tree[1] = traverse(tree[1], visitPost=lambda node: _checked(node, {**prefixes, **declared}))
            selects_all = tree[1].name == "SelectQuery" and not tree[1].projection
            query = translateQuery(tree)
            if selects_all:
                order_columns(query.algebra, text)
            return query
        except ParseBaseException as error:
            raise QueryError(_syntax_message(text, error)) from None
        except RecursionError:
            raise QueryError("The query is too long or too deeply nested to parse.") from None
        except QueryError:
            raise
        except Exception as error:  # rdflib reports a malformed query with a bare Exception, among others
            raise QueryError(f"The query is not valid SPARQL: {error}") from error


def _checked(node: Any, prefixes: Mapping[str, str]) -> URIRef | None:
    """Prefixed names are expanded here, since rdflib forgets one of two prefixes for the same namespace."""
    if not isinstance(node, CompValue):
        return None
    if node.name == "ServiceGraphPattern":
        raise QueryError("SERVICE is refused: a query reads this store and nothing else.")
    if node.name != "pname":
        repair(node)
        return None
    prefix = node.prefix or ""
    if prefix not in prefixes:
        raise QueryError(f"The prefix `{prefix}:` needs a PREFIX line. {nearest(prefix, prefixes)}")
    return URIRef(prefixes[prefix] + re.sub(r"\\(.)", r"\1", node.localname or ""))


def _syntax_message(text: str, error: ParseBaseException) -> str:
    try:
        if parseUpdate(text).request:
            return "SPARQL Update is refused: facts come from sources. To overrule one, use `riverbank review`."
    except (ParseBaseException, ValueError):
        pass
    found = error.line[error.col - 1 :].strip()
    near = f'at "{found[:40]}"' if found else "at the end of the query"
    return f"The query has a syntax error on line {error.lineno}, column {error.col}, {near}."
