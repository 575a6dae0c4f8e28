"""Renders wiki pages as Markdown, and converts the Markdown to HTML."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from urllib.parse import quote

from markdown_it import MarkdownIt

from riverbank.model.status import BELIEVED
from riverbank.model.terms import digest
from riverbank.results.evidence_text import cited_place
from riverbank.results.pages import Claim, EntityPage
from riverbank.text.stems import plain_words

# Also escapes what GitHub, Jekyll and Hugo would interpret: tables, maths, templates, mentions and bare URLs.
_MARKUP = re.compile(
    r"[\\`*\[\]<>&|~${}#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=\bwww)\.|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]|!(?=\[)"
)
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# An address may have brackets in pairs, and doesn't end with a sentence's punctuation.
_ADDRESS = re.compile(r"""\b(https?://\w(?:[^\s<>()"“”]|\([^\s<>()]*\))*(?<![.,;:!?'’*\]]))""", re.IGNORECASE)
_HTML = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>:root {{ color-scheme: light dark }}
body {{ font: 16px/1.55 system-ui, sans-serif; max-width: 50rem; margin: 2rem auto;
padding: 0 1rem; overflow-wrap: anywhere }} li {{ margin: .5em 0 }} em {{ opacity: .75 }}
pre {{ white-space: pre-wrap }}
@media (min-width: 50rem) {{ th, td {{ max-width: 20rem; overflow-wrap: break-word }} }}</style></head>
<body>
{body}</body></html>
"""
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


def escaped(text: str) -> str:
    return _MARKUP.sub(lambda found: f"\\{found[0]}", _CONTROL.sub("\ufffd", " ".join(text.split())))


def spaced(text: str) -> str:
    """Escapes a part of a line, and makes links of its http and https addresses."""
    return "".join(address(part) if at % 2 else _with_spaces(part) for at, part in enumerate(_ADDRESS.split(text)))


def _with_spaces(text: str) -> str:
    """An exclamation mark would turn a link after it into an image."""
    return " " * text[:1].isspace() + re.sub("!$", r"\\!", escaped(text)) + " " * text[-1:].isspace()


def address(url: str) -> str:
    """A link that shows where it leads, or only text if the scheme is not http or https."""
    if not _ADDRESS.match(url):
        return escaped(url)
    target = quote(url, safe="%/:?#@!&'*+,;=~", errors="replace").replace("&", "&amp;")
    return f"[{escaped(url)}]({target})"


def file_name(entity: str, label: str, suffix: str) -> str:
    """Returns a name that is the same on every machine, and safe on every file system."""
    slug = "-".join(word for word in plain_words(label) if word.isascii() and word.isalnum())[:60].rstrip("-")
    return f"{slug or 'entity'}-{digest(entity)[:10]}{suffix}"


def _link(entity: str, label: str, suffix: str) -> str:
    return f"[{escaped(label)}]({file_name(entity, label, suffix)})"


def entity_markdown(page: EntityPage, suffix: str) -> str:
    names = [name for name in page.names if name != page.label]
    about = [f"Level: **{page.level}**"] * bool(page.level) + [escaped(", ".join(page.types))] * bool(page.types)
    about += [f"Also: {escaped('; '.join(names))}"] * bool(names) + [f"[Index](index{suffix})"]
    for origin in [claim.evidence[0] for claim in page.claims if claim.is_in_outline][:1]:
        about.insert(-1, f"From {escaped(origin.path)}" + (f" ({address(origin.url)})" if origin.url else ""))
    sections = {
        "Claims": [
            _claim(one, page, suffix) for one in page.claims if one.status in BELIEVED and not one.is_in_outline
        ],
        "Not established": [_claim(one, page, suffix) for one in page.claims if one.status not in BELIEVED],
        "Looked for and not found": [
            f"- {escaped(f'No {one.predicate_label}: {one.reason} ({one.path}:{one.line})')}" for one in page.absences
        ],
        "Mentioned in": [_claim(one, page, suffix) for one in page.mentions],
    }
    parts = (f"## {title}\n\n" + "\n".join(lines) for title, lines in sections.items() if lines)
    return "\n\n".join((f"# {escaped(page.label)}", " · ".join(about), *filter(None, [page.outline]), *parts)) + "\n"


def _claim(claim: Claim, page: EntityPage, suffix: str) -> str:
    parts = [f"- **{escaped(claim.text)}** *({claim.attribution})*", f"`{claim.status}`"]
    if claim.quote is not None:
        parts.append(f"“{escaped(claim.quote)}” ({escaped(cited_place(claim.evidence[0]))})")
    if claim.subject != page.iri:
        parts.append(_link(claim.subject, claim.subject_label, suffix))
    elif claim.links_object:
        parts.append(_link(claim.object, claim.object_label, suffix))
    return " · ".join(parts)


def index_markdown(pages: Iterable[tuple[str, str, str | None]], suffix: str) -> str:
    """Each item of `pages` is a label, an IRI and a level."""

    def lines() -> Iterator[str]:
        yield "# Index"
        ordered = sorted((("".join(plain_words(page[0])), *page[:2]), page[2]) for page in pages)
        for letter, group in groupby(ordered, key=lambda row: row[0][0][:1].upper()):
            yield f"\n## {letter or '…'}\n"
            yield from (
                f"- {_link(name, label, suffix)}{f' · {level}' * bool(level)}" for (_, label, name), level in group
            )

    return "\n".join(lines()) + "\n"


def as_html(markdown: str, title: str) -> str:
    return _HTML.format(title=html.escape(_CONTROL.sub(" ", title)), body=MARKDOWN.render(markdown))
