"""What a page says of itself, and which of its lines are therefore no statements."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clock import cpu_time
from helpers import found
from riverbank.model.document import Field, prose
from riverbank.model.metadata import Metadata
from riverbank.sources.parse import parse
from riverbank.sources.parsers.front_matter import read_front_matter

DECISION = "# 7. Use queues\n\n## Status\n\n{}\n\n## Decision\n\nWe use queues.\n"


def read(text, path="page.md"):
    return parse(path, text).metadata._replace(notation=None)


def stated(text):
    blocks = [block for fragment in parse("page.md", text).fragments for block in fragment.blocks]
    return [
        line
        for block in blocks
        for line in ([block.key] if isinstance(block, Field) else [own.plain for own in prose((block,))])
        if not (isinstance(block, Field) and block.is_metadata)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "---\noutdated: true\n---\nText.",
        "---\ndraft: true\narchived: yes\n---\nText.",
        "---\nsuperseded_by: parking.md\n---\nText.",
        "---\nexpiryDate: 2020-01-01\nlastmod: 2020-02-01\n---\nText.",
        "+++\nstatus = 'Deprecated'\n+++\nText.",
        "# Fax\n\n**Status:** Archived\n\nText.",
        "# Fax\n\n| Status | OBSOLETE |\n|---|---|\n| Owner | Facilities |\n",
        "# Fax\n\n| Owner | Status |\n|---|---|\n| Facilities | Retired |\n",
        "# Fax\n\n> **Archived.** Kept for reference.",
        "# Fax\n\nThe information on this page is out of date.",
        "# Fax (deprecated)\n\nText.",
        "# Fax\n\n> **Warning:** This page is no longer maintained. See Mail.\n\nText.",
        "# Fax\n\n!!! warning\n    This document has been superseded by the mail policy.\n",
        "# ADR 3\n\n* Status: rejected\n* Date: 2020-01-05\n",
        DECISION.format("Superseded by [9](9.md)"),
        DECISION.format("Accepted\n\nSuperseded by 9"),
        DECISION.format("Rejected, not worth the cost."),
    ],
)
def test_a_page_says_that_it_is_archived(text):
    assert read(text).standing == "archived"
    assert read(text).reason


@pytest.mark.parametrize(
    "text",
    [
        "---\ndraft: true\n---\nText.",
        "---\npublished: false\n---\nText.",
        "# [DRAFT] Fax\n\nText.",
        "# Fax - Draft\n\nText.",
        "# Fax\n\nStatus: In review\n",
        "**DRAFT – do not distribute**\n\nText.",
        "# Fax\n\nThis is a draft.\n",
        DECISION.format("Pending"),
    ],
)
def test_a_page_says_that_it_is_a_draft(text):
    assert read(text).standing == "draft"


@pytest.mark.parametrize(
    "text",
    [
        "---\ndraft: false\nversion: 3\nlanguage: Go\nstate: Ohio\nsuperseded_by:\nexpiryDate: 2001-01-01\n---\nText.",
        "# Fax\n\nStatus: In progress\n",
        "# Invoice 7\n\nStatus: Pending\n",
        "# Draft orders\n\nDraft orders are archived.\n",
        "# Deprecated calls\n\nThis call is deprecated.\n",
        "# Fax\n\nIf this page is outdated, tell us.\n",
        "# Fax\n\nThis policy is superseded by local law where that is stricter.\n",
        "# Fax\n\nThis record is archived for seven years.\n",
        "# Fax\n\nThis policy is archived on a shared drive.\n",
        "# Fax\n\nStatus: Deprecated\n\n# Mail\n\nStatus: Active\n",
        "# Tools\n\n## Fax\n\nStatus: Deprecated\n",
        "# Tools\n\nA retired tool is marked so:\n\nStatus: Deprecated\n",
        "# Tickets\n\n## Status\n\n- Draft: not yet sent\n- Open: sent\n",
        "# Glossary\n\nOwner: Whoever answers for a service.\n",
        "# Memorandum of Understanding\n\nText.",
        "# All hands\n\nWe meet monthly.\n",
        "# Meeting policy, 2024\n\nText.\n",
        "---\ntitle: Deploy in 5 minutes\n---\nText.\n",
        DECISION.format("Partly superseded"),
        DECISION.format("Superseded in part by 9"),
        DECISION.format("Proposed, accepted on 3 May"),
        DECISION.format("Proposed | Accepted | Rejected"),
    ],
)
def test_a_page_that_only_uses_the_words_says_nothing_of_itself(text):
    assert read(text) == Metadata()


def test_front_matter_gives_details_and_only_its_data_is_stated():
    text = (
        "---\ntitle: Fax\ndate: 2020-01-01\nlast_reviewed: 2021-02-03\nauthor: Ida\nowner: Facilities\nlang: pt_br\n"
        "edition: v3\nsource: https://x.test/fax\ncSpell: ignore fax\nsidebar_position: 2\nfounded: 1995\n---\n"
    )
    assert read(text) == Metadata(
        edition="3", language="pt-BR", date="2021-02-03", owner="Facilities", url="https://x.test/fax"
    )
    assert stated(text) == ["founded"]


@pytest.mark.parametrize(
    "properties",
    [
        "Owner: Ida Brun\nLast edited time: June 9, 2022 4:05 PM",
        "**Owner**: Ida Brun\n\n**Last updated**: 2022-06-09",
        "Owner: Ida Brun\n\nLast updated on June 9, 2022",
        "Owner: Ida Brun\n\nLast updated date: June 9, 2022",
        "- Owner: Ida Brun\n- Date: 9 June 2022",
        "| | |\n|---|---|\n| Document owner | Ida Brun |\n| Last reviewed | 9 Jun 2022 |",
        "Created by Ida Brun, last modified by Per Dahl on Jun 09, 2022",
    ],
)
def test_properties_under_the_title_are_metadata_and_no_statements(properties):
    text = f"# Fax\n\n{properties}\n\nFaxes are shredded.\n"
    assert read(text) == Metadata(date="2022-06-09", owner="Ida Brun")
    assert stated(text) == ["Faxes are shredded."]


@pytest.mark.parametrize(
    ("lines", "kept"),
    [
        ("Owner: Facilities\nFaxes are shredded.", ["Faxes are shredded."]),
        ("Last updated: 2022-06-09\nNote: Faxes are\nshredded.", ["Note: Faxes are\nshredded."]),
        ("Owner: the person who signs the form.", ["Owner: the person who signs the form."]),
        ("Date: 9 June 2022 is the deadline.", ["Date: 9 June 2022 is the deadline."]),
        ("Owner: Facilities\nTier: 1", ["Owner: Facilities\nTier: 1"]),
        ("From: Oslo\nTo: Bergen", ["From: Oslo\nTo: Bergen"]),
        ("Attendees: Team leads", ["Attendees: Team leads"]),
        ("Date: 2022-06-09\nStatus: Superseded by 9", ["Status: Superseded by 9"]),
    ],
)
def test_what_only_looks_like_a_property_is_still_stated(lines, kept):
    assert stated(f"# Fax\n\n{lines}\n") == kept


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("# Sales meeting, 9 June 2022\n\nLast edited time: July 1, 2023 9:00 AM\n", "2022-06-09"),
        ("# Memo\n\nJune 9, 2022\n\nText.", "2022-06-09"),
        ("Sales meeting, 9 June 2022\n\nText.", "2022-06-09"),
        ("# Memo: Travel\n\nText.", None),
        ("MEMORANDUM\n\nTo: All staff\nFrom: Finance\nDate: June 9, 2022\nRe: Travel\n\nText.", "2022-06-09"),
        ("---\ndate: 2022-06-09\n---\n# Town hall\n\nText.", "2022-06-09"),
        ("# Budget\n\nDate: 2022-06-09\nAttendees: Ida Brun, Per Dahl\n", "2022-06-09"),
    ],
)
def test_a_memo_and_minutes_are_of_their_time(text, date):
    assert (read(text).is_of_its_time, read(text).date) == (True, date)


def test_a_date_in_the_title_or_a_footer_is_the_pages():
    assert read("# Prices (June 2022)\n\nText.") == Metadata(date="2022-06")
    assert read("# What changes on 9 June 2022\n\nText.") == Metadata()
    assert read("# Prices\n\n## Desks\n\nText.\n\n*Last updated: 9 June 2022*") == Metadata(date="2022-06-09")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.adoc", "= Fax\n:owner: Facilities\n:revdate: 2022-06-09\n:status: draft\n\nText.\n"),
        ("a.rst", "Fax\n===\n\n:Owner: Facilities\n:Date: 2022-06-09\n:Status: Draft\n\nText.\n"),
    ],
)
def test_attributes_and_docinfo_are_metadata(path, text):
    assert read(text, path)._replace(reason=None) == Metadata("draft", date="2022-06-09", owner="Facilities")


PIECES = st.sampled_from(
    [
        *"\n|\n\n|# |## Status\n|---\n|- |**|: |, |Owner: |Status: |Date: |To: a\nFrom: B\n|Last updated: ".split("|"),
        *"Draft|Ida|2022-06-09|2022-13-45|1/2/22|Created by A on May 4, 2020|This page is |(old)|İ|memo".split("|"),
        *("| Owner | ", " |\n|---|---|\n", "| "),
    ]
)


@given(st.lists(PIECES, max_size=16).map("".join))
def test_any_page_is_read_with_spans_in_its_text(text):
    for fragment in parse("page.md", text).fragments:
        assert all(0 <= block.span.start < block.span.end <= len(text) for block in fragment.blocks)


@pytest.mark.parametrize("piece", ["Owner: A\n", "Owner: A\n\n", "(draft, ", "- ", "this page is "])
def test_a_long_opening_takes_little_time(piece):
    start = cpu_time()
    read(f"# {' '.join(piece.split()) * 2000}\n\nx{piece * 2000}")
    assert cpu_time() - start < 3


@pytest.mark.parametrize(
    "front",
    [
        '+++\ntitle="Fax #2"\ndraft=true\n+++',
        "\n+++\n  title = 'Fax #2' # short\n  \"draft\" = true # until May\n[menu.main]\n  title = 'Menu'\n+++",
        '+++\ntitle = "Fax #2"\ndraft\t=\ttrue\nsummary = """\ndraft=false\n"""\n+++',
        '{"title": "Fax #2", "draft": true}',
        '{\n  "draft": true,\n  "tags": ["a"],\n  "params": {"x": 1},\n  "title": "Fax #2"\n}',
    ],
)
def test_hugos_front_matter_is_read_however_it_is_written(front):
    text = f"{front}\n\nFaxes are shredded.\n"
    assert (parse("page.md", text).topic, read(text).standing) == ("Fax #2", "draft")
    assert stated(text) == ["Faxes are shredded."]


@pytest.mark.parametrize("line", ['{"port": 80} is the default.', '{"title" is a key}'])
def test_other_braces_at_the_top_are_text(line):
    assert stated(line) == [line]


@given(
    st.sampled_from(["+++\n{}\n+++\n", '{{"title": "A"{}', '{{"draft": true, "a": [{}]}}']),
    st.lists(st.sampled_from([*"\"'=#[]{},: \n\\", '"""', "draft", "true", '"a"', "a="]), max_size=25),
)
def test_any_front_matter_has_its_spans_in_the_text(frame, pieces):
    text = frame.format("".join(pieces))
    fields, body = read_front_matter(text)
    assert all(0 <= field.span.start < field.span.end <= body <= len(text) for field in fields)


@pytest.mark.parametrize("piece", [" ", "a", 'a="""\n', "a='\n", '" ', "\n", "[ "])
def test_long_toml_is_read_in_linear_time(piece):
    start = cpu_time()
    read_front_matter(f"+++\na=1{piece * 50_000}\n+++\n")
    assert cpu_time() - start < 2


@pytest.mark.parametrize(
    ("text", "standing"),
    [
        ("# Proposal: longer breaks\n\nText.", "informal"),
        ("# RFC: Longer breaks\n\nText.", "informal"),
        ("# RFC-012 - Longer breaks\n\nText.", "informal"),
        ("# [Proposal] Longer breaks\n\nText.", "informal"),
        ("---\ntitle: Longer breaks (proposal)\nstatus: published\n---\nText.", "informal"),
        ("# Proposal: longer breaks\n\nStatus: Rejected\n", "archived"),
        ("# Proposal: longer breaks\n\nStatus: Approved\n", None),
        ("# Proposal: longer breaks (accepted)\n\nText.", None),
        ("---\nstatus: accepted\n---\n# RFC: Longer breaks\n\nText.", None),
        ("# RFC: Longer breaks\n\n## Status\n\nAccepted on 3 May\n", None),
        ("# RFC 9110: HTTP Semantics\n\nText.", None),
        ("# Proposal writing\n\nText.", None),
        ("# How to send a proposal\n\nText.", None),
        ("# Fax\n\n**DRAFT - not approved**\n\nText.", "draft"),
        ("> Draft, pending approval\n\n# Fax\n\nText.", "draft"),
        ("# Fax\n\nDeprecated: do not use the old number.", None),
    ],
)
def test_what_is_only_proposed_is_not_policy(text, standing):
    assert read(text).standing == standing
    assert (read(text).reason == "a proposal") == (standing == "informal")


@pytest.mark.parametrize(
    ("title", "is_a_report"),
    [
        *((title, None) for title in ("CI minutes", "Call minutes", "Included minutes for runners", "Voice memo")),
        *((title, None) for title in ("Create an announcement", "Subscribe to our newsletter", "Share meeting notes")),
        *((title, True) for title in ("Board minutes", "Minutes", "March minutes", "Travel memo", "Staff newsletter")),
    ],
)
def test_a_dated_page_is_no_report_for_its_last_word_alone(title, is_a_report):
    assert read(f"---\ntitle: {title}\ndate: 2022-06-09\n---\nText.").is_of_its_time is is_a_report


@pytest.mark.parametrize(
    "rows",
    [
        "| Status | Active |\n|---|---|\n| Owner | Ida Brun |\n| Team | Facilities |",
        "| Version | Second |\n|---|---|\n| Floor | 3 |\n| Owner | Ida Brun |",
    ],
)
def test_properties_in_a_table_with_no_header_are_of_the_pages_subject(rows):
    facts = found(f"# Lockers\n\n{rows}\n\nLockers are cleaned on Fridays.\n")
    assert {fact for fact in facts if "Ida" in fact} == {"Lockers | owner | Ida Brun"}


@pytest.mark.parametrize("header", ["Owner | Phone", "Status | Count", "Version | Date"])
def test_a_table_with_a_header_stays_a_table(header):
    assert stated(f"# Fax\n\n| {header} |\n|---|---|\n| Open | 12 |\n") == [*header.split(" | "), "Open", "12"]
