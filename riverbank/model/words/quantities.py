"""Lists months, number words, currencies and units."""

_MONTH_NAMES = "january february march april may june july august september october november december".split()
MONTHS = {
    **{name: number for number, name in enumerate(_MONTH_NAMES, 1)},
    **{name[:3]: number for number, name in enumerate(_MONTH_NAMES, 1)},
    "sept": 9,
}
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun".split()

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
NUMBERS = {
    **{word: value for value, word in enumerate(_SMALL)},
    **{word: 10 * value for value, word in enumerate(_TENS, 2)},
}

SCALES = {
    **{"hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7},
    **{"billion": 10**9, "trillion": 10**12},
}
# "5m" is five million only beside a currency; alone it may be metres or minutes.
MONEY_SCALES = {
    "k": 10**3,
    "m": 10**6,
    **dict.fromkeys(("mm", "mn", "mln", "mio", "mil"), 10**6),
    "b": 10**9,
    "bn": 10**9,
    "tn": 10**12,
}

CURRENCY_CODES = "USD EUR GBP JPY CNY INR CHF CAD AUD NZD NOK SEK DKK PLN CZK BRL MXN ZAR KRW SGD HKD".split()
CURRENCY_SIGNS = {
    **{"US$": "USD", "A$": "AUD", "AU$": "AUD", "C$": "CAD", "CA$": "CAD", "NZ$": "NZD", "HK$": "HKD"},
    **{"S$": "SGD", "R$": "BRL", "$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "₩": "KRW"},
}
CURRENCY_WORDS = {
    **{"us dollars": "USD", "dollars": "USD", "dollar": "USD", "euros": "EUR", "euro": "EUR", "pounds": "GBP"},
    **{"yen": "JPY", "yuan": "CNY", "rupees": "INR", "swiss francs": "CHF"},
}

# Maps each unit of time to an ISO 8601 designator (lower case after the T) and a multiplier.
TIME_UNITS = {
    spelling: unit
    for spellings, unit in {
        "year years yr yrs y": ("Y", "1"),
        "month months mo": ("M", "1"),
        "week weeks wk wks w": ("D", "7"),
        "day days d": ("D", "1"),
        "hour hours hr hrs h": ("h", "1"),
        "minute minutes min mins m": ("m", "1"),
        "second seconds sec secs s": ("s", "1"),
        "millisecond milliseconds ms": ("s", "0.001"),
    }.items()
    for spelling in spellings.split()
}
FREQUENCIES = {
    **{"hourly": "PT1H", "daily": "P1D", "nightly": "P1D", "weekly": "P7D", "fortnightly": "P14D"},
    **{"monthly": "P1M", "quarterly": "P3M", "annually": "P1Y", "yearly": "P1Y"},
}

# Maps each spelling of a unit of measure to the first spelling in its group.
MEASURES = {
    spelling: spellings.split("/")[0]
    for spellings in """years/year months/month weeks/week days/day hours/hour minutes/minute/min seconds/second/sec
    milliseconds/ms bytes/octets kb/kilobytes mb/megabytes gb/gigabytes tb/terabytes kib mib gib tib metres/meters
    km/kilometres/kilometers miles feet/ft kg/kilograms grams tonnes/tons percent/%""".split()
    for spelling in spellings.split("/")
}

APPROXIMATELY = "about,around,approximately,approx.,approx,roughly,circa,c.,ca.,some,an estimated,~".split(",")
BOUNDS = """more than,less than,fewer than,no more than,no less than,at least,at most,up to,over,under,nearly,almost,\
before,after,between,>,<,≥,≤""".split(",")
