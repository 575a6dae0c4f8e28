"""Reads the acronyms that the sources define."""

from collections.abc import Collection
from functools import lru_cache

from riverbank.store.session import Session
from riverbank.text.acronyms import Acronym, Glossary

_glossary_of = lru_cache(maxsize=4)(Glossary)


def read_glossary(session: Session, within: Collection[int] | None = None, without: Collection[int] = ()) -> Glossary:
    """`within` and `without` are sources."""
    return _glossary_of(frozenset(map(Acronym._make, session.statements.acronyms(within=within, without=without))))


def read_open_glossary(session: Session) -> Glossary:
    """That of the unrestricted sources. Statements are compared with it, so that no other changes their reading."""
    return _glossary_of(frozenset(map(Acronym._make, session.statements.open_acronyms())))
