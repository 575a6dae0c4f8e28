"""Builds the context for a question, and removes what the boundaries withhold."""

from dataclasses import replace
from typing import NamedTuple

from riverbank.judge.interface import Fit, Judge
from riverbank.judge.judges import WordsJudge
from riverbank.model.statements import JudgeName
from riverbank.model.terms import iri
from riverbank.read.reader import Reader, fact_id
from riverbank.results.contexts import Context
from riverbank.results.masking import masked
from riverbank.retrieve.boundaries import Screen, find_breaches, refusal_in_words, rule
from riverbank.retrieve.boundary_survey import Breach
from riverbank.retrieve.cautions import Cautions
from riverbank.retrieve.context_writer import Writer
from riverbank.retrieve.guarded_topics import refusing_on_the_topic
from riverbank.retrieve.hidden_text import without_hidden_text
from riverbank.retrieve.question import read_question
from riverbank.retrieve.retrieval import Retrieved, retrieve
from riverbank.retrieve.wordings import other_wordings
from riverbank.store.term_ids import term_id


class ScreenedContext(NamedTuple):
    """`sentences` are the answer of an LLM that judged, each with the numbers of its citations."""

    context: Context
    withholds_an_answer: bool
    breaches: list[Breach]
    sentences: list[tuple[str, list[int]]]


def make_context(reader: Reader, judge: Judge, text: str, max_tokens: int) -> ScreenedContext:
    found = _in_any_wording(reader, judge, text)
    hits = found.ranking.hits
    cautions = Cautions(reader, found.question, [hit.row.id for hit in hits])
    writer = Writer(reader, found, cautions, max_tokens, Screen())
    writer.write()
    unscreened = context = writer.context(writer.state())

    facts = [*found.answering.facts, *found.statements, *found.leads, *found.facts]
    if reader.pool.boundaries:
        # Withholding makes room for other text, so every conflict that it could bring in is screened too.
        cautions.explain_all(facts)
        facts += [claim for conflict in cautions.conflicts for claim in (*conflict.claims, *conflict.disputed_facts)]
    paths = [absence.path for absence in (*found.answering_absences, *found.absences)]
    possible = find_breaches(reader, {fact.iri: fact for fact in facts}.values(), [hit.row for hit in hits], (), paths)
    shown, fragments = set(map(fact_id, (*writer.facts.values(), *found.answers))), set(writer.passages)
    screen = Screen(possible)
    if screen.withholds_any or any(map(screen.withholds_absence, context.absences)):
        refusals = rule(one.within(shown, fragments) for one in possible).refusals
        writer = Writer(reader, found, cautions, max_tokens, screen)
        writer.write(f"- {refusal_in_words(one)}" for one in refusals)
        # The state of what was withheld would confirm or refute a guess in the question.
        state = writer.state()
        context = writer.context("UNCERTAIN" if refusals and state == "UNKNOWN" else state)
        shown, fragments = shown.union(map(fact_id, writer.facts.values())), fragments.union(writer.passages)
    breaches = [one.within(shown, fragments) for one in possible]
    clearance, detail, refusals = rule(breaches)
    context = replace(context, normative_clearance=clearance, normative_detail=detail, refusals=refusals)
    is_refused = bool(refusals) and _withholds_an_answer(reader, found, unscreened, context)
    context = without_hidden_text(reader, context, _entities_in(context, found))
    sentences = [(text, writer.citations_of(pieces)) for text, pieces in found.by_statements.sentences]
    texts = [f"{hit.row.title}\n{hit.row.text}" for hit in hits if hit.row.id in fragments]
    return ScreenedContext(masked(context, texts, assembled=context.text), is_refused, breaches, sentences)


def _in_any_wording(reader: Reader, judge: Judge, text: str) -> Retrieved:
    """An LLM is asked again only in a wording that the words judge finds a better answer to."""
    best = retrieve(reader, judge, read_question(reader, text))
    for wording in other_wordings(reader, text) if best.fit is not Fit.SURE else ():
        question = read_question(reader, wording)
        if judge.name is not JudgeName.LLM or retrieve(reader, WordsJudge(), question).fit > best.fit:
            best = max(best, retrieve(reader, judge, question), key=lambda found: (found.fit, found.share))
    return best


def _withholds_an_answer(reader: Reader, found: Retrieved, unscreened: Context, context: Context) -> bool:
    if not set(unscreened.answers) <= set(context.answers) or len(context.may_answer) < len(unscreened.may_answer):
        return True
    return not (context.answers or context.may_answer) and bool(rule(refusing_on_the_topic(reader, found)).refusals)


def _entities_in(context: Context, found: Retrieved) -> set[int]:
    claims = (*context.facts, *(claim for conflict in context.conflicts for claim in conflict.claims), *found.leads)
    things = {thing for claim in claims for thing in (claim.subject, claim.object)}
    things.update(absence.subject for absence in context.absences)
    linked = (entity for name in found.question.names for entity in (*name.entities, *name.guesses))
    return {*(term_id(iri(thing)) for thing in things), *linked}
