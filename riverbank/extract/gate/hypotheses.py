"""Turns a claim into an English hypothesis for natural language inference, using only its predicate's label."""

from riverbank.model.literals import DATES
from riverbank.model.profile.schema import Predicate
from riverbank.text.lemmas import ends_in_s, is_past, is_present_participle, is_verb
from riverbank.text.words import grammar


def hypothesis(subject: str, predicate: Predicate, value: str) -> str:
    label = predicate.title.split("/")[0]
    first, last = label.lower().split()[0], label.lower().split()[-1]
    is_linked = last in grammar.PREPOSITIONS
    takes_an_object = first == last and ends_in_s(first) and is_verb(first)
    if (
        first in grammar.FINITE
        or takes_an_object
        or (is_linked and (ends_in_s(first) or is_verb(first)) and not is_past(first) and last != "of")
    ):
        return f"{subject} {label} {value}."
    if is_past(first) and (is_linked or first == last):
        if predicate.datatype in DATES:
            return f"{subject} was {label}{' in' * (not is_linked)} {value}."
        return f"{subject} {'is ' * is_linked}{label} {value}."
    if is_linked or (first == last and is_present_participle(first) and predicate.range_kind == "person"):
        return f"{subject} is {label} {value}."
    return f"The {label} of {subject} is {value}."
