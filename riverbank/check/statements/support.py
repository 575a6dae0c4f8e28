"""Finds the cited statements that a sentence of an answer rests on, and judges whether they support it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from riverbank.check.answer_text import content_of
from riverbank.check.statements.comparison import other_value, replacements
from riverbank.check.statements.judge import entailment
from riverbank.compare.analysis import Analysis, analyse
from riverbank.compare.roles import is_reversed
from riverbank.compare.scopes import are_contrasted
from riverbank.model.statements import Form, Scope, ScopedText
from riverbank.results.knowledge import Fact
from riverbank.text.stems import stems
from riverbank.text.synonyms import WEAK

if TYPE_CHECKING:
    from riverbank.semantic.encoders import Judgement

_MOST_STATEMENTS, _LONGEST_SCOPE = 4, 120
# A sentence that takes this share of its words from one statement is compared with it closely.
_MOSTLY = 0.7


class Support(NamedTuple):
    """`statements` has the one with most of the sentence's words first."""

    sentence: str
    statements: list[Fact]

    def difference(self) -> str | None:
        """Says how a sentence that closely follows one statement departs from it."""
        content = content_of(self.sentence)
        if not self.statements or len(content.intersection(stems(self.statements[0].text))) < _MOSTLY * len(content):
            return None
        ours, theirs = _read(self.sentence), _read(self.statements[0].text)
        if pair := other_value(ours, theirs):
            said, given = (one.text[own.start : own.end] for one, own in zip((ours, theirs), pair, strict=True))
            return f"It has “{said}” for “{given}”."
        if is_reversed(self.sentence, theirs):
            return "What it cites has who does what the other way round."
        rest = frozenset().union(*(_read(f"{one.scope} {one.text}").own_terms for one in self.statements))
        if are_contrasted(ours.own_terms, theirs.own_terms, ours.own_terms, rest):
            return "What it cites speaks of something else."
        return None

    def substitution(self, own_words: set[str]) -> str | None:
        """Finds a word that is added or replaced in a sentence that otherwise copies one statement."""
        content = content_of(self.sentence) - own_words - WEAK
        for statement in self.statements[:1]:
            # What is left is no more than a subject, which the statement may have as "it".
            if len(content.difference(stems(f"{statement.scope} {statement.text}"))) <= 1:
                for ours, theirs in replacements(self.sentence, statement.text, own_words.__contains__):
                    return f"It has “{ours}” for “{theirs}”." if theirs else f"It adds “{ours}”."
        return None

    def judged(self, cited: str) -> "Judgement":
        """What the entailment model makes of the sentence. `cited` is the premise if it rests on no statement."""
        in_order = sorted(self.statements, key=lambda one: (one.evidence[0].path, one.evidence[0].start))
        scope = self.statements[0].scope[-_LONGEST_SCOPE:].replace(" > ", ": ") if self.statements else ""
        premise = f"{scope}: " * bool(scope) + " ".join(one.text for one in in_order)
        return entailment([(premise or cited, self.sentence)])[0]


def _read(text: str) -> Analysis:
    return analyse(ScopedText(text, Scope(), Form.SENTENCE))


def support_for(sentence: str, cited: Sequence[Fact]) -> Support:
    """Takes the statement with most of the words that are still unaccounted for, for as long as one adds any."""
    left, chosen = set(stems(sentence)), list[Fact]()
    own = [(one, set(stems(one.text))) for one in cited]
    while own and len(chosen) < _MOST_STATEMENTS:
        best, said = max(own, key=lambda pair: (len(pair[1] & left), -len(pair[1])))
        if not said & left:
            break
        chosen.append(best)
        left -= said.union(stems(best.scope))
    return Support(sentence, chosen)
