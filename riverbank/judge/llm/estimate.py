"""Estimates what the `llm` judge would use, without finding any neighbours."""

from collections.abc import Sequence

from riverbank.judge.llm import challenge, reading
from riverbank.judge.llm.excerpts import Occurrence
from riverbank.judge.llm.packing import length, parts, room_for_neighbours
from riverbank.llm.messages import Prompt
from riverbank.model.usage import Prices, Usage

_CHARACTERS_A_TOKEN = 4
# The averages of the recorded requests in benchmarks/, on handbooks as they are. Lengths are in characters.
_READINGS_A_CHALLENGE = 4
_SECTIONS_OF_A_CHALLENGE, _REPLY_TO_A_READING, _REPLY_TO_A_CHALLENGE = 3900, 90, 1100


def judging_usage(due: Sequence[Occurrence], every: Sequence[Occurrence], waiting: int, prices: Prices | None) -> Usage:
    """`due` are the statements to read, and `waiting` counts the challenges that have been raised already."""
    usage, whole = Usage(), length(every)

    def one_request(prompt: Prompt, text: int, reply: int) -> Usage:
        return Usage.of((prompt.whole_size + text) // _CHARACTERS_A_TOKEN, reply // _CHARACTERS_A_TOKEN, prices)

    for part in parts(due):
        text = min(whole, length(part) + room_for_neighbours(part))
        usage += one_request(Prompt(reading.INSTRUCTIONS, "", reading.SCHEMA), text, _REPLY_TO_A_READING)
    for _ in range(waiting + round(usage.requests / _READINGS_A_CHALLENGE)):
        prompt = Prompt(challenge.INSTRUCTIONS, "", challenge.SCHEMA)
        usage += one_request(prompt, min(whole, _SECTIONS_OF_A_CHALLENGE), _REPLY_TO_A_CHALLENGE)
    return usage
