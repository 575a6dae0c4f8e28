"""Reads the statements of some fragments, in order, with their words and their present statuses."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from riverbank.model.statements import Scope
from riverbank.store.queries.search import StatementInFragment
from riverbank.store.session import Session
from riverbank.store.statements import scope_from_json

# A term's id is a hash of it, so this never goes stale, and a reader gets only the ids of rows that they see.
_LEXICALS: dict[int, str] = {}
_MOST_REMEMBERED = 100_000


class Worded(NamedTuple):
    row: StatementInFragment
    text: str
    scope: Scope


def statements_in(session: Session, fragments: Collection[int]) -> dict[int, list[Worded]]:
    rows = session.search.statements_in_fragments(ids=fragments) if fragments else []
    texts = {term: _LEXICALS.get(term, "") for row in rows for term in (row.text, row.scope)}
    if missing := [term for term, text in texts.items() if not text]:
        if len(_LEXICALS) > _MOST_REMEMBERED:
            _LEXICALS.clear()
        read = dict(session.search.lexicals(ids=missing))
        texts.update(read)
        _LEXICALS.update(read)
    found: dict[int, list[Worded]] = defaultdict(list)
    for row in rows:
        found[row.fragment].append(Worded(row, texts[row.text], scope_from_json(texts[row.scope])))
    return found
