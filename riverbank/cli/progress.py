"""How a run of extractors is going, and how it ended."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn

from riverbank.cli.terminal import warn
from riverbank.text.counts import counted

if TYPE_CHECKING:
    from riverbank.model.usage import Usage
    from riverbank.results.compiles import Failure, Progress

_MOST_WITH_ONE_CAUSE = 5


@contextmanager
def progress_bar() -> Iterator[Callable[["Progress"], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = (*progress.Progress.get_default_columns(), progress.TextColumn("{task.fields[used]}"))
    bar = progress.Progress(*columns, console=Console(stderr=True), transient=True)
    task = bar.add_task("Extracting", total=None, used="")

    def update(now: "Progress") -> None:
        bar.start()  # not before, as it would draw over a question
        used = f"{now.usage.tokens:,} tokens" if now.usage.tokens else ""
        bar.update(task, description=now.stage.capitalize(), completed=now.done, total=now.total, used=used)

    try:
        yield update
    finally:
        bar.stop()


def usage_text(usage: "Usage") -> str:
    cost = "" if usage.cost is None else f", ${usage.cost:,.{2 if usage.cost >= 0.1 else 4}f}"
    return (
        f"{counted(usage.requests, 'request')}, {usage.input_tokens:,} tokens in and {usage.output_tokens:,} out{cost}"
    )


def end_with(failures: Sequence["Failure"]) -> NoReturn:
    by_reason = defaultdict(list)
    for failure in failures:
        by_reason[failure.reason].append(failure.path)
    for reason, paths in by_reason.items():
        if len(paths) > _MOST_WITH_ONE_CAUSE:
            paths = [f"{paths[0]} and {len(paths) - 1:,} more, which --json lists"]
        for path in paths:
            warn("Not read", f"{path}: {reason}")
    sys.exit(1 if failures else 0)
