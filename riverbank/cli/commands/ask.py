"""`ask` and `context`."""

import click

from riverbank import defaults
from riverbank.cli.options import Command, judged, logged, narrowed, open_store, reporting, write_json
from riverbank.cli.terminal import write


def _max_tokens(command: Command) -> Command:
    told = "The most that the context may take."
    size = click.IntRange(min=1)
    return click.option("--max-tokens", type=size, default=defaults.MAX_TOKENS, show_default=True, help=told)(command)


_after = click.option(
    "--history",
    multiple=True,
    metavar="QUESTION",
    help="An earlier question that this one follows. Repeat it, oldest first.",
)


@click.command()
@click.argument("question")
@_max_tokens
@_after
@narrowed
@judged
@logged
@reporting
def context(
    question: str,
    max_tokens: int,
    history: tuple[str, ...],
    source: tuple[str, ...] | None,
    edition: str | None,
    judge: str | None,
    log: str | None,
    as_json: bool,
) -> None:
    """Write what the store has on a question, as text for a prompt."""
    found = open_store().rag_context(
        question, max_tokens, history=history, source=source, edition=edition, judge=judge, log=log
    )
    if as_json:
        write_json(found)
    else:
        write(f"{found}\n")
        if found.needs_more_tokens:
            click.echo(f"--max-tokens {max_tokens} is too small for all that may answer.", err=True)


@click.command()
@click.argument("question")
@_max_tokens
@_after
@narrowed
@judged
@click.option("--profile", metavar="NAME|FILE", help="The profile whose model answers.")
@click.option("--no-model", is_flag=True, help="Answer with the facts or statements themselves.")
@logged
@reporting
def ask(
    question: str,
    max_tokens: int,
    history: tuple[str, ...],
    source: tuple[str, ...] | None,
    edition: str | None,
    judge: str | None,
    profile: str | None,
    no_model: bool,
    log: str | None,
    as_json: bool,
) -> None:
    """Answer a question with citations, and say how far the answer can be trusted.

    It uses the model of the profile or the environment. With none, it quotes the facts or statements that answer.
    """
    from riverbank.cli.render_grades import show_answer

    found = open_store().ask(
        question,
        max_tokens,
        history=history,
        profile=profile,
        use_model=not no_model,
        log=log,
        source=source,
        edition=edition,
        judge=judge,
    )
    if as_json:
        write_json(found)
    else:
        show_answer(found)
