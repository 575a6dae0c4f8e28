"""Reads whether a proposal says that it has been accepted."""

from collections.abc import Sequence
from itertools import pairwise

from riverbank.model.document import Block, Field, Heading, prose
from riverbank.model.metadata import Metadata, Standing
from riverbank.sources.page_properties import key_of
from riverbank.sources.page_standing import status_of
from riverbank.text.words import pages


def acceptance(parts: Sequence[Block | Heading]) -> Metadata:
    """The status is the first in a field or under a Status heading."""
    written = [part.values for part in parts if isinstance(part, Field) and key_of(part.key) in pages.STATUS_KEYS]
    written += [
        tuple(prose((part,)))
        for heading, part in pairwise(parts)
        if isinstance(heading, Heading) and key_of(heading.text.plain) == "status" and not isinstance(part, Heading)
    ]
    status = status_of("\n".join(text.plain for text in written[0]), is_a_decision=True) if written else None
    return Metadata(Standing.CURRENT, f"the status `{status}`") if status in pages.IN_FORCE else Metadata()
