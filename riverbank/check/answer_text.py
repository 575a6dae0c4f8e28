"""Splits an answer into sentences, each with its citations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from riverbank.check.answer_words import COURTESY, FALLBACK
from riverbank.text.stems import words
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
_EMPHASIS = re.compile(r"(?<!\w)[*_]{1,3}(?=\w)|(?<=\w)[*_]{1,3}(?!\w)")
_ESCAPE = re.compile(r"\\(?:u[0-9a-f]{4}|[nt])")
_REFERENCE = re.compile(r"\b(?:passage|source|document|excerpt)s? \d\d?(?:(?:,? and|,| &) \d\d?)*\b", re.IGNORECASE)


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
        return _EMPHASIS.sub("", _REFERENCE.sub("this", _ESCAPE.sub(" ", self.text)))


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
