"""Finds the connected components of a graph."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def connected(edges: Iterable[tuple[Node, Node]]) -> Iterator[list[Node]]:
    """Yields each component, in the order in which the edges first name one of its nodes."""
    adjacent: dict[Node, list[Node]] = defaultdict(list)
    for left, right in edges:
        adjacent[left].append(right)
        adjacent[right].append(left)
    seen: set[Node] = set()
    for start in adjacent:
        if start not in seen:
            seen.add(start)
            group = [start]
            for node in group:
                for other in adjacent[node]:
                    if other not in seen:
                        seen.add(other)
                        group.append(other)
            yield group
