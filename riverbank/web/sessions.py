"""The sessions of those who have signed in. They are kept in memory, so they end when the server does."""

import secrets
import threading
from enum import IntEnum

# Beyond this many, the oldest sessions end.
_MOST_SESSIONS = 10_000


class Right(IntEnum):
    NONE = 0
    READ = 1
    REVIEW = 2


class Sessions:
    """A session's id is random, as a browser sends its cookie to every port of the host."""

    def __init__(self) -> None:
        self._rights: dict[str, Right] = {}
        self._lock = threading.Lock()

    def start(self, right: Right) -> str:
        with self._lock:
            if len(self._rights) >= _MOST_SESSIONS:
                del self._rights[next(iter(self._rights))]
            self._rights[session := secrets.token_urlsafe(32)] = right
        return session

    def end(self, session: str) -> None:
        with self._lock:
            self._rights.pop(session, None)

    def right_of(self, session: str) -> Right:
        return self._rights.get(session, Right.NONE)
