"""Analyses a statement once into the tokens, clauses, terms and quantities that every comparison uses."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import accumulate

from riverbank.judge.words.clause import Clause, Frame, NameMention
from riverbank.judge.words.terms import (
    LONGEST,
    PLAIN,
    Terms,
    term_of,
    terms_in,
    terms_of_label,
    terms_of_words,
    tokens_with_code,
)
from riverbank.model.document import Span
from riverbank.model.numerals import Notation
from riverbank.model.statements import CELL_BREAK, Form, Scope, ScopedText
from riverbank.model.status import Modality
from riverbank.text.clauses import MainClause, is_instruction, main_clauses, verb_index
from riverbank.text.lemmas import is_past
from riverbank.text.modality import Force, force_of, force_of_label
from riverbank.text.proper_names import join_names
from riverbank.text.quantities import with_untyped
from riverbank.text.quantity import Dimension, Quantity
from riverbank.text.tokens import Kind, Token, phrase_at
from riverbank.text.words import comparison, grammar, stance, units
from riverbank.text.words.verbs import COMMON

_LABEL = re.compile(r"((?:[^\s:.]+ ){0,6}?[^\s:]+): (?=\S)")
_BEFORE_A_VERB = grammar.AUXILIARIES.union(
    grammar.ADVERBS, stance.DUTY_WORDS, stance.DUTY_VERBS, ("not", "never", "no", "to")
)
_BEFORE_A_SUBJECT = grammar.ADVERBS | grammar.COORDINATORS | {",", "however", "so"}
_ENDS_A_PHRASE = grammar.PREPOSITIONS | grammar.RELATIVES | grammar.SUBJECT_PRONOUNS | {"that"}
_SETTING = terms_of_words(comparison.SETTING)
_BY_DEFAULT = re.compile(rf"unless (?:\w+ ){{0,3}}?(?:{'|'.join(sorted(comparison.SETTING))})\b", re.IGNORECASE)
_BEFORE_A_NAME = grammar.DETERMINERS | {"#"}
_SUPPOSING = comparison.SUPPOSING - {"would"}
_EXCEPTING = grammar.NEGATIONS | {"other", "except", "unless", "until"}


class Analysis:
    def __init__(self, words: ScopedText) -> None:
        self.words, self.text = words, words.text
        # Two statements are under one scope however their pages write numbers.
        is_usual = words.scope.notation is Notation.POINT
        self.scope = words.scope if is_usual else words.scope._replace(notation=Notation.POINT)
        self._near: dict[Clause, frozenset[str]] = {}
        # What each finder in frames.py has found. A cache there would keep every analysis alive.
        self.frames: dict[object, dict[int, Frame]] = {}

    @cached_property
    def tokens(self) -> list[Token]:
        tokens = tokens_with_code(self.text[:LONGEST])
        is_all_an_aside = len(tokens) == 1 and tokens[0].kind is Kind.ASIDE
        tokens = list(tokens[0].inner) if is_all_an_aside else tokens
        is_a_note = [token.word for token in tokens[:2]] == ["note", "that"] and len(tokens) > 2
        return join_names(tokens[2:] if is_a_note else tokens, self.text)

    @cached_property
    def quantities(self) -> list[Quantity]:
        return with_untyped(self.text, self.words.scope.notation) if len(self.text) <= LONGEST else []

    @cached_property
    def main_clauses(self) -> list[tuple[MainClause, Force]]:
        return [(one, force_of(one.tokens, one.verb)) for one in main_clauses(self.tokens) if one.tokens]

    @cached_property
    def clauses(self) -> list[Clause]:
        if self.words.form is Form.ROW:
            return list(self._cells())
        if not self.tokens or len(self.text) > LONGEST:
            return []
        label = _LABEL.match(self.text)
        if label:
            key = [token for token in self.tokens if token.end <= label.end(1)]
            value = [token for token in self.tokens if token.start >= label.end() and token.kind is not Kind.ASIDE]
            if (
                key
                and value
                and verb_index(key) == len(key)
                and verb_index(value) in (len(value), 0)
                and len(value) < 8
            ):
                return [self._labelled(terms_in(key), {token.word for token in key}, value)]
        return [
            self._clause(one, force)
            for one, force in self.main_clauses
            if not phrase_at(one.tokens, 0, stance.LIMITING)
        ]

    @cached_property
    def own_terms(self) -> frozenset[str]:
        return frozenset(terms_in(self.tokens)).union(*(clause.terms for clause in self.clauses))

    @property
    def identifiers(self) -> set[str]:
        return {term for term in self.own_terms if "_" in term}

    @cached_property
    def scope_terms(self) -> frozenset[str]:
        return scope_terms(self.scope)

    @cached_property
    def all_terms(self) -> frozenset[str]:
        """The statement's and its scope's terms, plus the parts of identifiers and the initials of multi-word names."""
        terms = self.own_terms | self.scope_terms
        parts = (part for term in terms if "_" in term for part in term.split("_"))
        names = (token.text.split() for token in self.tokens if token.kind is Kind.NAME and " " in token.text)
        initials = ("".join(word[0] for word in name).lower() for name in names)
        return terms.union(parts, map(term_of, initials))

    @cached_property
    def _cell_tokens(self) -> list[list[Token]]:
        cells = self.text.split(CELL_BREAK) if self.words.form is Form.ROW else []
        starts = accumulate((len(cell) + len(CELL_BREAK) for cell in cells), initial=0)
        return [
            [one for one in self.tokens if start <= one.start < start + len(cell) and one.kind is not Kind.ASIDE]
            for start, cell in zip(starts, cells, strict=False)
        ]

    @cached_property
    def _key_cell(self) -> int:
        """The index of the cell that names the row's subject: the first that is more than a quantity, or else 0."""
        named = (at for at, cell in enumerate(self._cell_tokens) if terms_in(self._outside_quantities(cell)))
        return next(named, 0)

    @cached_property
    def row_key(self) -> frozenset[str]:
        return frozenset(terms_in(self._cell_tokens[self._key_cell]) if self._cell_tokens else ())

    @property
    def is_definite(self) -> bool:
        """Whether its subject is "the" something, which its context may have to identify."""
        return self.text.startswith("The ")

    @cached_property
    def points_on(self) -> bool:
        """Whether the statement refers ahead to a list, or to another page, for its content."""
        return "the following" in self.text or ", see " in self.text

    @cached_property
    def is_over(self) -> bool:
        """Whether the statement is about a time that has ended."""
        dated = (
            self.text[: one.start].lower().split()[-1:] for one in self.quantities if one.dimension is Dimension.DATE
        )
        if any(before in (["until"], ["before"]) for before in dated) or " used to be " in self.text:
            return True
        if comparison.OF_THE_PAST.isdisjoint([token.word for token in self.tokens]):
            return False
        return all(clause.force.binding is Modality.IS for clause in self.clauses)

    @cached_property
    def is_hypothetical(self) -> bool:
        return not _SUPPOSING.isdisjoint(token.word for token in self.tokens[:4])

    @property
    def is_an_example(self) -> bool:
        labels = " ".join((*self.scope.headings, *self.scope.lead_ins)).lower()
        return self.is_hypothetical or not comparison.EXAMPLES.isdisjoint(re.findall(r"\w+", labels))

    @cached_property
    def is_elsewhen(self) -> bool:
        """Whether the statement is about the past or a hypothetical case."""
        return _is_elsewhen(self.scope) or self.is_hypothetical or self.is_over

    def about(self, clause: Clause) -> Terms:
        """The clause's topic terms: its own, plus those of the nearest lead-in, heading or title if it needs them."""
        terms = dict(clause.terms)
        if clause.leans:
            scope = self.scope
            terms |= terms_of_label(next(reversed((scope.title, *scope.headings, *scope.lead_ins))))
        return terms

    def near(self, clause: Clause) -> frozenset[str]:
        """The terms that another statement can match, in the clause or in its context."""
        if clause not in self._near:
            others = (one.terms.keys() - clause.terms.keys() for one in self.clauses[1:] if one is not clause)
            self._near[clause] = (
                self.all_terms.difference(*others) | clause.remarks | clause.conditions.keys() | self.scope_terms
            )
        return self._near[clause]

    def quantity_at(self, token: Token) -> Quantity | None:
        """The first quantity that the token overlaps."""
        for quantity in self.quantities:
            if quantity.start < token.end and token.start < quantity.end:
                return quantity
        return None

    def _outside_quantities(self, tokens: Sequence[Token]) -> Sequence[Token]:
        """The tokens that are not part of a quantity. For "Python 3.12", it keeps "Python"."""
        if not self.quantities:
            return tokens
        outside = []
        for token in tokens:
            inside = self.quantity_at(token)
            if inside is None:
                outside.append(token)
            elif token.start < inside.start and token.kind is Kind.NAME and not token.delimited:
                outside.append(replace(token, text=token.text[: inside.start - token.start].strip()))
        return outside

    def _clause(self, clause: MainClause, force: Force) -> Clause:
        tokens, verb = clause.tokens, clause.verb
        terms, conditions = terms_in(self._outside_quantities(tokens)), terms_in(clause.conditions)
        if clause.conditions and _BY_DEFAULT.match(" ".join(token.text for token in clause.conditions[:5])):
            terms, conditions = terms | conditions | {term_of("default"): PLAIN}, {}
            terms = {term: weight for term, weight in terms.items() if term not in _SETTING}
        words = frozenset([token.word for token in tokens])
        if any(cue.word == "disabled" for cue in force.cues):
            terms[term_of("enabled")] = terms.pop(term_of("disabled"), PLAIN)
        subject = terms_in(self._outside_quantities(tokens[:verb])) if verb < len(tokens) else {}
        instructs = is_instruction(tokens)
        has_no_subject = verb == len(tokens) or instructs
        if self.words.form is Form.ITEM and has_no_subject and force.modality is Modality.IS and not force.denied:
            label = self.scope.lead_ins[-1:] or self.scope.headings[-1:]
            force = force_of_label(label[0], is_heading=not self.scope.lead_ins)._replace(cues=()) if label else force
        opening = next((token.word for token in tokens if token.word not in _BEFORE_A_SUBJECT), "")
        is_a_dummy = opening == "it" and force.modality is not Modality.IS and "to" in words  # "It is fine to…"
        points_back = opening in comparison.ANAPHORS and not is_a_dummy
        verbs = _verbs(tokens, verb)
        asides = [
            token for token in self.tokens if token.inner and any(0 <= token.start - one.end <= 1 for one in tokens)
        ]
        quantities = [
            one
            for one in self.quantities
            if any(token.start < one.end and one.start < token.end for token in (*tokens, *asides))
        ]
        return Clause(
            span=Span(tokens[0].start, tokens[-1].end),
            terms=terms,
            subject=_head(tokens[:verb], subject),
            conditions=conditions,
            force=force,
            quantities=tuple(_as_meant(one, words, force) for one in quantities),
            names=tuple(self._names(tokens, verb)),
            tokens=tokens,
            verbs=verbs,
            remarks=frozenset(terms_in(clause.remarks)),
            is_vague=not subject and (points_back or not terms_in(tokens[verb + len(verbs) :])) and not is_a_dummy,
            unless=opening == "without" or any(token.word in _EXCEPTING for token in clause.conditions),
            is_instruction=instructs,
            words=words | {token.word for token in clause.conditions[:1]},
            leans=points_back or verb == len(tokens) or sum(terms.values()) < 1.7 * PLAIN,
            is_past=_is_past(verbs, next((one.word for one in reversed(tokens[:verb])), "")),
        )

    def _names(self, tokens: Sequence[Token], verb: int) -> Iterator[NameMention]:
        for at, token in enumerate(tokens):
            is_a_channel = self.text[token.start - 1 : token.start] == "#"
            if not (token.kind is Kind.NAME or is_a_channel) or _is_in(token, self.quantities):
                continue
            is_first = not token.start and token.text.isalpha() and token.text[1:].islower()
            is_a_modifier = at + 1 < verb and tokens[at + 1].word.isalpha() and bool(terms_in(tokens[at + 1 : at + 2]))
            if is_first and (is_a_modifier or token.text.lower().endswith(comparison.COMMON_ENDINGS)):
                continue
            before = [one.word for one in tokens[max(at - 3, 0) : at] if one.word not in _BEFORE_A_NAME]
            slot = before[-1] if before and before[-1] in grammar.PREPOSITIONS else "subject" if at < verb else "object"
            if at and tokens[at - 1].word in ("is", "are"):
                slot = "value"
            slot = "owner" if tokens[at + 1 : at + 2] and tokens[at + 1].word == "'s" else slot
            pairs = (tokens[max(at - 2, 0) : at][::-1], tokens[at + 1 : at + 3])
            is_listed = slot == "owner" or any(
                len(pair) == 2 and pair[0].word in ("and", "or", "/", ",") and pair[1].kind is Kind.NAME
                for pair in pairs
            )
            if terms := frozenset(terms_in([token])):
                yield NameMention(Span(token.start, token.end), terms, slot, is_listed)

    def _labelled(self, key: Terms, words: set[str], value: list[Token]) -> Clause:
        key = {term: weight for term, weight in key.items() if term != term_of("description")}
        span = Span(value[0].start, value[-1].end)
        force = force_of(value, len(value)) if len(value) < 3 else Force(Modality.IS, False)
        quantities = [one for one in self.quantities if span.start <= one.end and one.start < span.end]
        is_a_name = not quantities and all(
            token.kind in (Kind.NAME, Kind.OPAQUE) or token.word in (".", "team", "the") or _opens_a_name(token, value)
            for token in value
        )
        names = [NameMention(span, frozenset(terms_in(value)), "value", False)] if is_a_name and terms_in(value) else []
        answers = ("yes", "no") if words.isdisjoint(stance.DUTY_WORDS) else ("yes", "no", "true", "false")
        is_yes_or_no = len(value) == 1 and value[0].word in answers
        is_a_flag = is_yes_or_no and value[0].word in ("true", "false")
        return Clause(
            span=span,
            terms=key if is_a_flag else key | terms_in(self._outside_quantities(value)),
            subject=key,
            conditions={},
            force=force,
            quantities=tuple(_as_meant(one, frozenset(words), force) for one in quantities),
            names=tuple(names),
            words=frozenset(words),
            leans=sum(key.values()) < 2 * PLAIN,
            is_past=False,
            is_labelled=True,
            is_yes_or_no=is_yes_or_no,
        )

    def _cells(self) -> Iterator[Clause]:
        """Yields one clause for each value cell in a row, with the key cell as its subject. A dash says nothing."""
        if len(self.text) > LONGEST:
            return
        headers, named = dict(enumerate(self.scope.columns.split(CELL_BREAK))), self._cell_tokens[self._key_cell]
        is_keyed = any(map(str.isalpha, "".join(one.text for one in named)))
        for at, value in enumerate(self._cell_tokens if is_keyed else ()):
            if at != self._key_cell and any(char.isalnum() for token in value for char in token.text):
                header = headers.get(at, "")
                yield self._labelled(terms_of_label(header) | terms_in(named), set(header.lower().split()), value)


def _opens_a_name(token: Token, value: Sequence[Token]) -> bool:
    """Whether the token starts a name. After a colon, `join_names` misses "Chief" in "Chief Technology Officer"."""
    return token is value[0] and token.text.istitle() and any(one.kind is Kind.NAME for one in value[1:2])


def _is_in(token: Token, quantities: Iterable[Quantity]) -> bool:
    return any(one.start <= token.start < one.end for one in quantities)


def _head(tokens: Sequence[Token], terms: Terms) -> Terms:
    """The terms of a subject's head, which is the last word of its first phrase."""
    phrase: list[Token] = []
    for token in tokens:
        if token.word == ",":
            phrase = []
        elif phrase and token.word in _ENDS_A_PHRASE:
            break
        elif token.word not in grammar.FUNCTION_WORDS and token.kind is not Kind.MARK:
            phrase.append(token)
    return {term: weight for term, weight in terms_in(phrase[-1:]).items() if term in terms}


def _verbs(tokens: Sequence[Token], first: int) -> Sequence[Token]:
    """The verb with its auxiliaries, as in "must not be logged" and "is allowed to share"."""
    end = first
    while end < len(tokens) and (tokens[end].word in _BEFORE_A_VERB or tokens[end].word.endswith("ly")):
        end += 1
    is_a_word = end < len(tokens) and tokens[end].kind is Kind.WORD and tokens[end].word not in grammar.FUNCTION_WORDS
    return tokens[first : end + is_a_word]


def _is_past(verbs: Sequence[Token], opening: str) -> bool:
    """Whether the verbs are past or hypothetical. "You have done" is past, but "the company has chosen" still holds."""
    words = [token.word for token in verbs]
    if not words or words[0] in COMMON:
        return False
    is_perfect = words[0] in grammar.HAVE and is_past(words[-1]) and "to" not in words and opening in ("you", "i")
    return words[0] in grammar.PAST_AUXILIARIES or words[0] == "would" or is_past(words[0]) or is_perfect


def _as_meant(quantity: Quantity, words: frozenset[str], force: Force) -> Quantity:
    """Infers a bound from the clause: "must not exceed 5" and "the limit is 5" are upper bounds."""
    if quantity.is_strict and force.denied:
        return replace(quantity, bound="max" if quantity.bound == "min" else "min", is_strict=False)
    is_lower, is_upper = (not words.isdisjoint(limits) for limits in (units.LOWER_LIMITS, units.UPPER_LIMITS))
    if quantity.bound == "exact" and not quantity.upper and is_lower != is_upper:
        return replace(quantity, bound="min" if is_lower else "max")
    return quantity


@lru_cache(maxsize=20_000)
def scope_terms(scope: Scope) -> frozenset[str]:
    return frozenset().union(*map(terms_of_label, (scope.title, *scope.headings, *scope.lead_ins, scope.columns)))


@lru_cache(maxsize=20_000)
def _is_elsewhen(scope: Scope) -> bool:
    labels = " ".join((scope.title, *scope.headings, *scope.lead_ins)).lower()
    is_dated = any(
        re.search(r"\b(?:19|20)\d\d-\d\d-\d\d\b|^v?\d+\.\d+\.\d+\b", one) for one in (scope.title, *scope.headings)
    )
    has_a_word = not comparison.ELSEWHEN.isdisjoint(re.findall(r"[^\W_]+", labels))
    return is_dated or has_a_word or any(phrase in labels for phrase in comparison.ELSEWHEN_PHRASES)


analyse = lru_cache(maxsize=20_000)(Analysis)
