"""Words the top of the report: who may be sent it, what matters most, and what its figures rest on."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from riverbank.read.pages.report.chart import fixes_counted
from riverbank.read.pages.report.contents import Contents, Work
from riverbank.read.pages.report.markup import tag
from riverbank.results.comparison_text import compared_by, limits_reached, unfinished
from riverbank.text.counts import counted

_REACH = {
    "words": "The words judge finds only plain clashes, such as two figures in sentences that are worded alike. "
    "It misses most contradictions that are worded differently.",
    "local": "The local judge reports plain clashes of words as conflicts. What it finds by meaning is only suspected.",
    "llm": "The llm judge reads each statement beside those most like it. It can miss a conflict, or be wrong.",
}


def cautions(contents: Contents) -> Iterator[str]:
    """What someone should know before they pass the file on."""
    if contents.has_restricted and contents.groups is None:
        yield (
            "This report includes restricted pages, whoever their readers are. "
            "Send it only to someone who may read them all, or make one for a group with --reader."
        )
    elif contents.has_restricted:
        groups = " and ".join(contents.groups or ())
        yield f"This report includes restricted pages, as a member of {groups} may read them."
    if contents.boundaries:
        yield f"This report may quote text that a boundary withholds from answers: {', '.join(contents.boundaries)}."


def figures(contents: Contents, work: Work) -> list[str | None]:
    """The counts of some work, with None where nothing was checked, as a zero would reassure."""
    checked = (contents.compared.by_words, True, contents.aged > contents.undated, contents.questions)
    return [f"{number:,}" if number or was else None for number, was in zip(work.counts, checked, strict=True)]


def tiles(contents: Contents) -> Element:
    gaps = "Possible gaps" if _unsure(contents) else "Gaps"
    names = {"conflicts": "Open conflicts", "fixes": "Fixes waiting", "stale": "Stale pages", "gaps": gaps}
    return tag(
        "dl.tiles",
        (
            tag(f"div.{kind}", tag("dt", name), tag("dd", figure) if figure else tag("dd.unchecked", "not checked"))
            for (kind, name), figure in zip(names.items(), figures(contents, contents.work), strict=True)
        ),
    )


def findings(contents: Contents) -> Element:
    said = (_of_conflicts(contents), _of_fixes(contents), _of_gaps(contents), _of_stale_pages(contents))
    return tag("ul.findings", (tag("li", tag("b", lead), " ", rest) for lead, rest in said))


def _of_conflicts(contents: Contents) -> tuple[str, str]:
    number, compared = len(contents.work.conflicts), contents.compared
    if not (number or compared.by_words):
        return "No statements were compared.", "This report can't say whether the pages agree."
    rest = []
    if contents.suspected:
        pairs = counted(contents.suspected, "pair")
        rest.append(f"Not counted: {pairs} of statements that are only suspected of conflict, until someone checks.")
    if unfinished(compared) or contents.unread or contents.requests:
        rest.append("The comparison is not finished, so there may be more conflicts.")
    if compared.judge in (None, "words"):
        rest.append("Only words and quantities were compared, which misses most contradictions.")
    lead = f"{counted(number, 'conflict')} to decide." if number else "No open conflict was found."
    return lead, " ".join(rest)


def _of_fixes(contents: Contents) -> tuple[str, str]:
    if not (fixes := contents.work.fixes):
        return "No fix is waiting.", ""
    pages = counted(len({fix.path for fix in fixes}), "page")
    return f"{fixes_counted(len(fixes))} to make, on {pages}.", "The text still says what a reviewer has overruled."


def _of_gaps(contents: Contents) -> tuple[str, str]:
    gaps = contents.work.gaps
    if not contents.questions:
        return "Gaps were not looked for.", "No questions have been given."
    unsure, questions = _unsure(contents), counted(contents.questions, "question")
    others = f"Other owners, or none, have {contents.other_gaps:,} more." if contents.other_gaps else ""
    if not gaps:
        return f"No gap {'near these pages ' if others else ''}was found among {questions}.", others
    rest = f"For {unsure:,} of them the judge can't tell, and the pages may have an answer." if unsure else ""
    return f"{counted(len(gaps), 'possible gap' if unsure else 'gap')} among {questions}.", f"{rest} {others}"


def _unsure(contents: Contents) -> int:
    return sum(gap.level == "partial" for gap in contents.work.gaps)


def _of_stale_pages(contents: Contents) -> tuple[str, str]:
    stale = contents.work.stale
    if not contents.aged:
        return "No page was checked for its age.", "None has an age limit."
    undated = f"{counted(contents.undated, 'page')} with no date could not be checked." if contents.undated else ""
    if not stale:
        return "No page was found stale.", undated
    return f"{counted(len(stale), 'stale page')} to review.", f"The oldest is dated {stale[0].date}. {undated}"


def basis(contents: Contents) -> Iterator[str]:
    compared = contents.compared
    where = "Compared in all the pages, whoever owns them" if contents.owner else "Compared"
    yield f"{where}: {compared_by(compared)}. {_REACH[compared.judge or 'words']}"
    yield from filter(None, (unfinished(compared), limits_reached(compared)))
    if contents.requests:
        yield f"Waiting for a model's reply: {counted(contents.requests, 'request')}."
    if contents.unread:
        yield f"Not read to the end: {counted(contents.unread, 'page')}."
    if contents.groups is not None:
        yield f"It covers only the pages that {' and '.join(contents.groups) or 'everyone'} may read."
    if judges := sorted({gap.judge for gap in contents.work.gaps}):
        yield f"Questions were put to the {' and the '.join(judges)} judge. A gap goes to its nearest page's owner."
