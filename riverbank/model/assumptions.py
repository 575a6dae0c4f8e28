"""Declares the assumptions that the compiler makes when it parses ambiguous values."""

from riverbank.model.profile.schema import DeclaredAssumption

DAY_FIRST = DeclaredAssumption(
    id="day-before-month",
    text="In a date such as 03/04/2020, the day comes before the month.",
    impact="The day and the month may be swapped.",
    scope="dates in digits that can be read both ways",
)
MONTH_FIRST = DAY_FIRST.model_copy(
    update={"id": "month-before-day", "text": "In a date such as 03/04/2020, the month comes before the day."}
)
UTC_TIMES = DeclaredAssumption(
    id="times-are-utc",
    text="A time with no zone is in UTC.",
    impact="Comparisons of times may be hours off.",
    scope="times with no zone",
)
US_DOLLARS = DeclaredAssumption(
    id="dollars-are-usd",
    text="A sum in dollars, with no country, is in US dollars.",
    impact="The currency may be wrong.",
    scope="sums in $ or dollars",
)
BY_THE_COMPILER = (DAY_FIRST, MONTH_FIRST, UTC_TIMES, US_DOLLARS)
