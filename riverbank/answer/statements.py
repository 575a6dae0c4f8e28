"""Lists what sources assert."""

from collections.abc import Collection

from riverbank.answer.lookup import sources_at
from riverbank.answer.reader import Reader
from riverbank.errors import NotFoundError
from riverbank.model.status import Status


def statement_ids(reader: Reader, path: str | None, statuses: Collection[Status]) -> list[int]:
    """In the order of their sources. Those that no source has any more come last."""
    sources = {} if path is None else sources_at(reader, path)
    if path is not None and not sources:
        raise NotFoundError(f"No source in the store is {path}, or is in that folder.")
    return reader.session.column("statements_in", ids=sources, everything=path is None, statuses=list(statuses))
