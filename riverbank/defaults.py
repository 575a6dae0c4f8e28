"""What the API and the commands both take when they are not told."""

import getpass
import os
from collections.abc import Iterable, Sequence

PathLike = str | os.PathLike[str]
Sources = PathLike | Sequence[PathLike] | None
Questions = PathLike | Iterable[PathLike]
Names = str | Sequence[str]
# The earlier turns of a conversation. Each is a user's text, a (role, content) pair, or a message that has those two.
History = Iterable[object] | None

MAX_TOKENS = 1500
QUERY_TIMEOUT = 60.0
CHECK_BUDGET = 10.0
WORKER_CONCURRENCY = 4
SERVED_TIMEOUT, SERVED_ROWS = 30.0, 50_000
# The most that a server uses at once, and that a store keeps open.
CONNECTIONS = 12


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return f"user {os.getuid()}"
