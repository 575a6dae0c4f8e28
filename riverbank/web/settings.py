"""Who may use the server, and how much."""

import os
import re
from dataclasses import dataclass, field

from riverbank.defaults import SERVED_ROWS, SERVED_TIMEOUT
from riverbank.errors import UsageError
from riverbank.model.hosts import is_loopback

READ_TOKEN, REVIEW_TOKEN = "RIVERBANK_READ_TOKEN", "RIVERBANK_REVIEW_TOKEN"
MAX_BODY = 1_000_000  # bytes
MAX_CONTEXT_TOKENS = 100_000
_SHORTEST_TOKEN = 16


def _token(variable: str) -> str:
    return os.environ.get(variable, "").strip()


@dataclass(frozen=True)
class Settings:
    """The tokens come from the environment, since anyone on a machine can read a command's flags."""

    host: str = "127.0.0.1"
    allowed_hosts: tuple[str, ...] = ()
    read_only: bool = False
    timeout: float = SERVED_TIMEOUT
    max_rows: int = SERVED_ROWS
    read_token: str = field(default_factory=lambda: _token(READ_TOKEN), repr=False)
    review_token: str = field(default_factory=lambda: _token(REVIEW_TOKEN), repr=False)
    allowed_origins: tuple[str, ...] = ()
    reviewer_header: str = ""

    def __post_init__(self) -> None:
        for variable, token in ((READ_TOKEN, self.read_token), (REVIEW_TOKEN, self.review_token)):
            if token and (len(token) < _SHORTEST_TOKEN or not (token.isascii() and token.isprintable())):
                raise UsageError(f"{variable} should be at least {_SHORTEST_TOKEN} printable ASCII characters.")
        for origin in self.origins:
            if not re.fullmatch(r"https?://[^/*\s]+", origin):
                raise UsageError(
                    f"--allow-origin takes a scheme and a host, such as https://yasgui.example, not {origin}."
                )
        if not re.fullmatch(r"[A-Za-z0-9-]*", self.reviewer_header):
            raise UsageError("--reviewer-header takes a header's name, such as X-Forwarded-User.")
        if self.read_token and self.read_token == self.review_token:
            raise UsageError(f"{READ_TOKEN} and {REVIEW_TOKEN} should differ, or every reader could review.")
        if not self.needs_token and not all(map(is_loopback, (self.host, *self.allowed_hosts))):
            raise UsageError(
                f"Any address but loopback needs a token. Set {READ_TOKEN}, {REVIEW_TOKEN} or both, "
                "for example to the output of `openssl rand -hex 16`."
            )

    @property
    def needs_token(self) -> bool:
        return bool(self.read_token or self.review_token)

    @property
    def origins(self) -> set[str]:
        return {one.lower().rstrip("/") for one in self.allowed_origins}
