"""Finds what a page takes from elsewhere: the files that it includes, and the variables that it uses."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from riverbank.errors import SourceError
from riverbank.model.document import Fragment, Paragraph, Region, RegionKind, Span, walk
from riverbank.model.metadata import Metadata, Standing
from riverbank.model.surroundings import UNPUBLISHED, Host, Surroundings
from riverbank.sources.formats import format_for
from riverbank.sources.fragments import overriding, split_into_fragments
from riverbank.sources.hosting import passed_on
from riverbank.sources.parse import read_page
from riverbank.sources.parsers.variables import NAME, VARIABLE
from riverbank.sources.selections import heading_key, tagged

_IN_MARKDOWN = (
    r"-8<-|!\[\[|\{(?:md)?include\}|\.mdx?[\"']"
    r"|(?:\{%[-+]?|\{\{[<%]|<|:::|///)\s{0,100}(?i:include|render|read-?file|file|snippet|partial|reuse)"
)
# By parser: a sign that a text may have an include, and its variables' names.
# A chat's variables are ids of users and channels.
_SYNTAX = {
    "parse_markdown": (_IN_MARKDOWN, VARIABLE.pattern),
    "parse_mdx": (_IN_MARKDOWN, rf"{VARIABLE.pattern}|\{{ *({NAME}) *\}}"),
    "parse_rst": (r"(?i)include ?::", r"(?<!\w)\|([^\s|](?:[^|\n]{0,100}[^\s|])?)\|"),
    "parse_asciidoc": (r"include::", r"\{(\w[\w-]{0,200})\}"),
    "parse_json": ("", r"[\"@#]([BCGUW][A-Z0-9]{1,20})(?=[\"|>])"),
}
# What may give a name a value: in AsciiDoc and reStructuredText, in a template's tag, and in front matter.
_DEFINITION = re.compile(r"(?:^|\[):!?([\w-]+)!?:|\.\. +\|([^|\n]{1,100})\|", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\s*+(?:(---|\+\+\+).*?\n\1|\{\s*\".*?\n\})", re.DOTALL)
_TAG = re.compile(r"\{(?:%|\{[<%])(?:[^%>{]|[%>](?!\})|\{(?![{%]))*+")
_BINDING = re.compile(r"\b(?:set|for|capture|tablerow|as) +([\w-]++(?:, *[\w-]+)*)")
_KEY = re.compile(r"""(?<![\w-])([\w-]++)["']? *+[:=](?!=)|^\[([\w.-]+)""", re.MULTILINE)
_CONDITIONAL = Metadata(Standing.INFORMAL, "a partial that is included under a condition")
_LONGEST_LEAD_IN = 200


class Include(NamedTuple):
    """`target`, `selection` and `is_rooted` are those of a `Target`.

    The rest is for a page that is itself included: whether it `is_in_partial` or `is_unpublished`, and the include's
    `line` and the named `sections` around it, which tell whether it is in the part that is included.
    """

    target: str
    host: Host
    selection: str = ""
    is_rooted: bool = False
    is_in_partial: bool = False
    line: int = 1
    sections: tuple[str, ...] = ()
    is_unpublished: bool = False


class References(NamedTuple):
    includes: tuple[Include, ...] = ()
    variables: tuple[str, ...] = ()


def is_text_with_references(path: str) -> bool:
    return _parser(path) in _SYNTAX


def references(path: str, text: str, around: Surroundings) -> References:
    if not is_text_with_references(path):
        return References()
    sign, variable = _SYNTAX[_parser(path)]
    names = {name for found in re.finditer(variable, text) for name in _spellings(found, _parser(path))}
    try:
        includes = tuple(_includes(path, text, around)) if sign and re.search(sign, text) else ()
    except SourceError:  # compiling the page reports it
        includes = ()
    return References(includes, tuple(sorted(names)))


def _parser(path: str) -> str:
    return format_for(path).parser.partition(":")[2]


def _spellings(found: re.Match[str], parser: str) -> set[str]:
    name = "".join(found.groups(""))
    ignores_case = parser in ("parse_rst", "parse_asciidoc") or found[0].startswith(("{{<", "{{%"))
    return {name, name.lower()} if ignores_case else {name}


def _includes(path: str, text: str, around: Surroundings) -> Iterator[Include]:
    page = read_page(path, text, around)
    tags = [(region.span, region.target) for region in page.regions if region.target]
    if not tags:
        return
    # A tab or a callout with nothing but an include in it is empty, so the places are found with words in them.
    filled = _with_words_at(text, [span for span, _ in tags])
    places = read_page(path, filled, around)
    fragments = list(split_into_fragments(places.parts, places.heading, places.regions, filled, filled))
    fragments = fragments or [Fragment(Span(0, 0), "", (), None, ())]
    lead_ins = dict(_lead_ins(fragments, filled))
    breaks, sections = [found.start() for found in re.finditer("\n", text)], list(tagged(text))
    bound = _bound(text)
    # An unpublished file stands as the page that includes it does.
    is_unpublished = overriding(around.ruled, around.conventional).reason == UNPUBLISHED.reason
    conventional = around.conventional._replace(standing=None, reason=None) if is_unpublished else around.conventional
    for span, target in tags:
        fragment = fragments[max(bisect_right(fragments, span.start, key=lambda own: own.span.start) - 1, 0)]
        regions = fragment.regions_of(Span(span.start, span.start + 1))
        labels = [region.label for region in regions if region.label]
        headings = (*fragment.headings, *labels, *lead_ins.get(span.start, ()))
        own = overriding(fragment.metadata, overriding(page.metadata, conventional))
        host = Host(page.title, headings, _under(regions, passed_on(overriding(around.ruled, own))), bound=bound)
        _, marked = sections[bisect_right(sections, span.start, key=lambda section: section[0].start) - 1]
        names = (*marked, *map(heading_key, filter(None, (page.title, *fragment.headings))))
        line = bisect_left(breaks, span.start) + 1
        yield Include(
            target.path, host, target.selection, target.is_rooted, around.is_partial, line, names, is_unpublished
        )


def _bound(text: str) -> tuple[str, ...]:
    """Errs towards too many names, as that only leaves a partial's variable without a value."""
    front_matter = found[0] if (found := _FRONT_MATTER.match(text)) else ""
    tags = "\n".join(_TAG.findall(text))
    names = [*map("".join, _DEFINITION.findall(text)), *map("".join, _KEY.findall(f"{front_matter}\n{tags}"))]
    names += _BINDING.findall(tags)
    return tuple(sorted({name.strip().lower() for listed in names for name in re.split("[,.]", listed)} - {""}))


def _with_words_at(text: str, spans: list[Span]) -> str:
    """Keeps the offsets, but joins the lines of a tag. `spans` are sorted."""
    pieces, cursor = [], 0
    for start, end in spans:
        if start >= cursor:
            pieces += [text[cursor:start], "Text.".ljust(end - start)[: end - start]]
            cursor = end
    return "".join([*pieces, text[cursor:]])


def _lead_ins(fragments: list[Fragment], text: str) -> Iterator[tuple[int, tuple[str]]]:
    """Each sentence that ends a line with a colon, by the offset of what follows it, as it may negate a whole list."""
    paragraphs = (block for fragment in fragments for block in walk(fragment.blocks) if isinstance(block, Paragraph))
    for paragraph in paragraphs:
        plain = paragraph.text.plain
        for colon in re.finditer(r":$", plain, re.MULTILINE):
            sentence = re.split(r"[.!?]\s+", plain[max(colon.start() - _LONGEST_LEAD_IN, 0) : colon.start()])[-1]
            if following := re.compile(r"[^\s*_>]").search(text, paragraph.text.offset(colon.start()) + 1):
                yield following.start(), (" ".join(sentence.split()),)


def _under(regions: list[Region], metadata: Metadata) -> Metadata:
    is_conditional = metadata.standing is Standing.CURRENT and any(own.kind is RegionKind.BRANCH for own in regions)
    return overriding(_CONDITIONAL, metadata) if is_conditional else metadata
