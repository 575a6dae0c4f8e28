"""Draws the open conflicts and fixes over time as SVG, and says the same in words and in a table."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import count
from xml.etree.ElementTree import Element

from riverbank.read.pages.report.markup import table, tag
from riverbank.read.pages.report.timeline import Point
from riverbank.text.counts import counted

_MOST_ROWS, _MOST_GRID_LINES = 24, 4
# The lines are drawn in these units, and stretched to the width of the page. Text is not stretched.
_WIDTH, _HEIGHT = 1000, 160
_MARGIN = 8
# A short history is a few bursts of work, each of which would be one upright line if time were drawn to scale.
_SHORT_HISTORY = timedelta(days=14)


def day(at: datetime) -> str:
    at = at.astimezone(UTC)
    return f"{at.day} {at:%b %Y}"


def minute(at: datetime) -> str:
    return f"{day(at)}, {at.astimezone(UTC):%H:%M}"


def fixes_counted(number: int) -> str:
    return "1 fix" if number == 1 else f"{number:,} fixes"


def chart(points: Sequence[Point]) -> Element:
    """There are at least two points, and the last is the present."""
    first, last = points[0], points[-1]
    period = max(last.at - first.at, timedelta(seconds=1))
    is_to_scale = period > _SHORT_HISTORY
    across = [(own.at - first.at) / period if is_to_scale else at / (len(points) - 1) for at, own in enumerate(points)]
    when = day if is_to_scale else minute
    highest = max(1, *(max(point.conflicts, point.fixes) for point in points))
    step = next(size for size in _round_numbers() if size * _MOST_GRID_LINES >= highest)
    levels = range(0, highest + step, step)

    def y(number: int) -> float:
        return round(_MARGIN + _HEIGHT * (1 - number / levels[-1]), 1)

    def line(series: str) -> Element:
        steps = (f"H{_WIDTH * x:.1f}V{y(getattr(own, series))}" for x, own in zip(across, points, strict=True))
        return tag(f"path.{series}", d=f"M0 {y(getattr(first, series))}{''.join(steps)}")

    height, summary = _HEIGHT + 2 * _MARGIN, _in_words(points)
    picture = tag(
        "svg",
        (tag("line", x1=0, x2="100%", y1=y(level), y2=y(level)) for level in levels),
        (tag("text", f"{level:,}", x=-8, y=y(level) + 4, text_anchor="end") for level in levels),
        tag("svg", line("conflicts"), line("fixes"), viewBox=f"0 0 {_WIDTH} {height}", preserveAspectRatio="none"),
        tag("circle.conflicts", cx="100%", cy=y(last.conflicts), r=5),
        tag("circle.fixes", cx="100%", cy=y(last.fixes), r=3.5),
        width="100%",
        height=height,
        role="img",
        aria_label=summary,
    )
    rows = points
    if len(points) > _MOST_ROWS:
        rows = [first, *{int(x * _MOST_ROWS): own for x, own in zip(across[1:], points[1:], strict=True)}.values()]
    figures = [(minute(own.at), f"{own.conflicts:,}", f"{own.fixes:,}") for own in rows]
    return tag(
        "figure",
        tag("p.legend", tag("span.conflicts", "Open conflicts"), " ", tag("span.fixes", "Fixes waiting")),
        tag("div.plot", picture, tag("p.axis", tag("span", when(first.at)), " ", tag("span", when(last.at)))),
        tag("figcaption", summary, None if is_to_scale or len(points) < 3 else " Each step is one change."),
        tag(
            "details",
            tag("summary", "The figures" if rows is points else "A sample of the figures"),
            table(("Time (UTC)", "Open conflicts", "Fixes waiting"), figures, "figures"),
        ),
    )


def _round_numbers() -> Iterator[int]:
    return (digit * 10**power for power in count() for digit in (1, 2, 5))


def _in_words(points: Sequence[Point]) -> str:
    def both(point: Point) -> str:
        return f"{counted(point.conflicts, 'open conflict')} and {fixes_counted(point.fixes)}"

    first, last = points[0], points[-1]
    if len({(point.conflicts, point.fixes) for point in points}) == 1:
        return f"No change since {day(first.at)}: {both(last)}."
    said = f"From {both(first)} on {day(first.at)} to {both(last)} now."
    for series in ("conflicts", "fixes"):
        counts = [getattr(point, series) for point in points]
        if (peak := max(counts)) > max(counts[0], counts[-1]):
            said += f" {series.capitalize()} peaked at {peak:,} on {day(points[counts.index(peak)].at)}."
    return said
