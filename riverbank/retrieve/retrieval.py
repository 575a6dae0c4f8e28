"""Retrieves and ranks facts, absences and statements for a question, and decides how well they answer it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import date

from riverbank.judge.interface import Fit, Judge
from riverbank.model.dates import first_and_last_day
from riverbank.model.extraction import AbsenceKind
from riverbank.model.statements import JudgeName
from riverbank.model.status import BELIEVED, Status
from riverbank.model.terms import RDF_TYPE, iri
from riverbank.read.reader import Reader
from riverbank.results.base import EpistemicState
from riverbank.results.knowledge import Absence, Fact
from riverbank.retrieve.answering_paths import AnsweringFacts, PathMatcher
from riverbank.retrieve.candidates import Hit, subjects_of
from riverbank.retrieve.chains import MOST_VALUES, FactChain, Path, ends
from riverbank.retrieve.further_searches import (
    is_a_guess,
    of_both_sides,
    possibly_in,
    search_conversation,
    search_sides,
)
from riverbank.retrieve.graph_limits import GraphLimits
from riverbank.retrieve.procedures import StepSequence, in_runs, is_ordered
from riverbank.retrieve.question import Question
from riverbank.retrieve.relation_linking import Way
from riverbank.retrieve.routes import find_routes
from riverbank.retrieve.statements.answers import StatementAnswer, find_answer
from riverbank.retrieve.statements.aside import with_what_is_aside
from riverbank.retrieve.statements.outlines import with_outlines
from riverbank.retrieve.statements.ranking import Ranking, rank
from riverbank.retrieve.statements.searches import fit_for, interleaved, searched_again
from riverbank.store.term_ids import term_id
from riverbank.text import negation
from riverbank.text.stems import stems

_MOST_READ, _MOST_ABOUT = 8, 24
_LED_TO = 1.25
_ORDER = (*BELIEVED, Status.DISPUTED, Status.PREDICTED, Status.SPECULATIVE)


@dataclass(frozen=True)
class Unanswered:
    """A subject and predicate that the question asks for, and that no fact and no absence covers."""

    subject: str
    predicate: str


@dataclass(frozen=True)
class Retrieved:
    """The results for a question, best first. `leads` are facts on the path to an answer, and `facts` related ones.

    `runs` holds the answers that are a procedure's steps or commands. Statements answer only if no fact does, and
    `statements` are then those among the pieces of `by_statements`. `searches` share the room for passages, and
    `ranking` has all that they found.
    """

    question: Question
    answering: AnsweringFacts
    runs: list[StepSequence]
    leads: list[Fact]
    facts: list[Fact]
    answering_absences: list[Absence]
    absences: list[Absence]
    gaps: list[Unanswered]
    ranking: Ranking
    searches: list[Ranking]
    by_statements: StatementAnswer
    statements: list[Fact]
    is_narrowed: bool
    judge: JudgeName

    @property
    def follows_relations(self) -> bool:
        """Whether the answer may lie a hop away from a page that the question names, by any relation at all."""
        question = self.question
        named = question.names if question.steps or "s" in question.plain else []
        if not named and self.by_statements.fit is not Fit.SURE and any(hit.is_led_to for hit in self.ranking.hits):
            named = subjects_of(question)
        has_a_remedy = question.wants_a_remedy and self.by_statements.fit is Fit.SURE  # which may link to another
        return has_a_remedy or bool(question.steps and self.answering.parts) or any(one.about for one in named)

    @property
    def on_the_way(self) -> list[Hit]:
        """The fragments for a question that follows relations. What a hop reached counts for more than shared words."""
        hits = self.ranking.hits if self.follows_relations else []
        return sorted(hits, key=lambda hit: -hit.score * (_LED_TO if hit.is_led_to else 1))

    @property
    def fit(self) -> Fit:
        return Fit.SURE if self.answering.parts else self.by_statements.fit

    @property
    def share(self) -> float:
        return self.by_statements.share_of(self.ranking.overlap)

    @property
    def answers(self) -> list[Fact]:
        return self.statements if self.by_statements.fit is Fit.SURE else self.answering.facts

    def state(self, shown: Collection[str], doubted: Collection[str]) -> EpistemicState:
        """`shown` has the IRIs of the facts in the context, and `doubted` of those that are in conflict or stale."""
        parts = self.answering.parts
        is_unsure = self.answering.is_unsure or any(fact.iri in doubted for run in self.runs for fact, _ in run.steps)
        if parts and not is_unsure and all(self._holds(part, shown, doubted) for part in parts):
            return "KNOWN"
        if self.by_statements.fit is Fit.SURE and all(
            one.iri in shown and one.iri not in doubted and one.status in BELIEVED for one in self.statements
        ):
            return "KNOWN"
        is_stated_none = any(one.kind == AbsenceKind.STATED_NONE for one in self.answering_absences)
        return "UNCERTAIN" if parts or is_stated_none or self.by_statements.fit else "UNKNOWN"

    def _holds(self, part: list[Path], shown: Collection[str], doubted: Collection[str]) -> bool:
        if any(fact.status is Status.DISPUTED for path in part for fact in path.facts):
            return False
        return any(
            all(
                fact.iri in shown
                and fact.iri not in doubted
                and fact.status in BELIEVED
                and (self.question.is_of_the_past or not is_over(fact))
                for fact in path.facts
            )
            for path in part
        )


def is_over(fact: Fact) -> bool:
    """Whether the fact has expired. "Until 2020" has, but "as of 2020" is still the latest known value."""
    return bool(fact.evidence) and all(
        piece.valid_until not in (None, piece.valid_from)
        and first_and_last_day(piece.valid_until or "")[1] < date.today()
        for piece in fact.evidence
    )


def retrieve(reader: Reader, judge: Judge, question: Question) -> Retrieved:
    session, lexicon = reader.session, question.lexicon
    chains = find_routes(reader, question)
    leads = _once([fact for chain in chains for path in chain.paths or chain.stuck for fact in path.facts])
    ranking = with_outlines(reader, question, rank(reader, question, leads))
    hits = ranking.hits[:_MOST_READ]
    entities = {entity for one in question.names for entity in sorted(one.entities or one.guesses)[:4]}
    wanted = question.predicates | {name for name, one in lexicon.predicates.items() if one.deontic}
    ids = session.search.facts_around(
        entities=entities,
        fragments=[hit.row.id for hit in hits[:4]],
        predicates=[lexicon.ids[name] for name in wanted],
        most=_MOST_ABOUT,
    )
    around = sorted(_unordered(reader, reader.facts_within(ids)), key=lambda fact: fact.text)
    answering = PathMatcher(question, chains, around, hits).answering()
    for part in answering.parts:
        if not any(is_ordered(reader.pool, path.facts[-1].predicate) for path in part):
            part.sort(key=lambda path: max(map(_standing, path.facts)))
            del part[MOST_VALUES + 1 :]
    steps = (path.facts[-1] for part in answering.parts for path in part)

    stuck = [chain for chain in chains if not chain.paths and len(chain.steps) == len(question.steps)]
    stuck = [chain for chain in stuck if not any(one.paths and one.name is chain.name for one in chains)]
    subjects = entities | {path.end for chain in stuck for path in chain.stuck if path.end is not None}
    absences = _absences(reader, question, subjects)
    asked_for = [one for one in absences if not question.names or any(_lacks(chain, one) for chain in stuck)]
    limits = GraphLimits(question, ranking, answering, leads, around)
    sides = [] if answering.parts else search_sides(reader, question)
    rivals = search_conversation(reader, question, ranking)
    others = [search.ranking for search in (*sides, *rivals)]
    if judge.name is JudgeName.LLM:
        found, ranking = _ask_an_llm(reader, judge, question, _together(ranking, others))
        # It has read the facts' own sentences, so its word counts over theirs.
        answering = AnsweringFacts() if found.fit else replace(answering, is_unsure=True)
        steps = (step for step in steps if not found.fit)
    else:
        found = StatementAnswer() if answering.parts else limits.answer(judge, is_absent=bool(asked_for))
        found = possibly_in(judge, found, [*rivals, *sides]) if rivals else of_both_sides(judge, found, sides)
        if question.asked or rivals or is_a_guess(question, found):
            found, answering = replace(found, fit=min(found.fit, Fit.POSSIBLE)), replace(answering, is_unsure=True)
    if not answering.parts:
        found, ranking = with_what_is_aside(reader, judge, question, found, ranking)
    quoted = dict.fromkeys(piece.statement for piece in found.pieces if piece.statement and not piece.is_rejected)
    gaps = _gaps(question, stuck, asked_for) if not (answering.parts or found.fit) else []
    return Retrieved(
        question=question,
        answering=answering,
        runs=in_runs(reader, (one for one in steps if is_ordered(reader.pool, one.predicate) and not one.denied)),
        leads=_unordered(reader, leads),
        facts=_by_relevance(question, around, entities),
        answering_absences=[] if answering.parts and not stuck else asked_for,
        absences=[one for one in absences if one not in asked_for],
        gaps=[one for one in gaps if not limits.may_state(one.subject)],
        ranking=_together(ranking, others),
        searches=[*others, ranking],
        by_statements=found,
        statements=list(reader.statements(quoted).values()) if quoted else [],
        is_narrowed=reader.within is not None,
        judge=judge.name,
    )


def _together(ranking: Ranking, others: list[Ranking]) -> Ranking:
    return interleaved(ranking, [ranking, *others]) if others else ranking


def _ask_an_llm(reader: Reader, judge: Judge, question: Question, ranking: Ranking) -> tuple[StatementAnswer, Ranking]:
    """If what it is shown falls short, it gets one more search, in words of its own."""

    def ask(ranking: Ranking) -> StatementAnswer:
        may_read = fit_for(judge, reader, ranking)
        return find_answer(
            judge, question, ranking, lambda piece: Fit.SURE if may_read(piece) and not piece.reservation else Fit.NONE
        )

    found = ask(ranking)
    if found.fit is Fit.SURE or not found.search:
        return found, ranking
    wider = searched_again(reader, question, ranking, found.search)
    return max(ask(wider), found, key=lambda answer: answer.fit), wider


def _unordered(reader: Reader, facts: Iterable[Fact]) -> list[Fact]:
    """Drops procedure steps, which mislead if partial or out of order. Unless asked for, they appear in passages."""
    return [fact for fact in facts if fact.denied or not is_ordered(reader.pool, fact.predicate)]


def _once(facts: list[Fact]) -> list[Fact]:
    return list({fact.iri: fact for fact in facts}.values())


def _standing(fact: Fact) -> tuple[object, ...]:
    """Verified facts come first, then those that a source states outright."""
    is_sourced = any(piece.attribution == "sourced" for piece in fact.evidence)
    place = min(((piece.path, piece.start) for piece in fact.evidence), default=("", 0))
    return _ORDER.index(fact.status), not is_sourced, -fact.confidence, place, fact.text


def _by_relevance(question: Question, facts: list[Fact], entities: set[int]) -> list[Fact]:
    asked = question.stems(question.free)
    whole = question.weight(asked) or 1
    scored = []
    for fact in facts:
        is_named = ends(fact)[0] in entities
        shared = question.weight(asked.intersection(stems(fact.text[:500]))) / whole
        relevance = 2 * (fact.predicate in question.predicates) + is_named + round(2 * shared)
        if fact.predicate != RDF_TYPE and (relevance > 0 or ends(fact)[1] in entities):
            scored.append((-relevance, _standing(fact), fact))
    return [fact for *_, fact in sorted(scored, key=lambda row: row[:2])]


def _absences(reader: Reader, question: Question, entities: set[int]) -> list[Absence]:
    if entities:
        ids = reader.session.search.absences_of(entities=entities)
    elif not question.names and not question.plain.isdisjoint(negation.AS_SEARCHED | {"missing", "lack", "without"}):
        ids = reader.session.search.absences_with(predicates=[question.lexicon.ids[one] for one in question.predicates])
    else:
        ids = []
    return [one for one in reader.absences(ids) if reader.covers(one.path)] if ids else []


def _lacks(chain: FactChain, absence: Absence) -> bool:
    subject = term_id(iri(absence.subject))
    return Way.FORWARD in chain.missing.get(absence.predicate, Way(0)) and any(
        one.end == subject for one in chain.stuck
    )


def _gaps(question: Question, stuck: list[FactChain], absences: list[Absence]) -> list[Unanswered]:
    gaps = []
    for chain in (one for one in stuck if not any(_lacks(one, absence) for absence in absences)):
        titles = [question.lexicon.predicates[name].title for name, way in chain.missing.items() if Way.FORWARD in way]
        for path in chain.stuck[:2] if titles else ():
            gaps.append(Unanswered(path.end_label or question.written(chain.name.place), " or ".join(sorted(titles))))
    return list(dict.fromkeys(gaps))
