"""The part of KnowledgeBase through which people overrule the sources."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from riverbank.answer import label_studio
from riverbank.answer.entities import Named, entities, likely_duplicates, own_key
from riverbank.answer.explain import explain
from riverbank.answer.lookup import find_assumption, find_fact, find_things
from riverbank.answer.pages.listings import review_cards
from riverbank.answer.reader import Reader
from riverbank.answer.records import Duplicate, Entity, ExportReport, Forgotten, ImportReport, Invalidation, ReviewItem
from riverbank.answer.review_import import apply_verdicts
from riverbank.answer.review_queue import DOUBTFUL, UNREVIEWED, review_queue
from riverbank.answer.values import Assumption, Explanation, Fact
from riverbank.api_graph import Querying
from riverbank.compiler import assumption_verdicts, forgetting, identity_verdicts, verdicts
from riverbank.compiler.pipeline import follow_project
from riverbank.defaults import PathLike, user_name
from riverbank.errors import TransitionError, UsageError
from riverbank.model import profile
from riverbank.model.names import name_key
from riverbank.store.database import Database
from riverbank.store.session import Session
from riverbank.store.terms import storable


class Reviewing(Querying):
    """`by` is who decides, and by default the user's name."""

    _database: Database

    def review_queue(self, *, everything: bool = False, limit: int | None = None) -> list[ReviewItem]:
        """The doubtful facts, or all those with no verdict, by how much a verdict would settle."""
        with self._reading() as reader:
            return review_queue(reader, UNREVIEWED if everything else DOUBTFUL, limit)[0]

    def export_review(self, target: PathLike, *, everything: bool = False, limit: int | None = None) -> ExportReport:
        """Writes the review queue as tasks for Label Studio, and their labelling configuration.

        `target` is a folder for tasks.json and tasks.xml, or the name of a .json file.
        """
        with self._reading() as reader:
            cards = review_cards(reader, review_queue(reader, UNREVIEWED if everything else DOUBTFUL, limit)[0])
        return label_studio.write_tasks(cards, Path(target))

    def import_review(self, file: PathLike, *, reviewers: Mapping[int, str] = {}) -> ImportReport:
        """Applies Label Studio's JSON export as verdicts, each once. `reviewers` names its users by their ids."""
        labelled = label_studio.read_export(Path(file), reviewers)
        with self._writing() as reader:
            return apply_verdicts(reader, labelled)

    def accept(self, fact: str, *, by: str | None = None, note: str | None = None) -> list[Fact]:
        """Verifies a fact and rejects its present rivals. Returns the fact, then the rivals."""
        return self._review(verdicts.accept, fact, _reviewer(by, note))

    def reject(self, fact: str, *, by: str | None = None, note: str | None = None) -> list[Fact]:
        """Deprecates a fact, whatever the sources say."""
        return self._review(verdicts.reject, fact, _reviewer(by, note))

    def undo(self, fact: str, *, by: str | None = None, note: str | None = None) -> list[Fact]:
        """Undoes the latest verdict on a fact, and those given with it. Returns the facts that they were about."""
        return self._review(verdicts.undo, fact, _reviewer(by, note))

    def dismiss(self, one: str, other: str, *, by: str | None = None, note: str | None = None) -> list[Fact]:
        """Says that two statements in conflict, or suspected to be, both hold. It lasts while both statements do."""
        return self._rule_on_pair(one, other, _reviewer(by, note), confirms=False)

    def confirm(self, one: str, other: str, *, by: str | None = None, note: str | None = None) -> list[Fact]:
        """Opens a conflict between two statements, whether or not it was suspected. It lasts while both do."""
        return self._rule_on_pair(one, other, _reviewer(by, note), confirms=True)

    def argue(
        self,
        fact: str,
        objection: str | None = None,
        rebuttal: str | None = None,
        *,
        strength: float | None = None,
        by: str | None = None,
    ) -> Explanation:
        """An objection with no rebuttal disputes the fact. A rebuttal alone answers the latest open objection."""
        said = verdicts.Objection(_words(objection), _words(rebuttal), strength)
        if said.objection is None and said.rebuttal is None:
            raise UsageError("Give an objection, a rebuttal, or both.")
        if strength is not None and not 0 <= strength <= 1:
            raise UsageError("A strength is from 0 to 1.")
        with self._writing() as reader:
            (argued,) = verdicts.argue(reader.session, find_fact(reader, fact), _reviewer(by), said)
            return explain(reader, argued)

    def merge_entities(self, one: str, other: str, *, by: str | None = None, note: str | None = None) -> Entity:
        with self._writing() as reader:
            first, second = Named(reader, one).name, Named(reader, other).name
            if first.entity == second.entity:
                raise TransitionError(f'"{one}" and "{other}" are already one entity.')
            keys = first.spelling.key, [second.spelling.key]
            if any(own_key(name) != name.spelling.key for name in (first, second)):
                keys = own_key(first), [own_key(second), first.spelling.key, second.spelling.key]
            identity_verdicts.rule_on_names(reader.session, *keys, _reviewer(by, note), same=True)
            merged = _entities_of(reader, [first.id, second.id])
            if len(merged) > 1:
                raise TransitionError("An earlier split keeps the two apart. Use `entities undo` first.")
            return merged[0]

    def split_entity(
        self, name: str, other: str | None = None, *, by: str | None = None, note: str | None = None
    ) -> list[Entity]:
        """Parts a name from another of its entity's names, or from all of them. Returns the entities it becomes."""
        with self._writing() as reader:
            named = Named(reader, name)
            key = own_key(named.name)
            others = named.keys - {key}
            if other is not None:
                others &= {name_key(other), own_key(Named(reader, other).name)}
            if not others:
                raise TransitionError(f'"{name}" is not one entity with {f"{other!r}" if other else "any other name"}.')
            names = [row.id for row in reader.session.rows("names_of_entities", ids=[named.name.entity])]
            identity_verdicts.rule_on_names(reader.session, key, others, _reviewer(by, note), same=False)
            return _entities_of(reader, names)

    def undo_entities(self, name: str, *, by: str | None = None) -> list[Entity]:
        """Undoes the latest merge or split of an entity. Returns the entities that its names then stand for."""
        with self._writing() as reader:
            names = reader.session.rows("names_of_entities", ids=find_things(reader, name).entities)
            stems = {stem for row in names for stem in (row.stem, row.lookup)}
            identity_verdicts.undo_on_name(reader.session, stems, _reviewer(by))
            return _entities_of(reader, [row.id for row in names])

    def suggest_merges(self, limit: int | None = None) -> list[Duplicate]:
        """Pairs of entities whose names are alike, the likeliest first."""
        with self._reading() as reader:
            return likely_duplicates(reader, limit)

    def assumptions(self) -> list[Assumption]:
        with self._reading() as reader:
            return reader.assumptions(None)

    def add_assumption(
        self,
        text: str,
        *,
        id: str | None = None,
        scope: str | None = None,
        impact: str | None = None,
        by: str | None = None,
    ) -> Assumption:
        """`scope` is a pattern for the paths of the sources that rest on it. Without one, all do."""
        key = id or "-".join(re.findall(r"[^\W_]+", text.lower())[:5])
        try:
            given = profile.Assumption(
                id=storable(key)[:200], text=storable(text), scope=_words(scope), impact=_words(impact)
            )
        except ValidationError:
            raise UsageError("An assumption needs a text with words in it.") from None
        with self._writing() as reader:
            assumption_verdicts.add_assumption(reader.session, given, _reviewer(by).name)
            return find_assumption(reader, given.id)[1]

    def invalidate_assumption(self, id: str, *, by: str | None = None, note: str | None = None) -> Invalidation:
        """Disputes the unverified facts that have no other support, and lists every fact that depended on it."""
        return self._set_validity(id, _reviewer(by, note), valid=False)

    def restore_assumption(self, id: str, *, by: str | None = None) -> Invalidation:
        return self._set_validity(id, _reviewer(by), valid=True)

    def forget(self, source: PathLike, *, undo: bool = False) -> Forgotten:
        """Erases a file's text, or a folder's, from the store, and keeps it out of later compiles.

        `undo` lets it be compiled again. It brings nothing back.
        """
        argument = os.fspath(source)
        if not argument:
            raise UsageError("Name a source to forget.")
        follow_project(self._database)
        with self._database.write() as session:
            if undo:
                return Forgotten(*forgetting.allow_again(session, argument))
            erased = forgetting.forget(session, argument, _reviewer(None).name)
        self._release_queries()
        self._database.rewrite()
        return Forgotten(*erased)

    @contextmanager
    def _writing(self) -> Iterator[Reader]:
        with self._database.write() as session:
            yield Reader(session)

    def _review(
        self, rule: Callable[[Session, int, verdicts.Reviewer], list[int]], fact: str, reviewer: verdicts.Reviewer
    ) -> list[Fact]:
        with self._writing() as reader:
            return list(reader.facts(rule(reader.session, find_fact(reader, fact), reviewer)).values())

    def _rule_on_pair(self, one: str, other: str, reviewer: verdicts.Reviewer, *, confirms: bool) -> list[Fact]:
        with self._writing() as reader:
            pair = find_fact(reader, one), find_fact(reader, other)
            return list(reader.facts(verdicts.rule_on_pair(reader.session, pair, reviewer, confirms=confirms)).values())

    def _set_validity(self, argument: str, reviewer: verdicts.Reviewer, *, valid: bool) -> Invalidation:
        with self._writing() as reader:
            identifier, _ = find_assumption(reader, argument)
            affected = reader.facts(assumption_verdicts.set_validity(reader.session, identifier, reviewer, valid=valid))
            return Invalidation(
                find_assumption(reader, argument)[1],
                sorted(affected.values(), key=lambda fact: fact.text),
                len(reader.session.column("statements_depending_on", assumption=identifier)),
            )


def _entities_of(reader: Reader, names: list[int]) -> list[Entity]:
    found = entities(reader, reader.session.column("entities_of_names", ids=names))
    return sorted(found.values(), key=lambda entity: entity.label)


def _words(text: str | None) -> str | None:
    return storable(text).strip() or None if text else None


def _reviewer(by: str | None, note: str | None = None) -> verdicts.Reviewer:
    return verdicts.Reviewer(storable(_words(by) or user_name()), _words(note))
