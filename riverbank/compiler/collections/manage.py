"""Lists, renames, merges and removes collections. Sources that are in none are grouped by their compiled folder."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from riverbank.compiler.collections.checkouts import checked_name, free_name
from riverbank.compiler.forget import in_any_clone, write_forgotten
from riverbank.compiler.locations import as_text, is_a_document, is_under, source_id
from riverbank.compiler.readers.write import narrow_readers
from riverbank.compiler.record import Records
from riverbank.compiler.store_sources import replace_sources
from riverbank.errors import NotFoundError, UsageError, nearest
from riverbank.model.audience import EVERYONE
from riverbank.settle.change import Change
from riverbank.store.guards import unrecorded_guards
from riverbank.store.queries.collections import CollectionRow
from riverbank.store.queries.forget import SourceFile
from riverbank.store.queries.sources import ListedSource
from riverbank.store.session import Session
from riverbank.store.source_readers import read_restrictions


class Group(NamedTuple):
    """A collection, or with no `row` the sources of a folder that is none. Such a folder's name is its path."""

    name: str
    root: str
    row: CollectionRow | None
    sources: list[ListedSource]

    def member(self, source: ListedSource | SourceFile) -> str | None:
        if self.row:
            return source.member if source.collection == self.row.id else None
        is_own = source.collection is None and is_under(source.location, self.root)
        return posixpath.relpath(source.location, self.root) if is_own else None


def groups(session: Session) -> list[Group]:
    found = {row.id: Group(row.name, row.root, row, []) for row in session.collections.collections()}
    loose: dict[str, Group] = {}
    for source in sorted(session.sources.all_sources(), key=lambda one: len(_folder(one))):
        if source.collection in found:
            found[source.collection].sources.append(source)
        else:
            root = next((one for one in loose if is_under(source.location, one)), _folder(source))
            loose.setdefault(root, Group(root, root, None, [])).sources.append(source)
    return sorted((one for one in (*found.values(), *loose.values()) if one.sources), key=lambda one: one.name)


def _folder(source: ListedSource) -> str:
    return source.location.removesuffix(source.relative.partition("/")[2]).rstrip("/") or "/"


def find_group(session: Session, argument: str) -> Group:
    known = groups(session)
    place = as_text(Path(argument).resolve()) if argument and "\0" not in argument else None
    for one in (*(one for one in known if one.name == argument), *(one for one in known if one.root == place)):
        return one
    raise NotFoundError(f"There is no collection `{argument}`. {nearest(argument, (one.name for one in known))}")


def rename(session: Session, argument: str, name: str) -> str:
    group, name = find_group(session, argument), checked_name(name)
    if any(row.name == name and row != group.row for row in session.collections.collections()):
        raise UsageError(f"There is already a collection `{name}`. To make the two one, use `sources merge`.")
    session.collections.set_collection(**_collection(session, group)._replace(name=name, is_named=True)._asdict())
    return name


def remove(session: Session, argument: str, actor: str) -> Group:
    """`argument` is a collection, or a folder or a file in one."""
    try:
        group = find_group(session, argument)
    except NotFoundError:
        if not (argument and (sources := in_any_clone(session, argument, session.sources.all_sources()))):
            raise
        group = Group(argument, as_text(Path(argument).resolve()), None, sources)
    _retract(session, [source.id for source in group.sources], actor)
    return group


def merge(session: Session, argument: str, into: str, actor: str) -> str:
    """Of a file that both have, the second one's copy stays. Returns the name of the merged collection."""
    one, target = find_group(session, argument), find_group(session, into)
    if one.name == target.name:
        raise UsageError(f"`{argument}` and `{into}` are already one collection.")
    if documents := next((group for group in (one, target) if is_a_document(group.root)), None):
        raise UsageError(
            f"`{documents.name}` holds documents that are not files, so it can't be merged. Compile them under the "
            "name that is to stay, and remove the other collection."
        )
    ours, theirs = ({group.member(source) or "": source for source in group.sources} for group in (one, target))
    old, new = _offset(ours, theirs)
    twins = {source.id: theirs[own] for member, source in ours.items() if (own := _shifted(member, old, new)) in theirs}
    _share_readers(session, twins, {source.id: source.path for source in (*one.sources, *target.sources)})
    name = target.name if target.row else None
    if one.row and (not target.row or (one.row.marks and not target.row.marks)):
        # Later compiles find their files from the top of the repository, so its layout has to be the one that stays.
        one, target, old, new = target, one, new, old
    row = _collection(session, target)
    _retract(session, list(twins), actor)
    _move(session, one, row, old, new)
    marks = {*row.marks, *(one.row.marks if one.row and old == new else ())}
    session.collections.drop_empty_collections()
    session.collections.set_collection(**row._replace(name=name or row.name, marks=sorted(marks))._asdict())
    return name or row.name


def _share_readers(session: Session, twins: dict[int, ListedSource], paths: dict[int, str]) -> None:
    """The two copies of a file are one source from now on, which has the restrictions of both."""
    lasting = read_restrictions(session).lasting
    pairs = [(kept.id, leaving) for leaving, kept in twins.items() if kept.id in lasting or leaving in lasting]
    session.source_readers.note_renames(pairs)
    limits = {source: lasting.get(twin, EVERYONE) for pair in pairs for source, twin in (pair, pair[::-1])}
    narrow_readers(session, limits, paths)


def _collection(session: Session, group: Group) -> CollectionRow:
    """Makes a collection of a folder that is none."""
    if group.row:
        return group.row
    name = free_name(session.collections.collections(), posixpath.basename(group.root) or "documents")
    identifier = session.collections.add_collection(name=name, is_named=False, root=group.root, marks=[])
    row = CollectionRow(identifier, name, False, group.root, [], None, None)
    _move(session, group, row, "", "")
    return row


def _move(session: Session, group: Group, into: CollectionRow, old: str, new: str) -> None:
    def moved(source: ListedSource | SourceFile) -> str | None:
        member = group.member(source)
        return member and _shifted(member, old, new)

    stored: list[ListedSource | SourceFile] = [*session.forget.former_sources(), *session.sources.all_sources()]
    members = {source_id(source.path): member for source in stored if (member := moved(source))}
    session.collections.enrol([(one, into.id, member) for one, member in members.items()])
    forgotten = session.forget.forgotten()
    write_forgotten(
        session, [one._replace(collection=into.id, member=moved(one)) if moved(one) else one for one in forgotten]
    )


def _offset(ours: Iterable[str], theirs: Iterable[str]) -> tuple[str, str]:
    """The folder in each that has the files of the other: one may be `docs`, and the other the whole repository."""
    by_name: dict[str, list[list[str]]] = defaultdict(list)
    for member in theirs:
        by_name[posixpath.basename(member)].append(member.split("/"))
    votes = Counter({("", ""): 0})
    for parts in (member.split("/") for member in ours):
        for others in by_name[parts[-1]]:
            shared = min(len(parts), len(others))
            if parts[-shared:] == others[-shared:]:
                votes["/".join(parts[:-shared]), "/".join(others[:-shared])] += 1
    return votes.most_common(1)[0][0]


def _shifted(member: str, old: str, new: str) -> str:
    return posixpath.normpath(posixpath.join(new, posixpath.relpath(member, old or ".")))


def _retract(session: Session, sources: list[int], actor: str) -> None:
    session.guards.set_guards(unrecorded_guards(session))
    change = Change(actor=actor)
    replace_sources(session, Records(change.terms), sources, change)
