"""Runs rewrite rules over a document: each has a pattern, and acts where it matches."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from riverbank.sources.parsers.markdown.containers import Containers

Action = Callable[[Containers, re.Match[str]], None]


class Rule(NamedTuple):
    """A match starts with one of `firsts`. An action that declines leaves the cursor there, and the next rule tries."""

    firsts: str
    pattern: re.Pattern[str]
    action: Action
    starts_line: bool


class Rules(list[Rule]):
    def on(self, firsts: str, pattern: str, *, starts_line: bool = False) -> Callable[[Action], Action]:
        def add(action: Action) -> Action:
            self.append(Rule(firsts, re.compile(pattern, re.MULTILINE), action, starts_line))
            return action

        return add


class Scanner:
    def __init__(self, *groups: Sequence[Rule]) -> None:
        self._rules: dict[str, list[Rule]] = {}
        for rule in (rule for group in groups for rule in group):
            for first in rule.firsts:
                self._rules.setdefault(first, []).append(rule)
        # Letters are too common to stop at, so a rule that starts with one applies only at the start of a word.
        self._start = re.compile(rf"[{re.escape(''.join(self._rules))}](?<!\w[^\W\d_])")

    def run(self, out: Containers, end: int) -> None:
        """Rewrites from the cursor up to `end`, or past it if a rule's action goes on."""
        at = out.cursor
        while start := self._start.search(out.source, at, end):
            at = start.start()
            for rule in self._rules[start[0]]:
                if found := rule.pattern.match(out.source, at, end):
                    out.keep(at)
                    if out.cursor == at and (not rule.starts_line or out.is_at_line_start()):
                        rule.action(out, found)
                    if out.cursor > at:
                        break
            at = max(out.cursor, at + 1)
        out.keep(end)
