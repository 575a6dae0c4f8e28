"""Reads the text, scope and form of stored statements."""

from collections.abc import Collection

from riverbank.model.statements import Form, ScopedText
from riverbank.store.session import Session
from riverbank.store.statements import scope_from_json
from riverbank.store.terms import read_terms


def read_words(session: Session, ids: Collection[int]) -> dict[int, ScopedText]:
    rows = session.statements.statement_words(ids=ids) if ids else []
    terms = read_terms(session, (part for row in rows for part in (row.text, row.scope_parts)))
    return {
        row.id: ScopedText(terms[row.text].lexical, scope_from_json(terms[row.scope_parts].lexical), Form(row.form))
        for row in rows
    }
