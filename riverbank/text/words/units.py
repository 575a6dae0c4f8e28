"""Lists units and their sizes, and the words that bound a quantity."""

from decimal import Decimal

from riverbank.text.words.grammar import word_set


def _by_spelling(groups: str) -> dict[str, str]:
    """Maps each spelling to its unit. A group lists one unit's spellings between slashes, canonical name first."""
    return {spelling: group.split("/")[0] for group in groups.split() for spelling in group.split("/")}


TIME = _by_spelling(
    """millisecond/milliseconds/ms/msec second/seconds/sec/secs/s minute/minutes/min/mins/m hour/hours/hr/hrs/h
    day/days/d week/weeks/wk/wks fortnight/fortnights month/months/mo quarter/quarters year/years/yr/yrs/annum
    decade/decades"""
)
_DAY = 86400
# The minimum and maximum seconds in each unit. In everyday use, a month may mean 30 days or 4 weeks.
SECONDS = {
    "millisecond": (Decimal("0.001"),) * 2,
    **{unit: (Decimal(size),) * 2 for unit, size in {"second": 1, "minute": 60, "hour": 3600, "day": _DAY}.items()},
    **{unit: (Decimal(days * _DAY),) * 2 for unit, days in {"week": 7, "fortnight": 14}.items()},
    **{
        unit: (Decimal(least * _DAY), Decimal(most * _DAY))
        for unit, (least, most) in {
            "month": (28, 31),
            "quarter": (84, 92),
            "year": (360, 366),
            "decade": (3600, 3660),
        }.items()
    },
}
# Two lengths in these units are compared exactly.
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12, "decade": 120}
BUSINESS_DAY = "business day"
# Maps each frequency to its minimum interval, maximum interval and unit.
HOW_OFTEN = {
    "hourly": (1, 1, "hour"),
    **dict.fromkeys(("daily", "nightly"), (1, 1, "day")),
    "weekly": (1, 1, "week"),
    "fortnightly": (2, 2, "week"),
    **dict.fromkeys(("biweekly", "bi-weekly"), (3, 14, "day")),
    "monthly": (1, 1, "month"),
    **dict.fromkeys(("bimonthly", "bi-monthly"), (14, 62, "day")),
    "quarterly": (3, 3, "month"),
    **dict.fromkeys(("semiannual", "semiannually", "semi-annual", "semi-annually", "half-yearly"), (6, 6, "month")),
    **dict.fromkeys(("biannual", "biannually", "bi-annual", "bi-annually"), (6, 24, "month")),
    **dict.fromkeys(("annual", "annually", "yearly"), (1, 1, "year")),
}
TIMES = {"once": 1, "twice": 2, "thrice": 3}

SIZES = _by_spelling(
    """byte/bytes/octets KB/kb/kB/kilobyte/kilobytes MB/mb/megabyte/megabytes GB/gb/gigabyte/gigabytes
    TB/tb/terabyte/terabytes PB/petabyte/petabytes KiB/kib MiB/mib/Mi GiB/gib/Gi TiB/tib/Ti"""
)
# A kilobyte is 1,000 bytes to some writers and 1,024 to others.
BYTES = {
    "byte": (Decimal(1),) * 2,
    **{f"{prefix}B": (Decimal(1000**power), Decimal(1024**power)) for power, prefix in enumerate("KMGTP", 1)},
    **{f"{prefix}iB": (Decimal(1024**power),) * 2 for power, prefix in enumerate("KMGT", 1)},
}
MEASURES = _by_spelling(
    """mm/millimetres/millimeters cm/centimetres/centimeters metre/metres/meter/meters km/kilometres/kilometers
    mile/miles/mi foot/feet/ft inch/inches gram/grams kg/kilogram/kilograms tonne/tonnes lb/lbs"""
)
# Maps each unit to its dimension and its size in metres or grams.
METRIC = {
    unit: (dimension, Decimal(size))
    for dimension, sizes in {
        "length": {"mm": "0.001", "cm": "0.01", "metre": "1", "km": "1000"}
        | {"mile": "1609.344", "foot": "0.3048", "inch": "0.0254"},
        "mass": {"gram": "1", "kg": "1000", "tonne": "1000000", "lb": "453.592"},
    }.items()
    for unit, size in sizes.items()
}

AT_LEAST = """at least,a minimum of,minimum of,minimum,min.,no less than,not less than,no fewer than,not fewer than,\
no shorter than,no earlier than,no sooner than,>=,≥""".split(",")
AT_MOST = """at most,a maximum of,maximum of,maximum,max,max.,no more than,not more than,no longer than,no later than,\
not later than,up to,as much as,as many as,within,capped at,limited to,<=,≤""".split(",")
# A negation in the clause turns one of these into its opposite.
ABOVE = (
    "more than,greater than,longer than,larger than,older than,higher than,exceed,exceeds,exceeding,over,above,>".split(
        ","
    )
)
BELOW = "less than,fewer than,shorter than,smaller than,lower than,under,below,<".split(",")
ROUGHLY = "about,around,approximately,approx.,approx,roughly,circa,nearly,almost,~".split(",")
OR_MORE = """or more,or later,or newer,or higher,or greater,or longer,or above,or older,and above,and up,and later,\
upwards,onwards,at least,minimum,+""".split(",")
OR_LESS = "or less,or fewer,or earlier,or lower,or below,or shorter,and below,at most,maximum,max".split(",")
# "The minimum length is 12" bounds the number as "at least 12" does.
# After a value, these say in opposite ways what it counts from or takes in.
OPPOSED = (
    (word_set("before prior ahead earlier"), word_set("after following later")),
    (word_set("including incl inclusive gross with"), word_set("excluding excl exclusive net plus without")),
)
LOWER_LIMITS = word_set("minimum min least")
UPPER_LIMITS = word_set("maximum max limit limits cap capped ceiling deadline")
# After one of these, a number is a label and measures nothing.
NUMBERED = word_set(
    """step steps section sections chapter figure table page line item part phase stage appendix article clause rule
    level tier sev severity priority rfc iso soc pep issue ticket pr no number room floor option example note form
    question paragraph title code status error http"""
)
VERSIONED = word_set("version versions release v")
PARTS = {"half": 2, "third": 3, "quarter": 4}
# After one of these, "an hour" is a duration rather than a rate, and "one" is a number rather than a pronoun.
BEFORE_A_LENGTH = word_set("for within after than least most to about is takes take lasts last")
BEFORE_A_COUNT = word_set("least most only than exactly to requires")
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
