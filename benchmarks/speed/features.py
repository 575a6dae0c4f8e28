"""Times each feature through each interface that has it.

A figure is the median of calls with different inputs, after one to warm up. The command line's is of whole commands.
HTTP and MCP give a long list a page at a time, where the others give all of it. Where the JSON API lacks a feature,
HTTP's figure is for the web app's page. The store has planted conflicts, verdicts on half of them, and some questions.
"""

import argparse
import io
import itertools
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import riverbank
from benchmarks.speed.corpus import Corpus
from benchmarks.speed.interfaces import INTERFACES, Interface
from benchmarks.speed.processes import this_release
from benchmarks.speed.tables import duration, print_header, print_row

TEAMS = "billing search payroll checkout identity shipping catalog support".split()
RECORDS = "logs backups invoices tickets reports".split()
STORED_QUESTIONS = 20
MOST_CALLS = 20
LOOKUP = "SELECT ?text {{ <{}> pgc:text ?text }}"
AGGREGATE = "SELECT ?status (COUNT(*) AS ?n) { [] a pgc:Statement; pgc:epistemicStatus ?status } GROUP BY ?status"


class Case(NamedTuple):
    """The inputs of one call. `disputed` is a statement in a conflict about `topic`."""

    kb: riverbank.KnowledgeBase
    corpus: Corpus
    question: str
    claim: str
    disputed: riverbank.Fact
    topic: str


class Feature(NamedTuple):
    """One call for each interface, in the forms of interfaces.py. `before` and `after` are not timed."""

    cli: Any = None
    python: Any = None
    http: Any = None
    mcp: Any = None
    before: Callable[[str, Interface], object] = lambda *_: None
    after: Callable[[], object] = lambda: None


def compiling(case: Case) -> Feature:
    return Feature(["compile", case.corpus.folder.name], lambda kb: kb.compile(case.corpus.folder.name))


def editing(case: Case) -> Feature:
    page = case.corpus.page

    def edit(*_: object) -> None:
        kept = page.read_text(encoding="utf-8").partition("\n\nThis page has been read ")[0]
        page.write_text(f"{kept}\n\nThis page has been read {time.time_ns() % 10**6} times.\n", encoding="utf-8")

    return compiling(case)._replace(before=edit)


def editing_one_file(case: Case) -> Feature:
    """Naming the file spares a look at every other one."""
    page = str(case.corpus.page.relative_to(case.corpus.folder.parent))
    return editing(case)._replace(cli=["compile", page], python=lambda kb: kb.compile(page))


def assessing(case: Case) -> Feature:
    context, answer = case.kb.rag_context(case.question), f"{case.claim} [1]"
    return Feature(
        python=lambda kb: kb.assess(answer, context),
        http=("POST", "/api/assess", {"answer": answer, "context": context.to_json()}),
        mcp=("assess", {"answer": answer, "question": case.question}),
        # An agent has read the context, which the server then remembers.
        before=lambda name, call: name == "mcp" and call(("context", {"question": case.question})),
    )


def querying(sparql: str) -> Feature:
    return Feature(
        ["query", sparql],
        lambda kb: list(kb.query(sparql)),
        ("GET", "/sparql", {"query": sparql}),
        ("sparql", {"query": sparql}),
    )


def listing_conflicts(*, suspected: bool) -> Feature:
    return Feature(
        ["explain-conflict", *(["--suspected"] if suspected else [])],
        lambda kb: kb.explain_conflict(suspected=suspected),
        ("GET", "/api/conflicts", {"suspected": suspected}),
        ("explain_conflict", {"suspected": suspected}),
    )


def listing_statements(case: Case) -> Feature:
    path = str(case.corpus.page.relative_to(case.corpus.folder.parent))
    return Feature(
        ["statements", path],
        lambda kb: kb.statements(path),
        ("GET", "/api/statements", {"path": path}),
        ("statements", {"path": path}),
    )


def showing_the_last_compile(case: Case) -> Feature:
    number = case.kb.list_compiles().items[0].number
    return Feature(["diff"], lambda kb: kb.diff(), ("GET", f"/changes/{number}", {}))


ROWS: dict[str, Callable[[Case], Feature]] = {
    "no-change": compiling,
    "one-edit": editing,
    "one-file": editing_one_file,
    "context": lambda case: Feature(
        ["context", case.question],
        lambda kb: kb.rag_context(case.question),
        ("POST", "/api/context", {"question": case.question}),
        ("context", {"question": case.question}),
    ),
    "ask": lambda case: Feature(
        ["ask", "--no-model", case.question],
        lambda kb: kb.ask(case.question, use_model=False),
        ("POST", "/api/ask", {"question": case.question, "use_model": False}),
    ),
    "check": lambda case: Feature(
        ["check", case.claim],
        lambda kb: kb.check(case.claim),
        ("POST", "/api/check", {"claim": case.claim}),
        ("check", {"claim": case.claim}),
    ),
    "assess": assessing,
    "search": lambda case: Feature(
        python=lambda kb: kb.search(case.question), http=("GET", "/search", {"q": case.question})
    ),
    "explain": lambda case: Feature(
        ["explain", case.disputed.id],
        lambda kb: kb.explain(case.disputed.id),
        ("GET", "/api/explain", {"fact": case.disputed.id}),
    ),
    "explain-conflict": lambda case: Feature(
        ["explain-conflict", case.topic],
        lambda kb: kb.explain_conflict(case.topic),
        mcp=("explain_conflict", {"thing": case.topic}),
    ),
    "conflicts": lambda _: listing_conflicts(suspected=False),
    "suspected": lambda _: listing_conflicts(suspected=True),
    "review-list": lambda _: Feature(
        ["review", "list"], lambda kb: kb.review_queue(limit=50), ("GET", "/api/review", {})
    ),
    "verdict": lambda case: Feature(
        ["review", "accept", case.disputed.id],
        lambda kb: kb.accept(case.disputed.id),
        ("POST", "/api/review/accept", {"fact": case.disputed.id}),
        ("review", {"action": "accept", "fact": case.disputed.id, "note": "Checked."}),
        after=lambda: case.kb.undo(case.disputed.id),
    ),
    "fixes": lambda _: Feature(["fixes"], lambda kb: kb.fixes(), ("GET", "/api/fixes", {}), ("fixes", {})),
    "patch": lambda _: Feature(["fixes", "--patch"], lambda kb: kb.patch()),
    "report": lambda _: Feature(["report", "report.html"], lambda kb: kb.report(io.BytesIO()), ("GET", "/report", {})),
    "coverage": lambda _: Feature(["coverage"], lambda kb: kb.coverage()),
    "lint": lambda _: Feature(["lint", "--fail-on", "never"], lambda kb: kb.lint()),
    "status": lambda _: Feature(["status"], lambda kb: kb.status()),
    "health": lambda _: Feature(python=lambda kb: kb.health(), http=("GET", "/api/health", {})),
    "diff": showing_the_last_compile,
    "statements": listing_statements,
    "facts": lambda _: Feature(["facts"], lambda kb: kb.facts(), ("GET", "/facts", {})),
    "query-lookup": lambda case: querying(LOOKUP.format(case.disputed.iri)),
    "query-aggregate": lambda _: querying(AGGREGATE),
}


def plant_conflicts(folder: Path) -> None:
    for name, days in (("retention.md", 30), ("retention-faq.md", 90)):
        rules = (f"The {team} team's {records} must be kept for {days} days." for team in TEAMS for records in RECORDS)
        (folder / name).write_text("# Retention\n\n" + "\n\n".join(rules) + "\n", encoding="utf-8")


def prepare(kb: riverbank.KnowledgeBase, corpus: Corpus) -> list[riverbank.Fact]:
    """Gives the store its verdicts and its questions, if it lacks them. Returns the statements left in dispute."""
    planted = kb.statements(corpus.folder / "retention.md")
    for statement in planted[::2]:
        if statement.status != "verified":
            kb.accept(statement.id)
    kb.coverage(corpus.questions[:STORED_QUESTIONS])
    disputed = [statement for statement in planted[1::2] if statement.status == "disputed"]
    if not disputed:
        raise SystemExit("None of the planted conflicts is open.")
    return disputed


def median_seconds(features: Iterator[Feature], name: str, interface: Interface, patience: float) -> float | None:
    """The first call only warms up, unless it is very slow. The result is None if the interface lacks the feature."""
    times: list[float] = []
    for feature in itertools.islice(features, MOST_CALLS + 1):
        if (call := getattr(feature, name)) is None:
            return None
        feature.before(name, interface)
        started = time.perf_counter()
        interface(call)
        times.append(time.perf_counter() - started)
        feature.after()
        if sum(times) > patience and (len(times) > 1 or times[0] > 3 * patience):
            break
    return median(times[1:] or times)


def run(arguments: argparse.Namespace, corpus: Corpus, work: Path) -> None:
    release, store = this_release(work), work / ("semantic-store" if arguments.semantic else "store")
    plant_conflicts(corpus.folder)
    with ExitStack() as opened:
        opened.enter_context(chdir(work))
        opened.callback(release.riverbank, store, "db", "stop")
        flags = ["--semantic"] if arguments.semantic else []
        compiled = release.riverbank(store, "compile", corpus.folder.name, *flags)
        kb = opened.enter_context(riverbank.connect(store))
        disputed, status = prepare(kb, corpus), kb.status()
        print(
            f"{status.sources:,} pages, {sum(status.statements.values()):,} statements, {status.conflicts:,} conflicts."
            f" Bringing the store up to date took {duration(compiled.seconds)}."
        )
        inputs = zip(corpus.questions, corpus.claims, itertools.cycle(disputed), itertools.cycle(TEAMS), strict=False)
        cases = [Case(kb, corpus, *given) for given in inputs]
        interfaces = {name: opened.enter_context(INTERFACES[name](release, store)) for name in arguments.interfaces}
        print_header(*interfaces)
        for row in arguments.rows:
            figures = (
                median_seconds(map(ROWS[row], cases), name, interface, arguments.seconds)
                for name, interface in interfaces.items()
            )
            print_row(row, *("" if seconds is None else duration(seconds) for seconds in figures))
