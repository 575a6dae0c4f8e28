"""Asks git which repository a folder is in, which of its files count, and when and by whom each was last changed."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from riverbank.errors import SourceError
from riverbank.model.owners import as_owner_text

# The hosts whose URL scheme for a file at a commit is known.
_FILE_PAGES = {"github": "blob", "gitlab": "-/blob", "bitbucket": "src", "codeberg": "src/commit"}
_REMOTE = re.compile(r"(?:(https?)://(?:[^/]*@)?|(?:ssh://)?[^@/]+@)([\w.-]+)(:\d+(?=/))?[:/]([\w./~-]+?)(?:\.git)?/?")
MAILMAP = ".mailmap"
_ORIGINS = ("origin", "upstream")
_DEEPEST_CLONE = 3
_SUBMODULE_MODE = "160000"


class Commit(NamedTuple):
    """Where a shallow clone has cut off a file's history, this is a later commit, with no author or date.

    `author` has the name that .mailmap gives, written as an owner.
    """

    id: str
    url: str | None
    author: str | None
    date: str | None


def top_of(folder: Path) -> Path | None:
    """The nearest folder at or above this one that has a .git, whether or not git can read it."""
    return next((above for above in (folder, *folder.parents) if os.path.lexists(above / ".git")), None)


def repository_of(folder: Path) -> "Repository | None":
    """None if git is not installed, or the .git is no repository. Raises if git refuses to read it."""
    top = top_of(folder)
    if top is None or not shutil.which("git"):
        return None
    result = _run(top, "rev-parse", "--git-dir")
    if result.returncode == 0:
        return Repository(top)
    if b"not a git repository" in result.stderr or b"invalid gitfile" in result.stderr:
        return None
    raise _refusal(top, result)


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

    def continues(self, commit: str) -> bool:
        """Whether the commit is in the history of what is checked out. A shallow clone knows only the parents."""
        if self._is_shallow and f"\nparent {commit}\n" in _git(self.top, "cat-file", "commit", "HEAD"):
            return True
        return _git(self.top, "merge-base", "--end-of-options", commit, "HEAD").strip() == commit

    def is_behind(self, commit: str, made_at: datetime | None) -> bool:
        """Whether what is checked out lacks the commit. A shallow clone may only be able to compare times."""
        if self.head is None or commit == self.head[0] or self.continues(commit):
            return False
        return not self._is_shallow or (made_at is not None and self.head[1] < made_at)

    def tracks(self, path: Path) -> bool:
        return bool(self._list(self.top, "--", os.fspath(path)))

    def ignores(self, path: Path) -> bool:
        """A tracked file is never ignored, and nor is a folder that has one."""
        name = f"./{path.relative_to(self.top)}"
        return path != self.top and _run(self.top, "--no-literal-pathspecs", "check-ignore", "-q", name).returncode == 0

    def recodes(self, path: Path) -> bool:
        """Whether git keeps the file as UTF-8, and checks it out in another encoding."""
        found = _git(self.top, "check-attr", "-z", "working-tree-encoding", "--", os.fspath(path)).split("\0")
        return len(found) > 2 and found[2] not in ("unspecified", "unset", "")

    @property
    def object_format(self) -> str:
        return _git(self.top, "config", "extensions.objectFormat").strip() or "sha1"

    def ignored_under(self, folder: Path) -> list[Path]:
        """A folder stands for all that is in it."""
        return [
            folder / name for name in self._list(folder, "--others", "--ignored", "--exclude-standard", "--directory")
        ]

    def has_not_checked_out(self, path: Path) -> bool:
        """Whether the path is in a submodule that is not initialised, or a sparse checkout leaves it out."""
        return not self._absent.isdisjoint((path, *path.parents))

    @cached_property
    def _absent(self) -> set[Path]:
        absent = set()
        for entry in self._list(self.top, "-t", "--stage"):
            details, _, name = entry.partition("\t")
            tag, mode, *_ = details.split()
            needed = self.top / name / ".git" if mode == _SUBMODULE_MODE else self.top / name if tag == "S" else None
            if needed and not os.path.lexists(needed):
                absent.add(self.top / name)
        return absent

    def _list(self, folder: Path, *options: str) -> list[str]:
        result = _run(folder, "ls-files", "-z", *options)
        if result.returncode:
            raise _refusal(self.top, result)
        return os.fsdecode(result.stdout).split("\0")[:-1]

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
        line, _, person = header.partition("\n")
        author = as_owner_text([person])
        commit, day, *parents = line.split()
        for name in names.removeprefix("\n").split("\0"):
            if file := wanted.pop(name, None):
                url = f"{site}/{commit}/{quote(os.fsencode(name))}" if site else None
                commits[file] = Commit(commit, url, *((author, day) if parents or not is_shallow else (None, None)))
    return commits


def _git(top: Path, *arguments: str) -> str:
    """Returns "" if git fails, as it does when it is asked about a commit or a setting that is not there."""
    if not shutil.which("git"):
        return ""
    result = _run(top, *arguments)
    return os.fsdecode(result.stdout) if result.returncode == 0 else ""


def _run(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    command = ["git", "--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false", *arguments]
    environment = {key: value for key, value in os.environ.items() if key not in ("GIT_DIR", "GIT_INDEX_FILE")}
    environment["GIT_ALLOW_PROTOCOL"] = ""  # or a partial clone would fetch a commit that it is asked about
    environment["GIT_CEILING_DIRECTORIES"] = os.fspath((top_of(folder) or folder).parent)
    environment["LC_ALL"] = "C"  # its errors are matched in English
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, stdin=subprocess.DEVNULL, check=False
    )


def _refusal(top: Path, result: subprocess.CompletedProcess[bytes]) -> SourceError:
    said = os.fsdecode(result.stderr)
    if "safe.directory" in said:
        return SourceError(
            f"git refuses to read the repository in {top}, as another user owns it. If you trust it, run: "
            f"git config --global --add safe.directory {shlex.quote(os.fspath(top))}"
        )
    return SourceError(f"git can't read the repository in {top}: {' '.join(said.split())[:300]}")


def _site(remote: str) -> str | None:
    """Builds the base URL of the remote's file pages, without any credentials."""
    found = _REMOTE.fullmatch(remote)
    if found is None:
        return None
    scheme, host, port, project = found.groups()
    page = next((page for name, page in _FILE_PAGES.items() if name in host.split(".")), None)
    return f"{scheme or 'https'}://{host}{(scheme and port) or ''}/{project}/{page}" if page else None
