"""Reads who a document says may read it. Whatever looks like such a declaration and can't be read is an error."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import yaml

from riverbank.errors import SourceError
from riverbank.model.audience import EVERYONE, Audience, readers_of_all
from riverbank.sources.content import Opened, converted
from riverbank.sources.formats import format_for, plugins
from riverbank.sources.parsers.front_matter import read_front_matter
from riverbank.sources.parsers.nested import access
from riverbank.sources.parsers.nested.json_reader import read_json
from riverbank.sources.parsers.nested.values import Value
from riverbank.sources.parsers.nested.yaml_reader import read_yaml

_KEY = re.compile(
    r"""(?:^[ \t>*-]*|[{,.][ \t]*|(?="))["']?readers["']?\s*[:=：]|^[ \t\[]*readers(?:\]|\.\w)""",
    re.IGNORECASE | re.MULTILINE,
)
_OPENING = re.compile(r"[\s\ufeff\u200b]*+(?:<!--.*?-->\s*+)*+", re.DOTALL)
_FENCE = r"[ \t]*(?:-{3,}|\+{3,}|[–—]-*)\w*[ \t]*"
_FENCED = re.compile(rf"({_FENCE})\n(.*?)^(?:-{{3,}}|\+{{3,}}|\.{{3}})[ \t]*$", re.DOTALL | re.MULTILINE)
# Front matter that lacks a fence, or that stands a few lines too low.
_MISPLACED = re.compile(
    rf"{_FENCE}\n\s*(?:.+\n?)+|(?:(?!```|~~~).*\n){{1,4}}?{_FENCE}\n(?:.+\n)+?{_FENCE}$"
    r"|(?:[\w-]+ *[:=].*\n?(?:[ -].*\n)*)+",
    re.MULTILINE,
)
_FIELD = r":(?:page-)?readers:(.*(?:\n{indent}[ \t]+(?!:)\S.*)*)"
_ATTRIBUTE = re.compile("^" + _FIELD.format(indent=""), re.IGNORECASE | re.MULTILINE)
_META_DIRECTIVE = re.compile(r"^\.\. +meta::.*((?:\n[ \t]+.*|\n)*)", re.MULTILINE)
_OPTION = re.compile("^([ \t]+)" + _FIELD.format(indent=r"\1"), re.IGNORECASE | re.MULTILINE)
_FORM = "Write it as `readers: [hr, legal]`, or as `readers: []` for nobody"


class UnclearReadersError(SourceError):
    """A document seems to say who may read it, in a way that can't be read."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"its `readers` can't be read, so it is shown to no reader: {cause}. {_FORM}")


class PageReaders(NamedTuple):
    """`is_mixed` says that the file has articles whose readers differ. Its `audience` may read them all."""

    audience: Audience = EVERYONE
    is_mixed: bool = False


def readers_of_file(file: Path, opened: Opened) -> PageReaders:
    """It reads a file's own text, so that none has to be converted, unless a plugin gives it its front matter."""
    data = converted(file, opened).text if is_for_a_plugin(file) else opened.data
    return readers_in(file.name, data) if isinstance(data, str) else PageReaders()


def is_for_a_plugin(file: Path) -> bool:
    return file.suffix.lower() in plugins()


def readers_in(name: str, text: str) -> PageReaders:
    if not access.may_be_declared(text):
        return PageReaders()
    form = format_for(name)
    parser = form.parser.partition(":")[2]
    if parser in ("parse_json", "parse_yaml"):
        found = set(_of_articles(text, is_json=parser == "parse_json"))
        return PageReaders(readers_of_all(found), len(found) > 1)
    declared = list(_in_front_matter(text))
    if parser in ("parse_rst", "parse_asciidoc"):
        options = (option[2] for meta in _META_DIRECTIVE.findall(text) for option in _OPTION.finditer(meta))
        declared += [*_ATTRIBUTE.findall(text), *options]
    elif form.converter == "html:from_html":
        declared += _in_meta_tags(text)
    return PageReaders(readers_of_all(map(audience_of, declared)))


def audience_of(declared: object) -> Audience:
    """A string is a list with commas. An item of a list is one group, whatever is in its name."""
    groups = declared
    if isinstance(declared, str):
        listed = re.fullmatch(r"\s*\[(.*)\]\s*", declared, re.DOTALL)
        items = re.split(r",|\n\s*(?:[-*] )?", listed[1] if listed else declared)
        groups = [group for item in items if (group := item.strip().strip("\"'"))] or ([] if listed else None)
    if groups is None:
        raise UnclearReadersError("it has no value")
    if not isinstance(groups, list) or not all(isinstance(group, str) and group.strip() for group in groups):
        raise UnclearReadersError("it is not a list of groups")
    if any(re.search(r"[\x00-\x1f\ud800-\udfff\[\]{}]", group.strip()) for group in groups):
        raise UnclearReadersError("a group's name has a bracket or a control character")
    return Audience.of(group.strip() for group in groups)


def _in_front_matter(text: str) -> Iterator[object]:
    opening = _OPENING.match(text)
    assert opening
    head = text[opening.end() :]
    if re.match(r'\{\s*"', head):
        yield from _in_json_front_matter(head)
        return
    fenced = _FENCED.match(head)
    block = fenced or _MISPLACED.match(head)
    if not block or not _KEY.search(block[0]):
        return
    if not (fenced and read_front_matter(text)[1]):
        # With no fences, "Readers: all staff" is a line of the page.
        if re.match(_FENCE, head) or "readers" in block[0]:
            raise UnclearReadersError("it is not in valid front matter at the very top, between two lines of `---`")
        return
    try:
        entries = tomllib.loads(fenced[2]).items() if "+" in fenced[1] else _yaml_entries(fenced[2])
    except (yaml.YAMLError, tomllib.TOMLDecodeError):
        raise UnclearReadersError(f"its front matter is not valid {'TOML' if '+' in fenced[1] else 'YAML'}") from None
    declared = [value for key, value in entries if key.strip().lower() == "readers"]
    if not declared and _KEY.search(_without_strings(fenced[2])):
        raise UnclearReadersError("it is not a key at the top level of the front matter")
    yield from declared


def _without_strings(block: str) -> str:
    return re.sub(r"""(?m)(?<=[:=] )(?:"[^"\n]*"|'[^'\n]*')|^\s*#.*""", "", block)


def _yaml_entries(block: str) -> list[tuple[str, object]]:
    """Scalars stay as they are written, so that the group `no` is not False. A key may come twice."""

    def plain(node: yaml.Node, *, is_item: bool = False) -> object:
        if isinstance(node, yaml.ScalarNode):
            return None if node.tag.endswith(":null") else node.value
        is_a_list = isinstance(node, yaml.SequenceNode) and not is_item
        return [plain(item, is_item=True) for item in node.value] if is_a_list else {}

    root = yaml.compose(block, yaml.SafeLoader)
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    return [(key.value, plain(value)) for key, value in pairs if isinstance(key, yaml.ScalarNode)]


def _in_json_front_matter(head: str) -> Iterator[object]:
    try:
        root = next(read_json(head))
    except SourceError:
        if _KEY.search(head.partition("\n}")[0]):
            raise UnclearReadersError("its front matter is not valid JSON") from None
        return
    yield from (_plain(value, head) for key, value in root.entries() if access.is_readers_key(key.plain))


def _in_meta_tags(text: str) -> list[str]:
    if not re.search(r"(?i)<meta\b[^>]*readers", text):
        return []
    try:
        from riverbank.sources.converters.html import parsed
    except ImportError:  # converting the page names the extra
        raise UnclearReadersError("HTML needs the extra `docs`") from None
    root = parsed(text)
    return [
        tag.get("content", "")
        for tag in (root.iter("meta") if root is not None else ())
        if any(access.is_readers_key(tag.get(name, "")) for name in ("name", "property", "itemprop", "http-equiv"))
    ]


def _of_articles(text: str, *, is_json: bool) -> Iterator[Audience]:
    try:
        roots = list(read_json(text)) if is_json else read_yaml(text)
    except SourceError as error:
        if _KEY.search(text) or re.search(r'user_segment_ids?"\s*:\s*[\["]*\d', text):
            raise UnclearReadersError(str(error).rstrip(".")) from None
        return
    for root in roots:
        for holder, declared in access.declarations(root, is_whole=len(roots) == 1):
            audiences = [audience_of(_plain(value, text)) for value in declared]
            segments = access.segments_of(holder)
            yield readers_of_all([*audiences, *([Audience.of(segments)] if segments else [])])


def _plain(value: Value, source: str) -> object:
    if value.text is not None:
        return value.text.plain or None
    if value.is_object or value.target or source[value.span.start] == "{":
        return {}
    return [item.text and item.text.plain for _, item in value.members]
