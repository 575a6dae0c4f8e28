"""Resolves the target of an include among the compiled files. It never looks at the disk."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

# Hugo, Liquid and Obsidian leave out the extension.
_ENDINGS = ("", ".md", ".mdx", ".html", "/index.md", "/_index.md")
_PARTIAL_FOLDERS = ("_includes", "")
_SITE_ALIAS = re.compile(r"@site/|[@~]/|/")
_ANTORA = re.compile(r"(?:([^@:$/]+)@)?(?:([^@:$/]+):(?=[^:$/]*:))?(?:([^@:$/]*):)?(?:(partial|page|example)\$)?(.+)")
_ANTORA_FOLDER = re.compile(r"^\{(partial|example)sdir\}/")
_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)


class Files:
    def __init__(self, paths: Iterable[Path]) -> None:
        self._paths = {str(path): path for path in paths}
        self._by_name: defaultdict[str, list[Path]] = defaultdict(list)
        for path in self._paths.values():
            self._by_name[path.name.casefold()].append(path)

    def resolve(self, target: str, page: Path, roots: Sequence[Path], *, is_rooted: bool) -> Path | None:
        if _ADDRESS.match(target):
            return None
        target = _ANTORA_FOLDER.sub(r"\1$", target.replace("\\", "/"))
        if page.suffix.lower() in (".adoc", ".asciidoc") and re.search("[$:]", target):
            return self._resource(target, page)
        if target.startswith(("./", "../")):
            return self._first([page.parent, *(roots if is_rooted else ())], target, page)
        if alias := _SITE_ALIAS.match(target):
            target = target[alias.end() :]
            return self._first(roots or page.parents, target, page) or self._by_suffix(target, page, roots)
        # A file named beside the page, as include-markdown and GitBook name it, comes before a guess at the root.
        folders = [*roots, page.parent] if is_rooted else [page.parent, *roots]
        if is_rooted and not roots:
            folders = [above / name for above in page.parents for name in _PARTIAL_FOLDERS]
        return self._first(folders, target, page) or self._by_suffix(target, page, roots)

    def _first(self, folders: Iterable[Path], target: str, page: Path) -> Path | None:
        places = (
            os.path.normpath(f"{folder}/{target}{ending}".replace("//", "/"))
            for folder in folders
            for ending in _ENDINGS
        )
        return next((path for place in places if (path := self._paths.get(place)) and path != page), None)

    def _by_suffix(self, target: str, page: Path, roots: Sequence[Path]) -> Path | None:
        """The only file of the page's site whose path ends so, in any case."""
        found = [
            path
            for ending in _ENDINGS[:2]
            for path in self._ending_with(f"{target}{ending}")
            if path != page and (not roots or any(map(path.is_relative_to, roots)))
        ]
        return found[0] if len(found) == 1 else None

    def _ending_with(self, tail: str) -> Iterator[Path]:
        named = self._by_name.get(tail.rpartition("/")[2].casefold(), ())
        return (path for path in named if path.as_posix().casefold().endswith(f"/{tail.casefold()}"))

    def _resource(self, target: str, page: Path) -> Path | None:
        """Reads Antora's "version@component:module:family$file". What it leaves out is the page's own."""
        found = _ANTORA.fullmatch(target)
        module = next((above for above in page.parents if above.parent.name == "modules"), None)
        if not found:
            return None
        version, component, name, family, file = found.groups()
        if not module:
            return self._by_suffix(f"{family or 'page'}s/{file}", page, ())
        tail = f"{name or ('ROOT' if component else module.name)}/{family or 'page'}s/{file}"
        if not (version or component):
            return self._first([module.parent], tail, page)
        # Only antora.yml has these two coordinates for sure, but folders are usually named after them.
        paths = list(self._ending_with(f"modules/{tail}"))
        if version:
            paths = [path for path in paths if {version, f"v{version}"}.intersection(path.parts)]
        if component:
            paths = [path for path in paths if component in path.parts] or paths
        return paths[0] if len(paths) == 1 else None
