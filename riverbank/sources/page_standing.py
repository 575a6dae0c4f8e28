"""Reads a page's standing from a status, its title, its parent pages, a Status section, or a banner."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from riverbank.model.document import Block, Heading, Listing, Paragraph, prose
from riverbank.model.metadata import Metadata, Standing
from riverbank.sources.sites import words
from riverbank.text.words import pages

_STANDINGS = (
    dict.fromkeys(
        (*pages.ARCHIVED, *pages.DECIDED_AGAINST, "old", "historical", "trashed", "deleted"), Standing.ARCHIVED
    )
    | dict.fromkeys((*pages.DRAFTED, *pages.UNDECIDED, "wip"), Standing.DRAFT)
    | dict.fromkeys(pages.IN_FORCE, Standing.CURRENT)
)
_RETIRING = "|".join((*pages.ARCHIVED, *pages.DRAFTED))
# What may follow a status: "Superseded by 12", but not "Draft orders" or "archived for seven years".
_ENDING = r"(?= *(?:$|[^\w\s]|\d|(?:by|as of|since|and|but|in favou?r|v\d+)\b|[oi]n (?:\w+ )?\d))"
_STATUS = re.compile(rf"\W*(?:[\d/.-]+\W+)?({'|'.join(sorted(_STANDINGS, key=len, reverse=True))})\b{_ENDING}")
_NEXT_STATUS = re.compile(r"[\n,;]|\. |[-=]>|→")
_CHOICES = re.compile(rf"(?:[|/]| or) *(?:{'|'.join(_STANDINGS)})\b")
_TITLE = re.compile(
    rf"^\W*[(\[]({_RETIRING}|wip|old)[)\]]|[(\[]({_RETIRING}|wip|old)(?: v?[\d.]+|[,:;] [^()]*| [-–—] [^()]*)?[)\]]\W*$"
    rf"|^\W*({_RETIRING}|wip)(?::| [-–—|] )|[ ][-–—|] ({_RETIRING}|wip)$"
)
# An RFC with a number of four digits is a published standard.
_PROPOSAL = r"(?:proposal|request for comments|rfc)(?:[ #-]*0?\d{1,3})?"
_PROPOSAL_TITLE = re.compile(
    rf"^\W*(?:[\d.]+ )?{_PROPOSAL}(?: ?[:)\]]| [-–—|] )|[(\[]{_PROPOSAL}[)\]]\W*$| [-–—|] {_PROPOSAL}$"
)
_ACCEPTED_TITLE = re.compile(rf"(?:[(\[]| [-–—|] )(?:{'|'.join(pages.ACCEPTED)})(?:[)\]]|$)")
_IN_CAPITALS = re.compile(r"^(DRAFT|ARCHIVED|DEPRECATED|OBSOLETE)\b|\b(DRAFT|ARCHIVED|DEPRECATED|OBSOLETE)$")
_BANNER = re.compile(
    rf"(?:^\W*|[.:!\n]\W*|\bnote that )(?:the (?:information|content) [io]n )?this "
    rf"(?:(?:{'|'.join(pages.PAGE_NOUNS)}) (?:is|has been|was)"
    rf"(?: now| currently| still| only)?(?: an?)?(?: early| first| working)? ({_RETIRING}){_ENDING}"
    rf"|is (?:an?|the) (?:(draft){_ENDING}|({_RETIRING}) (?:version|copy|{'|'.join(pages.PAGE_NOUNS)})\b))([^.!]*)"
)
_STAMP = re.compile(
    rf"\W*({_RETIRING})(?:\W*$|(?<=archived)(?:[.!] | on (?:\w+ )?\d)"
    rf"|\W+(?:do not (?:distribute|share|circulate)|not (?:for|yet)|for (?:review|discussion|comment))\b"
    rf"|(?<=draft)\W+(?:{'|'.join(pages.DRAFT_NOTICES)})\b"
    rf"|[^\w\s]+ this (?:{'|'.join(pages.PAGE_NOUNS)})\b)"
)
_SHELVES = dict.fromkeys(words.ARCHIVED | words.ARCHIVES, Standing.ARCHIVED) | dict.fromkeys(
    words.DRAFTED, Standing.DRAFT
)
_SHELF = re.compile(rf"(?:[\W\d_]|z)*({'|'.join(sorted(_SHELVES))})(?: pages| content| documents| docs)?[\W\d]*")
# A banner and a status are short, and come first.
_OPENING_BLOCKS, _LONGEST = 3, 600


def status_of(written: str, *, is_a_decision: bool) -> str | None:
    """The word for the status. Of "Accepted, superseded by 12" that is the last, and of a choice of several none."""
    text = written[:_LONGEST].lower()
    pieces = _NEXT_STATUS.split(text)
    found = [(status[1], piece) for piece in pieces if (status := _STATUS.match(piece))]
    if not found or not _STATUS.match(pieces[0]) or _CHOICES.search(text):
        return None
    word, piece = found[-1]
    is_for_decisions = word in pages.DECIDED_AGAINST or word in pages.UNDECIDED
    is_qualified = not pages.QUALIFIERS.isdisjoint(re.findall(r"\w+", re.split(r"[(:–—]| - ", piece)[0]))
    return None if is_qualified or (is_for_decisions and not is_a_decision) else word


def standing_of(word: str | None, reason: str) -> Metadata:
    """A status that is in force says nothing, as a page keeps its "Approved" when it is moved to an archive."""
    standing = _STANDINGS.get(word or "", Standing.CURRENT)
    return Metadata() if standing is Standing.CURRENT else Metadata(standing, reason.format(word))


def is_a_decision_record(parts: Sequence[Block | Heading], title: str) -> bool:
    headings = (part.text.plain.lower().partition(" ")[0] for part in parts if isinstance(part, Heading))
    in_title = re.findall(r"[a-z]+", title.lower())
    return not (pages.DECISION_HEADINGS.isdisjoint(headings) and pages.DECISION_TITLES.isdisjoint(in_title))


def standing_in_title(title: str) -> Metadata:
    found = _TITLE.search(title[:_LONGEST].lower()) or (None if title.isupper() else _IN_CAPITALS.search(title))
    return standing_of(found and found[found.lastindex or 0].lower(), "`{}` in the title")


def standing_under(breadcrumbs: str) -> Metadata:
    """Parent pages serve as folders. The first may be its home page. Further down, "Archive" is a topic."""
    for depth, title in enumerate(breadcrumbs[:_LONGEST].split(" > ")):
        if title.lower().strip() in words.FEATURE_FOLDERS:
            break
        shelf = _SHELF.fullmatch(title.lower()) if depth < 2 else None
        if standing := _SHELVES[shelf[1]] if shelf else standing_in_title(title).standing:
            return Metadata(standing, f"the parent page `{title}`")
    return Metadata()


def standing_as_a_proposal(title: str, statuses: Iterable[str | None]) -> Metadata:
    """A page whose title labels it as a proposal is not policy until it says that it was accepted."""
    title = title[:_LONGEST].lower()
    is_accepted = any(status in pages.ACCEPTED for status in statuses) or _ACCEPTED_TITLE.search(title)
    return (
        Metadata(Standing.INFORMAL, "a proposal") if _PROPOSAL_TITLE.search(title) and not is_accepted else Metadata()
    )


def status_in_section(parts: Sequence[Block | Heading], *, is_a_decision: bool) -> str | None:
    """Outside a decision record, a Status section is the page's only if it comes first."""
    headings = [(at, part) for at, part in enumerate(parts) if isinstance(part, Heading)]
    named = [(at, part) for at, part in headings if part.text.plain.lower().rstrip(":") == "status"]
    if len(named) != 1 or not (is_a_decision or named[0] in headings[:2]):
        return None
    at, heading = named[0]
    if sum(other.level < heading.level for _, other in headings) > 1:  # it is the status of one part of the page
        return None
    blocks = takewhile(lambda part: not isinstance(part, Heading), parts[at + 1 :])
    # In a decision record a list is the status's history, and elsewhere it explains each status.
    own = tuple(part for part in blocks if isinstance(part, Paragraph) or (is_a_decision and isinstance(part, Listing)))
    lines = [text.plain for text in prose(own)]
    if not is_a_decision and len(lines) > 1 and ":" in lines[0]:
        return None
    return status_of("\n".join(lines), is_a_decision=is_a_decision)


def standing_in_banner(opening: Sequence[Block | Heading]) -> Metadata:
    """`opening` is what stands above the first section."""
    for text in (part.text for part in opening[:_OPENING_BLOCKS] if isinstance(part, Paragraph)):
        written = " ".join(text.plain[:_LONGEST].lower().split())
        if stamp := _STAMP.match(written):
            return standing_of(stamp[1], "a banner that says `{}`")
        found = _BANNER.search(written)
        if found and pages.QUALIFIERS.isdisjoint(re.findall(r"\w+", re.split(r"[,;:]|\band\b", found[4])[0])):
            return standing_of(found[1] or found[2] or found[3], "a banner that says `{}`")
    return Metadata()
