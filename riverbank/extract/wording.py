"""How a sentence means one of its claims: as so, as not so, as a guess, as a duty, or not as a claim at all.

Every extractor's claims are read here. A cue counts only in the clause that holds the claim, and in what frames that
clause: an opening such as "Reportedly,", a report such as "Analysts believe that", a heading, a list's lead-in.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from riverbank.extract.hedges import has_hedge, hedges_at
from riverbank.extract.inflection import ends_in_s, is_participle, is_past, is_present_participle, is_verb, root, roots
from riverbank.extract.tokens import END, Kind, Token, phrase_at
from riverbank.extract.words import grammar, stance
from riverbank.model.dates import UnreadableValueError, match_date
from riverbank.model.status import Modality

_DUTIES = tuple(stance.DUTIES)
_INTENTIONS = roots(stance.INTENTIONS)
_DOUBT = frozenset(("this", "that", "it", "which"))
_LONGEST_TAG = 7


@dataclass(frozen=True, slots=True)
class Wording:
    """`void` says why the words assert nothing."""

    void: str = ""
    denied: bool = False
    modality: Modality = Modality.IS
    hedged: bool = False
    valid_from: str | None = None
    valid_until: str | None = None

    def within(self, frame: "Wording") -> "Wording":
        return replace(self, void=self.void or frame.void, hedged=self.hedged or frame.hedged)


def read_frame(tokens: Sequence[Token]) -> Wording:
    """What a heading, a label or a list's lead-in does to the claims under it."""
    if _is_conditional(tokens):
        return Wording(void="it stands under a condition")
    if any(token.word in stance.DISOWNING for token in tokens):
        return Wording(void="it stands under a label that disowns it")
    return Wording(hedged=has_hedge(tokens))


def duty_at(tokens: Sequence[Token], index: int) -> tuple[Modality, bool, int] | None:
    """The duty or permission that starts at `index`: its modality, whether it is negative, and its length."""
    if tokens[index].text == "MAY":
        forbids = index + 1 < len(tokens) and tokens[index + 1].word == "not"
        return (Modality.MUST, True, 2) if forbids else (Modality.MAY, False, 1)
    size = phrase_at(tokens, index, _DUTIES)
    if not size:
        return None
    modality, negative = stance.DUTIES[tuple(token.word for token in tokens[index : index + size])]
    return Modality(modality), negative, size


def read_wording(tokens: Sequence[Token], anchor: int, value: range) -> Wording:
    """`anchor` is the token that names the predicate, and `value` the tokens of its value."""
    if tokens[-1].word == "?":
        return Wording(void="it is a question")
    start = max((index + 1 for index in range(anchor) if tokens[index].word == ";"), default=0)
    stop = next((index for index in range(anchor, len(tokens)) if tokens[index].word == ";"), len(tokens))
    if _is_conditional([token for index, token in enumerate(tokens[start:stop], start) if index not in value]):
        return Wording(void="it is a condition, or depends on one")

    clauses = _Clauses(tokens)
    clause = clauses.owner[anchor]
    reach = max(anchor, value.start)
    before = [index for index in clause.tokens if index <= reach and index not in value]
    after = [index for index in clause.tokens if index > reach and index not in value]
    framing = [index for frame in clause.frames for index in frame]

    wording = _read_verbs(tokens, before)
    hedged = (
        wording.hedged
        or any(hedges_at(tokens, index) for index in (*framing, *before))
        or any(tokens[index].word in stance.HEDGE_ADVERBS for index in after)
        or any(_is_doubting_aside(tokens[index]) for index in clause.tokens)
        or clauses.doubted_after(clause)
    )
    labels = [[tokens[index] for index in frame] for frame in clause.frames if tokens[frame[-1]].word == ":"]
    void = wording.void or next(filter(None, (read_frame(label).void for label in labels)), "")
    if any(tokens[index].word in grammar.NEGATIONS for frame in clause.reports for index in frame) and not hedged:
        void = "it is reported under a negation"
    valid_from, valid_until = _period(tokens, [*(clause.opening or ()), *after])
    if any(tokens[index].word in grammar.FORMERLY for index in before) and not valid_until:
        void = void or "it is said to be so no longer"
    return replace(wording, void=void, hedged=hedged, valid_from=valid_from, valid_until=valid_until)


def _read_verbs(tokens: Sequence[Token], before: list[int]) -> Wording:
    wording = Wording()
    skip = 0
    for index in before:
        word, following = tokens[index].word, tokens[index + 1].word if index + 1 < len(tokens) else ""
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
        elif word in grammar.NEGATIONS and following not in ("only", "just", "doubt"):
            wording = replace(wording, denied=True if word == "nor" else not wording.denied)
        elif word == "and" and wording.denied:
            return Wording(void="it is unclear whether the negation reaches it")
        elif word == "used" and following == "to":
            return Wording(void="it is said to be so no longer")
        elif word in ("will", "can") or (root(word) in _INTENTIONS and following == "to"):
            wording = replace(wording, hedged=wording.hedged or (word, following) != ("can", "not"))
    return wording


def _is_conditional(tokens: Sequence[Token]) -> bool:
    if len(tokens) > 1 and tokens[0].word in ("should", "had", "were") and any(one.word == "," for one in tokens):
        return True
    for index, token in enumerate(tokens):
        if phrase_at(tokens, index, stance.CONDITIONS):
            return True
        if token.word in stance.TIME_CONDITIONS and (token.word == "when" or index == 0):
            # "When he died" tells of the past, and "when the cache fails" of a condition.
            words = [one.word for one in tokens[index + 1 :]]
            words = words[: words.index(",")] if "," in words else words
            verb = next((word for word in words if word in grammar.FINITE or is_past(word)), "")
            if verb not in grammar.PAST_AUXILIARIES and not is_past(verb):
                return True
    return False


def _is_doubting_aside(token: Token) -> bool:
    if token.kind is not Kind.ASIDE or len(token.inner) > _LONGEST_TAG:
        return False
    has_own_claim = any(one.kind in (Kind.NAME, Kind.DATE, Kind.NUMBER) for one in token.inner)
    return [one.word for one in token.inner] == ["?"] or (has_hedge(token.inner) and not has_own_claim)


def _period(tokens: Sequence[Token], indexes: list[int]) -> tuple[str | None, str | None]:
    found: dict[str, str] = {}
    for index in indexes:
        word = tokens[index].word
        opens = word in ("since", "from", "between")
        closes = word in ("until", "till", "through") or (word in ("to", "and", "-", "–") and "from" in found)
        if (opens or closes) and index + 1 < len(tokens) and tokens[index + 1].kind in (Kind.DATE, Kind.NUMBER):
            with suppress(UnreadableValueError):  # an end that can't be read is left open
                date = match_date(tokens[index + 1].text, 0, None)
                if date and date[0].year >= 1000:
                    found.setdefault("from" if opens else "until", str(date[0]))
    return found.get("from"), found.get("until")


@dataclass(eq=False)
class _Clause:
    frames: list[list[int]] = field(default_factory=list)
    reports: list[list[int]] = field(default_factory=list)
    opening: list[int] | None = None
    tokens: list[int] = field(default_factory=list)
    finite: bool = False
    passive: bool = False
    parent: "_Clause | None" = None


class _Clauses:
    """Which clause each token of a sentence is in."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = tokens
        self.owner: list[_Clause] = []
        clause = _Clause()
        for index, token in enumerate(tokens):
            clause = self._clause_of(index, clause)
            clause.tokens.append(index)
            clause.finite |= token.word in grammar.FINITE or (len(clause.tokens) > 1 and self._is_finite(index))
            clause.passive |= token.word in grammar.BE or token.word in grammar.HAVE
            self.owner.append(clause)

    def doubted_after(self, clause: _Clause) -> bool:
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
        return bool(words & _DOUBT) or (len(tail) <= _LONGEST_TAG and "and" not in words)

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

    def _starts_clause(self, index: int, clause: _Clause) -> bool:
        """Whether a verb of its own follows, with or without a subject."""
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

    def _clause_of(self, index: int, clause: _Clause) -> _Clause:
        word, previous = self._at(index).word, self._at(index - 1).word
        if not clause.tokens:
            return clause
        if previous == ";" or word in grammar.CLAUSE_OPENERS or word in ("but", "yet"):
            if word != "however" and previous != "not":
                # "Reportedly" and "analysts believe that" still frame what follows "although", but not a semicolon.
                return _Clause() if previous == ";" else _Clause(clause.frames, clause.reports)
        elif previous == ":":
            return _Clause([*clause.frames, clause.tokens], clause.reports)
        elif word in grammar.RELATIVES:
            return _Clause(parent=clause.parent or clause)
        elif self._is_report(index, clause):
            return _Clause([*clause.frames, clause.tokens], [*clause.reports, clause.tokens])
        elif previous in (",", "—"):
            return self._after_comma(index, clause)
        elif word == "and" and clause.finite and self._starts_clause(index + 1, clause):
            return _Clause(clause.frames, clause.reports, parent=clause.parent)
        return clause

    def _is_report(self, index: int, clause: _Clause) -> bool:
        """Whether a reported clause starts here: after "that", or straight after a verb such as "believe"."""
        token = self._at(index)
        if self._at(index - 1).word == "that":
            return not self._is_finite(self._past_adverbs(index))
        starts_subject = token.kind is Kind.NAME or token.word in grammar.SUBJECT_PRONOUNS or token.word == "the"
        is_verb_of_doubt = hedges_at(self._tokens, index - 1) and len(clause.tokens) > 1
        return starts_subject and is_verb_of_doubt and self._starts_clause(index, clause)

    def _after_comma(self, index: int, clause: _Clause) -> _Clause:
        word, first = self._at(index).word, self._at(clause.tokens[0]).word
        verb = self._past_adverbs(index)
        if clause.parent and not clause.parent.finite and (self._is_finite(verb) or is_past(self._at(verb).word)):
            if self._is_finite(verb) or self._at(verb + 1).word in grammar.PREPOSITIONS:
                return clause.parent
        if first in grammar.SUBORDINATORS and clause.tokens[0] == 0:
            return _Clause()
        if clause.finite:
            rest = index + (word == "and")
            return (
                _Clause(clause.frames, clause.reports, parent=clause.parent)
                if self._starts_clause(rest, clause)
                else clause
            )
        if clause.parent:
            return clause
        lead = self._at(self._past_adverbs(clause.tokens[0])).word
        if (is_participle(lead) or is_present_participle(lead)) and lead not in grammar.PREPOSITIONS:
            return _Clause(clause.frames, clause.reports)
        if first in grammar.PREPOSITIONS or lead == "," or first in grammar.NEGATIONS - {"neither"}:
            return _Clause([*clause.frames, clause.tokens], clause.reports, opening=clause.tokens)
        is_remark = len(self._tokens) > index + 1 and any(
            self._at(position).word == "," and hedges_at(self._tokens, position - 1)
            for position in range(index + 1, index + 5)
        )
        # "Acme, we believe, was ..." hedges the sentence; "Acme, a likely winner, was ..." doesn't.
        return clause if is_remark or self._at(index).kind is Kind.NAME else _Clause(parent=clause)
