"""What every judge is asked, and what it says. Checks, grades, answer states and the gate go through this."""

from collections.abc import Mapping, Sequence, Set
from enum import IntEnum
from typing import NamedTuple, Protocol

from riverbank.model.statements import CELL_BREAK, Form, JudgeName, Scope, ScopedText
from riverbank.text.words.questions import AnswerType

# A lead-in with more items than this is not given whole.
MOST_ITEMS = 20


class Premise(NamedTuple):
    """A statement, or other text, that a judge may rely on. `place` sorts those of one page into its order.

    `antecedent` is the sentence that it can't be understood without, and `items` are what it introduces. `relevance`
    is the reranker's score, if that has read it.
    """

    words: ScopedText
    page: str = ""
    place: int = 0
    antecedent: str = ""
    items: tuple[str, ...] = ()
    relevance: float | None = None

    @classmethod
    def of(cls, text: str, title: str = "") -> "Premise":
        return cls(ScopedText(text, Scope(title), Form.SENTENCE))

    @property
    def sentence(self) -> str:
        """A row has each cell after its header."""
        text, scope, form = self.words
        if form is not Form.ROW or not scope.columns:
            return text
        cells = zip(scope.columns.split(CELL_BREAK), text.split(CELL_BREAK), strict=False)
        return ", ".join(f"{header}: {cell}" for header, cell in cells) + "."

    @property
    def in_place(self) -> str:
        """All the text that counts for it."""
        return " ".join(filter(None, (self.words.scope.text, self.antecedent, self.words.text)))


class Claim(NamedTuple):
    """`premises` has the indexes of those that count for it, the likeliest first.

    `implied` are stems that a premise need not have, such as the company's own name. One that `is_a_reply` may be
    a bare value.
    """

    text: str
    premises: Sequence[int]
    implied: Set[str] = frozenset()
    is_a_reply: bool = False


class Decision(NamedTuple):
    """The premises that the judge is sure support a claim, and those that it is sure contradict it.

    `differs` has the words that decide, the claim's and then the premise's. `unsupported` has the claim's words that
    nothing supports, if the judge can point at them. `search` has other words under which to look for premises.
    With `is_joint`, the claim needs all that is `supporting`, and otherwise any one.
    """

    supporting: Sequence[int] = ()
    contradicting: Sequence[int] = ()
    differs: Sequence[str] = ()
    reason: str = ""
    unsupported: Sequence[str] = ()
    search: str = ""
    is_joint: bool = False
    is_no_claim: bool = False


class Query(NamedTuple):
    """A question, with what the store knows of its words. `shares` has each stem's share of their weight.

    `spellings` and `synonyms` give other stems for a stem. `names` has the stems of each name that singles something
    out, and `familiar` those that the store has at all. A `conversation` ends with the question as it was asked.
    """

    text: str
    wanted: AnswerType
    shares: Mapping[str, float]
    spellings: Mapping[str, Set[str]]
    synonyms: Mapping[str, Set[str]]
    names: Sequence[Set[str]]
    familiar: Set[str]
    is_of_the_past: bool
    wants_a_remedy: bool
    conversation: Sequence[str] = ()


class Fit(IntEnum):
    NONE = 0
    POSSIBLE = 1
    SURE = 2


class Sentence(NamedTuple):
    text: str
    premises: Sequence[int]


class Answering(NamedTuple):
    """The premises that answer a question, the best first.

    An LLM also writes the answer's `sentences`, and can give other words to `search` for.
    """

    fit: Fit = Fit.NONE
    premises: Sequence[int] = ()
    sentences: Sequence[Sentence] = ()
    search: str = ""


class ClaimJudge(Protocol):
    def decide(self, claims: Sequence[Claim], premises: Sequence[Premise]) -> list[Decision]: ...


class Judge(ClaimJudge, Protocol):
    """`reach` is how many characters of premises it is worth giving for one claim or question."""

    name: JudgeName
    reach: int

    def answer(self, query: Query, premises: Sequence[Premise]) -> Answering: ...
