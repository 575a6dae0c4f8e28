"""Brings a database's schema to the format that this release writes."""

from riverbank.errors import StoreError
from riverbank.model.transitions import EDGES
from riverbank.resources import SQL
from riverbank.store.reader_views import drop_lasting_views
from riverbank.store.session import Session

_MIGRATIONS = sorted((SQL / "migrations").glob("*.sql"))
FORMAT = len(_MIGRATIONS)


def stored_format(session: Session) -> int:
    """Returns the store's format number, or 0 if there is no store yet. Raises if it or the server is unsupported."""
    state = session.store.server_state()
    if state.version < 150000:
        raise StoreError(f"riverbank needs PostgreSQL 15 or later, and this server is {state.version // 10000}.")
    if state.encoding != "UTF8":
        raise StoreError(f"The database's encoding is {state.encoding}. Use one made with `createdb -E UTF8`.")
    found: int = session.store.stored_format() if state.has_store else 0
    if found > FORMAT:
        raise StoreError(f"The store has format {found}, and this riverbank reads up to {FORMAT}. Upgrade riverbank.")
    return found


def drop_objects(session: Session, prefix: str) -> None:
    """Drops objects whose names start with `prefix`. The schema stays, as the role may not be able to recreate it."""
    if not prefix:
        drop_lasting_views(session)
    for statement in session.store.objects_to_drop(prefix=prefix):
        session.connection.execute(statement.encode())


def migrate(session: Session, wanted: int | None = None) -> None:
    done, wanted = stored_format(session), wanted or FORMAT
    if done == 0:
        # CREATE SCHEMA IF NOT EXISTS needs a privilege that the owner of a ready-made schema may lack.
        if not session.store.server_state().has_schema:
            session.store.create_schema()
        session.store.create_migration_table()
    if done < wanted:
        drop_lasting_views(session)
    earlier = set(session.store.tables())
    for number, path in enumerate(_MIGRATIONS[done:wanted], done + 1):
        session.connection.execute(path.read_bytes())
        session.store.record_migration(number=number)
    if 0 < done < wanted:
        for grant in session.store.grants_to_extend(tables=set(session.store.tables()) - earlier):
            session.connection.execute(grant.encode())
    if done < wanted == FORMAT:
        session.store.clear_legal_transitions()
        session.insert("legal_transition", list(EDGES))
