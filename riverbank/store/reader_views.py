"""Makes the views of sql/reader_views.sql, and puts a transaction behind them.

They last in a schema of their own. A transaction makes temporary ones if it looks back in time, or if the store's owner
may not make that schema.
"""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache

from psycopg import sql

from riverbank.model.terms import digest
from riverbank.resources import SQL
from riverbank.store.queries.readers import ReadersQueries
from riverbank.store.session import Session

# What a reader sees in place of an objection or a rebuttal that may tell of a restricted source.
WITHHELD = "(withheld)"
_SCHEMA, _TEMPORARY = "riverbank_readers", "pg_temp"
_OWNERS_PATH = "riverbank, pg_catalog"
# Each may use those after it. A scalar subquery is never turned into a join, so a query keeps the owner's plan.
_MACROS = {
    "sees_claim": r"CASE WHEN {looking_back} THEN (SELECT true FROM claim WHERE id = \1) ELSE is_open(\1) END",
    "is_open": r"riverbank.is_open(\1)",
    "may_read": r"((SELECT admits(r.audience) FROM riverbank.restricted r WHERE r.id = \1) IS NOT FALSE)",
    "admits": r"(substr(current_setting('riverbank.admitted'), \1, 1) = '1')",
}


@cache
def _definitions() -> dict[str, str]:
    text = (SQL / "reader_views.sql").read_text(encoding="utf-8")
    for name, expansion in _MACROS.items():
        text = re.sub(rf"{name}\(([\w.]+)\)", expansion, text)
    parts = re.split(r"(?m)^-- (\w+) --\n", text)
    return {name: re.sub(r"(?m)^--.*\n", "", body) for name, body in zip(parts[1::2], parts[2::2], strict=True)}


@cache
def _stamp() -> str:
    """The name of an empty view that marks the lasting ones as this release's."""
    return f"version_{digest(_definitions())[:16]}"


def _create(session: Session, schema: str, earlier: Collection[str] = ()) -> list[str]:
    """`earlier` are the temporary views that show tables as they were at some time. Returns the new views' names."""
    tables = session.store.tables()
    bases = {table: f"{_TEMPORARY}.then_{table}" if table in earlier else f"riverbank.{table}" for table in tables}
    values = bases | {"looking_back": bool(earlier), "withheld": WITHHELD}
    bodies = {name: body.format_map(values) for name, body in _definitions().items()}
    bodies |= {table: f"SELECT * FROM riverbank.{table} WHERE false" for table in tables if table not in bodies}
    # With no table on the search path, a definition can't name one by mistake for its view.
    statements = [
        *(f"ALTER VIEW {_TEMPORARY}.{table} RENAME TO then_{table}" for table in earlier if table in bases),
        f"SET LOCAL search_path = {schema}",
        *(f"CREATE VIEW {schema}.{name} WITH (security_invoker) AS {body}" for name, body in bodies.items()),
        f"SET LOCAL search_path = {_OWNERS_PATH}",
    ]
    session.connection.execute(";\n".join(statements).encode())
    return list(bodies)


def _drop(session: Session, schema: str, views: Collection[str]) -> None:
    if views:
        names = sql.SQL(", ").join(sql.Identifier(schema, view) for view in views)
        session.connection.execute(sql.SQL("DROP VIEW {}").format(names))


def lacks_lasting_views(session: Session) -> bool:
    return session.readers.lacks_views(schema=_SCHEMA, stamp=f"{_SCHEMA}.{_stamp()}")


def renew_lasting_views(session: Session) -> None:
    """Any role may select from them, as each checks that role's own rights to the tables. Hold the write lock."""
    if not lacks_lasting_views(session):
        return
    if not session.readers.views_in(schema=_SCHEMA):
        session.connection.execute(f"CREATE SCHEMA {_SCHEMA}".encode())
    drop_lasting_views(session)
    _create(session, _SCHEMA)
    session.connection.execute(
        f"CREATE VIEW {_SCHEMA}.{_stamp()} AS SELECT; GRANT USAGE ON SCHEMA {_SCHEMA} TO PUBLIC; "
        f"GRANT SELECT ON ALL TABLES IN SCHEMA {_SCHEMA} TO PUBLIC".encode()
    )


def drop_lasting_views(session: Session) -> None:
    """They would keep the tables from being altered or dropped."""
    for views in session.readers.views_in(schema=_SCHEMA):
        _drop(session, _SCHEMA, views)


@lru_cache(maxsize=1024)
def _last_admitted(groups: str) -> list[tuple[int, str]]:
    """A place for the audiences that the groups were last found to be in, with a hash of all the audiences then."""
    return [(0, "")]


def enter(session: Session, groups: Collection[str]) -> bool:
    """Puts the transaction behind the lasting views, if the store has restrictions. Returns False if it lacks them."""
    if session.unsent and not ReadersQueries(session.begin_with).has_restrictions():
        return True
    named, path = json.dumps({"groups": sorted(groups)}), f"{_SCHEMA}, {_OWNERS_PATH}"
    version, known = (last := _last_admitted(named))[0]
    state = session.readers.enter(groups=named, path=path, stamp=f"{_SCHEMA}.{_stamp()}", version=version, known=known)
    last[0] = state.version, state.admitted
    session.groups = frozenset(groups) if state.is_restricted else None
    return state.has_views or not state.is_restricted


def enter_temporary_views(session: Session) -> None:
    """Call it after `enter`. Unless the transaction is rolled back, it must `leave` them."""
    session.readers.set_search_path(path=_OWNERS_PATH)
    tables = set(session.store.tables())
    earlier = [view for views in session.readers.views_in(schema=_TEMPORARY) for view in views if view in tables]
    session.temporary_views = _create(session, _TEMPORARY, earlier if session.as_of else ())
    session.readers.set_search_path(path=f"{_TEMPORARY}, {_OWNERS_PATH}")


def leave(session: Session) -> None:
    _drop(session, _TEMPORARY, session.temporary_views)
    session.readers.set_search_path(path=_OWNERS_PATH)
    session.groups, session.temporary_views = None, []


@contextmanager
def as_owner(session: Session) -> Iterator[None]:
    """Takes a reviewer's transaction out from behind the views, to write a verdict and settle the whole store."""
    if (groups := session.groups) is None:
        yield
        return
    leave(session)
    yield
    if not enter(session, groups):
        enter_temporary_views(session)
