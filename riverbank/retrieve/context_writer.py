"""Writes retrieved facts and passages into a context, the most relevant first, until the token budget is spent."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, zip_longest
from typing import TypeVar

from riverbank.model.profile.schema import Role
from riverbank.model.status import BELIEVED, Status
from riverbank.read.amendments import NOT_PLACED
from riverbank.read.focus import Focus
from riverbank.read.reader import Reader, fact_id, short_id
from riverbank.results.base import EpistemicState
from riverbank.results.contexts import Assumed, Citation, Context, Procedure, QuestionPart
from riverbank.results.knowledge import Absence, Conflict, Evidence, Fact
from riverbank.retrieve.assumptions import Assumptions
from riverbank.retrieve.boundaries import Screen
from riverbank.retrieve.cautions import REJECTED, Cautions
from riverbank.retrieve.conflict_sides import in_short, own_first, within_sources
from riverbank.retrieve.excerpts import cut
from riverbank.retrieve.opening import Shortfall, in_the_fewest_words, longest_opening, opening
from riverbank.retrieve.passages import Passages
from riverbank.retrieve.piece_order import in_order_of_need
from riverbank.retrieve.procedures import StepSequence
from riverbank.retrieve.retrieval import Retrieved
from riverbank.retrieve.statements.pieces import Piece
from riverbank.retrieve.statements.ranking import Ranking
from riverbank.retrieve.token_budget import ContextSection, ContextText, NoRoomError, count_tokens, quoted
from riverbank.text.secrets.masking import mask

_Item = TypeVar("_Item")
_STEPS_CUT = "  - (cut: {} more follow in the source)"
# Lengths in characters. An answer is tried at full length first.
_ANSWER_LENGTHS, _FACT_LENGTH, _QUOTE_LENGTH = (6000, 1500, 600, 200), 300, 240
_FIRST_FACTS, _MOST_FACTS, _MOST_SIDES = 6, 30, 5
_CITATIONS_A_FACT, _CITATIONS_A_PROOF = 2, 6
# Passages are filled until this many groups of pieces in a row don't fit.
_MOST_MISSES = 6
_BESIDE_THE_POINT = 4.0
# A new passage's title and source may take so many bytes.
_AROUND_A_PASSAGE = 300


class Writer:
    """Fills one context within its token budget, leaving out whatever `screen` withholds.

    `parts` has what was found for each thing that the question asks.
    """

    def __init__(
        self,
        reader: Reader,
        parts: list[Retrieved],
        cautions: Cautions,
        max_tokens: int,
        screen: Screen,
        *,
        measures_masked: bool,
    ) -> None:
        self._reader, self._parts, self._cautions, self._screen = reader, parts, cautions, screen
        self._max_tokens = max_tokens
        claims = [claim for found in parts for claim in (*found.answers, *found.leads, *found.facts)]
        rows = (hit.row for found in parts for hit in found.ranking.hits)
        paths = {row.path for row in rows if not screen.withholds_fragment(row.id)}
        evidence = (claim.evidence[:_CITATIONS_A_FACT] for claim in claims if not screen.withholds(claim))
        paths.update(piece.path for piece in chain(*evidence))
        is_disputed = any(cautions.conflicts_of(answer) for found in parts for answer in found.answers)
        self._page = ContextText.of(max_tokens, longest_opening(parts, is_disputed=is_disputed), paths)
        self._assumptions = Assumptions(reader, claims)
        self._passages = Passages(self._page, measures_masked=measures_masked)
        self.facts: dict[str, Fact] = {}
        self._conflicts: list[Conflict] = []
        self._absences: list[Absence] = []
        self._numbers: dict[str, int] = {}
        self._assumed: dict[str, Assumed] = {}
        self._procedures: list[Procedure] = []
        self._left_out: set[tuple[int, int]] = set()
        self._lacks_a_notice = False

    @classmethod
    def filled(
        cls,
        reader: Reader,
        parts: list[Retrieved],
        cautions: Cautions,
        max_tokens: int,
        screen: Screen,
        notices: Sequence[str] = (),
    ) -> "Writer":
        for measures_masked in (False, True):
            writer = cls(reader, parts, cautions, max_tokens, screen, measures_masked=measures_masked)
            writer._write(notices)
            if not writer._passages.is_mismeasured:
                break
        return writer

    @property
    def passages(self) -> Collection[int]:
        """The ids of the fragments that are shown."""
        return self._passages.drafts.keys()

    def _of_all(self, listed: Callable[[Retrieved], Iterable[_Item]]) -> list[_Item]:
        """The parts take turns, so that a long answer to one leaves room for the others."""
        return [item for turn in zip_longest(*map(listed, self._parts)) for item in turn if item is not None]

    def _write(self, notices: Iterable[str]) -> None:
        page, of_all = self._page, self._of_all
        for notice in notices:
            self._lacks_a_notice |= not self._try(partial(page.write, ContextSection.WITHHELD, notice))
        runs, answering_absences = of_all(lambda found: found.runs), of_all(lambda found: found.answering_absences)
        for run in runs:
            self._add_run(run)
        in_runs = {fact.iri for run in runs for fact, _ in run.steps}
        # A statement that only may answer is left to its passage, unless it is in doubt.
        doubtful = (one for one in of_all(lambda found: found.statements) if one.status not in BELIEVED)
        answers = [fact for fact in (*of_all(lambda found: found.answers), *doubtful) if fact.iri not in in_runs]
        # Many answers must leave room for passages.
        kept = min(page.room // 2, 420 * len(of_all(lambda found: found.ranking.hits)))
        for rank, fact in enumerate(answers):
            spare = kept * (fact.kind == "fact")
            any(self._add_fact(fact, length, spare if rank or length > 600 else 0) for length in _ANSWER_LENGTHS)
        for absence in answering_absences:
            self._add_absence(absence, kept if self._absences else 0)
        for fact in of_all(lambda found: found.leads[: 2 * _FIRST_FACTS]):
            self._add_fact(fact, _FACT_LENGTH, kept)
        for gap in dict.fromkeys(of_all(lambda found: found.gaps)) if not self._screen.withholds_any else ():
            self._try(partial(page.write, ContextSection.GAPS, f"- {quoted(f'{gap.subject} — {gap.predicate}')}"))
        related = of_all(
            lambda found: found.facts[:_FIRST_FACTS] if found.answering.parts or found.follows_relations else ()
        )
        absences = of_all(lambda found: found.absences[:_FIRST_FACTS])
        self._add_pieces(page.room // 2 if related or absences else 0)
        for fact in (*answers, *related):
            self._add_fact(fact, _FACT_LENGTH, page.room // 3 if fact not in answers else 0)
        for absence in (*answering_absences, *absences):
            self._add_absence(absence)
        if related or absences:
            self._add_pieces()
        for fact in of_all(lambda found: found.facts[: _FIRST_FACTS if found.question.steps else _MOST_FACTS]):
            self._add_fact(fact, _FACT_LENGTH)
        first = [] if self._screen.withholds_any else of_all(lambda found: found.on_the_way)
        self._passages.finish([hit.row.id for hit in first], scores_by_rank=self._reader.pool.refuses)

    def _states(self) -> list[EpistemicState]:
        """Of each part."""
        cautions = self._cautions
        doubted = {
            key
            for key, fact in self.facts.items()
            if cautions.conflicts_of(fact)
            or cautions.is_stale(fact)
            or NOT_PLACED in fact.text
            or (fact.kind == "statement" and cautions.of_evidence(fact.evidence[0])[0])
        }
        return [
            "UNCERTAIN"
            if (self._is_cut and found.runs)
            or any(one.is_code and not self._passages.has(one) for one in found.by_statements.pieces)
            else found.state(self.facts, doubted)
            for found in self._parts
        ]

    @property
    def _is_cut(self) -> bool:
        """Whether a procedure is given only in part."""
        return any(one.left_out for one in self._procedures)

    def _shortfall(self, missed: list[Fact]) -> Shortfall | None:
        if missed or self._is_cut:
            return Shortfall.SIDES if any(map(self._cautions.conflicts_of, missed)) else Shortfall.FACTS

        def lacks(pieces: Iterable[Piece]) -> bool:
            shown = set(map(fact_id, self.facts.values()))
            return any(
                one.key in self._left_out and not self._passages.has(one) and one.statement not in shown
                for one in pieces
            )

        if self._lacks_a_notice or lacks(self._of_all(lambda found: found.by_statements.pieces[:1])):
            return Shortfall.ANSWER
        members = self._of_all(
            lambda found: chain(*found.ranking.outlines[:1]) if found.fit and found.ranking.asks_for_a_list else ()
        )
        return Shortfall.ITEMS if lacks(members) else None

    def context(self, *, is_refused: bool = False) -> Context:
        """With `is_refused` nothing is UNKNOWN, which would confirm or refute a guess at what is withheld."""
        states = ["UNCERTAIN" if is_refused and state == "UNKNOWN" else state for state in self._states()]
        state = states[0] if len(set(states)) == 1 else "UNCERTAIN"
        answers = [fact for fact in self._of_all(lambda found: found.answers) if not self._screen.withholds(fact)]
        missed = [fact for fact in answers if fact.iri not in self.facts and not self._has_a_side_withheld(fact)]
        statements = self._of_all(lambda found: found.statements)
        by_id = {fact_id(one): one for one in statements if not self._screen.withholds(one)}
        maybe = self._of_all(self._maybe)
        # Statements alone would leave out an item that is only a link, so then its whole passage is the answer.
        is_quotable = all(one.statement for one in maybe if one.is_a_member)
        possible = {one: by_id[one.statement] for one in maybe if one.statement in by_id and is_quotable}
        for piece, statement in possible.items():
            self._page.credit(self._passages.number_of(piece), statement.id)
        parts = [
            QuestionPart(mask(found.question.as_asked), own, self._cited_for(found))
            for found, own in zip(self._parts, states, strict=True)
            if len(states) > 1
        ]
        shortfall = self._shortfall(missed)
        text = self._page.text(opening(state, parts, shortfall))
        is_too_long = count_tokens(text) > self._max_tokens
        shown = self.facts | {one.iri: one for one in possible.values()}
        in_order = (step for one in self._procedures for step in one.steps)
        return Context(
            text=in_the_fewest_words(state, self._max_tokens) if is_too_long else text,
            epistemic_state=state,
            facts=[one for one in shown.values() if one.kind == "fact"],
            statements=[one for one in shown.values() if one.kind == "statement"],
            conflicts=[within_sources(self._reader, one) for one in self._conflicts],
            absences=self._absences,
            passages=self._passages.finished,
            assumptions=list(self._assumed.values()),
            citations=list(self._page.citations.values()),
            answers=list(dict.fromkeys((*in_order, *(fact.id for fact in answers if fact.iri in self.facts)))),
            procedures=self._procedures,
            may_answer=list(dict.fromkeys(self._of_all(self._may_answer))),
            possible_answers=list(dict.fromkeys(one.id for one in possible.values())),
            judge=self._parts[0].judge,
            parts=parts,
            needs_more_tokens=is_too_long or shortfall is not None,
        )

    def _maybe(self, found: Retrieved) -> list[Piece]:
        return [] if found.answers else [one for one in found.by_statements.pieces if self._passages.has(one)]

    def _may_answer(self, found: Retrieved) -> list[int]:
        absent = [self._numbers[one.iri] for one in found.answering_absences if one in self._absences]
        return [*absent, *map(self._passages.number_of, self._maybe(found))]

    def _cited_for(self, found: Retrieved) -> list[int]:
        answers = {fact.id for fact in found.answers}
        numbers = (own.number for own in self._page.citations.values() if not answers.isdisjoint(own.facts))
        return list(dict.fromkeys((*numbers, *self._may_answer(found))))

    def citations_of(self, pieces: list[Piece]) -> list[int]:
        """The numbers under which the pieces are shown, or none if one of them is not."""
        numbers = []
        for piece in pieces:
            cited = self._page.citations.values()
            own = [
                citation.number for citation in cited if piece.statement and short_id(piece.statement) in citation.facts
            ]
            numbers.append(own[:1] or ([self._passages.number_of(piece)] if self._passages.has(piece) else []))
        return list(dict.fromkeys(own[0] for own in numbers)) if all(numbers) else []

    def _has_a_side_withheld(self, fact: Fact) -> bool:
        sides = (
            claim for one in self._cautions.conflicts_of(fact) for claim in within_sources(self._reader, one).claims
        )
        return self._screen.withholds_any and any(map(self._screen.withholds, sides))

    def _try(self, write: Callable[[], object], spare: int = 0) -> bool:
        """Runs `write`, and rolls it back if the result does not fit. Returns whether it was kept."""
        if self._page.room - spare < 20:
            return False
        page, before = self._page.saved(), (dict(self.facts), list(self._conflicts), dict(self._assumed))
        with suppress(NoRoomError):
            write()
            if self._page.room >= spare:
                return True
        self._page.roll_back(page)
        self.facts, self._conflicts, self._assumed = before
        return False

    def _add_fact(self, fact: Fact, length: int, spare: int = 0) -> bool:
        """Adds a fact. One that is in conflict is added with its rivals or not at all."""

        def write() -> None:
            if conflicts := self._cautions.conflicts_of(fact):
                self._write_conflicts(conflicts, length, fact)
                # It is disputed through the statement that it was extracted from, or it is one side of many.
                if fact.iri not in self.facts and not any(len(one.claims) > _MOST_SIDES for one in conflicts):
                    self._page.write(ContextSection.DOUBTFUL, f"- {self._stated(fact, length)}")
            else:
                section = ContextSection.BELIEVED if fact.status in BELIEVED else ContextSection.DOUBTFUL
                self._page.write(section, f"- {self._stated(fact, length)}")

        if fact.iri in self.facts or self._screen.withholds(fact):
            return True
        return self._page.room - spare > min(length, len(fact.text)) + 40 and self._try(write, spare)

    def _add_run(self, run: StepSequence) -> None:
        """Adds a procedure's steps until one does not fit or is withheld, then notes how many are left out."""

        def write(fact: Fact, piece: Evidence) -> None:
            if not shown:
                self._page.write(ContextSection.STEPS, f"- {quoted(run.heading)}")
            self._write_conflicts(self._cautions.conflicts_of(fact))
            self._page.write(ContextSection.STEPS, f"  - {self._stated(fact, _ANSWER_LENGTHS[0], piece)}")

        shown: list[str] = []
        for fact, piece in run.steps:
            if self._screen.withholds(fact) or not self._try(partial(write, fact, piece), len(_STEPS_CUT) + 10):
                break
            shown.append(fact.id)
        left_out = len(run.steps) - len(shown)
        if shown and left_out:
            self._page.write(ContextSection.STEPS, _STEPS_CUT.format(left_out))
        self._procedures.append(Procedure(run.heading if shown else "", shown, left_out))

    def _write_conflicts(self, conflicts: list[Conflict], length: int = _FACT_LENGTH, own: Fact | None = None) -> None:
        """Of many sides, it gives `own` and the strongest, and counts the rest."""
        for conflict in (one for one in conflicts if not any(one is known for known in self._conflicts)):
            inside = within_sources(self._reader, conflict)
            if any(map(self._screen.withholds, (*inside.claims, *inside.disputed_facts))):
                raise NoRoomError
            self._conflicts.append(conflict)
            claims, outside = list(inside.claims), len(conflict.claims) - len(inside.claims)
            if len(claims) > _MOST_SIDES and own:
                claims = own_first(inside, own)
            given = claims if len(claims) <= _MOST_SIDES else claims[: _MOST_SIDES - 1]
            sides = [self._stated(claim, length) for claim in given]
            sides += [in_short(conflict, claims[len(given) :])] if len(given) < len(claims) else []
            sides += [f"{outside:,} in sources that were not asked for"] * bool(outside)
            # A fact that is disputed with no rival has an objection as its other side.
            objections = (one.objection for one in conflict.arguments if one.rebuttal is None and len(sides) == 1)
            sides += [f"the objection {quoted(text)}" for text in list(objections)]
            self._page.write(ContextSection.CONFLICTS, "- " + "\n  against ".join(sides))

    def _stated(self, fact: Fact, length: int, place: Evidence | None = None) -> str:
        """Formats a fact, citing `place` or else its best evidence. An inferred fact cites its premises' evidence."""
        self.facts[fact.iri] = fact
        is_stated, support = self._cautions.is_stated(fact), self._cautions.support(fact)
        pieces = [place] if place else support[: _CITATIONS_A_FACT if is_stated else _CITATIONS_A_PROOF]
        numbers = dict.fromkeys(self._cite(fact, piece) for piece in pieces)
        labels = [fact.status, *([support[0].attribution] if is_stated and support else [])]
        for assumed in self._assumptions.under(fact):
            if assumed.id not in self._assumed:
                impact = f" If not: {quoted(assumed.impact)}" if assumed.impact else ""
                told = f"- A{len(self._assumed) + 1} ({assumed.status}): {quoted(assumed.text)}{impact}"
                self._page.write(ContextSection.ASSUMPTIONS, told)
            known = self._assumed.get(assumed.id, assumed)
            self._assumed[assumed.id] = replace(known, facts=list(dict.fromkeys((*known.facts, fact.id))))
            labels.append(f"assumes A{list(self._assumed).index(assumed.id) + 1}")
        labels += [f"under {quoted(fact.scope)}"] * bool(fact.scope)
        length = _ANSWER_LENGTHS[0] if fact.kind == "statement" else length
        return f"{quoted(fact.text, length)} ({', '.join(labels)}) {''.join(f'[{number}]' for number in numbers)}"

    def _cite(self, fact: Fact, piece: Evidence) -> int:
        caution, conflicts = self._cautions.of_evidence(piece)
        # A long value already shows the source's text, so it needs no quote.
        is_amended = self._reader.pool.role(fact.predicate) is Role.SECTION and fact.object_label != fact.object
        is_shown = (len(fact.object) <= _QUOTE_LENGTH and not is_amended) or fact.kind == "statement"
        caution = None if is_amended and caution == REJECTED else caution
        quote = _around(" ".join(mask(piece.quote).split()), fact.object_label) if is_shown else ""
        quote = fact.text if fact.kind == "statement" else quote
        self._write_conflicts(conflicts if is_shown else [])
        reservation = None if fact.status is Status.VERIFIED else (self._reader.focus or Focus()).reservation(piece)
        notes = filter(
            None,
            (
                f"page {piece.page}" * bool(piece.page),
                piece.edition and f"edition {quoted(piece.edition)}",
                piece.date,
                "stale" * piece.stale,
                (caution or reservation) and f"caution: {caution or reservation}",
            ),
        )
        details = f" {quoted(quote)}" * (is_shown and fact.kind == "fact") + (
            f" ({told})" if (told := ", ".join(notes)) else ""
        )
        about = piece.standing, piece.edition, piece.date, piece.owner, piece.url, reservation
        cited = Citation(
            0, "fact", piece.path, piece.line, quote, [fact.id], caution, piece.stale, piece.fragment, *about
        )
        return self._page.cite(cited, details)

    def _add_absence(self, absence: Absence, spare: int = 0) -> None:
        def write() -> None:
            text = cut(f"{absence.subject_label} — {absence.reason}", _FACT_LENGTH)
            number = self._page.cite(Citation(0, "absence", absence.path, absence.line, text, [], None, False))
            self._page.write(ContextSection.ABSENT, f"- {quoted(text)} [{number}]")
            self._numbers[absence.iri] = number

        if absence not in self._absences and not self._screen.withholds_absence(absence) and self._try(write, spare):
            self._absences.append(absence)

    def _add_pieces(self, spare: int = 0) -> None:
        """The search that has taken the least room so far adds its next group of pieces."""
        fillers = [self._fill(found, search, spare) for found in self._parts for search in found.searches]
        taken = dict.fromkeys(fillers, 0)
        while taken:
            filler, room = min(taken, key=taken.__getitem__), self._page.room
            if next(filler, False):
                taken[filler] += room - self._page.room
            else:
                del taken[filler]

    def _fill(self, found: Retrieved, search: Ranking, spare: int) -> Iterator[bool]:
        """Yields after each group that it has added."""
        misses = 0
        for group in in_order_of_need(found, search, self._screen):
            new = [one for one in group if not self._passages.has(one) and not self._is_a_value(found, one)]
            if not new or self._screen.withholds_fragment(group[0].hit.row.id):
                continue
            room_left = self._page.room - spare - sum(len(one.text) for one in new)
            if room_left > 0 and self._add_group(new, search, spare):
                misses = 0
                yield True
                continue
            if room_left < _AROUND_A_PASSAGE:
                self._left_out.update(one.key for one in new)
            if (misses := misses + 1) == _MOST_MISSES:
                return

    def _add_group(self, pieces: list[Piece], search: Ranking, spare: int) -> bool:
        troubles = [self._cautions.about(one.hit.row.id, one.start, one.end) for one in pieces]
        cautions = [caution for caution, _ in troubles if caution]
        if self.passages and any(len(one.claims) > _MOST_SIDES for _, conflicts in troubles for one in conflicts):
            return False  # it is one more of the sides that are only counted
        is_new = any(all(one is not known for known in self._conflicts) for _, own in troubles for one in own)
        if is_new and self.passages and max(one.score for one in pieces) < search.pieces[0].score - _BESIDE_THE_POINT:
            return False  # it is not worth the room that its conflict would take

        if not any(conflicts for _, conflicts in troubles) and pieces[0].hit.row.id in self.passages:
            return self._passages.add(pieces, cautions, spare)  # there is nothing to roll back

        def write() -> None:
            for _, conflicts in troubles:
                self._write_conflicts(conflicts)  # otherwise the passage would show only one side
            if not self._passages.add(pieces, cautions, spare):
                raise NoRoomError

        return self._try(write, spare)

    def _is_a_value(self, found: Retrieved, piece: Piece) -> bool:
        """Whether the piece is a later part of a section that is already shown as a fact's value."""
        return piece.before is not None and any(
            one.start <= piece.start < one.end and one.fragment == piece.hit.row.iri
            for fact in found.answering.facts
            if len(fact.object) > _QUOTE_LENGTH and fact.iri in self.facts
            for one in fact.evidence
        )


def _around(quote: str, value: str) -> str:
    """Shortens a long quote, keeping the part that contains the value."""
    at = quote.find(value[:12])
    if at + len(value) < _QUOTE_LENGTH:
        return cut(quote, _QUOTE_LENGTH)
    start = quote.find(" ", max(0, at - _QUOTE_LENGTH // 2)) + 1
    return "…" + cut(quote[start:], _QUOTE_LENGTH - 1)
