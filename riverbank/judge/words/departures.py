"""Finds the ways in which a sentence departs from a statement that it has most of the words of."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise, product

from riverbank.judge.words.analysis import Analysis, analyse
from riverbank.judge.words.clause import Clause
from riverbank.judge.words.differences import opposition
from riverbank.judge.words.quantities import agree, are_comparable
from riverbank.judge.words.roles import is_reversed
from riverbank.judge.words.scopes import are_contrasted
from riverbank.judge.words.terms import terms_in, terms_of_label
from riverbank.model.statements import CELL_BREAK, Form, Scope, ScopedText
from riverbank.model.status import Modality
from riverbank.text.negation import has_negation
from riverbank.text.quantities import Quantity
from riverbank.text.stems import plain_words, stem, stems
from riverbank.text.words import comparison, stance, units
from riverbank.text.words.nouns import PRIVATIVE


def as_sentence(text: str) -> Analysis:
    return analyse(ScopedText(text, Scope(), Form.SENTENCE))


def in_its_column(claim: str, row: ScopedText) -> ScopedText:
    """Blanks the cells with figures whose headers the claim fits less well than another's."""
    cells, headers = row.text.split(CELL_BREAK), row.scope.columns.split(CELL_BREAK)
    if row.form is not Form.ROW or len(cells) != len(headers):
        return row
    said = set(stems(claim))
    fits = {
        at: len(said.intersection(stems(headers[at])))
        for at in range(1, len(cells))
        if any(map(str.isdigit, cells[at]))
    }
    best = max(fits.values(), default=0)
    return row._replace(text=CELL_BREAK.join(one if fits.get(at, best) == best else "" for at, one in enumerate(cells)))


def is_same(one: Quantity, other: Quantity) -> bool:
    if {one.bound, other.bound} == {"min", "max"} or (one.unit == units.BUSINESS_DAY) != (
        other.unit == units.BUSINESS_DAY
    ):
        return False
    return agree(replace(one, bound="exact"), replace(other, bound="exact"))


def has_a_qualifier(statement: str, text: str) -> bool:
    """Whether the statement has "deputy CFO" or "future CFO" where the text has only "CFO"."""
    said = set(stems(text))
    return any(
        one in PRIVATIVE | comparison.RANKS and stem(one) not in said and stem(head) in said
        for one, head in pairwise(plain_words(statement))
    )


class Departures:
    """`around` is all the text that counts for the statement: its own, its scope's and its neighbours'."""

    def __init__(self, sentence: str, statement: ScopedText, around: str) -> None:
        self.ours, self.theirs = as_sentence(sentence), analyse(statement)
        self._our_words, self._their_words, self._around = map(plain_words, (sentence, statement.text, around))
        self._terms_around = terms_of_label(around).keys() | self.theirs.all_terms

    def unfaithful(self) -> Iterator[str]:
        """Says how the sentence goes beyond the statement. Even a paraphrase may do none of these."""
        if pair := self.other_value:
            said, given = (
                one.text[own.start : own.end] for one, own in zip((self.ours, self.theirs), pair, strict=True)
            )
            yield f"has “{said}” for “{given}”"
        if is_reversed(self.ours.text, self.theirs):
            yield "has who does what the other way round"
        if self._swaps_a_small_word or self._is_of_another_modality:
            yield "changes a word that matters"
        if self._drops_a_limit or has_a_qualifier(self.theirs.text, self.ours.text):
            yield "leaves out a limit that the source sets"
        if "only" in self._our_words and comparison.ONLY.isdisjoint(self._around):
            yield "adds “only”"

    @cached_property
    def clauses(self) -> tuple[Clause, Clause] | None:
        """The two clauses that have the most in common."""
        pairs = product(self.ours.clauses, self.theirs.clauses)
        return max(pairs, key=lambda pair: len(pair[0].terms.keys() & pair[1].terms.keys()), default=None)

    @cached_property
    def other_value(self) -> tuple[Quantity, Quantity] | None:
        """A quantity of the sentence's that the statement doesn't give, and the one that it gives instead."""
        ours, theirs = (
            [one for one in own.quantities if not any(is_same(one, other) for other in rival.quantities)]
            for own, rival in ((self.ours, self.theirs), (self.theirs, self.ours))
        )
        return next((pair for pair in product(ours, theirs) if _is_another(*pair)), None)

    @cached_property
    def is_denied(self) -> bool:
        return self.clauses is not None and opposition(*(one.force for one in self.clauses)) is not None

    @cached_property
    def is_stronger(self) -> bool:
        """Whether the sentence makes a duty of what is only allowed or advised."""
        ours, theirs = (one.force for one in self.clauses) if self.clauses else (None, None)
        if not (ours and theirs) or ours.denied or theirs.denied:
            return False
        return ours.modality is Modality.MUST and theirs.binding in (Modality.MAY, Modality.SHOULD)

    @cached_property
    def negates_otherwise(self) -> bool:
        theirs = self.theirs.text
        if self.clauses:
            if any(one.force.denied for one in self.clauses):
                return self.clauses[0].force.denied != self.clauses[1].force.denied
            theirs = theirs[slice(*self.clauses[1].span)]
        return is_negative(self.ours.text) != is_negative(theirs)

    @cached_property
    def is_contrasted(self) -> bool:
        ours = self.ours.own_terms
        return are_contrasted(ours, self.theirs.own_terms, ours, self._terms_around)

    @cached_property
    def is_modified_otherwise(self) -> bool:
        """Whether the sentence has "the worker process" where the statement has "the master process"."""
        ours, theirs = (one.modifiers for one in self.clauses) if self.clauses else ({}, {})
        return any(
            ours[head] and ours[head].isdisjoint(theirs[head]) and not theirs[head] <= self.ours.all_terms
            for head in ours.keys() & theirs.keys()
        )

    @cached_property
    def has_another_subject(self) -> bool:
        """Whether each names a subject of its own, and they agree in the rest."""
        if not self.clauses:
            return False
        ours, theirs = map(_subject_of, self.clauses)
        is_apart = (
            bool(ours and theirs) and ours.isdisjoint(self._terms_around) and theirs.isdisjoint(self.ours.all_terms)
        )
        return is_apart and self.clauses[0].terms.keys() - ours <= self._terms_around

    @cached_property
    def is_absolute(self) -> bool:
        return any(not one.isdisjoint(self._our_words) and one.isdisjoint(self._around) for one in comparison.ABSOLUTES)

    @cached_property
    def drops_a_condition(self) -> bool:
        conditions = self.clauses[1].conditions.keys() if self.clauses else set()
        return 2 * len(conditions & self.ours.all_terms) < len(conditions)

    @cached_property
    def limits_otherwise(self) -> bool:
        """Whether only one of the two makes an exception, or the sentence sets an order that the statement doesn't."""
        ours, theirs = (comparison.EXCEPTING.isdisjoint(one) for one in (self._our_words, self._their_words))
        return ours != theirs or bool(comparison.ORDERING.intersection(self._our_words).difference(self._around))

    @cached_property
    def is_rearranged(self) -> bool:
        """Whether two things change places about a third, as in "A before B", or a value is tied to other words."""
        theirs = list(stems(self.theirs.text))
        ours = [one for one in stems(self.ours.text) if one in theirs]
        dimensions = [one.dimension for one in self.theirs.quantities]
        if any(dimensions.count(one.dimension) > 1 for one in self.ours.quantities):
            rest = iter(theirs)
            return not all(one in rest for one in ours)
        if self.clauses and self.clauses[0].is_passive != self.clauses[1].is_passive:
            return False
        places = [theirs.index(one) for one in dict.fromkeys(ours) if theirs.count(one) == 1]
        return any(max(places[:at]) > places[at] > min(places[at + 1 :]) for at in range(1, len(places) - 1))

    @property
    def _swaps_a_small_word(self) -> bool:
        """Whether the same word comes before "in" in one and "out" in the other, say, or "before" and "after"."""
        ours, theirs = ({(stem(a), b) for a, b in pairwise(one)} for one in (self._our_words, self._their_words))
        return any(
            (word, other) in theirs for word, own in ours - theirs for other in comparison.OPPOSITES.get(own, ())
        )

    @property
    def _is_of_another_modality(self) -> bool:
        """ "Need not" is not "must not"."""
        forces = [one.force for one in self.clauses or ()]
        return all(one.denied for one in forces) and {one.modality for one in forces} == {Modality.MAY, Modality.MUST}

    @property
    def _drops_a_limit(self) -> bool:
        """Whether the sentence keeps the statement's words, less those that say to whom or when they apply."""
        if not self.clauses or not self.clauses[0].terms.keys() <= self._terms_around:
            return False
        ours, theirs = self.clauses
        said, subject = self.ours.all_terms, _subject_of(theirs)
        is_widened = bool(subject & _subject_of(ours)) and not subject <= said
        only = next((at for at, one in enumerate(theirs.tokens) if one.word == "only"), None)
        is_unlimited = (
            only is not None and "only" not in ours.words and not terms_in(theirs.tokens[only:]).keys() <= said
        )
        return is_widened or is_unlimited or (self.drops_a_condition and ours.conditions.keys() <= self._terms_around)


def is_negative(text: str) -> bool:
    return has_negation(text) != any(one in stance.NEGATED_WORDS for one in plain_words(text))


def _is_another(one: Quantity, other: Quantity) -> bool:
    """The same figure in another unit or at another rate is another value."""
    if one.dimension is other.dimension and one.value == other.value:
        return (
            one.unit != other.unit or bool(one.per and other.per and one.per != other.per) or one.bound != other.bound
        )
    return are_comparable(one, other) and not agree(one, other)


def _subject_of(clause: Clause) -> set[str]:
    """All the terms before the verb."""
    end = next((at for at, one in enumerate(clause.tokens) if one in clause.verbs), 0)
    return set(terms_in(clause.tokens[:end]))
