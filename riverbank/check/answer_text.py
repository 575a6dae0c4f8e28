"""Splits an answer into sentences, and extracts the citations, names and numbers of each."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal

from riverbank.check.answer_words import COURTESY, FALLBACK, FILLER
from riverbank.model.amounts import match_number, one_of
from riverbank.model.dates import UnreadableValueError
from riverbank.model.words.quantities import CURRENCY_CODES, CURRENCY_SIGNS, CURRENCY_WORDS, MONTHS, NUMBERS
from riverbank.text.proper_names import find_names
from riverbank.text.stems import STOP_WORDS, Word, stems_of, words
from riverbank.text.tokens import sentence_spans

_CITATION = (
    r"\((?i:sources? )\d{1,9}(?:, *\d{1,9})*\)"
    r"|(?:\[\^?|【)(?i:general knowledge|(?:source )?\d{1,9}(?:\s*[,;–-]\s*\d{1,9})*)[\]】]"
)
# Inside code or a quotation, brackets are not citations and a full stop does not end a sentence.
_PIECE = re.compile(
    rf"(?P<kept>```.*?```|`[^`\n]+`|\"(?:[^\"\\\n]|\\.)*\"|“[^”\n]*”)|(?P<cites>{_CITATION})"
    r"|(?P<paragraph>\n\s*\n)|(?P<line>\n)",
    re.DOTALL,
)
_MARKER = re.compile(r"^[ \t]*(?:[-*+•>]|\d{1,3}[.)])[ \t]+", re.MULTILINE)
_NO_CLAIM = re.compile(
    r"^[ \t]*(?:#{1,6} .*|\W*(?i:sources?|references|citations)\W*|\[\d+\]:? \S+:\d+.*)$", re.MULTILINE
)
_THINKING = re.compile(r"\A.*</think(?:ing)?>", re.DOTALL)
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)*")
_ESCAPE = re.compile(r"\\(?:u[0-9a-f]{4}|[nt])")
_REFERENCE = re.compile(r"\b(?:passage|source|document|excerpt)s? \d\d?(?:(?:,? and|,| &) \d\d?)*\b", re.IGNORECASE)
_CURRENCY = re.compile(rf"{one_of(CURRENCY_SIGNS)}(?= ?\d)|\b{one_of((*CURRENCY_CODES, *CURRENCY_WORDS))}\b")
_MONTH = {name: Decimal(number) for name, number in MONTHS.items()}


@dataclass
class AnswerSentence:
    """`text` has its citation markers removed. `paragraph` counts from 0."""

    text: str
    paragraph: int
    citations: list[int] = field(default_factory=list)
    is_general: bool = False

    @property
    def is_fallback(self) -> bool:
        return bool(FALLBACK.search(re.sub(r"\"(?:[^\"\\]|\\.)*\"", "", self.text.replace("’", "'"))))

    @property
    def plain(self) -> str:
        return _REFERENCE.sub("this", _ESCAPE.sub(" ", self.text))


def without_thinking(answer: str) -> str:
    return _THINKING.sub("", answer).strip()


def split_answer(answer: str) -> list[AnswerSentence]:
    text = _MARKER.sub("", _NO_CLAIM.sub("", answer.replace("\r\n", "\n")))
    sentences, at = [AnswerSentence("", 0)], 0
    for start, end, kind in sorted(_pieces(text)):
        last = sentences[-1]
        last.text += text[at:start]
        at = end
        if kind == "cites":
            # A citation after a full stop belongs to the previous sentence.
            cited = next((one for one in reversed(sentences) if words(one.text)), last)
            cited.is_general |= "general" in text[start:end].lower()
            cited.citations += _numbers_cited(text[start:end])
        else:
            is_new = kind == "paragraph" and not last.text.endswith(":") and not text.startswith("```", at)
            sentences.append(AnswerSentence("", last.paragraph + is_new))
    sentences[-1].text += text[at:]
    for one in sentences:
        one.text = re.sub(r"\s+([.,;!?])$", r"\1", " ".join(one.text.split()))
    return [one for one in sentences if (words(one.text) and not COURTESY.match(one.text)) or one.citations]


def _pieces(text: str) -> Iterator[tuple[int, int, str]]:
    """Yields the spans of citations, and of the breaks between paragraphs, lines and sentences."""
    found = list(_PIECE.finditer(text))
    yield from ((*one.span(), str(one.lastgroup)) for one in found if one.lastgroup != "kept")
    masked = _PIECE.sub(lambda one: {"kept": "X", "cites": " "}.get(str(one.lastgroup), "\n") * len(one[0]), text)
    for line in re.finditer(r"[^\n]+", masked):
        starts = (line.start() + span.start for span in sentence_spans(line[0])[1:])
        yield from ((start, start, "sentence") for start in starts)


def _numbers_cited(marker: str) -> list[int]:
    spans = re.findall(r"(\d+)(?:\s*[–-]\s*(\d+))?", marker)
    return [
        one for low, high in spans for one in range(int(low), max(int(low), min(int(high or low), int(low) + 100)) + 1)
    ]


def numbers_in(text: str, *, every: bool = False) -> Iterator[tuple[str, set[object]]]:
    """Yields each number as written, with its possible values. "Two" is often not a figure, so it needs `every`."""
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
    """Yields the words of each name. A sentence's first word counts only if it is the subject."""
    parts = words(text)
    for name in find_names(text, only_sure=True):
        own = [word for word in parts if name.start <= word.start < name.end and not word.text.islower()]
        if own := [word for word in own if word.text[0].isalpha() and word.plain not in FILLER]:
            yield own


def content_of(text: str) -> set[str]:
    """Returns the content stems, excluding numbers, that a source must contain to support the text."""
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
