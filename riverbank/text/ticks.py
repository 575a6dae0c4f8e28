"""Puts ticks and crosses into words, as edits of the text of a cell or an item."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from riverbank.model.amounts import one_of
from riverbank.model.statements import CELL_BREAK, Form, ScopedText
from riverbank.model.status import Modality
from riverbank.text.clauses import is_instruction, main_clauses, verb_index
from riverbank.text.modality import forbids, force_of, force_of_label
from riverbank.text.tokens import Kind, split_sentences, tokenize
from riverbank.text.words import grammar, ticks
from riverbank.text.words.verbs import INSTRUCTIONS

# What starts with an empty box is not believed.
UNTICKED = "[ ] "
_SIGNS = "|".join(map(re.escape, sorted(ticks.TICKS | ticks.CROSSES)))
# The first lookahead passes quickly over the characters that start no sign.
MARK = re.compile(rf"(?=[^\w\s])(?:(?<![^\W_])(?=[:(])({_SIGNS})|(?![:(])({_SIGNS})[\ufe0e\ufe0f]?(?: ?\2\ufe0f?)*)")
# What each sign means where its table shows it to be an answer.
SIGN_WORDS = dict.fromkeys(ticks.PAIRS, "yes") | dict.fromkeys((*ticks.BLANKS, *ticks.PAIRS.values()), "no")
_AFTER_A_MARK = re.compile(r"\s*(?:[:–—-]\s+)?")
# What may follow a mark that ends its text: punctuation, a footnote's sign, or a remark.
_ENDING = re.compile(r"(?:[\s.,;*†‡¹²³]|\^\w+)*+(?:\([^()]*\)\.?)?")
_NEW_PHRASE = re.compile(r"[)\]]? *[A-Z(:–—-]")
_DENIAL = re.compile(rf"(?:{one_of(ticks.DENYING)}|{one_of(ticks.STOPPING)} \w+ing)(?![\w-])", re.IGNORECASE)
# A denial that the items complete, as in "does not include" and "Not allowed on site".
_OPEN_DENIAL = re.compile(
    r"(?:\b(?:do|does|will|wo|ca)(?:n't|n?not| not)(?: \w+){0,2}|(?:\bnot|n't) \w+(?:ed|able)\b.{0,40})$"
)
_OF_BOTH_KINDS = re.compile(r"\bdo(?:'?s\b| (?:and|or|vs)\b| ?[&/])")
_INFLECTED = re.compile(r"(?:ing|ed|ly|[^s]s)$")
# A longer phrase is likely to be a sentence whose verb we don't know.
_LONGEST_LABEL = 7


class Edit(NamedTuple):
    start: int
    end: int
    words: str


def edited(plain: str, edits: Iterable[Edit]) -> str:
    pieces, cursor = [], 0
    for start, end, words in edits:
        pieces += [plain[cursor:start], words]
        cursor = end
    return "".join([*pieces, plain[cursor:]])


def is_tick(mark: re.Match[str]) -> bool:
    return (mark[1] or mark[2]) in ticks.TICKS


def bare(sign: str) -> str:
    """Leaves out the selector that asks for a sign to be drawn as text or as an emoji."""
    return sign.rstrip("\ufe0e\ufe0f")


def is_mentioned(before: str) -> bool:
    """Whether a mark after this text is what the sentence speaks of."""
    words = before[-30:].split()
    return bool(words) and words[-1].lower() in ticks.MENTIONING and not (words[-1] == "A" and len(words) > 1)


def cell_edits(plain: str) -> list[Edit]:
    """A mark alone is "yes" or "no". Beside words, a tick leaves them as they are, and a cross denies them."""
    if plain in ticks.WHOLE_CELLS:
        return [Edit(0, len(plain), ticks.WHOLE_CELLS[plain])]
    marks = _marks(plain)
    if not marks:
        return []
    if len(marks) > 1:
        return _several(plain, marks)
    [mark], (start, end) = marks, _words_beside(plain, marks[0])
    words = plain[start:end]
    if _ENDING.fullmatch(words) or words.endswith(":"):
        return [Edit(*mark.span(), _answer(mark))]
    opening, closing = f"{_answer(mark)} (", ")"
    if (not words[0].islower() or words.startswith("yes")) if is_tick(mark) else _is_negative(words):
        opening = closing = ""
    if start:
        return [Edit(0, start, opening), Edit(end, end, closing)]
    return [Edit(0, 0, opening), Edit(end, mark.end(), closing)]


def item_edits(plain: str, *, is_denied: bool = False) -> list[Edit]:
    """A tick leaves the plain item, and a cross denies it. What a cross can't be seen to deny is left in doubt.

    If the item `is_denied` by its lead-in or its heading, a cross only repeats that.
    """
    marks = _marks(plain)
    if not marks:
        return [Edit(0, 0, UNTICKED)] if _has_a_cross_inside(plain) else []
    mark, (start, end) = marks[0], _words_beside(plain, marks[0])
    words, doubt = plain[start:end], [Edit(0, 0, UNTICKED)]
    removal = Edit(0, start, "") if start else Edit(end, mark.end(), "")
    if len(marks) > 1 and not all(map(is_tick, marks)):
        return doubt
    if not words:
        return []
    if not start and words.endswith(":"):
        return [Edit(*mark.span(), _answer(mark))] if is_tick(mark) or _is_a_label(words[:-1]) else doubt
    if is_tick(mark) or _is_negative(words):
        return [removal]
    denial = _denial_of(words)
    if not denial:
        return doubt
    if is_denied:
        return [removal]
    if denial == "not":
        return [removal._replace(words="not ")] if start else [Edit(0, 0, "not "), removal]
    opening = Edit(0, start + 1, f"{denial} {words[0].lower() if words[1].islower() else words[0]}")
    return [opening] if start else [opening, removal]


def denies(edits: list[Edit]) -> bool:
    """Whether an item's edits read a cross that said what the words didn't say themselves."""
    return any(edit.words not in ("", "yes") for edit in edits)


@lru_cache(maxsize=64)
def denies_items(label: str, *, is_heading: bool) -> bool:
    """Whether a lead-in or a heading denies the items under it, as "Guests must not" and "Not included" do."""
    if not label or label.endswith((".", "!")):
        return False
    words = "".join(split_sentences(label)[-1:]).rstrip(":").lower().replace("’", "'")
    force = force_of_label(words, is_heading=is_heading)
    if not force.denied or _OF_BOTH_KINDS.search(words):
        return False
    is_open = _OPEN_DENIAL.search(words) is not None and words.split()[0] not in grammar.SUBORDINATORS
    return is_open or force.modality in (Modality.MUST, Modality.SHOULD)


def is_crossed_out(heading: str) -> bool:
    """Whether a heading has a cross, and no prohibition of its own that says what the cross means."""
    marks = _marks(heading)
    if not marks or any(map(is_tick, marks)):
        return False
    force = force_of_label(heading, is_heading=True)
    return not (force.denied and force.modality in (Modality.MUST, Modality.SHOULD))


def in_words(statement: ScopedText) -> ScopedText:
    """A statement that was stored with its ticks and crosses, as it is read without them."""

    def row(cells: str) -> str:
        return CELL_BREAK.join(
            SIGN_WORDS.get(bare(cell)) or edited(cell, cell_edits(cell)) for cell in cells.split(CELL_BREAK)
        )

    def item(plain: str, is_denied: bool) -> str:
        return edited(plain, item_edits(plain, is_denied=is_denied))

    text, scope, form = statement
    above = [form is Form.ITEM and denies_items("".join(scope.headings[-1:]), is_heading=True)]
    above += [denies_items(lead_in, is_heading=False) for lead_in in scope.lead_ins]
    scope = scope._replace(lead_ins=tuple(map(item, scope.lead_ins, above)), columns=row(scope.columns))
    return ScopedText(row(text) if form is Form.ROW else item(text, above[-1]), scope, form)


def _marks(plain: str) -> list[re.Match[str]]:
    """A text's marks, if one of them starts or ends it and is not what the text speaks of."""
    marks = list(MARK.finditer(plain))
    if not marks or plain.startswith(UNTICKED):
        return []
    if not marks[0].start():
        following = plain[marks[0].end() :].split(maxsplit=1)
        return marks if ticks.EXPLAINING.isdisjoint(following[:1]) else []
    is_last = _ENDING.fullmatch(plain, marks[-1].end()) or plain[: marks[0].start()].rstrip().endswith(":")
    return marks if is_last and not is_mentioned(plain[: marks[-1].start()]) else []


def _has_a_cross_inside(plain: str) -> bool:
    """Whether a cross stands between two phrases, as in "Fax ✗ – ended in May", and is no word of a sentence."""
    return not plain.startswith(UNTICKED) and any(
        not is_tick(mark)
        and _NEW_PHRASE.match(plain, mark.end())
        and not is_mentioned(plain[max(mark.start() - 30, 0) : mark.start()])
        for mark in MARK.finditer(plain)
    )


def _answer(mark: re.Match[str]) -> str:
    return "yes" if is_tick(mark) else "no"


def _words_beside(plain: str, mark: re.Match[str]) -> tuple[int, int]:
    """The span of the words before a mark, or else of those after it."""
    if mark.start():
        return 0, len(plain[: mark.start()].rstrip(" \n–—-"))
    gap = _AFTER_A_MARK.match(plain, mark.end())
    return gap.end() if gap else mark.end(), len(plain)


def _several(plain: str, marks: list[re.Match[str]]) -> list[Edit]:
    """Reads "✓ Linux, ✗ BSD" and "Linux ✓, BSD ✗" as "Linux: yes, BSD: no"."""
    edits = []
    if marks[0].start():
        for start, mark in zip((0, *(mark.end() for mark in marks)), marks, strict=False):
            words = plain[start : mark.start()].rstrip(": \n")
            edits.append(Edit(start + len(words), mark.end(), f": {_answer(mark)}"))
        return edits
    for at, mark in enumerate(marks, 1):
        following = marks[at] if at < len(marks) else None
        words = plain[mark.end() : following.start() if following else None].rstrip(" \n,;/")
        end = mark.end() + len(words)
        if _ENDING.fullmatch(words):
            edits.append(Edit(*mark.span(), _answer(mark)))
        else:
            edits.append(Edit(mark.start(), end - len(words.lstrip()), ""))
            stop, separator = (following.start(), ", ") if following else (end, "")
            edits.append(Edit(end, stop, f": {_answer(mark)}{separator}"))
    return edits


def _is_negative(words: str) -> bool:
    """Whether the words open with a denial of their own, so that a cross only decorates them."""
    tokens = tokenize(next(iter(split_sentences(words)), "").lower())
    if not tokens or _DENIAL.match(words.replace("’", "'")):
        return bool(tokens)
    clauses = main_clauses(tokens)
    if len(clauses) != 1 or is_instruction(tokens) or _denial_of(words) == "Do not":
        return False
    return force_of(clauses[0].tokens, clauses[0].verb).denied or (len(tokens) < 4 and forbids(words))


def _denial_of(words: str) -> str:
    """What denies an instruction or a phrase, or "" for any other words.

    "Email the team" is an instruction. "Email support" may as well be a thing, and "not" fits both. It has no capital,
    or it would be taken for the start of a name.
    """
    tokens = tokenize(words)
    is_one_clause = len(tokens) > 1 and len(main_clauses(tokens)) == 1 and not words.endswith(("?", ":"))
    if is_one_clause and not any(token.word in grammar.FINITE or token.kind is Kind.MARK for token in tokens[:-1]):
        verb, has_an_object = tokens[0].word, tokens[1].word in ticks.OBJECT_OPENERS and words[0].isalpha()
        if verb in INSTRUCTIONS:
            return "Do not" if has_an_object else "not"
        may_be_a_verb = verb.isalpha() and verb not in grammar.FUNCTION_WORDS and not _INFLECTED.search(verb)
        if has_an_object and may_be_a_verb and verb_index(tokens) == len(tokens):
            return "Do not"
    return "not" if _is_a_label(words) else ""


def _is_a_label(words: str) -> bool:
    """Whether the words are a short phrase with no verb."""
    tokens = tokenize(words.rstrip(".,;"))
    is_plain = not re.search(r"[:.?!]|\s[–—-]\s", words.rstrip(".,;"))
    return is_plain and len(words.split()) <= _LONGEST_LABEL and verb_index(tokens) == len(tokens)
