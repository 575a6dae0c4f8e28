"""Finds the ways in which a clause of a claim departs from a clause of a statement."""

from collections.abc import Set
from functools import cached_property
from itertools import pairwise

from riverbank.judge.interface import Premise
from riverbank.judge.words.analysis import Analysis, analyse
from riverbank.judge.words.clause import Clause
from riverbank.judge.words.clause_parts import (
    asserted_scope,
    conditional_lead_ins,
    content_of,
    denied_words,
    drops_a_choice,
    force_of,
    has_a_qualifier,
    is_warned_against,
    limiting_phrases,
    other_modals,
    own_text,
    prepositional_phrases,
    subject_of,
    without_values,
)
from riverbank.judge.words.quantities import gives
from riverbank.judge.words.roles import is_reversed
from riverbank.judge.words.scopes import are_contrasted
from riverbank.judge.words.terms import terms_in, terms_of_label
from riverbank.model.statements import Form
from riverbank.text.quantities import find_quantities
from riverbank.text.quantity import Quantity
from riverbank.text.stems import plain_words, stem, stems
from riverbank.text.words import comparison, grammar

# In words: a text too long to tie an ending to what it applies to.
_LONG = 40
_UNIVERSAL = grammar.word_set("all every always necessarily")


class Departures:
    """`ours` is a clause of the claim, and `theirs` one of the premise."""

    def __init__(self, claim: Analysis, ours: Clause, premise: Premise, theirs: Clause, implied: Set[str]) -> None:
        self.claim, self.ours, self.theirs, self._premise = claim, ours, theirs, premise
        self.statement, self._implied = analyse(premise.words), set(implied) - content_of(premise.in_place)
        self.our_force, self.their_force = force_of(ours, claim), force_of(theirs, self.statement)
        self._our_text = claim.text if len(claim.clauses) == 1 else own_text(claim, ours)
        self._their_text = own_text(self.statement, theirs)
        self._our_words, self._around = plain_words(claim.text), plain_words(premise.in_place)

    @cached_property
    def _without_values(self) -> str:
        return without_values(self._our_text, self.ours)

    @cached_property
    def said(self) -> Set[str]:
        """The words of our clause, besides its values and what gives its force."""
        return content_of(self._without_values) - self._implied

    @cached_property
    def lacking(self) -> Set[str]:
        """Those that their clause doesn't have, and that its scope or its antecedent can't supply."""
        text, _, form = self.statement.words
        others = [
            self.statement.text[slice(*other.span)] for other in self.statement.clauses if other is not self.theirs
        ]
        own = content_of(self._their_text).union(self.theirs.terms)
        if form is not Form.ROW:
            # A later clause may leave its subject to the first.
            subject = subject_of(self.statement.clauses[0]) if self.theirs.leans or not self.theirs.subject else set()
            own |= (content_of(text) - content_of(" ".join(others))) | subject
        # The antecedent only says what the statement is about.
        topic = subject_of(self.ours) if self.ours.verbs else self.said
        referent = content_of(self._premise.antecedent) & topic
        return self.said - own - referent - content_of(asserted_scope(self._premise))

    @cached_property
    def unstated(self) -> list[Quantity]:
        """Our values that neither their clause nor its surroundings give."""
        rivals = {value.dimension for value in self.theirs.quantities}
        elsewhere = {(value.start, value.end) for clause in self.statement.clauses for value in clause.quantities}
        labels = f"{self.statement.scope.text}. {self._premise.antecedent}"
        around = [value for value in self.statement.quantities if (value.start, value.end) not in elsewhere]
        in_labels = find_quantities(labels, self.statement.words.scope.notation)
        around += [value for value in in_labels if value.dimension not in rivals]
        given = [*self.theirs.quantities, *around]
        values = self.ours.quantities
        if len(self.claim.clauses) == 1:  # with those of its conditions
            starts = {value.start for value in values}
            values = (*values, *(value for value in self.claim.quantities if value.start not in starts))
        return [value for value in values if not any(gives(other, value) for other in given)]

    @property
    def has_the_force(self) -> bool:
        """Whether the two have one modality and one polarity."""
        ours, theirs = map(other_modals, (self.ours, self.theirs))
        in_remarks = grammar.MODALS.intersection(plain_words(self._without_values)) - {"will"} - set(self._around)
        return self.our_force[:2] == self.their_force[:2] and ours == theirs and not in_remarks

    @cached_property
    def goes_beyond(self) -> bool:
        """Whether our clause departs from theirs in a way that even a paraphrase may not."""
        return (
            is_reversed(self._our_text, self.statement)
            or self._moves_a_word
            or self._swaps_a_small_word
            or self._is_contrasted
            or self._drops_a_limit
            or drops_a_choice(self._premise, self.claim.text)
            or has_a_qualifier(self._their_text, self.claim.text)
            or self._drops_a_distant_limit
            or ("only" in self._our_words and comparison.ONLY.isdisjoint(self._around))
            or (is_warned_against(self._premise) and not self.their_force.denied)
            or (self.statement.is_over and not (self.claim.is_over or self.ours.is_past))
        )

    @cached_property
    def is_verbatim(self) -> bool:
        """Whether our clause is theirs or a part of it, leaving aside its values and its force."""
        return not self.lacking and self._keeps_the_sense

    @cached_property
    def _keeps_the_sense(self) -> bool:
        """Whether the words that the two share play the same parts."""
        ours, theirs, said = self.ours, self.theirs, content_of(self.claim.text)
        verb = "".join(token.text for token in theirs.verbs[-1:] if token not in theirs.force.cues)
        head = content_of(verb) if theirs.verbs else set(theirs.terms) - set(theirs.subject)
        if theirs.is_labelled:
            head = set() if theirs.is_yes_or_no else head
            head |= self.statement.row_key
        is_all_needed = self.their_force.denied or not (theirs.verbs or theirs.is_labelled)
        own = plain_words(self._without_values)
        is_absolute = any(
            not group.isdisjoint(own) and group.isdisjoint(self._around) for group in comparison.ABSOLUTES
        )
        return not (
            not (set(theirs.terms) if is_all_needed else head) <= said | self.claim.all_terms
            or (theirs.is_past and not ours.is_past and bool(ours.verbs))
            or is_absolute
            or self._drops_a_condition
            or self._denies_otherwise
            or self._is_rearranged
            or self._is_modified_otherwise
            or self.goes_beyond
        )

    @property
    def _is_contrasted(self) -> bool:
        ours, around = self.ours.terms.keys(), terms_of_label(self._premise.in_place).keys()
        return are_contrasted(ours, self.theirs.terms.keys(), self.claim.own_terms, around)

    @property
    def _is_modified_otherwise(self) -> bool:
        """Whether ours has "the worker process" where theirs has "the master process"."""
        ours, theirs = self.ours.modifiers, self.theirs.modifiers
        return any(
            ours[head] and ours[head].isdisjoint(theirs[head]) and not theirs[head] <= self.claim.all_terms
            for head in ours.keys() & theirs.keys()
        )

    @cached_property
    def _conditions(self) -> set[str]:
        """The terms of their clause's conditions, and of those in its lead-ins."""
        return set(self.theirs.conditions).union(*map(terms_of_label, conditional_lead_ins(self._premise)))

    @property
    def _drops_a_condition(self) -> bool:
        """An exception counts whichever side makes it."""
        ours, theirs = (
            comparison.EXCEPTING.intersection(plain_words(text)) for text in (self.claim.text, self.statement.text)
        )
        is_unlimited = not comparison.LIMITING.intersection(self.theirs.words) <= set(self._our_words)
        return not self._conditions <= self.claim.all_terms or ours != theirs or is_unlimited

    @property
    def _denies_otherwise(self) -> bool:
        """Whether a word that both have is denied in one alone, by a denial that is not the main verb's."""
        ours, theirs = denied_words(self.claim, self.ours), denied_words(self.statement, self.theirs)
        return bool((ours ^ theirs) & self.said & content_of(self.statement.text))

    @property
    def _is_rearranged(self) -> bool:
        """Whether two things change places about a third, as in "A before B", or a value is tied to other words."""
        theirs = list(stems(self._their_text))
        ours = [word for word in stems(self._our_text) if word in theirs]
        dimensions = [value.dimension for value in self.theirs.quantities]
        if any(dimensions.count(value.dimension) > 1 for value in self.ours.quantities):
            rest = iter(theirs)
            return not all(word in rest for word in ours)
        if self.ours.is_passive != self.theirs.is_passive:
            return False
        places = [theirs.index(word) for word in dict.fromkeys(ours) if theirs.count(word) == 1]
        return any(max(places[:at]) > places[at] > min(places[at + 1 :]) for at in range(1, len(places) - 1))

    @property
    def _swaps_a_small_word(self) -> bool:
        """Whether the same word comes before "in" in one and "out" in the other, say, or "before" and "after"."""
        ours, theirs = (
            {(stem(word), following) for word, following in pairwise(plain_words(text))}
            for text in (self.claim.text, self.statement.text)
        )
        return any(
            (word, other) in theirs for word, own in ours - theirs for other in comparison.OPPOSITES.get(own, ())
        )

    @property
    def _drops_a_limit(self) -> bool:
        """Whether ours keeps their words, less those that say to whom or when they apply."""
        if self.lacking:
            return False
        said, subject, tokens = self.claim.all_terms, subject_of(self.theirs), self.statement.tokens
        is_widened = bool(subject & subject_of(self.ours)) and not subject <= said
        only = next((at for at, token in enumerate(tokens) if token.word == "only"), None)
        is_unlimited = only is not None and "only" not in self._our_words and not terms_in(tokens[only:]).keys() <= said
        conditions = self.theirs.conditions.keys()
        return is_widened or is_unlimited or 2 * len(conditions & said) < len(conditions) or self._drops_a_phrase

    @property
    def _drops_a_phrase(self) -> bool:
        """What happened "on Friday" happened, but what is allowed "on Fridays" is not simply allowed."""
        if self.theirs.is_past or self.theirs.is_labelled:
            return False
        said, text = content_of(self.claim.text), self.statement.text
        given = [
            value
            for value in self.theirs.quantities
            if any(value.dimension is own.dimension for own in self.ours.quantities)
        ]
        for phrase in prepositional_phrases(self.theirs):
            start, end = phrase[0].start, phrase[-1].end
            own = content_of(text[phrase[0].end : end])
            if own and own.isdisjoint(said) and not any(value.start < end and start < value.end for value in given):
                return True
        is_partial = self.their_force.denied and not _UNIVERSAL.isdisjoint(self.theirs.words)
        return is_partial and _UNIVERSAL.isdisjoint(self._our_words)

    @property
    def _moves_a_word(self) -> bool:
        """Whether a near copy takes its subject or its condition from elsewhere, or swaps two prepositions' objects."""
        ours, theirs = self.ours, self.theirs
        if self.lacking:
            return False
        if not (self._conditions - theirs.terms.keys()).isdisjoint(ours.terms) and (ours.conditions or not ours.verbs):
            return True
        after_only = (
            [right for left, right in pairwise(plain_words(text)) if left == "only"]
            for text in (self.claim.text, self.statement.text)
        )
        if all(following := list(after_only)) and following[0] != following[1]:
            return True
        if not (ours.verbs and theirs.verbs):
            return False
        rest = theirs.terms.keys() - subject_of(theirs) - self.statement.scope_terms
        if (
            ours.is_passive == theirs.is_passive
            and subject_of(theirs)
            and subject_of(ours) <= rest
            and subject_of(ours)
        ):
            return True
        if ours.conditions and ours.conditions.keys().isdisjoint({*theirs.conditions, *self.statement.scope_terms}):
            return True
        our_objects, their_objects = (
            {phrase[0].word: set(terms_in(phrase)) for phrase in prepositional_phrases(clause)}
            for clause in (ours, theirs)
        )
        shared = our_objects.keys() & their_objects.keys()
        return any(
            our_objects[word]
            and our_objects[word].isdisjoint(their_objects[word])
            and any(our_objects[word] & own for own in their_objects.values())
            for word in shared
        )

    @property
    def _drops_a_distant_limit(self) -> bool:
        """Whether a long text has a word of denial or restriction more often than the other does."""
        texts = self.claim.text, self.statement.text
        return any(
            len(text.split()) > _LONG and limiting_phrases(text) - limiting_phrases(other)
            for text, other in (texts, texts[::-1])
        )
