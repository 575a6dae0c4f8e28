"""Result types for the text that needs mending. Each attribute is a key of the same name in the commands' JSON."""

from dataclasses import dataclass

from riverbank.results.base import Value
from riverbank.results.knowledge import Evidence, Fact, Verdict


@dataclass(frozen=True)
class Fix(Value):
    """A place that still states what a verdict has overruled. `path`, `line` and `owner` are those of its `evidence`.

    `old` is the statement's text, and `new` is how it should read, with `right` in place of `wrong`. Those three are
    None if the verdict names no right words, or if they don't fit into this sentence for certain. `accepted` is the
    claim that won, if one did. `model` is set if a model worded `new`.
    """

    id: str
    path: str
    line: int
    owner: str | None
    old: str
    new: str | None
    wrong: str | None
    right: str | None
    evidence: Evidence
    accepted: Fact | None
    verdict: Verdict
    model: str | None = None
