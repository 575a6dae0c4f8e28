"""Output in which a document's text can't move the cursor, set a colour or reorder a line."""

import re
import sys

import click

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The escapes are those of JSON and Turtle, so text in either keeps its meaning."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def one_line(text: str, longest: int | None = None) -> str:
    line = " ".join(text.split())
    return printable(line if longest is None or len(line) <= longest else line[: longest - 1].rstrip() + "…")


def write(data: str) -> None:
    """For a format that a program reads: exact, unless it goes to a terminal."""
    sys.stdout.write(printable(data.replace("\r\n", "\n")) if sys.stdout.isatty() else data)
    sys.stdout.flush()


def warn(label: str, message: str) -> None:
    click.echo(f"{click.style(f'{label}:', fg='yellow')} {one_line(message)}", err=True)
