"""Rewrites the syntax that GitHub, MkDocs, Docusaurus, MyST, kramdown and Obsidian add to Markdown."""

import re
from urllib.parse import quote

from riverbank.model.document import Span
from riverbank.sources.converters import markup
from riverbank.sources.parsers import includes
from riverbank.sources.parsers.directives import Directive, directive, role_text
from riverbank.sources.parsers.markdown.containers import Containers
from riverbank.sources.parsers.markdown.inline import PAGE
from riverbank.sources.parsers.markdown.rules import Rules
from riverbank.sources.parsers.rewrite import INCLUDES, LONG_COMMENT, OPEN_COMMENT, UNKNOWN_DIRECTIVE, unread

RULES = Rules()
_Found = re.Match[str]
_IN_A_PARAGRAPH = r"(?:[^\n]|\n(?![ \t>]*(?:\n|[-*+] |#+ |\|)))"
_OPTIONS = re.compile(r"(?:\n[ \t>]*(?::[\w-]+:|(?<=    )(?:type|open|select|attrs): )[^\n]*)*")
_NO_TEXT = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|bmp|avif|mp[34]|mov|webm|wav)\b", re.IGNORECASE)
_ATTRIBUTE = r"""(?:[#.][\w-]+|[\w-]+=(?:"[^"\n]*"|'[^'\n]*'|[^\s{}"']+))"""
_HOLDS_BLOCKS = re.compile(r"[ \t<{:\[]|[-*+] |\d+[.)] |!!!|\?\?\?|===|///|[`~]{3}")


@RULES.on("\\", r"\\.")
@RULES.on("`", rf"(?<!`)(`{{1,2}})(?!`){_IN_A_PARAGRAPH}{{1,2000}}?(?<!`)\1(?!`)")
def _literal(out: Containers, found: _Found) -> None:
    out.keep(found.end())


@RULES.on("`~:/", r"(`{3,}(?![^\n]*`)|~{3,}|:{3,}|/{3,}(?= \w| *$))[ \t]*([^\n]*)", starts_line=True)
def _fence(out: Containers, found: _Found) -> None:
    """Reads a code block, or a container: ":::tip Title", "```{note}", or "/// tab | Title"."""
    marker, info = found[1], found[2].strip()
    if not info and (out.is_open(marker) or marker[0] in ":/"):
        same = [one.name for one in out.open if one.name[0] == marker[0]]
        out.finish(marker if marker in same or not same else same[-1], found.end())
        return
    named = re.fullmatch(r"\{[. ]*([\w:-]+)[^{}]*\} *(.*)|([\w.-]+)[ |]*(.*)", info)
    is_myst = bool(named and named[1] and info[1] != "." and named[1] not in ("r", "python", "bash", "sql"))
    kind = directive((named[1] or named[3]) if named else "") if is_myst or marker[0] in ":/" else Directive.CODE
    closer = rf"^[ \t>]*{re.escape(marker)}{re.escape(marker[0])}*[ \t]*$"
    options = _OPTIONS.match(out.source, found.end())
    if kind is Directive.CODE and marker[0] in "`~":
        out.keep(out.find(closer, found.end()) or len(out.source))
    elif named and not is_myst and marker == ":::" and "." in (named[3] or ""):  # mkdocstrings writes a module's docs
        out.report(Span(*found.span()), INCLUDES)
        out.skip(found.end())
    elif kind in (Directive.NOTHING, Directive.INCLUDE) or (is_myst and kind in (Directive.UNKNOWN, Directive.CODE)):
        end = out.find(closer, found.end()) or found.end()
        if named and kind is Directive.INCLUDE:
            body = out.source[found.end() : end]
            target = includes.of_directive(named[1] or named[3], named[2] or named[4] or "", body)
            out.regions.append(unread(Span(found.start(), end), found[0], INCLUDES, target))
        elif kind is Directive.UNKNOWN:
            out.report(Span(*found.span()), UNKNOWN_DIRECTIVE)
        out.skip(end)
    elif named and options:
        title = re.sub(
            r"""^\[(.*)\].*|^\{.*?title=["'](.*?)["'].*|^\{.*|^"(.*)"$""", r"\1\2\3", named[2] or named[4] or ""
        )
        name = {Directive.TAB: "tab", Directive.BRANCH: "branch"}.get(kind, named[1] or named[3])
        if kind is Directive.CALLOUT and is_myst and title:  # its argument is the start of its text
            out.begin(marker, out.source.index(title, found.start() + len(marker) + len(named[1])), is_a_block=True)
        else:
            out.begin(marker, options.end(), name, f"only {title}" if name == "branch" else title, is_a_block=True)
    else:
        out.begin(marker, found.end(), is_a_block=True)


@RULES.on("\n", r"\n[ \t]*\n(?:[ \t]*\n)*+((?:(?: {4}|\t)[^\n]*\n?|[ \t]*\n)*)")
def _indented(out: Containers, found: _Found) -> None:
    """Keeps indented code as it is. Elsewhere, makes several blank lines one, as two would end an admonition."""
    before = out.source[max(found.start() - 2000, 0) : found.start()]
    if not found[1] or (
        out.indents_code
        and not out.open
        and not any(map(_HOLDS_BLOCKS.match, before.rpartition("\n\n")[2].split("\n")))
    ):
        out.keep(found.end() - 1)
    else:
        out.put("\n\n", found.start(1))


@RULES.on("!?=", r"(!!!|\?\?\?\+?)(?=[a-z])|===[!+]? +(?=[\"'])", starts_line=True)
def _admonition(out: Containers, found: _Found) -> None:
    out.put(f"{found[1]} " if found[1] else "!!! tab ", found.end())


@RULES.on("[", r"\[!([\w-]+)[^\]\n]*\][+-]?[ \t]*([^\n]*)", starts_line=True)
def _alert(out: Containers, found: _Found) -> None:
    """Reads "> [!NOTE]", which lasts as long as its quote."""
    if depth := out.line().count(">"):
        end = out.find(rf"\n(?!(?:[ \t]*>){{{depth}}})", found.end()) or len(out.source)
        kind = found[1].lower()
        is_alone = end <= found.end() + 1
        out.begin(
            "alert", found.start(2) if is_alone else found.end(), kind, found[2] * (not is_alone), is_a_block=True
        )
        out.close("alert", end)


@RULES.on("-", r"-+8<-+[ \t]*([^\n]*)", starts_line=True)
def _snippet(out: Containers, found: _Found) -> None:
    end = found.end() if found[1] else out.find(r"-+8<-+[ \t]*$", found.end()) or found.end()
    whole = Span(found.start(), end)
    if not found[1]:  # a block has a file on each line, and a semicolon turns one off
        for line in map(str.strip, out.source[found.end() : end].split("\n")[:-1]):
            if line and not line.startswith(";"):
                out.regions.append(unread(whole, f"{found[0]} {line}", INCLUDES, includes.of_snippet(line)))
    elif not found[1].startswith("["):  # which only marks where a snippet starts or ends
        out.report(whole, INCLUDES, includes.of_snippet(found[1]))
    out.skip(end)


@RULES.on("%", r"(?<![\w%])%%")
def _obsidian_comment(out: Containers, found: _Found) -> None:
    """A lone "%%" in a sentence is text. One that hides more than its author may have meant is reported."""
    end, starts_line = out.find("%%", found.end()), out.is_at_line_start()
    if end is None and starts_line and out.ends_line(found.end()):
        out.report(Span(*found.span()), OPEN_COMMENT)
        out.skip(len(out.source))
    elif end:
        if not starts_line and re.search(r"\n\s*\n", out.source[found.end() : end]):
            out.report(Span(found.start(), end), LONG_COMMENT)
        out.skip(end)


@RULES.on("%", r"(?<![^\n])% [^\n]*")
def _myst_comment(out: Containers, found: _Found) -> None:
    if not out.is_mid_sentence():
        out.skip(found.end())


@RULES.on("![", r"(!?)\[\[([^\[\]|\n]{1,300}?)(?:\\?\|([^\[\]\n]{0,300}))?\]\](?!\()")
def _wikilink(out: Containers, found: _Found) -> None:
    page, _, section = found[2].partition("#")
    if found[1] or found[2].strip("_").upper() == "TOC":
        if found[1] and not _NO_TEXT.search(page):
            out.report(Span(*found.span()), INCLUDES, includes.of_embed(page, section))
        out.skip(found.end())
    elif found[2] == found[2].strip() and any(map(str.isalpha, found[2])) and page[:1] not in ("'", '"', ":", "$"):
        name = page.rpartition("/")[2].removesuffix(".md")
        shown = (found[3] or "").strip() or name or section.lstrip("^")
        # An alias such as "the cache" stands for the page. One such as "Acme" or "30 days" stands for itself.
        meant = name if shown == name or (not section and re.fullmatch(r"(?:the|our|this) [a-z -]+", shown)) else ""
        out.put("[", out.source.index(shown, found.start(3 if found[3] and found[3].strip() else 2)))
        out.keep(out.cursor + len(shown))
        out.put(f"]({PAGE + quote(meant) if meant else quote(found[2])})", found.end())


@RULES.on(":", r"(?<=\w)::(?= )")
def _inline_field(out: Containers, found: _Found) -> None:
    if re.fullmatch(r"[\s>*+-]*[\w -]+", out.line()):
        out.put(":", found.end())


@RULES.on("[", r"\[\^[^\s\[\]]{1,80}\](:?)")
def _footnote_reference(out: Containers, found: _Found) -> None:
    if found[1] and out.is_at_line_start():
        out.keep(found.end())
    elif not re.search(r"\w-\w\]|\\", found[0]) or out.find(rf"^[ \t>]*{re.escape(found[0].rstrip(':'))}:", 0):
        out.hide(found.start(1))


@RULES.on("^", rf"\^\[({_IN_A_PARAGRAPH}{{1,1000}}?)\](?!\()")
def _inline_footnote(out: Containers, found: _Found) -> None:
    if re.search(r"\w \w", found[1]):
        out.put(" (", found.start(1))
        out.keep(found.end(1))
        out.put(")", found.end())


@RULES.on(
    "{",
    r"\{::comment\}(?s:.{0,5000}?)\{:/(?:comment)?\}"
    rf"|\{{:[^{{}}\n]{{0,300}}\}}|\{{ *[#.][\w-]+(?: +{_ATTRIBUTE})* *\}}",
)
@RULES.on("{", rf"(?<=[)\]*`])\{{ *{_ATTRIBUTE}(?: +{_ATTRIBUTE})* *\}}")
@RULES.on("{", r"\{--(?s:.{1,2000}?)--\}|\{>>(?s:.{1,2000}?)<<\}|\{~~(?s:.{0,2000}?)~>|\{(?:\+\+|==)")
@RULES.on("~+=", r"(?:~~|\+\+|==)\}")
@RULES.on("*-1", r"(?<![^\n])(?:[*-]|1\.) [^\n]*\n\{: ?toc\}")
@RULES.on("^", r"(?<=\s)\^[A-Za-z0-9-]+[ \t]*$")
@RULES.on("[", r"(?<![^\n])\[(?:TOC|_TOC_|toc)\][ \t]*$")
@RULES.on("*", r"(?<![^\n])\*\[[^\]\n]+\]:[^\n]*")
@RULES.on("(", r"(?<![^\n])\([\w:.-]+\)=[ \t]*$")
def _no_text(out: Containers, found: _Found) -> None:
    """Attributes, critics' deletions and comments, block ids, tables of contents, abbreviations and targets."""
    out.skip(found.end())


@RULES.on("=^", r"(?<![\w=^])(==|\^\^)(?![\s=^])([^\n]{1,500}?)(?<![\s=^])\1(?![\w=^])")
@RULES.on("[", r"(?<![\w\]!])(\[)([^\[\]\n]{1,300})\](?=\{[#.:])")
def _highlight(out: Containers, found: _Found) -> None:
    out.hide(found.start(2))
    out.hide_later(Span(found.end(2), found.end()))


@RULES.on("~", r"(?<![^\s(])~(?![\s~/\d])[^~\n]{1,200}?(?<![\s/(])~(?![\w~/])")
def _struck_out(out: Containers, found: _Found) -> None:
    out.skip(found.end())


@RULES.on("+", r"(?<![\w+])\+\+([a-z0-9\"-]+(?:\+[a-z0-9\"-]+)*)\+\+")
def _keys(out: Containers, found: _Found) -> None:
    out.put(markup.code(found[1]), found.end())


@RULES.on("{", r"\{([a-z][\w:-]*)\}`([^`]{1,500})`")
def _role(out: Containers, found: _Found) -> None:
    words, is_code = role_text(found[1], found[2])
    out.put(markup.code(words) if is_code else markup.escaped(words), found.end())
