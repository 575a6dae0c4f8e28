"""Finds and ranks what the store has on a question."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from riverbank.answer.conflicts import open_conflicts
from riverbank.answer.question import Question, lexemes
from riverbank.answer.reader import Reader
from riverbank.answer.values import Absence, Conflict, EpistemicState, Evidence, Fact, Passage
from riverbank.model.dates import first_and_last_day
from riverbank.model.extraction import AbsenceKind
from riverbank.model.status import BELIEVED, Status
from riverbank.model.terms import RDF_TYPE, iri
from riverbank.store.terms import term_id

DISPUTED = "states something that is disputed"
_ANSWERS = 10.0
_MOST_FACTS, _MOST_PASSAGES = 120, 8
_ORDER = (*BELIEVED, Status.DISPUTED, Status.PREDICTED, Status.SPECULATIVE)


@dataclass(frozen=True)
class Retrieved:
    """Each list has its best first. `answers` are the facts that speak to the question itself."""

    question: Question
    facts: list[Fact]
    answers: list[Fact]
    conflicts: list[Conflict]
    absences: list[Absence]
    answering_absences: list[Absence]
    passages: list[Passage]
    covered: bool
    support: Callable[[Fact], list[Evidence]]

    def state(self, shown: list[Fact]) -> EpistemicState:
        """How far the facts that a context shows answer the question."""
        answers = [fact for fact in self.answers if fact in shown]
        in_conflict = {claim.iri for conflict in self.conflicts for claim in conflict.claims}
        if any(fact.iri in in_conflict for fact in self.answers):
            return "UNCERTAIN"
        believed = [
            fact for fact in answers if fact.status in BELIEVED and not fact.denied and not self._is_stale(fact)
        ]
        if not self.question.is_of_the_past:
            believed = [fact for fact in believed if not _is_over(fact)]
        ends = {term_id(iri(end)) for fact in believed for end in (fact.subject, fact.object)}
        if believed and all(name & ends for name in self.question.names) and not self.question.wants_a_reason:
            return "KNOWN"
        if self.answering_absences and not self.answers:
            return (
                "UNCERTAIN"
                if any(one.kind == AbsenceKind.STATED_NONE for one in self.answering_absences)
                else "UNKNOWN"
            )
        return "UNCERTAIN" if self.answers or self.covered else "UNKNOWN"

    def _is_stale(self, fact: Fact) -> bool:
        """One fresh source is enough for a stated fact, and one stale premise is too many for an inferred one."""
        support = self.support(fact)
        return (all if support is fact.evidence else any)(piece.stale for piece in support)


def _is_over(fact: Fact) -> bool:
    """What is so "as of 2020" is the latest that we know, and what was so "until 2020" is not."""
    return bool(fact.evidence) and all(
        piece.valid_until not in (None, piece.valid_from)
        and first_and_last_day(piece.valid_until or "")[1] < date.today()
        for piece in fact.evidence
    )


def _remembering(support: Callable[[Fact], list[Evidence]]) -> Callable[[Fact], list[Evidence]]:
    known: dict[int, list[Evidence]] = {}
    return lambda fact: known[id(fact)] if id(fact) in known else known.setdefault(id(fact), support(fact))


def retrieve(reader: Reader, question: Question) -> Retrieved:
    session = reader.session
    found = session.rows("search_fragments", words=question.words, entities=question.entities, most=_MOST_PASSAGES)
    # A passage that shares one word with the question and names nothing in it is noise.
    found = [row for row in found if row.names_one or 2 * len(row.matched) > len(question.words)]
    ids = session.column(
        "facts_for_question",
        entities=question.entities,
        predicates=question.predicates,
        fragments=[row.id for row in found],
        most=_MOST_FACTS,
    )
    facts = reader.facts(ids)
    wordings = lexemes(session, (fact.text[:2000] for fact in facts.values()))
    ranked = sorted(
        (
            (_relevance(question, fact, words), identifier)
            for (identifier, fact), words in zip(facts.items(), wordings, strict=True)
        ),
        key=lambda pair: (
            -pair[0],
            _ORDER.index(facts[pair[1]].status),
            -facts[pair[1]].confidence,
            facts[pair[1]].text,
        ),
    )
    relevant = [identifier for relevance, identifier in ranked if relevance > 0]

    absences = reader.absences(
        session.column("absences_about", entities=question.entities, predicates=[], everything=False)
    )
    asked_for = [one for one in absences if term_id(iri(one.predicate)) in question.predicates]
    if not question.entities and question.predicates:
        general = session.column("absences_about", entities=[], predicates=question.predicates, everything=False)
        absences = reader.absences(general[:_MOST_FACTS]) if not found or len(question.unmatched) <= 2 else []
    return Retrieved(
        question=question,
        support=_remembering(reader.support),
        facts=[facts[identifier] for identifier in relevant],
        answers=[facts[identifier] for relevance, identifier in ranked if relevance >= _ANSWERS],
        conflicts=open_conflicts(reader, relevant),
        absences=[*asked_for, *(one for one in absences if one not in asked_for)],
        answering_absences=asked_for,
        passages=[Passage(row.path, row.line, row.title, row.text, _caution(row.statuses)) for row in found],
        # Facts that have the question's words the other way round are what a passage with those words says.
        covered=not any(term_id(iri(facts[one].predicate)) in question.predicates for one in relevant)
        and any(question.asked <= set(row.matched) and (row.names_one or not question.entities) for row in found),
    )


def _relevance(question: Question, fact: Fact, words: set[str]) -> float:
    """A fact answers when it is about something that the question names, and leaves none of its words unexplained."""
    is_subject, is_object = (term_id(iri(end)) in question.entities for end in (fact.subject, fact.object))
    is_asked = term_id(iri(fact.predicate)) in question.predicates
    shared = len(question.words & words) / max(1, len(question.words))
    if fact.predicate == RDF_TYPE and question.asked:
        return 0.0
    if not (is_subject or is_object):
        return shared + is_asked if shared > 0.5 else 0.0
    predicate = term_id(iri(fact.predicate))
    explained = question.asked <= words | question.predicates.get(predicate, set())
    is_right_end = is_object if predicate in question.reversed else is_subject
    answers = explained and is_right_end and (is_asked or not question.predicates or bool(question.unmatched))
    return _ANSWERS * answers + 3 * is_asked + 2 * is_subject + is_object + shared


def _caution(statuses: list[str]) -> str | None:
    if Status.DEPRECATED in statuses:
        return "states something that a reviewer rejected"
    return DISPUTED if Status.DISPUTED in statuses else None
