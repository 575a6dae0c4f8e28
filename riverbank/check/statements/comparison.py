"""Compares a claim with a statement that was retrieved for it: what they share, and where they differ."""

from collections import Counter
from collections.abc import Callable, Iterator, Set
from difflib import SequenceMatcher
from functools import cached_property
from itertools import starmap

from riverbank.judge.words.clause import Clause
from riverbank.judge.words.departures import Departures, in_its_column, is_negative, is_same
from riverbank.judge.words.differences import cue_of
from riverbank.judge.words.roles import is_reversed
from riverbank.judge.words.terms import terms_of_label
from riverbank.model.statements import CELL_BREAK, Form
from riverbank.retrieve.question import Question
from riverbank.retrieve.statements.names import Names
from riverbank.retrieve.statements.overlap import Features, Mask, Overlap, scope_text
from riverbank.retrieve.statements.pieces import Piece
from riverbank.text.negation import AS_SEARCHED, has_negation, negates_otherwise
from riverbank.text.quantities import Quantity, find_quantities
from riverbank.text.stems import STOP_WORDS, plain_words, stems, words
from riverbank.text.words import comparison, stance

_LONGEST_SCOPE, _NEAR, _ALIGNED = 160, 0.5, 0.75
# In words. In a longer text, neither the clauses nor the entailment model tie an ending to what it applies to.
_LONG = 80
_LIMITING_WORDS = {*AS_SEARCHED, *stance.NEGATED_WORDS, *stance.CONTRASTS, *comparison.EXCEPTING, *comparison.ONLY}
_LIMITING = {*stance.LIMITING, *((word,) for word in _LIMITING_WORDS)}


class Comparison:
    """`telling` has the statement, and those beside it with more of the claim's words. `window` adds their context."""

    def __init__(self, claim: Question, overlap: Overlap, names: Names, piece: Piece) -> None:
        self.piece, self._claim, self._overlap, self._names = piece, claim, overlap, names
        lacking = overlap.strong & ~overlap.in_place(piece).loose
        context = _whole(piece.antecedent, *list(piece.introduced())[:6])
        near = dict.fromkeys(_whole(piece.before, piece.after, *context))
        self.telling = [piece, *(one for one in near if overlap.match(one.text).exact & lacking)]
        self.window = sorted({*self.telling, *context}, key=lambda one: one.place)
        statement = in_its_column(claim.text, piece.reading.words)
        self._said = " ".join(
            (scope_text(piece), *(statement.text if one is piece else one.text for one in self.window))
        )
        self._departures = Departures(claim.text, statement, self._said)
        self._ours, self._theirs = self._departures.ours, self._departures.theirs

    @property
    def premise(self) -> str:
        """The window as an entailment model reads it."""
        scope = scope_text(self.piece).removesuffix(self.piece.scope.columns)[-_LONGEST_SCOPE:].replace(" > ", ": ")
        return f"{scope.rstrip(': ')}: " * bool(scope) + " ".join(map(_in_words, self.window))

    @property
    def covered(self) -> float:
        """The share of the claim's weight that the window has."""
        return 1 - self._overlap.share(self._lacking)

    @property
    def matched(self) -> Mask:
        return self._wanted & self._overlap.match(self._said).exact

    @cached_property
    def may_support(self) -> bool:
        """False where the words alone show that the claim goes beyond the statement, whatever a model makes of it."""
        text = self._claim.text
        figures = {
            word for one in self._unstated for word in plain_words(text[one.start : one.end]) if word.isdecimal()
        }
        is_over = self._theirs.is_over and not (self._claim.is_of_the_past or self._ours.is_over)
        has_more = figures.difference(plain_words(self._said)) or self._lacks_a_name or is_over
        sides = ((text, self._said), *((piece.text, text) for piece in self.telling))
        is_limited = any(starmap(_has_more_limits, sides))
        return not (has_more or is_limited or any(self._departures.unfaithful()) or self._adds_exactness)

    @cached_property
    def may_contradict(self) -> bool:
        """Whether the words show a difference that could be a contradiction."""
        found = self._departures
        is_denied = found.is_denied and found.negates_otherwise
        return bool(found.other_value or is_denied or found.is_stronger or self._swaps_a_name) and self.covered > _NEAR

    @cached_property
    def is_about_another(self) -> bool:
        """Whether the claim is about something that the statement isn't, so that nothing can contradict it.

        It is if it has a name that the statement lacks, which is its subject or is not all that differs. So is a copy
        of the statement, values and all, with one word changed: staging for production.
        """
        found = self._departures
        subjects = (name for clause in self._ours.clauses for name in clause.names if name.slot == "subject")
        is_another = any(not one.terms <= terms_of_label(self._said).keys() for one in subjects)
        if self._lacks_a_name and ((is_another and not self._swaps_a_name) or found.other_value or found.is_denied):
            return True
        is_a_copy = self._lacking.bit_count() == 1 and bool(self._ours.quantities) and not self._unstated
        return is_a_copy and not (self.may_contradict or found.negates_otherwise)

    @cached_property
    def restates(self) -> bool:
        """Whether the claim only repeats the statement, or a part of it."""
        found = self._departures
        if not self._is_otherwise_the_same or self._unstated or found.negates_otherwise or found.is_stronger:
            return False
        told = " ".join((*self.piece.scope.lead_ins, *(one.text for one in self.telling)))
        return self.may_support and not negates_otherwise(self._claim.text, told)

    @property
    def restates_all(self) -> bool:
        return self.restates and set(stems(self.piece.text)) <= set(stems(self._claim.text))

    @cached_property
    def rebuts(self) -> bool:
        """Whether the claim is the statement with one value changed, or with its sense reversed."""
        found, text = self._departures, self._claim.text
        if not self._is_otherwise_the_same or self._alignment[0] < _ALIGNED or is_reversed(text, self._theirs):
            return False
        if found.other_value:
            return not (found.negates_otherwise or is_negative(text))
        told = " ".join((*self.piece.scope.lead_ins[-1:], self._theirs.text))
        is_opposite = found.is_denied and has_negation(text) != has_negation(told)
        return is_opposite and not self._unstated and self._denial_aligned >= _ALIGNED

    def features(self) -> Features:
        own, found = self.piece.features, self._departures
        differences = {
            "other value": found.other_value is not None,
            "denied": found.is_denied,
            "negates otherwise": found.negates_otherwise,
            "stronger": found.is_stronger,
            "swaps a name": self._swaps_a_name,
            "contrasted": found.is_contrasted,
        }
        return {
            **{name: own[name] for name in ("own", "pairs", "reranker", "cosine") if name in own},
            **differences,
            "covered": self.covered,
            "covered, and differs": self.covered * any(differences.values()),
            "lacking": min(4, self._lacking.bit_count()),
            "unstated value": bool(self._unstated),
            "lacks a name": self._lacks_a_name,
            "drops a condition": found.drops_a_condition,
            "restates": self.restates,
            "rebuts": self.rebuts,
            "claim aligned": self._alignment[0],
            "statement aligned": self._alignment[1],
            "denial aligned": self._denial_aligned,
            "value aligned": bool(found.other_value) * self._alignment[0],
        }

    @property
    def differs(self) -> list[str]:
        """The words that differ: the claim's, and then the statement's. Empty if there are none."""
        texts, found = (self._claim.text, self._theirs.text), self._departures
        if found.other_value:
            return [text[one.start : one.end] for text, one in zip(texts, found.other_value, strict=True)]
        if found.clauses and (found.is_denied or found.is_stronger):
            return [text[slice(*cue_of(one))] for text, one in zip(texts, found.clauses, strict=True)]
        said = set(stems(self._said))
        runs = [] if self.restates else list(replacements(*texts, lambda one: one not in said))
        return [" … ".join(filter(None, side)) for side in zip(*runs, strict=True)]

    @cached_property
    def _is_otherwise_the_same(self) -> bool:
        """Whether the claim only repeats the statement or a part of it, leaving aside values and negations."""
        overlap, found, piece = self._overlap, self._departures, self.piece
        if self._lacking or self._lacks_a_name or overlap.strong.bit_count() + len(self._ours.quantities) < 2:
            return False
        # Words gathered from two sentences may say what neither does, and a question in a heading says nothing.
        own = (piece, *filter(None, [piece.antecedent]), *piece.introduced())
        is_gathered = len(self.telling) > 2 or not set(self.telling) <= set(own) or self._alignment[0] < _NEAR
        is_asked = (
            "?" in scope_text(piece)
            and 2 * (self._wanted & overlap.match(piece.text).loose).bit_count() <= self._wanted.bit_count()
        )
        unsaid = overlap.needed & ~overlap.with_synonyms(self._said) & ~self._names.everywhere
        is_reworded = unsaid.bit_count() > 2 or (self._wanted & ~self.matched).bit_count() > 1
        return not (
            is_gathered
            or is_asked
            or is_reworded
            or found.is_absolute
            or found.limits_otherwise
            or found.is_contrasted
            or found.drops_a_condition
            or found.is_rearranged
            or found.is_modified_otherwise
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
    def _unstated(self) -> list[Quantity]:
        """The claim's quantities that the window doesn't give."""
        given = find_quantities(self._said[-3000:])
        return [one for one in self._ours.quantities if not any(is_same(one, other) for other in given)]

    @property
    def _adds_exactness(self) -> bool:
        is_a_bound = any(one.bound != "exact" for one in self._theirs.quantities)
        return is_a_bound and "exactly" in plain_words(self._claim.text)

    @cached_property
    def _lacks_a_name(self) -> bool:
        names = self._names
        is_missing = names.missing_from(self.piece) & ~self._overlap.match(self._said).exact
        return all(map(names.missing_from, self.window)) and bool(is_missing or names.lacks_a_symbol(self._said))

    @cached_property
    def _swaps_a_name(self) -> bool:
        if not self._departures.clauses:
            return False
        (ours, theirs), said = self._departures.clauses, terms_of_label(self._said).keys()
        return any(
            one.slot == other.slot and not other.is_listed and (one.slot != "subject" or theirs.is_exclusive)
            for one in ours.names
            for other in theirs.names
            if not (one.terms <= said or other.terms <= self._ours.all_terms)
        )

    @cached_property
    def _alignment(self) -> tuple[float, float]:
        """The shares of each clause's terms that the other has, the claim's first. A scope counts for the statement."""
        if not self._departures.clauses:
            return 0, 0
        (ours, theirs), scope = self._departures.clauses, terms_of_label(scope_text(self.piece)).keys()
        return _share(ours, theirs.terms.keys() | scope), _share(theirs, self._ours.all_terms)

    @property
    def _denial_aligned(self) -> float:
        """A denial rules out only what has all of its terms: "not on Fridays" says nothing about Mondays."""
        clauses = self._departures.clauses
        return self._departures.is_denied * self._alignment[bool(clauses and clauses[1].force.denied)]


def _whole(*pieces: Piece | None) -> list[Piece]:
    """Ranking keeps only a part of an overlong piece, and the rest might deny what that part says."""
    return [
        piece
        for piece in pieces
        if piece and (piece.statement or not (piece.text.startswith("…") or piece.text.endswith("…")))
    ]


def _has_more_limits(text: str, other: str) -> bool:
    """Whether the text is long, and has a word of denial or restriction more often than the other does."""
    return len(plain_words(text)) > _LONG and bool(_limits(text) - _limits(other))


def _limits(text: str) -> Counter[tuple[str, ...]]:
    said, sizes = plain_words(text), set(map(len, _LIMITING))
    phrases = (tuple(said[at : at + size]) for size in sizes for at in range(len(said) - size + 1))
    return Counter(phrase for phrase in phrases if phrase in _LIMITING)


def _share(clause: Clause, others: Set[str]) -> float:
    return sum(weight for term, weight in clause.terms.items() if term in others) / (sum(clause.terms.values()) or 1)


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
