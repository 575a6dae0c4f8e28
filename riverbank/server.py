"""A store's PostgreSQL server, for callers that must not open the store. `db` is as for `riverbank.connect`."""

from contextlib import closing
from dataclasses import dataclass

from riverbank.defaults import PathLike
from riverbank.errors import UsageError
from riverbank.results.base import Value
from riverbank.store.address import Address
from riverbank.store.database import Database

__all__ = ["ServerStatus", "server_status", "server_url", "stop_server"]


@dataclass(frozen=True)
class ServerStatus(Value):
    store: str
    private: bool
    exists: bool
    running: bool
    version: int | None


def server_status(db: PathLike | None = None) -> ServerStatus:
    address = Address(db)
    if cluster := address.cluster:
        version = cluster.version() if cluster.exists() else None
        return ServerStatus(address.shown, True, cluster.exists(), cluster.url() is not None, version)
    with address.connect() as connection:
        return ServerStatus(address.shown, False, True, True, connection.info.server_version // 10000)


def server_url(db: PathLike | None = None) -> str:
    """Starts a private server that is not running."""
    address = Address(db)
    if address.cluster is None:
        return address.url
    with closing(Database(address)) as database:
        return database.url


def stop_server(db: PathLike | None = None) -> bool:
    """Returns whether it was running."""
    address = Address(db)
    if address.cluster is None:
        raise UsageError(f"{address.shown} is not a private server, so it is not riverbank's to stop.")
    return address.cluster.stop()
