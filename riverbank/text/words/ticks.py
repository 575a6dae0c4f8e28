"""Lists the characters, shortcodes and names of icons that mean yes and no."""

from riverbank.text.words.grammar import word_set

TICK, CROSS = "✓", "✗"
TICKS = word_set(
    """✓ ✔ ✅ ☑ 🗸 🗹 (/) :white_check_mark: :heavy_check_mark: :ballot_box_with_check: :check_mark: :check_mark_button:
    :check: :checkmark: :tick:"""
)
CROSSES = word_set(
    """✗ ✘ ✖ ✕ ❌ ❎ 🚫 ⛔ ☓ 🗙 🗴 🗶 :x: :heavy_multiplication_x: :negative_squared_cross_mark: :no_entry:
    :no_entry_sign: :cross_mark: :cross_mark_button: :prohibited:"""
)
# In a sentence these are mathematics, or a clause's number. They are marks only as the whole of a cell.
WHOLE_CELLS = {"√": "yes", "(x)": "no", "×": "no"}
# This may as well mark the cells that apply, so it is a cross only in a table that has ticks.
TIMES = "×"
# These are "no" in a row or a column that has nothing but them and "yes". Beside a "no", they are a third answer.
BLANKS = word_set("- -- – — − ➖ ☐ ⬜ 🔴 👎")
# These are "yes" and "no" in a table that has both, and no other sign.
PAIRS = {"☒": "☐", "●": "○", "⬤": "◯", "■": "□", "🟢": "🔴", "👍": "👎"}
# Under one of these headers, a colour or a dot is a grade, and a dash is a missing value.
NOT_ANSWERED = word_set(
    """status state health risk rag priority severity impact rating score level trend progress default value note notes
    comment comments remark remarks description details example"""
)

# An icon's name is one of these words, with any of the STYLES.
TICK_NAMES = word_set("tick ticked check checked checkmark greencheck greentick yes done supported included available")
CROSS_NAMES = word_set(
    """cross crossed crossmark redcross redx x xmark times close clear cancel ban no multiplication unsupported excluded
    unavailable prohibited"""
)
# These have other uses: as the whole of a class, or as the name of a picture that is labelled otherwise.
VAGUE_NAMES = word_set("x times close clear cancel ban done")
STYLES = word_set(
    """icon icons ico img image emoji emoticon symbol sign mark button entry circle circled square squared box ballot
    with green red white black grey gray dark light heavy bold thick thin small sm lg large solid regular outline
    outlined fill filled round rounded alt o px fa fas far bi mdi md glyphicon material octicon octicons fontawesome
    lucide feather pi ti ri line"""
)
# Confluence calls its cross "error", and emoji are kept in files that are named by their code points.
OTHER_NAMES = {"(error)": CROSS, "glyphicon-ok": TICK, "glyphicon-remove": CROSS, "fa-remove": CROSS}
OTHER_NAMES |= {f"{ord(sign):x}": TICK for sign in TICKS if len(sign) == 1}
OTHER_NAMES |= {f"{ord(sign):x}": CROSS for sign in CROSSES if len(sign) == 1}

# After one of these, a mark is a thing that the sentence speaks of, as in "Click the ✖".
MENTIONING = word_set("a an the this that or click press tap select choose hit see shows with by as green red")
# After a mark, these explain it.
EXPLAINING = word_set("= means indicates denotes marks shows icon button")
# Words that open with one of these are a denial already. So are those with one of STOPPING and a verb in "-ing".
DENYING = """no,not,none,never,nobody,nothing,neither,avoid,do not,don't,don'ts,dont,donts,refrain,abstain,desist,\
beware,stay away,keep away,steer clear""".split(",")
STOPPING = word_set("stop quit cease discontinue")
# A word that one of these follows is a verb, as in "Share your password".
OBJECT_OPENERS = word_set(
    "a an the your our their my this these those any it them us yourself anyone anything someone something"
)
