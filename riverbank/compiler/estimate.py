"""Estimates a compile's model usage without calling a model or changing a fact."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from riverbank.compiler.extract import Extracted
from riverbank.compiler.locations import source_id
from riverbank.compiler.places import Places
from riverbank.compiler.plan import FileFailure, Plan
from riverbank.compiler.prepare import read_batches
from riverbank.compiler.recipes import Recipes
from riverbank.compiler.record_statements import StatementRecords
from riverbank.compiler.requests.waiting import read_occurrences
from riverbank.judge.llm.estimate import judging_usage
from riverbank.judge.llm.excerpts import Occurrence
from riverbank.llm.channel import Way
from riverbank.llm.endpoints import ModelChoice
from riverbank.model.metadata import Standing
from riverbank.model.usage import Usage
from riverbank.store.database import Database
from riverbank.store.terms import TermWriter


@dataclass
class Forecast:
    """`usage` includes `judging`, which is the llm judge's."""

    sources: int
    sources_changed: int = 0
    fragments_to_extract: int = 0
    fragments_cached: int = 0
    statements_to_read: int = 0
    usage: Usage = field(default_factory=Usage)
    judging: Usage = field(default_factory=Usage)
    failures: list[FileFailure] = field(default_factory=list)


def forecast(database: Database, plan: Plan, recipes: Recipes, judge: ModelChoice | None, *, afresh: bool) -> Forecast:
    """`judge` is the llm judge's model, if the store is to have that judge."""
    found = Forecast(len(plan.unchanged), fragments_cached=sum(source.fragments for source in plan.unchanged))
    seen: set[str] = set()
    new: list[Occurrence] = []
    found.failures = list(plan.failures)
    for batch in read_batches(database, plan.jobs, found.failures):
        _add_extraction(database, found, batch, seen)
        new += [occurrence for source in batch for occurrence in _occurrences(source)] if judge else []
    if judge:
        _add_judging(database, found, plan, new, judge, afresh=afresh)
    if recipes.channel.way is Way.BATCH:
        found.usage, found.judging = (
            replace(usage, cost=usage.cost and usage.cost / 2) for usage in (found.usage, found.judging)
        )
    found.failures.sort()
    return found


def _add_extraction(database: Database, found: Forecast, batch: list[Extracted], seen: set[str]) -> None:
    work = [
        (passage, {extractor: source.job.recipe.saved_as(extractor, key) for extractor, key in keys.items()})
        for source in batch
        for passage, keys in source.passages()
    ]
    with database.read() as session:
        seen.update(session.store.saved_keys(keys=[key for _, own in work for keys in own.values() for key in keys]))
    for passage, own in work:
        is_needed = any(keys[0] not in seen for keys in own.values())
        for extractor, keys in own.items():
            if keys[0] not in seen:
                found.usage += extractor.estimate(passage)
            if extractor.judge and keys[1] not in seen:
                found.usage += extractor.estimate_judging(passage)
            seen.update(keys)
        found.fragments_to_extract += is_needed
        found.fragments_cached += not is_needed
    found.sources += len(batch)
    found.sources_changed += len(batch)


def _occurrences(source: Extracted) -> Iterator[Occurrence]:
    job, records = source.job, StatementRecords()
    places, is_norm = Places(job.form, source.document.text), job.recipe.profile.is_normative(job.relative)
    records.add(TermWriter(), source_id(job.path), source.document, places, [(0, 0)], is_norm=is_norm)
    for row in records.evidence:
        if row.standing in (Standing.CURRENT, Standing.INFORMAL):
            yield Occurrence(row.statement, records.recorded[row.statement].words, row.source, 0, job.relative)


def _add_judging(
    database: Database, found: Forecast, plan: Plan, new: list[Occurrence], judge: ModelChoice, *, afresh: bool
) -> None:
    replaced = {source_id(job.path) for job in plan.jobs} | {source.id for source in plan.gone}
    with database.read() as session:
        kept = [occurrence for occurrence in read_occurrences(session, None) if occurrence.source not in replaced]
        every = {occurrence.statement: occurrence for occurrence in (*kept, *new)}
        read = set() if afresh else set(session.judging.read_among(ids=every))
        waiting = 0 if afresh else len(session.requests.waiting(purposes=["challenge"]))
    due = sorted((own for own in every.values() if own.statement not in read), key=lambda own: (own.page, own.source))
    found.statements_to_read = len(due)
    found.judging = judging_usage(due, list(every.values()), waiting, judge.prices)
    found.usage += found.judging
