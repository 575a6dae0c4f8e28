"""Builds the context for a question, and removes what the boundaries withhold."""

from dataclasses import replace
from typing import NamedTuple

from riverbank.read.reader import Reader, fact_id
from riverbank.results.contexts import Context
from riverbank.results.masking import masked
from riverbank.retrieve.boundaries import Screen, find_breaches, refusal_in_words, rule
from riverbank.retrieve.boundary_survey import Breach
from riverbank.retrieve.cautions import Cautions
from riverbank.retrieve.context_writer import Writer
from riverbank.retrieve.question import read_question
from riverbank.retrieve.retrieval import Retrieved, retrieve
from riverbank.text.stems import stems


class ScreenedContext(NamedTuple):
    context: Context
    withholds_an_answer: bool
    breaches: list[Breach]


def make_context(reader: Reader, text: str, max_tokens: int) -> ScreenedContext:
    found = retrieve(reader, read_question(reader, text))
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
    is_less = not set(unscreened.answers) <= set(context.answers) or len(context.may_answer) < len(
        unscreened.may_answer
    )
    if refusals and not (is_less or context.answers or context.may_answer):
        is_less = bool(rule(_refusing_on_the_topic(reader, found)).refusals)
    texts = [hit.row.text for hit in hits if hit.row.id in fragments]
    return ScreenedContext(masked(context, texts, assembled=context.text), bool(refusals) and is_less, breaches)


def refusing_near(reader: Reader, claim: str) -> list[Breach]:
    """What the refusing boundaries cover on a claim's topic, whatever value the claim gives."""
    if not any(boundary.refuse for boundary, _ in reader.pool.boundaries):
        return []
    return _refusing_on_the_topic(reader, retrieve(reader, read_question(reader, claim)))


def _refusing_on_the_topic(reader: Reader, found: Retrieved) -> list[Breach]:
    question, near = found.question, {}
    named = {stem for name in question.proper_names for stem in question.stems(name.place)}
    for piece in found.ranking.pieces:
        shared = question.weights.keys() & stems(f"{piece.hit.row.title} {piece.scope.text} {piece.text}")
        if len(shared) > 1 and shared - named:  # a name alone is no topic
            near[piece.hit.row.id] = piece.hit.row
    breaches = find_breaches(reader, [*found.answering.facts, *found.leads], near.values())
    return [breach for breach in breaches if breach.boundary.refuse]
