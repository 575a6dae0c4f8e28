"""Writes the command reference from the commands' own --help."""

from collections.abc import Iterator

import click

from riverbank.cli.main import riverbank

OPENING = """# Commands

Generated from `--help` by `make docs`.

Results go to standard output, and progress and warnings to standard error. The exit status is 0 when done, 1 when done
in part or when `lint` fails, and 2 for bad usage or a bad profile, query, path or connection.
A THING or a FACT is an IRI, a prefixed name, a label, or a fact's short id.
The keys of `--json` are the attributes listed in [the Python API](python.md).
"""


def sections(context: click.Context) -> Iterator[str]:
    command = context.command
    yield f"\n## {context.command_path}\n\n```\n{command.get_help(context)}\n```\n"
    for name, inner in getattr(command, "commands", {}).items():
        yield from sections(click.Context(inner, context, name))


def reference() -> str:
    return OPENING + "".join(
        sections(click.Context(riverbank, info_name="riverbank", terminal_width=100, **riverbank.context_settings))
    )


if __name__ == "__main__":
    print(reference(), end="")
