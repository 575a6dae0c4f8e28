"""Builds the rows of a correction: a source of one line, in which a reviewer states a fact or a statement."""

from collections.abc import Collection
from datetime import UTC, datetime

from riverbank.compiler.locations import correction_path
from riverbank.compiler.places import Places
from riverbank.compiler.record import Records
from riverbank.judge.words.analysis import Analysis
from riverbank.model.applicability import Applicability, circles
from riverbank.model.audience import Audience
from riverbank.model.entity_resolution import Spelling
from riverbank.model.statements import ScopedText
from riverbank.model.status import Attribution, Grade, Modality
from riverbank.model.terms import XSD, Term, digest, iri, literal, node
from riverbank.store.queries.binding import int_array
from riverbank.store.rows import EvidenceRow, FragmentRow, MentionRow, NameRow, SourceRow
from riverbank.store.statements import StatementEvidenceRow
from riverbank.text.stems import word_counts

EXTRACTOR = "review"


class Correction:
    """`title` is the context of `text`. Call `fact` or `statement` to say what the text states."""

    def __init__(self, action: int, reviewer: str, title: str, text: str) -> None:
        self.records = Records()
        terms, path = self.records.terms, correction_path(action)
        self._text, self._paragraph = text, Places("correction.txt", text).paragraph(0)
        self._source, self._fragment = terms.add(node("source", path)), terms.add(node("fragment", path))
        source = SourceRow(
            id=self._source,
            path=path,
            path_term=terms.text(path),
            location="",
            relative=path,
            text=text,
            text_digest=digest(text),
            profile=None,
            extractors=terms.text(EXTRACTOR),
            settings="",
            fragments=1,
            complete=True,
            unsearched=[],
            url=None,
            owner=terms.text(reviewer),
            date=terms.add(literal(datetime.now(UTC).date().isoformat(), XSD + "date")),
            date_is_stated=False,
            authority=1.0,
            stale_days=None,
        )
        counts = word_counts(title, text)
        words = int_array(counts), int_array(counts.values())
        self.records.sources.append(source)
        self.records.fragments.append(
            FragmentRow(self._fragment, self._source, 0, len(text), 1, None, title, text, [], *words)
        )

    def open_to(self, readers: Audience) -> None:
        self.records.readers[self._source] = readers

    def stand_beside(self, places: Collection[Applicability]) -> None:
        """The correction of an old edition or of a translation says nothing of the other pages."""
        circle = max(circles(places), key=lambda own: (own.is_latest, own.translation is None, own.edition is None))
        if not circle.is_latest or circle.translation:
            self.records.fragments[0] = self.records.fragments[0]._replace(
                edition=circle.edition, is_latest=circle.is_latest, translation=circle.translation
            )

    def fact(self, subject: Spelling, predicate: str, value: Spelling | Term, denied: bool, modality: Modality) -> int:
        """Returns the id of the evidence."""
        terms = self.records.terms
        identifier = terms.add(node("evidence", self._fragment, len(self.records.evidence)))
        self.records.evidence[identifier] = EvidenceRow(
            id=identifier,
            fact=0,
            fragment=self._fragment,
            source=self._source,
            subject_name=self._mention(subject),
            predicate=terms.add(iri(predicate)),
            object_name=self._mention(value) if isinstance(value, Spelling) else None,
            object_term=terms.add(value) if isinstance(value, Term) else None,
            denied=denied,
            modality=modality,
            char_start=0,
            char_end=len(self._text),
            line=1,
            page=None,
            quote=terms.text(self._text),
            extractor=terms.text(EXTRACTOR),
            model=None,
            score=1.0,
            grade=Grade.FIRM,
            attribution=Attribution.SOURCED,
            level=None,
            basis=None,
            reasoning=None,
            valid_from=None,
            valid_until=None,
            paragraph=self._paragraph,
            undermined=False,
        )
        return identifier

    def statement(self, words: ScopedText, modality: Modality) -> int:
        """Returns the id of the statement."""
        terms, statements = self.records.terms, self.records.statements
        statement = statements.record(terms, Analysis(words), modality)
        identifier = terms.add(node("statement-evidence", self._fragment))
        place = self._fragment, self._source, 0, len(self._text), 1, None, terms.text(self._text)
        statements.evidence.append(
            StatementEvidenceRow(identifier, statement, *place, Grade.FIRM, Attribution.SOURCED, self._paragraph)
        )
        return statement

    def _mention(self, name: Spelling) -> int:
        if name not in self.records.names:
            self.records.names[name] = NameRow.of(name)
            self.records.mentions.append(MentionRow(self.records.names[name].id, self._fragment, False))
        return self.records.names[name].id
