"""Reads which file an include names, and which part of it, in each tool's syntax. An include of code names none."""

import re

from riverbank.model.document import Target
from riverbank.sources.selections import selection

_OPTION = re.compile(r"""(?<![\w-])([\w-]+) ?= ?\{?(?:"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|([^\s,}]+))""")
_FIRST_ARGUMENT = re.compile(r"""\s*(?:"([^"]+)"|'([^']+)'|`([^`]+)`|([^\s"'=,]++)(?! ?=))""")
_DIRECTIVE_OPTION = re.compile(r"^[ \t>]*:?([\w-]+):(?:[ \t]+(.*))?$", re.MULTILINE)
_SNIPPET = re.compile(r"(.+?)(?::([A-Za-z][\w-]*)|:([-\d:,]*))?")
_PATH_OPTIONS = ("file", "path", "page", "src", "filename", "name")
_CODE_OPTIONS = frozenset(("code", "literal", "lang", "language", "highlight"))
_TEXT_DIRECTIVES = ("include", "mdinclude")
_NOT_TEXT_TAGS = ("import", "from", "extends")
_LONGEST = 2000


def of_snippet(written: str) -> Target | None:
    """Reads pymdownx's "file.md", "file.md:section" and "file.md:3:8"."""
    found = _SNIPPET.fullmatch(written[:_LONGEST].strip().strip("\"'"))
    if not found:
        return None
    ranges = (piece if ":" in piece else f"{piece}:" for piece in (found[3] or "").split(",") if piece)
    return Target(found[1], selection(tags=found[2] or "", lines=",".join(ranges)), is_rooted=True)


def of_tag(name: str, arguments: str) -> Target | None:
    """Reads a tag of Jinja, Liquid, GitBook or include-markdown, a shortcode, or a component."""
    options = _options(arguments)
    first = _FIRST_ARGUMENT.match(arguments)
    path = "".join(first.groups("")) if first else next(filter(None, map(options.get, _PATH_OPTIONS)), "")
    is_code = any(options.get(option, "false") != "false" for option in _CODE_OPTIONS)
    if not path or name in _NOT_TEXT_TAGS or (is_code and name != "include"):  # Jekyll's options are the user's own
        return None
    ends = {"start_after": options.get("start", ""), "end_before": options.get("end", "")}
    chosen = selection(**ends) if first and not first[4] else ""
    return Target(path, chosen, is_rooted=name != "include_relative")


def of_directive(name: str, argument: str, body: str) -> Target | None:
    """Reads the directive of reStructuredText and MyST. Its `start-line` counts from 0, and `end-line` is left out."""
    options = {key.replace("-", "_"): value.strip() for key, value in _DIRECTIVE_OPTION.findall(body)}
    if name.lower() not in _TEXT_DIRECTIVES or not argument.strip() or _CODE_OPTIONS.intersection(options):
        return None
    start, end = (re.fullmatch(r"-?\d{1,9}", options.get(key, "")) for key in ("start_line", "end_line"))
    first = "" if not start else int(start[0]) if int(start[0]) < 0 else int(start[0]) + 1
    last = "" if not end else int(end[0]) - 1 if int(end[0]) < 0 else int(end[0])
    lines = f"{first}:{last}" if start or end else options.get("lines", "").replace("-", ":").replace(" ", "")
    ends = {key: options.get(key, "").strip("\"'") for key in ("start_after", "start_at", "end_before", "end_at")}
    return Target(argument.strip(), selection(lines=lines, **ends))


def of_asciidoc(path: str, attributes: str) -> Target:
    options = _options(attributes)
    lines = options.get("lines", "").replace("..", ":").replace(";", ",")
    tags = "" if lines else options.get("tag") or options.get("tags", "")
    return Target(path, selection(lines=lines, tags=tags))


def of_embed(page: str, section: str) -> Target | None:
    """Reads Obsidian's "Note", "Note#Heading" and "Note#^block"."""
    last = section.rpartition("#")[2].strip()
    chosen = selection(block=last[1:]) if last.startswith("^") else selection(heading=last)
    return Target(page.strip(), chosen) if page.strip() else None


def _options(arguments: str) -> dict[str, str]:
    written = {found[1]: "".join(found.groups("")[1:]) for found in _OPTION.finditer(arguments[:_LONGEST])}
    escapes = {"n": "\n", "t": "\t"}
    return {key: re.sub(r"\\(.)", lambda found: escapes.get(found[1], found[1]), written[key]) for key in written}
