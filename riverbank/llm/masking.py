"""Masks obvious secrets before a text leaves the machine."""

import re

MASK = "[masked]"

# Where a pattern has a group, only the group is secret.
_SECRETS = [
    re.compile(pattern)
    for pattern in (
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[\s\S]*?(?:-----END [A-Z ]*-----|\Z)",
        r"(?<![\w-])(?:sk|rk)[-_][\w-]{20,}",
        r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b",
        r"\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|hf_|npm_|pypi-|AIza|ya29\.|hvs\.|SG\.|whsec_)[\w.-]{15,}\w",
        r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
        r"hooks\.slack\.com/services/([\w/]+)",
        r"://[^\s:/@]{0,100}:([^\s/]{1,200})@",
        r"(?i)\b(?:bearer|authorization: *(?:basic|token)) +((?=[\w.~+/-]*[\d=])[\w.~+/-]{8,}=*)",
        r"(?<!\S)(?:-u|--user) +[\w.@-]+:(\S+)",
    )
]
_NAMED = re.compile(
    r"(?i)(?:passw(?:or)?d|pwd|passphrase|secret|token|(?:api|access|account|secret|private|license)[ _-]?key)"
    r"[*_`\"']{0,3}(?P<link>[ \t]*[=:|][*_]{0,2}[ \t]*| is | )"
    r"(?:(?P<mark>[\"'`])(?P<quoted>[^\n]{1,200}?)(?P=mark)|(?P<bare>[^\s\"'`|]+))"
)


def mask(text: str) -> str:
    for pattern in _SECRETS:
        text = pattern.sub(lambda found: _without(found, found.lastindex or 0), text)
    return _NAMED.sub(_named, text)


def _without(found: re.Match[str], group: int | str, keep: int = 0) -> str:
    start, end = (at - found.start() for at in found.span(group))
    return found[0][:start] + MASK + found[0][end - keep :]


def _named(found: re.Match[str]) -> str:
    """Masks a likely secret: `password=hunter`, but not "Token: required" or "the password is stored in Vault"."""
    value = found["quoted"] or found["bare"].rstrip(".,;)")
    is_mixed = len(value) >= 6 and bool(re.search(r"[^\W\d]", value) and re.search(r"[\d!@#%^&*+]|[a-z][A-Z]", value))
    is_set = "=" in found["link"] or (found["link"] != " " and bool(found["quoted"]))
    is_alone = ":" in found["link"] and "pass" in found[0][:4].lower() and found.string[found.end() :][:1] in "\n"
    if not (is_mixed or is_set or is_alone) or value.startswith(("$", "<", "{", MASK)):
        return found[0]
    return _without(found, "quoted") if found["quoted"] else _without(found, "bare", len(found["bare"]) - len(value))
