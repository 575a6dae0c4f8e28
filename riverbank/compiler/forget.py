"""Erases sources' text everywhere in the store, history included, and keeps their files out of later compiles."""

from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from riverbank.compiler.collections.checkouts import Checkouts
from riverbank.compiler.forgotten_hosts import included_by
from riverbank.compiler.forgotten_values import Filled, filled_from
from riverbank.compiler.judging.rivalries import renew_rivalries
from riverbank.compiler.kept_out import ALLOWED, FOLDER
from riverbank.compiler.locations import (
    as_text,
    correction_path,
    document_path,
    is_a_document,
    is_under,
    shown,
    source_id,
)
from riverbank.compiler.named_sources import Placed, place_named, sources_named
from riverbank.compiler.record import Records
from riverbank.compiler.store_sources import replace_sources
from riverbank.errors import NotFoundError, SourceError
from riverbank.model.names import LOCAL
from riverbank.model.statements import JudgeName
from riverbank.model.terms import digest
from riverbank.settle.change import Change
from riverbank.settle.passes import settle
from riverbank.sources.content import read_content
from riverbank.sources.fingerprints import fingerprint
from riverbank.sources.folders import exists, is_folder
from riverbank.store.queries.forget import SourceFile
from riverbank.store.session import Session


class Erased(NamedTuple):
    paths: list[str]
    facts: int
    verdicts: int
    statements: int
    copies: list[str]


def forget(session: Session, argument: str, actor: str) -> Erased:
    """`argument` is a file, a folder, or a source's path or IRI. The source may already have been removed."""
    live = (
        SourceFile._make(getattr(one, name) for name in SourceFile._fields) for one in session.sources.all_sources()
    )
    named = in_any_clone(session, argument, [*live, *session.forget.former_sources()])
    paths = {one.path for one in named}
    is_on_disk = not any(map(_is_the_document, named))
    named += _on_disk(session, argument, named) if is_on_disk else []
    if not named:
        raise NotFoundError(f"No source in the store is {argument}, or is in that folder.")
    while earlier := session.forget.earlier_names(ids=list(map(source_id, paths)), empty=digest("")):
        paths.update(one.path for one in earlier)
        named += [one._replace(path=named[0].path) for one in earlier]  # so that one undo lets them all back
    stored = session.forget.forgotten()
    exceptions = in_any_clone(session, argument, [row for row in stored if row.text_digest == ALLOWED])
    write_forgotten(session, [*(row for row in stored if row not in exceptions), *named])
    ids = list(map(source_id, paths))
    # Its partials have its title in their scopes. They are not kept out, so the next compile reads them without it.
    included = included_by(session, ids)
    ids += included.alone
    names = session.sources.names_in_sources(ids=ids)
    entities = [*session.forget.entities_of_names(ids=names), *session.history.entities_once_in(ids=ids)]
    # So it is with the pages that have its values in their sentences.
    filled = filled_from(session, place_named(argument)) if is_on_disk else Filled([], set())
    if others := [source for source in (*included.shared, *filled.pages) if source not in ids]:
        _retract(session, others, [], actor)
    facts, statements = _retract(session, ids, entities, actor)
    verdicts = []
    while actions := session.forget.corrections_to_erase(ids=facts + statements, entities=entities):
        verdicts += session.forget.erase_actions(ids=actions)
        ids += [source_id(correction_path(action)) for action in actions]
        facts, statements = _retract(session, ids, entities, actor, verdicts)
    statements += included.statements(session)
    statements += set(session.forget.statements_to_erase(ids=filled.pages)).difference(statements, filled.unaffected)
    facts += set(session.forget.facts_to_erase(ids=filled.pages, entities=[])).difference(facts, filled.unaffected)
    ids += others
    verdicts += session.forget.erase_verdicts(ids=facts + statements, names=names)
    pairs = session.forget.erase_pair_verdicts(ids=statements)
    pair_verdicts = {action for action, *_ in pairs}
    if freed := set(verdicts).union(*(pair for _, *pair in pairs)).difference(facts, statements):
        settle(session, Change.by_verdict(actor, freed, undoing=True))
    session.source_readers.erase_logged_paths(ids=list(map(source_id, paths)))
    _erase_opinions(session, ids, actor)
    _erase(session, ids, facts, statements)
    texts = {one.text_digest for one in named} - {digest("")}
    copies = sorted(one.path for one in session.sources.all_sources() if one.text_digest in texts)
    erased = sorted(paths or {named[0].path})
    return Erased(erased, len(facts), len(verdicts) + len(pair_verdicts), len(statements), copies)


def _is_the_document(row: SourceFile) -> bool:
    """Whether it is a document that is not a file, under its own path, and not under that of a later name."""
    return is_a_document(row.location) and row.path in (row.location, document_path(row.location))


def _on_disk(session: Session, argument: str, named: Sequence[SourceFile]) -> list[SourceFile]:
    """A row for the folder, or for the file as it is now, which the store may have seen only in a dry run."""
    place = place_named(argument)
    location, checkouts = as_text(place), Checkouts(session, [place])
    collection, member = checkouts.placed(location) or (None, None)
    below = (row.location != location and is_under(row.location, location) for row in checkouts.local(named))
    if is_folder(place) or any(below):
        return [SourceFile(f"{shown(place)}/", location, FOLDER, collection, member)]
    try:
        text, text_digest = read_content(place, None)
    except SourceError:
        return (
            [SourceFile(shown(place), location, digest(""), collection, member)] if exists(place) and not named else []
        )
    session.guards.add_fingerprints([(text_digest, fingerprint(text))])
    return [SourceFile(named[0].path if named else shown(place), location, text_digest, collection, member)]


def _retract(
    session: Session, sources: list[int], entities: list[int], actor: str, freed: Iterable[int] = ()
) -> tuple[list[int], list[int]]:
    """Returns the facts and the statements that are left with no support."""
    change = Change.by_verdict(actor, freed, undoing=True)
    replace_sources(session, Records(change.terms), sources, change)
    facts = session.forget.facts_to_erase(ids=sources, entities=entities)
    return facts, session.forget.statements_to_erase(ids=sources)


def _erase_opinions(session: Session, sources: list[int], actor: str) -> None:
    """A pair of other sources that loses its verdict is suspected until the next compile has it challenged again."""
    pairs = session.forget.erase_challenges(ids=sources)
    if pairs and session.judging.judge() == JudgeName.LLM:
        renew_rivalries(session, actor)
    session.forget.erase_past_opinions(ids={statement for pair in pairs for statement in pair})
    session.forget.erase_unused_requests()


def _erase(session: Session, sources: list[int], facts: list[int], statements: list[int]) -> None:
    session.forget.erase_facts(ids=facts)
    session.forget.erase_statements(ids=statements)
    session.forget.erase_former_sources(ids=sources)
    if session.queue.queue_state().is_made:
        session.queue.empty_queue()
    session.forget.erase_unused_names(mark=LOCAL)
    session.forget.erase_unused_entities()
    session.forget.erase_unused_extractions()
    session.guards.erase_unused_fingerprints()
    session.history.erase_past_of_sources(ids=sources)
    session.history.erase_past_of_claims(ids=facts + statements)
    session.history.erase_past_of_names()
    session.forget.erase_unused_terms()


def allow_again(session: Session, argument: str) -> Erased:
    """Undoes a `forget`. What is kept out only through another file or its folder becomes an exception to that."""
    forgotten, place = session.forget.forgotten(), place_named(argument)
    named = [row for row in in_any_clone(session, argument, forgotten) if row.text_digest != ALLOWED]
    documents = [row for row in named if _is_the_document(row)]
    own = {row.path for row in named if PurePosixPath(row.location).name == PurePosixPath(row.path).name}
    own.update(row.path for row in documents)
    left = [row for row in forgotten if row not in named and row.path not in own]
    is_stored = bool(in_any_clone(session, argument, session.sources.all_sources()))
    if not (named or (left and exists(place) and not is_stored)):
        raise NotFoundError(f"{argument} has not been forgotten.")
    if documents:
        left += [row._replace(text_digest=ALLOWED) for row in documents]
    elif any(row.text_digest != ALLOWED for row in left):
        collection, member = Checkouts(session, [place]).placed(as_text(place)) or (None, None)
        left.append(SourceFile(shown(place), as_text(place), ALLOWED, collection, member))
    write_forgotten(session, left if any(row.text_digest != ALLOWED for row in left) else [])
    return Erased(sorted(path for path in own if not path.endswith("/")) or [shown(place)], 0, 0, 0, [])


def write_forgotten(session: Session, files: Iterable[SourceFile]) -> None:
    session.forget.clear_forgotten()
    session.insert("forgotten", list(dict.fromkeys(files)))


def in_any_clone(session: Session, argument: str, sources: Sequence[Placed]) -> list[Placed]:
    local = Checkouts(session, [place_named(argument)]).local(sources)
    named = set(sources_named(argument, local))
    return [source for source, here in zip(sources, local, strict=True) if here in named]
