"""Finds passwords, keys and tokens in common formats, and masks them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

MASK = "[masked]"


class Secret(NamedTuple):
    start: int
    end: int
    kind: str


class _Format(NamedTuple):
    """Where `pattern` has a group, only the group is secret. It is tried only on a text that has one of the `cues`."""

    kind: str
    cues: str
    pattern: str


_TOKEN_PREFIXES = """ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp- hf_ npm_
pypi- AIza ya29. hvs. SG. whsec_"""
_FORMATS = [
    (kind, cues.lower().split(), re.compile(pattern))
    for kind, cues, pattern in (
        _Format(
            "a private key",
            "-----begin",
            r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[\s\S]*?(?:-----END [A-Z ]*-----|\Z)",
        ),
        _Format("an API key", "sk- sk_ rk- rk_", r"(?<![\w-])(?:sk|rk)[-_][\w-]{20,}"),
        _Format("an AWS access key", "akia asia", r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b"),
        _Format(
            "a token", _TOKEN_PREFIXES, rf"\b(?:{'|'.join(map(re.escape, _TOKEN_PREFIXES.split()))})[\w.-]{{15,}}\w"
        ),
        _Format("a JSON Web Token", "eyj", r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"),
        _Format("a Slack webhook", "hooks.slack", r"hooks\.slack\.com/services/([\w/]+)"),
        _Format("a password in a URL", "@", r"://[^\s:/@]{0,100}:([^\s/]{1,200})@"),
        _Format(
            "a token",
            "bearer authorization:",
            r"(?i)\b(?:bearer|authorization: *(?:basic|token)) +((?=[\w.~+/-]*[\d=])[\w.~+/-]{8,}=*)",
        ),
        _Format("a password in a command", "-u", r"(?<!\S)(?:-u|--user) +[\w.@-]+:(\S+)"),
    )
]
_NAME_CUES = ("passw", "pwd", "passphrase", "secret", "token", "key")
_NAMED = re.compile(
    r"(?i)(?:passw(?:or)?d|pwd|passphrase|secret|token|(?:api|access|account|secret|private|license)[ _-]?key)"
    r"[*_`\"']{0,3}(?P<link>[ \t]*[=:|][*_]{0,2}[ \t]*| is | )"
    r"(?:(?P<mark>[\"'`])(?P<quoted>[^\n]{1,200}?)(?P=mark)|(?P<bare>[^\s\"'`|]+))"
)
# The last word of a link or of bold text, as in "[Password Policy](policy.md)".
_CLOSES_MARKUP = re.compile(r"\(?[^\W\d_]+\)?(?:\]\(|\*\*\W*$)")
_SHORTEST_UNIQUE = 6


def find_secrets(text: str) -> list[Secret]:
    """In the order of the text. Those that overlap are given as one."""
    merged: list[Secret] = []
    for secret in sorted(_candidates(text), key=lambda secret: secret.start):
        if merged and secret.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, secret.end))
        elif not text.startswith(MASK, secret.start):
            merged.append(secret)
    return merged


def _candidates(text: str) -> Iterator[Secret]:
    lowered = text.lower()
    for kind, cues, pattern in _FORMATS:
        if any(cue in lowered for cue in cues):
            yield from (Secret(*found.span(found.lastindex or 0), kind) for found in pattern.finditer(text))
    if any(cue in lowered for cue in _NAME_CUES):
        yield from filter(None, map(_named, _NAMED.finditer(text)))


def _named(found: re.Match[str]) -> Secret | None:
    """A likely secret: `password=hunter`, but not "Token: required" or "the password is stored in Vault"."""
    value = found["quoted"] or found["bare"].rstrip(".,;)")
    if found["link"] == " " and found["bare"] and _CLOSES_MARKUP.match(value):
        return None
    is_set = "=" in found["link"] or (found["link"] != " " and bool(found["quoted"]))
    ends_its_line = found.string[found.end() : found.end() + 1] in "\n"
    is_alone = ":" in found["link"] and "pass" in found[0][:4].lower() and ends_its_line
    if not (value and (_is_no_word(value) or is_set or is_alone)) or value.startswith(("$", "<", "{")):
        return None
    start = found.start("quoted" if found["quoted"] else "bare")
    return Secret(start, start + len(value), "a password or a key")


def _is_no_word(value: str) -> bool:
    is_mixed = re.search(r"[^\W\d]", value) and re.search(r"[\d!@#%^&*+]|[a-z][A-Z]", value)
    return len(value) >= _SHORTEST_UNIQUE and bool(is_mixed)


def mask(text: str) -> str:
    for start, end, _ in reversed(find_secrets(text)):
        text = text[:start] + MASK + text[end:]
    return text


class Redactor:
    """Masks the secrets of some texts wherever they recur, as where a value is quoted apart from its label."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._values = {text[start:end] for text in texts for start, end, _ in find_secrets(text)}
        parts = {part for value in self._values for part in (*value.split(), *re.findall(r"[^\W_]+", value))}
        # Masking an ordinary word everywhere would garble the text, and give the password away.
        patterns = [re.escape(part) for part in sorted(filter(_is_no_word, parts), key=len, reverse=True)]
        patterns += [f"(?<=“){re.escape(value)}(?=”)" for value in self._values]
        self._known = re.compile("|".join(patterns), re.IGNORECASE)

    def __bool__(self) -> bool:
        return bool(self._values)

    def __call__(self, text: str) -> str:
        return MASK if text in self._values else self.known(mask(text))

    def known(self, text: str) -> str:
        """Looks for no new secrets, so it suits a text whose quotes and line breaks are escaped."""
        return self._known.sub(MASK, text) if self._values else text
