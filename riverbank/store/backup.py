"""Backs up and restores a store as one gzip file: a format line, then pg_dump's plain data.

Restoring creates the tables with our own migrations, and copies the rows in. It runs no SQL from the file, and needs no
client program of any particular version.
"""

import gzip
import os
import re
import shutil
import subprocess
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from psycopg import sql
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from riverbank.errors import StoreError, UsageError
from riverbank.store import migrations
from riverbank.store.cluster.programs import find_dumper
from riverbank.store.database import Database
from riverbank.store.session import Session

_HEADER = re.compile(rb"-- riverbank backup, store format (\d{1,6})\n")
_END = b"-- End of the riverbank backup\n"
_COPY = re.compile(rb'COPY riverbank\."?(\w+)"? \(([\w", ]+)\) FROM stdin;\n')
_SEQUENCE = re.compile(rb"SELECT pg_catalog\.setval\('(riverbank\.\w+)', (\d+), (true|false)\);\n")
_OF_THE_QUEUE = ("procrastinate_*", "job_report", "queued_profile", "running_compile")


def write_backup(database: Database, output: IO[bytes]) -> None:
    """Writes a consistent snapshot of the store, even while others are writing to it."""
    if database.shares_sessions():
        raise StoreError(
            f"{database.address.shown} is a pooler in transaction mode, and pg_dump needs a session of its own. "
            "Give --db the database's direct address, or that of a pooler in session mode."
        )
    with database.read() as session:
        program = find_dumper(session.connection.info.server_version // 10000)
    settings = {key: str(value) for key, value in conninfo_to_dict(database.url).items()}
    # Pass the password in the environment, because anyone on the machine can read a command's arguments.
    secret = {"PGPASSWORD": settings.pop("password")} if "password" in settings else {}
    options = ["--data-only", "--schema=riverbank", "--encoding=UTF8", "--no-password"]
    options += [f"--exclude-table=riverbank.{name}" for name in _OF_THE_QUEUE]
    command = [str(program), *options, f"--dbname={make_conninfo(**settings)}"]
    with gzip.GzipFile("", "wb", 3, output) as packed, tempfile.TemporaryFile() as said:
        packed.write(f"-- riverbank backup, store format {migrations.FORMAT}\n".encode())
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=said, env=os.environ | secret) as dumping:
            assert dumping.stdout
            shutil.copyfileobj(dumping.stdout, packed)
        if dumping.returncode:
            said.seek(0)
            raise StoreError(f"The backup failed: {' '.join(said.read().decode(errors='replace').split())[:500]}")
        packed.write(_END)


def refuse_to_replace(path: Path) -> None:
    """Raises if the path is a non-empty file other than an earlier backup."""
    with suppress(OSError, EOFError, zlib.error):
        if not path.is_file() or not path.stat().st_size:
            return
        with gzip.open(path) as lines:
            if _HEADER.fullmatch(lines.readline(100)):
                return
    raise UsageError(f"{path} is there already, and is not a backup. Choose another name.")


def restore(database: Database, path: Path, *, replace: bool) -> None:
    """Restores a backup in one transaction."""
    try:
        with gzip.open(path) as lines:
            header = _HEADER.fullmatch(lines.readline(100))
            if not header:
                raise gzip.BadGzipFile
            if (found := int(header[1])) > migrations.FORMAT:
                raise StoreError(
                    f"{path} has store format {found}, and this riverbank reads up to {migrations.FORMAT}. "
                    "Upgrade riverbank."
                )
            with database.write() as session:
                if not replace and session.store.holds_anything():
                    raise UsageError(f"{database.address.shown} is not empty. Give another --db, or --replace.")
                migrations.drop_objects(session, "")
                migrations.migrate(session, found)
                _load(session, iter(lines))
                migrations.migrate(session)
                session.store.analyze()
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise UsageError(f"{path} is not a whole backup by `riverbank backup`. Nothing was changed.") from None
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror or error}.") from None
    finally:
        database.drop_idle_connections()  # they cache query plans for the dropped tables


def _load(session: Session, lines: Iterator[bytes]) -> None:
    """Copies the rows in, with triggers off because they would apply each transition again.

    pg_dump writes each table after those that it references, so foreign keys hold.
    """
    tables = [sql.Identifier(name) for name in session.store.tables()]
    execute = session.connection.execute
    for table in tables:
        execute(sql.SQL("ALTER TABLE {} DISABLE TRIGGER USER").format(table))
    execute(sql.SQL("TRUNCATE {}").format(sql.SQL(", ").join(tables)))
    line = b""
    for line in lines:
        if found := _COPY.fullmatch(line):
            columns = sql.SQL(", ").join(map(sql.Identifier, re.findall(r"\w+", found[2].decode())))
            statement = sql.SQL("COPY {} ({}) FROM STDIN").format(
                sql.Identifier("riverbank", found[1].decode()), columns
            )
            with session.connection.cursor().copy(statement) as stream:
                for block in _blocks(lines):
                    stream.write(block)
        elif found := _SEQUENCE.fullmatch(line):
            session.store.set_sequence(name=found[1].decode(), value=int(found[2]), called=found[3] == b"true")
    if line != _END:
        raise EOFError
    for table in tables:
        execute(sql.SQL("ALTER TABLE {} ENABLE TRIGGER USER").format(table))


def _blocks(lines: Iterator[bytes]) -> Iterator[bytearray]:
    """Yields one table's COPY data in blocks."""
    block = bytearray()
    for line in lines:
        if line == b"\\.\n":
            yield block
            return
        block += line
        if len(block) > 1 << 16:
            yield block
            block = bytearray()
    raise EOFError
