"""Recognises a reply that repeats itself until the limit on output cuts it, as small models' replies often do."""

import re
from typing import Any

from riverbank.extract.base import TooLongError
from riverbank.extract.llm.replies import claims_in

ADVICE = "use a larger model, or a higher `temperature` under `llm`"
_SAME_TWICE = re.compile(r"(.{100,}?)\1", re.DOTALL)
# The last whole claim ends at one of the last few closing braces.
_BRACES_TRIED = 10


class LoopError(TooLongError):
    def __init__(self, reply: str) -> None:
        super().__init__(f"the model repeated itself until its reply was cut; {ADVICE}")
        self.reply = reply


def ends_in_a_loop(reply: str) -> bool:
    return bool(_SAME_TWICE.match(reply[::-1]))


def finished_claims(reply: str) -> list[Any]:
    """Returns the claims that a cut reply has written to their end."""
    ends = [found.end() for found in re.finditer("}", reply)][-_BRACES_TRIED:]
    return next(filter(None, (claims_in(reply[:end] + "]}") for end in reversed(ends))), [])
