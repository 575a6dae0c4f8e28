"""Who may use the server, and how much."""

import os
import re
from dataclasses import dataclass, field
from itertools import combinations

from riverbank.defaults import SERVED_ROWS, SERVED_TIMEOUT
from riverbank.errors import UsageError
from riverbank.model.hosts import is_loopback
from riverbank.web.sessions import Grant, Right

READ_TOKEN, REVIEW_TOKEN = "RIVERBANK_READ_TOKEN", "RIVERBANK_REVIEW_TOKEN"
MAX_BODY = 1_000_000  # bytes
MAX_CONTEXT_TOKENS = 100_000
_SHORTEST_TOKEN = 16
# Quotes and escapes are ways to put a comma in a name. Splitting there would make up groups that the reader is not in.
_AMBIGUOUS = re.compile(r'["\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]|\\,')


@dataclass(frozen=True)
class Token:
    variable: str
    secret: str = field(repr=False)
    grant: Grant


def groups_in(text: str, origin: str) -> frozenset[str]:
    """Nothing is decoded or folded, so a name matches only the same name."""
    if _AMBIGUOUS.search(text):
        raise UsageError(
            f"{origin} should have names of groups in UTF-8, with commas between, and no quotes or escapes."
        )
    return frozenset(name.strip(" \t") for name in text.split(",")) - {""}


def _token(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def _group_tokens() -> tuple[Token, ...]:
    """A token and its groups are in one variable, so that no token can be left without its limit."""
    tokens = []
    for prefix, right in ((READ_TOKEN, Right.READ), (REVIEW_TOKEN, Right.REVIEW)):
        for variable in sorted(name for name in os.environ if name.startswith(f"{prefix}_FOR_")):
            groups, colon, secret = os.environ[variable].rpartition(":")
            if not colon:
                raise UsageError(f"{variable} should be groups, a colon and a token, as in hr,legal:TOKEN.")
            tokens.append(Token(variable, secret.strip(), Grant(right, groups_in(groups, variable))))
    return tuple(tokens)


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
    groups_header: str = ""
    group_tokens: tuple[Token, ...] = field(default_factory=_group_tokens)

    def __post_init__(self) -> None:
        for token in self.tokens:
            if len(token.secret) < _SHORTEST_TOKEN or not (token.secret.isascii() and token.secret.isprintable()):
                raise UsageError(
                    f"The token in {token.variable} should be at least {_SHORTEST_TOKEN} printable ASCII characters."
                )
        for left, right in combinations(self.tokens, 2):
            if left.secret == right.secret:
                raise UsageError(
                    f"{left.variable} and {right.variable} should differ, or whoever has one token has both."
                )
        for origin in self.origins:
            if not re.fullmatch(r"https?://[^/*\s]+", origin):
                raise UsageError(
                    f"--allow-origin takes a scheme and a host, such as https://yasgui.example, not {origin}."
                )
        if not re.fullmatch(r"[A-Za-z0-9-]*", self.reviewer_header):
            raise UsageError("--reviewer-header takes a header's name, such as X-Forwarded-User.")
        if not re.fullmatch(r"[A-Za-z0-9-]*", self.groups_header):
            raise UsageError("--groups-header takes a header's name, such as X-Forwarded-Groups.")
        if self.groups_header and not self.needs_token:
            raise UsageError(
                f"--groups-header needs a token, or anyone on this machine could name any group. Set {READ_TOKEN} "
                f"or {REVIEW_TOKEN}, and have the proxy send it."
            )
        if not self.needs_token and not all(map(is_loopback, (self.host, *self.allowed_hosts))):
            raise UsageError(
                f"Any address but loopback needs a token. Set {READ_TOKEN}, {REVIEW_TOKEN} or both, "
                "for example to the output of `openssl rand -hex 16`."
            )

    @property
    def tokens(self) -> list[Token]:
        plain = (READ_TOKEN, self.read_token, Right.READ), (REVIEW_TOKEN, self.review_token, Right.REVIEW)
        return [*(Token(name, secret, Grant(right)) for name, secret, right in plain if secret), *self.group_tokens]

    @property
    def needs_token(self) -> bool:
        return bool(self.read_token or self.review_token or self.group_tokens)

    @property
    def origins(self) -> set[str]:
        return {one.lower().rstrip("/") for one in self.allowed_origins}
