"""Finds the secrets in the stored texts, and keeps them out of lint's messages."""

from collections.abc import Sequence
from dataclasses import replace

from riverbank.compiler.places import Places
from riverbank.results.reports import Finding
from riverbank.store.session import Session
from riverbank.text.secrets.masking import Redactor, find_secrets

_TEXTS_AT_ONCE = 500


class StoredSecrets:
    """`texts` are those that have a secret."""

    def __init__(self, session: Session) -> None:
        self.findings: list[Finding] = []
        self.texts: list[str] = []
        ids = [source.id for source in session.sources.all_sources()]
        for start in range(0, len(ids), _TEXTS_AT_ONCE):
            for path, text in session.upkeep.texts_of(ids=ids[start : start + _TEXTS_AT_ONCE]):
                if secrets := find_secrets(text):
                    self.texts.append(text)
                    places = Places(path, text)
                    self.findings += [
                        Finding("secret", "warning", f"This looks like {secret.kind}.", path, places.line(secret.start))
                        for secret in secrets
                    ]

    def masked(self, findings: Sequence[Finding]) -> list[Finding]:
        redactor = Redactor([*self.texts, *(finding.message for finding in findings)])
        return [replace(finding, message=redactor(finding.message)) for finding in findings]
