"""Tells what an email's sender wrote or forwarded from the quoted messages and signatures. In doubt, it keeps text."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from riverbank.sources.converters import mail_words, markup

# RFC 3676's separator. Without its space, it is only a rule that someone typed.
SIGNATURE_SEPARATOR = "-- "
_ADDRESS = re.compile(r"\w@\w")
_DATE = re.compile(r"\b(?:19|20)\d\d\b|\d[./-]\d\d?[./-]\d")
_CLOCK = re.compile(r"\d:\d\d")
_WROTE = re.compile(rf"\b(?:{'|'.join(mail_words.WROTE)})\b")
_WITHIN = re.compile(rf"\b(?:{'|'.join(mail_words.WITHIN)})\b", re.IGNORECASE)
_FIELD = re.compile(r"\*?([^\W\d][\w -]{0,14}?)\s?:\*?\s*(.*)")
_COMPARISON = re.compile(r"=?\s*[$€£]?\d(?!\d*[.)] )")
_SIGN_OFF = re.compile(rf"(?:(?:best|kind|warm|many) )?(?:{'|'.join(mail_words.SIGN_OFFS)})[,!]?", re.IGNORECASE)
_ADVERTISEMENT = re.compile(r"Sent from my i?[A-Z]\w+|Get Outlook for \w+(?: ?<\S+>)?")
_PROSE = re.compile(r"(?:\b[a-z]+ ){3}|\b[a-z\d]+[.!?]$")
_POSTSCRIPT = re.compile(r"P\.? ?(?:P\.? ?)?S\b", re.IGNORECASE)
_NOTICE = re.compile(r"(?=.*(?:confidential|privileged)).*intended (?:recipient|solely|only)", re.IGNORECASE)
# A longer block is more likely text that was typed in the signature's place.
_LONGEST_SIGNATURE = 10
_LONGEST_NAME, _LONGEST_HEADER = 6, 40


class Line(NamedTuple):
    """A line as Markdown and as bare words, both without the `depth` marks that quote it.

    `number` is its place in the file, from 0, if that is known. `is_signature` is what HTML says of it.
    """

    markdown: str = ""
    words: str = ""
    depth: int = 0
    number: int = 0
    is_signature: bool = False


class Thread(NamedTuple):
    """What a message's own header says of it. With no subject, it may be a reply or not."""

    subject: str
    is_reply: bool
    is_forward: bool


class _Header(NamedTuple):
    """The lines up to `end` introduce an earlier message. `marker` has the words of a rule above its fields."""

    end: int
    fields: dict[str, str]
    marker: str


def own_lines(lines: Sequence[Line], thread: Thread, unread: list[str]) -> list[Line]:
    """Leaves out what is provably a quote or a signature. A message that is kept gets a heading with its sender."""
    kept: list[Line] = []
    at, depth, in_forward, has_quotes = 0, 0, False, thread.is_reply
    while at < len(lines):
        line, header, is_left_out = lines[at], _header(lines, at, thread), False
        is_quoted = bool(line.words) and line.depth > depth
        start = _attribution_start(kept, thread) if is_quoted else None
        is_forward = header is not None and (
            header.marker in mail_words.FORWARDED or (not thread.is_reply and bool(thread.subject) and not in_forward)
        )
        if header and start is None and (is_forward or not is_quoted):
            following = next((lines[after] for after in range(header.end, len(lines)) if lines[after].words), line)
            if is_forward:
                kept += _heading("Forwarded message", header, line)
                depth, in_forward, has_quotes = line.depth if header.fields else following.depth, True, False
            elif following.depth > depth:
                has_quotes = True
            elif not in_forward and _may_answer_within(kept):
                kept += _heading("Earlier message", header, line)
                in_forward = True
            else:
                header, is_left_out = header._replace(end=len(lines)), True
            at = header.end
        elif is_quoted:
            end = next((after for after in range(at, len(lines)) if lines[after].depth <= depth), len(lines))
            quote = [quoted for quoted in lines[at:end] if quoted.words]
            is_attributed = start is not None or any(_is_attribution(first.words, thread) for first in quote[:1])
            has_quotes |= is_attributed
            is_left_out = is_attributed or (has_quotes and not all(map(_as_typed, quote)))
            if is_left_out:
                kept[len(kept) if start is None else start :] = [Line()]
            else:
                kept += (_as_typed(quoted) or quoted for quoted in lines[at:end])
            at = end
        else:
            kept.append(line)
            at += 1
        if is_left_out and in_forward:
            unread.append("the messages that the forwarded or earlier message quotes are not read: save them as files")
    return _unsigned(kept)


def _as_typed(line: Line) -> Line | None:
    """The line, if its ">" may mean "more than"."""
    if line.depth == 1 and _COMPARISON.match(line.words):
        return line._replace(markdown="\\>" + markup.escaped(line.words))
    return None


def _is_attribution(words: str, thread: Thread) -> bool:
    """Whether a mail program wrote the line, as in "On 3 March 2025 at 16:10, Ada <ada@example.org> wrote:"."""
    if not words.endswith(":") or not _DATE.search(words):
        return False
    has_verb = bool(_WROTE.search(words))
    signs = has_verb, bool(_CLOCK.search(words)), words.rstrip(": ").endswith(">") or (has_verb and "@" in words)
    return sum(signs) > 1 or (has_verb and thread.is_reply)


def _attribution_start(kept: Sequence[Line], thread: Thread) -> int | None:
    """Where the last of these lines begin to introduce a quote. A long attribution is wrapped once."""
    last = next((at for at in range(len(kept))[:-_LONGEST_HEADER:-1] if kept[at].words), -1)
    starts = (start for start in (last, last - 1) if start >= 0)
    return next((at for at in starts if _is_attribution(_joined(kept[at : last + 1]), thread)), None)


def _joined(lines: Sequence[Line]) -> str:
    return " ".join(line.words for line in lines).strip()


def _header(lines: Sequence[Line], at: int, thread: Thread) -> _Header | None:
    """Reads the header of an earlier message. People write such blocks too, so it needs a sign of a mail program."""
    marker = lines[at].words.strip("-_: \xa0").lower()
    is_marked = marker in (*mail_words.FORWARDED, *mail_words.ORIGINAL) and lines[at].words.endswith(("-", ":"))
    fields: dict[str, str] = {}
    end, meaning = at + is_marked, ""
    for place in range(end, min(at + _LONGEST_HEADER, len(lines))) if marker else ():
        words = lines[place].words
        found = _FIELD.fullmatch(words)
        known = mail_words.HEADER_LABELS.get(found[1].lower(), "") if found else ""
        if found and known and (known == "other" or known not in fields):
            meaning = known
            fields[meaning] = found[2]
        elif not words:
            continue
        elif place > end or meaning not in ("to", "other") or found or not _ADDRESS.search(words):
            break  # only a list of recipients goes on in the next line
        end = place + 1
    if is_marked and (fields or marker in mail_words.FORWARDED):
        return _Header(end, fields, marker)
    if (
        "from" not in fields
        or fields.keys().isdisjoint(("sent", "date"))
        or fields.keys().isdisjoint(("to", "subject"))
    ):
        return None
    has_address, subject = bool(_ADDRESS.search(fields["from"])), fields.get("subject")
    is_of_thread = bool(thread.subject and subject and subject.endswith(thread.subject))
    is_expected = (thread.is_reply or thread.is_forward) and (is_of_thread or (has_address and subject is not None))
    return _Header(end, fields, "") if is_expected or ("sent" in fields and (has_address or subject)) else None


def _heading(kind: str, header: _Header, line: Line) -> list[Line]:
    sender, sent = header.fields.get("from"), header.fields.get("sent") or header.fields.get("date")
    title = ", ".join(filter(None, (f"{kind} from {sender}" if sender else kind, sent)))
    return [Line(), Line(markup.heading(markup.escaped(title), 2), number=line.number), Line()]


def _may_answer_within(kept: Sequence[Line]) -> bool:
    """Outlook marks no quoted line, so an answer between or after them can't be told from them."""
    words = _joined(_unsigned(kept))
    return not re.search(r"[^\W_]", words) or bool(_WITHIN.search(words))


def _is_name(words: str) -> bool:
    """Whether the line is like "Ada Byrne" or "Head of Sales"."""
    parts = words.split()
    is_titled = all(part[0].isupper() or len(part) <= len("and") for part in parts)
    is_plain = re.fullmatch(r"(?:[^\W\d_]|[ .,&'’-])+(?<!\.)", words)
    return bool(is_plain) and len(parts) <= _LONGEST_NAME and is_titled and parts[-1][0].isupper()


def _paragraph(lines: Sequence[Line], at: int) -> list[Line]:
    return list(takewhile(lambda line: line.words, (lines[place] for place in range(at, len(lines)))))


def _signature_length(lines: Sequence[Line], at: int, *, follows_text: bool) -> int:
    """The number of lines of the signature that starts here. It never takes in a postscript."""
    line, most = lines[at], lines[at + 1 : at + 2 * _LONGEST_SIGNATURE + 2]
    rest = list(takewhile(lambda after: not _POSTSCRIPT.match(after.words), most))
    gap = next((place for place, after in enumerate(rest) if after.words), 0)
    if line.words == SIGNATURE_SEPARATOR:
        block = _paragraph(rest, gap)
        is_signature = block and len(block) <= _LONGEST_SIGNATURE and not _PROSE.search(block[0].words)
        return 1 + gap + len(block) if is_signature else 1
    if line.is_signature and line.words and follows_text and not _PROSE.search(line.words):
        block = list(takewhile(lambda after: after.is_signature, rest))
        if sum(bool(after.words) for after in block) < _LONGEST_SIGNATURE and not _POSTSCRIPT.match(line.words):
            return 1 + len(block)
    if _SIGN_OFF.fullmatch(line.words) and (names := list(takewhile(lambda after: _is_name(after.words), rest[gap:]))):
        return 1 + gap + len(names)
    return int(bool(_ADVERTISEMENT.fullmatch(line.words)))


def _unsigned(lines: Sequence[Line]) -> list[Line]:
    kept: list[Line] = []
    at, follows_text, is_signed = 0, False, False
    while at < len(lines):
        length = _signature_length(lines, at, follows_text=follows_text)
        if is_signed and not length and not kept[-1].words and _NOTICE.match(_joined(notice := _paragraph(lines, at))):
            length = len(notice)
        kept.append(Line() if length else lines[at])
        if kept[-1].words:
            follows_text = not kept[-1].is_signature
        is_signed |= bool(length)
        at += length or 1
    return kept
