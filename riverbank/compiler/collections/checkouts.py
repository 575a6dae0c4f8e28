"""Finds which collection a folder on this disk is a copy of, and maps that collection's sources to it."""

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from os.path import commonpath
from pathlib import Path

from riverbank.compiler.locations import as_text, documents_root, is_a_document, is_under, source_id
from riverbank.compiler.named_sources import Placed
from riverbank.errors import SourceError, UsageError
from riverbank.sources.folders import exists, is_folder
from riverbank.sources.git import Repository, have_other_names, repository_of, top_of
from riverbank.store.queries.collections import CollectionRow
from riverbank.store.queries.sources import KnownSource
from riverbank.store.session import Session
from riverbank.store.term_ids import storable


@dataclass
class Checkout:
    """A collection as it is on this disk. `stored` is None until its first compile, and `name` unless one is given.

    `adopted` has the place in it of each source that was compiled from another clone before there was a collection.
    """

    root: str
    repository: Repository | None
    name: str | None
    stored: CollectionRow | None = None
    adopted: dict[str, str] = field(default_factory=dict)

    def member(self, location: str) -> str:
        return posixpath.relpath(location, self.root)

    def location(self, member: str) -> str:
        return posixpath.normpath(posixpath.join(self.root, member))

    @property
    def renaming(self) -> str | None:
        """Says so if the repository is taken for a stored one, though its remote has another name."""
        stored, repository = self.stored, self.repository
        if self.name or not (stored and repository and have_other_names(repository.marks, stored.marks)):
            return None
        return (
            f"`{repository.name}` continues the history of `{stored.name}`, and is taken for that repository, renamed. "
            "If they are two projects, stop, and compile each with a --name of its own."
        )

    @property
    def lag(self) -> str | None:
        """Says so if the store was last compiled from a commit that this checkout doesn't have."""
        stored, repository = self.stored, self.repository
        if not (stored and stored.head and repository and repository.is_behind(stored.head, stored.head_at)):
            return None
        return (
            f"The store has `{stored.name}` as of commit {stored.head[:10]}, and the checkout in {self.root} lacks "
            "that commit, so its files may be older. Pull or merge first."
        )


class Checkouts:
    """The checkouts that some paths are in. `left_out` has the paths that are in a second copy of one collection."""

    def __init__(self, session: Session, roots: Sequence[Path], name: str | None = None) -> None:
        self._stored = session.collections.collections()
        self.of: dict[Path, Checkout] = {}
        self.left_out: dict[Path, Checkout] = {}
        folders = {root: root if is_folder(root) else root.parent for root in roots}
        tops = {root: top_of(folder) for root, folder in folders.items()}
        if name is not None and (name := checked_name(name)) and len(set(tops.values())) > 1:
            raise UsageError("--name names one collection, and these paths are in different repositories.")
        for top in dict.fromkeys(tops.values()):
            own = [root for root in roots if tops[root] == top]
            repository = repository_of(top) if top else None
            if top and not (repository or name) and any(row.marks for row in self._stored):
                raise SourceError(
                    f"{top} may be a clone of a repository in the store, but git is not installed, or can't open its "
                    ".git. Mend that, or say which collection it is with --name."
                )
            if repository and (repository.marks or name):
                self._add(own, self._of_repository(session, repository, name))
            elif name:
                self._add(own, self._of_name(session, Path(commonpath([folders[root] for root in own])), name))
            else:
                for root in own:
                    if row := self._around(as_text(root)):
                        self._add([root], Checkout(row.root, None, None, row))

    def add_documents(self, name: str) -> Checkout:
        """Adds a collection of documents that are not files. Its root has the name that it was first given."""
        name = checked_name(name)
        if stored := self._named(name, of_documents=True):
            root = stored.root
        elif "/" in name or not name.strip("."):
            raise UsageError(f"`{name}` can't name documents, as their paths start with it. Give a name like `wiki`.")
        else:
            root = free_name([row._replace(name=row.root) for row in self._stored], documents_root(name))
        self.of[Path(root)] = Checkout(root, None, name, stored)
        return self.of[Path(root)]

    @property
    def all(self) -> list[Checkout]:
        return list({one.root: one for one in self.of.values()}.values())

    def holding(self, location: str) -> Checkout | None:
        roots = (root for root in self.of if is_under(location, as_text(root)))
        return self.of.get(max(roots, key=lambda root: len(root.parts), default=Path()))

    def known(self, session: Session, prefix: str) -> list[KnownSource]:
        """The stored sources whose location on this disk starts with `prefix`."""
        wanted = {
            one.stored.id: prefix.removeprefix(one.root).lstrip("/") if is_under(prefix, one.root) else ""
            for one in self.all
            if one.stored
        }
        anywhere = any(one.adopted for one in self.all)
        rows = session.sources.known_sources(
            prefix="" if anywhere else prefix, collections=list(wanted), members=list(wanted.values())
        )
        return [row for row in self.local(rows) if row.location.startswith(prefix)]

    def local(self, rows: Iterable[Placed]) -> list[Placed]:
        """Gives each source the location that it has on this disk, if it is in one of these collections."""
        by_id = {one.stored.id: one for one in self.all if one.stored}
        adopted = {old: one.location(member) for one in self.all for old, member in one.adopted.items()}
        # A CI job may check out one repository where another was.
        roots = {one.root for one in self.all}
        evicted = {row.id for row in self._stored if row.root in roots and row.id not in by_id}

        def location(row: Placed) -> str:
            if row.collection in by_id and row.member:
                return by_id[row.collection].location(row.member)
            if row.collection in evicted:
                return f"collection {row.collection}/{row.member}"
            return adopted.get(row.location, row.location)

        return [row._replace(location=location(row)) for row in rows]

    def is_foreign(self, row: KnownSource) -> bool:
        """Whether a source is another collection's, so that no file here can be that one, moved."""
        own = {one.stored.id for one in self.all if one.stored}
        return (
            (bool(self.of) or is_a_document(row.location)) and row.collection is not None and row.collection not in own
        )

    def placed(self, location: str) -> tuple[int, str] | None:
        """The collection of the file at a location, and its path in that. `save` gives a new collection its id."""
        checkout = self.holding(location) or next((one for one in self.all if is_under(location, one.root)), None)
        return (checkout.stored.id, checkout.member(location)) if checkout and checkout.stored else None

    @property
    def is_saved(self) -> bool:
        return all(one.stored and one.stored == _updated(one, one.stored, changed=False) for one in self.all)

    def save(self, session: Session, *, changed: bool) -> None:
        """Stores each collection as it is now. `changed` says that the store now has this checkout's files."""
        for one in self.all:
            self._stored = session.collections.collections()  # another compile may have added it meanwhile
            current = next((row for row in self._stored if one.stored and row.id == one.stored.id), None)
            current = current or self._match(one.root, one.repository, one.name)
            is_new = current is None
            if current is None:
                name = one.name or free_name(self._stored, (one.repository and one.repository.name) or "documents")
                identifier = session.collections.add_collection(name=name, is_named=False, root=one.root, marks=[])
                current = CollectionRow(identifier, name, False, one.root, [], None, None)
            one.stored = _updated(one, current, changed=changed)
            session.collections.set_collection(**one.stored._asdict())
            if is_new or one.adopted:
                self._adopt(session, one, one.stored.id)

    def _adopt(self, session: Session, checkout: Checkout, identifier: int) -> None:
        members = {
            path: checkout.adopted.get(location) or checkout.member(location)
            for path, location in session.collections.loose_sources()
            if location in checkout.adopted or is_under(location, checkout.root)
        }
        session.collections.enrol([(source_id(path), identifier, member) for path, member in members.items()])

    def _add(self, roots: list[Path], checkout: Checkout) -> None:
        twin = next((one for one in self.all if one.root != checkout.root and _are_one(one, checkout)), None)
        (self.left_out if twin else self.of).update(dict.fromkeys(roots, twin or checkout))

    def _around(self, location: str) -> CollectionRow | None:
        return max(
            (row for row in self._stored if is_under(location, row.root)), key=lambda row: row.root, default=None
        )

    def _named(self, name: str | None, *, of_documents: bool) -> CollectionRow | None:
        row = next((row for row in self._stored if row.name == name), None)
        if row and is_a_document(row.root) != of_documents:
            held = "files" if of_documents else "documents that are not files"
            raise UsageError(f"The collection `{name}` holds {held}. Give these another name.")
        return row

    def _match(self, root: str, repository: Repository | None, name: str | None) -> CollectionRow | None:
        if named := self._named(name, of_documents=is_a_document(root)):
            return named
        marks = repository.marks if repository else set()
        possible = [
            row for row in self._stored if not (name and row.is_named) and not have_other_names(marks, row.marks)
        ]
        found = [row for row in possible if row.root == root or marks.intersection(row.marks)]
        found = found or [row for row in possible if repository and row.head and repository.has(row.head)]
        return min(found, key=lambda row: (row.root != root, row.is_named), default=None)

    def _of_repository(self, session: Session, repository: Repository, name: str | None) -> Checkout:
        checkout = Checkout(as_text(repository.top), repository, name)
        checkout.stored = self._match(checkout.root, repository, name)
        if checkout.stored is None and name is None:
            checkout.stored = next((row for row in self._stored if _is_renamed(session, row, repository)), None)
        if checkout.stored is None:
            top_above, repository_at = cache(top_of), cache(Repository)
            for _, location in session.collections.loose_sources():
                top = top_above(Path(location).parent)
                if top and _are_one(checkout, other := Checkout(as_text(top), repository_at(top), None)):
                    checkout.adopted[location] = other.member(location)
        return checkout

    def _of_name(self, session: Session, folder: Path, name: str) -> Checkout:
        """With no repository to say where the collection starts, it starts where most of its files are found."""
        stored = self._match(as_text(folder), None, name)
        if stored is None:
            return Checkout(as_text(folder), None, name)
        members, ending = session.collections.members_of(id=stored.id), Path(stored.root).parts[1:]
        options = [folder, *folder.parents, *(folder.joinpath(*ending[at:]) for at in range(len(ending)))]
        found = max(options, key=lambda root: sum(exists(root / member) for member in members))
        return Checkout(stored.root if is_under(as_text(folder), stored.root) else as_text(found), None, name, stored)


def _is_renamed(session: Session, row: CollectionRow, repository: Repository) -> bool:
    """A project that was only started from another soon lacks that one's later commits, or replaces its files."""
    if not (row.head and repository.continues(row.head)):
        return False
    members = [repository.top / member for member in session.collections.members_of(id=row.id)]
    return 2 * sum(exists(file) or repository.has_not_checked_out(file) for file in members) > len(members)


def _are_one(one: Checkout, other: Checkout) -> bool:
    if one.stored and other.stored:
        return one.stored.id == other.stored.id
    ours, theirs = (each.repository.marks if each.repository else set() for each in (one, other))
    return bool(ours & theirs) and not have_other_names(ours, theirs)


def _updated(checkout: Checkout, row: CollectionRow, *, changed: bool) -> CollectionRow:
    """Only a compile that changes something moves the collection to another folder or an older commit."""
    row = row._replace(name=checkout.name or row.name, is_named=row.is_named or checkout.name is not None)
    row = row._replace(root=checkout.root) if changed else row
    if repository := checkout.repository:
        row = row._replace(marks=sorted(repository.marks.union(row.marks)))
        if repository.head and (changed or not checkout.lag):
            row = row._replace(head=repository.head[0], head_at=repository.head[1])
    return row


def checked_name(name: str) -> str:
    if not isinstance(name, str) or not 0 < len(tidied := storable(" ".join(name.split()))) <= 200:
        raise UsageError("A collection's name is a text of 1 to 200 characters.")
    return tidied


def free_name(stored: Iterable[CollectionRow], wanted: str) -> str:
    taken = {row.name for row in stored}
    names = (storable(wanted), *(f"{storable(wanted)}-{number}" for number in range(2, len(taken) + 3)))
    return next(name for name in names if name not in taken)
