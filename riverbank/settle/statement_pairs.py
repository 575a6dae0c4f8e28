"""Maintains the index of statements, and has the words judge suspect each new statement's matches."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import chain

from riverbank.judge.words import keys
from riverbank.judge.words.analysis import Analysis, analyse
from riverbank.judge.words.frames import frames_of
from riverbank.judge.words.judge import suspicion
from riverbank.judge.words.keys import Facet, candidates, facets_of, is_crowded, may_crowd, posting
from riverbank.model.statements import JudgeName
from riverbank.settle.acronyms import as_written, reading_of, shortened
from riverbank.settle.change import Change, Recorded
from riverbank.store.acronyms import read_open_glossary
from riverbank.store.queries.binding import int_array
from riverbank.store.session import Session
from riverbank.store.statement_words import read_words
from riverbank.store.statements import RivalryRow
from riverbank.text.acronyms import Glossary

_Postings = dict[int, list[int]]


def settle_pairs(session: Session, change: Change, reread: Collection[int] = ()) -> None:
    """`reread` are indexed statements that the words judge now reads differently."""
    change.statements.update(reread)
    states = session.statements.index_states(ids=change.statements, reread=reread) if change.statements else []
    if not states:
        return
    glossary = read_open_glossary(session)
    entries = {row.id: _entry(change.recorded[row.id], glossary) for row in states if row.keys is None}
    entries |= {key: _entry_for(reading_of(words, glossary)) for key, words in read_words(session, reread).items()}
    new = {statement: facets for statement, (facets, _) in entries.items()}
    gone = {row.id: row.keys for row in states if row.keys is not None}
    lost = {key for own in gone.values() for key in own}
    before = _read_postings(session, lost | _keys_of(new.values()))
    postings = {key: list(holders) for key, holders in before.items()}
    if gone:
        change.statements.update(session.statements.unindex_statements(ids=gone, staying=reread))
        postings |= _read_postings(session, lost)
    _index(session, new, postings)
    framed = [(key, statement) for statement, (_, frames) in entries.items() for key in frames]
    session.copy("frame", ("key", "statement"), framed)

    again, recounted = _holders_of_changed_keys(session, before, postings, gone.keys() | new.keys())
    stored = {one: facets_of(reading_of(words, glossary)) for one, words in read_words(session, recounted).items()}
    if again:
        change.statements.update(*session.statements.drop_word_rivalries(ids=again))
    if stored:
        postings |= _read_postings(session, _keys_of(stored.values()) - postings.keys())
    crowded = [statement for statement, own in (new | stored).items() if is_crowded(own, postings)]
    if crowded or recounted:
        session.statements.mark_crowded(ids=recounted.union(crowded), crowded=crowded)
    _judge(session, change, new | {statement: stored[statement] for statement in again}, postings, glossary)


def _holders_of_changed_keys(
    session: Session, before: _Postings, after: _Postings, left_out: set[int]
) -> tuple[set[int], set[int]]:
    """The statements to pair again, and those with the ones that may have become crowded.

    A key that becomes too common stops producing pairs, and starts again once it is rare enough. Losing pairs matters
    only to a statement that has a rival, so a growing store reads few of its statements again.
    """
    losing: set[int] = set()
    gaining: set[int] = set()
    for key, holders in after.items():
        if _is_common(holders) and not _is_common(before[key]):
            losing.update(before[key])
        elif _is_common(before[key]) and not _is_common(holders):
            gaining.update(holders)
    ids = {entry >> 4 for entry in losing} - left_out
    rivalries = session.statements.rivalries_of(ids=ids) if ids else []
    again = ids & {statement for row in rivalries if row.judge == JudgeName.WORDS for statement in row[:2]}
    again |= {entry >> 4 for entry in gaining} - left_out
    return again, again | (ids & {entry >> 4 for entry in losing if may_crowd(entry)})


def _entry(recorded: Recorded, glossary: Glossary) -> tuple[list[Facet], list[int]]:
    words = shortened(recorded.words, glossary)
    return (recorded.facets, recorded.frames) if words == recorded.words else _entry_for(analyse(words))


def _entry_for(reading: Analysis) -> tuple[list[Facet], list[int]]:
    return facets_of(reading), list(frames_of(reading))


def _is_common(holders: Collection[int]) -> bool:
    return len(holders) > keys.COMMONEST_KEY


def _keys_of(statements: Iterable[list[Facet]]) -> set[int]:
    return set(chain.from_iterable(facet.held + facet.sought for facets in statements for facet in facets))


def _read_postings(session: Session, wanted: Collection[int]) -> _Postings:
    found: _Postings = {key: [] for key in wanted}
    for key, statements, needs in session.statements.postings(keys=wanted, most=keys.COMMONEST_KEY + 1):
        found[key] = list(map(posting, statements, needs))
    return found


def _index(session: Session, new: Mapping[int, list[Facet]], postings: _Postings) -> None:
    held = [(one, facet) for one, facets in new.items() for facet in facets]
    for one, facet in held:
        entry = posting(one, facet.needed)
        for key in facet.held:
            postings[key].append(entry)
    if held:
        session.statements.add_postings(
            keys=int_array(chain.from_iterable(facet.held for _, facet in held)),
            ids=int_array(chain.from_iterable([one] * len(facet.held) for one, facet in held)),
            needs=int_array(chain.from_iterable([facet.needed] * len(facet.held) for _, facet in held)),
        )
    rows = [(one, int_array(key for facet in facets for key in facet.held)) for one, facets in new.items()]
    session.copy("indexed_statement", ("id", "keys"), rows)


def _judge(
    session: Session, change: Change, facets: Mapping[int, list[Facet]], postings: _Postings, glossary: Glossary
) -> None:
    rivals: dict[int, set[int]] = defaultdict(set)
    for one, own in facets.items():
        for other in candidates(own, postings) - {one}:
            rivals[min(one, other)].add(max(one, other))
    paired = set(rivals).union(*rivals.values())
    words = {one: change.recorded[one].words for one in paired if one in change.recorded}
    words |= read_words(session, paired - words.keys())
    readings = {statement: reading_of(own, glossary) for statement, own in words.items()}
    rows = [
        RivalryRow.of((one, other), as_written(found, words[one], words[other], glossary), JudgeName.WORDS)
        for one, others in rivals.items()
        for other in others
        if (found := suspicion(readings[one], readings[other]))
    ]
    session.insert("rivalry", rows)
    change.statements.update(*(row[:2] for row in rows))
