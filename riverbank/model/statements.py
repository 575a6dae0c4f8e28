"""A statement: the words of one sentence, list item, table row or labelled value, under their scope."""

from enum import StrEnum
from typing import NamedTuple

from riverbank.model.document import Span
from riverbank.model.status import Modality
from riverbank.model.terms import Term, node

CELL_BREAK = " | "


class Form(StrEnum):
    SENTENCE = "sentence"
    ITEM = "item"
    ROW = "row"
    FIELD = "field"  # speaks of its own document, as the front matter and "Last updated: …" do


class Difference(StrEnum):
    QUANTITY = "quantity"
    NAME = "name"
    NEGATION = "negation"
    PERMISSION = "permission"
    CHANGE = "change"
    WORDING = "wording"


class Scope(NamedTuple):
    """`title` is "" for a document with none. `lead_ins` introduce the lists that hold it, the outermost first."""

    title: str = ""
    headings: tuple[str, ...] = ()
    lead_ins: tuple[str, ...] = ()
    columns: str = ""

    @property
    def text(self) -> str:
        return " > ".join(filter(None, (self.title, *self.headings, *self.lead_ins, self.columns)))


class ScopedText(NamedTuple):
    """`text` has no markup but the backticks around code. A row's cells are joined by CELL_BREAK."""

    text: str
    scope: Scope
    form: Form

    def node(self, modality: Modality) -> Term:
        return node("statement", self.text, self.scope, self.form, modality)


class FoundStatement(NamedTuple):
    """`span` is in the source. One that `is_hedged` is a guess or an opinion, or is disowned by what is around it."""

    words: ScopedText
    span: Span
    modality: Modality
    is_hedged: bool
    is_opinion: bool = False


class Rivalry(NamedTuple):
    """Why two statements may not both be so. Each span is that of the differing words in a statement's text.

    One that is not `is_sure` is only suspected, and `score` ranks it. Where `needs_distance` is set, the two are
    alternatives if one section has both, as the items of a list are. `later` is 1 if the first tells of a change
    that ended the second, and -1 the other way round.
    """

    kind: Difference
    one: Span
    other: Span
    is_sure: bool
    score: float
    needs_distance: bool = True
    later: int = 0

    def reversed(self) -> "Rivalry":
        return self._replace(one=self.other, other=self.one, later=-self.later)
