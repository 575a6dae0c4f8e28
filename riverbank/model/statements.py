"""Defines a statement: the text of one sentence, list item, table row or labelled value, with its scope."""

from enum import StrEnum
from typing import NamedTuple

from riverbank.model.document import Span
from riverbank.model.numerals import Notation
from riverbank.model.status import Modality
from riverbank.model.terms import Term, node

CELL_BREAK = " | "
# The ids of two statements, the lower first.
Pair = tuple[int, int]


class Form(StrEnum):
    SENTENCE = "sentence"
    ITEM = "item"
    ROW = "row"
    FIELD = "field"  # metadata about the document itself, such as front matter or "Last updated: …"


class Difference(StrEnum):
    QUANTITY = "quantity"
    NAME = "name"
    NEGATION = "negation"
    PERMISSION = "permission"
    CHANGE = "change"
    WORDING = "wording"


class Scope(NamedTuple):
    """A statement's context. `title` is "" if there is none. `lead_ins` introduce its lists, outermost first.

    `notation` is the page's, but only if that changes how the statement's numbers are read.
    """

    title: str = ""
    headings: tuple[str, ...] = ()
    lead_ins: tuple[str, ...] = ()
    columns: str = ""
    notation: Notation = Notation.POINT

    @property
    def parts(self) -> tuple[object, ...]:
        """What is hashed and stored. The usual notation is left out, so that it is no part of most ids."""
        return self[:-1] if self.notation is Notation.POINT else self

    @property
    def nearest(self) -> str:
        """The label that stands closest above the statement."""
        return self.text.rpartition(" > ")[2]

    @property
    def text(self) -> str:
        return " > ".join(filter(None, (self.title, *self.headings, *self.lead_ins, self.columns)))


class ScopedText(NamedTuple):
    """`text` has no markup but the backticks around code. A row's cells are joined by CELL_BREAK."""

    text: str
    scope: Scope
    form: Form

    def node(self, modality: Modality) -> Term:
        return node("statement", self.text, self.scope.parts, self.form, modality)


class FoundStatement(NamedTuple):
    """`span` is in the source. `is_hedged` marks a guess, an opinion, or a statement that its context disclaims."""

    words: ScopedText
    span: Span
    modality: Modality
    is_hedged: bool
    is_opinion: bool = False


class JudgeName(StrEnum):
    WORDS = "words"
    LOCAL = "local"
    LLM = "llm"


class Ruling(StrEnum):
    CONFLICT = "conflict"
    UNSURE = "unsure"
    RECONCILED = "reconciled"


class Opinion(NamedTuple):
    """What an LLM said when it challenged a pair. `values` has each statement's answer to the question.

    `edit` is the smallest change that would end the conflict: new text for the statement with the id `edited`.
    """

    model: str
    ruling: Ruling
    question: str
    values: tuple[str, str]
    reason: str
    reconciliation: str
    why_it_fails: str
    edited: int | None = None
    edit: str = ""


class Rivalry(NamedTuple):
    """A conflict between two statements. Each span marks the differing words in one statement's text.

    Without `is_sure` the conflict is only suspected, and `score` ranks it. With `needs_distance`, the two count as
    alternatives, like list items, if they are in the same section. `later` is 1 if the first describes a change that
    ended the second, and -1 for the reverse.
    """

    kind: Difference
    one: Span
    other: Span
    is_sure: bool
    score: float
    needs_distance: bool = True
    later: int = 0
    opinion: Opinion | None = None

    def reversed(self) -> "Rivalry":
        opinion = self.opinion and self.opinion._replace(values=self.opinion.values[::-1])
        return self._replace(one=self.other, other=self.one, later=-self.later, opinion=opinion)
