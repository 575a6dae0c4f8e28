"""Puts the report together as one HTML document, which runs no script and fetches nothing."""

from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from riverbank.read.pages.report import cards, summary
from riverbank.read.pages.report.chart import chart, day, minute
from riverbank.read.pages.report.contents import Contents, PlacedConflict, Work, by_owner
from riverbank.read.pages.report.markup import Content, table, tag
from riverbank.text.counts import counted

OPENING = "<!doctype html>\n<!-- Written by riverbank report -->\n"
_NO_OWNER = "No owner"
_KINDS = ("Conflicts", "Fixes", "Stale pages", "Gaps")
_MOST_OWNERS, _MOST_ASKED = 50, 5
# The owners share out this many items of each kind, and each gets at least a few.
_MOST_ITEMS, _FEWEST_ITEMS = 200, 10


def as_html(contents: Contents) -> str:
    style = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
    allowed = b64encode(sha256(style.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{allowed}'; base-uri 'none'; form-action 'none'"
    title = f"Documentation report for {contents.owner}" if contents.owner else "Documentation report"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", style),
    )
    body = tag("body", tag("main", tag("h1", title), _overview(contents), _owners(contents)))
    return f"{OPENING}{tostring(tag('html', head, body, lang='en'), encoding='unicode', method='html')}\n"


def _overview(contents: Contents) -> Iterator[Content]:
    compiled = f", last compiled {day(contents.last_compiled)}" if contents.last_compiled else ""
    yield tag(
        "p.note", f"Made by riverbank on {minute(contents.at)} UTC, of {counted(contents.pages, 'page')}{compiled}."
    )
    yield (tag("p.caution", caution) for caution in summary.cautions(contents))
    yield summary.tiles(contents), summary.findings(contents)
    if gaps := contents.work.gaps:
        yield tag("h2", "Most asked, with no sure answer"), cards.gap_list(gaps[:_MOST_ASKED])
    if contents.pages:
        upgraded = contents.history_from and f"The store has kept its history since {day(contents.history_from)}."
        yield tag("h2", "Over time"), chart(contents.history), tag("p.note", upgraded) if upgraded else None
    yield tag("h2", "What was compared"), (tag("p", text) for text in summary.basis(contents))


def _owners(contents: Contents) -> Iterator[Content]:
    if not any(contents.work.counts):
        return
    shares = [(contents.owner, contents.work)] if contents.owner else by_owner(contents.work)
    named, unowned = ([share for share in shares if bool(share[0]) is has_owner] for has_owner in (True, False))
    shown = named[:_MOST_OWNERS] + unowned
    if len(shares) > 1:
        rows: Iterator[tuple[Content, ...]] = (
            (tag("a", name or _NO_OWNER, href=f"#owner-{at}"), *(own or "–" for own in summary.figures(contents, work)))
            for at, (name, work) in enumerate(shown)
        )
        yield tag("h2", "By owner"), tag("p.note", "What has several owners is counted for each of them.")
        yield table(("Owner", *_KINDS), rows, "figures")
        yield cards.more(len(named), _MOST_OWNERS, "Ask for a report on one owner.")
    sections = _Sections(max(_FEWEST_ITEMS, _MOST_ITEMS // len(shown)))
    for at, (name, work) in enumerate(shown):
        advice = "A report on this owner alone lists more." if name and len(shown) > 1 else ""
        yield tag("section", tag("h2", name or _NO_OWNER), sections.of(work, advice), id=f"owner-{at}")


class _Sections:
    """A conflict is shown once, and its other owners get a link to it."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._numbers: dict[int, int] = {}

    def of(self, work: Work, advice: str) -> Iterator[Content]:
        most = self._most
        lists: tuple[Content, ...] = (
            map(self._conflict, work.conflicts[:most]),
            map(cards.fix_card, work.fixes[:most]),
            cards.stale_list(work.stale[:most]),
            cards.gap_list(work.gaps[:most]),
        )
        for kind, number, listed in zip(_KINDS, work.counts, lists, strict=True):
            if number:
                yield tag("h3", f"{kind} ({number:,})"), listed, cards.more(number, most, advice)

    def _conflict(self, placed: PlacedConflict) -> Element:
        if number := self._numbers.get(id(placed)):
            link = tag("a", f"Conflict {number}", href=f"#conflict-{number}")
            return tag("p.again", link, f", shown above: {cards.title_of(placed.conflict)}")
        number = self._numbers[id(placed)] = len(self._numbers) + 1
        return cards.conflict_card(placed, number)
