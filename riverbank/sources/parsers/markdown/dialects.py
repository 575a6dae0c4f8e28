"""Parses Markdown as people write it, by rewriting it as CommonMark first."""

from collections.abc import Mapping
from functools import partial

from riverbank.model.document import Part
from riverbank.sources.parsers.front_matter import read_front_matter
from riverbank.sources.parsers.markdown import extensions, tags, templates
from riverbank.sources.parsers.markdown.blocks import parse_commonmark
from riverbank.sources.parsers.markdown.containers import Containers
from riverbank.sources.parsers.markdown.rules import Scanner
from riverbank.sources.parsers.rewrite import Rewrite
from riverbank.sources.parsers.variables import NO_VARIABLES, Variables

_MARKDOWN = Scanner(templates.RULES, extensions.RULES, tags.RULES)
_MDX = Scanner(templates.RULES, extensions.RULES, tags.RULES, templates.MDX_RULES, tags.MDX_RULES)


def parse_markdown(text: str, variables: Mapping[str, str] = NO_VARIABLES) -> list[Part]:
    return _parse(text, variables, _MARKDOWN, indents_code=True)


def parse_mdx(text: str, variables: Mapping[str, str] = NO_VARIABLES) -> list[Part]:
    return _parse(text, variables, _MDX, indents_code=False)


def parse_converted(text: str) -> list[Part]:
    """Parses what a converter wrote. A "{{" or a "%%" in it is the document's own text."""
    fields, body = read_front_matter(text)
    out = Rewrite(text, body)
    out.keep(len(text))
    return [*fields, *out.parsed(parse_commonmark)]


def _parse(text: str, variables: Mapping[str, str], scanner: Scanner, *, indents_code: bool) -> list[Part]:
    fields, body = read_front_matter(text)
    out = Containers(text, body, Variables(variables, fields, text[:body]), indents_code=indents_code)
    scanner.run(out, len(text))
    out.finish_all()
    return [*fields, *out.parsed(partial(parse_commonmark, indents_code=indents_code))]
