"""Tells from its name or title whether a page reports one occasion, as a memo, minutes or a post does."""

import re
from contextlib import suppress

from riverbank.model.dates import DATE_PATTERN, DateOrder, UnreadableValueError, match_date
from riverbank.model.metadata import Metadata
from riverbank.model.words.quantities import MONTHS
from riverbank.sources.sites import words
from riverbank.sources.sites.tree import Node, words_of
from riverbank.sources.sites.words import YEAR
from riverbank.text.words import grammar, pages

_HAS_YEAR = re.compile(YEAR)
_DATE = re.compile(rf"(?<![^\W_])(?:{DATE_PATTERN}|{YEAR}(?:-(?:0[1-9]|1[0-2]))?(?![^\W_]))")
_COMPACT = re.compile(rf"(?<![^\W_])({YEAR})[_/ ]?(0[1-9]|1[0-2])[_/ ]?([0-3]\d)(?!\d)")
_MONTH_AND_YEAR = re.compile(rf"(?<=[a-z])[-_](?={YEAR})")
# A report's name ends in its kind, or goes on to say which one it is: "Minutes of the board", "Memo: travel".
_REPORT = re.compile(rf"\b({'|'.join(words.REPORTS)})(?: (?:of|from|for|to|on|re|no|notes|q\d|\d+)\b|$)")
_LABELLED = re.compile(
    r"(?:memo|memorandum|minutes|meeting (?:notes|minutes))(?: ?[:–—]| - | of | from )|memo(?:randum)? to ",
    re.IGNORECASE,
)
_DAY = len("2021-05-04")


def find_date(name: str, order: DateOrder | None = None) -> tuple[str, str, str] | None:
    """The first date in a name, with the text before and after it."""
    name = _MONTH_AND_YEAR.sub(" ", _COMPACT.sub(r"\1-\2-\3", name))
    found = _DATE.search(name)
    date = found and read_date(found[0], order)
    return (date, name[: found.start()], name[found.end() :]) if found and date else None


def read_date(written: str, order: DateOrder | None) -> str | None:
    """Parses the date that the text starts with. If the order of day and month is ambiguous, returns only the year."""
    for year_only in (False, True):
        with suppress(UnreadableValueError):
            found = match_date(written, 0, order, year_only=year_only)
            return str(found[0]) if found else None
    return None


def is_lasting(name: str) -> bool:
    return not words.LASTING.isdisjoint(words_of(name.lower()))


def names_an_occasion(name: str, *, has_date: bool) -> bool:
    """`has_date` is for a page that gives a date outside its name. With none, "All hands" describes the series."""
    if _LABELLED.match(name):
        return not re.search("template|memorandum of", name.lower())  # one "of understanding" stays in force
    if is_lasting(name):
        return False
    date, before, after = find_date(name.lower()) or ("", name.lower(), "")
    if re.search(rf"(?:\d|\b(?:{'|'.join(words.NUMBER_WORDS)}))[\W_]*minutes", f"{before}x{after}"):
        return False
    own = words_of(f"{before} {after}")
    if len(date) > len("2021"):
        spaced = f" {' '.join(own)} "
        return not own or not words.GATHERINGS.isdisjoint(own) or any(f" {kind} " in spaced for kind in words.REPORTS)
    report = _REPORT.search(" ".join(own))
    if date:
        return bool(report or (own and own[0] in words.REPORTS))
    return has_date and report is not None and _says_which(report.string[: report.start()].split(), report[1])


def _says_which(before: list[str], kind: str) -> bool:
    """Whether the words before a kind of report pick one out, as in "Board minutes". Any live page may have a date."""
    if before in ([], ["the"]):
        return True
    is_a_task = before[0] in words.ACTIONS - {"the"} or before[-1] in grammar.PREPOSITIONS
    if is_a_task or not grammar.DETERMINERS.isdisjoint(before[1:]):
        return False
    if kind == "minutes":
        return before[-1] in words.GATHERINGS or before[-1] in pages.MEETING_BODIES or before[-1] in MONTHS
    return kind != "memo" or before[-1] not in pages.OTHER_MEMOS


def mark_occasions(folder: Node) -> None:
    """Marks the pages in a folder, and gives them the dates in their names."""
    holder, between = _holder(folder)
    is_sure = holder is not None and _holds_only_reports(holder)
    for page in folder.children:
        name = f"{between}{page.name}"
        if not page.is_page or not (is_sure or _HAS_YEAR.search(name) or _LABELLED.match(page.name)):
            continue
        date, before, _ = find_date(page.name) or find_date(name) or (None, "", "")
        if is_sure and holder:
            is_exempt = not date and (page.name in words.GENERIC_PAGES or is_lasting(page.name))
            is_a_report = not is_exempt and "template" not in page.name
        else:
            is_filed = holder is not None and date is not None and len(date) > len("2021") and not is_lasting(name)
            is_a_report = is_filed or names_an_occasion(page.name, has_date=date is not None)
        if is_a_report:
            page.mark(Metadata(date=date, is_of_its_time=True))
        elif date and len(date) == _DAY and not before:
            page.mark(Metadata(date=date))


def _holder(folder: Node) -> tuple[Node | None, str]:
    """The nearest folder for reports at or above this one, and the path between the two."""
    between = ""
    while folder.is_inside and folder.parent:
        name = " ".join(folder.words)
        if name in words.REPORT_FOLDERS or name in words.REPORTS or _holds_only_reports(folder):
            return folder, between
        between, folder = f"{folder.name}/{between}", folder.parent
    return None, ""


def _holds_only_reports(folder: Node) -> bool:
    if folder.name in words.SURE_REPORT_FOLDERS or " ".join(folder.words) in words.SURE_REPORT_FOLDERS:
        return True
    return folder.name in words.REPORT_FOLDERS_AT_TOP and folder.parent is not None and folder.parent.holds_content
