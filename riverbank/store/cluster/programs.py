"""Finds PostgreSQL's programs on this machine, and the user to run the server as."""

import glob
import os
import pwd
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from riverbank.errors import StoreError

OLDEST = 15
_PLACES = (
    "/usr/lib/postgresql/*/bin",
    "/usr/pgsql-*/bin",
    "/opt/homebrew/opt/postgresql*/bin",
    "/usr/local/opt/postgresql*/bin",
    "/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
    "/Applications/Postgres.app/Contents/Versions/*/bin",
    "/usr/local/pgsql/bin",
)
_HOW_TO_INSTALL = (
    "Install it with `apt install postgresql`, `dnf install postgresql-server`, `brew install postgresql@17` or "
    "`conda install -c conda-forge postgresql`, or give --db the postgresql:// URL of a server."
)


@dataclass(frozen=True)
class Account:
    """The user that the server runs as. PostgreSQL refuses to run as root."""

    uid: int
    gid: int

    @classmethod
    def for_server(cls) -> "Account":
        if os.geteuid():
            return cls(os.geteuid(), os.getegid())
        for name in ("postgres", "nobody"):
            try:
                entry = pwd.getpwnam(name)
            except KeyError:
                continue
            return cls(entry.pw_uid, entry.pw_gid)
        raise StoreError("PostgreSQL can't run as root, and there is no user `postgres` or `nobody` to run it as.")

    @property
    def is_another(self) -> bool:
        return self.uid != os.geteuid()

    def run(self, *command: str | Path, **options: Any) -> "subprocess.CompletedProcess[str]":
        """Runs a command without the caller's locale and PG* variables, which would change the server's behaviour."""
        environment = {key: value for key, value in os.environ.items() if not key.startswith(("PG", "LC_", "LANG"))}
        if self.is_another:
            options |= {"user": self.uid, "group": self.gid, "extra_groups": []}
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, **options}
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            cwd="/",
            env={**environment, "LC_ALL": "C"},
            text=True,
            errors="replace",
            check=False,
            **options,
        )


def find_programs(account: Account, major: int | None = None) -> Path:
    """Finds the folder with `initdb` and `postgres`. `major` is the version that an existing cluster needs."""
    unfit = []
    for folder in dict.fromkeys(_folders()):
        if not ((folder / "initdb").is_file() and (folder / "postgres").is_file()):
            continue
        try:
            version = re.search(r"\(PostgreSQL\) (\d+)", account.run(folder / "postgres", "--version").stdout)
        except PermissionError:
            unfit.append(f"the server's user may not run {folder}/postgres")
            continue
        if version and (int(version[1]) == major if major else int(version[1]) >= OLDEST):
            return folder
        unfit.append(f"{folder} has version {version[1]}" if version else f"{folder}/postgres does not run")
    wanted = f"{major}, which wrote this store," if major else f"{OLDEST} or later"
    found = f" ({'; '.join(unfit)})" if unfit else ""
    raise StoreError(f"The server of PostgreSQL {wanted} is not installed{found}. {_HOW_TO_INSTALL}")


def find_dumper(major: int) -> Path:
    """Finds a pg_dump of version `major` or later, because pg_dump refuses a newer server."""
    for program in (*(folder / "pg_dump" for folder in _folders()), Path(shutil.which("pg_dump") or "")):
        if program.is_file() and os.access(program, os.X_OK):
            said = subprocess.run([program, "--version"], capture_output=True, text=True, check=False).stdout
            if (version := re.search(r"\(PostgreSQL\) (\d+)", said)) and int(version[1]) >= major:
                return program
    raise StoreError(
        f"A backup of this server needs pg_dump {major} or later. Install it with "
        f"`apt install postgresql-client-{major}` or `conda install -c conda-forge postgresql`."
    )


def _folders() -> Iterator[Path]:
    if initdb := shutil.which("initdb"):
        yield Path(initdb).resolve().parent
    if pg_config := shutil.which("pg_config"):
        answer = subprocess.run([pg_config, "--bindir"], capture_output=True, text=True, check=False)
        if answer.returncode == 0:
            yield Path(answer.stdout.strip())
    for prefix in (os.environ.get("CONDA_PREFIX"), sys.prefix, sys.base_prefix):
        if prefix:
            yield Path(prefix, "bin")
    for place in _PLACES:
        yield from map(Path, sorted(glob.glob(place), reverse=True))  # noqa: PTH207
