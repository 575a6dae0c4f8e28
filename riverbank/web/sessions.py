"""The sessions of those who have signed in. They are kept in memory, so they end when the server does."""

import secrets
import threading
from enum import IntEnum
from typing import NamedTuple

# Beyond this many, the oldest sessions end.
_MOST_SESSIONS = 10_000


class Right(IntEnum):
    NONE = 0
    READ = 1
    REVIEW = 2


class Grant(NamedTuple):
    """What a token allows. `groups` is None if the token was configured with no list of them."""

    right: Right
    groups: frozenset[str] | None = None


NOTHING = Grant(Right.NONE, frozenset())


class Sessions:
    """A session's id is random, as a browser sends its cookie to every port of the host."""

    def __init__(self) -> None:
        self._grants: dict[str, Grant] = {}
        self._lock = threading.Lock()

    def start(self, grant: Grant) -> str:
        with self._lock:
            if len(self._grants) >= _MOST_SESSIONS:
                del self._grants[next(iter(self._grants))]
            self._grants[session := secrets.token_urlsafe(32)] = grant
        return session

    def end(self, session: str) -> None:
        with self._lock:
            self._grants.pop(session, None)

    def grant_of(self, session: str) -> Grant:
        return self._grants.get(session, NOTHING)
