"""Tables, facts and absences as people read them in a terminal."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from riverbank.cli.terminal import one_line
from riverbank.results.comparison_text import compared_by, limits_reached, unfinished
from riverbank.results.compiles import Comparison, Requests
from riverbank.results.evidence_text import cited_place
from riverbank.results.knowledge import Absence, Fact
from riverbank.text.counts import counted

_MOST_IN_A_BOX = 2000
_COLOURS = {
    "verified": "bold green",
    "extracted": "green",
    "normative": "cyan",
    "inferred": "blue",
    "disputed": "red",
    "predicted": "yellow",
    "speculative": "yellow",
    "deprecated": "dim",
}
_WHY_ABSENT = {
    "stated_none": "the text says there is none",
    "placeholder": "only a placeholder",
    "empty": "left empty",
    "no_section": "no such section",
    "not_stated": "not stated",
}


Row = Sequence[str | Text]


def show(*parts: str | tuple[str, str] | Text, indent: int = 0) -> None:
    """Text is never read as markup. Into a pipe, a line is never wrapped."""
    line = Text.assemble(*parts)
    if sys.stdout.isatty():
        Console(highlight=False).print(Padding(line, (0, 0, 0, indent), expand=False))
    else:
        print(" " * indent + line.plain)


def show_table(rows: Iterable[Row], header: Sequence[str] = (), indent: int = 0) -> None:
    cells = [[cell if isinstance(cell, Text) else Text(cell) for cell in row] for row in rows]
    if sys.stdout.isatty() and len(cells) <= _MOST_IN_A_BOX:
        table = Table(
            box=box.SIMPLE_HEAD if header else None, show_header=bool(header), show_edge=False, pad_edge=False
        )
        for name in header or [""] * len(cells[0] if cells else ()):
            table.add_column(Text(name), overflow="fold")
        for row in cells:
            table.add_row(*row)
        Console(highlight=False).print(Padding(table, (0, 0, 0, indent), expand=False))
        return
    lines = [list(map(Text, header)), *cells] if header else cells
    widths = [min(60, max(cell.cell_len for cell in column)) for column in zip(*lines, strict=True)]
    if header:
        lines.insert(1, [Text("─" * width) for width in widths])
    for line in lines:
        padded = (cell.plain + " " * (width - cell.cell_len) for cell, width in zip(line, widths, strict=True))
        print((" " * indent + "  ".join(padded)).rstrip())


def show_long_table(rows: Iterator[list[str]], header: Sequence[str]) -> int:
    """The first rows decide the columns' widths, so that the rest can stream. Returns how many there were."""
    first = list(islice(rows, _MOST_IN_A_BOX + 1))
    show_table(first, header)
    widths = [min(60, max(map(cell_len, column))) for column in zip(header, *first, strict=True)]
    shown = len(first)
    for row in rows:
        print(
            "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        )
        shown += 1
    return shown


def status_text(status: str) -> Text:
    return Text(status, _COLOURS.get(status, ""))


def status_counts(counts: Mapping[str, int]) -> Text:
    parts = [Text.assemble(f"{number:,} ", status_text(status)) for status, number in counts.items() if number]
    return Text(", ").join(parts) or Text("none")


def show_facts(facts: Iterable[Fact], indent: int = 0) -> None:
    rows = ((Text(one.id, "dim"), status_text(one.status), _in_scope(one), place_of(one)) for one in facts)
    show_table(rows, indent=indent)


def _in_scope(fact: Fact) -> str:
    scope = f" (under {one_line(fact.scope, 80)})" if fact.scope and fact.kind == "fact" else ""
    return one_line(fact.text, 140) + scope


def show_statements(statements: Iterable[Fact]) -> None:
    for scope, group in groupby(statements, key=lambda one: one.scope):
        show((one_line(scope, 200) or "(no title or heading)", "bold"))
        show_facts(group, indent=2)


def comparison_text(compared: Comparison) -> str:
    """What "no conflicts" rests on."""
    return one_line(". ".join(filter(None, (compared_by(compared), caveats(compared)))))


def caveats(compared: Comparison) -> str:
    return " ".join(filter(None, (unfinished(compared), limits_reached(compared))))


def suspected_text(compared: Comparison) -> str:
    overruled = f", of which the llm judge overruled {compared.overruled:,}" if compared.overruled else ""
    return f"{compared.suspected:,}{overruled}: see `riverbank explain-conflict --suspected`"


def requests_text(requests: Requests) -> str:
    if not requests.waiting:
        return "none is waiting"
    counts = {"to extract or confirm": requests.extract, "to read": requests.read, "to challenge": requests.challenge}
    text = f"{requests.waiting:,} waiting ({', '.join(f'{count:,} {name}' for name, count in counts.items() if count)})"
    if requests.failed:
        text += f"; the last try of {requests.failed:,} failed"
    if requests.in_batches:
        return f"{text}; {requests.in_batches:,} are in a batch, which a later compile collects"
    return f"{text}: see `riverbank requests export --help`"


def place_of(fact: Fact) -> Text:
    more = f" +{len(fact.evidence) - 1}" if len(fact.evidence) > 1 else ""
    return Text(one_line(cited_place(fact.evidence[0]) + more) if fact.evidence else "", "dim")


def show_absences(absences: Sequence[Absence], most: int | None = None) -> None:
    """By predicate. A group of more than `most` is summed up."""
    for (_, label), members in groupby(absences, key=lambda one: (one.predicate, one.predicate_label)):
        group = list(members)
        show()
        show((f"No {one_line(label)}", "bold"), f" ({len(group)})")
        if most and len(group) > most:
            kinds = ", ".join(
                f"{_WHY_ABSENT[kind]}: {n}" for kind, n in Counter(one.kind for one in group).most_common()
            )
            sources = counted(len({one.path for one in group}), "source")
            show(f"In {sources} ({kinds}). ", ("`riverbank absences` lists them.", "dim"), indent=2)
            continue
        rows = (
            (one_line(one.subject_label, 60), _WHY_ABSENT[one.kind], Text(one_line(f"{one.path}:{one.line}"), "dim"))
            for one in group
        )
        show_table(rows, indent=2)
