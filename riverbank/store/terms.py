"""Reads and writes the term dictionary."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from riverbank.errors import StoreError
from riverbank.model.terms import Term, literal
from riverbank.model.xsd import value_of
from riverbank.store.session import Session
from riverbank.store.term_ids import from_inline, storable, term_id

TERM_COLUMNS = ("id", "kind", "lexical", "datatype", "language", "exact", "category", "number", "upper")


def read_terms(session: Session, ids: Iterable[int | None]) -> dict[int, Term]:
    """An id that the dictionary doesn't hold is left out."""
    wanted = {identifier for identifier in ids if identifier is not None}
    terms = {identifier: from_inline(identifier) for identifier in wanted if identifier < 0}
    if stored := wanted - terms.keys():
        terms.update((row.id, from_row(row)) for row in session.store.terms(ids=stored))
    return terms


def from_row(row: Sequence[Any]) -> Term:
    """The row starts with the first six of TERM_COLUMNS."""
    return Term(row[1], row[5].decode(errors="surrogatepass") if row[5] else row[2], row[3], row[4])


def term_row(identifier: int, term: Term) -> tuple[object, ...]:
    kind, written, datatype, language = term
    lexical = written if written.isprintable() else storable(written)
    exact = None if lexical == written else written.encode(errors="surrogatepass")
    category, number, upper = value_of(term)
    return identifier, kind, lexical, datatype, language, exact, int(category), number, upper


def collision(one: str, other: str) -> StoreError:
    return StoreError(f"{one[:80]!r} and {other[:80]!r} have the same hash, so one store can't use both. Reword one.")


def by_id(terms: Iterable[Term], known: Mapping[int, Term] = {}) -> dict[int, Term]:
    """Returns the terms, with those already `known`, by their ids. Raises if two have the same."""
    found = dict(known)
    for term in terms:
        if found.setdefault(identifier := term_id(term), term) != term:
            raise collision(term.lexical, found[identifier].lexical)
    return found


class TermWriter:
    """Assigns term ids immediately, and writes the new terms in one batch."""

    def __init__(self) -> None:
        self._ids: dict[Term, int] = {}

    def add(self, term: Term) -> int:
        identifier = self._ids.get(term)
        if identifier is None:
            identifier = self._ids[term] = term_id(term)
        return identifier

    def text(self, text: str) -> int:
        return self.add(literal(text))

    def extend(self, other: "TermWriter") -> None:
        self._ids |= other._ids

    def flush(self, session: Session) -> None:
        """Writes the new terms. The caller must hold the write lock, or two writers could add the same term."""
        known = read_terms(session, self._ids.values())
        rows = []
        for term, identifier in self._ids.items():
            if identifier not in known:
                known[identifier] = term
                rows.append(term_row(identifier, term))
            elif known[identifier] != term:
                raise collision(term.lexical, known[identifier].lexical)
        session.copy("term", TERM_COLUMNS, rows)
        self._ids.clear()
