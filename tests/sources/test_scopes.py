"""A row or an item is read under the sections, headings and lead-ins that its author put it under."""

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from documents import saved
from helpers import SUPPLIERS
from riverbank.extract.base import FragmentInContext
from riverbank.extract.statements import find_statements
from riverbank.sources.converters.html import from_html
from riverbank.sources.converters.workbook import from_workbook
from riverbank.sources.parse import parse


def found(text, name="a.md"):
    document = parse(name, from_html(text) if name == "a.html" else text)
    passages = (FragmentInContext.of(document, fragment) for fragment in document.fragments)
    return [statement for passage in passages for statement, _ in find_statements(passage)]


def scoped(text, name="a.html"):
    words = [statement.words for statement in found(text, name)]
    return [(*filter(None, scope.headings), *scope.lead_ins, text) for text, scope, _ in words]


FARES = "<table><tr><th>Fare<th>Day<th>Night<tr><td colspan=3>Vans<tr><td>Base<td>4<td>5<tr><td>Tolls<td><td>"
FARES += "<tr><td>Wait<td>1<td>2<tr><th colspan=3>Bikes<tr><td colspan=3>Helmets are free.<tr><td>Base<td>2<td>3"
FARES += "<tr><td colspan=3>Tips are not expected.</table>"


@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_a_full_width_row_is_a_section_or_a_sentence(name):
    assert scoped(FARES, name) == [
        ("Vans", "Base | 4 | 5"),
        ("Vans", "Wait | 1 | 2"),
        ("Helmets are free.",),
        ("Bikes", "Base | 2 | 3"),
        ("Tips are not expected.",),
    ]


def test_a_sheet_has_sections():
    book = openpyxl.Workbook()
    for row in (
        ["Fare", "Day"],
        ["Vans"],
        ["Tolls"],
        *[["Base", 4]] * 400,
        ["Helmets are free."],
        ["Bikes"],
        ["Base", 2],
    ):
        book.active.append(row)
    for number in (2, 404, 405):
        book.active.merge_cells(f"A{number}:B{number}")
    statements = scoped(from_workbook(saved(book.save)), "a.xlsx")
    assert statements == [*[("Vans", "Base | 4")] * 400, ("Helmets are free.",), ("Bikes", "Base | 2")]


def test_a_fact_under_a_crossed_heading_is_not_believed(project):
    project.compile(SUPPLIERS, a="# Acme\n\n## ❌ Poor\n\nAcme is audited by Norvik.\n")
    assert project.statuses("auditor") == {"Norvik": "speculative"}


def test_a_section_lasts_through_a_long_table():
    rows = "".join(f"<tr><td>Route {number}<td>{number} km" for number in range(1500))
    statements = scoped(f"<table><tr><th>Route<th>Length<tr><td colspan=2>Vans{rows}</table>")
    assert [statement[0] for statement in statements] == ["Vans"] * 1500


@pytest.mark.parametrize("bold", ["", "**"])
def test_a_row_with_no_values_is_no_section(bold):
    table = f"| Check | Done |\n|-|-|\n| {bold}Vans are insured.{bold} | |\n| {bold}Tyres{bold} | May |\n"
    assert scoped(table, "a.md") == [("Tyres | May",)]


@pytest.mark.parametrize(
    ("above", "words"),
    [
        ("## Guests must not", "Park vans"),
        ("## Not included\n\nAsk at the desk.", "Park vans"),
        ("The fee doesn’t cover:", "Park vans"),
        ("## Dos and don'ts", "not Park vans"),
        ("## Never\n\nAt night:", "not Park vans"),
        ("If you do not pay:", "not Park vans"),
        ("Guests are not staff:", "not Park vans"),
    ],
)
def test_a_cross_repeats_only_a_denial_of_its_item(above, words):
    assert found(f"{above}\n\n- ❌ Park vans\n")[-1].words.text == words


@pytest.mark.parametrize(
    ("heading", "is_doubted"),
    [("❌ Poor", True), ("Poor :x:", True), ("✅ Good", False), ("🚫 Don'ts", False), ("The ❌ button", False)],
)
def test_what_is_under_a_crossed_heading_is_not_believed(heading, is_doubted):
    page = (
        f"## {heading}\n\n- Leave keys in vans.\n\n### Bikes\n\nBikes are left outside.\n\n## Desks\n\nDesks are red."
    )
    assert [statement.is_hedged for statement in found(page)] == [is_doubted, is_doubted, False]


def test_only_lists_of_one_kind_share_a_lead_in():
    page = '<p>Guests must not:</p><ul class="bulleted-list"><li>Park</ul><ul class="bulleted-list"><li>Smoke</ul>'
    page += '<ul class="to-do-list"><li>Sign in</ul><ul class="toggle"><li><details><summary>Vans</summary>Ask us.'
    assert scoped(page) == [
        ("Guests must not", "Park"),
        ("Guests must not", "Smoke"),
        ("Sign in",),
        ("Vans", "Ask us."),
    ]


@pytest.mark.parametrize(
    "top", ['<h1 id="title-heading">Fleet : Vans</h1>', '<h1 class="page-title">Fleet : Vans</h1>', ""]
)
def test_an_exported_page_keeps_its_title(top):
    page = f'<title>Fleet : Vans</title>{top}<div id="main-content"><h1>Load</h1><h2>Roof</h2><p>The limit is 50 kg.'
    assert [statement.words.scope[:2] for statement in found(page, "a.html")] == [("Fleet : Vans", ("Load", "Roof"))]


@pytest.mark.parametrize("name", ["comments", "attachments"])
def test_what_an_export_appends_is_left_out(name):
    page = (
        f'<h2 id="{name}">Ours</h2><p>Vans are red.</p><div class="pageSection group"><div class="pageSectionHeader">'
    )
    page += f'<h2 id="{name}" class="pageSectionTitle">Theirs:</h2></div><p>Vans are blue.</p></div>'
    assert scoped(page) == [("Ours", "Vans are red.")]


def test_a_status_with_a_dot_is_a_property():
    page = '<header><h1>Vans</h1><table class="properties"><tr><th>Status<td><span><div class="status-dot"></div>Draft'
    assert from_html(page) == "# Vans\n\nStatus: Draft\n"


def test_a_bullet_that_is_a_box_is_unticked():
    page = (
        '<style>.lst-kix_a-0>li:before{content:"\\002610  "}</style><ul class="lst-kix_a-0"><li><span>Vans are washed.'
    )
    assert [statement.is_hedged for statement in found(page, "a.html")] == [True]


PIECES = ["<tr>", "<td>", "<td colspan=2>", "<td rowspan=2>", "Vans", "These are free.", "—", "✓", "☐", "☒", "*", ":"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_mixture_of_rows_stays_within_its_source(rows):
    table = f"<table><tr><th>A<th>B<tr><td>{rows}</table>"
    for source in (table, from_html(table)):
        assert all(0 <= statement.span.start < statement.span.end <= len(source) for statement in found(source))
