"""Splits a sentence into main clauses, each with the conditions that apply to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from riverbank.text.lemmas import ends_in_s, is_past, is_verb
from riverbank.text.tokens import END, Kind, Token, phrase_at
from riverbank.text.words import grammar, stance
from riverbank.text.words.verbs import COMMON, INSTRUCTIONS

_Role = Literal["main", "condition", "remark"]
_BREAKS = frozenset((";", "—", "–", "but", "whereas", "although", "though", "however"))
_OPENERS = {phrase[0] for phrase in (*stance.LIMITING, *stance.REMARKING)} | {"which", "who", "so", "as", "even"}
_LONGEST_SUBJECT = 6
_BEFORE_A_NOUN = grammar.DETERMINERS | grammar.PREPOSITIONS
_AFTER_A_VERB = grammar.DETERMINERS | grammar.SUBJECT_PRONOUNS | {"and", "to"}


@dataclass
class MainClause:
    """A main clause. `remarks` holds its reasons, relative clauses and examples, which neither assert nor limit it."""

    tokens: list[Token] = field(default_factory=list)
    conditions: list[Token] = field(default_factory=list)
    remarks: list[Token] = field(default_factory=list)

    @cached_property
    def verb(self) -> int:
        return verb_index(self.tokens)


def main_clauses(tokens: Sequence[Token]) -> list[MainClause]:
    """A clause with no subject, as after "but", inherits the subject of the previous clause."""
    clauses, waiting = [MainClause()], list[Token]()
    for role, part, is_new in _parts(tokens):
        if is_new and clauses[-1].tokens:
            subject = clauses[-1].tokens[: verb_index(clauses[-1].tokens)] if part and _starts_with_verb(part) else []
            clauses.append(MainClause(subject if role == "main" else []))
        own = clauses[-1]
        if role == "condition":
            own.conditions += part
            waiting += part if len(clauses) == 1 and not own.tokens else []
        elif role == "remark":
            own.remarks += part
        else:
            own.tokens += [token for token in part if token.word or token.kind is not Kind.ASIDE]
            own.remarks += [inner for token in part if token.inner for inner in token.inner]
    for later in clauses[1:]:  # a condition that opens the sentence applies to every clause
        later.conditions += waiting
    return [one for one in clauses if one.tokens] or [MainClause(list(tokens))]


def _parts(tokens: Sequence[Token]) -> Iterator[tuple[_Role, list[Token], bool]]:
    role: _Role = "main"
    part: list[Token] = []
    is_new = has_verb = False
    for index, token in enumerate(tokens):
        word = token.word
        breaks = has_verb and (
            word in _BREAKS or (word in ("and", ":") and role != "condition" and _is_clause(tokens, index))
        )
        opened = _opens(tokens, index, has_verb) if word in _OPENERS else None
        closes = word in (",", "then", ":") and (role == "condition" or (role == "remark" and not has_verb))
        if role == "condition" and not has_verb and _ends_phrase(tokens, index, part):
            yield role, part, False
            role, part = "main", []
        if breaks or closes or (opened and role == "main") or (opened == "condition" and role == "remark"):
            yield role, part, is_new and bool(part)
            is_new = breaks or (is_new and not part)
            role, part = "main" if breaks or closes else opened or "main", []
            has_verb &= not breaks
            if breaks or closes:
                continue
        part.append(token)
        has_verb = has_verb or (
            role == "main" and (_is_verb(tokens, index) or (len(part) == 1 and word in INSTRUCTIONS))
        )
    yield role, part, is_new


def _ends_phrase(tokens: Sequence[Token], index: int, phrase: list[Token]) -> bool:
    """Whether a condition inside the subject ends here, as in "A change made without approval is audited"."""
    is_a_phrase = len(phrase) > 1 and phrase[0].word in ("without", "except", "other", "outside", "apart")
    return is_a_phrase and phrase[0] is not tokens[0] and _is_verb(tokens, index)


def _opens(tokens: Sequence[Token], index: int, has_verb: bool) -> _Role | None:
    word, before = tokens[index].word, tokens[index - 1].word if index else ""
    if phrase_at(tokens, index, stance.LIMITING) and before != "even":
        return "condition"
    if phrase_at(tokens, index, stance.REMARKING) or (before == "," and word in ("which", "who", "so", "as")):
        return "remark"
    return "remark" if word == "even" and has_verb else None


def _at(tokens: Sequence[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else END


def _is_verb(tokens: Sequence[Token], index: int) -> bool:
    """Whether the token is a finite verb, judging by the words around it."""
    word = tokens[index].word
    if word in grammar.FINITE:
        return _at(tokens, index - 1).word != "to"
    if not index or word in grammar.FUNCTION_WORDS or tokens[index].kind is not Kind.WORD:
        return False
    before, following = tokens[index - 1], _at(tokens, index + 1)
    if before.word in grammar.SUBJECT_PRONOUNS:
        return True
    if before.word in _BEFORE_A_NOUN or following.word in grammar.FINITE:
        return False
    if ends_in_s(word):
        if following.kind is Kind.MARK and not (following.word == "." and before.kind is Kind.NAME):
            return following.text in ("$", "€", "£", "#") and is_verb(word)
        takes_an_object = following.word in grammar.DETERMINERS or following.kind in (Kind.NUMBER, Kind.NAME)
        return following.word != "of" and (is_verb(word) or takes_an_object or before.kind is Kind.NAME)
    is_plural = ends_in_s(before.word or before.text.lower()) or before.word in ("staff", "people")
    if is_plural and (
        word in COMMON
        or (
            following.word in _BEFORE_A_NOUN
            and following.word != "of"
            and word.isalpha()
            and not is_past(word)
            and not word.endswith("ing")
        )
    ):
        return True
    if not is_past(word) or following.word in grammar.PREPOSITIONS:
        return False
    # "A change pushed at night gets audited" has its verb further on.
    return not any(one.word in grammar.FINITE or one.word in ("gets", "get") for one in tokens[index + 1 : index + 4])


def verb_index(tokens: Sequence[Token]) -> int:
    """The index of the clause's verb: 0 for an instruction, and `len(tokens)` if there is no verb."""
    if is_instruction(tokens):
        return 0
    finite = (at for at, token in enumerate(tokens) if token.word in grammar.FINITE and _is_verb(tokens, at))
    first = next((at for at in range(len(tokens)) if _is_verb(tokens, at)), len(tokens))
    auxiliary = next(finite, len(tokens))
    # In "The alert rules must be tested", "rules" only looks like a verb.
    is_in_subject = auxiliary - first <= _LONGEST_SUBJECT and all(
        token.word not in _AFTER_A_VERB for token in tokens[first:auxiliary]
    )
    return auxiliary if is_in_subject and auxiliary < len(tokens) else first


def is_instruction(tokens: Sequence[Token]) -> bool:
    words = [token.word for token in tokens[:4] if token.word not in ("please", "always", "then", "also")]
    if words[:1] == ["never"] or words[:2] == ["do", "not"]:
        return True
    return bool(words) and words[0] in INSTRUCTIONS and grammar.FINITE.isdisjoint(words[1:3]) and words[1:2] != [":"]


def _starts_with_verb(part: Sequence[Token]) -> bool:
    word = part[0].word
    return word in grammar.FINITE or word in ("not", "never") or (ends_in_s(word) and is_verb(word))


def _is_clause(tokens: Sequence[Token], index: int) -> bool:
    """Whether a new clause follows the "and" or colon at `index`, judging by an auxiliary or a subject pronoun."""
    following = tokens[index + 1 : index + 2 + _LONGEST_SUBJECT * (_at(tokens, index - 1).word == ",")]
    if following and (following[0].word in grammar.SUBJECT_PRONOUNS or following[0].word == "never"):
        return True
    for token in following:
        if token.kind is Kind.MARK or token.word in grammar.RELATIVES or token.word == "that":
            return False
        if token.word in grammar.FINITE:
            return True
    return False
