"""An answer as sentences, each with its citations, names and numbers."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal

from riverbank.answer.grading.answer_words import COURTESY, FALLBACK, FILLER
from riverbank.model.amounts import match_number, one_of
from riverbank.model.dates import UnreadableValueError
from riverbank.model.words.quantities import CURRENCY_CODES, CURRENCY_SIGNS, CURRENCY_WORDS, MONTHS, NUMBERS
from riverbank.text.inflection import ends_in_s, is_past, is_verb
from riverbank.text.stems import STOP_WORDS, Word, stems_of, words
from riverbank.text.words import grammar

_CITATION = (
    r"\((?i:sources? )\d{1,9}(?:, *\d{1,9})*\)"
    r"|(?:\[\^?|【)(?i:general knowledge|(?:source )?\d{1,9}(?:\s*[,;–-]\s*\d{1,9})*)[\]】]"
)
# Inside code or a quotation, a bracket is no citation and a full stop ends no sentence.
_PIECE = re.compile(
    rf"(?P<kept>```.*?```|`[^`\n]+`|\"(?:[^\"\\\n]|\\.)*\"|“[^”\n]*”)|(?P<cites>{_CITATION})"
    r"|(?P<paragraph>\n\s*\n)|(?P<line>\n)|(?P<stop>[.!?](?=\s+[^\sa-z]|\s*$|\[)|[。！？])",
    re.DOTALL,
)
_MARKER = re.compile(r"^[ \t]*(?:[-*+•>]|\d{1,3}[.)])[ \t]+", re.MULTILINE)
_NO_CLAIM = re.compile(
    r"^[ \t]*(?:#{1,6} .*|\W*(?i:sources?|references|citations)\W*|\[\d+\]:? \S+:\d+.*)$", re.MULTILINE
)
_THINKING = re.compile(r"\A.*</think(?:ing)?>", re.DOTALL)
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)*")
_ESCAPE = re.compile(r"\\(?:u[0-9a-f]{4}|[nt])")
_CURRENCY = re.compile(rf"{one_of(CURRENCY_SIGNS)}(?= ?\d)|\b{one_of((*CURRENCY_CODES, *CURRENCY_WORDS))}\b")
_MONTH = {name: Decimal(number) for name, number in MONTHS.items()}


@dataclass
class Sentence:
    """`text` is without its citations. `paragraph` counts from 0."""

    text: str
    paragraph: int
    citations: list[int] = field(default_factory=list)
    is_general: bool = False

    @property
    def is_fallback(self) -> bool:
        return bool(FALLBACK.search(re.sub(r"\"(?:[^\"\\]|\\.)*\"", "", self.text.replace("’", "'"))))

    @property
    def plain(self) -> str:
        return _ESCAPE.sub(" ", self.text)


def without_thinking(answer: str) -> str:
    return _THINKING.sub("", answer).strip()


def split_answer(answer: str) -> list[Sentence]:
    text = _MARKER.sub("", _NO_CLAIM.sub("", answer.replace("\r\n", "\n")))
    sentences, at = [Sentence("", 0)], 0
    for found in _PIECE.finditer(text):
        last = sentences[-1]
        last.text += text[at : found.start()]
        at = found.end()
        if found.lastgroup == "cites":
            # One that follows a full stop belongs to the sentence before.
            cited = next((one for one in reversed(sentences) if words(one.text)), last)
            cited.is_general |= "general" in found[0].lower()
            cited.citations += _numbers_cited(found[0])
        elif found.lastgroup == "kept" or (found.lastgroup == "stop" and _is_abbreviated(last.text)):
            last.text += found[0]
        else:
            last.text += found[0].strip()
            is_new = found.lastgroup == "paragraph" and not last.text.endswith(":") and not text.startswith("```", at)
            sentences.append(Sentence("", last.paragraph + is_new))
    sentences[-1].text += text[at:]
    for one in sentences:
        one.text = re.sub(r"\s+([.,;!?])$", r"\1", " ".join(one.text.split()))
    return [one for one in sentences if (words(one.text) and not COURTESY.match(one.text)) or one.citations]


def _is_abbreviated(text: str) -> bool:
    last = re.split(r"[\s.]", text[-12:])[-1]
    return (len(last) == 1 and last.isupper()) or last.lower() in grammar.ABBREVIATIONS - grammar.FINAL_ABBREVIATIONS


def _numbers_cited(marker: str) -> list[int]:
    spans = re.findall(r"(\d+)(?:\s*[–-]\s*(\d+))?", marker)
    return [
        one for low, high in spans for one in range(int(low), max(int(low), min(int(high or low), int(low) + 100)) + 1)
    ]


def numbers_in(text: str, *, every: bool = False) -> Iterator[tuple[str, set[object]]]:
    """Each number as it is written, with the values that it may have. "Two" is often no figure, unless `every`."""
    for found in _NUMBER.finditer(text):
        digits = found[0].replace(",", "")
        values: set[object] = {Decimal(digits) if digits.count(".") < 2 else digits}
        with suppress(UnreadableValueError):
            if scaled := match_number(text, found.start()):
                values = {scaled[0]} | (values if every or scaled[1] <= found.end() else set())
        yield found[0], values
    for found in _CURRENCY.finditer(text):
        yield found[0], {CURRENCY_SIGNS.get(found[0]) or CURRENCY_WORDS.get(found[0]) or found[0]}
    for word in words(text):
        is_a_count = bool(re.match(r" \w+:", text[word.end : word.end + 30]))  # of the items that follow
        if word.plain in NUMBERS and (every or (NUMBERS[word.plain] > 2 and not is_a_count)):
            yield word.text, {Decimal(NUMBERS[word.plain])}
        elif word.plain in _MONTH and word.text[0].isupper() and (word.plain != "may" or re.search(r"May,? \d", text)):
            yield word.text, {_MONTH[word.plain]}


def names_in(text: str) -> Iterator[list[Word]]:
    """Runs of capitalised words. The first word counts only if it looks like the subject's name."""
    parts = words(text)
    run: list[Word] = []
    for at, word in enumerate(parts):
        before = text[parts[at - 1].end : word.start] if at else "."
        is_name = not word.text.islower() and word.text[0].isalpha() and word.text.lower() != word.text.upper()
        is_name &= word.plain not in grammar.FUNCTION_WORDS and word.plain not in FILLER and word.plain not in _MONTH
        if is_name and re.search(r"[.:\"“|*]", before) and word.text[1:].islower():
            is_name = _opens_as_a_name(word, parts[at + 1] if at + 1 < len(parts) else None)
        if run and not (is_name and before.strip(" -") == ""):
            yield run
            run = []
        run += [word] * is_name
    if run:
        yield run


def _opens_as_a_name(word: Word, following: Word | None) -> bool:
    if is_verb(word.plain) or is_past(word.plain) or word.plain.endswith(("ly", "ing")) or word.plain in NUMBERS:
        return False
    if following is None or following.text[0].isupper():
        return True
    is_a_verb = following.plain in grammar.FINITE or is_past(following.plain) or ends_in_s(following.plain)
    return following.plain == "s" or (
        is_a_verb and not (ends_in_s(word.plain) and following.plain not in ("is", "was"))
    )


def content_of(text: str) -> set[str]:
    """The stems that a source would have to have, besides the numbers."""
    return {
        one
        for word in words(text)
        if not (
            word.plain in FILLER
            or word.plain in STOP_WORDS
            or word.plain in _MONTH
            or word.plain in NUMBERS
            or word.plain[0].isdigit()
        )
        for one in stems_of(word.text)[:1]
    }
