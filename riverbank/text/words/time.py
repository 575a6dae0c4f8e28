"""Words for times that count from the day of writing."""

from riverbank.text.words.grammar import word_set

OFFSETS = {"last": -1, "this": 0, "next": 1}
SHORT_PERIODS = word_set(
    """week weekend quarter sprint spring summer autumn fall winter monday tuesday wednesday thursday friday saturday
    sunday"""
)
# After one of these, "next year" is any year's next, as in "days carry over to next year" or "the last week of May".
BEFORE_ANY_TIME = word_set("the your their his her its our each every to into from")
