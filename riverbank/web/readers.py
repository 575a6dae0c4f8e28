"""Decides whose view of the store is served. A server never shows the owner's."""

from functools import lru_cache
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import Headers

from riverbank.api import KnowledgeBase
from riverbank.errors import UsageError
from riverbank.web.settings import groups_in

# A view has SPARQL caches of its own, so it is worth keeping, but they can grow to many megabytes.
_KEPT_VIEWS = 32


class Views:
    """Keeps the views that were last used. None of them remembers what may be read: each transaction asks the store."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._own = kb.groups
        self._view = lru_cache(_KEPT_VIEWS)(kb.as_reader)

    def within(self, *limits: frozenset[str] | None) -> KnowledgeBase:
        """The view of the groups that are in every limit and in the server's own. With no limit, it has none."""
        given = [groups for groups in (self._own, *limits) if groups is not None]
        return self._view(frozenset.intersection(*given) if given else frozenset())


def proxy_groups(headers: Headers, name: str) -> frozenset[str]:
    """Refuses a header that a client may have added to the proxy's, or that could be read in two ways."""
    wanted = name.lower().encode()
    found = [(key.lower(), value) for key, value in headers.raw if key.lower().replace(b"_", b"-") == wanted]
    if not found:
        return frozenset()
    if [key for key, _ in found] != [wanted]:
        raise UsageError(f"The proxy must send {name} once, spelt with hyphens, and drop any that the client sent.")
    return groups_in(found[0][1].decode(errors="surrogateescape"), name)


async def _view_of(request: Request) -> KnowledgeBase:
    view: KnowledgeBase = request.state.view
    return view


# A route is given no store but this one, which the guard chose for the request.
View = Annotated[KnowledgeBase, Depends(_view_of)]
