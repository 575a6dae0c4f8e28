"""Works out which pages include each partial. It knows only the files that it is given, and opens none."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from riverbank.model.surroundings import Host
from riverbank.sources.fragments import overriding
from riverbank.sources.hosting import UNUSED, strength
from riverbank.sources.include_paths import Files
from riverbank.sources.references import Include
from riverbank.sources.selections import may_hold

# A partial's statements are repeated for each host, and one such as a footer may have thousands.
_MOST_HOSTS = 8
_DEEPEST = 16


class PageReferences(NamedTuple):
    """`roots` are the folders in which the page's site looks for what is included."""

    includes: tuple[Include, ...] = ()
    roots: tuple[Path, ...] = ()


class Placed(NamedTuple):
    """The places where a file is included, and those of its own includes' targets that are compiled."""

    hosts: tuple[Host, ...] = ()
    included: tuple[str, ...] = ()


class _Route(NamedTuple):
    """A host, with the files by way of which it includes a partial."""

    host: Host
    files: tuple[Path, ...]


_Links = Mapping[Path, list[tuple[Include, Path]]]


def place_partials(pages: Mapping[Path, PageReferences]) -> dict[Path, Placed]:
    """Places every one of the `pages`, which are keyed by absolute path."""
    files = Files(pages)
    links = {path: list(_links(path, page, files)) for path, page in pages.items() if page.includes}
    routes = _routes(links)
    return {
        path: Placed(
            tuple(route.host for route in routes.get(path, ())),
            tuple(sorted({include.target for include, _ in links.get(path, ())})),
        )
        for path in pages
    }


def _links(path: Path, page: PageReferences, files: Files) -> Iterator[tuple[Include, Path]]:
    for include in page.includes:
        if partial := files.resolve(include.target, path, page.roots, is_rooted=include.is_rooted):
            yield include, partial


def _routes(links: _Links) -> dict[Path, list[_Route]]:
    """Each round passes the hosts one include further down."""
    routes: dict[Path, list[_Route]] = {}
    for _ in range(_DEEPEST):
        offered: defaultdict[Path, list[_Route]] = defaultdict(list)
        for path, own in links.items():
            for include, partial in own:
                offered[partial] += _through(include, path, partial, routes.get(path, []))
        before, routes = routes, {path: _best(own) for path, own in offered.items()}
        if routes == before:
            break
    return routes


def _through(include: Include, path: Path, partial: Path, outer: list[_Route]) -> Iterator[_Route]:
    """The routes to a partial by way of one include in the file at `path`, which has the `outer` routes."""
    inner = include.host
    takes_scope = include.is_in_partial or not inner.title
    routes = [
        _Route(_nested(route.host, inner), (*route.files, path))
        for route in (outer if takes_scope else ())
        if may_hold(route.host.selection, include.line, include.sections)
    ]
    if not routes:
        is_unused = include.is_in_partial and (outer or not inner.title)
        routes = [_Route(inner._replace(metadata=overriding(UNUSED, inner.metadata)) if is_unused else inner, (path,))]
    for host, files in routes:
        if partial not in files:
            yield _Route(host._replace(selection=include.selection), files)


def _nested(outer: Host, inner: Host) -> Host:
    weakest = min(outer.metadata, inner.metadata, key=strength)
    metadata = outer.metadata.over(inner.metadata)._replace(standing=weakest.standing, reason=weakest.reason)
    if not (outer.title or outer.headings):
        return inner._replace(metadata=metadata)
    return Host(outer.title, (*outer.headings, *filter(None, [inner.title]), *inner.headings), metadata)


def _best(routes: Iterable[_Route]) -> list[_Route]:
    """For each part of the file that is included, a few distinct hosts of the best standing."""
    by_part: defaultdict[str, dict[Host, _Route]] = defaultdict(dict)
    for route in sorted(routes, key=lambda route: (len(route.files), route.files)):
        by_part[route.host.selection].setdefault(route.host, route)
    kept: list[_Route] = []
    for own in by_part.values():
        best = max(strength(host.metadata) for host in (*own, *by_part.get("", ())))
        hosts = [host for host in own if strength(host.metadata) == best]
        hosts.sort(
            key=lambda host: (host.metadata.is_latest is False, bool(host.metadata.is_translation), _order(host))
        )
        kept += [own[host] for host in hosts[:_MOST_HOSTS]]
    return sorted(kept, key=lambda route: _order(route.host))


def _order(host: Host) -> tuple[str, tuple[str, ...], str]:
    return host.title, host.headings, repr(host.metadata)
