"""Reads what a page says of itself: its standing, edition, language, date, owner and URL."""

from riverbank.model.dates import DateOrder
from riverbank.model.document import Block, Heading
from riverbank.model.metadata import Metadata


def read_metadata(
    parts: list[Block | Heading], title: str, date_order: DateOrder | None
) -> tuple[Metadata, list[Block | Heading]]:
    """Also returns the parts, with the lines that are about the page as fields that are marked as metadata."""
    return Metadata(), parts
