"""Works out which of some facts, passages and claims each boundary covers."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from riverbank.compiler.locations import correction_action, correction_path, is_a_correction, source_id
from riverbank.errors import QueryError
from riverbank.model.profile.policies import Boundary
from riverbank.model.profile.pool import Pool
from riverbank.model.terms import Term, iri, literal
from riverbank.read.reader import Reader, fact_id, fragment_id
from riverbank.results.knowledge import Evidence, Fact
from riverbank.retrieve.lexicon import lexicon_of
from riverbank.store.guards import guarded_among
from riverbank.store.queries.check import FragmentDetails
from riverbank.store.queries.search import RankedFragment, SaidInFragment
from riverbank.store.term_ids import term_id
from riverbank.store.terms import read_terms
from riverbank.text.stems import stems

# A fact, its subject, its predicate and its value.
Row = tuple[Term, Term, Term, Term]
Passage = RankedFragment | FragmentDetails
_BLANK_LINE = re.compile(r"\n\s*\n")
# A table's header may be stacked, or have a title above it.
_HEADER_LINES = 3


@dataclass
class Breach:
    """The content that breaches a boundary. `doubted` has the fragments it can't judge, or None if its query failed.

    `paths` has those of the sources asked about that it covers whole.
    """

    boundary: Boundary
    facts: set[int] = field(default_factory=set)
    fragments: set[int] = field(default_factory=set)
    doubted: set[int] | None = field(default_factory=set)
    paths: set[str] = field(default_factory=set)

    def within(self, facts: Collection[int], fragments: Collection[int]) -> "Breach":
        doubted = None if self.doubted is None else self.doubted.intersection(fragments)
        return Breach(self.boundary, self.facts.intersection(facts), self.fragments.intersection(fragments), doubted)

    @property
    def is_real(self) -> bool:
        return bool(self.facts or self.fragments)


def _row_of(fact: Fact) -> Row:
    value = literal(fact.object, fact.datatype) if fact.datatype else iri(fact.object)
    return iri(fact.iri), iri(fact.subject), iri(fact.predicate), value


class Survey:
    """Loads the facts, their premises, what their corrections replaced, and all claims in the fragments they quote."""

    def __init__(
        self,
        reader: Reader,
        facts: Collection[Fact],
        passages: Collection[Passage],
        claimed: Collection[Row],
        paths: Collection[str],
    ) -> None:
        self._reader, self._passages, self._claimed = reader, passages, claimed
        own = {fact_id(fact): fact for fact in facts}
        self._asked = own.keys() | {term_id(row[0]) for row in claimed}
        self._premises = {key: reader.premises(fact, with_steps=True) for key, fact in own.items()}
        self._facts = own | reader.facts({key for ids in self._premises.values() for key in ids} - own.keys())
        self._paths = {*paths, *(row.path for row in passages), *_paths_of(self._facts.values())}
        self._corrected = self._read_corrections()
        quoted = {fragment_id(piece) for fact in self._facts.values() for piece in fact.evidence}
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
        self._rows |= {term_id(row[0]): row for row in (*map(_row_of, self._facts.values()), *claimed)}

    def _read_corrections(self) -> dict[str, set[int]]:
        """The claims that each correction ruled on, by its path. One of those may itself be a correction."""
        corrected: dict[str, set[int]] = {}
        while unread := set(filter(is_a_correction, self._paths)) - corrected.keys():
            corrected |= {path: set() for path in unread}
            rows = self._reader.session.guards.corrected_claims(actions=list(map(correction_action, unread)))
            for action, claim in rows:
                corrected[correction_path(action)].add(claim)
            self._facts |= self._reader.facts({claim for _, claim in rows} - self._facts.keys())
            self._paths.update(_paths_of(self._facts.values()))
        return corrected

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
        barred.update(key for key, fact in self._facts.items() if self._reveals(boundary, fact, sealed))
        paths = {path for path in self._paths if boundary.source and source_id(path) in self._guarded[boundary.id]}
        # A correction says what the claim that it replaces said, and a conclusion what its premises do.
        size = -1
        while size < (size := len(barred)):
            paths.update(path for path, claims in self._corrected.items() if not barred.isdisjoint(claims))
            barred.update(key for key, fact in self._facts.items() if not paths.isdisjoint(_paths_of([fact])))
            barred.update(key for key, premises in self._premises.items() if not barred.isdisjoint(premises))
        fragments = {
            row.id
            for row in self._passages
            if sealed.get(row.id) or row.path in paths or self._speaks_of(boundary, f"{row.title} {row.text}")
        }
        unread = (row for row in self._passages if not row.complete or boundary.predicate in row.unsearched)
        doubted = set() if boundary.source else {row.id for row in unread} - fragments
        return Breach(boundary, barred & self._asked, fragments, doubted, paths)

    def _reveals(self, boundary: Boundary, fact: Fact, sealed: dict[int, list[SaidInFragment]]) -> bool:
        if fact.kind == "statement" and not fact.evidence:
            return self._speaks_of(boundary, f"{fact.scope} {fact.text}")
        for piece in fact.evidence:
            rows = sealed.get(fragment_id(piece), ())
            overlaps = any(row.char_start < piece.end and piece.start < row.char_end for row in rows)
            # A statement is shown with its scope, which may hold any of its fragment's words.
            overlaps |= fact.kind == "statement" and bool(rows)
            if overlaps or self._speaks_of(boundary, f"{fact.scope} {self._with_its_labels(piece)}"):
                return True
        return False

    def _with_its_labels(self, piece: Evidence) -> str:
        """Prefixes the quote with its headings, lead-in and table header, which name the value in a row or an item."""
        fragment = self._fragments.get(fragment_id(piece))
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
            guarded = self._guarded[boundary.id]
            return {
                *(key for key, sources in self._witnesses.items() if not guarded.isdisjoint(sources)),
                *(key for key, entity in self._names if entity in self._namers and self._namers[entity] <= guarded),
            }
        return {key for key, row in self._rows.items() if row[2].lexical == boundary.predicate}

    @cached_property
    def _witnesses(self) -> dict[int, set[int]]:
        """The sources that state each fact, or that did if none does now."""
        found = {key: set(map(source_id, _paths_of([fact]))) for key, fact in self._facts.items()}
        unstated = [key for key, sources in found.items() if not sources]
        for key, source in self._reader.session.guards.former_witnesses(ids=unstated) if unstated else ():
            found[key].add(source)
        return found

    @cached_property
    def _names(self) -> list[tuple[int, int]]:
        """Pairs each claim that no file states with the entities whose names it would show."""
        added = (row for key, row in self._rows.items() if any(key in claims for claims in self._corrected.values()))
        return [
            *((term_id(row[0]), term_id(row[1])) for row in added),
            *((term_id(row[0]), term_id(end)) for row in self._claimed for end in (row[1], row[3])),
        ]

    @cached_property
    def _namers(self) -> dict[int, set[int]]:
        """The files that mention each of those entities."""
        found: dict[int, set[int]] = defaultdict(set)
        entities = {entity for _, entity in self._names}
        for row in self._reader.session.guards.names_in_files(entities=entities, within=None) if entities else ():
            found[row.entity].add(row.source)
        return found

    @cached_property
    def _guarded(self) -> dict[str, set[int]]:
        ids = set(map(source_id, self._paths)).union(*self._witnesses.values(), *self._namers.values())
        return guarded_among(self._reader.session, self._reader.pool, ids)

    def _speaks_of(self, boundary: Boundary, text: str) -> bool:
        """Extractors miss a lot, so any text with one of the predicate's phrases is treated as stating it."""
        return boundary.predicate is not None and speaks_of(self._reader, boundary.predicate, text)


def _paths_of(facts: Iterable[Fact]) -> Iterator[str]:
    return (piece.path for fact in facts for piece in fact.evidence)


def speaks_of(reader: Reader, predicate: str, text: str) -> bool:
    said = set(stems(text))
    return any(said.issuperset(phrase) for phrase in _wordings(reader.pool, predicate))


def _wordings(pool: Pool, predicate: str) -> Iterator[tuple[str, ...]]:
    """A profile that guards the predicate may have no sources left, or another may give it other phrases."""
    guarding = (Pool([profile]) for boundary, profile in pool.boundaries if boundary.predicate == predicate)
    for phrases in (phrases for own in (pool, *guarding) for phrases in lexicon_of(own).phrases.values()):
        yield from (phrase.stems for phrase in phrases if phrase.predicate.iri == predicate and not phrase.is_reworded)
