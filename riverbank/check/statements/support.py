"""Finds the cited statements that a sentence of an answer rests on, and judges whether they support it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from riverbank.check.answer_text import content_of
from riverbank.check.statements.comparison import replacements
from riverbank.check.statements.judge import entailment
from riverbank.judge.words.departures import Departures, in_its_column
from riverbank.model.statements import CELL_BREAK, Form, Scope, ScopedText
from riverbank.results.knowledge import Fact
from riverbank.text.stems import plain_words, stems
from riverbank.text.synonyms import WEAK
from riverbank.text.words.comparison import ANAPHORS

if TYPE_CHECKING:
    from riverbank.semantic.encoders import Judgement

_MOST_STATEMENTS, _LONGEST_SCOPE = 4, 120
# A sentence that takes this share of its words from one statement is compared with it closely.
_MOSTLY = 0.66


class Support(NamedTuple):
    """`statements` has the one with most of the sentence's words first."""

    sentence: str
    statements: list[Fact]

    @property
    def is_a_quote(self) -> bool:
        """Whether the sentence is one statement, whole, with or without the end of its scope."""
        said = " ".join(plain_words(self.sentence))
        texts = (
            (" ".join(plain_words(one.text)), " ".join(plain_words(f"{one.scope} {one.text}")))
            for one in self.statements
        )
        return any(own in said and whole.endswith(said) for own, whole in texts)

    def difference(self) -> str | None:
        """Says how a sentence that closely follows one statement departs from it."""
        content = content_of(self.sentence)
        for best in self.statements[:1]:
            if len(content.intersection(stems(f"{best.scope} {best.text}"))) >= _MOSTLY * len(content):
                statement = in_its_column(self.sentence, _words_of(best))
                found = Departures(self.sentence, statement, f"{best.scope} {statement.text}")
                is_alone = not any(
                    2 * len(content.intersection(stems(one.text))) > len(content) for one in self.statements[1:]
                )
                is_elsewhere = found.has_another_subject or (found.is_contrasted and is_alone)
                how = next(found.unfaithful(), "speaks of something else" if is_elsewhere else None)
                return how and f"Beside what it cites, it {how}."
        return None

    def substitution(self, own_words: set[str]) -> str | None:
        """Finds a word that is added or replaced in a sentence that otherwise copies one statement."""
        content = content_of(self.sentence) - own_words - WEAK
        for statement in self.statements[:1]:
            # One word may be a subject that the statement has as "it".
            is_anaphoric = statement.text.partition(" ")[0].lower() in ANAPHORS
            if len(content.difference(stems(f"{statement.scope} {statement.text}"))) <= is_anaphoric:
                for ours, theirs in replacements(self.sentence, statement.text, own_words.__contains__):
                    return f"It has “{ours}” for “{theirs}”." if theirs else f"It adds “{ours}”."
        return None

    def judged(self, cited: str) -> "Judgement":
        """What the entailment model makes of the sentence. `cited` is the premise if it rests on no statement."""
        in_order = sorted(self.statements, key=lambda one: (one.evidence[0].path, one.evidence[0].start))
        scope = self.statements[0].scope[-_LONGEST_SCOPE:].replace(" > ", ": ") if self.statements else ""
        premise = f"{scope}: " * bool(scope) + " ".join(one.text for one in in_order)
        return entailment([(premise or cited, self.sentence)])[0]


def _words_of(statement: Fact) -> ScopedText:
    """A row's scope ends with its headers."""
    last = statement.scope.rpartition(" > ")[2]
    if CELL_BREAK in last and CELL_BREAK in statement.text:
        return ScopedText(statement.text, Scope(columns=last), Form.ROW)
    return ScopedText(statement.text, Scope(), Form.SENTENCE)


def support_for(sentence: str, cited: Sequence[Fact]) -> Support:
    """Takes the statement with most of the words that are still unaccounted for, for as long as one adds any."""
    left, chosen = set(stems(sentence)), list[Fact]()
    own = [(one, set(stems(one.text))) for one in cited]
    while own and len(chosen) < _MOST_STATEMENTS:
        # A figure doesn't choose the first statement, or a wrong figure would find one that has it.
        wanted = left if chosen else {one for one in left if not one[0].isdigit()} or left
        best, said = max(
            own,
            key=lambda pair: (len(wanted & pair[1].union(stems(pair[0].scope))), len(pair[1] & left), -len(pair[1])),
        )
        if not said & left:
            best, said = max(own, key=lambda pair: len(pair[1] & left))
        if not said & left:
            break
        chosen.append(best)
        left -= said.union(stems(best.scope))
    return Support(sentence, chosen)
