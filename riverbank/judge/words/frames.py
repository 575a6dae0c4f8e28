"""Proves a conflict from words alone: two statements have one frame, and fill its slot with values that clash.

A frame is a statement with one value left out: a quantity, a name, or whether it affirms or denies. Its key covers all
the other words and what the scope says of the subject. Statements are therefore grouped by key, and not searched for.
"""

import re
from collections.abc import Callable, Iterator, Sequence

from riverbank.judge.words.analysis import Analysis
from riverbank.judge.words.clause import Clause, Frame
from riverbank.judge.words.copies import Piece, are_spellings, pieces
from riverbank.judge.words.differences import contrasts, cue_of, is_a_value, measure_alike
from riverbank.judge.words.quantities import are_comparable, can_both_hold
from riverbank.judge.words.scopes import (
    has_a_broad_subject,
    have_one_subject,
    is_a_page_of_its_own,
    particulars_of,
    scope_words,
)
from riverbank.judge.words.terms import LONGEST, PLAIN, term_of
from riverbank.model.document import Span
from riverbank.model.statements import CELL_BREAK, Difference, Form, Rivalry
from riverbank.model.status import Modality
from riverbank.model.terms import digest
from riverbank.text.quantity import Quantity
from riverbank.text.words import comparison, grammar

# These change with a sentence's voice or speaker, and its claim doesn't.
_GRAMMAR = grammar.AUXILIARIES | grammar.word_set("we our you your of 's")
_FILE_NAME = re.compile(r"\w\.[a-z]{1,4}$")


def frames_of(reading: Analysis) -> dict[int, Frame]:
    return _frames(reading, _of_a_copy) | claim_frames(reading)


def claim_frames(reading: Analysis) -> dict[int, Frame]:
    """The frames that have a `wording`. Those of a copy take longer to find."""
    return _frames(reading, _of_a_claim)


def _frames(reading: Analysis, find: Callable[[Analysis], Iterator[Frame]]) -> dict[int, Frame]:
    if find not in reading.frames:
        is_a_claim = reading.words.form is not Form.FIELD and len(reading.text) <= LONGEST
        reading.frames[find] = {frame.key: frame for frame in find(reading)} if is_a_claim else {}
    return reading.frames[find]


def proof(left: Analysis, right: Analysis, key: int) -> Rivalry | None:
    """The conflict between two statements that both have the frame with that key, if they have one."""
    ours, theirs = frames_of(left)[key], frames_of(right)[key]
    if found := clash(left, right, ours, theirs):
        return found if ours.is_copy or have_one_subject(left, right) else None
    return None


def is_proved(left: Analysis, right: Analysis) -> bool:
    return any(proof(left, right, key) for key in frames_of(left).keys() & frames_of(right).keys())


def clash(left: Analysis, right: Analysis, ours: Frame, theirs: Frame) -> Rivalry | None:
    """Compares the values in two slots, whatever the scopes."""
    kind: Difference | None = ours.kind
    if ours.clause and theirs.clause and ours.clause.is_yes_or_no and theirs.clause.is_yes_or_no:
        answers = (left.text[slice(*ours.slot)], right.text[slice(*theirs.slot)])
        kind = kind if sum(answer.lower() in ("no", "false") for answer in answers) == 1 else None
    elif not (ours.is_copy or ours.quantity):
        found = (each for each in contrasts(left, right) if each.spans == (ours.slot, theirs.slot))
        kind = next((contrast.kind for contrast in found), None)
    elif ours.quantity and theirs.quantity:
        is_alike = not (ours.clause and theirs.clause) or measure_alike(
            ours.clause, ours.quantity, theirs.clause, theirs.quantity
        )
        is_alike &= are_comparable(ours.quantity, theirs.quantity)
        kind = kind if is_alike and not can_both_hold(ours.quantity, theirs.quantity) else None
    elif are_spellings(left.text[slice(*ours.slot)], right.text[slice(*theirs.slot)]):
        kind = None
    return Rivalry(kind, ours.slot, theirs.slot, is_sure=True, score=1.0, needs_distance=False) if kind else None


def stands_alone(reading: Analysis) -> bool:
    """Whether it is a sentence that names its subject. "The default is 60" and "It is free" need the one before."""
    first = reading.clauses[0] if reading.clauses else None
    if not first or reading.words.form is not Form.SENTENCE or reading.tokens[0].word in comparison.ANAPHORS:
        return False
    is_of_some = reading.tokens[0].word in comparison.SOME or (
        reading.tokens[0].word in ("a", "an") and first.force.modality is Modality.IS
    )
    if is_of_some or has_a_broad_subject(reading):
        return False
    has_a_topic = any(weight >= PLAIN and term != term_of("default") for term, weight in first.terms.items())
    if first.verbs:
        return has_a_topic and not (first.is_vague or first.is_instruction)
    # The analysis knows only common verbs, so a full stop has to vouch for the rest.
    return has_a_topic and reading.text.endswith(".") and len(first.terms) > 1 and not first.is_labelled


def _of_a_copy(reading: Analysis) -> Iterator[Frame]:
    """As in an old and a new copy of a page: the same words under the same title and headings."""
    if not is_a_page_of_its_own(reading.scope):
        return
    parts, start = pieces(reading), _end_of_subject(reading)
    keys = [piece.key for piece in parts]
    for at, piece in enumerate(parts if len(parts) > 1 else ()):
        if not (piece.quantity or piece.is_name):
            continue
        is_a_name = piece.is_name and piece.span.start >= start and not _FILE_NAME.search(piece.key)
        is_in_a_key_cell = reading.words.form is Form.ROW and piece.span.start < start
        if (piece.quantity or is_a_name) and not is_in_a_key_cell:
            kind = Difference.QUANTITY if piece.quantity else Difference.NAME
            key = _hashed(kind, reading.scope.parts, keys[:at], keys[at + 1 :])
            yield Frame(key, kind, piece.span, is_copy=True, quantity=piece.quantity)


def _end_of_subject(reading: Analysis) -> int:
    """Before this offset, another name makes a statement about another thing."""
    if reading.words.form is Form.ROW:
        return reading.text.find(CELL_BREAK) % (len(reading.text) + 1)
    first = reading.clauses[0] if reading.clauses else None
    if first and first.is_labelled:
        return first.span.start
    return first.verbs[0].start if first and first.verbs else 1


def _of_a_claim(reading: Analysis) -> Iterator[Frame]:
    """The same words in any order and inflection, said of the present under scopes that name the same things."""
    is_alone = stands_alone(reading)
    if reading.is_elsewhen or reading.points_on or not (is_alone or reading.row_key or _is_keyed(reading)):
        return
    scope = particulars_of(reading) if is_alone else scope_words(reading.scope)
    for clause in (clause for clause in reading.clauses if not clause.is_past):
        for kind, slot, quantity in _slots(reading, clause):
            is_polar = kind is Difference.NEGATION
            left_out = [Span(cue.start, cue.end) for cue in clause.force.cues] if is_polar else [slot]
            if clause.is_yes_or_no:  # a row's other answers may differ too
                left_out = [other.span for other in reading.clauses if other.is_yes_or_no]
            words, values = _words_outside(pieces(reading), left_out, slot)
            forces = [] if is_polar else [clause.force.denied, clause.force.modality is Modality.MAY]
            column = sorted(clause.subject) if clause.is_labelled else []
            key = _hashed(kind, sorted(words | scope), values, forces, column)
            wording = _hashed(kind, sorted(words), values, forces, column)
            yield Frame(key, kind, slot, False, clause, quantity, wording)


def _is_keyed(reading: Analysis) -> bool:
    """Whether it is a labelled value, or an item with a subject, which with its scope says what it is about."""
    first = reading.clauses[0] if reading.clauses else None
    is_an_item = (
        reading.words.form is Form.ITEM and reading.tokens and reading.tokens[0].word not in comparison.ANAPHORS
    )
    return bool(first and (first.is_labelled or (is_an_item and first.subject and first.verbs)))


def _slots(reading: Analysis, clause: Clause) -> Iterator[tuple[Difference, Span, Quantity | None]]:
    start = clause.verbs[0].start if clause.verbs else clause.span.start
    for quantity in clause.quantities:
        if quantity.start >= start and is_a_value(reading, clause, quantity):
            yield Difference.QUANTITY, Span(quantity.start, quantity.end), quantity
    is_open = clause.force.modality is Modality.MAY or not comparison.INCLUSIVE.isdisjoint(clause.words)
    if clause.has_one_holder and not (is_open or clause.force.denied or clause.conditions):
        names = (name for name in clause.names if name.slot not in ("subject", "object"))
        yield from ((Difference.NAME, name.span, None) for name in names)
    if clause.is_yes_or_no:
        yield Difference.NEGATION, clause.span, None
    has_a_subject = bool(clause.subject) or reading.tokens[0].word in ("we", "you")
    if len(reading.clauses) == 1 and has_a_subject and clause.verbs and not clause.conditions:
        yield Difference.NEGATION, cue_of(clause), None


def _words_outside(parts: Sequence[Piece], left_out: Sequence[Span], slot: Span) -> tuple[set[str], list[str]]:
    """The words as a set, and the other quantities in order, with "" in the place of one in the slot."""
    kept = parts
    for start, end in left_out:
        kept = [part for part in kept if not (start < part.span.end and part.span.start < end)]
    values = [
        "" if part.span == slot else part.key for part in parts if part.quantity and (part in kept or part.span == slot)
    ]
    words = {term_of(word) for part in kept if not part.quantity for word in part.key.split() if word not in _GRAMMAR}
    return words, values


def _hashed(*parts: object) -> int:
    return int(digest(*parts)[:15], 16)
