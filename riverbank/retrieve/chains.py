"""Follows a question's relations through the graph from each linked name, to answer single- and multi-hop questions."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from riverbank.model.terms import iri
from riverbank.read.reader import Reader
from riverbank.results.knowledge import Fact
from riverbank.retrieve.entity_linking import LinkedName
from riverbank.retrieve.procedures import is_ordered, steps_under
from riverbank.retrieve.question import Question
from riverbank.retrieve.relation_linking import LinkedRelation, Way
from riverbank.store.term_ids import term_id
from riverbank.text.words.questions import AnswerType

MOST_VALUES = 30
_MOST_STEPS, _MOST_BRANCHES = 3, 8


def ends(fact: Fact) -> tuple[int, int | None]:
    return term_id(iri(fact.subject)), None if fact.datatype else term_id(iri(fact.object))


@dataclass(frozen=True)
class Path:
    """Facts that lead from the entity `start` to `end`, which is None for a literal."""

    start: int
    end: int | None
    facts: tuple[Fact, ...] = ()
    end_label: str = ""


@dataclass
class FactChain:
    """`paths` completed every hop. If none did, `stuck` got furthest, and `missing` has the predicates they lacked."""

    name: LinkedName
    steps: list[LinkedRelation]
    paths: list[Path] = field(default_factory=list)
    stuck: list[Path] = field(default_factory=list)
    missing: dict[str, Way] = field(default_factory=dict)


def in_order(question: Question, name: LinkedName, steps: Iterable[LinkedRelation]) -> list[LinkedRelation]:
    """Orders hops from the name: possessives ("X's father"), then those before it, nearest first, then those after."""
    words = question.words

    def distance(step: LinkedRelation) -> tuple[int, int]:
        at = step.place[0]
        if at < name.place.start:
            return 1, name.place.start - at
        is_possessed = any(word.plain == "s" for word in words[max(name.place.stop, at - 2) : at])
        is_in_a_clause = name.place.start > 1 and words[name.place.start - 1].plain in ("that", "which", "whom")
        return (0 if is_possessed or is_in_a_clause else 2), at

    return sorted(steps, key=distance)


def follow(
    reader: Reader, question: Question, name: LinkedName, steps: list[LinkedRelation], wanted: AnswerType
) -> FactChain:
    chain = FactChain(name, steps)
    paths = [Path(entity, entity) for entity in sorted(name.entities or name.guesses)[:_MOST_BRANCHES]]
    for step in steps[:_MOST_STEPS]:
        ways = step.ways(question.words, name.place, wanted if step is steps[-1] else None)
        further = _extend(reader, question, paths[:_MOST_BRANCHES], ways)
        if not further:
            chain.stuck, chain.missing = paths, ways
            return chain
        paths = further
    chain.paths = paths if 0 < len(steps) <= _MOST_STEPS else []
    return chain


def _extend(reader: Reader, question: Question, paths: list[Path], ways: dict[str, Way]) -> list[Path]:
    ids = question.lexicon.ids
    starts = {path.end for path in paths if path.end is not None and not any(one.denied for one in path.facts)}
    if not (starts and ways):
        return []
    ordered = [name for name, way in ways.items() if Way.FORWARD in way and is_ordered(reader.pool, name)]
    found = reader.session.search.facts_along(
        subjects=starts,
        forward=[ids[name] for name, way in ways.items() if Way.FORWARD in way and name not in ordered],
        backward=[ids[name] for name, way in ways.items() if Way.BACKWARD in way],
        most=MOST_VALUES + 1,
        within=reader.within,
    )
    further = [
        Path(path.start, ends(fact)[1], (*path.facts, fact), fact.object_label)
        for name in ordered
        for path in paths
        if path.end is not None and path.end in starts
        for fact in reader.facts_within(steps_under(reader, path.end, name))
    ]
    for fact in sorted(reader.facts_within(found), key=lambda fact: fact.text):
        subject, value = ends(fact)
        for path in (one for one in paths if one.end in starts and fact not in one.facts):
            if path.end == subject and Way.FORWARD in ways[fact.predicate]:
                further.append(Path(path.start, value, (*path.facts, fact), fact.object_label))
            elif path.end == value and Way.BACKWARD in ways[fact.predicate]:
                further.append(Path(path.start, subject, (*path.facts, fact), fact.subject_label))
    return further
