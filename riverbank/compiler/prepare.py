"""Turns a plan's jobs into batches of rows to write, using a process pool when that is faster."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from riverbank.compiler.extract import Elsewhere, Extracted, Report, extract, extract_for_another
from riverbank.compiler.garbage import collection_paused
from riverbank.compiler.locations import source_id
from riverbank.compiler.plan import FileFailure, Job
from riverbank.compiler.process_pool import ProcessPool
from riverbank.compiler.recipes import Recipe
from riverbank.compiler.record import Records
from riverbank.compiler.tasks import Advance
from riverbank.errors import SourceError
from riverbank.extract.base import FragmentInContext
from riverbank.sources.content import Content, converted, open_file
from riverbank.sources.folders import size_of
from riverbank.sources.page_readers import is_for_a_plugin, readers_in
from riverbank.sources.parse import parse
from riverbank.store.database import Database
from riverbank.store.queries.sources import KnownSource

# Only a batch or two is in memory at once, and each batch is committed atomically.
_BATCH_SOURCES, _BATCH_CHARACTERS = 2000, 2_000_000
# The most work that a pool process gets at a time. A large file is split up by fragment.
_SHARE_SOURCES, _SHARE_BYTES, _LARGE_BYTES = 50, 30_000, 300_000
# Less input than this is finished before a pool process could start.
_WORTH_HELPERS_BYTES = 150_000


@dataclass
class Prepared:
    """One batch, ready to write. `fresh` and `cached` count fragments."""

    jobs: int = 0
    records: Records = field(default_factory=Records)
    failures: list[FileFailure] = field(default_factory=list)
    fresh: int = 0
    cached: int = 0

    def extend(self, other: "Prepared") -> None:
        self.jobs += other.jobs
        self.records.extend(other.records)
        self.failures += other.failures
        self.fresh += other.fresh
        self.cached += other.cached


def read_batches(database: Database, jobs: Sequence[Job], failures: list[FileFailure]) -> Iterator[list[Extracted]]:
    batch: list[Extracted] = []
    size = 0
    for job in jobs:
        if len(batch) >= _BATCH_SOURCES or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
        try:
            text, text_digest = _content(database, job)
            batch.append(Extracted(job, parse(job.path, text, job.surroundings), text_digest))
            size += len(text)
        except SourceError as error:
            failures.append(FileFailure(job.path, str(error)))
    yield batch


def _content(database: Database, job: Job) -> Content:
    if job.opened:
        return converted(Path(job.form), job.opened)
    return _file_content(job, job.file) if job.file else _stored_content(database, job)


def _file_content(job: Job, file: Path) -> Content:
    """Its readers are stored by now, so a text that has since declared others must not be."""
    opened = open_file(file, job.encoding)
    content = converted(file, opened)
    own = content.text if is_for_a_plugin(file) else opened.data
    if isinstance(own, str) and readers_in(file.name, own).audience != job.page_readers:
        raise SourceError("its `readers` changed during the compile. Compile it again")
    return content


def _stored_content(database: Database, job: Job) -> Content:
    with database.read() as session:
        texts = session.sources.source_text(id=source_id(job.path))
    if not texts:
        raise SourceError("another compile has removed it")
    return Content(*texts[0])


def prepare(
    database: Database,
    jobs: Sequence[Job],
    known: Mapping[str, KnownSource],
    advance: Advance,
    elsewhere: Elsewhere | None,
) -> Generator[Prepared]:
    """Prepares the batches in this process. If `elsewhere` is given, it does the extraction."""
    unread: list[FileFailure] = []
    for batch in read_batches(database, jobs, unread):
        extract(database, batch, advance, elsewhere)
        prepared = Prepared(len(batch) + len(unread), failures=unread.copy())
        unread.clear()
        batch.reverse()
        while batch:  # free each source before the rows are written
            _add(prepared, batch.pop(), known)
        yield prepared


def _add(prepared: Prepared, source: Extracted, known: Mapping[str, KnownSource]) -> None:
    if (stored := known.get(source.job.path)) and _would_only_lose(source, stored):
        prepared.records.keep(stored.id, source)
    else:
        prepared.records.add(source)
    prepared.failures += source.failures
    prepared.fresh += source.fresh
    prepared.cached += source.cached


def _would_only_lose(source: Extracted, stored: KnownSource) -> bool:
    """Whether to keep the stored results: the text is unchanged, and the new extractors have not read all of it.

    Replies are recorded with the stored profile and extractors, so a source that changes those can't be kept for them.
    """
    job = source.job
    is_same_recipe = (job.recipe.profile.digest, job.recipe.listed) == (stored.profile, stored.extractors)
    is_unfinished = bool(source.failures) or (bool(source.waiting) and is_same_recipe and stored.complete)
    return is_unfinished and source.text_digest == stored.text_digest and job.settings != stored.settings


def prepare_on_cores(
    database: Database, jobs: Sequence[Job], known: Mapping[str, KnownSource], advance: Advance, cores: int
) -> Generator[Prepared]:
    """Prepares the batches in a process pool, which works on the next batch while the caller writes one."""
    sizes = [_size(job) for job in jobs]
    if cores < 2 or sum(sizes) < _WORTH_HELPERS_BYTES or not all(job.recipe.is_computed for job in jobs):
        yield from prepare(database, jobs, known, advance, None)
        return
    small = [(job, size) for job, size in zip(jobs, sizes, strict=True) if size < _LARGE_BYTES]
    shares = ([job for job, _ in small[part]] for part in _shares([size for _, size in small]))
    calls = ((share, {job.path: known[job.path] for job in share if job.path in known}) for share in shares)
    # Nothing runs in parallel with the last write, so batches get smaller towards the end.
    most = min(max(len(small) // 6, 1), _BATCH_SOURCES)
    # The pool needs a batch of work in hand, so that it goes on for as long as the one before takes to write.
    ahead = max(most // _SHARE_SOURCES, _BATCH_CHARACTERS // _SHARE_BYTES)
    with closing(ProcessPool(database, cores)) as helpers:
        batch, left = Prepared(), len(small)
        for share in helpers.map(_prepare_share, calls, ahead):
            advance(share.fresh, share.fresh)
            batch.extend(share)
            sources = batch.records.sources
            left -= share.jobs
            if len(sources) >= min(most, left) or sum(len(one.text) for one in sources) >= _BATCH_CHARACTERS:
                yield batch
                batch = Prepared()
        for job in (job for job, size in zip(jobs, sizes, strict=True) if size >= _LARGE_BYTES):
            yield from prepare(database, [job], known, advance, partial(_share_out, helpers, advance))


def _size(job: Job) -> int:
    if job.opened:
        return len(job.opened.data)
    with suppress(OSError, SourceError):  # the error is reported when the file is read
        return size_of(job.file) if job.file else 0
    return 0


def _shares(sizes: Sequence[int]) -> Iterator[slice]:
    first = total = 0
    for index, size in enumerate(sizes, 1):
        total += size
        if index - first >= _SHARE_SOURCES or total >= _SHARE_BYTES or index == len(sizes):
            yield slice(first, index)
            first, total = index, 0


@collection_paused()
def _prepare_share(database: Database, jobs: Sequence[Job], known: Mapping[str, KnownSource]) -> Prepared:
    whole = Prepared()
    for part in prepare(database, jobs, known, lambda *_: None, None):
        whole.extend(part)
    return whole


def _share_out(
    helpers: ProcessPool, advance: Advance, recipe: Recipe, passages: list[FragmentInContext]
) -> Iterator[Report]:
    advance(0, len(passages))
    parts = list(_shares([len(one.fragment.text) for one in passages]))
    reports = helpers.map(extract_for_another, ((recipe, passages[part]) for part in parts), 0)
    for part, report in zip(parts, reports, strict=True):
        advance(part.stop - part.start, 0)
        yield report
