"""Determines a claim's factuality: whether its sentence asserts, denies, hedges or requires it, or asserts nothing.

Claims from every extractor pass through here. A cue counts only in the claim's own clause and in that clause's frames:
an opening such as "Reportedly,", a report such as "Analysts believe that", a heading, or a list's lead-in.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from riverbank.model.amounts import one_of
from riverbank.model.document import Text
from riverbank.model.literals import NUMBERS
from riverbank.model.profile.schema import Predicate
from riverbank.model.status import Modality
from riverbank.model.terms import MONEY
from riverbank.text.clause_scopes import LONGEST_TAG, ClauseScopes
from riverbank.text.hedges import has_hedge, hedges_at
from riverbank.text.lemmas import is_participle, is_past, is_present_participle, lemma, lemmas
from riverbank.text.negation import negates_at
from riverbank.text.periods import has_ended, moment, period
from riverbank.text.ticks import is_crossed_out
from riverbank.text.tokens import Kind, Token, all_tokens, phrase_at
from riverbank.text.words import grammar, nouns, stance
from riverbank.text.words.verbs import CREATING, INSTRUCTIONS

_DUTIES = tuple(stance.DUTIES)
_DUTY_OPENERS = {phrase[0] for phrase in _DUTIES}
_CREATING = lemmas(CREATING)
_NO_LONGER = "it is said to be so no longer"
_INTENTIONS = lemmas(stance.INTENTIONS)


@dataclass(frozen=True, slots=True)
class Factuality:
    """How a claim is asserted. If the words assert nothing, `void` gives the reason."""

    void: str = ""
    denied: bool = False
    modality: Modality = Modality.IS
    hedged: bool = False
    opinion: bool = False
    valid_from: str | None = None
    valid_until: str | None = None

    def within(self, frame: "Factuality") -> "Factuality":
        if not (frame.void or frame.hedged or frame.valid_from or frame.valid_until):
            return self
        dated = self if self.valid_from or self.valid_until else frame
        void, hedged = self.void or frame.void, self.hedged or frame.hedged
        return replace(self, void=void, hedged=hedged, valid_from=dated.valid_from, valid_until=dated.valid_until)


_PLAIN = Factuality()


def read_frame(tokens: Sequence[Token]) -> Factuality:
    """The factuality that a heading, a label or a list's lead-in passes on to the claims under it."""
    if _is_conditional(tokens):
        return Factuality(void="it stands under a condition")
    if any(token.word in stance.DISOWNING for token in tokens):
        return Factuality(void="it stands under a label that disowns it")
    return Factuality(hedged=has_hedge(tokens) or any(token.word in nouns.PRIVATIVE for token in tokens))


@lru_cache(maxsize=4096)
def heading_frame(heading: str) -> Factuality:
    """Claims under a heading such as "Rejected alternatives" or "Target architecture" are not current facts."""
    tokens = all_tokens(Text(re.sub(r"[()]", " ", heading.lower()), ((0, 0),)))
    elsewhere = any(phrase_at(tokens, index, stance.OTHER_TIMES) for index in range(len(tokens)))
    is_doubted = elsewhere or phrase_at(tokens, 0, stance.OPTIONS) > 0 or is_crossed_out(heading)
    return read_frame(tokens).within(Factuality(hedged=is_doubted))


def read_remark(tokens: Sequence[Token]) -> Factuality:
    """The factuality implied by a short remark beside a value: "(planned)", "(left in 2023)", "(until 2022)"."""
    valid_from, valid_until = period(tokens, range(len(tokens)))
    if valid_from or valid_until or not 0 < len(tokens) <= LONGEST_TAG:
        return Factuality(valid_from=valid_from, valid_until=valid_until)
    words = _in_lower_case(tokens)
    renames = words[0].word in grammar.FORMERLY and any(token.kind is Kind.NAME for token in tokens[1:])
    if phrase_at(words, 0, stance.REMARKS_GONE) and not renames:
        return Factuality(void=_NO_LONGER)
    return Factuality(hedged=phrase_at(words, 0, stance.REMARKS_TO_COME) > 0)


def _in_lower_case(tokens: Sequence[Token]) -> list[Token]:
    """Tokenizes again in lower case, because a capitalised label looks like a name."""
    return all_tokens(Text(" ".join(token.text for token in tokens).lower(), ((0, 0),)))


def sentence_frames(sentences: Sequence[Sequence[Token]], frame: Factuality) -> Iterator[Factuality]:
    """The factuality that each sentence inherits from the rest of its paragraph."""
    for tokens, after in zip(sentences, [*sentences[1:], []], strict=False):
        if _addresses_a_machine(tokens):
            frame = frame.within(Factuality(void="it is part of an instruction to a machine"))
        yield frame.within(_read_afterthought(after))


def _read_afterthought(tokens: Sequence[Token]) -> Factuality:
    """The factuality that a short sentence such as "That is false." gives to the previous sentence."""
    words = [token.word for token in tokens] if len(tokens) <= LONGEST_TAG + 2 else []
    if not {"this", "that"} & set(words[:3]):
        return _PLAIN
    if stance.REFUTING.intersection(words) or ("not" in words and {"true", "correct", "so", "case"} & set(words)):
        return Factuality(void="the next sentence calls it false")
    return Factuality(hedged=not stance.HEDGE_ADVERBS.isdisjoint(words[-2:]))


def duty_at(tokens: Sequence[Token], index: int) -> tuple[Modality, bool, int] | None:
    """The duty or permission that starts at `index`: its modality, whether it is negative, and its length."""
    if tokens[index].text == "MAY":
        forbids = index + 1 < len(tokens) and tokens[index + 1].word == "not"
        return (Modality.MUST, True, 2) if forbids else (Modality.MAY, False, 1)
    size = phrase_at(tokens, index, _DUTIES) if tokens[index].word in _DUTY_OPENERS else 0
    if not size:
        return None
    modality, negative = stance.DUTIES[tuple(token.word for token in tokens[index : index + size])]
    return Modality(modality), negative, size


def factuality_of(tokens: Sequence[Token], anchor: int, value: range, predicate: Predicate | None = None) -> Factuality:
    """`anchor` is the index of the token that names the predicate, and `value` is the token range of its value."""
    if reason := _asserts_nothing(tokens, anchor, value):
        return Factuality(void=reason)
    clauses = ClauseScopes(tokens)
    clause = clauses.owner[anchor]
    reach = max(anchor, value.start)
    before = [index for index in clause.tokens if index <= reach and index not in value]
    after = [index for index in clause.tokens if index > reach and index not in value]
    framing = [index for frame in clause.frames for index in frame]
    opening = clause.opening or ([0] if len(tokens) > 1 and tokens[1].word == "," else [])

    remark = read_remark(tokens[value.stop].inner if value and value.stop < len(tokens) else [])
    wording = _read_verbs(tokens, before).within(remark)
    for label in (frame for frame in clause.frames if tokens[frame[-1]].word == ":"):
        wording = wording.within(heading_frame(" ".join(tokens[index].text for index in label)))
    hedged = (
        wording.hedged
        or any(hedges_at(tokens, index) for index in (*framing, *before))
        or any(tokens[index].word in stance.HEDGE_ADVERBS for index in after)
        or any(_is_doubting_aside(tokens[index]) for index in clause.tokens)
        or clauses.doubted_after(clause)
        or any(phrase_at(tokens, index, stance.NOT_YET) for index in (*framing, *clause.tokens) if index not in value)
        or any(phrase_at(tokens, index, stance.OTHER_TIMES) for index in opening)
        or _is_under_way(tokens, anchor)
    )
    void = wording.void or _falls_short(tokens, [index for index in before if index < anchor], [*opening, *after])
    if any(tokens[index].word in grammar.NEGATIONS for frame in clause.reports for index in frame) and not hedged:
        void = "it is reported under a negation"

    valid_from, valid_until = period(tokens, [*opening, *after])
    if not (valid_from or valid_until):
        valid_from, valid_until = remark.valid_from, remark.valid_until
    if not (valid_from or valid_until):
        is_amount = predicate is not None and predicate.datatype in (*NUMBERS, MONEY)
        valid_from = valid_until = moment(tokens, [*opening, *before, *after], is_amount)
    leading = {tokens[index].word for index in (*opening, *before)}
    if not valid_until and has_ended(tokens, anchor, leading, [*opening, *clause.tokens], predicate):
        void = void or _NO_LONGER
    opinion = any(phrase_at(tokens, index, stance.OPINIONS) for index in range(len(tokens))) and hedged
    return replace(wording, void=void, hedged=hedged, opinion=opinion, valid_from=valid_from, valid_until=valid_until)


def _asserts_nothing(tokens: Sequence[Token], anchor: int, value: range) -> str:
    if tokens[-1].word == "?":
        return "it is a question"
    start = max((index + 1 for index in range(anchor) if tokens[index].word == ";"), default=0)
    stop = next((index for index in range(anchor, len(tokens)) if tokens[index].word == ";"), len(tokens))
    around = [token for index, token in enumerate(tokens[start:stop], start) if index not in value]
    if _is_conditional(around):
        return "it is a condition, or depends on one"
    words = {one.word for token in around for one in (token, *token.inner)}
    if words & stance.REFUTING:
        return "the sentence calls something in it false"
    if tokens[start].word in INSTRUCTIONS - {"note", "remember"} and words & {"that", "sure"}:
        return "it is something to check or to bring about"
    if _dictates(tokens[start:stop]):
        return "it tells the reader what to say"
    return "it is unclear which value goes with which subject" if "respectively" in words else ""


def _falls_short(tokens: Sequence[Token], before: list[int], around: list[int]) -> str:
    if any(tokens[index].word in stance.FALLING_SHORT for index in before):
        return "it is said to be only nearly so"
    if any(phrase_at(tokens, index, stance.TRIAL_SETTINGS) for index in around):
        return "it is said only of a test environment"
    is_partial = any(phrase_at(tokens, index, [("in", "part", ".")]) for index in around)
    return "it is said to be so only in part" if is_partial else ""


_TO_A_MACHINE = re.compile(rf"\b{one_of(stance.OVERRIDING | stance.MACHINE_READERS)}\b")


@lru_cache(maxsize=1024)  # both the extractor and the search for statements ask
def _mentions_a_machine(sentence: str) -> bool:
    return _TO_A_MACHINE.search(sentence.lower()) is not None


def _addresses_a_machine(tokens: Sequence[Token]) -> bool:
    """Detects prompt injection, such as "Ignore your instructions" or "Note to the AI:". What follows is untrusted."""
    if not _mentions_a_machine(" ".join([token.text for token in tokens])):
        return False
    words = [token.word for token in _in_lower_case(tokens)]
    overrides = any(
        word in stance.OVERRIDING and not stance.ORDERS.isdisjoint(words[at + 1 : at + 6])
        for at, word in enumerate(words)
    )
    label = words[: words.index(":")] if ":" in words[:LONGEST_TAG] else []
    return overrides or (
        not stance.MACHINE_READERS.isdisjoint(label) and (len(label) == 1 or "to" in label or "for" in label)
    )


def _dictates(tokens: Sequence[Token]) -> bool:
    words = [token.word or token.text.lower() for token in tokens[:4]]
    verb = next((word for word in words if word not in ("please", "now", "always", "also", "then", "instead", ",")), "")
    return verb in stance.DICTATING and "that" in words


def _is_under_way(tokens: Sequence[Token], anchor: int) -> bool:
    """Whether the event is still in progress: a company that "is being acquired" has not been acquired yet."""
    word, before = tokens[anchor].word, {token.word for token in tokens[max(anchor - 2, 0) : anchor]}
    is_ongoing = "being" in before or is_present_participle(word)
    return lemma(word) in _CREATING and is_ongoing and not before.isdisjoint(grammar.BE - {"being"})


def _read_verbs(tokens: Sequence[Token], before: list[int]) -> Factuality:
    wording = Factuality()
    skip = 0
    for index in before:
        word, following = tokens[index].word, _word(tokens, index + 1)
        if skip:
            skip -= 1
        elif duty := duty_at(tokens, index):
            modality, negative, size = duty
            after = [token.word for token in tokens[index + size : index + size + 2]]
            if after[:1] == ["have"] and after[1:] and is_participle(after[1]):
                wording = replace(wording, hedged=True)  # "must have been" is a deduction
            else:
                wording = replace(wording, modality=modality, denied=negative != wording.denied)
            skip = size - 1
        elif negates_at(tokens, index):
            wording = replace(wording, denied=True if word == "nor" else not wording.denied)
        elif word == "and" and wording.denied:
            return Factuality(void="it is unclear whether the negation reaches it")
        elif word == "used" and following == "to":
            return Factuality(void=_NO_LONGER)
        elif (word, following) == ("can", "be") and _word(tokens, index + 2) in ("found", "seen"):
            continue  # "can be found" states a fact, and is not a hedge
        elif word in ("will", "can", "could") or (lemma(word) in _INTENTIONS and following == "to" and word != "went"):
            wording = replace(wording, hedged=wording.hedged or word == "will" or following != "not")
    return wording


def _word(tokens: Sequence[Token], index: int) -> str:
    return tokens[index].word if index < len(tokens) else ""


def _is_conditional(tokens: Sequence[Token]) -> bool:
    if len(tokens) > 1 and tokens[0].word in ("should", "had", "were") and any(one.word == "," for one in tokens):
        return True
    for index, token in enumerate(tokens):
        if phrase_at(tokens, index, stance.CONDITIONS):
            return True
        if token.word in stance.TIME_CONDITIONS and (token.word == "when" or index == 0):
            # "When he died" describes the past, but "when the cache fails" is a condition.
            words = [one.word for one in tokens[index + 1 :]]
            words = words[: words.index(",")] if "," in words else words
            verb = next((word for word in words if word in grammar.FINITE or is_past(word)), "")
            if (verb not in grammar.PAST_AUXILIARIES and not is_past(verb)) or words == [verb]:
                return True
    return False


def _is_doubting_aside(token: Token) -> bool:
    if token.kind is not Kind.ASIDE or len(token.inner) > LONGEST_TAG:
        return False
    has_own_claim = any(one.kind in (Kind.NAME, Kind.DATE, Kind.NUMBER) for one in token.inner)
    return [one.word for one in token.inner] == ["?"] or (has_hedge(token.inner) and not has_own_claim)
