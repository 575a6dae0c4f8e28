"""Loads statements and all their rivals, with the stored data that determines their statuses."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

from riverbank.judge.disagreements import Disagreement, disagreements
from riverbank.judge.findings import REVIEWER, Finding, decide
from riverbank.judge.words.analysis import analyse
from riverbank.judge.words.copies import differing_words
from riverbank.judge.words.differences import is_read_from
from riverbank.judge.words.frame_groups import FrameGroup, Member
from riverbank.model.applicability import Applicability, Contest, circles, contest
from riverbank.model.dates import first_and_last_day
from riverbank.model.document import Span
from riverbank.model.literals import spell
from riverbank.model.metadata import Standing
from riverbank.model.names import fold
from riverbank.model.profile.pool import Pool
from riverbank.model.profile.schema import Predicate, Role
from riverbank.model.statements import Difference, JudgeName, Pair, Rivalry, ScopedText
from riverbank.model.status import Grade, Modality, Status, StatusInputs, Support
from riverbank.model.strength import Witness
from riverbank.model.terms import iri
from riverbank.settle.acronyms import as_written, reading_of
from riverbank.settle.assumptions import covers
from riverbank.settle.audiences import ClaimAudiences
from riverbank.settle.change import Change
from riverbank.settle.fact_ledger import Rulings
from riverbank.settle.pair_verdicts import PairVerdicts
from riverbank.store.acronyms import read_open_glossary
from riverbank.store.places import read_places
from riverbank.store.queries.statements import FactOfStatement, StatementSupport, StoredStatement
from riverbank.store.queries.verdicts import SourceSplit
from riverbank.store.session import Session
from riverbank.store.statement_words import read_words
from riverbank.store.statements import SCORES, RivalryRow
from riverbank.store.term_ids import term_id
from riverbank.store.terms import read_terms
from riverbank.text.acronyms import Glossary

_IF_HEDGED = 0.9
_IN_DOUBT = (Status.DISPUTED, Status.DEPRECATED)


class StatementLedger:
    """The statements being settled. `standings` holds their status inputs, without conflicts.

    `disputes` holds the rivalries in force, sure or suspected. `gave` has the `facts_read_from` rows of each statement
    whose facts may affect it. A statement in `overruled` lost to a rival through a verdict on such a fact.
    """

    def __init__(self, session: Session, pool: Pool, change: Change) -> None:
        self.session, self._change = session, change
        self._predicates = {term_id(iri(name)): one for name, one in pool.predicates.items()}
        self.stored: dict[int, StoredStatement] = {}
        self.standings: dict[int, StatusInputs] = {}
        self.support: dict[int, list[StatementSupport]] = defaultdict(list)
        self.undermined: set[int] = set()
        self.rulings = Rulings()
        self.audiences = ClaimAudiences(session)
        self.disputes: dict[Pair, Finding] = {}
        self.pair_verdicts = PairVerdicts()
        self._frames: dict[int, list[int]] = {}
        self.gave: dict[int, list[FactOfStatement]] = defaultdict(list)
        self.overruled: set[int] = set()
        self.words: dict[int, ScopedText] = {}
        self._confirmed_pairs: set[Pair] = set()
        self._places: dict[int, frozenset[Applicability]] = {}
        self._dates: dict[int, str] = {}
        self._values: dict[int, str] = {}

    def load(self, ids: Iterable[int], with_facts: Collection[int] = ()) -> set[int]:
        """Loads statements and returns the newly loaded ids. Also reads the facts of `with_facts` and of any rival."""
        found, rows, frames = self._closure(set(ids) - self.standings.keys())
        self._read_standings(found)
        confirmed = self.pair_verdicts.confirmed(found)
        self._confirmed_pairs.update(confirmed)
        related = {one for group in (*(row[:2] for row in rows), *confirmed, *frames.values()) for one in group}
        self.words |= read_words(self.session, related - self._change.recorded.keys())
        self.words |= {one: self._change.recorded[one].words for one in related & self._change.recorded.keys()}
        self._places |= read_places(self.session, related, self.rulings.accepts, self.audiences.left_out)
        # Other statements' facts matter only if they are in conflict or rejected, which settling the facts reveals.
        doubtful = {one for one in found if one in self.stored and one not in self._change.recorded}
        doubtful.update(one for one in found if one in self.stored and self.stored[one].status in _IN_DOUBT)
        self._read_facts(related.union(with_facts, doubtful, found & self.rulings.objected_to) - self.gave.keys())
        self._frames |= frames
        findings = self._findings(rows, frames)
        for pair in confirmed:
            if all(self.standings[one].evidence for one in pair):
                self.disputes[pair] = self._confirmed(pair, findings.get(pair))
        for pair, finding in findings.items():
            if pair not in confirmed and not self.pair_verdicts.dismisses(pair):
                self._weigh_with_facts(pair, finding)
        return found

    def _closure(self, wanted: set[int]) -> tuple[set[int], set[RivalryRow], dict[int, list[int]]]:
        """Follows rivalries, verdicts on pairs and shared frames to all the statements that they reach."""
        found: set[int] = set()
        rows: set[RivalryRow] = set()
        frames: dict[int, list[int]] = {}
        while wanted:
            found |= wanted
            rivalries = self.session.statements.rivalries_of(ids=wanted)
            verdicts = self.session.statements.pair_verdicts_of(ids=wanted)
            shared = dict(self.session.statements.frames_of(ids=wanted))
            rows.update(rivalries)
            frames |= shared
            self.pair_verdicts.add(verdicts)
            groups = (*(row[:2] for row in rivalries), *(row[:2] for row in verdicts), *shared.values())
            wanted = {one for group in groups for one in group} - found - self.standings.keys()
        return found, rows, frames

    def _findings(self, rows: Collection[RivalryRow], frames: Mapping[int, list[int]]) -> dict[Pair, Finding]:
        """One finding for each pair, whichever judges report it."""
        reports: dict[Pair, list[Finding]] = defaultdict(list)
        overruled = {(row.one, row.other) for row in rows if row.opinion and not row.is_sure}
        for key, members in sorted(frames.items()):
            proofs = (proof for group in self._groups(key, members) for proof in group.spanning_proofs(overruled))
            for pair, rivalry in dict.fromkeys(proofs):
                reports[pair].append(Finding(self._as_written(pair, rivalry), JudgeName.WORDS))
        for row in sorted(rows, key=lambda row: row[:3]):
            if self._holds_for_the_evidence(row[:2], row.rivalry):
                reports[row.one, row.other].append(Finding(row.rivalry, row.judge))
        return {pair: decide(own) for pair, own in reports.items()}

    def _contest(self, pair: Pair) -> Contest:
        return contest(self._places[pair[0]], self._places[pair[1]])

    def _as_far_as_it_goes(self, pair: Pair, finding: Finding) -> Finding:
        """Whatever a judge is sure of, a chat or an old memo can only put a page under suspicion."""
        if self._contest(pair) is Contest.CONFLICT or not finding.rivalry.is_sure or pair in self._confirmed_pairs:
            return finding
        return finding._replace(rivalry=finding.rivalry._replace(is_sure=False, score=_IF_HEDGED))

    def _groups(self, key: int, ids: Collection[int]) -> Iterator[FrameGroup]:
        """A group for each edition, translation and audience, as only some of a large group's pairs are compared."""
        for circle in circles(place for statement in ids for place in self._places[statement]):
            members = [statement for statement in ids if any(map(circle.is_beside, self._places[statement]))]
            yield from (self._group(key, own) for own in self.audiences.seen_together(members) if len(own) > 1)

    def _group(self, key: int, ids: Iterable[int]) -> FrameGroup:
        members = [
            Member(
                statement=one,
                reading=reading_of(self.words[one], self._glossary),
                sources=frozenset(row.source for row in self.support[one]),
                paths=frozenset(row.path for row in self.support[one]),
                dismissals=self.pair_verdicts.dismissals(one),
                is_stated=self._is_stated(one, self.standings[one]),
            )
            for one in ids
        ]
        return FrameGroup(
            key, members, lambda pair, rivalry: self._holds_for_the_evidence(pair, self._as_written(pair, rivalry))
        )

    @cached_property
    def _glossary(self) -> Glossary:
        return read_open_glossary(self.session)

    def _as_written(self, pair: Pair, rivalry: Rivalry) -> Rivalry:
        return as_written(rivalry, self.words[pair[0]], self.words[pair[1]], self._glossary)

    def _confirmed(self, pair: Pair, known: Finding | None) -> Finding:
        if known and known.rivalry.is_sure:
            return known
        spans = differing_words(*(self.words[one].text for one in pair))
        rivalry = known.rivalry if known else Rivalry(Difference.WORDING, *spans, is_sure=True, score=1)
        return Finding(rivalry._replace(is_sure=True), REVIEWER)

    def disagreements_of(self, statement: int) -> list[Disagreement]:
        pairs = {pair: finding.rivalry for pair, finding in self.standing_disputes().items() if finding.rivalry.is_sure}
        return [found for found in disagreements(pairs, self.words) if statement in found.spans]

    def rivals_of(self, statement: int) -> set[int]:
        """Every statement that can't hold if this one does. A large conflict has no dispute for most of its pairs."""
        own = self.disagreements_of(statement)
        pairs = {pair for found in own for pair in found.pairs}
        rivals = set[int]().union(*(found.opposed_to(statement) for found in own))
        in_conflict = {one for found in own for one in found.spans}
        for key, members in self._frames.items():
            if statement in members:
                rivals |= self._group(key, members).rivals_of(statement) & in_conflict
        pairs_of = ((rival, (min(rival, statement), max(rival, statement))) for rival in rivals)
        return {
            rival
            for rival, pair in pairs_of
            if pair in pairs or not (pair in self.disputes or self.pair_verdicts.dismisses(pair))
            if pair in pairs or self._contest(pair) is Contest.CONFLICT
        }

    def _read_standings(self, ids: set[int]) -> None:
        if not ids:
            return
        self.stored |= {row.id: row for row in self.session.statements.statements_by_id(ids=ids)}
        rows = self.session.statements.statement_support(ids=ids, most=self.audiences.most_evidence)
        rows = self.audiences.counted(ids, ((row.statement, row) for row in rows))
        archived = {row.statement for row in rows if row.standing == Standing.ARCHIVED}
        rows = [row for row in rows if row.standing != Standing.ARCHIVED]
        self._dates |= {key: term.lexical for key, term in read_terms(self.session, (row.date for row in rows)).items()}
        for row in rows:  # the best of each statement comes first
            own = self.support[row.statement]
            if not own or own[0].undermined == row.undermined:
                own.append(row)
        self.undermined.update(one for one in ids if any(row.undermined for row in self.support[one][:1]))
        self.rulings.read(self.session, ids)
        for one in ids:
            known = self.stored.get(one) or (self._change.recorded[one].row if one in self._change.recorded else None)
            evidence = [_support(row) for row in self.support[one]]
            modality = Modality(known.modality if known else "is")
            self.standings[one] = self.rulings.standing(one, evidence, modality, is_archived=one in archived)

    def _read_facts(self, ids: set[int]) -> None:
        rows = self.session.statements.facts_read_from(ids=ids) if ids else []
        terms = read_terms(self.session, (row.object_term for row in rows))
        self.gave.update((one, []) for one in ids)
        for row in (row for row in rows if self.audiences.counts(row.statement, row.source)):
            predicate = self._predicates.get(row.predicate)
            if not (predicate and predicate.role is Role.SECTION):  # such a fact holds a section's whole text
                self.gave[row.statement].append(row)
                self._values[row.evidence] = spell(terms[row.object_term]) if row.object_term else row.object_name or ""
                self.overruled.update([row.statement] * row.has_lost)

    def witnesses(self, statement: int) -> list[Witness]:
        return [
            Witness(_support(row), row.authority, first_and_last_day(self._dates[row.date])[0] if row.date else None)
            for row in self.support[statement]
        ]

    def _holds_for_the_evidence(self, pair: Pair, rivalry: Rivalry) -> bool:
        """Checks a rivalry against the statements' files and dates, since a judge sees only words and scopes."""
        if self._contest(pair) is Contest.NOTHING:
            return False
        ours, theirs = (self.support[one] for one in pair)
        one, other = (self.words[one] for one in pair)
        are_side_by_side = one.scope[:2] == other.scope[:2] and not {row.source for row in ours}.isdisjoint(
            row.source for row in theirs
        )
        if not (ours and theirs) or (are_side_by_side and rivalry.needs_distance) or self._are_of_namesakes(pair):
            return False
        if rivalry.kind is Difference.NAME:
            # A page with no title names its subject in its file name.
            return not (_is_in_names(one.text, rivalry.one, ours) or _is_in_names(other.text, rivalry.other, theirs))
        dates = [max((self._dates[row.date] for row in rows if row.date), default=None) for rows in (ours, theirs)]
        changed, stated = dates if rivalry.later > 0 else reversed(dates)
        return not (rivalry.later and changed and stated and stated > changed)

    @cached_property
    def _splits(self) -> list[SourceSplit]:
        return self.session.verdicts.source_splits()

    def _are_of_namesakes(self, pair: Pair) -> bool:
        """Whether both use a name that, as a reviewer has ruled, stands for another thing in the sources of one."""
        for _, stems, pattern in self._splits:
            name = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, stems))})(?!\w)")
            ours, theirs = ({covers(pattern, row.path, row.relative) for row in self.support[one]} for one in pair)
            texts = (fold(f"{self.words[one].scope.text} {self.words[one].text}") for one in pair)
            if ours.isdisjoint(theirs) and all(map(name.search, texts)):
                return True
        return False

    def _weigh_with_facts(self, pair: Pair, finding: Finding) -> None:
        """Where the profile has typed both values, the facts decide whether they conflict, unless an LLM has."""
        rivalry = finding.rivalry
        ours, theirs = (
            list(self.read_from(one, span, rivalry.kind))
            for one, span in zip(pair, (rivalry.one, rivalry.other), strict=True)
        )
        typed = {(row.subject, row.predicate) for row in ours} & {(row.subject, row.predicate) for row in theirs}
        # Entity resolution, and any verdict on it, decides whether "Acme" and "Acme Inc." are the same.
        named = [
            {row.predicate for row in rows if row.subject_name in self.words[row.statement].text}
            for rows in (ours, theirs)
        ]
        are_spelt_apart = {row.subject_name for row in ours}.isdisjoint(row.subject_name for row in theirs)
        if (
            not (typed or rivalry.opinion)
            and named[0] & named[1]
            and are_spelt_apart
            and rivalry.kind is Difference.QUANTITY
        ):
            return
        lost = {row.statement for row in (*ours, *theirs) if row.is_rejected} if rivalry.is_sure else set()
        if len(lost) == 1 and self.audiences.is_known_to_all(*(set(pair) - lost), *lost):
            self.overruled |= lost
        is_left_to_facts = any(_decides(self._predicates.get(name), rivalry.kind) for _, name in typed)
        places = (place for statement in pair for place in self._places[statement])
        is_dated = any(
            place.as_of or place.standing is Standing.INFORMAL for place in places
        )  # facts may not clash then
        if rivalry.opinion or is_dated or not is_left_to_facts:
            self.disputes[pair] = finding

    def read_from(self, statement: int, words: Span, kind: Difference) -> Iterator[FactOfStatement]:
        """Returns the rows of the facts whose values were extracted from the given words of the statement."""
        reading = analyse(self.words[statement])
        return (row for row in self.gave[statement] if is_read_from(self._values[row.evidence], reading, words, kind))

    def standing(self, statement: int) -> StatusInputs:
        found = self.standings[statement]
        return replace(found, rejected=True) if statement in self.overruled and not found.accepted else found

    def is_stated(self, statement: int) -> bool:
        """Whether it would be believed, if nothing disputed it."""
        return self._is_stated(statement, self.standing(statement))

    def _is_stated(self, statement: int, standing: StatusInputs) -> bool:
        holds = standing.accepted or (standing.is_firm and statement not in self.undermined)
        return bool(standing.evidence) and holds and not standing.rejected

    def standing_disputes(self) -> dict[Pair, Finding]:
        """A hedge is often on some other part of a sentence, which only an LLM can tell.

        So against a hedged statement, what another judge is sure of is suspected, and its suspicions are dropped.
        """
        standing = {}
        for pair, finding in self.disputes.items():
            rivalry, is_live = finding.rivalry, all(map(self._is_at_least_hedged, pair))
            if all(map(self.is_stated, pair)) or (is_live and finding.judge == JudgeName.LLM):
                standing[pair] = self._as_far_as_it_goes(pair, finding)
            elif is_live and rivalry.is_sure and finding.judge != REVIEWER:
                standing[pair] = finding._replace(rivalry=rivalry._replace(is_sure=False, score=_IF_HEDGED))
        return standing

    def _is_at_least_hedged(self, statement: int) -> bool:
        return not (self.standing(statement).rejected or statement in self.undermined)


def _support(row: StatementSupport) -> Support:
    return Support(row.source, Grade(row.grade), SCORES[Grade(row.grade)], paragraph=row.paragraph)


def _decides(predicate: Predicate | None, kind: Difference) -> bool:
    if predicate is None or predicate.role not in (None, Role.FIELD):
        return False
    return predicate.functional or kind in (Difference.NAME, Difference.NEGATION)


def _is_in_names(text: str, span: Span, support: Iterable[StatementSupport]) -> bool:
    words = set(re.findall(r"[^\W_]+", text[span.start : span.end].lower()))
    return any(words <= set(re.findall(r"[^\W_]+", PurePosixPath(row.path).stem.lower())) for row in support)
