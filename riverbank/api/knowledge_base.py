"""Defines KnowledgeBase, the public facade. Each method delegates, and the commands can do nothing that it can't."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

from sqlalchemy import Engine

from riverbank.api.compiles import Compiler, Names
from riverbank.api.graph import RdfAccess
from riverbank.api.requests import RequestDesk
from riverbank.api.upkeep import Upkeep
from riverbank.check.grader import Grader
from riverbank.compiler.upgrade import upgrade
from riverbank.defaults import (
    CHECK_BUDGET,
    MAX_TOKENS,
    QUERY_TIMEOUT,
    SERVED_ROWS,
    WORKER_CONCURRENCY,
    PathLike,
    Sources,
)
from riverbank.errors import RiverbankError, UsageError
from riverbank.read import listings
from riverbank.read.conflict_search import conflicts_about
from riverbank.read.coverage import coverage
from riverbank.read.diff import diff
from riverbank.read.entities import labels, likely_duplicates
from riverbank.read.explain import explain_named
from riverbank.read.history import Time, moment, warn_of_gap
from riverbank.read.lookup import Statuses
from riverbank.read.missed import missed_wordings
from riverbank.read.pages import conflict_lists, paged_lists, source_pages, wiki
from riverbank.read.pages.entity_pages import entity_page
from riverbank.read.reader import Reader
from riverbank.read.rejections import rejections
from riverbank.results.compiles import (
    CompileReport,
    Estimate,
    ModelRequest,
    Progress,
    ReplyReport,
    Requests,
    StoreStatus,
)
from riverbank.results.contexts import Context
from riverbank.results.evaluation import Evaluation
from riverbank.results.grades import Answer, Assessment, AuditRecord, Check, Replayed
from riverbank.results.knowledge import Absence, Assumption, Conflict, Departure, Explanation, Fact, Statement
from riverbank.results.pages import (
    CompileSummary,
    ConflictFilters,
    EntityPage,
    Health,
    Label,
    Paged,
    RenderReport,
    ReviewCard,
    SearchResults,
    SourcePage,
    SourceSummary,
)
from riverbank.results.reports import (
    Collection,
    Coverage,
    Diff,
    Duplicate,
    Entity,
    ExportReport,
    Finding,
    Forgotten,
    ImportReport,
    Invalidation,
    LoadReport,
    MissedWording,
    Rejection,
    ReviewItem,
)
from riverbank.retrieve.search import search
from riverbank.review import actions, corrections, entity_verdicts, queue, verdicts
from riverbank.review.assumption_verdicts import add_assumption, set_validity
from riverbank.review.import_verdicts import apply_verdicts
from riverbank.review.label_studio import read_export
from riverbank.review.verdicts import Objection, Reviewer
from riverbank.store.address import Address
from riverbank.store.database import Database

if TYPE_CHECKING:
    from rdflib import Graph
    from rdflib.query import Result

    from riverbank.sparql.bounded_answer import Serialized

_P = ParamSpec("_P")
_R = TypeVar("_R")


class KnowledgeBase:
    """A store of compiled documents. It can be shared between threads.

    Where a method takes a `thing` or a `fact`, that is an IRI, a prefixed name, a label, or a fact's short id.
    A statement's id or IRI works wherever a fact's does. `by` names the reviewer, and defaults to the user's name.
    `page` counts from 1. `log` is a file that gets a line of JSON for each answer and check. Its default is
    RIVERBANK_LOG, else none. `as_of` asks what the store held at a time, or at the end of a day in UTC. A verdict with
    `expect` is given only if the fact still has that status, and else raises StaleVerdictError.
    """

    def __init__(self, db: PathLike | Engine | None = None) -> None:
        self._database = database = Database(Address(db))
        self._compiler, self._grader, self._rdf = Compiler(database), Grader(database), RdfAccess(database)
        self._upkeep = Upkeep(database, self._rdf.release_queries)
        self._requests = RequestDesk(database)
        try:
            upgrade(database)
        except BaseException:
            database.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._rdf.release_queries()
        self._database.close()

    # Compiles

    def compile(
        self,
        *paths: PathLike | Iterable[PathLike],
        profile: PathLike | None = None,
        extractor: Names = (),
        max_tokens: int | None = None,
        max_cost: float | None = None,
        progress: Callable[[Progress], None] | None = None,
        exclude: Names = (),
        jobs: int | None = None,
        distributed: bool = False,
        semantic: bool | None = None,
        encoding: str | None = None,
        name: str | None = None,
        warn: Callable[[str], None] | None = None,
        judge: str | None = None,
        defer: bool = False,
        batch: bool = False,
        rejudge: bool = False,
        confirm: Callable[[Estimate], None] | None = None,
    ) -> CompileReport:
        """Brings the store up to date with files and folders.

        A file that can't be read is listed in the report's `failures`, and keeps the facts that it had. So is one
        that is not read to the end because a model failed, or because `max_tokens` or `max_cost` (US dollars) is spent.
        `exclude` takes patterns as in a .gitignore. `jobs` is how many cores to use, and with `distributed` the workers
        extract, embed and judge.

        With `semantic`, models also compare statements by meaning. None uses the profiles' setting, or else the
        store's current one. `encoding` is that of the text files that are not UTF-8, and overrides the profile's.

        `name` names the paths' collection, which otherwise is their git repository. If the checkout is behind the
        store, or is a copy that it doesn't know as one, `warn` is told before anything is written, and can raise to
        stop. Without `warn`, the report has the warning.

        `judge` is "words", "local" or "llm", and the store remembers it. With `rejudge`, the llm judge compares
        everything again. Requests to an LLM are left waiting with `defer`, and go to the provider's batch API with
        `batch`. `confirm` is shown the estimate before the store's first paid requests to a model, and can raise.
        """
        return self._compiler.compile(
            paths,
            profile=profile,
            extractor=extractor,
            max_tokens=max_tokens,
            max_cost=max_cost,
            progress=progress,
            exclude=exclude,
            jobs=jobs,
            distributed=distributed,
            semantic=semantic,
            encoding=encoding,
            name=name,
            warn=warn,
            judge=judge,
            defer=defer,
            batch=batch,
            rejudge=rejudge,
            confirm=confirm,
        )

    def watch(
        self,
        *paths: PathLike | Iterable[PathLike],
        profile: PathLike | None = None,
        exclude: Names = (),
        **options: Any,
    ) -> Iterator[CompileReport | RiverbankError]:
        """Compiles now and after each change, indefinitely. Takes the options of `compile`.

        Only the first compile raises. Later errors are yielded, since the next edit may fix them.
        """
        compile_once = partial(self.compile, profile=profile, exclude=exclude, **options)
        return self._compiler.watch(paths, profile, exclude, compile_once)

    def work(self, *, concurrency: int = WORKER_CONCURRENCY, say: Callable[[str], None] = lambda _: None) -> None:
        """Runs a worker for distributed compiles until it is interrupted. `say` receives its progress messages."""
        self._compiler.work(concurrency=concurrency, say=say)

    def estimate(
        self,
        *paths: PathLike | Iterable[PathLike],
        profile: PathLike | None = None,
        extractor: Names = (),
        exclude: Names = (),
        encoding: str | None = None,
        name: str | None = None,
        judge: str | None = None,
        batch: bool = False,
        rejudge: bool = False,
    ) -> Estimate:
        """Estimates the model usage of `compile`. It calls no model, and changes no fact."""
        return self._compiler.estimate(
            paths,
            profile=profile,
            extractor=extractor,
            exclude=exclude,
            encoding=encoding,
            name=name,
            judge=judge,
            batch=batch,
            rejudge=rejudge,
        )

    def evaluate(
        self,
        gold: PathLike,
        *,
        profile: PathLike | None = None,
        extractor: Names = (),
        replay: PathLike | None = None,
        max_tokens: int | None = None,
        max_cost: float | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> Evaluation:
        """Scores the extractors, or the triples in `replay` once they have been through the gate, against gold triples.

        The store caches the extractions, so a second run costs nothing. No fact is added.
        """
        return self._compiler.evaluate(
            gold,
            profile=profile,
            extractor=extractor,
            replay=replay,
            max_tokens=max_tokens,
            max_cost=max_cost,
            progress=progress,
        )

    def lint(
        self,
        *paths: PathLike,
        profile: PathLike | None = None,
        dry_run: bool = False,
        name: str | None = None,
        warn: Callable[[str], None] | None = None,
    ) -> list[Finding]:
        """Lints the whole store, after compiling any `paths` with the profile and extractors that they had before.

        With `dry_run`, it returns only the findings that the paths would add, and leaves the store as it was.
        """
        return self._compiler.lint(paths, profile, name, warn, dry_run=dry_run)

    # Requests that wait for a model

    def requests(self) -> Requests:
        """Counts the requests that wait for a reply."""
        return self._requests.count()

    def next_requests(self, limit: int | None = None) -> list[ModelRequest]:
        """The waiting requests that are in no batch, with their prompts. Those that have failed come last."""
        return self._requests.next(limit)

    def submit_replies(self, replies: Iterable[Mapping[str, Any]], *, model: str) -> ReplyReport:
        """Checks and takes replies, each with a `custom_id` and a `reply`, and settles. They can raise new requests."""
        return self._requests.submit(replies, model)

    def export_requests(self, file: PathLike, *, model: str) -> int:
        """Writes the waiting requests as the lines of OpenAI's batch API, and returns how many there are."""
        return self._requests.export(file, model)

    def import_replies(self, file: PathLike, *, model: str) -> ReplyReport:
        """As `submit_replies`, from a file with a line for each reply, or with the output of OpenAI's batch API."""
        return self._requests.import_file(file, model)

    def abandon_batches(self) -> int:
        """Stops waiting for the batches, so that their requests can be sent again. Returns how many there were."""
        return self._requests.abandon()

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
        return self._read_at(self._moment(as_of), explain_named, fact)

    def explain_conflict(
        self, thing: str | None = None, *, suspected: bool = False, as_of: Time | None = None
    ) -> list[Conflict]:
        """The open conflicts about an entity, a predicate, a fact, a statement, a path or a topic, or all of them.

        With `suspected`, the pairs of statements that may conflict, the likeliest first.
        """
        return self._read_at(None if as_of is None else moment(as_of), conflicts_about, thing, suspected=suspected)

    def departures(self, thing: str | None = None, *, as_of: Time | None = None) -> list[Departure]:
        """The facts that depart from a norm, each with that norm."""
        return self._read_at(self._moment(as_of), listings.list_departures, thing)

    def coverage(self) -> Coverage:
        """How far each concept is covered, and which competency questions have an answer."""
        return self._read(coverage)

    def missed(self) -> list[MissedWording]:
        """The sentences that gave no fact, grouped by wording."""
        return self._read(missed_wordings)

    def rejections(self, thing: str | None = None) -> list[Rejection]:
        """What extractors proposed or noticed for an entity or a predicate that did not become a fact, and why."""
        return self._read(rejections, thing)

    def diff(self, since: int | Time | None = None, *, until: int | None = None) -> Diff:
        """What the last compile changed, or all those after `since`, which is a compile's number or a time.

        `until` is the number of the compile to take for the last.
        """
        return self._read(diff, since, until)

    # RDF

    def query(
        self, sparql: str, *, status: Statuses = (), timeout: float | None = QUERY_TIMEOUT, as_of: Time | None = None
    ) -> "Result":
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
    ) -> "Serialized | None":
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
    def graph(self) -> "Graph":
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
    ) -> LoadReport:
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

    def rag_context(self, question: str, max_tokens: int = MAX_TOKENS, *, source: Sources = None) -> Context:
        """Retrieves facts and passages for a question, as text for a prompt within the token budget `max_tokens`.

        `source` is a glob, a folder or a file, or several of them. Only the sources that match are used.
        """
        return self._grader.rag_context(question, max_tokens, source)

    def assess(
        self,
        answer: str | None,
        context: Context | Mapping[str, Any] | None = None,
        *,
        log: PathLike | None = None,
        require_citations: bool = True,
    ) -> Assessment:
        """Grades anyone's answer against the context that it cites, which may be given as its JSON.

        Without `require_citations`, a sentence that cites nothing is graded against the whole context.
        """
        return self._grader.assess(answer, context, require_citations=require_citations, log=log)

    def ask(
        self,
        question: str,
        max_tokens: int = MAX_TOKENS,
        *,
        profile: PathLike | None = None,
        use_model: bool = True,
        log: PathLike | None = None,
        source: Sources = None,
    ) -> Answer:
        """Answers with the configured model, or with the facts or statements that answer, and grades the answer.

        The model comes from `profile`, else the working folder's profile, else the store's, else the environment.
        """
        return self._grader.ask(question, max_tokens, source, profile=profile, use_model=use_model, log=log)

    def check(
        self,
        claim: str | Sequence[str],
        *,
        budget: float = CHECK_BUDGET,
        log: PathLike | None = None,
        source: Sources = None,
    ) -> Check:
        """Checks a sentence or a triple against the store, and gives it one state. `budget` is in seconds."""
        return self._grader.check(claim, source, budget=budget, log=log)

    def check_file(
        self, file: PathLike, *, budget: float = CHECK_BUDGET, log: PathLike | None = None, source: Sources = None
    ) -> list[Check]:
        """Checks each sentence or triple in a text file. Each has a budget of its own."""
        return self._grader.check_file(file, source, budget=budget, log=log)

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

    # Review

    def review_queue(self, *, everything: bool = False, limit: int | None = None) -> list[ReviewItem]:
        """The doubtful facts, or with `everything` all with no verdict, ranked by how much a verdict would settle."""
        return self._read(queue.review_queue, limit, everything=everything)[0]

    def export_review(self, target: PathLike, *, everything: bool = False, limit: int | None = None) -> ExportReport:
        """Writes the review queue as tasks for Label Studio, and their labelling configuration.

        `target` is a folder for tasks.json and tasks.xml, or the name of a .json file.
        """
        return self._read(queue.export_queue, Path(target), limit, everything=everything)

    def import_review(self, file: PathLike, *, reviewers: Mapping[int, str] = {}) -> ImportReport:
        """Applies Label Studio's JSON export as verdicts, each once. `reviewers` names its users by their ids."""
        return self._write(apply_verdicts, read_export(Path(file), reviewers))

    def rivals(self, fact: str) -> list[Fact]:
        """What accepting a fact would reject."""
        return self._read(actions.rivals, fact)

    def latest_verdict(self) -> int:
        """The id of the store's latest verdict, or 0. Later ones have higher ids."""
        return self._read(actions.latest_verdict)

    def accept(
        self, fact: str, *, by: str | None = None, note: str | None = None, expect: str | None = None
    ) -> list[Fact]:
        """Verifies a fact and rejects its present rivals. Returns the fact, then the rivals."""
        return self._write(actions.rule_on, verdicts.accept, fact, Reviewer.of(by, note), expect)

    def reject(
        self, fact: str, *, by: str | None = None, note: str | None = None, expect: str | None = None
    ) -> list[Fact]:
        """Deprecates a fact, whatever the sources say."""
        return self._write(actions.rule_on, verdicts.reject, fact, Reviewer.of(by, note), expect)

    def correct(
        self, fact: str, value: str, *, by: str | None = None, note: str | None = None, expect: str | None = None
    ) -> list[Fact]:
        """Rejects a fact, and verifies one with the right value. For a statement, `value` is its whole right text.

        Returns the new fact, then the old one and any other rivals, which are rejected too.
        """
        return self._write(corrections.correct, fact, value, Reviewer.of(by, note), expect)

    def add_fact(
        self, subject: str, predicate: str, value: str, *, by: str | None = None, note: str | None = None
    ) -> list[Fact]:
        """States and verifies a fact that was missed. Returns it, then its present rivals, which are rejected."""
        return self._write(corrections.add, subject, predicate, value, Reviewer.of(by, note))

    def undo(
        self, fact: str, *, by: str | None = None, note: str | None = None, verdict: int | None = None
    ) -> list[Fact]:
        """Undoes the latest verdict on a fact, and those given with it. Returns the facts that they were about.

        With `verdict`, it raises StaleVerdictError unless the latest has that id.
        """
        return self._write(actions.rule_on, partial(verdicts.undo, meant=verdict), fact, Reviewer.of(by, note))

    def dismiss(
        self,
        one: str,
        other: str | None = None,
        *more: str,
        by: str | None = None,
        note: str | None = None,
        expect: str | None = None,
    ) -> list[Fact]:
        """Records that statements in an open or suspected conflict are all true. It lasts while they exist.

        One statement stands for the whole open conflict that it is in.
        """
        named = [one, *([] if other is None else [other]), *more]
        return self._write(actions.dismiss, named, Reviewer.of(by, note), expect)

    def confirm(
        self, one: str, other: str, *, by: str | None = None, note: str | None = None, expect: str | None = None
    ) -> list[Fact]:
        """Opens a conflict between two statements, whether or not it was suspected. It lasts while both exist."""
        return self._write(actions.confirm, one, other, Reviewer.of(by, note), expect)

    def argue(
        self,
        fact: str,
        objection: str | None = None,
        rebuttal: str | None = None,
        *,
        strength: float | None = None,
        by: str | None = None,
        expect: str | None = None,
    ) -> Explanation:
        """An objection with no rebuttal disputes the fact. A rebuttal alone answers the latest open objection."""
        return self._write(actions.argue, fact, Objection(objection, rebuttal, strength), Reviewer.of(by), expect)

    def merge_entities(self, one: str, other: str, *, by: str | None = None, note: str | None = None) -> Entity:
        return self._write(entity_verdicts.merge, one, other, Reviewer.of(by, note))

    def split_entity(
        self,
        name: str,
        other: str | None = None,
        *,
        by: str | None = None,
        note: str | None = None,
        source: str | None = None,
    ) -> list[Entity]:
        """Splits a name from another of its entity's names, or from all of them. Returns the resulting entities.

        With `source`, a path pattern, the entity's names stand for another thing in the sources that match.
        """
        if source is None:
            return self._write(entity_verdicts.split, name, other, Reviewer.of(by, note))
        if other is not None:
            raise UsageError("Split from another name, or by source, not both.")
        return self._write(entity_verdicts.split_by_source, name, source, Reviewer.of(by, note))

    def undo_entities(self, name: str, *, by: str | None = None) -> list[Entity]:
        """Undoes the latest merge or split of an entity. Returns the entities that its names then stand for."""
        return self._write(entity_verdicts.undo, name, Reviewer.of(by))

    def suggest_merges(self, limit: int | None = None) -> list[Duplicate]:
        """Pairs of entities whose names are alike, the likeliest first."""
        return self._read(likely_duplicates, limit)

    def assumptions(self) -> list[Assumption]:
        return self._read(Reader.assumptions, None)

    def add_assumption(
        self,
        text: str,
        *,
        id: str | None = None,
        scope: str | None = None,
        impact: str | None = None,
        by: str | None = None,
    ) -> Assumption:
        """`scope` is a path pattern for the sources that depend on the assumption. Without one, all do."""
        return self._write(add_assumption, text, id, scope, impact, Reviewer.of(by).name)

    def invalidate_assumption(self, id: str, *, by: str | None = None, note: str | None = None) -> Invalidation:
        """Disputes the unverified facts that have no other support, and lists every fact that depended on it."""
        return self._write(set_validity, id, Reviewer.of(by, note), valid=False)

    def restore_assumption(self, id: str, *, by: str | None = None) -> Invalidation:
        return self._write(set_validity, id, Reviewer.of(by), valid=True)

    # Pages

    def health(self) -> Health:
        return self._read(paged_lists.health, self._database.address.shown)

    def search(self, text: str, page: int = 1) -> SearchResults:
        """Entities by the words of their names, and passages. With no words, every entity."""
        return self._read(search, text, page)

    def entity_page(self, entity: str) -> EntityPage:
        return self._read(entity_page, entity)

    def source_page(self, path: str, page: int = 1, *, at: int | None = None, line: int | None = None) -> SourcePage:
        """One page of a source's stored text, split at quote boundaries. `at` or `line` selects the page."""
        return self._read(source_pages.source_page, path, page, at, line)

    def list_sources(self, page: int = 1) -> Paged[SourceSummary]:
        return self._read(source_pages.sources, page)

    def list_facts(
        self, page: int = 1, *, status: str | Sequence[str] = (), predicate: str | None = None
    ) -> Paged[Fact]:
        return self._read(paged_lists.facts, status, predicate, page)

    def list_absences(self, page: int = 1, *, predicate: str | None = None) -> Paged[Absence]:
        return self._read(paged_lists.absences, predicate, page)

    def list_statements(
        self, page: int = 1, *, path: str | None = None, status: str | Sequence[str] = ()
    ) -> Paged[Statement]:
        """`path` is that of a source or a folder, as the store shows it."""
        return self._read(paged_lists.statements, path, status, page)

    def list_conflicts(
        self,
        page: int = 1,
        *,
        suspected: bool = False,
        collection: str | None = None,
        owner: str | None = None,
        kind: str | None = None,
    ) -> Paged[Conflict]:
        """A conflict is in the collections, and has the owners, of all its sides."""
        wanted = conflict_lists.Filter(collection, owner, kind)
        return self._read(conflict_lists.conflicts, page, wanted, suspected=suspected)

    def conflict_filters(self, *, suspected: bool = False) -> ConflictFilters:
        return self._read(conflict_lists.filters, suspected=suspected)

    def list_compiles(self, page: int = 1) -> Paged[CompileSummary]:
        """The compiles that changed something, the latest first."""
        return self._read(paged_lists.compiles, page)

    def labels(self, iris: Iterable[str]) -> dict[str, Label]:
        """The words for those of the IRIs that are entities, facts or statements."""
        return self._read(labels, iris)

    def predicates(self) -> dict[str, str]:
        """The label of each of the profiles' predicates, by its IRI."""
        return self._read(listings.list_predicates)

    def list_review(self, page: int = 1, *, everything: bool = False) -> Paged[ReviewCard]:
        """The review queue, each fact with its rivals and the words around its quotes."""
        return self._read(queue.review_page, page, everything=everything)

    def render(self, folder: PathLike, *, format: str = "markdown") -> RenderReport:
        """Writes a linked wiki in `markdown` or `html`, a page per entity, and removes its pages that have no facts."""
        return self._read(wiki.render, Path(folder), format)

    # The store

    def status(self, *, as_of: Time | None = None) -> StoreStatus:
        return self._upkeep.status(self._moment(as_of))

    def collections(self) -> list[Collection]:
        return self._upkeep.collections()

    def merge_collections(self, one: str, into: str) -> Collection:
        """Of a file that both have, the copy in `into` stays. Every verdict is kept."""
        return self._upkeep.merge_collections(one, into)

    def rename_collection(self, one: str, name: str) -> Collection:
        return self._upkeep.rename_collection(one, name)

    def remove_collection(self, one: str) -> Collection:
        """Takes its sources out, as if their files were deleted. Their history stays."""
        return self._upkeep.remove_collection(one)

    def backup(self, file: PathLike) -> None:
        """Writes all that the store holds to one file, with pg_dump."""
        self._upkeep.backup(Path(file))

    def restore(self, file: PathLike, *, replace: bool = False) -> StoreStatus:
        """Fills an empty store from a backup, or with `replace` any store."""
        return self._upkeep.restore(Path(file), replace=replace)

    def forget(self, source: PathLike, *, undo: bool = False) -> Forgotten:
        """Erases a file's text, or a folder's, from the store, and keeps it out of later compiles.

        `undo` lets it be compiled again, but does not restore what was erased.
        """
        return self._upkeep.forget(os.fspath(source), undo=undo)

    def _moment(self, as_of: Time | None) -> datetime | None:
        if as_of is None:
            return None
        with self._database.read() as session:
            warn_of_gap(session, at := moment(as_of))
        return at

    def _read(self, work: Callable[Concatenate[Reader, _P], _R], /, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        return self._read_at(None, work, *args, **kwargs)

    def _read_at(
        self, at: datetime | None, work: Callable[Concatenate[Reader, _P], _R], /, *args: _P.args, **kwargs: _P.kwargs
    ) -> _R:
        with self._database.read(at) as session:
            return work(Reader(session), *args, **kwargs)

    def _write(self, work: Callable[Concatenate[Reader, _P], _R], /, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        with self._database.write() as session:
            return work(Reader(session), *args, **kwargs)


def connect(db: PathLike | Engine | None = None) -> KnowledgeBase:
    """Opens the store at a postgresql:// URL, in a folder or through an Engine, and makes it if there is none.

    The default is RIVERBANK_DB, else the folder `.riverbank`. An Engine must use psycopg 3, and the caller owns it.
    """
    return KnowledgeBase(db)


def rag_context(question: str, max_tokens: int = MAX_TOKENS, *, source: Sources = None) -> Context:
    """`KnowledgeBase.rag_context` on the default store."""
    with connect() as kb:
        return kb.rag_context(question, max_tokens, source=source)
