"""Resolves a relative IRI as RFC 3986 does. urljoin knows only some schemes, and drops an empty fragment."""

import re

_PARTS = re.compile(r"([A-Za-z][\w+.-]*:)?(//[^/?#]*)?([^?#]*)(\?[^#]*)?(#.*)?", re.DOTALL)


def _split(text: str) -> list[str]:
    found = _PARTS.fullmatch(text)
    return list(found.groups("")) if found else ["", "", text, "", ""]


def resolve(base: str, reference: str) -> str:
    scheme, authority, path, query, fragment = _split(reference) if base else ["-"] * 5
    if scheme:
        return reference
    scheme, base_authority, base_path, base_query, _ = _split(base)
    if not authority and not path:
        return scheme + base_authority + base_path + (query or base_query) + fragment
    if not authority and not path.startswith("/"):
        path = (base_path[: base_path.rfind("/") + 1] or "/" * bool(base_authority)) + path
    return scheme + (authority or base_authority) + _without_dots(path) + query + fragment


def _without_dots(path: str) -> str:
    kept: list[str] = []
    segments = path.split("/")
    for segment in segments:
        if segment == ".." and kept not in ([], [""]):
            kept.pop()
        elif segment not in (".", ".."):
            kept.append(segment)
    return "/".join(kept + [""] * (segments[-1] in (".", "..")))
