"""Finds the folders and files that are in a language of their own, and which of them are translations."""

import re

from riverbank.model.metadata import Metadata
from riverbank.sources.sites import words
from riverbank.sources.sites.tree import Node, are_twins, families, telling, words_of
from riverbank.text.words.grammar import FUNCTION_WORDS
from riverbank.text.words.languages import ALSO_ENGLISH, LANGUAGES

_FOREIGN = {word for language in LANGUAGES for word in language.function_words} - ALSO_ENGLISH - FUNCTION_WORDS
_TAG = re.compile(r"([a-z]{2})(?:[-_](hans|hant|latn|cyrl))?(?:[-_]([a-z]{2}|\d{3}))?")
_SUFFIX = re.compile(rf"(?:^|[-_.]| \()({_TAG.pattern}|[a-z]{{3,5}})\)?$")
_ENGLISH = "en"
# No department has this many pages with the same names as those around it.
_MANY_TWINS = 5
# English prose has about one such word in seven, and a page in another language only those that it quotes.
_SHARE_OF_ENGLISH = 1 / 12


def language_tag(written: str) -> str | None:
    """The BCP 47 form of a code such as "pt_br", or None if it is no language's."""
    found = _TAG.fullmatch(written.lower())
    if not found or not (found[1] in words.LANGUAGES or found[1] in words.MAY_BE_LANGUAGES):
        return None
    return "-".join(filter(None, (found[1], (found[2] or "").title(), (found[3] or "").upper())))


def is_plainly_english(text: str) -> bool:
    said = [word for word in words_of(text.lower()) if word.isalpha()]
    english = sum(word in words.ENGLISH for word in said)
    foreign = sum(word in _FOREIGN or not word.isascii() for word in said)
    return english > max(foreign, _SHARE_OF_ENGLISH * len(said))


def mark_languages(folder: Node) -> None:
    """Marks the children that are in a language, by their site's word or else by their names."""
    site = folder.site
    default = site.language or _ENGLISH
    if named := dict(site.translated).get(folder.path):
        folder.mark(Metadata(language=named, is_translation=named != default))
    is_for_locales = folder.name in words.LANGUAGE_FOLDERS and (folder.is_inside or site.versioning is not None)
    for family, unmarked in families(folder, _split):
        tags = {node: tag for node, code in family.items() if (tag := language_tag(code))}
        declared = {
            node: tag
            for node, tag in tags.items()
            if (is_for_locales and not node.is_page)
            or (tag in site.languages and (node.name[-len(tag) - 1 :][0] == "." or folder.path in site.content))
        }
        are_countries = folder.name in words.COUNTRY_FOLDERS or not words.COUNTRIES.isdisjoint(family.values())
        evident = _evident(tags, unmarked, are_countries=are_countries)
        found = evident | declared
        has_unmarked = unmarked is not None and any(are_twins(node, unmarked) for node in found)
        original = default if declared or has_unmarked else _original(found, default)
        for node, language in found.items():
            if node.path not in dict(site.translated):
                node.mark(Metadata(language=language, is_translation=language != original))


def _split(node: Node) -> tuple[str, str] | None:
    found = _SUFFIX.search(node.name)
    if found and (found[1] in words.COUNTRIES or language_tag(found[1])):
        return node.name[: found.start()], found[1]
    return None


def _evident(tags: dict[Node, str], unmarked: Node | None, *, are_countries: bool) -> dict[Node, str]:
    """`en` is nothing but a language, so it vouches for the codes beside it, even if their pages' names differ."""
    has_english = any(tag.startswith(_ENGLISH) for tag in tags.values())
    if are_countries and not has_english:
        return {}
    others = [*tags, *filter(None, [unmarked])]
    twinned = {node for node in tags if any(other is not node and are_twins(node, other) for other in others)}
    plain = {node for node, tag in tags.items() if tag[:2] in words.LANGUAGES or tag[3:] == tag[:2].upper()}
    sure = plain if has_english and len(plain) > 1 else plain & twinned
    originals = [*sure, *filter(None, [unmarked])]
    return {
        node: tag
        for node, tag in tags.items()
        if node in sure
        or (sure and any(are_twins(node, original) for original in originals))
        or (unmarked and len(telling(node.contents & unmarked.contents)) >= _MANY_TWINS)
    }


def _original(tags: dict[Node, str], default: str) -> str:
    """The default language, or a regional form of it. If there is neither, the one with the most pages."""
    ranked = [
        (tag != default, tag[:2] != default[:2], -len(node.contents), tag != "en-US", tag) for node, tag in tags.items()
    ]
    return min(ranked)[-1] if ranked else default
