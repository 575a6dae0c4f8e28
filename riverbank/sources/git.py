"""Asks git which repository a folder is in, and when and by whom each file was last changed."""

import os
import re
import shutil
import subprocess
from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

# The hosts whose URL scheme for a file at a commit is known.
_FILE_PAGES = {"github": "blob", "gitlab": "-/blob", "bitbucket": "src", "codeberg": "src/commit"}
_REMOTE = re.compile(r"(?:(https?)://(?:[^/]*@)?|(?:ssh://)?[^@/]+@)([\w.-]+)(:\d+(?=/))?[:/]([\w./~-]+?)(?:\.git)?/?")
_ORIGINS = ("origin", "upstream")
_DEEPEST_CLONE = 3


class Commit(NamedTuple):
    """Where a shallow clone has cut off a file's history, this is a later commit, with no author or date."""

    id: str
    url: str | None
    author: str | None
    date: str | None


def top_of(folder: Path) -> Path | None:
    """The top folder of the working tree that the folder is in."""
    top = next((one for one in (folder, *folder.parents) if os.path.lexists(one / ".git")), None)
    return top if top and shutil.which("git") else None


class Repository:
    def __init__(self, top: Path, depth: int = 0) -> None:
        self.top, self._depth = top, depth

    @cached_property
    def marks(self) -> set[str]:
        """What its clones have in common: its first commits, and its remotes as `host/path`, with no credentials."""
        marks = set(() if self._is_shallow else _git(self.top, "rev-list", "--max-parents=0", "HEAD").split())
        for remote in filter(None, (_git(self.top, "config", f"remote.{name}.url").strip() for name in _ORIGINS)):
            if found := _REMOTE.fullmatch(remote):
                marks.add(f"{found[2]}/{found[4].strip('/')}".lower())
            elif (origin := self.top / unquote(remote.removeprefix("file://"))).is_dir():
                marks |= Repository(origin, self._depth + 1).marks if self._depth < _DEEPEST_CLONE else set()
        return marks or {commit for commit, _ in filter(None, [self.head])}

    @property
    def name(self) -> str:
        return min(_names(self.marks), default=self.top.name)

    @cached_property
    def head(self) -> tuple[str, datetime] | None:
        """The commit that is checked out, and its time."""
        commit, _, time = _git(self.top, "log", "-1", "--no-show-signature", "--format=%H %ct").partition(" ")
        return (commit, datetime.fromtimestamp(int(time), UTC)) if commit else None

    def has(self, commit: str) -> bool:
        return _git(self.top, "cat-file", "-t", "--end-of-options", commit).strip() == "commit"

    def is_behind(self, commit: str, made_at: datetime | None) -> bool:
        """Whether what is checked out lacks the commit. A shallow clone may only be able to compare times."""
        if self.head is None or commit == self.head[0]:
            return False
        if _git(self.top, "merge-base", "--end-of-options", commit, "HEAD").strip() == commit:
            return False
        return not self._is_shallow or (made_at is not None and self.head[1] < made_at)

    @cached_property
    def _is_shallow(self) -> bool:
        return _is_shallow(self.top)


def have_other_names(marks: Iterable[str], others: Iterable[str]) -> bool:
    """Two projects that were started from one repository share its first commit. A fork also keeps the name."""
    ours, theirs = _names(marks), _names(others)
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _names(marks: Iterable[str]) -> set[str]:
    return {mark.rpartition("/")[2] for mark in marks if "/" in mark}


def _is_shallow(top: Path) -> bool:
    return _git(top, "rev-parse", "--is-shallow-repository").strip() == "true"


def last_commits(folder: Path, files: Collection[Path]) -> dict[Path, Commit]:
    """Omits files that are untracked or have uncommitted changes."""
    top = top_of(folder)
    if top is None or not files:
        return {}
    scope = os.fspath(next(iter(files)) if len(files) == 1 else folder)
    changed = set(
        _git(top, "diff", "--name-only", "--no-renames", "--no-ext-diff", "-z", "HEAD", "--", scope).split("\0")
    )
    wanted = {name: file for file in files if (name := file.relative_to(top).as_posix()) not in changed}
    is_shallow = _is_shallow(top)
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
            if file := wanted.pop(name, None):
                url = f"{site}/{commit}/{quote(os.fsencode(name))}" if site else None
                commits[file] = Commit(commit, url, *((author, day) if parents or not is_shallow else (None, None)))
    return commits


def _git(top: Path, *arguments: str) -> str:
    """Returns "" if git fails, as it does in a repository that has no commit or that it refuses to read."""
    command = ["git", "--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false", *arguments]
    environment = {key: value for key, value in os.environ.items() if key not in ("GIT_DIR", "GIT_INDEX_FILE")}
    environment["GIT_ALLOW_PROTOCOL"] = ""  # or a partial clone would fetch a commit that it is asked about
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
