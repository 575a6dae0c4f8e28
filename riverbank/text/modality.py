"""Detects a clause's modality (fact, obligation, permission or prohibition), negation and hedging."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from riverbank.model.amounts import one_of
from riverbank.model.status import Modality
from riverbank.text.clauses import MainClause, is_instruction, main_clauses, verb_index
from riverbank.text.hedges import hedges_at
from riverbank.text.lemmas import ends_in_s, is_participle
from riverbank.text.negation import negates_at
from riverbank.text.tokens import Token, phrase_at, tokenize
from riverbank.text.words import grammar, nouns, stance

_PEOPLE = nouns.AGENTS | nouns.OCCUPATIONS | nouns.OFFICES | nouns.ORGANISATIONS | {"anyone", "everyone", "they", "i"}
_COMPARATIVES = frozenset("more less fewer later longer earlier sooner shorter limited".split())
_DUTY_CUES = grammar.word_set("must shall has have should ought expected may can").union(
    stance.DUTY_VERBS, stance.DUTY_WORDS
)
_ADVERBIAL = grammar.ADVERBS | {"not", "never"}
_BEFORE_A_NOUN = grammar.DETERMINERS | grammar.PREPOSITIONS
# A negation within _REACH tokens after the verb negates the whole clause, not just a phrase in it.
_REACH, _LONGEST_SUBJECT = 3, 8
_WARNING, _PROHIBITED = (
    re.compile(rf"(?<!not )(?<!n't )\b{one_of(words)}\b", re.IGNORECASE)
    for words in (stance.WARNINGS, stance.PROHIBITED)
)
# Purposes and conditions, such as "to avoid data loss" or "if the build is not allowed", forbid nothing.
_PURPOSE = re.compile(
    r"\b(?:(?<!things )(?<!what )(?<!actions )(?<!practices )to avoid|so that|if|when|unless)\b.*", re.IGNORECASE
)


class Force(NamedTuple):
    """A clause's modality and polarity. `cues` are the words that express them.

    With `denied`, MUST means "must not" and MAY means "need not".
    """

    modality: Modality
    denied: bool
    cues: tuple[Token, ...] = ()

    @property
    def binding(self) -> Modality:
        """The modality as a norm. "You can" usually describes what is possible, so it counts as IS."""
        return Modality.IS if self.cues and self.cues[0].word == "can" and not self.denied else self.modality

    def negated(self) -> "Force":
        """ "Not required" is "need not", and "not allowed" is "must not"."""
        dual = {Modality.MUST: Modality.MAY, Modality.MAY: Modality.MUST}.get(self.modality, self.modality)
        return Force(dual, not self.denied, self.cues)


def force_of(tokens: Sequence[Token], verb: int) -> Force:
    """The modality and polarity of a main clause, from its own tokens. `verb` is the index of its verb."""
    negations = [at for at in range(min(len(tokens), verb + _REACH + 1)) if _negates(tokens, at, verb)]
    for at in range(min(verb, len(tokens) - 1) if verb < len(tokens) else 0, min(len(tokens), verb + _REACH + 2)):
        if not (duty := _duty_at(tokens, at, verb)):
            continue
        if answer := _answered_no(tokens, at, verb):
            return Force(Modality.IS, True, (answer,))
        force = Force(Modality(duty[0]), duty[1], (tokens[at], *(tokens[one] for one in negations)))
        is_modal = tokens[at].word in grammar.MODALS
        for negation in negations:
            # "Must not" forbids. "May not", "cannot" and "not allowed" negate the permission itself.
            forbids = (is_modal and force.modality is not Modality.MAY) or (negation > at and not is_modal)
            force = (
                force._replace(denied=not force.denied) if forbids and tokens[at].word != "need" else force.negated()
            )
        return force
    denied, cues = len(negations) % 2 == 1, tuple(tokens[at] for at in negations)
    is_a_rule = is_instruction(tokens) and (denied or tokens[0].word == "always")
    return Force(Modality.MUST if is_a_rule else Modality.IS, denied, cues)


def _answered_no(tokens: Sequence[Token], duty: int, verb: int) -> Token | None:
    """The value of a label that names a duty, as in "required: false". "You must set secure: false" is a duty."""
    end = len(tokens) - (tokens[-1].word == ".")
    if end < 3 or tokens[end - 2].word != ":" or tokens[end - 1].text.lower() not in ("false", "no"):
        return None
    is_subjectless = not duty and not is_instruction(tokens[1:])
    return tokens[end - 1] if duty == end - 3 or verb == len(tokens) or is_subjectless else None


def _negates(tokens: Sequence[Token], index: int, verb: int) -> bool:
    word = tokens[index].word
    if word in stance.NEGATED_WORDS:
        return index >= verb and (word != "disabled" or tokens[verb].word in grammar.BE)
    if not negates_at(tokens, index):
        return False
    following = tokens[index + 1].word if index + 1 < len(tokens) else ""
    is_a_bound = following in _COMPARATIVES and any(one.word in ("than", "to") for one in tokens[index + 2 : index + 3])
    is_in_place = index >= verb - 1 or not index or tokens[index - 1].word in ("under", "at", "in", ",")
    return is_in_place and not is_a_bound and word != "nor"


def _duty_at(tokens: Sequence[Token], index: int, verb: int) -> tuple[str, bool] | None:
    word = tokens[index].word
    if word not in _DUTY_CUES:
        return None
    after = [one.word for one in tokens[index + 1 : index + 4] if one.word not in _ADVERBIAL]
    if word in ("must", "shall") or (word in ("has", "have") and after[:1] == ["to"]):
        return "must", False
    if word in ("should", "ought"):
        return None if phrase_at(tokens, index, stance.EXPECTATIONS) else ("should", False)
    if word == "expected" and after[:1] == ["to"] and verb < index and _has_an_agent(tokens[:verb]):
        return "should", False
    if word == "may":
        return ("may", False) if is_permission(tokens, index) else None
    if word == "can":
        return ("may", False) if _has_an_agent(tokens[:index]) else None
    if word in stance.DUTY_VERBS and verb < len(tokens) and index <= verb + 2:
        is_the_verb = all(
            one.word in grammar.DO | grammar.ADVERBS | {"not", "never", "will"} for one in tokens[verb:index]
        )
        return stance.DUTY_VERBS[word] if is_the_verb else None
    is_predicated = verb == len(tokens) or (verb < index and tokens[verb].word in grammar.BE | {"will"})
    follows_an_article = index > 0 and tokens[index - 1].word in _BEFORE_A_NOUN
    return stance.DUTY_WORDS.get(word) if is_predicated and not follows_an_article else None


def _has_an_agent(subject: Sequence[Token]) -> bool:
    head = takewhile(lambda token: token.word not in grammar.PREPOSITIONS, subject[-_LONGEST_SUBJECT:])
    words = [word for token in list(head) or subject for word in token.text.lower().split()]
    return any(
        word in _PEOPLE or one in _PEOPLE or (one.endswith(("er", "or", "ee")) and one not in nouns.NOT_AGENTS)
        for word in words
        for one in [word[:-1] if ends_in_s(word) else word]
    )


def is_permission(tokens: Sequence[Token], index: int) -> bool:
    """Whether the "may" at `index` is a permission ("you may take") rather than a hedge ("it may fail")."""
    after = [
        one.word
        for one in tokens[index + 1 : index + 5]
        if one.word not in grammar.ADVERBS and not one.word.endswith("ly")
    ]
    verb, following, *_ = [*(word for word in after if word not in ("not", "never")), "", ""]
    if tokens[index].text == "MAY" or "only" in (one.word for one in tokens[index + 1 : index + 2]):
        return True
    if verb != "work" and any(phrase_at(tokens, at, stance.LIMITS) for at in range(index + 1, index + 4)):
        return verb not in stance.FORECASTS | {"be"}  # "may carry no more than", but not "may take up to"
    if verb == "be":
        return is_participle(following) and following not in stance.MISHAPS
    return _has_an_agent(tokens[:index]) and verb not in (stance.FORECASTS - {"take", "give", "work"}) | {"have"}


def is_hedged(clause: MainClause, force: Force) -> bool:
    """Whether the clause is hedged. Permissions don't count, nor do hedges inside the action that a rule requires."""
    tokens = clause.tokens
    reach = clause.verb if force.binding is not Modality.IS or not clause.verb else len(tokens)
    in_remarks = [one for one in clause.remarks if one.word in stance.HEDGE_ADVERBS] if len(clause.remarks) < 4 else []
    return bool(in_remarks) or any(
        hedges_at(tokens, at) and not (tokens[at].word == "may" and is_permission(tokens, at)) for at in range(reach)
    )


@lru_cache(maxsize=4096)
def force_of_label(label: str, *, is_heading: bool) -> Force:
    """The modality that a heading or lead-in gives the items under it. A heading that is a sentence gives none."""
    tokens = tokenize(label.lower())
    is_a_title = is_heading and len(tokens) > _REACH and not names_prohibitions(label)
    if not tokens or is_a_title:
        return Force(Modality.IS, False)
    last = main_clauses(tokens)[-1]
    force = force_of(last.tokens, last.verb)
    if force.modality is Modality.IS and forbids(label) and not (force.denied and verb_index(tokens)):
        return Force(Modality.MUST, True)
    return force


def forbids(words: str) -> bool:
    """Whether the text warns against what follows it.

    It checks the clauses of the last sentence that point ahead ("the following"), or else the last clause.
    """
    sentence = re.split(r"[.;!]\s", words.replace("’", "'").rstrip(".:! "))[-1]
    clauses = re.split(r",\s|\bbut\b", sentence)
    pointing = [one for one in clauses if not stance.POINTING.isdisjoint(one.lower().split())]
    return any(_warns(_PURPOSE.sub("", one)) for one in pointing or clauses[-1:])


def _warns(clause: str) -> bool:
    is_a_sentence = not grammar.FINITE.isdisjoint(clause.lower().split()) or "following" in clause
    return bool(_WARNING.search(clause) or (is_a_sentence and _PROHIBITED.search(clause)) or names_prohibitions(clause))


def names_prohibitions(label: str) -> bool:
    """Whether the label introduces prohibitions: "Prohibited actions" does, and "403 Forbidden" doesn't."""
    rest, found = _PROHIBITED.subn("", re.sub(r"^[\d.]+[.)] ", "", label.lower()))
    return bool(found) and (grammar.FUNCTION_WORDS | stance.ACTS).issuperset(re.findall(r"\w+", rest))
