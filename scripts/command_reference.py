"""Writes the command reference from the commands' own --help, with each option that many of them share given once."""

from collections import Counter
from collections.abc import Iterator

import click

from riverbank.cli.jobs import JOBS
from riverbank.cli.main import riverbank

OPENING = """# Commands

This page is generated from `--help` by `make docs`.

Results go to standard output, and progress and warnings go to standard error. The exit status is 0 when a command
is done, and 1 when it is done in part or when `lint` fails. It is 2 for bad usage, or for a bad profile, query, path or
connection. A THING or a FACT is an IRI, a prefixed name, a label, or a fact's short id.
The keys of `--json` are the attributes listed in [the Python API](python.md).

## Options that commands share

### riverbank

These options go before the command's name. `--db` and `--help` can also go after it.

{general}
### Shared options

Each command below names those of these options that it takes.

{shared}"""
# Looking an option up elsewhere is worth it when this many commands would repeat it.
MANY = 3
WIDTH = 120

# An option's spelling, and its help.
Option = tuple[str, str]


def with_subcommands(command: click.Command, parent: click.Context) -> Iterator[click.Context]:
    yield (context := click.Context(command, parent, command.name))
    for inner in getattr(command, "commands", {}).values():
        yield from with_subcommands(inner, context)


def options_of(context: click.Context) -> list[Option]:
    options = (option for option in context.command.get_params(context) if isinstance(option, click.Option))
    return [record for option in options if (record := option.get_help_record(context))]


def block(options: list[Option], context: click.Context | None = None, shared: str = "") -> str:
    formatter = click.HelpFormatter(width=WIDTH)
    if context:
        formatter.write_usage(context.command_path, " ".join(context.command.collect_usage_pieces(context)), prefix="")
        context.command.format_help_text(context, formatter)
    with formatter.indentation():
        if options or shared:
            formatter.write_paragraph()
        if options:
            formatter.write_dl(options)
        if shared:
            formatter.write_text(f"Shared options: {shared}")
    return f"```\n{formatter.getvalue()}```\n"


def reference() -> str:
    root = click.Context(riverbank, info_name="riverbank", **riverbank.context_settings)
    jobs = {
        job: [context for command in commands for context in with_subcommands(command, root)]
        for job, commands in JOBS.items()
    }
    general = options_of(root)
    uses = Counter(option for contexts in jobs.values() for context in contexts for option in options_of(context))
    shared = sorted(option for option, count in uses.items() if count >= MANY and option not in general)
    parts = [OPENING.format(general=block(general), shared=block(shared))]
    for job, contexts in jobs.items():
        parts.append(f"## {job}\n")
        for context in contexts:
            options = [option for option in options_of(context) if option not in general]
            own = [option for option in options if option not in shared]
            named = ", ".join(spelling.split()[0] for spelling, told in options if (spelling, told) in shared)
            parts.append(f"### {context.command_path}\n\n{block(own, context, named)}")
    return "\n".join(parts)


if __name__ == "__main__":
    print(reference(), end="")
