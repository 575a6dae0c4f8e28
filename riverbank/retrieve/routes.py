"""Finds candidate paths through the graph for a question. `answering_paths` checks them against its other words."""

from collections.abc import Iterator
from itertools import pairwise

from riverbank.read.reader import Reader
from riverbank.retrieve.chains import FactChain, follow, in_order
from riverbank.retrieve.entity_linking import LinkedName
from riverbank.retrieve.lexicon import PhraseForm
from riverbank.retrieve.question import Question
from riverbank.retrieve.relation_linking import LinkedRelation
from riverbank.text.stems import stem
from riverbank.text.words.questions import BROAD, COMPARING, DOCUMENTS, AnswerType

_MOST_STEPS, _MOST_NAMES = 4, 4
_WHERE_IT_IS = tuple(map(stem, ("located", "headquartered")))


def is_comparison(question: Question) -> bool:
    return len(question.names) > 1 and not question.plain.isdisjoint(("and", "or", "than", "vs", "versus"))


def find_routes(reader: Reader, question: Question) -> list[FactChain]:
    """For each name, the chain that takes every step comes first."""
    wanted = question.wanted
    if is_comparison(question) and (wanted is AnswerType.TRUTH or not question.plain.isdisjoint(COMPARING - {"both"})):
        is_of_time = not question.plain.isdisjoint(("first", "last", "earlier", "later", "before", "after", "recently"))
        wanted = AnswerType.TIME if is_of_time else AnswerType.TRUTH
    if not question.plain.isdisjoint(("older", "younger", "oldest", "youngest")):
        wanted = AnswerType.TIME
    chains = []
    for name in [one for one in question.names if one.entities or one.guesses][:_MOST_NAMES]:
        for steps in _selections(question, name):
            chains.append(follow(reader, question, name, in_order(question, name, steps), wanted))
    return chains


def _selections(question: Question, name: LinkedName) -> Iterator[list[LinkedRelation]]:
    steps = question.steps[:_MOST_STEPS]
    if not steps and question.wanted is AnswerType.PLACE and question.plain & {"is", "are", "s"}:
        phrases = (
            one for word in _WHERE_IT_IS for one in question.lexicon.phrases.get(word, ()) if len(one.stems) == 1
        )
        yield [LinkedRelation((len(question.words) - 1,), tuple(one._replace(form=PhraseForm.NOUN) for one in phrases))]
    if steps:
        yield steps
    if len(steps) > 1 and any(_are_joined(question, *pair) for pair in pairwise(steps)):
        yield from ([step] for step in steps)
        return
    # "The director Jo Kay" and "the decision to ..." describe the name, and ask for nothing.
    idle = [step for step in steps if _may_describe(question, step, name)]
    if len(steps) > 1:
        yield from ([one for one in steps if one is not step] for step in idle)
    if 1 < len(idle) < len(steps):
        yield [one for one in steps if one not in idle]


def _are_joined(question: Question, one: LinkedRelation, other: LinkedRelation) -> bool:
    between = [word.plain for word in question.words[one.place[-1] + 1 : other.place[0]]]
    return "and" in between and not is_comparison(question)


def _may_describe(question: Question, step: LinkedRelation, name: LinkedName) -> bool:
    plain = {question.words[at].plain.removesuffix("s") for at in step.place}
    before = question.words[step.place[0] - 1].plain if step.place[0] else ""
    is_beside = name.place.start - 2 <= step.place[-1] < name.place.start and step.place[-1] + 1 not in [
        at for at in question.free if question.words[at].plain in ("of", "in", "by", "on", "to")
    ]
    return (
        is_beside or plain <= DOCUMENTS | question.lexicon.fillers or (plain <= BROAD and before in ("which", "what"))
    )
