"""Parses a store's address, and connects to it."""

import os
import re
from contextlib import closing
from pathlib import Path
from typing import Any, cast
from urllib.parse import quote, urlencode

import psycopg
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from riverbank.defaults import PathLike
from riverbank.errors import StoreError
from riverbank.store.cluster.server import DEFAULT_FOLDER, Cluster

_URL = re.compile(r"postgres(?:ql)?://")
_NOT_A_FOLDER = re.compile(r"[a-z][\w+.-]*:/|(?:postgres(?:ql)?|jdbc):|.*\b(?:host|dbname|password)=", re.IGNORECASE)
_PASSWORD = re.compile(r"(://[^:/@]*:).*(?=@)|(password=)[^&\s]*", re.IGNORECASE)


class Address:
    """Where a store is: a server's URL, the folder of a private cluster, or a caller's Engine."""

    def __init__(self, given: PathLike | Engine | None = None) -> None:
        self.engine = given if isinstance(given, Engine) else None
        given = _url_of(given) if isinstance(given, Engine) else given
        text = os.fspath(os.environ.get("RIVERBANK_DB", DEFAULT_FOLDER) if given is None else given)
        if not text.strip():  # as in a CI job that is not given its secrets
            raise StoreError(
                f"{'RIVERBANK_DB' if given is None else '--db'} is empty. Give it the store's URL or folder, or leave "
                f"it out to use {DEFAULT_FOLDER}."
            )
        self.shown = _without_password(text)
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
            raise _unreachable(self.shown, error, "--db or RIVERBANK_DB") from None


def _url_of(engine: Engine) -> str:
    """Builds a URL for other processes from a live connection, as an Engine may not connect by its own URL."""
    if (engine.name, engine.driver, engine.dialect.is_async) != ("postgresql", "psycopg", False):
        raise StoreError(
            f"riverbank needs a synchronous Engine for postgresql+psycopg://, and not for {engine.url.drivername}://. "
            "Make one, or give a postgresql:// URL."
        )
    try:
        with closing(engine.raw_connection()) as pooled:
            info = cast(psycopg.Connection[Any], pooled.driver_connection).info
            if info.encoding != "utf-8":
                raise StoreError(f"The Engine's client encoding is {info.encoding}. Set its client_encoding to utf8.")
            options = info.get_parameters() | ({"password": info.password} if info.password else {})
    except (psycopg.Error, SQLAlchemyError) as error:
        raise _unreachable(_without_password(str(engine.url)), error, "the Engine") from None
    if options.get("sslcertmode") == "allow":  # libpq's default, which a pg_dump from before 16 would refuse
        del options["sslcertmode"]
    return f"postgresql:///?{urlencode(options, quote_via=quote)}"


def _without_password(url: str) -> str:
    return _PASSWORD.sub(lambda found: f"{found[1] or found[2]}***", url)


def _unreachable(shown: str, error: Exception, to_check: str) -> StoreError:
    cause = str(error).removeprefix("connection failed: ").partition("\n")[0]
    return StoreError(f"Can't connect to {shown}: {cause}. Check {to_check}.")
