"""Masks the secrets in a text."""

import re
from collections.abc import Iterable

from riverbank.text.secrets.formats import Secret, by_format
from riverbank.text.secrets.labels import by_label, is_no_word

MASK = "[masked]"
# What documents write where a secret belongs: <name>, {name}, $NAME, %NAME%, or a row of stars.
_PLACEHOLDER = re.compile(r"[<{\[]|\$(?:[{(]|[A-Z_][A-Z_\d]*$|[a-z_]+$|\w+\[)|%\w+%|[*xX•.…]+$")


def find_secrets(text: str) -> list[Secret]:
    """In the order of the text. Those that overlap are given as one."""
    merged: list[Secret] = []
    lowered = text.lower()
    for secret in sorted((*by_format(text, lowered), *by_label(text, lowered)), key=lambda secret: secret.start):
        if merged and secret.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, secret.end))
        elif not _PLACEHOLDER.match(text[secret.start : secret.end]):
            merged.append(secret)
    return merged


def mask(text: str, under: str = "") -> str:
    """`under` is the heading or the table's header that the text stands under."""
    opening = f"{under}\n" if under else ""
    for start, end, _ in reversed(find_secrets(opening + text)):
        if start >= len(opening):
            text = text[: start - len(opening)] + MASK + text[end - len(opening) :]
    return text


class Redactor:
    """Masks the secrets of some texts wherever they recur, as where a value is quoted apart from its label."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._values = {text[start:end] for text in texts for start, end, _ in find_secrets(text)}
        parts = {part for value in self._values for part in (*value.split(), *re.findall(r"[^\W_]+", value))}
        # Masking an ordinary word everywhere would garble the text, and give the password away.
        patterns = [re.escape(part) for part in sorted(filter(is_no_word, parts), key=len, reverse=True)]
        patterns += [f"(?<=“){re.escape(value)}(?=”)" for value in self._values]
        self._known = re.compile("|".join(patterns), re.IGNORECASE)

    def __bool__(self) -> bool:
        return bool(self._values)

    def __call__(self, text: str) -> str:
        return MASK if text in self._values else self.known(mask(text))

    def known(self, text: str) -> str:
        """Looks for no new secrets, so it suits a text whose quotes and line breaks are escaped."""
        return self._known.sub(MASK, text) if self._values else text
