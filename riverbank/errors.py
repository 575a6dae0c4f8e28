"""Every error that riverbank raises on purpose. Each message is written to be shown as it is."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class RiverbankError(Exception):
    """The root of riverbank's errors.

    A message that the web app can show names no command or flag. Those go in `hint`, which the command line adds.
    """

    def __init__(self, *args: object, hint: str = "") -> None:
        super().__init__(*args)
        self.hint = hint


class ProfileError(RiverbankError):
    """A profile can't be read, is invalid, or clashes with another in the store."""


class SourceError(RiverbankError):
    """A path names nothing to compile, or a file can't be read."""


class QueryError(RiverbankError):
    """A query is malformed, or asks for something that riverbank refuses."""


class QueryTimeoutError(QueryError):
    """A query ran past its time limit."""


class ResultTooLargeError(QueryError):
    """A query's answer is larger than was allowed."""


class StoreError(RiverbankError):
    """The database can't be reached, started or used."""


class TimeLimitError(StoreError):
    """The server ended a statement that ran past its time limit."""


class NotFoundError(RiverbankError):
    """An argument names no fact or entity, or more than one."""


class OwnerOnlyError(RiverbankError):
    """A reader's view was asked for what only the owner of a store with restricted sources may do."""


class TransitionError(RiverbankError):
    """A verdict that the state machine doesn't allow."""


class StaleVerdictError(TransitionError):
    """A verdict or an undo was conditional on a state that has since changed."""


class PartialHistoryWarning(UserWarning):
    """A time is asked about of which the store, being older then, kept less than it does now."""


class ModelError(RiverbankError):
    """A model is not set up, can't be reached or loaded, or refuses us."""


class MissingExtraError(RiverbankError, ImportError):
    """An optional dependency is not installed."""


class UsageError(RiverbankError, ValueError):
    """An argument has a value that makes no sense."""


@contextmanager
def needs_extra(extra: str, what: str) -> Iterator[None]:
    """Around the imports of an optional dependency."""
    try:
        yield
    except ImportError as error:
        cause = error.__cause__ if isinstance(error, MissingExtraError) else error
        raise MissingExtraError(
            f"{what} needs the `{extra}` extra ({cause}). In riverbank's folder, run: pip install '.[{extra}]'"
        ) from error


def nearest(word: str, options: Iterable[str]) -> str:
    """The end of a message that offers what was probably meant."""
    choices = sorted(options)
    close = difflib.get_close_matches(word, choices, n=1, cutoff=0.5)
    return f"Did you mean `{close[0]}`?" if close else f"Choose from: {', '.join(choices) or '(none)'}."
