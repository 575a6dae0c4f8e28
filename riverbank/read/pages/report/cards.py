"""Shows one conflict, one fix, or a list of stale pages or of gaps."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from riverbank.judge.words.copies import differing_words
from riverbank.model.conflicts import ConflictKind
from riverbank.read.pages.report.contents import PlacedConflict, StalePage
from riverbank.read.pages.report.markup import Content, table, tag
from riverbank.results.evidence_text import cited_place
from riverbank.results.fixes import Fix
from riverbank.results.knowledge import Conflict, Evidence, Fact, Position
from riverbank.results.reports import AskedQuestion
from riverbank.text.counts import counted
from riverbank.text.secrets.masking import MASK

_MOST_SIDES, _MOST_CLAIMS, _MOST_PLACES = 20, 5, 5
# A longer text is cut to this many characters on each side of the words at issue.
_AROUND = 300


def more(total: int, shown: int, advice: str = "") -> Element | None:
    return tag("p.more", f"And {total - shown:,} more, not shown here. {advice}") if total > shown else None


def title_of(conflict: Conflict) -> str:
    """A reason cuts long words short, and the start of a secret would escape masking."""
    has_secret = any(MASK in claim.text for claim in conflict.claims)
    is_quoting = conflict.kind == ConflictKind.STATEMENT and not conflict.question
    return "These statements disagree." if has_secret and is_quoting else conflict.question or conflict.reason


def conflict_card(placed: PlacedConflict, number: int) -> Element:
    conflict = placed.conflict
    why = f"{conflict.model}: {conflict.reason}" if conflict.model and conflict.question else None
    return tag(
        "article.conflicts",
        tag("h4", tag("span.number", f"Conflict {number}"), " ", title_of(conflict)),
        tag("div.sides", (_side(placed, position) for position in conflict.positions[:_MOST_SIDES])),
        more(len(conflict.positions), _MOST_SIDES),
        tag("p.note", why) if why else None,
        id=f"conflict-{number}",
    )


def _side(placed: PlacedConflict, position: Position) -> Element:
    conflict = placed.conflict
    newer = conflict.newer
    is_newer = newer and any(claim.id == newer.claim for claim in position.claims)
    return tag(
        "div.side",
        tag("p.position", position.value) if conflict.question else None,
        (_claim(placed, claim) for claim in position.claims[:_MOST_CLAIMS]),
        more(len(position.claims), _MOST_CLAIMS),
        tag("p.note", tag("span.badge", "looks newer"), " ", newer.reason) if newer and is_newer else None,
    )


def _claim(placed: PlacedConflict, claim: Fact) -> Content:
    at = [own.id for own in placed.conflict.claims].index(claim.id)
    conflict, places = placed.conflict, placed.places[at]
    # Masking moves the words, so a text with a secret has none marked.
    span = conflict.spans[at] if conflict.spans and MASK not in claim.text else (0, 0)
    return (
        tag("blockquote", _marked(claim.text, span, "mark")),
        tag("p.note", f"Under {claim.scope}") if claim.scope else None,
        None if claim.evidence else tag("p.note", "No page says this. It follows from:"),
        (tag("p.note", _origin(piece)) for piece in places[:_MOST_PLACES]),
        more(len(places), _MOST_PLACES),
    )


def fix_card(fix: Fix) -> Element:
    wrong, right = differing_words(fix.old, fix.new) if fix.new else ((0, 0), (0, 0))
    rows: list[tuple[str, Content]] = [("It says", _marked(fix.old, wrong, "del"))]
    if fix.new:
        rows.append(("It should say", _marked(fix.new, right, "ins")))
    elif fix.accepted:
        rows.append(("What is right", _marked(fix.accepted.text, (0, 0), "ins")))
    verdict = fix.verdict
    decided: list[Content] = [f"{'Decided' if fix.accepted else 'Rejected'} by {verdict.by} on {verdict.at[:10]}"]
    if fix.accepted and fix.accepted.evidence and verdict.kind != "correct":
        decided += [", in favour of ", _place(cited_place(piece := fix.accepted.evidence[0]), piece.url)]
    decided.append(f": “{verdict.note}”" if verdict.note else ".")
    return tag(
        "article.fixes",
        tag("h4", _place(cited_place(fix.evidence), fix.evidence.url)),
        tag("dl", ((tag("dt", name), tag("dd", words)) for name, words in rows)),
        tag("p.note", decided, f" The new words are those of the model {fix.model}." if fix.model else None),
    )


def stale_list(pages: Sequence[StalePage]) -> Element:
    rows = ((_place(page.path, page.url), page.date, counted(page.stale_days, "day")) for page in pages)
    return table(("Page", "Dated", "Stale after"), rows, "figures")


def gap_list(gaps: Sequence[AskedQuestion]) -> Element:
    def item(gap: AskedQuestion) -> Element:
        asked = f"Asked {counted(gap.times, 'time')}" if gap.times else "A question of the profile"
        found = "no answer was found" if gap.level == "uncovered" else "the judge can't tell if it is answered"
        nearest = (" Nearest page: ", _place(f"{gap.path}:{gap.line}", None)) if gap.path else None
        return tag("li", _marked(gap.question, (0, 0), "mark"), tag("p.note", f"{asked}; {found}.", nearest))

    return tag("ul.gaps", map(item, gaps))


def _origin(piece: Evidence) -> Content:
    details = (piece.page and f"page {piece.page}", piece.owner, piece.date, piece.stale and "stale")
    return _place(cited_place(piece), piece.url), [f" · {detail}" for detail in details if detail]


def _place(place: str, url: str | None) -> Element:
    if url and url.lower().startswith(("http://", "https://")):
        return tag("a.place", place, href=url, rel="noreferrer")
    return tag("span.place", place)


def _marked(text: str, span: tuple[int, int], mark: str) -> Content:
    start, end = span
    before, after = text[:start], text[end:]
    room = _AROUND if start < end else 2 * _AROUND
    return (
        f"…{before[-room:].split(' ', 1)[-1]}" if len(before) > room else before,
        tag(mark, text[start:end]) if start < end else None,
        f"{after[:room].rsplit(' ', 1)[0]}…" if len(after) > room else after,
    )
