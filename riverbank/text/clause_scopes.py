"""Assigns each token of a sentence to a clause, and finds the phrases that qualify each clause (its frames)."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from riverbank.text.hedges import has_hedge, hedges_at
from riverbank.text.lemmas import ends_in_s, is_participle, is_past, is_present_participle, is_verb
from riverbank.text.tokens import END, Kind, Token
from riverbank.text.words import grammar

LONGEST_TAG = 7
_DOUBT = frozenset(("this", "that", "it", "which"))


@dataclass(eq=False)
class FramedClause:
    frames: list[list[int]] = field(default_factory=list)
    reports: list[list[int]] = field(default_factory=list)
    opening: list[int] | None = None
    tokens: list[int] = field(default_factory=list)
    finite: bool = False
    passive: bool = False
    parent: "FramedClause | None" = None


class ClauseScopes:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = tokens
        self.owner: list[FramedClause] = []
        clause = FramedClause()
        for index, token in enumerate(tokens):
            clause = self._clause_of(index, clause)
            clause.tokens.append(index)
            clause.finite |= token.word in grammar.FINITE or (len(clause.tokens) > 1 and self._is_finite(index))
            clause.passive |= token.word in grammar.BE or token.word in grammar.HAVE
            self.owner.append(clause)

    def doubted_after(self, clause: FramedClause) -> bool:
        """Whether a later remark doubts the clause: "..., although this is unconfirmed", "..., I think"."""
        tokens = self._tokens
        last = clause.tokens[-1]
        commas = [index for index in range(clause.tokens[0], len(tokens)) if tokens[index].word in (",", "—", ";")]
        start = last + 1 if last + 2 < len(tokens) else commas[-1] if commas else len(tokens)
        tail = tokens[start:]
        if not has_hedge(tail) or any(token.kind in (Kind.NAME, Kind.DATE, Kind.NUMBER) for token in tail):
            return False
        words = {token.word for token in tail}
        if words & grammar.MODALS and not words & {"wrong", "true"}:
            return False  # "..., and it may expand" is a claim of its own
        return bool(words & _DOUBT) or (len(tail) <= LONGEST_TAG and "and" not in words)

    def _at(self, index: int) -> Token:
        return self._tokens[index] if 0 <= index < len(self._tokens) else END

    def _past_adverbs(self, index: int) -> int:
        while (word := self._at(index).word) in grammar.ADVERBS or word.endswith("ly") or word in ("no", "never"):
            index += 1
        return index

    def _is_finite(self, index: int) -> bool:
        word, following = self._at(index).word, self._at(index + 1)
        if word in grammar.FINITE:
            return True
        if self._at(index).kind is not Kind.WORD or word in grammar.FUNCTION_WORDS:
            return False
        if is_past(word):
            has_object = following.kind in (Kind.NAME, Kind.NUMBER) or following.word in grammar.DETERMINERS
            return has_object or self._at(index - 1).kind in (Kind.NAME, Kind.ASIDE) or not is_participle(word)
        return ends_in_s(word) and following.word != "of" and (is_verb(word) or following.kind is not Kind.MARK)

    def _starts_clause(self, index: int, clause: FramedClause) -> bool:
        """Whether a clause with its own verb starts at `index`, with or without a subject."""
        index = self._past_adverbs(index)
        word = self._at(index).word
        if self._is_finite(index) or word in grammar.SUBJECT_PRONOUNS or (is_past(word) and not clause.passive):
            return True
        for position in range(index, index + 5):
            token = self._at(position)
            if token.kind is Kind.MARK or token.word in grammar.RELATIVES or token.word in ("that", "and"):
                return False
            if position > index and (
                token.word in grammar.FINITE or (self._is_finite(position) and is_verb(token.word))
            ):
                return True
        return False

    def _clause_of(self, index: int, clause: FramedClause) -> FramedClause:
        word, previous = self._at(index).word, self._at(index - 1).word
        if not clause.tokens:
            return clause
        if previous == ";" or word in grammar.CLAUSE_OPENERS or word in ("but", "yet"):
            if word != "however" and previous != "not":
                # "Reportedly" and "analysts believe that" still frame what follows "although", but not a semicolon.
                return FramedClause() if previous == ";" else FramedClause(clause.frames, clause.reports)
        elif previous == ":":
            return FramedClause([*clause.frames, clause.tokens], clause.reports)
        elif word in grammar.RELATIVES:
            return FramedClause(parent=clause.parent or clause)
        elif self._is_report(index, clause):
            return FramedClause([*clause.frames, clause.tokens], [*clause.reports, clause.tokens])
        elif previous in (",", "—"):
            return self._after_comma(index, clause)
        elif word == "and" and clause.finite and self._starts_clause(index + 1, clause):
            return FramedClause(clause.frames, clause.reports, parent=clause.parent)
        return clause

    def _is_report(self, index: int, clause: FramedClause) -> bool:
        """Whether a reported clause starts here: after "that", or straight after a verb such as "believe"."""
        token = self._at(index)
        if self._at(index - 1).word == "that":
            return not self._is_finite(self._past_adverbs(index))
        starts_subject = token.kind is Kind.NAME or token.word in grammar.SUBJECT_PRONOUNS or token.word == "the"
        is_verb_of_doubt = hedges_at(self._tokens, index - 1) and len(clause.tokens) > 1
        return starts_subject and is_verb_of_doubt and self._starts_clause(index, clause)

    def _after_comma(self, index: int, clause: FramedClause) -> FramedClause:
        word, first = self._at(index).word, self._at(clause.tokens[0]).word
        verb = self._past_adverbs(index)
        is_passive = is_past(self._at(verb).word) and self._at(verb + 1).word in grammar.PREPOSITIONS
        if clause.parent and not clause.parent.finite and (self._is_finite(verb) or is_passive):
            return clause.parent
        if first in grammar.SUBORDINATORS and clause.tokens[0] == 0:
            return FramedClause()
        if clause.finite:
            rest = index + (word == "and")
            return (
                FramedClause(clause.frames, clause.reports, parent=clause.parent)
                if self._starts_clause(rest, clause)
                else clause
            )
        if clause.parent:
            return clause
        lead = self._at(self._past_adverbs(clause.tokens[0])).word
        if (is_participle(lead) or is_present_participle(lead)) and lead not in grammar.PREPOSITIONS:
            return FramedClause(clause.frames, clause.reports)
        if first in grammar.PREPOSITIONS or lead == "," or first in grammar.NEGATIONS - {"neither"}:
            return FramedClause([*clause.frames, clause.tokens], clause.reports, opening=clause.tokens)
        is_remark = len(self._tokens) > index + 1 and any(
            self._at(position).word == "," and hedges_at(self._tokens, position - 1)
            for position in range(index + 1, index + 5)
        )
        # "Acme, we believe, was ..." hedges the sentence; "Acme, a likely winner, was ..." doesn't.
        return clause if is_remark or self._at(index).kind is Kind.NAME else FramedClause(parent=clause)
