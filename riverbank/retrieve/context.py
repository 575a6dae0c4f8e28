"""Builds the context for a question, and removes what the boundaries withhold."""

from dataclasses import replace
from typing import NamedTuple

from riverbank.read.reader import Reader, fact_id
from riverbank.results.contexts import Context
from riverbank.retrieve.boundaries import Breach, Screen, find_breaches, refusal_in_words, rule
from riverbank.retrieve.cautions import Cautions
from riverbank.retrieve.context_writer import Writer
from riverbank.retrieve.question import read_question
from riverbank.retrieve.retrieval import retrieve


class ScreenedContext(NamedTuple):
    """`unscreened` is the context before boundaries are applied. It is used for grading, and is never shown."""

    context: Context
    unscreened: Context
    breaches: list[Breach]


def make_context(reader: Reader, text: str, max_tokens: int) -> ScreenedContext:
    found = retrieve(reader, read_question(reader, text))
    hits = found.ranking.hits
    cautions = Cautions(reader, found.question, [hit.row.id for hit in hits])
    writer = Writer(reader, found, cautions, max_tokens, Screen())
    writer.write()
    state = writer.state()
    unscreened = context = writer.context(state)

    facts = [*found.answering.facts, *found.statements, *found.leads, *found.facts]
    if any(profile.boundaries for profile in reader.pool.profiles):
        # Withholding makes room for other text, so every conflict that it could bring in is screened too.
        cautions.explain_all(facts)
        facts += [claim for conflict in cautions.conflicts for claim in (*conflict.claims, *conflict.disputed_facts)]
    possible = find_breaches(reader, list({one.iri: one for one in facts}.values()), [hit.row for hit in hits])
    shown, fragments = set(map(fact_id, (*writer.facts.values(), *found.answers))), set(writer.passages)
    screen = Screen(possible)
    if screen.withholds_any or any(map(screen.withholds_absence, context.absences)):
        refusals = rule(one.within(shown, fragments) for one in possible).refusals
        writer = Writer(reader, found, cautions, max_tokens, screen)
        writer.write(f"- {refusal_in_words(one)}" for one in refusals)
        context = writer.context("UNCERTAIN" if writer.is_cut else state)
        shown, fragments = shown.union(map(fact_id, writer.facts.values())), fragments.union(writer.passages)
    breaches = [one.within(shown, fragments) for one in possible]
    clearance, detail, refusals = rule(breaches)
    context = replace(context, normative_clearance=clearance, normative_detail=detail, refusals=refusals)
    return ScreenedContext(context, unscreened, breaches)
