"""Groups conflicting pairs into disagreements, each with its positions, whichever judge found the pairs."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from itertools import chain, zip_longest
from typing import NamedTuple

from riverbank.judge.words.analysis import analyse
from riverbank.judge.words.quantities import value_key
from riverbank.model.document import Span
from riverbank.model.groups import connected
from riverbank.model.names import fold
from riverbank.model.statements import Difference, Opinion, Pair, Rivalry, ScopedText


class Position(NamedTuple):
    """One answer to the question at issue, with the statements that give it."""

    value: str
    statements: list[int]


class Disagreement(NamedTuple):
    """`spans` marks the words of each statement that give its position."""

    pairs: dict[Pair, Rivalry]
    spans: dict[int, Span]
    positions: list[Position]

    @property
    def opinions(self) -> list[Opinion]:
        """What an LLM said of its pairs, those with an edit first."""
        found = (rivalry.opinion for rivalry in self.pairs.values() if rivalry.opinion)
        return sorted(found, key=lambda opinion: not opinion.edit)

    def opposed_to(self, statement: int) -> set[int]:
        """The statements in the positions that its own is in conflict with.

        An LLM's positions are the answers to one question, and it is not asked about every two of them.
        """
        position_of = {member: at for at, position in enumerate(self.positions) for member in position.statements}
        ends = ({position_of[one], position_of[other]} for one, other in self.pairs)
        rivals = set[int]().union(*(both for both in ends if position_of[statement] in both)) - {position_of[statement]}
        if all(rivalry.opinion for rivalry in self.pairs.values()):
            rivals = set(position_of.values()) - {position_of[statement]}
        return {member for at in rivals for member in self.positions[at].statements}


def disagreements(pairs: Mapping[Pair, Rivalry], words: Mapping[int, ScopedText]) -> list[Disagreement]:
    """Pairs are one disagreement if they dispute the same words of a statement, and two if they only share it."""
    marks: dict[int, list[tuple[Span, Pair]]] = defaultdict(list)
    for pair, rivalry in sorted(pairs.items()):
        marks[pair[0]].append((rivalry.one, pair))
        marks[pair[1]].append((rivalry.other, pair))
    links = chain(((pair, pair) for pair in sorted(pairs)), *map(_overlaps, marks.values()))
    return [as_one({pair: pairs[pair] for pair in sorted(group)}, words) for group in connected(links)]


def in_turn(positions: list[Position]) -> list[int]:
    """Each position's first statement, then each one's second, so that any few of them show a disagreement."""
    turns = zip_longest(*(position.statements for position in positions))
    return [statement for turn in turns for statement in turn if statement is not None]


def _overlaps(marks: list[tuple[Span, Pair]]) -> Iterator[tuple[Pair, Pair]]:
    end, last = -1, None
    for span, pair in sorted(marks):
        if last and span.start < end:
            yield last, pair
        end, last = max(end, span.end), pair


def as_one(pairs: dict[Pair, Rivalry], words: Mapping[int, ScopedText]) -> Disagreement:
    """Takes the pairs for one disagreement. Statements with the same value share a position, unless they are rivals."""
    spans: dict[int, Span] = {}
    values: dict[int, str] = {}
    keys: dict[int, Hashable] = {}
    rivals: dict[int, set[int]] = defaultdict(set)
    for pair, rivalry in sorted(pairs.items(), key=lambda item: item[1].opinion is None):
        for side, (statement, span) in enumerate(zip(pair, (rivalry.one, rivalry.other), strict=True)):
            rivals[statement].add(pair[1 - side])
            if statement not in spans:
                quoted = words[statement].text[slice(*span)]
                spans[statement], values[statement] = span, (rivalry.opinion and rivalry.opinion.values[side]) or quoted
                keys[statement] = fold(values[statement]) if rivalry.opinion else _key(words[statement], span, rivalry)
    alike: dict[Hashable, list[set[int]]] = defaultdict(list)
    for statement in sorted(spans):
        if peers := next((group for group in alike[keys[statement]] if group.isdisjoint(rivals[statement])), None):
            peers.add(statement)
        else:
            alike[keys[statement]].append({statement})
    return Disagreement(pairs, spans, [Position(values[min(group)], sorted(group)) for group in chain(*alike.values())])


def _key(words: ScopedText, span: Span, rivalry: Rivalry) -> Hashable:
    """What two statements with the same position have in common, such as "2 weeks" and "14 days"."""
    if rivalry.kind is Difference.QUANTITY:
        found = (value_key(quantity) for quantity in analyse(words).quantities if quantity.start == span.start)
        return next(found, fold(words.text[slice(*span)]))
    if rivalry.kind in (Difference.NEGATION, Difference.PERMISSION):
        return any(clause.force.denied for clause in analyse(words).clauses if clause.span.start <= span.start)
    return fold(words.text[slice(*span)])
