"""Asks git when and by whom each file was last changed, and builds the web URL of that version."""

import os
import re
import shutil
import subprocess
from collections.abc import Collection
from datetime import date
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

# The hosts whose URL scheme for a file at a commit is known.
_FILE_PAGES = {"github": "blob", "gitlab": "-/blob", "bitbucket": "src", "codeberg": "src/commit"}
_REMOTE = re.compile(r"(?:(https?)://(?:[^/]*@)?|(?:ssh://)?[^@/]+@)([\w.-]+)(:\d+(?=/))?[:/]([\w./~-]+?)(?:\.git)?/?")


class Commit(NamedTuple):
    url: str | None
    author: str
    date: date


def last_commits(folder: Path, files: Collection[Path]) -> dict[Path, Commit]:
    """Omits files that are untracked, have uncommitted changes, or whose history a shallow clone cut off."""
    top = next((one for one in (folder, *folder.parents) if os.path.lexists(one / ".git")), None)
    if top is None or not files or not shutil.which("git"):
        return {}
    scope = os.fspath(next(iter(files)) if len(files) == 1 else folder)
    changed = set(
        _git(top, "diff", "--name-only", "--no-renames", "--no-ext-diff", "-z", "HEAD", "--", scope).split("\0")
    )
    wanted = {name: file for file in files if (name := file.relative_to(top).as_posix()) not in changed}
    is_shallow = _git(top, "rev-parse", "--is-shallow-repository").strip() == "true"
    site = _site(_git(top, "config", "--get", "remote.origin.url").strip())
    # An empty field starts each commit, since no file's name is empty.
    shape = "--format=%x00%H %as %P%n%aN"
    log = _git(top, "log", "-z", "--name-only", "--no-renames", "--no-show-signature", shape, "--", scope)
    commits = {}
    for entry in filter(None, log.split("\0\0")):
        header, _, names = entry.lstrip("\0").partition("\0")
        line, _, author = header.partition("\n")
        commit, day, *parents = line.split()
        for name in names.removeprefix("\n").split("\0"):
            if (file := wanted.pop(name, None)) and (parents or not is_shallow):
                url = f"{site}/{commit}/{quote(os.fsencode(name))}" if site else None
                commits[file] = Commit(url, author, date.fromisoformat(day))
    return commits


def _git(top: Path, *arguments: str) -> str:
    """Returns "" if git fails, as it does in a repository that has no commit or that it refuses to read."""
    command = ["git", "--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false", *arguments]
    environment = {key: value for key, value in os.environ.items() if key not in ("GIT_DIR", "GIT_INDEX_FILE")}
    result = subprocess.run(
        command, cwd=top, env=environment, capture_output=True, stdin=subprocess.DEVNULL, check=False
    )
    return os.fsdecode(result.stdout) if result.returncode == 0 else ""


def _site(remote: str) -> str | None:
    """Builds the base URL of the remote's file pages, without any credentials."""
    found = _REMOTE.fullmatch(remote)
    if found is None:
        return None
    scheme, host, port, project = found.groups()
    page = next((page for name, page in _FILE_PAGES.items() if name in host.split(".")), None)
    return f"{scheme or 'https'}://{host}{(scheme and port) or ''}/{project}/{page}" if page else None
