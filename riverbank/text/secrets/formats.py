"""Finds the secrets that have a format of their own, or a fixed place in a URL, a header or a command."""

import re
from collections.abc import Iterator
from typing import NamedTuple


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
_ARGUMENT = r"""(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'`]+))"""
_FORMATS = [
    (kind, cues.lower().split(), re.compile(pattern))
    for kind, cues, pattern in (
        _Format(
            "a private key",
            "-----begin",
            r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?=\r?\n|\\n| ?[A-Za-z\d+/]{16})"
            r"(?:(?:(?!-----)[^`])*+-----END [A-Z ]*-----|(?:(?:\s|\\n)*[A-Za-z\d+/=]{16,})+)",
        ),
        # The end of one, whose beginning is in an earlier fragment.
        _Format(
            "a private key",
            "-----end",
            r"(?<!\S)(?:[A-Za-z\d+/]{40,}\s+){1,200}+[A-Za-z\d+/=]*\s*-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----",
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
        # Docker's -u takes a user and a group.
        _Format("a password in a command", "-u", r"""(?<!\S)(?:-u|--user) +["']?(?!\d+:)[\w.@-]+:([^\s"'`]+)"""),
        _Format(
            "a password in a command", "mysql mariadb", rf"\b(?:mysql|mariadb)\w* (?:[^\n]{{0,200}}? )?-p{_ARGUMENT}"
        ),
        _Format(
            "a password in a command", "sshpass login", rf"\b(?:sshpass|login) (?:[^\n]{{0,200}}? )?-p (?!-){_ARGUMENT}"
        ),
    )
]
_CUES = {cue for _, cues, _ in _FORMATS for cue in cues}


def by_format(text: str, lowered: str) -> Iterator[Secret]:
    present = {cue for cue in _CUES if cue in lowered}
    for kind, cues, pattern in _FORMATS if present else ():
        if not present.isdisjoint(cues):
            yield from (Secret(*found.span(found.lastindex or 0), kind) for found in pattern.finditer(text))
