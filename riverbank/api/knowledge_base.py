"""Defines KnowledgeBase, the public facade. Each method delegates, and the commands can do nothing that it can't."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from riverbank.api.async_methods import in_a_thread
from riverbank.api.compile_methods import CompileMethods
from riverbank.api.page_methods import PageMethods
from riverbank.api.review_methods import ReviewMethods
from riverbank.defaults import (
    CHECK_BUDGET,
    MAX_TOKENS,
    QUERY_TIMEOUT,
    SERVED_ROWS,
    History,
    PathLike,
    Questions,
    Sources,
)
from riverbank.lazy import LazyModule, lazy_modules
from riverbank.read.history import Time, moment
from riverbank.read.lookup import Statuses
from riverbank.results.contexts import Context
from riverbank.results.grades import Answer, Assessment, AuditRecord, Check, Replayed
from riverbank.results.knowledge import Absence, Conflict, Departure, Explanation, Fact, Statement

if TYPE_CHECKING:
    from rdflib import Graph
    from rdflib.query import Result
    from sqlalchemy import Engine

    from riverbank.check.gaps import listing
    from riverbank.read import conflict_search, diff, explain, listings, missed, rejections
    from riverbank.results import compiles, pages, reports
    from riverbank.sparql.bounded_answer import Serialized
else:
    compiles, pages, reports = lazy_modules("riverbank.results", "compiles", "pages", "reports")
    listing = LazyModule("riverbank.check.gaps.listing")
    conflict_search, diff, explain, listings, missed, rejections = lazy_modules(
        "riverbank.read", "conflict_search", "diff", "explain", "listings", "missed", "rejections"
    )


class KnowledgeBase(CompileMethods, ReviewMethods, PageMethods):
    """A store of compiled documents. It can be shared between threads.

    Where a method takes a `thing` or a `fact`, that is an IRI, a prefixed name, a label, or a fact's short id.
    A statement's id or IRI works wherever a fact's does. `by` names the reviewer, and defaults to the user's name.
    `page` counts from 1. `log` is a file that gets a line of JSON for each context, answer and check. Its default
    is RIVERBANK_LOG, else none. `as_of` asks what the store held at a time, or at the end of a day in UTC. A verdict
    with `expect` is given only if the fact still has that status, and else raises StaleVerdictError. `judge` is
    "words", "local" or "llm". Its default is "local" in a semantic store, and otherwise "words".
    """

    # What is known

    def facts(self, thing: str | None = None, *, status: Statuses = (), as_of: Time | None = None) -> list[Fact]:
        """The facts about an entity or with a predicate. Deprecated ones are included only if `status` lists them."""
        return self._read_at(self._moment(as_of), listings.list_facts, thing, status)

    def statements(
        self, path: PathLike | None = None, *, status: Statuses = (), as_of: Time | None = None
    ) -> list[Statement]:
        """The statements in a file, a folder or the store, in order. Deprecated ones only if `status` lists them."""
        return self._read_at(self._moment(as_of), listings.list_statements, path, status)

    def absences(self, thing: str | None = None) -> list[Absence]:
        """What was looked for and not found, for an entity or a predicate."""
        return self._read(listings.list_absences, thing)

    def explain(self, fact: str, *, as_of: Time | None = None) -> Explanation:
        """A fact with its evidence or proof, former evidence, assumptions, history, verdicts and conflicts."""
        return self._read_at(self._moment(as_of), explain.explain_named, fact)

    def explain_conflict(
        self, thing: str | None = None, *, suspected: bool = False, as_of: Time | None = None
    ) -> list[Conflict]:
        """The open conflicts about an entity, a predicate, a fact, a statement, a path or a topic, or all of them.

        With `suspected`, the pairs of statements that may conflict, the likeliest first.
        """
        return self._read_at(
            None if as_of is None else moment(as_of), conflict_search.conflicts_about, thing, suspected=suspected
        )

    def departures(self, thing: str | None = None, *, as_of: Time | None = None) -> list[Departure]:
        """The facts that depart from a norm, each with that norm."""
        return self._read_at(self._moment(as_of), listings.list_departures, thing)

    def coverage(
        self, questions: Questions | None = None, *, judge: str | None = None, unused: bool = False
    ) -> reports.Coverage:
        """How far the documents answer what people ask and what the profiles ask, and how far each concept is covered.

        `questions` is a file, or a list of questions and of Paths. They are added to the stored ones, except by a
        reader's view or a role that may only read. `unused` keeps a shipped profile's concepts that no fact has.
        """
        return listing.report_coverage(self._database, questions, judge, unused=unused)

    def drop_questions(self, questions: str | Sequence[str] | None = None) -> int:
        """Drops these stored questions in all their wordings, or every one. Returns the number of wordings."""
        return listing.drop_questions(self._database, [questions] if isinstance(questions, str) else questions)

    def report(self, file: PathLike | IO[bytes], owner: str | None = None) -> pages.ReportSummary:
        """Writes one self-contained HTML page of conflicts, fixes, stale pages and gaps, by owner or for one `owner`.

        It replaces an earlier report, and no other file.
        """
        from riverbank.read.pages.report.file import refuse_to_replace, write_report

        refuse_to_replace(file)
        return self._read(write_report, file, self.coverage().asked, owner, self.groups)

    def missed(self) -> list[reports.MissedWording]:
        """The sentences that gave no fact, grouped by wording."""
        return self._read(missed.missed_wordings)

    def rejections(self, thing: str | None = None) -> list[reports.Rejection]:
        """What extractors proposed or noticed for an entity or a predicate that did not become a fact, and why."""
        return self._read(rejections.rejections, thing)

    def diff(self, since: int | Time | None = None, *, until: int | None = None) -> reports.Diff:
        """What the last compile changed, or all those after `since`, which is a compile's number or a time.

        `until` is the number of the compile to take for the last.
        """
        return self._read(diff.diff, since, until)

    # RDF

    def query(
        self, sparql: str, *, status: Statuses = (), timeout: float | None = QUERY_TIMEOUT, as_of: Time | None = None
    ) -> Result:
        """Runs a SPARQL 1.1 query. A plain triple pattern sees only what is believed, or the statuses in `status`.

        An answer of more than 10,000 rows streams as it is read. `timeout` is in seconds, and 0 or None is no limit.
        """
        return self._rdf.query(sparql, status=status, timeout=timeout, as_of=self._moment(as_of))

    def query_text(
        self,
        sparql: str,
        *,
        table_format: str | None = "json",
        graph_format: str | None = "turtle",
        status: Statuses = (),
        timeout: float | None = QUERY_TIMEOUT,
        max_rows: int = SERVED_ROWS,
        default_graphs: Sequence[str] = (),
        named_graphs: Sequence[str] = (),
    ) -> Serialized | None:
        """Returns the whole result with its format, or None without running if that kind of query's format is None.

        An answer of more than `max_rows` is refused. The graphs take the place of FROM and FROM NAMED.
        """
        return self._rdf.query_text(
            sparql,
            table_format=table_format,
            graph_format=graph_format,
            status=status,
            timeout=timeout,
            max_rows=max_rows,
            default_graphs=default_graphs,
            named_graphs=named_graphs,
        )

    def explain_query(self, sparql: str, *, status: Statuses = ()) -> str:
        """The SQL that a query would run, and what Python would evaluate above it."""
        return self._rdf.explain_query(sparql, status=status)

    def prefixes(self) -> dict[str, str]:
        """The prefixes that a query can use without a PREFIX line."""
        return self._rdf.prefixes()

    @property
    def graph(self) -> Graph:
        """The default graph, read-only. It always shows the store as it is now."""
        return self._rdf.graph()

    def load(
        self,
        file: PathLike,
        graph: str | None = None,
        *,
        format: str | None = None,
        base: str | None = None,
        replace: bool = False,
    ) -> reports.LoadReport:
        """Adds an RDF file as reference data, which has no status and no evidence.

        `graph` is the target for the file's default graph. `replace` first empties each graph that is written to.
        """
        return self._rdf.load(file, graph, format=format, base=base, replace=replace)

    def export(
        self, file: PathLike | IO[bytes], graph: str | None = None, *, format: str | None = None, status: Statuses = ()
    ) -> None:
        """Writes the default graph, or the one that is named. N-Quads, TriG and JSON-LD get every named graph too.

        The format defaults to the file's extension, or N-Quads for a stream. A file is replaced only once complete.
        """
        self._rdf.export(file, graph, format=format, status=status)

    # Contexts, answers and claims

    def rag_context(
        self,
        question: str,
        max_tokens: int = MAX_TOKENS,
        *,
        history: History = None,
        source: Sources = None,
        edition: str | None = None,
        judge: str | None = None,
        log: PathLike | None = None,
    ) -> Context:
        """Retrieves facts and passages for a question, as text for a prompt within the token budget `max_tokens`.

        `history` has the conversation's earlier turns, as the user's texts or as messages with a role and content.
        `source` is a glob, a folder or a file, or several of them. Only the sources that match are used, so an empty
        list gives nothing. `edition` is for a question that names none, which otherwise gets the latest.
        """
        return self._grader.rag_context(
            question, max_tokens, source, history=history, edition=edition, judge=judge, log=log
        )

    def assess(
        self,
        answer: str | None,
        context: Context | Mapping[str, Any] | None = None,
        *,
        log: PathLike | None = None,
        require_citations: bool = True,
        judge: str | None = None,
    ) -> Assessment:
        """Grades anyone's answer against the context that it cites, which may be given as its JSON.

        Without `require_citations`, a sentence that cites nothing is graded against the whole context.
        """
        return self._grader.assess(answer, context, require_citations=require_citations, judge=judge, log=log)

    def ask(
        self,
        question: str,
        max_tokens: int = MAX_TOKENS,
        *,
        history: History = None,
        profile: PathLike | None = None,
        use_model: bool = True,
        log: PathLike | None = None,
        source: Sources = None,
        edition: str | None = None,
        judge: str | None = None,
    ) -> Answer:
        """Answers with the configured model, or with the facts or statements that answer, and grades the answer.

        The model comes from `profile`, else the working folder's profile, else the store's, else the environment.
        """
        return self._grader.ask(
            question,
            max_tokens,
            source,
            history=history,
            edition=edition,
            profile=profile,
            use_model=use_model,
            judge=judge,
            log=log,
        )

    def check(
        self,
        claim: str | Sequence[str],
        *,
        budget: float = CHECK_BUDGET,
        log: PathLike | None = None,
        source: Sources = None,
        edition: str | None = None,
        judge: str | None = None,
    ) -> Check:
        """Checks a sentence or a triple against the store, and gives it one state. `budget` is in seconds."""
        return self._grader.check([claim], source, edition=edition, budget=budget, judge=judge, log=log)[0]

    def check_file(
        self,
        file: PathLike,
        *,
        budget: float = CHECK_BUDGET,
        log: PathLike | None = None,
        source: Sources = None,
        edition: str | None = None,
        judge: str | None = None,
    ) -> list[Check]:
        """Checks each sentence or triple in a text file. Each has a budget of its own."""
        return self._grader.check_file(file, source, edition=edition, budget=budget, judge=judge, log=log)

    arag_context = in_a_thread(rag_context)
    aassess = in_a_thread(assess)
    aask = in_a_thread(ask)
    acheck = in_a_thread(check)

    def replay(
        self,
        thing: str | None = None,
        *,
        verified: bool = False,
        max_tokens: int | None = None,
        max_cost: float | None = None,
    ) -> list[Replayed]:
        """Reruns extraction on the stored text of a thing's evidence, a file, a folder or the whole store.

        It changes no fact. With `verified`, it reads only the fragments that verified facts rest on.
        """
        return self._grader.replay(thing, verified=verified, max_tokens=max_tokens, max_cost=max_cost)

    def boundaries(self) -> dict[str, bool]:
        """The id of each of the profiles' boundaries, with whether it refuses."""
        return self._grader.boundaries()

    def audit(self, limit: int | None = None) -> list[AuditRecord]:
        """The breaches of boundaries, the latest first."""
        return self._grader.audit(limit)

    def readers_log(self, limit: int | None = None) -> list[reports.ReadersChange]:
        """Each change of who may read a source, the latest first. It is empty for anyone but the owner."""
        return self._upkeep.readers_log(limit)

    # The store

    def status(self, *, as_of: Time | None = None) -> compiles.StoreStatus:
        return self._upkeep.status(self._moment(as_of))

    def collections(self) -> list[reports.Collection]:
        return self._upkeep.collections()

    def merge_collections(self, one: str, into: str) -> reports.Collection:
        """Of a file that both have, the copy in `into` stays. Every verdict is kept."""
        return self._upkeep.merge_collections(one, into)

    def rename_collection(self, one: str, name: str) -> reports.Collection:
        return self._upkeep.rename_collection(one, name)

    def remove_collection(self, one: str) -> reports.Collection:
        """Takes its sources out, or those of a folder in one, as if their files were deleted. Their history stays."""
        return self._upkeep.remove_collection(one)

    def backup(self, file: PathLike) -> None:
        """Writes all that the store holds to one file, with pg_dump."""
        self._upkeep.backup(Path(file))

    def restore(self, file: PathLike, *, replace: bool = False) -> compiles.StoreStatus:
        """Fills an empty store from a backup, or with `replace` any store."""
        return self._upkeep.restore(Path(file), replace=replace)

    def forget(self, source: PathLike, *, undo: bool = False) -> reports.Forgotten:
        """Erases a file's text, or a folder's, from the store, and keeps it out of later compiles.

        `undo` lets it be compiled again, but does not restore what was erased.
        """
        return self._upkeep.forget(os.fspath(source), undo=undo)


def connect(db: PathLike | Engine | None = None) -> KnowledgeBase:
    """Opens the store at a postgresql:// URL, in a folder or through an Engine, and makes it if there is none.

    The default is RIVERBANK_DB, else the folder `.riverbank`. An Engine must use psycopg 3, and the caller owns it.
    """
    return KnowledgeBase(db)


def rag_context(
    question: str,
    max_tokens: int = MAX_TOKENS,
    *,
    history: History = None,
    source: Sources = None,
    edition: str | None = None,
    judge: str | None = None,
) -> Context:
    """`KnowledgeBase.rag_context` on the default store."""
    with connect() as kb:
        return kb.rag_context(question, max_tokens, history=history, source=source, edition=edition, judge=judge)
