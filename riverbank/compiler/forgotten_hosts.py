"""Finds the partials that have taken a title or a heading from pages that are being forgotten."""

from collections.abc import Collection
from typing import NamedTuple

from riverbank.compiler.placement import parse_stored, read_placements
from riverbank.store.session import Session
from riverbank.store.statement_words import read_words


class Included(NamedTuple):
    """`alone` are included by those pages only, and `shared` by others too. `scopes` are the places of the includes."""

    alone: list[int]
    shared: list[int]
    scopes: set[tuple[str, ...]]

    def statements(self, session: Session) -> list[int]:
        """Those that the shared partials gave under the pages' scopes, and that nothing states now."""
        words = read_words(session, session.forget.statements_to_erase(ids=self.shared))
        return [key for key, own in words.items() if _is_under((own.scope.title, *own.scope.headings), self.scopes)]


def included_by(session: Session, pages: Collection[int]) -> Included:
    hosts = (include.host for own in read_placements(session, pages).values() for include in own.refers_to.includes)
    found = Included([], [], {tuple(filter(None, (host.title, *host.headings))) for host in hosts} - {()})
    others = [source.id for source in session.sources.all_sources() if source.id not in pages] if found.scopes else []
    for source, placement in read_placements(session, others).items():
        taken = [_is_under((host.title, *host.headings), found.scopes) for host in placement.given.hosts]
        if any(taken) and _took_a_scope(session, source, found.scopes):
            (found.alone if all(taken) else found.shared).append(source)
    return found


def _took_a_scope(session: Session, source: int, scopes: set[tuple[str, ...]]) -> bool:
    """An included page that has a title of its own keeps that."""
    document = parse_stored(session, source)
    title = document.topic if document.titled else ""
    return any(_is_under((fragment.title or title, *fragment.headings), scopes) for fragment in document.fragments)


def _is_under(labels: tuple[str, ...], scopes: set[tuple[str, ...]]) -> bool:
    own = tuple(filter(None, labels))
    return any(own[: len(scope)] == scope for scope in scopes)
