"""Builds the reports that count what a store holds and what a compile did."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, get_args

from riverbank.compiler.judging.choice import stored_tiers
from riverbank.model.statements import JudgeName
from riverbank.model.status import Status
from riverbank.model.usage import Usage
from riverbank.read.fixes import open_fixes
from riverbank.read.reader import Reader, instant
from riverbank.read.statement_conflicts import suspected_pairs
from riverbank.results.base import Clearance, EpistemicState
from riverbank.results.compiles import Comparison, CompileReport, Failure, PageGroup, Requests, StoreStatus
from riverbank.results.grades import ClaimState
from riverbank.store.session import Session

if TYPE_CHECKING:
    from riverbank.compiler.pipeline import Outcome


def compile_report(reader: Reader, outcome: "Outcome", usage: Usage) -> CompileReport:
    return CompileReport(
        profiles=outcome.profiles,
        sources=len(outcome.sources),
        sources_changed=outcome.changed,
        sources_removed=outcome.removed,
        fragments_extracted=outcome.fragments_extracted,
        fragments_cached=outcome.fragments_cached,
        facts=_by_status(reader),
        conflicts=reader.session.read.open_conflicts(),
        absences=reader.absences(reader.session.read.absences_in_sources(ids=outcome.sources)),
        failures=[Failure(*failure) for failure in outcome.failures],
        skipped=outcome.skipped,
        forgotten=outcome.forgotten,
        warnings=outcome.warnings,
        rejected=reader.session.sources.claims_rejected_in_sources(ids=outcome.sources),
        usage=usage,
        statements=_by_status(reader, "statements"),
        compared=comparison(reader.session),
        statements_embedded=outcome.embedded,
        pairs_judged=outcome.judged,
        taken_for=[PageGroup(*row) for row in reader.session.sources.kinds_of_pages(ids=outcome.sources)],
        requests=waiting_requests(reader.session),
        sources_restricted=reader.session.source_readers.count_restricted(ids=outcome.sources),
        fixes=len(open_fixes(reader)),
        fixes_closed=outcome.fixes_closed,
    )


def store_status(reader: Reader, store: str) -> StoreStatus:
    totals = reader.session.read.totals()
    outcomes, compared = reader.session.check.outcomes(), comparison(reader.session)

    def spread(names: Iterable[str], column: str) -> dict[str, int]:
        return {str(name): sum(row.times for row in outcomes if getattr(row, column) == name) for name in names}

    return StoreStatus(
        store=store,
        profiles=dict(reader.session.read.sources_by_profile()),
        sources=totals.sources,
        incomplete=totals.incomplete,
        fragments=totals.fragments,
        entities=totals.entities,
        facts=_by_status(reader),
        conflicts=reader.session.read.open_conflicts(),
        absences=totals.absences,
        last_compiled=instant(totals.last_compiled) if totals.last_compiled else None,
        answer_states=spread(get_args(EpistemicState), "state"),
        claim_states=spread(ClaimState, "state"),
        clearances=spread(get_args(Clearance), "clearance"),
        statements=_by_status(reader, "statements"),
        semantic=reader.is_semantic,
        compared=compared,
        requests=waiting_requests(reader.session),
    )


def comparison(session: Session) -> Comparison:
    row, (judge, is_semantic) = session.read.comparison(), stored_tiers(session)
    listed = len(suspected_pairs(session)) if row.suspected else 0
    found = Comparison(
        by_words=row.live,
        judge=judge.value if is_semantic or judge is not JudgeName.WORDS else None,
        suspected=listed,
        overruled=row.overruled,
        held_back=row.suspected - listed,
        crowded=row.crowded,
    )
    if judge is JudgeName.LOCAL:
        uncompared = session.semantic.count_unplaced(looking_back=session.as_of is not None)
        return replace(found, by_meaning=row.live - uncompared, uncompared=uncompared)
    if judge is JudgeName.LLM:
        uncompared, unchallenged, models = session.judging.progress(at=session.as_of)
        read = row.live - uncompared
        return replace(found, by_meaning=read, uncompared=uncompared, unchallenged=unchallenged, models=tuple(models))
    return found


def waiting_requests(session: Session) -> Requests:
    rows = session.requests.request_counts()
    return Requests(
        waiting=sum(row.waiting for row in rows),
        in_batches=sum(row.in_batches for row in rows),
        failed=sum(row.failed for row in rows),
        **{row.purpose: row.waiting for row in rows},
    )


def _by_status(reader: Reader, column: str = "facts") -> dict[str, int]:
    counts = {row.status: getattr(row, column) for row in reader.session.read.facts_by_status()}
    return {status.value: counts.get(status, 0) for status in Status}
