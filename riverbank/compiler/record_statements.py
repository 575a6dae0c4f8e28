"""Converts a document's statements to table rows, without using the database."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from riverbank.compiler.places import Places
from riverbank.extract.applicability import force_of_fragment, force_of_statement
from riverbank.extract.base import FragmentInContext
from riverbank.extract.statements import find_statements
from riverbank.judge.words.analysis import Analysis
from riverbank.judge.words.frames import frames_of
from riverbank.judge.words.keys import facets_of
from riverbank.judge.words.quantities import as_terms
from riverbank.model.document import Document, Fragment
from riverbank.model.metadata import Standing
from riverbank.model.status import Attribution, Grade, Modality, Status
from riverbank.model.terms import node
from riverbank.settle.change import Recorded
from riverbank.store.statements import QuantityRow, StatementEvidenceRow, StatementRow, scope_as_json
from riverbank.store.terms import TermWriter
from riverbank.text.acronyms import defined_in


@dataclass
class StatementRecords:
    recorded: dict[int, Recorded] = field(default_factory=dict)
    evidence: list[StatementEvidenceRow] = field(default_factory=list)
    acronyms: set[tuple[int, str, str]] = field(default_factory=set)

    def extend(self, other: "StatementRecords") -> None:
        self.recorded |= other.recorded
        self.evidence += other.evidence
        self.acronyms |= other.acronyms

    def add(
        self,
        terms: TermWriter,
        source: int,
        document: Document,
        places: Places,
        fragments: Sequence[tuple[int, int]],
        *,
        is_norm: bool,
    ) -> None:
        """Records the document's statements. `fragments` has the start and the id of each stored one, in order."""
        for number, fragment in enumerate(document.fragments if fragments else ()):
            around = force_of_fragment(fragment)
            if around.standing is Standing.CURRENT:
                labels = (document.topic, *fragment.headings[-1:])
                self.acronyms.update((source, *defined) for label in labels for defined in defined_in(label))
            for found, reading in find_statements(FragmentInContext.of(document, fragment)):
                is_flat = found.modality is Modality.IS and not found.is_hedged
                statement = self.record(terms, reading, Modality.MUST if is_norm and is_flat else found.modality)
                start, end = found.span
                origin, holder = _holder(fragments, number, fragment, start)
                standing, as_of, _ = force_of_statement(found.words, fragment, around)
                if standing is Standing.CURRENT:
                    self.acronyms.update((source, *defined) for defined in defined_in(found.words.text))
                self.evidence.append(
                    StatementEvidenceRow(
                        id=terms.add(node("statement-evidence", holder, start - origin, statement)),
                        statement=statement,
                        fragment=holder,
                        source=source,
                        char_start=start,
                        char_end=end,
                        line=places.line(start),
                        page=places.page(start),
                        quote=terms.text(document.text[start:end]),
                        grade=Grade.SPECULATIVE if found.is_hedged or standing is not Standing.CURRENT else Grade.FIRM,
                        attribution=Attribution.OPINION if found.is_opinion else Attribution.SOURCED,
                        paragraph=places.paragraph(start),
                        standing=standing,
                        as_of=as_of,
                    )
                )

    def record(self, terms: TermWriter, reading: Analysis, modality: Modality) -> int:
        words = reading.words
        identifier = terms.add(words.node(modality))
        if identifier not in self.recorded:
            texts = map(terms.text, (words.text, words.scope.text, scope_as_json(words.scope)))
            row = StatementRow._make((identifier, *texts, words.form, modality, Status.OBSERVED, 0.0))
            quantities = list(quantity_rows(terms, identifier, reading))
            self.recorded[identifier] = Recorded(words, row, quantities, facets_of(reading), list(frames_of(reading)))
        return identifier


def _holder(stored: Sequence[tuple[int, int]], number: int, fragment: Fragment, offset: int) -> tuple[int, int]:
    """A partial has a fragment once for each page that includes it, and an old store may have cut it elsewhere."""
    if number < len(stored) and stored[number][0] == fragment.span.start:
        return stored[number]
    return stored[max(bisect_right(stored, offset, key=lambda place: place[0]) - 1, 0)]


def quantity_rows(terms: TermWriter, statement: int, reading: Analysis) -> Iterator[QuantityRow]:
    as_meant = {one.start: one for clause in reading.clauses for one in clause.quantities}
    parts = (part for one in reading.quantities for part in as_terms(as_meant.get(one.start, one)))
    for position, (value, unit, bound) in enumerate(parts):
        identifier = terms.add(node("quantity", statement, position))
        yield QuantityRow(identifier, statement, position, terms.add(value), terms.text(unit), bound)
