"""A patch changes the words that differ and nothing else, in any markup, encoding and line endings."""

import random
import re
import subprocess
import textwrap
from pathlib import Path

import pytest

from riverbank.model.surroundings import Surroundings
from riverbank.read.patching.files import EditedFile
from riverbank.read.patching.git_diff import git_diff
from riverbank.read.patching.refusal import UnpatchableError
from riverbank.read.patching.rewording import Page
from riverbank.sources.decode import decode


def page_of(path, text):
    return Page(path, text, Surroundings(variables=(("days", "14"),)))


def reworded(suffix, text, wrong, right):
    page = page_of(f"page.{suffix}", text)
    (found,) = (own for own in page.statements if wrong in own.words.text)
    return page.reworded(found.span, found.words.text, found.words.text.replace(wrong, right))[0].text


LEAD_IN = "Each team must keep all of these logs for"
GRID = "+------+-{0}-+\n| Item | {1} |\n+======+={2}=+\n| Logs | {3} |\n+------+-{0}-+\n"


def grid(cell, width):
    return GRID.format("-" * width, "Kept".ljust(width), "=" * width, cell.ljust(width))


@pytest.mark.parametrize(
    ("suffix", "text", "wrong", "right", "expected"),
    [
        ("md", "> Pay in **two\n> weeks**.", "two weeks", "30 days", "> Pay in **30\n> days**."),
        ("md", "Pay in *a* [fortnight](x).", "a fortnight", "30 whole days", "Pay in *30* [whole days](x)."),
        ("md", "Pay within **two weeks**.", "within two weeks", "tomorrow", "Pay tomorrow."),
        ("md", "- You must **not**\n  pay it.", "must not", "must", "- You must\n  pay it."),
        ("md", "You must\nnot pay it.", "must not", "must", "You must\npay it."),
        ("md", "You **must not** pay it.", "must not", "must", "You **must** pay it."),
        ("md", "You [must](x) pay it.", "must", "must not", "You [must](x) not pay it."),
        ("md", "**Staff** pay it.", "Staff", "Only Staff", "Only **Staff** pay it."),
        ("md", "R&amp;D pays \\$5&nbsp;a day.", "$5 a day", "$7 a week", "R&amp;D pays \\$7&nbsp;a week."),
        ("md", "It is run by R&amp;D now.", "R&D", "Sales", "It is run by Sales now."),
        ("md", "Use the port `80` here.", "80", "*_80", "Use the port `*_80` here."),
        ("md", "Use the port 80 here.", "80", "<any> *free*", "Use the port \\<any> \\*free\\* here."),
        ("md", "The limit is\nfive a day.", "five", "-", "The limit is\n\\- a day."),
        ("md", f"{LEAD_IN} 2 years:\n\n- The audit log.", "2", "3", f"{LEAD_IN} 3 years:\n\n- The audit log."),
        ("md", "Pay in 14 days. Be kind.", "14 days.", "30 days. Ask us.", "Pay in 30 days. Ask us. Be kind."),
        ("md", "|A|B|C|\n|-|-|-|\n|x|5 days   |y|", "5", "30", "|A|B|C|\n|-|-|-|\n|x|30 days  |y|"),
        ("md", "|A|B|\n|-|-|\n| x | in \\| out |", "out", "up ¦ off", "|A|B|\n|-|-|\n| x | in \\| up \\| off |"),
        ("md", "|A|B|C|\n|-|-|-|\n|x|✅|5 GB|", "5", "10", "|A|B|C|\n|-|-|-|\n|x|✅|10 GB|"),
        ("md", "- [x] Logs last 5 days.", "5", "7", "- [x] Logs last 7 days."),
        ("md", '---\nlimit: "5 days" # sic\n---\n', "5", "30", '---\nlimit: "30 days" # sic\n---\n'),
        ("md", "---\nzones:\n  - east\n  - west\n---\n", "west", "north", "---\nzones:\n  - east\n  - north\n---\n"),
        ("rst", "Pay in `14 days <https://x.org>`_.", "14", "30", "Pay in `30 days <https://x.org>`_."),
        ("rst", "Set :code:`a=1` for it.", "1", "2", "Set :code:`a=2` for it."),
        ("rst", "Use the old port.", "old", "`new` a_ *b*", "Use the ``new`` a\\_ \\*b\\* port."),
        ("rst", grid("5 days", 9), "5", "300", grid("300 days", 9)),
        ("rst", grid("300 days", 8), "300", "5", grid("5 days", 8)),
        ("adoc", "Pay in https://x.org[_14_ days].", "14", "30", "Pay in https://x.org[_30_ days]."),
        ("adoc", "Use the old port.", "old", "*new*", "Use the &#42;new&#42; port."),
        ("txt", "Pay in 14\ndays.", "14", "3 * 10", "Pay in 3 * 10\ndays."),
        ("csv", "Item,Kept\nLogs,5 days\n", "5", "30", "Item,Kept\nLogs,30 days\n"),
    ],
)
def test_markup_and_wrapping_are_kept_and_new_words_stay_text(suffix, text, wrong, right, expected):
    assert reworded(suffix, text, wrong, right) == expected


@pytest.mark.parametrize(
    ("suffix", "text", "wrong", "right", "reason"),
    [
        ("md", "Pay in {{ days }} days.", "14", "30", "{{ days }}, which is defined in the site's"),
        ("rst", ".. |n| replace:: 14\n\nPay in |n| days.", "14", "30", "|n|, which is defined in this page"),
        ("adoc", ":n: 14\n\nPay in {n} days.", "14", "30", "comes from {n}"),
        ("md", "You must write to [a@x.org](mailto:a@x.org) first.", "a@", "b@", "where the link"),
        ("rst", "You must ask `Old Team`_ first.", "Old", "New", "where the link"),
        ("rst", grid("5 days", 6), "5", "3000", "don't fit"),
        ("md", "|Plan|SSO|\n|-|-|\n|Free|✅|", "yes", "no", "does not spell out “yes”"),
        ("csv", "Item,Cost\nDesk,$500\n", "500", "1,250", "don't fit"),
        ("md", "---\nlimit: five\n---\n", "five", "Note: six", "don't fit"),
        ("md", "+++\nlimit = 5\n+++\n", "5", "5 days", "don't fit"),
        ("md", "---\nlang: de\n---\nDie Grenze liegt bei 500 EUR.", "500", "1,250", "notation"),
    ],
)
def test_what_can_not_be_edited_safely_is_refused_with_its_cause(suffix, text, wrong, right, reason):
    with pytest.raises(UnpatchableError, match=re.escape(reason)):
        reworded(suffix, text, wrong, right)


MARKUP = {
    "md": ["**{}**", "*{}*", "_{}_", "[{}](https://x.org/p)", "<b>{}</b>"],
    "rst": ["**{}**", "*{}*", "`{} <https://x.org/p>`__", ":strong:`{}`"],
    "adoc": ["*{}*", "_{}_", "**{}**", "https://x.org/p[{}]"],
}
TITLES = {"md": "# Rules", "rst": "Rules\n=====", "adoc": "= Rules"}
# What starts a block's first line and its later ones.
BLOCKS = {
    "md": [("", ""), ("- ", "  "), ("> ", "> "), ("1. ", "   ")],
    "rst": [("", ""), ("- ", "  "), ("#. ", "   ")],
    "adoc": [("", ""), ("* ", ""), (". ", "")],
}
VALUES = ["14 days", "two weeks", "30 days", "a month", "€1,250 each", "3 * 4 hours", "R&D time", "<n> a_b [x] days"]
DUTIES = ["must", "must not", "should never", "may"]
# Each codec with the mark that starts the file, and the name that a compile was given for it.
ENCODINGS = [
    ("utf-8", "", None),
    ("utf-8", "\ufeff", None),
    ("utf-16-le", "\ufeff", None),
    ("utf-16-be", "\ufeff", None),
    ("cp1252", "", None),
    ("iso-8859-15", "", "iso-8859-15"),
]


def sentence(chance, number, values):
    return f"Café team {number} {chance.choice(DUTIES)} file reports within {chance.choice(values)} of a trip."


def marked_up(chance, suffix, plain):
    words, pieces = plain.split(), []
    while words:
        size = chance.randint(1, 3)
        piece, words = " ".join(words[:size]), words[size:]
        pieces.append(chance.choice(MARKUP[suffix]).format(piece) if chance.random() < 0.3 else piece)
    return " ".join(pieces)


def generated(chance, suffix):
    """Returns a page, and its sentences."""
    plain = [sentence(chance, number, VALUES[:5]) for number in range(4)]
    blocks = [TITLES[suffix]]
    for pair in (plain[:2], plain[2:]):
        first, later = chance.choice(BLOCKS[suffix])
        words = " ".join(marked_up(chance, suffix, own) for own in pair)
        options = {"break_long_words": False, "break_on_hyphens": False}
        blocks.append(
            textwrap.fill(words, chance.randint(25, 120), initial_indent=first, subsequent_indent=later, **options)
        )
    return "\n\n".join(blocks) + chance.choice(["", "\n"]), plain


def texts(path, text):
    return [own.words.text for own in page_of(path, text).statements]


@pytest.mark.parametrize("suffix", MARKUP)
def test_a_patch_gives_a_generated_page_the_right_statements_and_no_other_change(suffix):
    chance, diff, expected, tried, skipped = random.Random(suffix), b"", {}, 0, 0
    for number in range(50):
        file, (text, plain) = Path(f"{number}.{suffix}"), generated(chance, suffix)
        page, endings = page_of(file.name, text), chance.choice([["\n"], ["\r\n"], ["\n", "\r\n"]])
        if texts(file.name, text) != plain:  # wrapping has broken a piece of its markup
            continue
        codec, mark, given = chance.choice(ENCODINGS)
        written = mark + "".join(chance.choice(endings) if own == "\n" else own for own in text)
        file.write_bytes(written.encode(codec))
        copy, statements, touched = EditedFile(file, text, given), page.statements, set()
        for at in sorted(chance.sample(range(4), 2), reverse=True):
            new, span, tried = sentence(chance, at, VALUES), statements[at].span, tried + 1
            try:
                page, edits = page.reworded(span, plain[at], new)
            except UnpatchableError:
                skipped += 1
                continue
            copy.edit(edits, page.text)
            plain[at] = new
            touched |= set(range(text.count("\n", 0, span.start), text.count("\n", 0, span.end) + 1))
        diff += git_diff(file.name.encode(), copy.before, copy.after) if copy.after != copy.before else b""
        expected[file] = plain, codec, given, written, touched
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=diff, check=True)
    for file, (plain, codec, given, written, touched) in expected.items():
        assert texts(file.name, decode(file.read_bytes(), given).text) == plain
        patched = file.read_bytes().decode(codec)
        lines = iter(patched.splitlines(keepends=True))
        assert all(line in lines for at, line in enumerate(written.splitlines(keepends=True)) if at not in touched)
        assert patched.endswith("\n") == written.endswith("\n")
    assert tried > 80 and skipped < tried / 20
