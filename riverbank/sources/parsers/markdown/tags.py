"""Rewrites the HTML and the JSX in Markdown."""

import re

from riverbank.model.document import Span
from riverbank.sources.converters import markup
from riverbank.sources.converters.html import HIDING, embedded_html
from riverbank.sources.converters.html_marks import icon_in
from riverbank.sources.converters.icons import sign_named
from riverbank.sources.parsers.markdown.containers import Containers
from riverbank.sources.parsers.markdown.inline import HTML_ELEMENTS
from riverbank.sources.parsers.markdown.rules import Rules
from riverbank.sources.parsers.markdown.templates import as_code, attribute, component
from riverbank.sources.parsers.rewrite import aligned
from riverbank.sources.parsers.titles import is_a_claim
from riverbank.text.ticks import UNTICKED, is_mentioned
from riverbank.text.words.grammar import word_set

RULES, MDX_RULES = Rules(), Rules()
_Found = re.Match[str]
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,2000}+\}){0,2000}+\}){0,2000}+\}){0,4000}+\}"
_TAG = rf"""<(/?)([A-Za-z][\w.-]*+)(?![:@])((?:"[^"]{{0,2000}}"|'[^'\n]{{0,500}}'|{_BRACED}|[^<>"'{{}}]){{0,2000}}+)>"""
_NO_WORDS = re.compile(r"<!--.*?-->|<[^<>]*>|(?<=&)#?\w+;", re.DOTALL)
_UNSEEN = word_set("script style template noscript nav del s strike svg iframe object select button textarea video")
_WRAPPERS = word_set("div section details aside article main center figure figcaption blockquote header footer p")
_STRUCTURES = word_set("table ul ol dl h1 h2 h3 h4 h5 h6")
_BADGE = re.compile(r"\b(?:badge|pill|chip|label|tag)\b")
_ORDINALS = ("st", "nd", "rd", "th")


@RULES.on("<", "<!--")
def _comment(out: Containers, found: _Found) -> None:
    end = out.find("-->", found.start() + 2)
    if not end and out.is_at_line_start():
        out.report(Span(*found.span()), "is never closed, so all that follows it counts as a comment")
    if end or out.is_at_line_start():
        out.skip(end or len(out.source))


@RULES.on("[", r"\[(?://|comment|_?[a-z]+_)\]: *(?:#|<>)[^\n]*", starts_line=True)
def _comment_as_a_link(out: Containers, found: _Found) -> None:
    out.skip(found.end())


@RULES.on("<", r"<(i|span|em|[a-z]+-icon)\s[^<>]{1,500}+(?:(?<=/)>|>\s*+[a-z_]{0,40}+\s*+</\1>)")
@RULES.on("<", r"<svg\s(?:[^<]|<(?!/?svg)){1,5000}+</svg>")
def _icon(out: Containers, found: _Found) -> None:
    icon = None if HIDING.search(found[0]) else icon_in(found[0])
    _put_sign(out, icon.sign if icon else "", found.end())


@RULES.on(":", r"(?<![\w:]):(?:material|octicons|fontawesome|simple)-[\w-]+:")
def _icon_shortcode(out: Containers, found: _Found) -> None:
    _put_sign(out, sign_named(found[0]), found.end())
    if out.cursor < found.end():
        out.skip(found.end())


def _put_sign(out: Containers, sign: str, end: int) -> None:
    if sign and not is_mentioned(out.line()) and not out.line().startswith("#"):
        out.put(f"{sign} ", end)


@RULES.on("<", r"""<input(?![^<>]{0,500}\bchecked)[^<>]{0,500}type=["']?checkbox[^<>]{0,500}>[ \t]*+(?=[^\s|])""")
def _empty_box(out: Containers, found: _Found) -> None:
    """Outside an item, a checkbox is the switch of a menu or a picture."""
    if re.fullmatch(r"[\s>]*(?:[-*+]|\d+[.)])\s+", out.line()):
        out.put(UNTICKED, found.end())


@RULES.on("<", _TAG)
def _tag(out: Containers, found: _Found) -> None:
    name, arguments = found[2], found[3]
    element = name.lower() if name.lower() in HTML_ELEMENTS and (name.islower() or name.isupper()) else ""
    closer = rf"</(?i:{element})\s*>" if element else rf"</{re.escape(name)}\s*>"
    if found[1]:
        if out.is_open(element or name) or element in _WRAPPERS:
            out.finish(element or name, found.end())
    elif element:
        _element(out, element, found, closer)
    elif name[0].isupper() and ("=" in arguments or arguments.endswith("/") or out.find(closer, found.end())):
        component(out, name, arguments, found.end(), closer)
    elif out.find(closer, found.end()):
        out.begin(name, found.end())


def _element(out: Containers, name: str, found: _Found, closer: str) -> None:
    is_hidden = HIDING.search(attribute(found[3], "style")) or re.search(r"(?<![\w\"=-])hidden\b(?![\"'-])", found[3])
    is_a_block = out.is_at_line_start()
    is_a_badge = out.is_mid_sentence() and "|" not in out.line() and _BADGE.search(attribute(found[3], "class"))
    needs_end = (
        is_hidden
        or is_a_badge
        or name in _UNSEEN
        or name in ("sup", "summary", "pre")
        or (name in _STRUCTURES and is_a_block)
    )
    end = _end_of(out, name, found.end(), closer) if needs_end else None
    inner = Span(found.end(), out.source.rindex("</", found.end(), end) if end else found.end())
    words = " ".join(_NO_WORDS.sub("", out.source[inner.start : inner.end]).split())
    if end and (is_hidden or name in _UNSEEN or (name == "sup" and words not in _ORDINALS)):
        is_a_power = name == "sup" and markup.is_raised_to_a_power(out.line())
        out.put(f"^{markup.escaped(words)}", end) if is_a_power else out.skip(end)
    elif condition := attribute(found[3], "v-if", "v-else-if", "v-show", "x-if", "ng-if"):
        out.begin(name, found.end(), "branch", f"if {condition}")
    elif end and is_a_badge:
        out.put(f"({markup.escaped(words)})", end)
    elif end and name == "summary":
        for fold in [one for one in out.open if one.name == "details"][-1:]:
            fold.title = words.strip("*_")
        out.begin(name, found.end(), is_a_block=True) if is_a_claim(words) else out.hide(end)
    elif end and name == "pre":
        code = re.compile(r"\s*<code\b[^<>]*>").match(out.source, inner.start)
        _convert(out, end) if code else as_code(out, inner.start, end, "")
    elif end and name in _STRUCTURES:
        _convert(out, end)
    elif name in _WRAPPERS and (is_a_block or out.find(closer, found.end())):
        out.begin(name, found.end(), is_a_block=True)
    elif is_a_block and name in ("img", "hr", "br", "input", "a", "span") and out.ends_line(found.end()):
        out.hide(found.end())


def _end_of(out: Containers, name: str, start: int, closer: str) -> int | None:
    """Finds the end of an element, which may hold others of its kind."""
    opener, end = re.compile(rf"<{name}\b", re.IGNORECASE), out.find(closer, start)
    depth = 0
    while end and (depth := depth + len(opener.findall(out.source, start, end))):
        if not (later := out.find(closer, end)):
            break
        start, end, depth = end, later, depth - 1
    return end


def _convert(out: Containers, end: int) -> None:
    out.part()
    source, margin = out.source[out.cursor : end], re.sub(r"[^\s>]", " ", out.line())
    for comment in re.finditer(r"<!--.*?-->", source, re.DOTALL):
        out.blank(Span(out.cursor + comment.start(), out.cursor + comment.end()))
    words = _NO_WORDS.sub(lambda one: " " * len(one[0]), source)
    out.put_text(aligned(embedded_html(source).replace("\n", f"\n{margin}"), words, out.cursor), end)
    out.part()


@RULES.on("i", r"(?<![^\n])import [\w{*][^\n]* from ['\"]")
@MDX_RULES.on(
    "ie", r"(?<![^\n])(?:import\s[\s\w{}*,]{0,500}['\"]|export (?:const|let|var|function|default|async|[{*]))"
)
def _module_code(out: Containers, found: _Found) -> None:
    """Leaves out JavaScript, which lasts up to a blank line that no indented line or closing bracket follows."""
    out.hide(out.find(r"(?=\n[ \t]*\n[^\s})\]])", found.end()) or len(out.source))


@MDX_RULES.on("<", r"</?>")
def _fragment(out: Containers, found: _Found) -> None:
    out.skip(found.end())


@MDX_RULES.on("{", _BRACED)
def _expression(out: Containers, found: _Found) -> None:
    if text := re.fullmatch(r"""\{\s*(['"`])([^'"`$]*)\1\s*\}""", found[0]):
        out.put(markup.escaped(text[2]), found.end())
    elif re.search(r"&&|\?|=>|<\w", found[0]):
        out.report(Span(*found.span()), "is not read: it is JavaScript")
        out.skip(found.end()) if out.is_at_line_start() else out.put("`{{ … }}`", found.end())
    else:
        out.put(markup.code(f"{{{{ {found[0].strip('{} ')} }}}}"), found.end())
