"""Converts an email to Markdown: what its sender wrote or forwarded, without quoted messages and signatures.

The text of a plain message stays on the lines that it has in the file, unless it is in base64.
"""

import json
import quopri
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from email import message_from_bytes, policy
from email.message import MIMEPart
from itertools import groupby
from typing import cast

from lxml import etree

from riverbank.errors import SourceError
from riverbank.sources.converters import mail_words, markup
from riverbank.sources.converters.html import from_html, parsed
from riverbank.sources.converters.mail_thread import SIGNATURE_SEPARATOR, Line, Thread, own_lines
from riverbank.sources.decode import decode

_PREFIXES = re.compile(
    rf"(?:\s*(?:{'|'.join((*mail_words.REPLY_PREFIXES, *mail_words.FORWARD_PREFIXES))})\s*:)*", re.IGNORECASE
)
# How Apple Mail, Thunderbird, Gmail, Outlook, Yahoo and Proton mark a quote and a signature. Unicode keeps the
# characters that stand for their starts and ends for a program's internal use.
_QUOTE, _SIGNATURE = ("\ufdd0", "\ufdd1"), ("\ufdd2", "\ufdd3")
_MARKED = {
    _QUOTE: "//blockquote[@type='cite' or contains(@class, '_quote')] | //div[contains(@class, 'yahoo_quoted')]",
    _SIGNATURE: "//*[contains(concat(@class, ' '), 'gmail_signature ') or contains(@class, 'moz-signature')"
    " or @id='Signature' or @id='AppleMailSignature']",
}
_MARKS = re.compile("|".join(_QUOTE + _SIGNATURE))
_LINK_TARGET = re.compile(r"(?<!\\)\[|\]\([^\s()]*\)")
_POINTS_TO_HTML = re.compile(r"\b(?:html|browser)\b", re.IGNORECASE)
_QUOTE_MARKS = re.compile(r"(?: *>)*")
_LIST_MARKER = re.compile(r" *(?:[-*•]|\d{1,3}[.)]) +")


def from_mail(data: bytes) -> str:
    raw = data.removeprefix(b"\xef\xbb\xbf").lstrip(b" \t").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    message = message_from_bytes(raw.lstrip(b"\n"), policy=policy.default)
    if not any(name in message for name in ("from", "subject", "date", "content-type")):
        raise SourceError("it has no From, Subject or Date header: save the message again as .eml")
    thread = _thread(message)
    sent = message["date"] and message["date"].datetime
    fields = {"title": thread.subject, "sender": str(message.get("from", "")), "date": sent and str(sent.date())}
    lines = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items() if value]
    head = "\n".join(["---", *lines, "---", ""]) * bool(lines)
    unread: list[str] = []
    body = _Reader(raw, thread).read(message, unread)
    if body is None:
        unread.insert(0, "the message has no text")
    return markup.with_unread(_placed(head, body or []), dict.fromkeys(unread))


def _thread(message: MIMEPart) -> Thread:
    subject = str(message.get("subject", ""))
    first = subject.partition(":")[0].strip().lower()
    is_forward = first in mail_words.FORWARD_PREFIXES
    # A forward names the message that it holds in the same headers as a reply does.
    is_reply = first in mail_words.REPLY_PREFIXES or "in-reply-to" in message or "references" in message
    return Thread(_PREFIXES.sub("", subject, count=1).strip(), is_reply and not is_forward, is_forward)


def _placed(head: str, lines: Iterable[Line]) -> str:
    """Starts each paragraph on the line that it has in the file, where that is known."""
    written, gap = head.split("\n")[:-1], 0
    for has_text, paragraph in groupby(lines, lambda line: bool(line.markdown)):
        if has_text:
            own = list(paragraph)
            written += [""] * max(own[0].number - len(written), gap)
            written += (line.markdown for line in own)
            gap = 1
    return "\n".join(written)


class _Reader:
    def __init__(self, raw: bytes, thread: Thread) -> None:
        self._raw, self._thread = raw, thread

    def read(self, part: MIMEPart, unread: list[str]) -> list[Line] | None:
        """The sender's lines in the part, or None if it has no text. Programs split a text around each attachment."""
        kind = part.get_content_type()
        if kind in ("text/plain", "text/html") and not part.is_attachment():
            return own_lines(self._lines(part, unread), self._thread, unread)
        if kind == "multipart/alternative":
            return self._fullest(part, unread)
        if part.get_content_maintype() == "multipart":
            texts = [text for inner in part.iter_parts() if (text := self.read(inner, unread)) is not None]
            return [line for text in texts for line in (*text, Line())] if texts else None
        if part.is_attachment() or part.get_content_maintype() != "image":
            unread.append(f"the attachment {part.get_filename() or kind} is not read: save it beside the message")
        return None

    def _fullest(self, alternatives: MIMEPart, unread: list[str]) -> list[Line] | None:
        """The last alternative is what a reader sees. The first has the file's lines, and serves if it has all."""
        readings = []
        for part in alternatives.iter_parts():
            notes: list[str] = []
            if (lines := self.read(part, notes)) is not None:
                readings.append((part, lines, notes))
            elif part.get_content_maintype() != "text":
                unread += notes
        if not readings:
            return None
        (_, first, first_notes), (part, last, last_notes) = readings[0], readings[-1]
        if _words(last) <= _words(first):
            # The attachments are in the last alternative only.
            unread += first_notes + [note for note in last_notes if note.startswith("the attachment")]
            return first
        unread += last_notes
        pages = (inner for inner in part.walk() if inner.get_content_subtype() == "html")
        shown = _words(line for page in pages for line in self._lines(page, []))
        return [*last, *_missing(first, shown | _words(last))]

    def _lines(self, part: MIMEPart, unread: list[str]) -> list[Line]:
        payload, is_html = part.get_payload(decode=True), part.get_content_subtype() == "html"
        written = data = payload if isinstance(payload, bytes) else b""
        if not is_html and part["content-transfer-encoding"] == "quoted-printable":
            written = str(part.get_payload()).encode(errors="replace")
            data = b"".join(_unwrapped(written)) if quopri.decodestring(written) == data else data
        charset = part.get_content_charset()
        is_escaped = charset and charset.startswith("iso-2022")  # which is valid UTF-8 too
        text, is_assumed = (data.decode(str(charset)), False) if is_escaped else decode(data, charset)
        if is_assumed:
            unread.append("the message names no encoding and is not UTF-8, so it was read as Windows-1252")
        if is_html:
            text, notes = markup.split_unread(from_html(_with_marks(text), has_front_matter=False))
            unread += notes
            return list(_html_lines(text))
        at = self._raw.find(b"\n\n" + written[:200])
        start = self._raw.count(b"\n", 0, at + 2) if at >= 0 else 0
        is_flowed = str(part.get_param("format")).lower() == "flowed"
        deletes_space = str(part.get_param("delsp")).lower() == "yes"
        rows = _unflowed(text, deletes_space=deletes_space) if is_flowed else _fixed(text)
        return [_plain_line(words, depth, start + number) for number, depth, words in rows]


def _words(lines: Iterable[Line]) -> Counter[str]:
    return Counter(re.findall(r"[^\W_]+", " ".join(line.words for line in lines).lower()))


def _missing(plain: Iterable[Line], shown: Counter[str]) -> Iterator[Line]:
    """The paragraphs that are mostly not in the HTML, except one that only sends the reader there."""
    for _, lines in groupby(plain, lambda line: bool(line.words)):
        paragraph = list(lines)
        text = re.sub(r"\b(?:https?|mailto|cid):\S+", "", " ".join(line.words for line in paragraph))
        words = _words([Line(words=text)])
        if 2 * len(words.keys() - shown.keys()) > len(words) and not _POINTS_TO_HTML.search(text):
            yield from (Line(), *paragraph)


def _unwrapped(written: bytes) -> Iterator[bytes]:
    """Decodes quoted-printable. The lines that a paragraph loses come back as blank ones after it."""
    for paragraph in re.split(rb"(?<=\n\n)", written):
        yield quopri.decodestring(paragraph) + b"\n" * paragraph.count(b"=\n")


def _fixed(text: str) -> Iterator[tuple[int, int, str]]:
    """Yields each line's number, its depth of quoting and its text. A mailbox file puts ">" before any "From "."""
    for number, line in enumerate(re.sub(r"(?m)^>(?=From )", "", text).split("\n")):
        rest = _QUOTE_MARKS.sub("", line, count=1)
        depth = line.count(">") - rest.count(">")
        yield number, depth, rest.removeprefix(" ") if depth else rest


def _unflowed(text: str, *, deletes_space: bool) -> Iterator[tuple[int, int, str]]:
    """The same for RFC 3676's format=flowed, where a line that ends in a space goes on in the next."""
    rows: list[tuple[int, int, list[str]]] = []
    goes_on = False
    for number, line in enumerate(text.split("\n")):
        depth = len(line) - len(line.lstrip(">"))
        rest = line[depth:].removeprefix(" ")
        if not goes_on or depth != rows[-1][1] or rest in ("", SIGNATURE_SEPARATOR):
            rows.append((number, depth, []))
        goes_on = rest.endswith(" ") and rest != SIGNATURE_SEPARATOR
        rows[-1][2].append(rest[:-1] if goes_on and deletes_space else rest)
    return ((number, depth, "".join(pieces)) for number, depth, pieces in rows)


def _plain_line(text: str, depth: int, number: int) -> Line:
    item = _LIST_MARKER.match(text)
    marker = item[0].replace("•", "-") if item else ""
    markdown = marker + markup.paragraph(markup.escaped(text[len(marker) :]))
    return _line(markdown, text if text == SIGNATURE_SEPARATOR else text.strip())._replace(depth=depth, number=number)


def _line(markdown: str, words: str) -> Line:
    """A typed rule, such as "--", only ends a paragraph."""
    if words != SIGNATURE_SEPARATOR and re.fullmatch(r"[-_]{2,}|", words):
        return Line()
    return Line(markdown, words)


def _with_marks(html: str) -> str:
    """Puts a paragraph of one mark at each end of every quote and signature, so that the Markdown shows them."""
    root = parsed(_MARKS.sub("", html))
    if root is None:
        return ""
    for (opening, closing), path in _MARKED.items():
        for element in cast("list[etree._Element]", root.xpath(path)):
            start, end = etree.Element("div"), etree.Element("div")
            start.text, end.text, end.tail, element.tail = opening, closing, element.tail, None
            if element.getparent() is not None:
                element.addprevious(start)
                element.addnext(end)
    return etree.tostring(root, encoding="unicode", method="html")


def _html_lines(markdown: str) -> Iterator[Line]:
    seen: Counter[str] = Counter()
    for row in markdown.split("\n"):
        before = [seen[opening] - seen[closing] for opening, closing in _MARKED]
        seen.update(_MARKS.findall(row))
        after = [seen[opening] - seen[closing] for opening, closing in _MARKED]
        # A line that is partly outside, such as a table's row, counts as outside.
        depth, signatures = map(min, before, after)
        text = _MARKS.sub("", row)
        words = re.sub(r"\\(.)|\|", lambda found: found[1] or " ", _LINK_TARGET.sub("", text)).strip()
        line = Line(text) if text.startswith("|---") else _line(text, words)
        yield line._replace(depth=depth, is_signature=signatures > 0)
