"""Reads the words around a quantity that make it a bound or a rate, such as "at least" and "per month"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from riverbank.model.amounts import one_of
from riverbank.text.quantity import Dimension, Quantity
from riverbank.text.words import units

LONG_TIME = one_of(one for one in units.TIME if len(one) > 2)
PER = re.compile(rf"(?: ?/ ?| (?:per|a|an|each|every) )(?:calendar )?({LONG_TIME})\b", re.IGNORECASE)
_PER_THING = re.compile(r"(?: [^\W\d]+)? (?:per|for each|for every) (?:\d+ )?([^\W\d]+)", re.IGNORECASE)
WORD = re.compile(r"[ -]([^\W\d_][\w-]*)")
_BEFORE = re.compile(
    rf"(?<![\w-])({one_of((*units.AT_LEAST, *units.AT_MOST, *units.ABOVE, *units.BELOW, *units.ROUGHLY))})"
    r"(?: (?:an?|the|on an?))? ?`?$",
    re.IGNORECASE,
)
AFTER = re.compile(rf"`? ?({one_of((*units.OR_MORE, *units.OR_LESS))})(?!\w| than| of)", re.IGNORECASE)


def with_bound(text: str, quantity: Quantity, earliest: int) -> Quantity:
    if quantity.dimension is Dimension.WEEKDAY:
        return quantity
    while before := _BEFORE.search(text, max(quantity.start - 30, earliest), quantity.start):
        cue = " ".join(before[1].lower().split())
        if cue in units.ROUGHLY:
            quantity = replace(quantity, start=before.start(), is_rough=True)
            continue
        is_lower = cue in units.AT_LEAST or cue in units.ABOVE
        # "At least daily" means an interval of at most a day, so the bound flips.
        is_lower ^= quantity.dimension is Dimension.FREQUENCY and cue not in ("within", "no longer than")
        is_strict = cue in units.ABOVE or cue in units.BELOW
        return replace(quantity, start=before.start(), bound="min" if is_lower else "max", is_strict=is_strict)
    noun = WORD.match(text, quantity.end) if quantity.dimension is Dimension.COUNT else None
    if after := AFTER.match(text, quantity.end) or (noun and AFTER.match(text, noun.end())):
        cue = after[1].lower()
        is_lower = cue in units.OR_MORE and not (cue == "or older" and quantity.dimension is Dimension.VERSION)
        is_lower ^= quantity.dimension is Dimension.FREQUENCY
        return replace(quantity, end=after.end(), bound="min" if is_lower else "max")
    return quantity


def with_rates(text: str, quantities: list[Quantity]) -> Iterator[Quantity]:
    """In "$25 per month" and "3 weeks of leave every year", the period belongs to the amount."""
    taken = 0
    for quantity in sorted(quantities, key=lambda one: one.start):
        if quantity.start < taken and quantity.dimension in (Dimension.FREQUENCY, Dimension.DURATION):
            continue
        can_be_a_rate = quantity.dimension in (Dimension.MONEY, Dimension.DURATION, Dimension.COUNT, Dimension.SIZE)
        per = PER.search(text, quantity.end, quantity.end + 45) if can_be_a_rate else None
        if per and re.fullmatch(r"[^\W\d]*(?: [^\W\d]+){0,4}", text[quantity.end : per.start()]):
            end = per.end() if per.start() == quantity.end else quantity.end
            quantity, taken = replace(quantity, end=end, per=units.TIME[per[1].lower()]), per.end()
        elif can_be_a_rate and (each := _PER_THING.match(text, quantity.end)):
            quantity = replace(quantity, per=each[1].lower())
        yield quantity
