"""Works out which pages include each partial. It knows only the files that it is given, and opens none."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from riverbank.model.applicability import edition_key
from riverbank.model.surroundings import Host
from riverbank.sources.fragments import overriding
from riverbank.sources.hosting import UNUSED, claims, strength
from riverbank.sources.include_paths import Files
from riverbank.sources.references import Include
from riverbank.sources.selections import is_of_a_page, may_hold

# A partial's statements are repeated for each host, and one such as a footer may have thousands. The first limit is
# for each edition and translation.
_MOST_HOSTS, _MOST_IN_ALL = 8, 256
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


def includers(pages: Mapping[Path, PageReferences]) -> dict[Path, set[Path]]:
    """The other pages that include each file, for the files that have any."""
    files, found = Files(pages), defaultdict[Path, set[Path]](set)
    for path, page in pages.items():
        for partial in {partial for _, partial in _links(path, page, files)} - {path}:
            found[partial].add(path)
    return dict(found)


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
    outer = [route for route in outer if takes_scope and claims(route.host, is_partial=include.is_in_partial)]
    routes = [
        _Route(_nested(route.host, inner), (*route.files, path))
        for route in outer
        if may_hold(route.host.selection, include.line, include.sections)
    ]
    if not routes:
        is_cut_off = any(include.is_in_partial or not is_of_a_page(route.host.selection) for route in outer)
        is_unused = is_cut_off or include.is_unpublished or (include.is_in_partial and not inner.title)
        routes = [_Route(inner._replace(metadata=overriding(UNUSED, inner.metadata)) if is_unused else inner, (path,))]
    for host, files in routes:
        if partial not in files:
            yield _Route(host._replace(selection=include.selection), files)


def _nested(outer: Host, inner: Host) -> Host:
    weakest = min(outer.metadata, inner.metadata, key=strength)
    metadata = outer.metadata.over(inner.metadata)._replace(standing=weakest.standing, reason=weakest.reason)
    bound = tuple(sorted({*outer.bound, *inner.bound}))
    if not (outer.title or outer.headings):
        return inner._replace(metadata=metadata, bound=bound)
    return Host(outer.title, (*outer.headings, *filter(None, [inner.title]), *inner.headings), metadata, bound=bound)


def _best(routes: Iterable[_Route]) -> list[_Route]:
    """For each part of the file that is included, a few distinct hosts of the best standing."""
    by_part: defaultdict[str, dict[Host, _Route]] = defaultdict(dict)
    for route in sorted(routes, key=lambda route: (len(route.files), route.files)):
        by_part[route.host.selection].setdefault(route.host, route)
    kept: list[_Route] = []
    for own in by_part.values():
        best = max(strength(host.metadata) for host in (*own, *by_part.get("", ())))
        kept += [own[host] for host in _few(host for host in own if strength(host.metadata) == best)]
    return sorted(kept, key=lambda route: _order(route.host))


def _few(hosts: Iterable[Host]) -> list[Host]:
    """Of too many in all, those stay that are of the latest edition, then the originals, then the newest."""
    counts, few = Counter[tuple[str | None, str | None]](), []
    for host in sorted(hosts, key=_order):
        group = host.metadata.edition, host.metadata.language if host.metadata.is_translation else None
        counts[group] += 1
        if counts[group] <= _MOST_HOSTS:
            few.append(host)
    few.sort(key=lambda host: edition_key(host.metadata.edition or ""), reverse=True)
    few.sort(key=lambda host: (host.metadata.is_latest is False, bool(host.metadata.is_translation)))
    return few[:_MOST_IN_ALL]


def _order(host: Host) -> tuple[str, tuple[str, ...], str]:
    return host.title, host.headings, repr(host.metadata)
