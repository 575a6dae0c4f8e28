"""Parses a store's address, and connects to it."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from riverbank.defaults import PathLike
from riverbank.errors import StoreError
from riverbank.store.cluster.server import DEFAULT_FOLDER, Cluster
from riverbank.store.connection_errors import unreachable, without_password

if TYPE_CHECKING:
    from sqlalchemy import Engine

_URL = re.compile(r"postgres(?:ql)?://")
_NOT_A_FOLDER = re.compile(r"[a-z][\w+.-]*:/|(?:postgres(?:ql)?|jdbc):|.*\b(?:host|dbname|password)=", re.IGNORECASE)


class Address:
    """Where a store is: a server's URL, the folder of a private cluster, or a caller's Engine."""

    def __init__(self, given: "PathLike | Engine | None" = None) -> None:
        self.engine = None
        if given is not None and not isinstance(given, str | os.PathLike):
            from riverbank.store.callers_engine import CallersEngine

            self.engine = CallersEngine(given)
            given = self.engine.url
        text = os.fspath(os.environ.get("RIVERBANK_DB", DEFAULT_FOLDER) if given is None else given)
        if not text.strip():  # as in a CI job that is not given its secrets
            raise StoreError(
                f"{'RIVERBANK_DB' if given is None else '--db'} is empty. Give it the store's URL or folder, or leave "
                f"it out to use {DEFAULT_FOLDER}."
            )
        self.shown = without_password(text)
        self.url = text if _URL.match(text) else ""
        if not self.url and _NOT_A_FOLDER.match(text):
            raise StoreError(f"--db takes a postgresql:// URL or a folder, and {self.shown} is neither.")
        self.cluster = None if self.url else Cluster(Path(os.path.expanduser(text)))  # noqa: PTH111
        try:
            self._options = conninfo_to_dict(self.url)
            # An @ in a password ends it early, and the rest would show in a message about the host.
            if "@" in str(self._options.get("host", ""))[1:]:
                raise ValueError
        except (psycopg.Error, ValueError) as error:
            unknown = re.search(r'query parameter: "(\w+)"', str(error))
            if unknown and f"{unknown[1]}=" in self.shown:
                raise StoreError(
                    f"{self.shown} has the parameter `{unknown[1]}`, which PostgreSQL's client library doesn't know. "
                    f"Remove it{': riverbank detects a pooler by itself' * (unknown[1] == 'pgbouncer')}."
                ) from None
            raise StoreError(
                f"{self.shown} is not a valid URL. Write postgresql://user:password@host:port/database, "
                "with any @, / or % in the password percent-encoded."
            ) from None

    def connect(self) -> psycopg.Connection[Any]:
        if self.cluster:
            return self.cluster.connect()
        patient = "connect_timeout" in self._options or "PGCONNECT_TIMEOUT" in os.environ
        options: dict[str, Any] = {} if patient else {"connect_timeout": 10}
        try:
            return psycopg.connect(self.url, autocommit=True, client_encoding="utf8", prepare_threshold=None, **options)
        except (psycopg.Error, ValueError) as error:
            raise unreachable(self.shown, error, "--db or RIVERBANK_DB") from None
