"""Converts an email to Markdown: what its sender wrote, without quoted messages and signatures.

The text of a plain message stays on the lines that it has in the file, unless it is in base64.
"""

import json
import quopri
import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import MIMEPart

from riverbank.errors import SourceError
from riverbank.sources.converters import markup
from riverbank.sources.converters.html import from_html
from riverbank.sources.decode import decode

_FORWARDED = r"\\?-+ ?Forwarded message ?-+$|Begin forwarded message:"
# What starts a signature, or an earlier message that has no ">" before its lines.
_END = re.compile(
    rf"^ *(?:\\?--[ \xa0]?$|{_FORWARDED}|\\?-{{2,}} ?(?:Original|Ursprüngliche|Message d'origine|Mensaje original).*-$"
    r"|Sent from my \w+.{0,20}$|Get Outlook for"
    r"|(?:(?:\\?_){10,}\n+)?(?:(?:From|Von|De) ?:.*\n+(?:Sent|Gesendet|Envoyé) ?:"
    r"|\w{2,5} ?: .*@.*\n\w+ ?: .*\d.*\n\w+ ?: ))",
    re.IGNORECASE | re.MULTILINE,
)
_SIGN_OFF = re.compile(
    r"^(?i:(?:(?:best|kind|warm|many) )?(?:regards|wishes|thanks|thank you|cheers|sincerely|best))[,!]?\n+"
    r"(?:[^\W\d_][\w.'-]*+ ?){1,4}(?<!\.)$",
    re.MULTILINE,
)
_SENTENCE = re.compile(r"^P\.?S\b|(?: [a-z]+){3}.*[.!?]$", re.MULTILINE)
_NOTICE = re.compile(r"confidential|intended recipient|unsubscribe|privileged|registered (?:in|office)", re.IGNORECASE)
_WROTE = re.compile(
    r"^(?:On|Am|Le|El|Op) [^\n]*\d[^\n]*(?:\n[^\n]*)??\b(?:wrote|schrieb|écrit|escribió|schreef)\b.*:$", re.MULTILINE
)
_QUOTED_HTML = re.compile(
    r"""<(?:blockquote|\w+(?=[^<>]*(?:gmail_quote|gmail_signature|moz-signature|moz-cite-prefix|yahoo_quoted|id=["']?Signature)))"""
)
_LIST_MARKER = re.compile(r" *(?:[-*•]|\d{1,3}[.)]) +")


def from_mail(data: bytes) -> str:
    raw = data.removeprefix(b"\xef\xbb\xbf").lstrip(b" \t").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    message = message_from_bytes(raw.lstrip(b"\n"), policy=policy.default)
    if not any(name in message for name in ("from", "subject", "date", "content-type")):
        raise SourceError("it has no From, Subject or Date header: save the message again as .eml")
    subject = re.sub(r"(?i)^(?:\s*(?:re|fwd?|aw|wg|sv)\s*:)+", "", message.get("subject", "")).strip()
    sent = message["date"] and message["date"].datetime
    fields = {"title": subject, "sender": str(message.get("from", "")), "date": sent and str(sent.date())}
    lines = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items() if value]
    head = "\n".join(["---", *lines, "---", ""]) * bool(lines)
    body = message.get_body(("plain", "html"))
    unread = [
        f"the attachment {part.get_filename() or part.get_content_type()} is not read: save it beside the message"
        for part in message.walk()
        if (part.is_attachment() or part.get_content_maintype() in ("application", "message")) and part is not body
    ]
    unread += ["a further part of the message is not read"] * any(
        sum(one.get_content_maintype() == "text" and not one.is_attachment() for one in part.iter_parts()) > 1
        for part in message.walk()
        if part.get_content_subtype() == "mixed"
    )
    if body is None:
        return markup.with_unread(head, ["the message has no text", *unread])
    text, first_line = _body(body, raw, unread)
    if re.search(f"(?im)^ *(?:{_FORWARDED})", text):
        unread.append("the forwarded message is not read: save it as a file of its own")
    return markup.with_unread(head + "\n" * (first_line - head.count("\n")) + _own_words(text).rstrip(), unread)


def _body(part: MIMEPart, raw: bytes, unread: list[str]) -> tuple[str, int]:
    """Returns the part as Markdown, and the number of lines before it in the file."""
    payload = part.get_payload(decode=True)
    data = payload if isinstance(payload, bytes) else b""
    if part.get_content_subtype() != "html" and part["content-transfer-encoding"] == "quoted-printable":
        written = str(part.get_payload()).encode(errors="replace")
        data = b"".join(_unwrapped(written)) if quopri.decodestring(written) == data else data
    else:
        written = data
    charset = part.get_content_charset()
    is_escaped = charset and charset.startswith("iso-2022")  # which is valid UTF-8 too
    text, is_assumed = (data.decode(str(charset)), False) if is_escaped else decode(data, charset)
    unread += ["the message names no encoding and is not UTF-8, so it was read as Windows-1252"] * is_assumed
    if part.get_content_subtype() == "html":
        text, notes = markup.split_unread(from_html(_QUOTED_HTML.sub(r"\g<0> hidden", text)))
        unread += notes
        return text, 0
    at = raw.find(b"\n\n" + written[:200])
    return "\n".join(map(_line, text.split("\n"))), raw.count(b"\n", 0, at + 2) if at >= 0 else 0


def _unwrapped(written: bytes) -> Iterator[bytes]:
    """Decodes quoted-printable. The lines that a paragraph loses come back as blank ones after it."""
    for paragraph in re.split(rb"(?<=\n\n)", written):
        yield quopri.decodestring(paragraph) + b"\n" * paragraph.count(b"=\n")


def _line(line: str) -> str:
    if line.lstrip().startswith(">"):
        return ""
    if item := _LIST_MARKER.match(line):
        return item[0].replace("•", "-") + markup.paragraph(markup.escaped(line[item.end() :]))
    return markup.paragraph(markup.escaped(line))


def _own_words(text: str) -> str:
    """An answer may stand between quoted lines, so only the line that introduces them is dropped."""
    end = _END.search(text)
    text = _WROTE.sub(lambda found: "\n" * found[0].count("\n"), text[: end.start()] if end else text)
    if sign_off := _SIGN_OFF.search(text):
        # The signature lasts up to a paragraph that has a sentence, and is no legal notice.
        paragraphs = re.compile(r"(?<=\n\n)(?:[^\n]+\n?)+").finditer(text, sign_off.end())
        stop = next(
            (one.start() for one in paragraphs if _SENTENCE.search(one[0]) and not _NOTICE.search(one[0])), len(text)
        )
        return text[: sign_off.start()] + "\n" * text.count("\n", sign_off.start(), stop) + text[stop:]
    return text
