"""Rewrites the tags of template languages in Markdown: Hugo's shortcodes, Jinja, Liquid and GitBook's blocks."""

import re

from riverbank.model.document import Span, Target
from riverbank.sources.converters import markup
from riverbank.sources.converters.icons import Icon, sign_named
from riverbank.sources.parsers import includes
from riverbank.sources.parsers.markdown.containers import Containers
from riverbank.sources.parsers.markdown.rules import Rules
from riverbank.sources.parsers.rewrite import INCLUDES, MADE_ELSEWHERE
from riverbank.sources.parsers.titles import CALLOUTS
from riverbank.sources.parsers.variables import NAME, VARIABLE
from riverbank.text.ticks import is_mentioned
from riverbank.text.words.grammar import word_set

RULES, MDX_RULES = Rules(), Rules()
_Found = re.Match[str]
_ARGUMENTS = r"""((?:"[^"\n]{0,1000}"|`[^`]{0,1000}`|[^"`{}]|[{}](?![{}%])){0,2000}?)"""
_BRANCHES = word_set("if unless for case ifversion ifequal ifdef macro tablerow capture each")
_ALTERNATIVES = word_set("else elif elsif elseif when empty")
_KEYWORDS = word_set("else end")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_CONDITIONAL = re.compile(r"(?i:if|unless|when|only|conditional)(?![a-z])")
_ICON = re.compile(r"(?i:icon)$|^Icon|^(?:fa[srb]?|emoji)$")
_CELL_END = re.compile(r" *+(?:\||$)", re.MULTILINE)
_BULLET = re.compile(r"[\s>]*(?:[-*+]|\d+[.)])\s+")
_CODE = word_set("highlight codeblock mermaid katex math code-toggle")
_COMMENTS = word_set("comment todo")
_INCLUDES = word_set(
    """include include_relative include_cached includes render readfile import from extends file snippet
    include-markdown include-md include-file includefile read-file partial reuse"""
)
_BINDING = word_set("set assign for capture tablerow macro with")
# Tags that show no words of their own.
_NO_TEXT = word_set(
    """assign set load break continue do toc tableofcontents figure img image youtube vimeo video icon embed br children
    anchor button doccardlist tocinline head seo"""
)


def attribute(arguments: str, *names: str) -> str:
    """The value of the first of these attributes that a tag has."""
    for name in names:
        if found := re.search(rf"""(?<![\w-]){name} ?= ?\{{?(?:"([^"]*)"|'([^']*)')""", arguments):
            return found[1] or found[2] or ""
    return ""


def component(out: Containers, name: str, arguments: str, end: int, closer: str) -> None:
    """Reads the opening tag of a shortcode, a block or a JSX element. `closer` is the pattern of its closing tag."""
    kind, closed = name.lower(), None if arguments.rstrip().endswith("/") else out.find(closer, end)
    if name in out.imports:
        out.report(Span(out.cursor, end), INCLUDES, Target(out.imports[name]))
        out.begin(name, end) if closed else out.skip(end)
    elif (not closed or re.compile(rf"\s*{closer}").match(out.source, end)) and (
        shown := _icon(out, name, arguments, closed or end)
    ):
        out.put(f"{shown} ", closed or end)
    elif closed and kind in _COMMENTS:
        out.skip(closed)
    elif closed and kind in _CODE:
        as_code(out, end, closed, attribute(arguments, "lang", "language") or "".join(arguments.split()[:1]))
    elif closed and (_CONDITIONAL.match(name) or re.search(r"\b(?:if|unless|when|condition)=", arguments)):
        out.begin(name, end, "branch", " ".join(f"{name} {arguments}".split()))
    elif closed:
        is_a_tab = kind in ("tab", "tabitem", "tabpanel", "tabs.tab", "code-tab")
        title = attribute(
            arguments,
            "title",
            "label",
            "summary",
            "header",
            "tabName",
            "name",
            "path",
            "query",
            "body",
            *["value"] * is_a_tab,
        )
        title = title or "".join(re.findall(r'^\s*"([^"]*)"', arguments)) * (kind != "tabs")
        kind = "tab" if is_a_tab else kind if kind in CALLOUTS else ""
        out.begin(name, end, kind, title * (name.lower() not in ("tabs", "tabpane", "code")))
    elif words := attribute(arguments, "text", "content") * (kind not in _NO_TEXT):
        start = out.source.index(words, out.cursor)
        out.hide(start)
        out.hide_later(Span(start + len(words), end))
    elif kind in _NO_TEXT:
        out.skip(end)
    elif kind in _INCLUDES:
        out.report(Span(out.cursor, end), INCLUDES, includes.of_tag(kind, arguments))
        out.skip(end)
    elif out.is_at_line_start() and out.ends_line(end):
        out.report(Span(out.cursor, end), MADE_ELSEWHERE)
        out.skip(end)
    else:
        out.put(markup.code(f"{{{{ {name} {arguments.strip(' /')} }}}}"), end)


def _icon(out: Containers, name: str, arguments: str, end: int) -> str:
    """What an icon shows in a cell or at the start of an item. Any other tag, or one elsewhere, gives ""."""
    is_an_icon = _ICON.search(name) is not None
    if not (is_an_icon or sign_named(name)):
        return ""
    line = out.line()
    is_alone = line.rstrip().endswith("|") and _CELL_END.match(out.source, end) is not None
    is_placed = ("|" in line and not is_mentioned(line)) or _BULLET.fullmatch(line)
    if not (is_alone or (is_placed and (is_an_icon or not arguments.strip(" /")))):
        return ""
    first = "".join(re.findall(r"""^\s*["']?([\w -]++)(?!=)""", arguments))
    named = attribute(arguments, "icon", "name", "type", "class", "className") or first
    labels = [attribute(arguments, "aria-label", "label", "alt", "title")]
    icon = Icon(labels, [f"icon {word}" for word in (name, *re.split(r"[\s:]", named))], named.strip() or name)
    return icon.sign or (markup.escaped(icon.caption("")) if is_alone else "")


def as_code(out: Containers, start: int, end: int, language: str) -> None:
    """Rewrites the text between a tag that ends at `start` and one that ends at `end` as code."""
    stop = max(out.source.rfind(opener, start, end) for opener in ("{{", "{%", "</"))
    stop -= out.source.startswith("{{", stop - 1)
    if "\n" not in out.source[start:stop]:
        out.put(markup.code(out.source[start:stop]), end)
        return
    out.part()
    out.put(f"````{re.sub(r'[^a-z]', '', language)}" + "\n" * (not out.ends_line(start)), start)
    out.keep(stop)
    out.put("\n" * (not out.is_at_line_start()) + "````", end)


@RULES.on("{", VARIABLE.pattern)
def _known_variable(out: Containers, found: _Found) -> None:
    if found[1] not in _KEYWORDS:
        _put_value(out, out.variables.value_of(found), found.end())


@MDX_RULES.on("{", rf"\{{ *({NAME}) *\}}")
def _known_expression(out: Containers, found: _Found) -> None:
    """A bare name is the page's own JavaScript, if it has any."""
    if "." in found[1] or not out.find(r"^(?:export|import) ", 0):
        _put_value(out, out.variables.value(found[1]), found.end())


def _put_value(out: Containers, value: str | None, end: int) -> None:
    """Every mark of punctuation is escaped, so that no value is read as markup."""
    if value:
        out.put_value(_PUNCTUATION.sub(r"\\\g<0>", value), end)
    elif value is not None:
        out.skip(end)


@RULES.on("{", r"\{\{-? ?/\*|\{#(?![\w-]+\})|\{\{!--|\{/\*")
def _comment(out: Containers, found: _Found) -> None:
    closer = {"#": r"#\}", "-": r"--\}\}"}.get(found[0][-1], r"\*/ ?-?\}\}" if found[0][1] == "{" else r"\*/ ?\}")
    if end := out.find(closer, found.end()):
        out.skip(end)


@RULES.on("<", r"<%#(?s:.{0,2000}?)%>")
def _embedded_comment(out: Containers, found: _Found) -> None:
    out.skip(found.end())


@RULES.on("{", r"\{\{[<%]/\*[^\n]{0,500}?\*/[>%]\}\}")
def _escaped_shortcode(out: Containers, found: _Found) -> None:
    out.put(markup.code(found[0].replace("/*", "").replace("*/", "")), found.end())


@RULES.on("]", r"\]\(([^()\n{]{0,200}\{[{%][^\n]{0,300}?[%}]\}[^()\n]{0,200})\)")
def _address(out: Containers, found: _Found) -> None:
    named = re.search(r"""["']([^"'\s]+)["']|(?:link|post_url) +(\S+)""", found[1])
    out.put(markup.link("x", (named[1] or named[2]) if named else found[1])[2:], found.end())


@RULES.on("{", rf"\{{\{{[<%]\s*(/?)\s*([\w./-]+){_ARGUMENTS}[>%]\}}\}}")
def _shortcode(out: Containers, found: _Found) -> None:
    if found[1]:
        out.finish(found[2], found.end())
    else:
        component(out, found[2], found[3], found.end(), rf"\{{\{{[<%]\s*/\s*{re.escape(found[2])}\s*[>%]\}}\}}")


@RULES.on("{", r"\{%[-+]?\s*(#|[\w-]+)((?s:.){0,2000}?)[-+]?%\}")
@RULES.on("{", r"\{\{~?(?:#(?=if|unless|each)|(?=/(?:if|unless|each)))(/?\w+)([^{}]{0,500}?)~?\}\}")
@RULES.on("<", r"<%-? *(if|unless|elsif|else|end)\b([^%]{0,500}?)-?%>")
@RULES.on("{", r"\{\{-? *(if|else|end|range|with)\b([^{}]{0,500}?)-?\}\}")
def _tag(out: Containers, found: _Found) -> None:
    name, condition = "end" if found[1][0] == "/" else found[1], " ".join(f"{found[1]} {found[2]}".split())
    closer = rf"\{{%[-+]?\s*end{re.escape(name)}\s*[-+]?%\}}"
    if name in _BINDING:
        out.variables.assign(found[2], is_sure=name in ("set", "assign") and not out.is_open("branch"))
    if name in _BRANCHES or (name in ("range", "with") and found[0][1] == "{"):
        out.begin("branch", found.end(), "branch", condition)
    elif name in _ALTERNATIVES and out.is_open("branch"):
        before = next(one.title for one in reversed(out.open) if one.name == "branch")
        is_inline = not (out.is_at_line_start() and out.ends_line(found.end())) and out.is_mid_sentence()
        out.close("branch")
        out.put(" / " if is_inline else "" if out.is_at_line_start() else " ")
        label = f"otherwise, not {before}" if name == "else" and before.startswith("if") else condition
        out.begin("branch", found.end(), "branch", label)
    elif name == "end" or (name.startswith("end") and (name[3:] in _BRANCHES or out.is_open(name[3:]))):
        out.finish("branch" if name[3:] in _BRANCHES or name == "end" else name[3:], found.end())
    elif name == "#" or name.startswith("end") or (name == "set" and "=" in found[2]):
        out.skip(found.end())
    elif name in ("raw", "verbatim") and (end := out.find(closer, found.end())):
        out.skip(found.end())
        out.keep(out.source.rindex("{%", found.end(), end))
        out.skip(end)
    else:
        component(out, name, found[2], found.end(), closer)


@RULES.on("{", r"\{\{[^{}\n]{1,300}\}\}")
@RULES.on("<", r"<%[^%\n]{1,300}%>")
def _variable(out: Containers, found: _Found) -> None:
    """The variable's value is unknown. As code, it is neither a word nor a name."""
    if out.is_at_line_start() and out.ends_line(found.end()) and not out.is_mid_sentence():
        out.report(Span(*found.span()), MADE_ELSEWHERE)
        out.skip(found.end())
    else:
        out.put(markup.code(found[0].replace("|", "¦").replace("<%", "{{").replace("%>", "}}")), found.end())
