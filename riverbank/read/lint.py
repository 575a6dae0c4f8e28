"""Collects lint findings for a documentation repository's CI, each with a file and a line."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from riverbank.compiler.locations import is_a_correction
from riverbank.model.conflicts import ConflictKind
from riverbank.read.conflicts import departures, undated_conflicts
from riverbank.read.coverage import questions
from riverbank.read.fixes import open_fixes
from riverbank.read.pages.entity_pages import entity_pages
from riverbank.read.reader import Reader, is_stale
from riverbank.read.reports import comparison
from riverbank.read.secrets import StoredSecrets
from riverbank.read.statement_conflicts import explain_suspected, suspected_pairs
from riverbank.results.comparison_text import limits_reached, unfinished
from riverbank.results.fixes import Fix
from riverbank.results.knowledge import Conflict, Fact
from riverbank.results.masking import masked
from riverbank.results.reports import Finding
from riverbank.store.session import Session
from riverbank.store.terms import read_terms
from riverbank.text.secrets.masking import mask


class Rule(NamedTuple):
    summary: str
    advice: str


RULES = {
    "shape": Rule("The graph breaks one of the profile's SHACL shapes.", "Correct the text, or change the shape."),
    "conflict": Rule(
        "Facts contradict each other, or one is disputed.",
        "Run `riverbank explain-conflict`. Correct one side, or rule with `riverbank review accept`.",
    ),
    "contradiction": Rule(
        "Two statements can't both be so.",
        "Correct one of the two. If both hold, say so with `riverbank review dismiss`.",
    ),
    "rejected": Rule(
        "The text states what a reviewer has rejected or corrected.",
        "Correct the text, as `riverbank fixes --patch` does. If it is right, run `riverbank review undo`.",
    ),
    "boundary": Rule(
        "A boundary would be dropped, has followed guarded text to another file, or guards nothing.",
        "Mend the profile, or compile with --lift if that is meant.",
    ),
    "readers": Rule(
        "A restriction is no longer declared, a rule restricts nothing, or a file's articles differ in their readers.",
        "Mend the profile or the file, or compile with --lift-readers if the source is to have more readers.",
    ),
    "secret": Rule(
        "The text has what looks like a password, a key or a token.",
        "Revoke it, take it out, and erase it with `riverbank forget`. Write a placeholder as <name>.",
    ),
    "unread": Rule("A file could not be read to the end.", "Fix the cause that the message names, and compile again."),
    "uncompared": Rule(
        "The judge has not compared everything, so there may be more contradictions.",
        "Compile again, or answer the requests that `riverbank requests` counts.",
    ),
    "overruled": Rule(
        "Two statements clash in their words, and the llm judge did not uphold that.",
        "Read its reason in `riverbank explain-conflict --suspected`, then confirm or dismiss the pair.",
    ),
    "departure": Rule("What is so departs from what ought to be.", "Change the practice, or the rule that it breaks."),
    "absence": Rule(
        "Something that should be there was looked for and not found.",
        "Add it to the text, or state it with `riverbank review add`.",
    ),
    "question": Rule("A competency question has no answer.", "Write the answer, or change the profile's question."),
    "inferred-page": Rule(
        "Under 40% of the claims on an entity's page are sourced.", "State the claims in a document, or reject them."
    ),
    "stale": Rule("A source is older than its profile allows.", "Review the page, and update its date."),
}


def lint(reader: Reader) -> list[Finding]:
    secrets = StoredSecrets(reader.session)
    return secrets.masked(
        [*_conflicts(reader), *other_findings(reader), *secrets.findings, *uncompared(reader.session)]
    )


def other_findings(reader: Reader) -> list[Finding]:
    """All but those of conflicts and secrets."""
    findings = [
        *_rejected(reader),
        *_overruled(reader),
        *_departures(reader),
        *_gaps(reader),
        *_sources(reader),
        *_pages(reader),
    ]
    if any(profile.loaded.shapes for profile in reader.pool.profiles):
        from riverbank.read.shapes import violations

        findings += violations(reader)
    return list(dict.fromkeys(findings))


def with_unread(findings: Iterable[Finding], unread: Iterable[tuple[str, str]]) -> list[Finding]:
    """Adds a finding for each path that could not be read, and puts them all in order."""
    in_files = (one for one in findings if not is_a_correction(one.path))
    every = {*in_files, *(Finding("unread", "error", mask(reason), path, 1) for path, reason in unread)}
    return sorted(every, key=lambda one: (one.path, one.line, one.rule, one.message))


def conflict_finding(conflict: Conflict, message: str, place: tuple[str, int]) -> Finding:
    if conflict.kind == ConflictKind.STATEMENT:
        return Finding("contradiction", "warning", message, *place)
    return Finding("conflict", "error", message, *place)


def _conflicts(reader: Reader) -> Iterator[Finding]:
    for conflict in undated_conflicts(reader, None):
        for claim in conflict.claims:
            against = "; ".join(_cited(reader, other) for other in _others(conflict, claim))
            message = f"{conflict.reason} Here: {claim.text.rstrip('.')}.{f' Against: {against}.' if against else ''}"
            yield from (conflict_finding(conflict, message, place) for place in reader.places(claim))


def uncompared(session: Session) -> list[Finding]:
    """What stands between "no findings" and "no contradictions"."""
    compared = comparison(session)
    left, limits = unfinished(compared), limits_reached(compared)
    paths = session.judging.first_uncompared() if left or limits else []
    return [
        *(Finding("uncompared", "warning", left, path, 1) for path in paths if left),
        *(Finding("uncompared", "note", limits, path, 1) for path in paths if limits),
    ]


def _overruled(reader: Reader) -> Iterator[Finding]:
    for conflict in explain_suspected(reader, [row for row in suspected_pairs(reader.session) if row.overrules]):
        for claim in conflict.claims:
            against = "; ".join(_cited(reader, other) for other in _others(conflict, claim))
            message = f"{conflict.model} did not uphold this conflict of the words. Against: {against}."
            yield from (Finding("overruled", "note", message, *place) for place in reader.places(claim))


def _others(conflict: Conflict, claim: Fact) -> list[Fact]:
    """A few claims of the other positions."""
    rivals = (position.claims[0] for position in conflict.positions if all(own is not claim for own in position.claims))
    return list(islice(rivals, 3))


def _rejected(reader: Reader) -> Iterator[Finding]:
    """A sentence and the fact that it gave make one finding."""
    found: dict[tuple[str, int, int], str] = {}
    for claim in reader.facts(reader.session.upkeep.rejected_and_stated()).values():
        message = f"A reviewer has rejected this: {claim.text.rstrip('.')}."
        found |= {(piece.path, piece.line, piece.start): message for piece in claim.evidence}
    for fix in open_fixes(reader) if found else ():
        found[fix.path, fix.line, fix.evidence.start] += _right_words(masked(fix))
    yield from (Finding("rejected", "warning", message, path, line) for (path, line, _), message in found.items())


def _right_words(fix: Fix) -> str:
    if fix.new:
        return f" It should read: {fix.new.rstrip('.')}."
    return f" It should agree with: {fix.accepted.text.rstrip('.')}." if fix.accepted else ""


def _departures(reader: Reader) -> Iterator[Finding]:
    for one in departures(reader, None):
        message = f"{one.fact.text}. This departs from: {_cited(reader, one.norm)}."
        yield from (Finding("departure", "warning", message, *place) for place in reader.places(one.fact))


def _cited(reader: Reader, fact: Fact) -> str:
    return fact.text + "".join(f" ({path}:{line})" for path, line in reader.places(fact)[:1])


def _gaps(reader: Reader) -> Iterator[Finding]:
    for one in reader.absences(reader.session.read.absences_about(everything=True, entities=[], predicates=[])):
        yield Finding("absence", "warning", f"{one.subject_label}: {one.reason}", one.path, one.line)
    for question in questions(reader):
        if not question.answered:
            message = f"The question `{question.id}` has no answer. {question.description or ''}".strip()
            yield Finding("question", "warning", message, question.path, question.line)


def _pages(reader: Reader) -> Iterator[Finding]:
    for page in entity_pages(reader, reader.session.pages.partly_unsourced()):
        if page.level == "INFERRED":
            claims = page.claims or page.mentions
            sourced = sum(one.attribution == "sourced" for one in claims)
            message = f"The page of {page.label} is INFERRED: {sourced} of its {len(claims)} claims are sourced."
            yield from (Finding("inferred-page", "warning", message, *place) for place in reader.places(claims[0])[:1])


def _sources(reader: Reader) -> Iterator[Finding]:
    rows, waiting = reader.session.upkeep.sources_to_lint(), set(reader.session.requests.waiting_sources())
    dates = read_terms(reader.session, (row.date for row in rows))
    for path, complete, date, stale_days in rows:
        if path in waiting:
            yield Finding("unread", "warning", "Some of its fragments wait for a model's reply.", path, 1)
        elif not complete:
            yield Finding("unread", "error", "Some of its fragments could not be read.", path, 1)
        if date is None and stale_days is not None:
            yield Finding("stale", "note", "It has no date, so it may be stale.", path, 1)
        elif date and is_stale(dates[date].lexical, stale_days):
            message = f"It is dated {dates[date].lexical}, and is stale after {stale_days} days."
            yield Finding("stale", "warning", message, path, 1)
