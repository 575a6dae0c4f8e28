"""Builds the context for a question, and removes what the boundaries withhold."""

from collections.abc import Sequence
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
from riverbank.retrieve.follow_ups import read_follow_up
from riverbank.retrieve.guarded_topics import refusing_on_the_topic
from riverbank.retrieve.hidden_text import without_hidden_text
from riverbank.retrieve.history import Turn
from riverbank.retrieve.parts import parts_of
from riverbank.retrieve.question import read_question
from riverbank.retrieve.retrieval import Retrieved, retrieve
from riverbank.retrieve.statements.links import addresses_in
from riverbank.retrieve.token_budget import BYTES_A_TOKEN
from riverbank.retrieve.wordings import other_wordings
from riverbank.store.term_ids import term_id


class ScreenedContext(NamedTuple):
    """`sentences` are the answer of an LLM that judged, each with the numbers of its citations."""

    context: Context
    withholds_an_answer: bool
    breaches: list[Breach]
    sentences: list[tuple[str, list[int]]]


def make_context(
    reader: Reader, judge: Judge, text: str, max_tokens: int, history: Sequence[Turn] = ()
) -> ScreenedContext:
    reader = reader.with_room_for(max(judge.reach, max_tokens * BYTES_A_TOKEN))
    parts = _of_each_part(reader, judge, text, history)
    for found in parts:
        for piece in (*found.by_statements.pieces, *found.ranking.pieces[:1]):
            piece.addresses = addresses_in(reader, found.question, piece)
    rows = list({hit.row.id: hit.row for found in parts for hit in found.ranking.hits}.values())
    question = parts[0].question if len(parts) == 1 else read_question(reader, text)
    cautions = Cautions(reader, question, [row.id for row in rows])
    writer = Writer.filled(reader, parts, cautions, max_tokens, Screen())
    unscreened = context = writer.context()

    facts = [fact for own in parts for fact in (*own.answering.facts, *own.statements, *own.leads, *own.facts)]
    if reader.pool.boundaries:
        # Withholding makes room for other text, so every conflict that it could bring in is screened too.
        cautions.explain_all(facts)
        facts += [claim for conflict in cautions.conflicts for claim in (*conflict.claims, *conflict.disputed_facts)]
    paths = [absence.path for found in parts for absence in (*found.answering_absences, *found.absences)]
    possible = find_breaches(reader, {fact.iri: fact for fact in facts}.values(), rows, (), paths)
    answers = [answer for found in parts for answer in found.answers]
    shown, fragments = set(map(fact_id, (*writer.facts.values(), *answers))), set(writer.passages)
    screen = Screen(possible)
    if screen.withholds_any or any(map(screen.withholds_absence, context.absences)):
        refusals = rule(one.within(shown, fragments) for one in possible).refusals
        notices = [f"- {refusal_in_words(one)}" for one in refusals]
        writer = Writer.filled(reader, parts, cautions, max_tokens, screen, notices)
        context = writer.context(is_refused=bool(refusals))
        shown, fragments = shown.union(map(fact_id, writer.facts.values())), fragments.union(writer.passages)
    breaches = [one.within(shown, fragments) for one in possible]
    clearance, detail, refusals = rule(breaches)
    context = replace(context, normative_clearance=clearance, normative_detail=detail, refusals=refusals)
    is_refused = bool(refusals) and any(_withholds_an_answer(reader, own, unscreened, context) for own in parts)
    context = without_hidden_text(reader, context, set[int]().union(*(_entities_in(context, own) for own in parts)))
    written = (sentence for found in parts for sentence in found.by_statements.sentences)
    sentences = [(text, writer.citations_of(pieces)) for text, pieces in written]
    texts = [f"{row.title}\n{row.text}" for row in rows if row.id in fragments]
    return ScreenedContext(masked(context, texts, assembled=context.text), is_refused, breaches, sentences)


def _of_each_part(reader: Reader, judge: Judge, text: str, history: Sequence[Turn]) -> list[Retrieved]:
    """A part follows those before it as a turn would. Facts can answer a whole question, such as "Who… and when?"."""
    parts = parts_of(text)
    if len(parts) > 1 and judge.name is not JudgeName.LLM:
        question = read_follow_up(reader, text, history)
        whole = retrieve(reader, WordsJudge(), question) if question.steps and question.names else None
        if whole and len(whole.answering.parts) >= len(parts) and not whole.answering.is_unsure:
            return [replace(whole, judge=judge.name)]
    return [
        _in_any_wording(reader, judge, part, [*history, *(Turn(True, earlier) for earlier in parts[:number])])
        for number, part in enumerate(parts)
    ]


def _in_any_wording(reader: Reader, judge: Judge, text: str, history: Sequence[Turn]) -> Retrieved:
    """An LLM is asked again only in a wording that the words judge finds a better answer to."""
    best = retrieve(reader, judge, read_follow_up(reader, text, history))
    for wording in other_wordings(reader, text) if best.fit is not Fit.SURE else ():
        question = read_follow_up(reader, wording, history)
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
