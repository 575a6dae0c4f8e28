"""Brings a database's schema to the format that this release writes."""

from riverbank.errors import StoreError
from riverbank.model.transitions import EDGES
from riverbank.resources import SQL
from riverbank.store.session import Session

_MIGRATIONS = sorted((SQL / "migrations").glob("*.sql"))
FORMAT = len(_MIGRATIONS)


def stored_format(session: Session) -> int:
    """0 where there is no store yet."""
    state = session.rows("server_state")[0]
    if state.version < 150000:
        raise StoreError(f"riverbank needs PostgreSQL 15 or later, and this server is {state.version // 10000}.")
    if state.encoding != "UTF8":
        raise StoreError(f"The database's encoding is {state.encoding}. Use one made with `createdb -E UTF8`.")
    found: int = session.column("stored_format")[0] if state.has_store else 0
    if found > FORMAT:
        raise StoreError(f"The store has format {found}, and this riverbank reads up to {FORMAT}. Upgrade riverbank.")
    return found


def drop_objects(session: Session, prefix: str) -> None:
    """The schema itself stays, as the role may have no right to make it again."""
    for statement in session.column("objects_to_drop", prefix=prefix):
        session.connection.execute(statement.encode())


def migrate(session: Session, wanted: int | None = None) -> None:
    done, wanted = stored_format(session), wanted or FORMAT
    if done == 0:
        # CREATE SCHEMA IF NOT EXISTS needs a privilege that the owner of a ready-made schema may lack.
        if not session.rows("server_state")[0].has_schema:
            session.rows("create_schema")
        session.rows("create_migration_table")
    earlier = set(session.column("tables"))
    for number, path in enumerate(_MIGRATIONS[done:wanted], done + 1):
        session.connection.execute(path.read_bytes())
        session.rows("record_migration", number=number)
    if 0 < done < wanted:
        for grant in session.column("grants_to_extend", tables=set(session.column("tables")) - earlier):
            session.connection.execute(grant.encode())
    if done < wanted == FORMAT:
        session.rows("clear_legal_transitions")
        session.insert("legal_transition", list(EDGES))
