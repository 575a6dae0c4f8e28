"""Reads the configuration of MkDocs, Jekyll, Hugo, Docusaurus, Sphinx and Antora, and the lists of mike and Slack."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from riverbank.sources.ignores import Patterns
from riverbank.sources.sites.languages import language_tag
from riverbank.sources.sites.settings import (
    UNKNOWN,
    Listings,
    MayRead,
    Setting,
    Settings,
    SiteFolder,
    items,
    merged,
    scalar,
    section,
    variables,
)
from riverbank.sources.sites.site import NO_SITE, Component, Site, Versioning
from riverbank.sources.sites.tree import Node

_DATA = (".toml", ".yaml", ".yml", ".json")
_HUGO = tuple(f"{name}{extension}" for name in ("hugo", "config") for extension in _DATA)
_HUGO_FOLDER = "config/_default"
_DOCUSAURUS = tuple(f"docusaurus.config.{extension}" for extension in ("ts", "mts", "cts", "js", "mjs", "cjs"))
_STRING_OR_COMMENT = re.compile(r"""("(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?)|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)""")
_SUBSTITUTION = re.compile(r"^ *\.\. \|([^|\n]+)\| +replace:: +(.+(?:\n +(?!\.\. )\S.*)*)", re.MULTILINE)
_ANY_DEPTH = re.compile(r"(?<![^/])\*\*(?=[^/])")
_SLACK_DAY = re.compile(r"\d{4}-\d\d-\d\d")
# A value with one of these is itself a template, or is computed.
_UNRESOLVED = re.compile(rf"{UNKNOWN}|\{{[\w{{%]")


def read_site(node: Node, listings: Listings, may_read: MayRead) -> Site | None:
    """The site whose configuration is in this folder. Two generators' files in one folder add up."""
    folder = SiteFolder(node.path, listings, may_read)
    readers = (_mkdocs, _docusaurus, _antora, _sphinx, _hugo, _jekyll, _mike)
    sites = [site for site in (*(read(folder) for read in readers), _slack(folder, node)) if site is not None]
    if not sites and not folder.problems:
        return None
    site = Site._make(next(filter(None, values), values[0]) for values in zip(NO_SITE, *sites, strict=True))
    values = {
        name: " ".join(value.split())
        for own in reversed(sites)
        for name, value in own.variables.items()
        if value.strip() and not _UNRESOLVED.search(value)
    }
    return site._replace(variables=values, problem=" ".join(folder.problems))


def _tags(codes: list[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(language_tag, codes)))


def _globs(base: Path, excluded: list[Setting], included: list[Setting]) -> Patterns | None:
    """Unlike the lines of a .gitignore, these start at `base`, and their `**` may be a part of a name."""
    lines = [
        f"{sign}/{_ANY_DEPTH.sub('**/*', glob.removeprefix('./').lstrip('/'))}"
        for sign, globs in (("", excluded), ("!", included))
        for glob in filter(None, map(scalar, globs))
    ]
    return Patterns.of(base, lines) if excluded else None


def _mkdocs(folder: SiteFolder) -> Site | None:
    if not (name := folder.first("mkdocs.yml", "mkdocs.yaml")):
        return None
    config, seen = folder.settings(name), {name}
    while (parent := scalar(config.pop("INHERIT", None))) and parent not in seen:
        seen.add(parent)
        config = merged(folder.settings(parent), config)
    plugins, extensions = _by_name(config, "plugins"), _by_name(config, "markdown_extensions")
    extra = section(config, "extra")
    for entry in items(plugins, "macros", "include_yaml"):
        if isinstance(entry, str):
            extra = merged(extra, folder.settings(entry))
        extra = extra | {key: folder.settings(scalar(file)) for key, file in section(entry).items()}

    docs = folder.at(scalar(config, "docs_dir") or "docs")
    bases = [*items(extensions, "pymdownx.snippets", "base_path"), *items(plugins, "macros", "include_dir")]
    # mkdocs-static-i18n had a mapping of languages before its version 1, and has a list since.
    listed = items(plugins, "i18n", "languages")
    locales = [scalar(own, "locale") for own in listed] + list(section(plugins, "i18n", "languages"))
    defaults = [scalar(own, "locale") for own in listed if scalar(own, "default").lower() == "true"]
    defaults += [scalar(plugins, "i18n", "default_language"), scalar(config, "theme", "language")]
    named: Settings = {key: value for key, value in config.items() if isinstance(value, str)}
    drafts, excluded = scalar(config, "draft_docs"), scalar(config, "exclude_docs")
    return Site(
        variables(extra, "", "extra.", "config.extra.") | variables(named, "config."),
        content=(docs,),
        roots=(*(folder.at(scalar(base)) for base in bases), folder.path, docs),
        drafts=Patterns.of(docs, drafts.split("\n")) if drafts else None,
        excluded=Patterns.of(docs, excluded.split("\n")) if excluded else None,
        unpublished=(folder.at(scalar(config, "site_dir") or "site"),),
        language=next(iter(_tags(defaults)), ""),
        languages=_tags(locales),
    )


def _by_name(config: Settings, key: str) -> Settings:
    """MkDocs takes its plugins and extensions as a list or as a mapping."""
    return {name: options for entry in items(config, key) for name, options in section(entry).items()}


def _jekyll(folder: SiteFolder) -> Site | None:
    if not (name := folder.first("_config.yml", "_config.yaml", "_config.toml")):
        return None
    config = folder.settings(name)
    source = PurePosixPath(scalar(config, "source"))
    data: Settings = dict(_jekyll_data(folder, source / (scalar(config, "data_dir") or "_data"), "site.data."))
    includes = folder.at(str(source / (scalar(config, "includes_dir") or "_includes")))
    # Jekyll's `*` matches slashes too.
    excluded: list[Setting] = [re.sub(r"^\*(?=[^*/])", "**", scalar(glob)) for glob in items(config, "exclude")]
    return Site(
        variables(config, "site.") | variables(data, ""),
        content=(folder.at(str(source)),),
        roots=(includes, folder.at(str(source))),
        partials=(includes,),
        excluded=_globs(folder.at(str(source)), excluded, items(config, "include")),
        unpublished=(folder.at(scalar(config, "destination") or "_site"),),
        language=next(iter(_tags([scalar(config, key) for key in ("default_lang", "lang", "locale")])), ""),
        languages=_tags([scalar(code) for code in items(config, "languages")]),
    )


def _jekyll_data(folder: SiteFolder, place: PurePosixPath, prefix: str) -> Iterator[tuple[str, Settings]]:
    entries = folder.entries(str(place))
    for file in (place / name for name in sorted(entries.files) if name.endswith(_DATA)):
        yield f"{prefix}{file.stem}", section(folder.read(str(file)))
    for name in sorted(entries.folders):
        yield from _jekyll_data(folder, place / name, f"{prefix}{name}.")


def _hugo(folder: SiteFolder) -> Site | None:
    name, split = folder.first(*_HUGO), sorted(folder.entries(_HUGO_FOLDER).files)
    # Many programs have a config.yaml.
    is_hugo = name and (name.startswith("hugo") or folder.entries().folders & {"content", "archetypes"})
    if not (is_hugo or split):
        return None
    config = _lowered(folder.settings(name)) if name else {}
    for file in split:
        key, _, code = file.rpartition(".")[0].partition(".")
        if file.endswith(_DATA) and key in ("hugo", "config", "params", "languages"):
            own = _lowered(folder.settings(f"{_HUGO_FOLDER}/{file}"))
            if code and key not in own:  # as in params.de.toml
                own = {"languages": {code: {key: own} if key == "params" else own}}
            elif key not in ("hugo", "config", *own):
                own = {key: own}
            config = merged(config, own)

    content = folder.at(scalar(config, "contentdir") or "content")
    languages = section(config, "languages")
    translated = tuple(
        (folder.at(place), tag)
        for code, own in languages.items()
        if (tag := language_tag(code)) and (place := scalar(_lowered(section(own)), "contentdir"))
    )
    # The site's pages share its variables, so one that a language changes has no value.
    values = _hugo_variables(config)
    for language in languages.values():
        changed = _hugo_variables(_lowered(section(language))).items() - values.items()
        values |= {name: UNKNOWN for name, value in changed if value}
    return Site(
        {name: value for name, value in values.items() if values[name.lower()] != UNKNOWN},
        content=(content, *(path for path, _ in translated)),
        roots=(content, folder.path),
        partials=(folder.path / "layouts",),
        unpublished=tuple(map(folder.at, ("archetypes", "themes", scalar(config, "publishdir") or "public"))),
        language=language_tag(scalar(config, "defaultcontentlanguage")) or "",
        languages=_tags(list(languages)),
        translated=translated,
    )


def _hugo_variables(config: Settings) -> dict[str, str]:
    values = variables(section(config, "params"), "", "params.", "site.Params.", ".Site.Params.")
    values |= dict.fromkeys(("site.Title", ".Site.Title"), scalar(config, "title"))
    return values | {name.lower(): value for name, value in values.items()}


def _lowered(settings: Settings) -> Settings:
    """Hugo ignores the case of its keys."""
    return {key.lower(): value for key, value in settings.items()}


def _docusaurus(folder: SiteFolder) -> Site | None:
    """The configuration is a program, so only a setting that is written as a string counts."""
    if not (name := folder.first(*_DOCUSAURUS)):
        return None
    code = _STRING_OR_COMMENT.sub(lambda found: found[1] or " ", scalar(folder.read(name, str)))

    def setting(key: str) -> str:
        found = re.search(rf"""\b{key}["']?\s*:\s*["'`]([^"'`$\n]*)["'`]""", code)
        return found[1] if found else ""

    released = items(folder.read("versions.json")) if folder.first("versions.json") else []
    latest = setting("lastVersion") or next(map(scalar, released), "")
    return Site(
        content=(folder.path / "docs", folder.path),
        roots=(folder.path,),
        language=language_tag(setting("defaultLocale")) or "",
        versioning=Versioning(latest, setting(r"""current["']?\s*:\s*\{[^{}]{0,400}?\blabel""")),
    )


def _sphinx(folder: SiteFolder) -> Site | None:
    if not folder.first("conf.py") or not any(name.endswith((".rst", ".md")) for name in folder.entries().files):
        return None
    config = folder.settings("conf.py")
    around = f"{scalar(config, 'rst_prolog')}\n\n{scalar(config, 'rst_epilog')}"
    built_in = {key: scalar(config, key) for key in ("version", "release")}
    replaced = {name: value for name, value in _SUBSTITUTION.findall(around) if not re.search("[|`]", value)}
    return Site(
        built_in | replaced | variables(section(config, "myst_substitutions"), ""),
        content=(folder.path,),
        roots=(folder.path,),
        excluded=_globs(folder.path, items(config, "exclude_patterns"), []),
        language=language_tag(scalar(config, "language")) or "",
    )


def _antora(folder: SiteFolder) -> Site | None:
    if not folder.first("antora.yml"):
        return None
    config = folder.settings("antora.yml")
    # A trailing "@" lets a page override the value, and `false` unsets it.
    attributes = variables(section(config, "asciidoc", "attributes"), "")
    values = {name: value.removesuffix("@") for name, value in attributes.items() if value != "false"}
    # `version: true` stands for the name of the git branch.
    name, version = scalar(config, "name"), scalar(config, "version").replace("true", "")
    values |= {"page-component-title": scalar(config, "title") or name, "page-component-version": version}
    modules = folder.path / "modules"
    names = sorted(folder.entries("modules").folders)
    return Site(
        values,
        content=(folder.path, *(modules / module / "pages" for module in names)),
        roots=(modules, folder.path),
        partials=tuple(modules / module / family for module in names for family in ("partials", "examples")),
        component=Component(name, version, scalar(config, "prerelease") not in ("", "false")) if name else None,
    )


def _mike(folder: SiteFolder) -> Site | None:
    if not folder.first("versions.json") or folder.first(*_DOCUSAURUS) or not folder.entries().folders:
        return None
    aliases = tuple(
        (version, tuple(map(scalar, items(entry, "aliases"))))
        for entry in items(folder.read("versions.json"))
        if (version := scalar(entry, "version")) in folder.entries().folders
    )
    return Site(content=(folder.path,), aliases=aliases) if aliases else None


def _slack(folder: SiteFolder, node: Node) -> Site | None:
    days = (day for channel in node.children for day in channel.children)
    if not folder.first("users.json") or not any(_SLACK_DAY.fullmatch(day.name) for day in days):
        return None
    return Site(
        {
            scalar(entry, "id"): scalar(entry, "real_name")
            or scalar(entry, "profile", "real_name")
            or scalar(entry, "name")
            for file in ("channels.json", "users.json")
            for entry in (items(folder.read(file)) if folder.first(file) else ())
        }
    )
