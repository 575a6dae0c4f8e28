"""Decides whether a passage might answer a question that no fact answers, or only shares some words with it."""

import re
from itertools import pairwise

from riverbank.model.profile.schema import Role
from riverbank.results.knowledge import Fact
from riverbank.retrieve.chains import ends
from riverbank.retrieve.question import Question
from riverbank.retrieve.question_words import AnswerType
from riverbank.retrieve.rank_passages import Hit
from riverbank.text.stems import plain_words, stems
from riverbank.text.tokens import split_sentences

# The share of the question's term weight, excluding names, that a passage must match.
_ENOUGH = 0.45
_GOES_ON = re.compile(r"(?:It|Its|He|His|She|Her|They|Their) ")
_MOST_READ, _LONGEST = 4, 20_000
# Text often gives a birth date or an occupation without naming the relation.
_IMPLIED: dict[Role | None, str] = {
    Role.LIFE_START: r"\d{3}",
    Role.LIFE_END: r"\d{3}[^()]{0,40}[-–—][^()]{0,30}\d{3}",
    Role.DESCRIPTION_NOUN: r"\b(?:is|was) an? ",
    Role.DESCRIPTION_ADJECTIVE: r"\b(?:is|was) an? [A-Z]",
}


def _text(hit: Hit) -> str:
    return f"{hit.row.title}\n{hit.row.text[:_LONGEST]}"


def mentions_unknown_entity(question: Question, hits: list[Hit]) -> bool:
    """Whether the question has a name that links to no entity and appears in none of the top passages."""
    unknown = ["".join(question.words[at].plain for at in one.place) for one in question.names if not one.entities]
    texts = ["".join(plain_words(_text(hit))) for hit in hits[:_MOST_READ] if unknown]
    return any(all(name not in text for text in texts) for name in unknown)


def passages_that_may_answer(question: Question, hits: list[Hit], leads: list[Fact], facts: list[Fact]) -> list[Hit]:
    """`leads` are the facts reached by the question's first hops, and `facts` are the other related facts."""
    steps = [step for step in question.steps if all(fact.predicate not in step.predicates for fact in leads)]
    if leads and steps:
        wanted = set[str]().union(*(step.predicates for step in steps))
        roles = {question.lexicon.predicates[name].role for name in wanted} & _IMPLIED.keys()
        return [
            hit
            for hit in hits[:_MOST_READ]
            if hit.is_led_to
            and (
                any(re.search(_IMPLIED[role], _text(hit)[:300]) for role in roles)
                or not _cues(question, wanted).isdisjoint(stems(_text(hit)))
            )
        ]
    entities = {entity for one in question.names for entity in one.entities}
    read = (fact for fact in facts if fact.predicate in question.predicates and len(fact.object) < 200)
    if question.wanted is not AnswerType.REASON and any(not entities.isdisjoint(ends(fact)) for fact in read):
        return []  # the passage only repeats those facts, which don't answer the question
    named = question.stems([at for one in question.names for at in one.place])
    groups = (
        [hit for hit in hits if hit.row.source == source]
        for source in dict.fromkeys(one.row.source for one in hits[:_MOST_READ])
    )
    return [
        hit for group in groups if _covers(question, group, named, question.weights.keys() - named) for hit in group[:2]
    ]


def _cues(question: Question, predicates: set[str]) -> set[str]:
    return set[str]().union(*(question.lexicon.stems[name] for name in predicates))


def _covers(question: Question, hits: list[Hit], named: set[str], asked: set[str]) -> bool:
    is_about = any(hits[0].row.source == source for one in question.names for source, _ in one.about.values())
    text = "\n".join(map(_text, hits))
    whole = set(stems(text))
    if not (is_about or named <= whole):
        return False
    # In a passage about something else, the words must be in a sentence with a name, or in the next with a pronoun.
    near = (
        one
        for before, one in pairwise(["", *split_sentences(text)])
        if named & set(stems(before * bool(_GOES_ON.match(one)) + " " + one))
    )
    said = whole if is_about or not named else {word for one in near for word in stems(one)}
    for step in question.steps:
        if not _cues(question, step.predicates).isdisjoint(said):
            said = said | question.stems(list(step.place))
    return bool(asked or named) and question.weight(asked & said) >= _ENOUGH * question.weight(asked)
