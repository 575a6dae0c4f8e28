"""Builds a source's page with its statements and its facts' quotes marked, and fetches the text around quotes."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from riverbank.compiler.locations import source_id
from riverbank.errors import NotFoundError
from riverbank.model.metadata import Standing
from riverbank.model.terms import RDF_TYPE, iri
from riverbank.read.pages.paging import checked, rows_before
from riverbank.read.reader import Reader, fragment_id, is_stale, short_id
from riverbank.read.source_readers import readers_by_path
from riverbank.results.knowledge import Evidence
from riverbank.results.pages import PAGE_SIZE, Paged, Setting, SourcePage, SourceSummary, Stretch
from riverbank.store.queries.pages import QuotePlace, SourceOverview
from riverbank.store.term_ids import storable, term_id

_CHARACTERS_A_PAGE, _AROUND = 20_000, 300
_TYPE = term_id(iri(RDF_TYPE))


def _summaries(reader: Reader, rows: list[SourceOverview]) -> list[SourceSummary]:
    readers = readers_by_path(reader.session, [row.path for row in rows])
    return [_summary(row, readers.get(row.path)) for row in rows]


def _summary(row: SourceOverview, readers: str | None) -> SourceSummary:
    stale = row.date is not None and is_stale(row.date, row.stale_days)
    kind = Standing(row.standing), row.edition, row.language, readers
    return SourceSummary(row.path, row.profile, row.complete, row.url, row.owner, row.date, stale, row.facts, *kind)


def sources(reader: Reader, page: int) -> Paged[SourceSummary]:
    rows = reader.session.pages.source_summaries(id=None, type=_TYPE, most=PAGE_SIZE, skipped=rows_before(page))
    return Paged.of(_summaries(reader, rows), page, reader.session.pages.count_sources())


def source_page(reader: Reader, path: str, page: int, at: int | None, line: int | None) -> SourcePage:
    """With `at`, an offset in the text, or else with `line`, it returns the page that has that place."""
    source, page = source_id(storable(path)), checked(page)
    rows = reader.session.pages.source_summaries(id=source, type=_TYPE, most=1, skipped=0)
    if not rows:
        raise NotFoundError(f"No source in the store has the path {path}.")
    text = reader.session.sources.source_text(id=source)[0].text
    cuts = [0]
    while len(text) - cuts[-1] > _CHARACTERS_A_PAGE:
        limit = cuts[-1] + _CHARACTERS_A_PAGE
        cuts.append(text.rfind("\n", limit - _CHARACTERS_A_PAGE // 2, limit) + 1 or limit)
    is_a_line = at is None
    if at is None and line is not None:
        at = sum(len(one) + 1 for one in text.split("\n")[: max(line - 1, 0)])
    page = min(page if at is None else max(1, sum(cut <= at for cut in cuts)), len(cuts))
    first, last = [*cuts, len(text)][page - 1 : page + 1]
    quoted = reader.session.pages.quotes_between(source=source, first=first, last=last, type=_TYPE)
    said = reader.session.pages.statements_between(source=source, first=first, last=last)
    marked = None
    if at is not None and first <= at < last:
        ends = [row.char_end for row in (*quoted, *said) if row.char_start == at and not is_a_line]
        line_end = text.find("\n", at + 1)
        marked = at, min(last, min(ends, default=last if line_end < 0 else line_end))
    inner = (edge for row in (*quoted, *said) for edge in row[1:] if first < edge < last)
    edges = sorted({first, last, *inner, *(marked or ())})
    facts, statements = _covering(edges, quoted), _covering(edges, said)
    stretches = [Stretch(at, text[at:end], list(facts[at]), list(statements[at])) for at, end in pairwise(edges)]
    return SourcePage(
        source=_summaries(reader, rows)[0],
        text=Paged(stretches, page, len(cuts), len(text)),
        facts=list(reader.facts(dict.fromkeys(row.fact for row in quoted)).values()),
        statements=list(reader.statements(dict.fromkeys(row.fact for row in said)).values()),
        marked=marked,
    )


def _covering(edges: list[int], quotes: list[QuotePlace]) -> dict[int, dict[str, None]]:
    """The ids of the claims that quote the text from each edge on, the narrowest quote first."""
    covering: dict[int, dict[str, None]] = defaultdict(dict)
    for claim, start, end in sorted(quotes, key=lambda row: row.char_end - row.char_start):
        for edge in edges[bisect_left(edges, start) : bisect_left(edges, end)]:
            covering[edge][short_id(claim)] = None
    return covering


def settings_of(reader: Reader, pieces: Iterable[Evidence]) -> dict[Evidence, Setting]:
    pieces = list(pieces)
    rows = {row.id: row for row in reader.session.pages.fragment_texts(ids=set(map(fragment_id, pieces)))}
    settings = {}
    for piece in pieces:
        row = rows[fragment_id(piece)]
        start, end = piece.start - row.char_start, piece.end - row.char_start
        before, after = row.text[max(0, start - _AROUND) : start], row.text[end : end + _AROUND]
        before = "…" + before.partition(" ")[2] if start > _AROUND else before
        after = after.rpartition(" ")[0] + "…" if end + _AROUND < len(row.text) else after
        settings[piece] = Setting(piece.path, piece.line, piece.start, row.title, before, piece.quote, after)
    return settings
