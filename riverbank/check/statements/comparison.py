"""Compares a claim with a statement word by word: what they share, and where they differ."""

from collections.abc import Callable, Iterator, Set
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import product

from riverbank.compare.analysis import Analysis, analyse
from riverbank.compare.clause import Clause
from riverbank.compare.differences import cue_of, opposition
from riverbank.compare.quantities import agree, are_comparable
from riverbank.compare.roles import is_reversed
from riverbank.compare.scopes import are_contrasted
from riverbank.compare.terms import terms_of_label
from riverbank.model.statements import CELL_BREAK, Form, Scope, ScopedText
from riverbank.model.status import Modality
from riverbank.retrieve.question import Question
from riverbank.retrieve.statements.names import Names
from riverbank.retrieve.statements.overlap import Features, Mask, Overlap, scope_text
from riverbank.retrieve.statements.pieces import Piece
from riverbank.text.negation import has_negation, negates_otherwise
from riverbank.text.quantities import Quantity, find_quantities
from riverbank.text.stems import STOP_WORDS, plain_words, stems, words
from riverbank.text.words import stance
from riverbank.text.words.grammar import word_set

# A claim with one of these says more than a statement without any.
_ABSOLUTE = word_set("only solely exclusively always all every each any entire whole most")
# These are function words, but a claim that swaps one for another says something else.
_ORDERING = word_set("before after until without except above below over under")
_EXCEPTING = word_set("except excluding unless without whether instead")
_LONGEST_SCOPE, _NEAR, _ALIGNED = 160, 0.5, 0.75


class Comparison:
    """`telling` has the statement, and those beside it with more of the claim's words. `window` adds their context."""

    def __init__(self, claim: Question, overlap: Overlap, names: Names, piece: Piece) -> None:
        self.piece, self._claim, self._overlap, self._names = piece, claim, overlap, names
        self._ours, self._theirs = analyse(ScopedText(claim.text, Scope(), Form.SENTENCE)), piece.reading
        lacking = overlap.strong & ~overlap.in_place(piece).loose
        context = [*filter(None, [piece.antecedent]), *list(piece.introduced())[:6]]
        near = dict.fromkeys(filter(None, (piece.before, piece.after, *context)))
        self.telling = [piece, *(one for one in near if overlap.match(one.text).exact & lacking)]
        self.window = sorted({*self.telling, *context}, key=lambda one: one.place)
        self._said = " ".join((scope_text(piece), *(one.text for one in self.window)))

    @property
    def premise(self) -> str:
        """The window as an entailment model reads it."""
        scope = scope_text(self.piece).removesuffix(self.piece.scope.columns)[-_LONGEST_SCOPE:].replace(" > ", ": ")
        return f"{scope.rstrip(': ')}: " * bool(scope) + " ".join(map(_in_words, self.window))

    @cached_property
    def _clauses(self) -> tuple[Clause, Clause] | None:
        """The two clauses that have the most in common."""
        pairs = [(ours, theirs) for ours in self._ours.clauses for theirs in self._theirs.clauses]
        return max(pairs, key=lambda pair: len(pair[0].terms.keys() & pair[1].terms.keys()), default=None)

    @cached_property
    def _unstated(self) -> list[Quantity]:
        """The claim's quantities that the window doesn't give."""
        given = find_quantities(self._said[-3000:])
        return [one for one in self._ours.quantities if not any(_is_same(one, other) for other in given)]

    @cached_property
    def _other_value(self) -> tuple[Quantity, Quantity] | None:
        found = other_value(self._ours, self._theirs)
        return found if found and (found[0] in self._unstated or len(self.telling) == 1) else None

    @cached_property
    def _is_denied(self) -> bool:
        return self._clauses is not None and opposition(*(one.force for one in self._clauses)) is not None

    @cached_property
    def _is_stronger(self) -> bool:
        """Whether the claim makes a duty of what is only allowed or advised."""
        ours, theirs = (one.force for one in self._clauses) if self._clauses else (None, None)
        if not (ours and theirs) or ours.denied or theirs.denied:
            return False
        return ours.modality is Modality.MUST and theirs.binding in (Modality.MAY, Modality.SHOULD)

    @cached_property
    def _negates_otherwise(self) -> bool:
        ours, theirs = self._claim.text, self._theirs.text
        if self._clauses:
            if self._clauses[0].force.denied != self._clauses[1].force.denied:
                return True
            if self._clauses[0].force.denied:
                return False
            theirs = theirs[slice(*self._clauses[1].span)]
        return _is_negative(ours) != _is_negative(theirs)

    @cached_property
    def _is_contrasted(self) -> bool:
        ours, theirs, rest = (terms_of_label(one).keys() for one in (self._claim.text, self._theirs.text, self._said))
        return are_contrasted(ours, theirs, ours, rest)

    @cached_property
    def _is_modified_otherwise(self) -> bool:
        """Whether the claim has "the worker process" where the statement has "the master process"."""
        ours, theirs = (one.modifiers for one in self._clauses) if self._clauses else ({}, {})
        return any(
            ours[head] and ours[head].isdisjoint(theirs[head]) and not theirs[head] <= self._ours.all_terms
            for head in ours.keys() & theirs.keys()
        )

    @cached_property
    def _wanted(self) -> Mask:
        """The claim's words that say something, besides those of its quantities and a name that is everywhere."""
        text = self._claim.text
        values = self._overlap.mask_of(stems(" ".join(text[one.start : one.end] for one in self._ours.quantities)))
        return self._overlap.strong & ~values & ~self._names.everywhere

    @cached_property
    def _lacking(self) -> Mask:
        return self._wanted & ~self._overlap.with_synonyms(self._said)

    @cached_property
    def _is_absolute(self) -> bool:
        return not _ABSOLUTE.isdisjoint(plain_words(self._claim.text)) and _ABSOLUTE.isdisjoint(plain_words(self._said))

    @cached_property
    def _drops_a_condition(self) -> bool:
        conditions = self._clauses[1].conditions.keys() if self._clauses else set()
        return 2 * len(conditions & self._ours.all_terms) < len(conditions)

    @cached_property
    def _limits_otherwise(self) -> bool:
        """Whether only one of the two makes an exception, or the claim sets an order that the statement doesn't."""
        ours, theirs, around = (set(plain_words(one)) for one in (self._claim.text, self._theirs.text, self._said))
        is_exclusive = "only" in ours and around.isdisjoint(_EXCEPTING | {"only", "solely", "exclusively"})
        return (
            is_exclusive
            or bool(ours & _ORDERING - around)
            or ours.isdisjoint(_EXCEPTING) != theirs.isdisjoint(_EXCEPTING)
        )

    @cached_property
    def _is_rearranged(self) -> bool:
        """Whether two things change places about a third, as in "A before B", or a value is tied to other words."""
        theirs = list(stems(self._theirs.text))
        ours = [one for one in stems(self._claim.text) if one in theirs]
        dimensions = [one.dimension for one in self._theirs.quantities]
        if any(dimensions.count(one.dimension) > 1 for one in self._ours.quantities):
            rest = iter(theirs)
            return not all(one in rest for one in ours)
        if self._clauses and self._clauses[0].is_passive != self._clauses[1].is_passive:
            return False
        places = [theirs.index(one) for one in dict.fromkeys(ours) if theirs.count(one) == 1]
        return any(max(places[:at]) > places[at] > min(places[at + 1 :]) for at in range(1, len(places) - 1))

    @cached_property
    def _alignment(self) -> tuple[float, float]:
        """The shares of each clause's terms that the other has, the claim's first. A scope counts for the statement."""
        if not self._clauses:
            return 0, 0
        (ours, theirs), scope = self._clauses, terms_of_label(scope_text(self.piece)).keys()
        return _share(ours, theirs.terms.keys() | scope), _share(theirs, self._ours.all_terms)

    @cached_property
    def _lacks_a_name(self) -> bool:
        return all(self._names.missing_from(one) for one in self.window) and bool(
            self._names.missing_from(self.piece) & ~self._overlap.match(self._said).exact
            or self._names.lacks_a_symbol(self._said)
        )

    @cached_property
    def may_support(self) -> bool:
        """False where the words alone show that the claim goes beyond the statement, whatever a model makes of it."""
        text = self._claim.text
        figures = {
            word for one in self._unstated for word in plain_words(text[one.start : one.end]) if word.isdecimal()
        }
        has_more = figures.difference(plain_words(self._said)) or self._lacks_a_name
        return not (has_more or self._other_value or is_reversed(text, self._theirs))

    @cached_property
    def _is_otherwise_the_same(self) -> bool:
        """Whether the claim only repeats the statement or a part of it, leaving aside values and negations."""
        overlap = self._overlap
        if self._lacking or self._lacks_a_name or overlap.strong.bit_count() + len(self._ours.quantities) < 2:
            return False
        # Words gathered from two sentences may say what neither does.
        own = (self.piece, *filter(None, [self.piece.antecedent]), *self.piece.introduced())
        return not (
            len(self.telling) > 2
            or not set(self.telling) <= set(own)
            or (overlap.needed & ~overlap.with_synonyms(self._said) & ~self._names.everywhere).bit_count() > 2
            or (self._wanted & ~overlap.match(self._said).exact).bit_count() > 1
            or self._is_absolute
            or self._limits_otherwise
            or self._is_contrasted
            or self._drops_a_condition
            or self._is_rearranged
            or self._is_modified_otherwise
        )

    @cached_property
    def restates(self) -> bool:
        if not self._is_otherwise_the_same or self._unstated or self._negates_otherwise or self._is_stronger:
            return False
        return self.may_support and not negates_otherwise(self._claim.text, " ".join(one.text for one in self.telling))

    @cached_property
    def rebuts(self) -> bool:
        """Whether the claim is the statement with one value changed, or with its sense reversed."""
        if (
            not self._is_otherwise_the_same
            or self._alignment[0] < _ALIGNED
            or is_reversed(self._claim.text, self._theirs)
        ):
            return False
        if self._other_value:
            return not self._negates_otherwise and not _is_negative(self._claim.text)
        is_opposite = self._is_denied and has_negation(self._claim.text) != has_negation(self._theirs.text)
        return is_opposite and not self._unstated and self._denial_aligned >= _ALIGNED

    @cached_property
    def _denial_aligned(self) -> float:
        """A denial rules out only what has all of its terms: "not on Fridays" says nothing about Mondays."""
        return self._is_denied * self._alignment[bool(self._clauses and self._clauses[1].force.denied)]

    @cached_property
    def is_about_another(self) -> bool:
        """Whether the claim has a name that the statement lacks, which is its subject or is not all that differs."""
        subjects = (name for clause in self._ours.clauses for name in clause.names if name.slot == "subject")
        said = terms_of_label(self._said).keys()
        is_another = any(not one.terms <= said for one in subjects) and not self._swaps_a_name
        return self._lacks_a_name and bool(is_another or self._other_value or self._is_denied)

    @cached_property
    def may_contradict(self) -> bool:
        """Whether the words show a difference that could be a contradiction."""
        is_denied = self._is_denied and (self._negates_otherwise or self._is_stronger)
        return bool(self._other_value or is_denied or self._is_stronger or self._swaps_a_name) and self.covered > _NEAR

    @cached_property
    def _swaps_a_name(self) -> bool:
        if not self._clauses:
            return False
        ours, theirs = self._clauses
        said = terms_of_label(self._said).keys()
        return any(
            one.slot == other.slot and not other.is_listed and (one.slot != "subject" or theirs.is_exclusive)
            for one in ours.names
            for other in theirs.names
            if not (one.terms <= said or other.terms <= self._ours.all_terms)
        )

    @property
    def covered(self) -> float:
        """The share of the claim's weight that the window has."""
        return 1 - self._overlap.share(self._lacking)

    def features(self) -> Features:
        own, covered = self.piece.features, self.covered
        differences = {
            "other value": self._other_value is not None,
            "denied": self._is_denied,
            "negates otherwise": self._negates_otherwise,
            "stronger": self._is_stronger,
            "swaps a name": self._swaps_a_name,
            "contrasted": self._is_contrasted,
        }
        return {
            **{name: own[name] for name in ("own", "pairs", "reranker", "cosine") if name in own},
            **differences,
            "covered": covered,
            "covered, and differs": covered * any(differences.values()),
            "lacking": min(4, self._lacking.bit_count()),
            "unstated value": bool(self._unstated),
            "lacks a name": self._lacks_a_name,
            "absolute": self._is_absolute,
            "drops a condition": self._drops_a_condition,
            "restates": self.restates,
            "modified otherwise": self._is_modified_otherwise,
            "rearranged": self._is_rearranged,
            "limits otherwise": self._limits_otherwise,
            "claim aligned": self._alignment[0],
            "statement aligned": self._alignment[1],
            "denial aligned": self._denial_aligned,
            "rebuts": self.rebuts,
            "value aligned": bool(self._other_value) * self._alignment[0],
        }

    @property
    def differs(self) -> list[str]:
        """The words that differ: the claim's, and then the statement's. Empty if there are none."""
        ours, theirs = self._claim.text, self._theirs.text
        if self._other_value:
            return [text[one.start : one.end] for text, one in zip((ours, theirs), self._other_value, strict=True)]
        if self._clauses and (self._is_denied or self._is_stronger):
            return [text[slice(*cue_of(one))] for text, one in zip((ours, theirs), self._clauses, strict=True)]
        said = set(stems(self._said))
        runs = [] if self.restates else list(replacements(ours, theirs, lambda one: one not in said))
        return [" … ".join(filter(None, side)) for side in zip(*runs, strict=True)]


def other_value(claim: Analysis, statement: Analysis) -> tuple[Quantity, Quantity] | None:
    """A quantity of the claim's that the statement doesn't give, and one of the statement's that rules it out."""
    ours, theirs = (
        [one for one in own.quantities if not any(_is_same(one, other) for other in rival.quantities)]
        for own, rival in ((claim, statement), (statement, claim))
    )
    return next((pair for pair in product(ours, theirs) if are_comparable(*pair) and not agree(*pair)), None)


def _share(clause: Clause, others: Set[str]) -> float:
    return sum(weight for term, weight in clause.terms.items() if term in others) / (sum(clause.terms.values()) or 1)


def _is_same(one: Quantity, other: Quantity) -> bool:
    is_opposite = {one.bound, other.bound} == {"min", "max"}
    return not is_opposite and agree(replace(one, bound="exact"), replace(other, bound="exact"))


def _is_negative(text: str) -> bool:
    return has_negation(text) != any(one in stance.NEGATED_WORDS for one in plain_words(text))


def _in_words(piece: Piece) -> str:
    """A row has each cell after its header."""
    if piece.form is not Form.ROW or not piece.scope.columns:
        return piece.text
    cells = zip(piece.scope.columns.split(CELL_BREAK), piece.text.split(CELL_BREAK), strict=False)
    return ", ".join(f"{header}: {cell}" for header, cell in cells) + "."


def replacements(claim: str, statement: str, is_new: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    """Yields each run of the claim's words whose stems are new, with what the statement has in its place, if any."""
    ours, theirs = ([one for one in words(text) if one.plain not in STOP_WORDS] for text in (claim, statement))
    matcher = SequenceMatcher(None, [one.stem for one in ours], [one.stem for one in theirs], autojunk=False)
    for _, start, end, first, last in (one for one in matcher.get_opcodes() if one[0] in ("replace", "delete")):
        if new := [one for one in ours[start:end] if is_new(one.stem)]:
            yield (
                claim[new[0].start : new[-1].end],
                statement[theirs[first].start : theirs[last - 1].end] if last > first else "",
            )
