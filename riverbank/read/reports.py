"""Builds the reports that count what a store holds and what a compile did."""

from collections.abc import Iterable
from typing import get_args

from riverbank.compiler.pipeline import Outcome
from riverbank.model.status import Status
from riverbank.model.usage import Usage
from riverbank.read.reader import Reader, instant
from riverbank.results.base import Clearance, EpistemicState
from riverbank.results.compiles import Comparison, CompileReport, Failure, StoreStatus
from riverbank.results.grades import ClaimState


def compile_report(reader: Reader, outcome: Outcome, usage: Usage) -> CompileReport:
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
        compared=_comparison(reader),
        statements_embedded=outcome.embedded,
        pairs_judged=outcome.judged,
    )


def store_status(reader: Reader, store: str) -> StoreStatus:
    totals = reader.session.read.totals()
    outcomes, compared = reader.session.check.outcomes(), _comparison(reader)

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
        semantic=compared.judge is not None,
        compared=compared,
    )


def _comparison(reader: Reader) -> Comparison:
    row = reader.session.read.comparison()
    return Comparison(row.live, row.judged if row.judge else 0, row.judge, row.suspected)


def _by_status(reader: Reader, column: str = "facts") -> dict[str, int]:
    counts = {row.status: getattr(row, column) for row in reader.session.read.facts_by_status()}
    return {status.value: counts.get(status, 0) for status in Status}
