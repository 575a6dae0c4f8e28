"""Words what a compile took for drafts, archives, editions, translations and memos."""

from collections.abc import Iterator, Sequence

from riverbank.cli.terminal import printable
from riverbank.model.applicability import edition_key
from riverbank.results.compiles import PageGroup
from riverbank.text.counts import counted

_BY_REASON = {"draft": "Drafts", "archived": "Archived", "informal": "Not policy", "memo": "Memos"}
_MOST_NAMED = 8


def page_rows(groups: Sequence[PageGroup]) -> Iterator[tuple[str, str]]:
    for kind, label in _BY_REASON.items():
        for number, group in enumerate(group for group in groups if group.kind == kind):
            reason = f": {group.name}" if group.name else ""
            yield "" if number else label, printable(f"{counted(group.sources, 'source')}{reason} ({_example(group)})")
    editions = sorted((own for own in groups if own.kind.endswith("edition")), key=lambda own: edition_key(own.name))
    translations = [group for group in groups if group.kind == "translation"]
    for label, listed in (("Editions", editions[::-1]), ("Translations", translations)):
        if named := list(map(_named, listed[:_MOST_NAMED])):
            more = f" and {len(listed) - len(named)} more" if listed[_MOST_NAMED:] else ""
            yield label, printable(", ".join(named) + more)


def _named(group: PageGroup) -> str:
    mark = "the latest, " if group.kind == "latest_edition" else ""
    return f"{group.name} ({mark}{counted(group.sources, 'source')})"


def _example(group: PageGroup) -> str:
    return f"such as {group.example}" if group.sources > 1 else group.example
