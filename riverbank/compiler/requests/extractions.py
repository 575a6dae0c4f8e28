"""Records again, from their stored text, the sources whose extraction has had replies since they were compiled."""

from collections import defaultdict
from contextlib import closing

from riverbank.compiler.placement import Placement, read_placements
from riverbank.compiler.plan import FileFailure, Job
from riverbank.compiler.prepare import prepare
from riverbank.compiler.recipes import Recipes
from riverbank.compiler.requests.waiting import channel_of
from riverbank.compiler.store_sources import replace_sources
from riverbank.llm.channel import Request, Way
from riverbank.llm.endpoints import Defaults
from riverbank.settle.change import Change
from riverbank.store.database import Database
from riverbank.store.profiles import read_profiles
from riverbank.store.queries.sources import KnownSource


def record_answered(database: Database) -> list[FileFailure]:
    """Each source has the model and the prompt that the environment gave when its requests were made."""
    by_defaults: dict[Defaults, list[KnownSource]] = defaultdict(list)
    with database.read() as session:
        for source in session.requests.answered_sources():
            by_defaults[Request.from_json(session.requests.a_plan_of(source=source.id)).defaults].append(source)
    return [failure for defaults, sources in by_defaults.items() for failure in _record(database, defaults, sources)]


def _record(database: Database, defaults: Defaults, sources: list[KnownSource]) -> list[FileFailure]:
    channel = channel_of(database, Way.DEFERRED, defaults=defaults)
    with database.save() as session:
        profiles, run = read_profiles(session), session.sources.start_run()
        placements = read_placements(session, [source.id for source in sources])
    failures: list[FileFailure] = []
    with closing(Recipes(None, (), channel, profiles)) as recipes:
        jobs = [
            Job.of_stored(own, recipes, placements.get(own.id, Placement()))
            for own in sources
            if own.profile in profiles
        ]
        for batch in prepare(database, jobs, {source.path: source for source in sources}, lambda *_: None, None):
            recorded = {*batch.records.kept, *(row.id for row in batch.records.sources)}
            before = [source for source in sources if source.id in recorded]
            with database.write() as session:
                # If another compile has replaced one meanwhile, the next import or compile takes up the rest.
                if set(before) <= set(session.requests.answered_sources()):
                    replace_sources(session, batch.records, [], Change(batch.records.terms, run=run))
                    session.collections.enrol([(own.id, own.collection, own.member) for own in before])
                    session.sources.continue_run(id=run)
            failures += batch.failures
    return failures
