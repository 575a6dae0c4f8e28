"""Checks facts and fragments against the profiles' boundaries, and decides their normative clearance."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from riverbank.errors import QueryError
from riverbank.model.profile.policies import Boundary
from riverbank.model.profile.schema import in_scope
from riverbank.model.terms import PREFIXES, Term, iri, literal
from riverbank.read.reader import Reader
from riverbank.results.base import Clearance
from riverbank.results.contexts import Refusal
from riverbank.results.knowledge import Absence, Evidence, Fact
from riverbank.retrieve.lexicon import lexicon_of
from riverbank.retrieve.token_budget import quoted
from riverbank.store.queries.check import FragmentDetails
from riverbank.store.queries.search import RankedFragment, SaidInFragment
from riverbank.store.term_ids import term_id
from riverbank.store.terms import read_terms
from riverbank.text.stems import stems

# A fact, its subject, its predicate and its value.
Row = tuple[Term, Term, Term, Term]
_BLANK_LINE = re.compile(r"\n\s*\n")
# A table's header may be stacked, or have a title above it.
_HEADER_LINES = 3


@dataclass
class Breach:
    """The content that breaches a boundary. `doubted` has the fragments it can't judge, or None if its query failed."""

    boundary: Boundary
    facts: set[int] = field(default_factory=set)
    fragments: set[int] = field(default_factory=set)
    doubted: set[int] | None = field(default_factory=set)

    def within(self, facts: Collection[int], fragments: Collection[int]) -> "Breach":
        doubted = None if self.doubted is None else self.doubted.intersection(fragments)
        return Breach(self.boundary, self.facts.intersection(facts), self.fragments.intersection(fragments), doubted)

    @property
    def is_real(self) -> bool:
        return bool(self.facts or self.fragments)


class Ruling(NamedTuple):
    clearance: Clearance
    detail: str
    refusals: list[Refusal]


def rule(breaches: Iterable[Breach]) -> Ruling:
    """Decides the clearance. A refusing boundary that can't be evaluated also refuses, as a leak can't be undone."""
    real, doubted = [], []
    for breach in breaches:
        real += [breach.boundary] * breach.is_real
        doubted += [breach.boundary] * (not breach.is_real and breach.doubted != set())
    refusals = [Refusal(one.id, "breached", one.message) for one in real if one.refuse]
    clearance: Clearance = (
        "SUPPRESSED" if refusals else "VIOLATED" if real else "UNASSESSABLE" if doubted else "CLEARED"
    )
    refusals += [Refusal(one.id, "unassessable", one.message) for one in doubted if one.refuse]
    return Ruling(clearance, ",".join(sorted({one.id for one in real})), sorted(set(refusals), key=str))


def refusal_in_words(refusal: Refusal) -> str:
    cause = "" if refusal.kind == "breached" else ", which could not be evaluated"
    message = f" {quoted(refusal.message)}" if refusal.message else ""
    return f"Refused by the boundary {refusal.boundary}{cause}.{message}"


class Screen:
    def __init__(self, breaches: Iterable[Breach] = ()) -> None:
        self._refusing = [one for one in breaches if one.boundary.refuse]
        self.withholds_any = any(one.is_real or one.doubted != set() for one in self._refusing)

    def withholds(self, fact: Fact) -> bool:
        return any(one.doubted is None or term_id(iri(fact.iri)) in one.facts for one in self._refusing)

    def withholds_fragment(self, fragment: int) -> bool:
        return any(one.doubted is None or fragment in one.fragments | one.doubted for one in self._refusing)

    def withholds_absence(self, absence: Absence) -> bool:
        return any(
            one.doubted is None or one.boundary.predicate == absence.predicate or _covers(one.boundary, absence.path)
            for one in self._refusing
        )


def _covers(boundary: Boundary, path: str) -> bool:
    return boundary.source is not None and in_scope(path, boundary.source)


def row_of(fact: Fact) -> Row:
    value = literal(fact.object, fact.datatype) if fact.datatype else iri(fact.object)
    return iri(fact.iri), iri(fact.subject), iri(fact.predicate), value


def find_breaches(
    reader: Reader,
    facts: Collection[Fact],
    passages: Collection[RankedFragment | FragmentDetails] = (),
    claimed: Collection[Row] = (),
) -> list[Breach]:
    """`claimed` adds triples to check, which need not be stored facts."""
    declared = [(one, profile) for profile in reader.pool.profiles for one in profile.boundaries]
    if not declared or not (facts or passages or claimed):
        return []
    survey = _Survey(reader, facts, passages, claimed)
    unique = {one: {**PREFIXES, **profile.prefixes} for one, profile in declared}
    return [survey.breach(boundary, prefixes) for boundary, prefixes in unique.items()]


class _Survey:
    """Loads what a boundary check needs: the facts, their premises, and all claims in the fragments that they quote."""

    def __init__(
        self,
        reader: Reader,
        facts: Collection[Fact],
        passages: Collection[RankedFragment | FragmentDetails],
        claimed: Collection[Row],
    ) -> None:
        self._reader, self._passages = reader, passages
        own = {term_id(iri(fact.iri)): fact for fact in facts}
        self._asked = own.keys() | {term_id(row[0]) for row in claimed}
        self._premises = {key: reader.premises(fact, with_steps=True) for key, fact in own.items()}
        self._facts = own | reader.facts({one for ids in self._premises.values() for one in ids} - own.keys())
        quoted = {term_id(iri(piece.fragment)) for fact in self._facts.values() for piece in fact.evidence}
        self._fragments = {row.id: row for row in reader.session.check.fragments_by_id(ids=quoted)}
        self._said: dict[int, list[SaidInFragment]] = defaultdict(list)
        rows = reader.session.search.said_in(ids=quoted | {row.id for row in passages})
        for row in rows:
            self._said[row.fragment].append(row)
        stated = [row for row in rows if row.fact is not None]
        terms = read_terms(reader.session, (part for row in stated for part in row[1:5]))
        self._rows: dict[int, Row] = {
            row.fact: (terms[row.fact], terms[row.subject], terms[row.predicate], terms[row.object])
            for row in stated
            if row.fact and row.subject and row.object
        }
        self._rows |= {term_id(row[0]): row for row in (*map(row_of, self._facts.values()), *claimed)}

    def breach(self, boundary: Boundary, prefixes: dict[str, str]) -> Breach:
        try:
            barred = self._barred(boundary, prefixes)
        except QueryError:
            return Breach(boundary, doubted=None)
        predicate = term_id(iri(boundary.predicate)) if boundary.predicate else 0
        # Text that produced no fact, or only a hedged one, reveals just as much.
        sealed = {
            fragment: [row for row in rows if row.fact in barred or row.predicate == predicate]
            for fragment, rows in self._said.items()
        }
        for key, fact in self._facts.items():
            for piece in fact.evidence:
                rows = sealed.get(term_id(iri(piece.fragment)), ())
                overlaps = any(row.char_start < piece.end and piece.start < row.char_end for row in rows)
                # A statement is shown with its scope, which may hold any of its fragment's words.
                overlaps |= fact.kind == "statement" and bool(rows)
                if overlaps or self._speaks_of(boundary, f"{fact.scope} {self._with_its_labels(piece)}"):
                    barred.add(key)
        barred |= {key for key, premises in self._premises.items() if not barred.isdisjoint(premises)}
        fragments = {
            row.id
            for row in self._passages
            if sealed.get(row.id) or _covers(boundary, row.path) or self._speaks_of(boundary, f"{row.title} {row.text}")
        }
        unread = (row for row in self._passages if not row.complete or boundary.predicate in row.unsearched)
        return Breach(
            boundary,
            barred & self._asked,
            fragments,
            set() if boundary.source else {row.id for row in unread} - fragments,
        )

    def _with_its_labels(self, piece: Evidence) -> str:
        """Prefixes the quote with its headings, lead-in and table header, which name the value in a row or an item."""
        fragment = self._fragments.get(term_id(iri(piece.fragment)))
        if fragment is None:  # the fact is from an older context, and its text has gone
            return piece.quote
        *earlier, block = _BLANK_LINE.split(fragment.text[: piece.start - fragment.char_start])
        lead_in = earlier[-1] if earlier and earlier[-1].rstrip("*_ ").endswith(":") else ""
        header = "\n".join(block.split("\n")[:-1][:_HEADER_LINES])
        return "\n".join((fragment.title, lead_in, header, piece.quote))

    def _barred(self, boundary: Boundary, prefixes: dict[str, str]) -> set[int]:
        if boundary.sparql:
            from riverbank.sparql.batch_ask import rows_that_hold

            rows = list(self._rows.values())
            found = rows_that_hold(self._reader.session, boundary.sparql, prefixes, rows, boundary.timeout)
            return set(map(term_id, found))
        if boundary.source:
            return {
                key for key, fact in self._facts.items() if any(_covers(boundary, one.path) for one in fact.evidence)
            }
        return {key for key, row in self._rows.items() if row[2].lexical == boundary.predicate}

    def _speaks_of(self, boundary: Boundary, text: str) -> bool:
        """Extractors miss a lot, so any text with one of the predicate's phrases is treated as stating it."""
        return boundary.predicate is not None and speaks_of(self._reader, boundary.predicate, text)


def speaks_of(reader: Reader, predicate: str, text: str) -> bool:
    said = set(stems(text))
    return any(said.issuperset(phrase) for phrase in _wordings(reader, predicate))


def _wordings(reader: Reader, predicate: str) -> Iterator[tuple[str, ...]]:
    for phrases in lexicon_of(reader.pool).phrases.values():
        yield from (one.stems for one in phrases if one.predicate.iri == predicate and not one.is_reworded)
