"""Finds the stored sources that a compile's new texts come from, so that boundaries and readers can follow them."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from riverbank.compiler.collections.stored_sources import StoredSources
from riverbank.compiler.locations import source_id
from riverbank.compiler.on_disk import has_vanished
from riverbank.compiler.plan import Job, Plan
from riverbank.sources.fingerprints import NEAR_COPY, RENAMED, fingerprint


def forebears(
    plan: Plan, stored: StoredSources, jobs: Collection[Job], followed: Mapping[int, str], fewest: int = 0
) -> dict[Job, set[int]]:
    """The `followed` sources that each job's file is, moved, or is a copy or a part of. It has their texts' digests.

    A copy of a file that is still in its place must have at least the `fewest` of its sentences.
    """
    if not (jobs and followed):
        return {}
    originals = stored.originals(set(followed.values()), apart_from=followed)
    sources = {source.id: source for source in stored.under("") if source.id in followed}
    staying = set(sources.values()).difference(plan.gone)
    in_place = {source.text_digest for source in staying if not has_vanished(source.location)}
    having: dict[str, set[int]] = defaultdict(set)
    for source, text_digest in followed.items():
        having[text_digest].add(source)

    def copied_in(text: str) -> set[int]:
        return {
            source
            for likeness in originals.like(fingerprint(text))
            if max(likeness.of_original, likeness.of_text) > (NEAR_COPY if likeness.original in in_place else RENAMED)
            if likeness.sentences >= fewest or likeness.original not in in_place
            for source in having[likeness.original]
        }

    found = {}
    for job in jobs:
        own = copied_in(job.text) - {source_id(job.path)}
        if own and (before := sources.get(source_id(job.path))):  # an edit of one of two twins copies nothing
            own -= copied_in(stored.text(before))
        if (origin := plan.origins.get(job.location)) and origin.id in followed:
            own.add(origin.id)
        if own:
            found[job] = own
    return found
