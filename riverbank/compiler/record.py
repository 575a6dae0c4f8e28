"""Converts extracted sources to table rows, without using the database."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from riverbank.compiler.extract import Extracted
from riverbank.compiler.placement import Placement
from riverbank.compiler.places import Places
from riverbank.compiler.record_statements import StatementRecords
from riverbank.compiler.spellings import Speller
from riverbank.extract.applicability import Force, force_of_fact, force_of_fragment
from riverbank.extract.base import Extractor, FragmentInContext
from riverbank.extract.rules.steps import link_steps
from riverbank.extract.rules.topics import document_topic
from riverbank.model.audience import Audience
from riverbank.model.document import Fragment, Span
from riverbank.model.entity_resolution import Spelling
from riverbank.model.extraction import Candidate, Extraction, Name, Rejection
from riverbank.model.metadata import Standing
from riverbank.model.profile.schema import Profile
from riverbank.model.status import Grade, Modality
from riverbank.model.terms import RDF_TYPE, XSD, Term, iri, literal, node
from riverbank.settle.assumptions import assumption_id
from riverbank.sources.details import source_details
from riverbank.sources.fingerprints import fingerprint
from riverbank.store.queries.binding import int_array
from riverbank.store.rows import (
    EvidenceRow,
    FragmentRow,
    GapRow,
    HandleRow,
    MentionRow,
    NameRow,
    RejectionRow,
    SourceRow,
    SurroundingsRow,
    name_id,
)
from riverbank.store.term_ids import storable
from riverbank.store.terms import TermWriter
from riverbank.text.fragment_handles import entries, file_name
from riverbank.text.handles import handle
from riverbank.text.stems import word_counts

_DATATYPE_BY_LENGTH = {4: XSD + "gYear", 7: XSD + "gYearMonth", 10: XSD + "date"}


@dataclass
class Records:
    """The rows for some sources. Settling fills in facts and entities later. `assumed` is keyed by evidence id.

    `readers` says who may read some sources, which may be others than these. Any other keeps its readers.
    """

    terms: TermWriter = field(default_factory=TermWriter)
    profiles: dict[str, Profile] = field(default_factory=dict)
    sources: list[SourceRow] = field(default_factory=list)
    surroundings: list[SurroundingsRow] = field(default_factory=list)
    fragments: list[FragmentRow] = field(default_factory=list)
    handles: list[HandleRow] = field(default_factory=list)
    names: dict[Spelling, NameRow] = field(default_factory=dict)
    mentions: list[MentionRow] = field(default_factory=list)
    evidence: dict[int, EvidenceRow] = field(default_factory=dict)
    assumed: dict[int, set[int]] = field(default_factory=dict)
    rejections: list[RejectionRow] = field(default_factory=list)
    gaps: list[GapRow] = field(default_factory=list)
    awaited: list[tuple[int, str, str]] = field(default_factory=list)
    readers: dict[int, Audience] = field(default_factory=dict)
    kept: dict[int, str] = field(default_factory=dict)
    fingerprints: dict[str, bytes] = field(default_factory=dict)
    statements: StatementRecords = field(default_factory=StatementRecords)

    def add(self, source: Extracted) -> None:
        _Recorder(source, self).record()

    def keep(self, identifier: int, source: Extracted) -> None:
        """The source's rows stay as they are, but for its location and the requests that it waits for."""
        self.kept[identifier] = source.job.location
        self.awaited += [(identifier, request.id, request.to_json()) for request in source.waiting]

    def extend(self, other: "Records") -> None:
        self.terms.extend(other.terms)
        self.statements.extend(other.statements)
        for name, more in vars(other).items():
            if isinstance(more, list | dict):
                own = getattr(self, name)
                (own.extend if isinstance(more, list) else own.update)(more)


def _names(extraction: Extraction) -> Iterator[Name]:
    yield from extraction.mentions
    for candidate in extraction.candidates:
        yield from (end for end in (candidate.subject, candidate.object) if isinstance(end, Name))


def _unsearched(extractions: Iterable[Extraction]) -> set[str]:
    """The predicates that none of a fragment's extractors could look for."""
    return set.intersection(*[set(one.unsearched) for one in extractions] or [set()])


class _Recorder:
    def __init__(self, source: Extracted, records: Records) -> None:
        self._source, self._records, self._terms = source, records, records.terms
        self._path, self._profile = source.job.path, source.job.recipe.profile
        self._id = self._terms.add(node("source", self._path))
        self._places = Places(source.job.form, source.document.text)
        self._is_norm = self._profile.is_normative(source.job.relative)
        self._topic = document_topic(source.document.topic, source.document.titled, self._profile)
        found = [extraction for results in source.results for extraction in results.values()]
        names = (self._topic, *(name for extraction in found for name in _names(extraction)))
        acronyms = (pair for extraction in found for pair in extraction.acronyms)
        self._speller = Speller(self._path, source.document.topic, self._profile, names, acronyms)
        self._mentions: dict[tuple[int, int], bool] = {}
        self._parsed: dict[int, Fragment] = {}

    def record(self) -> None:
        source, job, records = self._source, self._source.job, self._records
        text, page = source.document.text, source.document.metadata
        records.profiles[self._profile.digest] = self._profile
        details = source_details(page, job.relative, self._profile, job.commit, job.code_owners)
        unsearched = {name for results in source.results for name in _unsearched(results.values())}
        records.sources.append(
            SourceRow(
                id=self._id,
                path=job.path,
                path_term=self._terms.text(job.path),
                location=job.location,
                relative=job.relative,
                text=text,
                text_digest=source.text_digest,
                profile=self._profile.digest,
                extractors=self._terms.text(job.recipe.listed),
                settings=job.settings,
                fragments=len(source.document.fragments),
                complete=not (source.failures or source.waiting),
                unsearched=sorted(unsearched.union(self._profile.by_iri if source.document.unread else ())),
                url=self._text(details.url),
                owner=self._text(details.owner),
                date=self._date(details.date),
                date_is_stated=details.date_is_stated,
                authority=details.authority,
                stale_days=details.stale_days,
                last_commit=list(job.commit) if job.commit else None,
                overrides_file=job.overrides_file,
                encoding=job.given_encoding,
                standing=page.standing or Standing.CURRENT,
                edition=self._text(page.edition),
                language=self._text(page.language),
                code_owners=job.code_owners,
                has_code_owner=details.has_code_owner,
            )
        )
        if job.placement != Placement():
            records.surroundings.append(job.placement.row(self._id))
        records.fingerprints[source.text_digest] = fingerprint(text)
        records.awaited += [(self._id, request.id, request.to_json()) for request in source.waiting]
        fragments = list(self._fragments())
        records.fragments += fragments
        if fragments:
            self._mentions[self._name(self._topic, fragments[0]), fragments[0].id] = True
            for spelling in self._speller.definitions(self._topic):
                self._mention(spelling, fragments[0])
            for part in source.document.unread:
                place = Span(*(offset - fragments[0].char_start for offset in part.span))
                self._rejection(
                    Rejection(None, None, place, part.label, warn=True), job.recipe.extractors[0], fragments[0]
                )
        for fragment, results in zip(fragments, source.results, strict=True):
            for extractor, extraction in results.items():
                self._extraction(extraction, extractor, fragment)
        for reader in job.recipe.extractors:
            self._link_steps(reader, fragments)
        records.mentions += [MentionRow(*pair, is_topic) for pair, is_topic in self._mentions.items()]
        records.handles += self._handles(fragments)
        starts = [(one.char_start, one.id) for one in fragments]
        records.statements.add(self._terms, self._id, source.document, self._places, starts, is_norm=self._is_norm)

    def _handles(self, fragments: list[FragmentRow]) -> Iterator[HandleRow]:
        """Yields the handle rows. A handle also points to an entity if an extractor saw its name."""
        seen = {handle(one.written): name_id(one) for one in self._speller.spellings}
        for entry in entries(self._source.document, self._path, self._speller.serial_names(), self._profile):
            name = seen.get(handle(entry.name)) if entry.name else name_id(self._speller.spell(self._topic))
            yield HandleRow(entry.handle, fragments[entry.fragment].id, self._id, entry.strength, name)

    def _fragments(self) -> Iterator[FragmentRow]:
        document = self._source.document
        seen: Counter[str] = Counter()
        for fragment, keys in zip(document.fragments, self._source.keys, strict=True):
            # A fragment's id doesn't depend on its offset, so it stays the same when the text above it changes.
            identity = node("fragment", self._path, fragment.text, seen[fragment.text])
            seen[fragment.text] += 1
            passage = FragmentInContext.of(document, fragment)
            heading = fragment.headings[-1] if fragment.headings else passage.topic if passage.titled else None
            title = " > ".join((passage.topic, *fragment.headings))
            is_a_table = fragment.context and "\n" not in fragment.context  # its rows need their header
            counts = word_counts(
                f"{title * (passage.titled or bool(fragment.headings))} {file_name(self._path)}",
                f"{fragment.context} {fragment.text}",
            )
            self._parsed[self._terms.add(identity)] = fragment
            force, own, page = force_of_fragment(fragment), fragment.metadata, document.metadata
            yield FragmentRow(
                id=self._terms.add(identity),
                source=self._id,
                char_start=fragment.span.start,
                char_end=fragment.span.end,
                line=self._places.line(fragment.span.start),
                heading=self._terms.text(heading) if heading else None,
                title=storable(f"{title} > {fragment.context}" if is_a_table else title),
                text=fragment.text,
                extractions=keys,
                words=int_array(counts),
                repeats=int_array(counts.values()),
                standing=force.standing,
                reason=force.reason and storable(force.reason),
                edition=storable(own.edition) if own.edition else None,
                is_latest=not own.edition or own.is_latest is not False,
                translation=storable(own.language) if own.is_translation and own.language else None,
                as_of=force.as_of,
                url=self._text(own.url) if own.url != page.url else None,
                owner=self._text(own.owner) if own.owner != page.owner else None,
                date=self._date(own.date) if own.date != page.date else None,
            )

    def _extraction(self, extraction: Extraction, extractor: Extractor, fragment: FragmentRow) -> None:
        for name in extraction.mentions:
            self._name(name, fragment)
        for candidate in extraction.candidates:
            self._evidence(candidate, extractor, fragment, extraction.model)
        for gap in extraction.gaps:
            predicate = self._terms.add(iri(gap.predicate))
            self._records.gaps.append(GapRow(fragment.id, self._name(gap.subject, fragment), predicate, gap.kind))
        for rejection in extraction.rejections:
            self._rejection(rejection, extractor, fragment, extraction.model)

    def _rejection(
        self, rejection: Rejection, extractor: Extractor, fragment: FragmentRow, replied: str | None = None
    ) -> None:
        model = replied or extractor.model
        start, end = (fragment.char_start + offset for offset in rejection.span)
        self._records.rejections.append(
            RejectionRow(
                fragment=fragment.id,
                subject_name=self._name(rejection.subject, fragment) if rejection.subject else None,
                predicate=self._terms.add(iri(rejection.predicate)) if rejection.predicate else None,
                char_start=start,
                char_end=end,
                line=self._places.line(start),
                extractor=self._terms.text(extractor.name),
                model=self._terms.text(model) if model else None,
                claim=storable(rejection.claim),
                reason=storable(rejection.reason),
                warn=rejection.warn,
            )
        )

    def _link_steps(self, extractor: Extractor, fragments: list[FragmentRow]) -> None:
        numbered = (
            (index, candidate)
            for index, results in enumerate(self._source.results)
            for candidate in results.get(extractor, Extraction()).candidates
        )
        for index, link in link_steps(numbered, self._profile):
            self._evidence(link, extractor, fragments[index])

    def _evidence(
        self, candidate: Candidate, extractor: Extractor, fragment: FragmentRow, replied: str | None = None
    ) -> None:
        terms, value, model = self._terms, candidate.object, replied or extractor.model
        is_flat = candidate.modality is Modality.IS and not candidate.hedged
        is_norm = self._is_norm and is_flat and candidate.predicate != RDF_TYPE
        claim = (
            self._name(candidate.subject, fragment),
            terms.add(iri(candidate.predicate)),
            self._name(value, fragment) if isinstance(value, Name) else None,
            terms.add(value) if isinstance(value, Term) else None,
            candidate.denied,
            Modality.MUST if is_norm else candidate.modality,
        )
        graded = candidate.grade(self._profile.editorial_policy.confidence_threshold)
        parsed = self._parsed[fragment.id]
        standing, as_of, _ = force_of_fact(candidate, parsed, Force(fragment.standing, fragment.as_of), self._profile)
        graded = graded if standing is Standing.CURRENT else Grade.SPECULATIVE
        period = candidate.valid_from, candidate.valid_until
        period = (as_of, as_of) if as_of != fragment.as_of and not any(period) else period  # "this year"
        identity = terms.add(
            node("evidence", fragment.id, candidate.span, extractor.name, model, claim, period, graded)
        )
        start, end = (fragment.char_start + offset for offset in candidate.span)
        self._records.evidence[identity] = EvidenceRow(
            identity,
            0,
            fragment.id,
            self._id,
            *claim,
            char_start=start,
            char_end=end,
            line=self._places.line(start),
            page=self._places.page(start),
            quote=terms.text(self._source.document.text[start:end]),
            extractor=terms.text(extractor.name),
            model=terms.text(model) if model else None,
            reasoning=terms.text(candidate.reasoning) if candidate.reasoning else None,
            score=candidate.score,
            grade=graded,
            attribution=candidate.attribution,
            level=candidate.level,
            basis=terms.text(candidate.basis) if candidate.basis else None,
            valid_from=self._date(period[0]),
            valid_until=self._date(period[1]),
            paragraph=self._places.paragraph(start),
            undermined=False,
            standing=standing,
            as_of=as_of,
        )
        if candidate.assumptions:
            self._records.assumed[identity] = set(map(assumption_id, candidate.assumptions))

    def _text(self, text: str | None) -> int | None:
        return self._terms.text(text) if text else None

    def _date(self, date: str | None) -> int | None:
        return self._terms.add(literal(date, _DATATYPE_BY_LENGTH[len(date)])) if date else None

    def _name(self, name: Name, fragment: FragmentRow) -> int:
        return self._mention(self._speller.spell(name), fragment)

    def _mention(self, spelling: Spelling, fragment: FragmentRow) -> int:
        names = self._records.names
        if spelling not in names:
            names[spelling] = NameRow.of(spelling)
        self._mentions.setdefault((names[spelling].id, fragment.id), False)
        return names[spelling].id
