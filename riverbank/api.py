"""KnowledgeBase, the one facade. The commands can do nothing that it can't."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from riverbank.answer.conflict_search import conflicts_about
from riverbank.answer.conflicts import departures
from riverbank.answer.coverage import coverage
from riverbank.answer.diff import diff
from riverbank.answer.explain import explain
from riverbank.answer.lint import in_order, lint
from riverbank.answer.lookup import facts_about, find_fact, find_things
from riverbank.answer.missed import missed_wordings
from riverbank.answer.reader import Reader
from riverbank.answer.records import Coverage, Diff, Finding, MissedWording, Rejection
from riverbank.answer.rejections import rejections
from riverbank.answer.reports import store_status
from riverbank.answer.statements import statement_ids
from riverbank.answer.values import Absence, Conflict, Context, Departure, Explanation, Fact, Statement, StoreStatus
from riverbank.api_answer import Answering
from riverbank.api_compile import Compiling
from riverbank.api_graph import statuses_named
from riverbank.api_pages import Browsing
from riverbank.api_review import Reviewing
from riverbank.compiler.upgrade import upgrade
from riverbank.defaults import MAX_TOKENS, PathLike
from riverbank.errors import UsageError
from riverbank.model.status import Status
from riverbank.sources.writing import writing
from riverbank.store.backup import refuse_to_replace, restore, write_backup
from riverbank.store.database import Address, Database


class KnowledgeBase(Answering, Browsing, Compiling, Reviewing):
    """A store of compiled documents. It can be shared between threads.

    Where a method takes a `thing` or a `fact`, that is an IRI, a prefixed name, a label, or a fact's short id.
    A statement's id or IRI serves wherever a fact's does.
    """

    def __init__(self, db: PathLike | None = None) -> None:
        self._database = Database(Address(db))
        try:
            upgrade(self._database)
        except BaseException:
            self._database.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._release_queries()
        self._database.close()

    def facts(self, thing: str | None = None, *, status: str | Sequence[str] = ()) -> list[Fact]:
        """The facts about an entity or with a predicate. Deprecated ones come only when `status` asks for them."""
        statuses = statuses_named(status)
        with self._reading() as reader:
            ids = facts_about(reader, find_things(reader, thing), statuses or set(Status) - {Status.DEPRECATED})
            return sorted(reader.facts(ids).values(), key=lambda fact: (fact.subject_label, fact.subject, fact.text))

    def statements(self, path: PathLike | None = None, *, status: str | Sequence[str] = ()) -> list[Statement]:
        """What a file, a folder or the whole store asserts, in order. Deprecated ones come only by `status`."""
        statuses = statuses_named(status) or set(Status) - {Status.DEPRECATED}
        with self._reading() as reader:
            ids = statement_ids(reader, None if path is None else os.fspath(path), statuses)
            return list(reader.statements(ids).values())

    def absences(self, thing: str | None = None) -> list[Absence]:
        """What was looked for and not found, for an entity or a predicate."""
        with self._reading() as reader:
            things = find_things(reader, thing)
            return reader.absences(
                reader.session.column("absences_about", **things._asdict(), everything=not any(things))
            )

    def explain(self, fact: str) -> Explanation:
        """A fact with its evidence or proof, assumptions, history, verdicts and conflicts."""
        with self._reading() as reader:
            return explain(reader, find_fact(reader, fact))

    def explain_conflict(self, thing: str | None = None, *, suspected: bool = False) -> list[Conflict]:
        """The open conflicts about an entity, a predicate, a fact, a statement, a path or a topic, or all of them.

        With `suspected`, the pairs of statements that may conflict, the likeliest first.
        """
        with self._reading() as reader:
            return conflicts_about(reader, thing, suspected=suspected)

    def departures(self, thing: str | None = None) -> list[Departure]:
        """The facts that are not as a norm says they ought to be."""
        with self._reading() as reader:
            return departures(reader, _live_facts_about(reader, thing))

    def coverage(self) -> Coverage:
        """How far each concept is covered, and which competency questions have an answer."""
        with self._reading() as reader:
            return coverage(reader)

    def missed(self) -> list[MissedWording]:
        """The sentences that gave no fact, grouped by wording."""
        with self._reading() as reader:
            return missed_wordings(reader)

    def rejections(self, thing: str | None = None) -> list[Rejection]:
        """What was proposed or spoken of and gave no fact, about an entity or with a predicate, and why."""
        with self._reading() as reader:
            return rejections(reader, thing)

    def lint(self, *paths: PathLike, profile: PathLike | None = None) -> list[Finding]:
        """The findings of the whole store, after compiling any paths with the profile and extractors that they had."""
        if profile and not paths:
            raise UsageError("A profile needs a path to compile with it.")
        failures = self._compile_as_before(paths, profile).failures if paths else []
        with self._reading() as reader:
            return in_order([*lint(reader), *(Finding("unread", "error", one.reason, one.path, 1) for one in failures)])

    def diff(self, since: int | None = None) -> Diff:
        """What the last compile changed, or all those after compile number `since`."""
        with self._reading() as reader:
            return diff(reader, since)

    def backup(self, file: PathLike) -> None:
        """Writes all that the store holds to one file, with pg_dump."""
        refuse_to_replace(Path(file))
        with writing(file, is_backup=True) as output:
            write_backup(self._database, output)

    def restore(self, file: PathLike, *, replace: bool = False) -> StoreStatus:
        """Fills an empty store from a backup, or with `replace` any store."""
        restore(self._database, Path(file), replace=replace)
        upgrade(self._database)
        return self.status()

    def status(self) -> StoreStatus:
        with self._reading() as reader:
            return store_status(reader, self._database.address.shown)


def _live_facts_about(reader: Reader, thing: str | None) -> list[int] | None:
    return None if thing is None else facts_about(reader, find_things(reader, thing), set(Status) - {Status.DEPRECATED})


def connect(db: PathLike | None = None) -> KnowledgeBase:
    """Opens the store at a postgresql:// URL or in a folder, and makes it if there is none.

    The default is RIVERBANK_DB, else the folder `.riverbank`.
    """
    return KnowledgeBase(db)


def rag_context(question: str, max_tokens: int = MAX_TOKENS) -> Context:
    """`KnowledgeBase.rag_context` on the default store."""
    with connect() as kb:
        return kb.rag_context(question, max_tokens)
