"""Words that shape a question and say nothing of its subject."""

from collections.abc import Callable

from riverbank.model.literals import DATES, NUMBERS
from riverbank.model.profile import Predicate
from riverbank.model.terms import MONEY

ASKING = """
    tell know known explain describe give show list please many much long often year date name need anything something
    information detail must may shall
"""

EXPECTED_DATATYPES: dict[str, Callable[[Predicate], bool]] = {
    "^\\s*when|(?:what|which) (?:year|date|day)": lambda one: one.datatype is not None and one.datatype not in NUMBERS,
    "^\\s*where": lambda one: one.range_kind == "place" or (one.datatype is not None and one.datatype not in DATES),
    "^\\s*who": lambda one: one.range_kind != "place" and one.datatype not in (*DATES, *NUMBERS, MONEY),
}
