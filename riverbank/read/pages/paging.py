"""Validates page numbers and turns them into row offsets. Pages count from 1."""

from riverbank.errors import UsageError
from riverbank.results.pages import PAGE_SIZE

CARDS_A_PAGE = 20
_LAST_PAGE = 10**9


def checked(page: int) -> int:
    if not 1 <= page <= _LAST_PAGE:
        raise UsageError("Pages count from 1.")
    return page


def rows_before(page: int, size: int = PAGE_SIZE) -> int:
    return (checked(page) - 1) * size
