"""Finds the pages whose variables were filled in from a site's files that are being forgotten."""

from pathlib import Path
from typing import NamedTuple

from riverbank.compiler.collections.checkouts import Checkouts
from riverbank.compiler.locations import top_folder
from riverbank.compiler.placement import read_placements
from riverbank.sources.sites.survey import survey
from riverbank.store.session import Session
from riverbank.store.statement_words import read_words


class Filled(NamedTuple):
    """`unaffected` are the statements and the facts of those `pages` that have none of the values."""

    pages: list[int]
    unaffected: set[int]


def filled_from(session: Session, place: Path) -> Filled:
    """`place` is the file or the folder."""
    sources = session.sources.all_sources()
    used = {key: own.given.variables for key, own in read_placements(session, [row.id for row in sources]).items()}
    users = Checkouts(session, [place]).local([row for row in sources if used.get(row.id)])
    tops = {Path(row.location): Path(top_folder(row.location, row.relative)) for row in users}
    before, after = survey(tops), survey(tops, lambda _, file: not file.is_relative_to(place))
    lost: dict[int, set[str]] = {}
    for row in users:
        old, new = (conventions[Path(row.location)].variables for conventions in (before, after))
        if values := {value for name, value in used[row.id] if old.get(name) != new.get(name)}:
            lost[row.id] = values
    stated = session.rewordings.statements_in(ids=lost)
    words = read_words(session, {statement for _, statement in stated})
    affected = {
        statement
        for source, statement in stated
        if any(value in f"{words[statement].scope.text} {words[statement].text}" for value in lost[source])
    }
    unaffected = words.keys() - affected
    facts, tainted = (
        {row.fact for row in session.statements.facts_read_from(ids=ids)} for ids in (unaffected, affected)
    )
    return Filled(list(lost), unaffected | (facts - tainted))
