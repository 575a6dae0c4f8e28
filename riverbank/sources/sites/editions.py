"""Finds the folders and files that are editions of one another, and which of them is the latest."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from riverbank.model.metadata import Metadata
from riverbank.sources.sites import words
from riverbank.sources.sites.site import Versioning
from riverbank.sources.sites.tree import Node, are_twins, families, words_of

_PRERELEASE = r"[-._]?(?:alpha|beta|rc|pre|preview|dev|next|snapshot|a(?=\d)|b(?=\d))[-.]?\d{0,9}"
_NUMBER = rf"\d{{1,9}}(?:\.(?:\d{{1,9}}|x)){{0,4}}(?:{_PRERELEASE})?"
_PREFIX = r"(?:version|ver|release|revision|rev|v)[-_. ]?v?"
_VERSION = re.compile(rf"(?:{_PREFIX})?({_NUMBER})")
_SUFFIX = re.compile(rf"(?:^|[-_. ]\(?)({_PREFIX})({_NUMBER})\)?(?:[-_ ]+\(?(?:final|approved|signed)\)?)?$")
# A bare number needs a dot, as `2019` and `01` are no versions, and `2019.05` is a month.
_BARE = re.compile(rf"(?:^|[-_ ])(?!\d{{4}}\.\d\d|\d+\.\d+\.\d{{4}}|0\d)(?=\d+\.[\dx])({_NUMBER})$")
_DOCUSAURUS_VERSIONS, _DOCUSAURUS_DOCS = "versioned_docs", "docusaurus-plugin-content-docs"


class Edition(NamedTuple):
    """`preference` is above zero for one that its name or its site makes the latest. `name` is "" if it has none."""

    name: str
    preference: int = 0
    is_prerelease: bool = False

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall(r"\d{1,9}", re.sub(_PRERELEASE, "", self.name))))

    @property
    def rank(self) -> tuple[int, bool, tuple[int, ...], str]:
        is_prerelease = self.is_prerelease or self.name in words.UNRELEASED or re.search(_PRERELEASE, self.name)
        return self.preference, not is_prerelease, self.numbers, self.name


def edition_name(written: str) -> str:
    """The name as a person would ask for it: "3" for "v3"."""
    version = _VERSION.fullmatch(written.lower())
    return version[1] if version else written


def mark_editions(folder: Node) -> None:
    """Marks the children that are editions, by their site's word or else by their names."""
    for child in folder.children:
        if child.name.endswith(_DOCUSAURUS_VERSIONS) and (child.is_inside or child.is_top or folder.site.versioning):
            _mark_docusaurus(folder, child)
    aliases = dict(folder.site.aliases) if folder.path in folder.site.content else {}
    listed = {
        child: Edition(edition_name(child.name), max(map(_preference, (child.name, *aliases[child.written]))))
        for child in folder.children
        if child.written in aliases and not child.is_page
    }
    _mark(listed)
    if not (folder.is_inside and words.ABOUT_VERSIONS.intersection(folder.words)):
        for family, unmarked in families(folder, _split):
            _mark_family(family, unmarked)


def mark_components(folders: Iterable[Node]) -> None:
    """The versions of an Antora component may lie anywhere. Its unversioned one is the latest."""
    components: defaultdict[str, dict[Node, Edition]] = defaultdict(dict)
    for folder in folders:
        if (component := folder.site.component) and folder.path == folder.site.content[0]:
            name = edition_name(component.version)
            preference = 0 if component.is_prerelease else _preference(name or words.LATEST[0])
            components[component.name][folder] = Edition(name, preference, component.is_prerelease)
    for versions in components.values():
        if len({edition.name for edition in versions.values()}) > 1:
            _mark(versions)


def follow_originals(folders: Iterable[Node]) -> None:
    """A translation may lag behind, so its folders take the editions of their originals."""
    originals: dict[Node | None, Node | None] = {}
    for folder in folders:
        if folder.metadata.is_translation and folder.parent:
            beside = (sibling for sibling in folder.parent.children if sibling.metadata.is_translation is False)
            originals[folder] = next(beside, folder.parent)
        elif (above := originals.get(folder.parent)) and (original := above.child(folder.name)):
            originals[folder] = original
            if original.metadata.edition:
                known = Metadata(edition=original.metadata.edition, is_latest=original.metadata.is_latest)
                folder.metadata = known.over(folder.metadata)


def _preference(name: str) -> int:
    return len(words.LATEST) - words.LATEST.index(name) if name in words.LATEST else 0


def _split(node: Node) -> tuple[str, Edition] | None:
    if not node.is_page and (node.name in words.LATEST or node.name in words.UNRELEASED):
        return "", Edition(node.name, _preference(node.name))
    if yearly := _split_year(node):
        return yearly
    found = _SUFFIX.search(node.name) or (None if node.is_page else _BARE.search(node.name))
    if not found or node.metadata.edition:
        return None
    base = node.name[: found.start()].rstrip("-_. ")
    is_a_release_note = node.is_page and (not base or "release" in node.name)
    if is_a_release_note or words.ABOUT_VERSIONS.intersection(words_of(base)):
        return None
    is_revised = node.path.suffix.lower() in words.REVISED_FORMATS or words.REVISED_KINDS.intersection(words_of(base))
    if node.is_page and not is_revised:
        return None
    # `chapter-1.1` and `tls-1.2` are no editions, but `docs-1.1` is one.
    if found.re is _BARE and base and base not in words.CONTENT_FOLDERS | words.DOCUMENT_KINDS:
        return None
    return base, Edition(found[found.re.groups])


def _split_year(node: Node) -> tuple[str, Edition] | None:
    """A handbook is issued anew for a year. A year's reports, minutes or holidays don't replace another's."""
    numbers = [word for word in node.words if any(map(str.isdecimal, word))]
    if len(numbers) != 1 or not re.fullmatch(words.YEAR, numbers[0]) or node.metadata.edition:
        return None
    rest = [word for word in node.words if word not in (*numbers, "edition")]
    kind = rest or (node.parent.words if node.parent and node.is_inside else [])
    return (f"{' '.join(rest)} by year", Edition(numbers[0])) if words.REISSUED_KINDS.intersection(kind[-1:]) else None


def _mark_family(family: dict[Node, Edition], unmarked: Node | None) -> None:
    paired = {
        node: edition
        for node, edition in family.items()
        if any(other is not node and _are_editions(node, other) for other in family)
    }
    if not any(edition.numbers or edition.preference for edition in paired.values()):
        paired = {}
    older = {
        node: edition for node, edition in family.items() if unmarked and edition.numbers and are_twins(node, unmarked)
    }
    # Beside `policy-v2`, a plain `policy` may as well be the first version as the third.
    has_first = any(edition.numbers[0] <= 1 for edition in older.values())
    if unmarked and (has_first or (len(older) > 1 and not unmarked.is_page)):
        _mark(paired | older | {unmarked: Edition("", 1)})
    elif len({edition.name for edition in paired.values()}) > 1:
        _mark(paired)


def _are_editions(left: Node, right: Node) -> bool:
    """An index alone pairs `v1/` with `v2/`, but not the chapters `1.1/` and `1.2/`."""
    return are_twins(left, right) or (left.contents == right.contents and not left.name[0].isdecimal())


def _mark_docusaurus(root: Node, versions: Node) -> None:
    """Each instance of the docs plugin has its own versions, and a copy of them for each locale."""
    instance = versions.name.removesuffix(_DOCUSAURUS_VERSIONS).rstrip("_")
    plugin, locales = f"{_DOCUSAURUS_DOCS}-{instance}".rstrip("-"), root.child("i18n")
    copies = [copy for locale in (locales.children if locales else ()) if (copy := locale.child(plugin))]
    settings = root.site.versioning and (Versioning() if instance else root.site.versioning)
    family = {
        child: Edition(edition_name(name), int(settings is not None and name == settings.latest.lower()))
        for holder in (versions, *copies)
        for child in holder.children
        if not child.is_page and (name := child.name.removeprefix("version-")) != child.name
    }
    working = list(filter(None, (root.child(instance or "docs"), *(copy.child("current") for copy in copies))))
    if settings is None:
        if any(node.contents & other.contents for node in family for other in (root, *working)):
            family[root] = Edition("", 1)
    else:
        number = re.search(_NUMBER, settings.label.lower())
        name = number[0] if number else " ".join(words_of(settings.label.lower()))
        name = "" if any(name == edition.name for edition in family.values()) else name
        is_latest = settings.latest == "current"
        family |= dict.fromkeys(working, Edition(name, 1) if is_latest else Edition(name or "next", 0, True))
    _mark(family)


def _mark(family: Mapping[Node, Edition]) -> None:
    """An edition that has nothing but drafts is not out yet."""
    ranked = sorted(family, key=lambda node: family[node].rank, reverse=True)
    released = (node for node in ranked if family[node].preference or not node.has_only_drafts)
    latest = family[next(released, ranked[0])] if ranked else None
    for node, edition in family.items():
        if latest and edition.name:
            node.mark(Metadata(edition=edition.name, is_latest=edition.name == latest.name))
