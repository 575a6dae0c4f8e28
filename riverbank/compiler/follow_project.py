"""Keeps a private store in step with the project that it is in."""

from riverbank.compiler.forget import write_forgotten
from riverbank.compiler.locations import as_text
from riverbank.compiler.moves import moved_with_home
from riverbank.store.database import Database


def follow_project(database: Database) -> None:
    """Updates source locations if the folder that holds the store has been moved or copied."""
    if not database.address.cluster:
        return
    home = as_text(database.address.cluster.folder.resolve().parent)
    with database.read() as session:
        if session.sources.home() == [home]:
            return
    with database.write() as session:
        for old in session.sources.home():
            ids = {row.location: row.id for row in session.sources.all_sources()}
            session.sources.relocate_sources([(ids[one], new) for one, new in moved_with_home(ids, old, home).items()])
            forgotten = session.forget.forgotten()
            moved = moved_with_home((row.location for row in forgotten), old, home)
            write_forgotten(
                session, [row._replace(location=moved.get(row.location, row.location)) for row in forgotten]
            )
            for row in session.collections.collections():
                root = home if row.root == old else moved_with_home([row.root], old, home).get(row.root, row.root)
                session.collections.set_collection(**row._replace(root=root)._asdict())
        session.sources.set_home(home=home)
