"""Exported HTML, merged cells and symbol fonts are read as their authors see them."""

import io

import docx
import openpyxl
import pptx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import SimpleDocTemplate, Table

from clock import cpu_time
from documents import saved
from riverbank.sources.converters.html import from_html
from riverbank.sources.converters.mail import from_mail
from riverbank.sources.converters.pdf.pages import from_pdf
from riverbank.sources.converters.slides import from_slides
from riverbank.sources.converters.word.document import from_word
from riverbank.sources.converters.workbook import from_workbook
from riverbank.sources.parse import parse

CELLS = [
    ["Allowances", "", ""],
    ["Kind", "Oslo", "Bodø"],
    ["Travel", "", ""],
    ["Meals", "40 EUR", ""],
    ["Hotel", "", ""],
    ["Taxi", "5 EUR", "6 EUR"],
]
# The first and last row and column of each.
MERGES = [(0, 0, 0, 2), (2, 0, 2, 2), (3, 1, 4, 2)]
SPREAD = [
    ["Kind", "Oslo", "Bodø"],
    ["**Travel**", "", ""],
    ["Meals", "40 EUR", "40 EUR"],
    ["Hotel", "40 EUR", "40 EUR"],
]
SPREAD += [CELLS[-1]]


def filled(table):
    for top, left, bottom, right in MERGES:
        table.cell(top, left).merge(table.cell(bottom, right))
    for row, cells in enumerate(CELLS):
        for column, words in enumerate(cells):
            if words:
                table.cell(row, column).text = words


def merged_in_word():
    document = docx.Document()
    filled(document.add_table(6, 3))
    return from_word(saved(document.save))


def merged_in_slides():
    deck = pptx.Presentation()
    filled(deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_table(6, 3, 0, 0, 900, 900).table)
    return from_slides(saved(deck.save))


def merged_in_a_pdf():
    style = [("GRID", (0, 0), (-1, -1), 1, "black"), *(("SPAN", (b, a), (d, c)) for a, b, c, d in MERGES)]
    SimpleDocTemplate(stream := io.BytesIO()).build([Table(CELLS, 100, style=style)])
    return from_pdf(stream.getvalue())


def merged_in_html():
    return from_html(
        "<table><tr><th colspan=3>Allowances<tr><th>Kind<th>Oslo<th>Bodø<tr><td colspan=3>Travel"
        "<tr><td>Meals<td colspan=2 rowspan=2>40 EUR<tr><td>Hotel<tr><td>Taxi<td>5 EUR<td>6 EUR</table>"
    )


def rows(markdown):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in markdown.split("\n") if line.startswith("| ")]


@pytest.mark.parametrize("convert", [merged_in_word, merged_in_slides, merged_in_a_pdf, merged_in_html])
def test_a_merged_cell_is_in_each_column_and_a_title_in_none(convert):
    assert rows(markdown := convert()) == SPREAD
    assert markdown.count("Allowances") == 1


def test_a_workbook_has_merged_cells_and_ticks_of_symbol_fonts():
    book = openpyxl.Workbook()
    for row in (*CELLS, ["Train", "û", "û"]):
        book.active.append(row)
    for top, left, bottom, right in MERGES:
        book.active.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    book.active["B7"].font = openpyxl.styles.Font("Wingdings")
    lines = ["\t".join(row).strip() for row in (CELLS[0], *SPREAD, ["Train", "✗", "û"])]
    lines[2] = "Travel\t\t"
    assert from_workbook(saved(book.save)).strip().split("\n")[1:] == lines


def test_a_stacked_header_is_still_combined():
    page = "<table><tr><th rowspan=2>Firm<th colspan=2>Staff<tr><th>2023<th>2024<tr><td>Acme<td colspan=2>9</table>"
    assert rows(from_html(page)) == [["Firm", "Staff 2023", "Staff 2024"], ["Acme", "9", "9"]]


def test_pictures_and_bullets_in_word_are_marks():
    from PIL import Image

    def picture(paragraph, label):
        image = io.BytesIO(saved(lambda stream: Image.new("RGB", (2, 2)).save(stream, "PNG")))
        paragraph.add_run().add_picture(image)._inline.docPr.set("descr", label)

    document = docx.Document()
    table = document.add_table(2, 3)
    for cell, words in zip(table._cells, ("Service", "Oslo", "Bodø", "Vans"), strict=False):
        cell.text = words
    picture(table.cell(1, 1).paragraphs[0], "Checkmark with solid fill")
    picture(table.cell(1, 2).paragraphs[0], "Hourglass")
    picture(paragraph := document.add_paragraph(), "Close with solid fill")
    paragraph.add_run("Bikes")
    document.add_paragraph("Boats", "List Bullet")
    for bullet in document.part.numbering_part.element.xpath("//w:lvlText"):
        bullet.set(docx.oxml.ns.qn("w:val"), "✘")
    markdown = from_word(saved(document.save))
    assert rows(markdown)[1] == ["Vans", "✓", "Hourglass"]
    assert markdown.split()[-5:] == ["✗", "Bikes", "-", "✘", "Boats"]


def test_a_cross_of_a_symbol_font_in_a_pdf_is_kept():
    canvas = Canvas(stream := io.BytesIO())
    canvas.drawString(100, 500, "✗ Bikes for the staff")
    canvas.save()
    assert from_pdf(stream.getvalue()).strip() == "✗ Bikes for the staff"


def in_arabic(drawn, glyphs):
    """Reads a PDF whose font has these glyphs from "a" on. Its "d" has no width."""
    font = f"/Type /Font /Subtype /Type1 /BaseFont /Arabic /FirstChar 0 /Widths [{'500 ' * 100} 0 {'500 ' * 27}]"
    drawn = f"BT /F 12 Tf 100 500 Td {drawn} ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R /Resources << /Font << /F 5 0 R >> >> >>",
        f"<< /Length {len(drawn)} >>\nstream\n{drawn}\nendstream",
        f"<< {font} /Encoding << /Differences [97 {glyphs}] >> >>",
    ]
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return from_pdf(f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n".encode()).strip()


@pytest.mark.parametrize("ligature", ["uni06440627", "uniFEFB"])
def test_a_lam_alef_ligature_keeps_its_order(ligature):
    assert in_arabic("(30 cba) Tj", f"/uni062E /{ligature} /uni0644") == "خلال 30"


@pytest.mark.parametrize(
    ("drawn", "word"),
    [("(cbda)", "كُتب"), ("(cb) -20 (d) 20 (a)", "كُتب"), ("(cba) 480 (d)", "كُتب"), ("(.) 150 (d) -150 (cba)", "كتبُ.")],
)
def test_a_vowel_mark_stays_on_its_letter(drawn, word):
    assert in_arabic(f"[{drawn}] TJ", "/uni0643 /uni062A /uni0628 /uni064F") == word


def test_an_arabic_table_starts_at_the_right():
    drawn = "(ab) Tj 100 0 Td (cba) Tj -100 -16 Td (12) Tj 100 0 Td (cb) Tj"
    assert rows(in_arabic(drawn, "/uni0643 /uni062A /uni0628")) == [["كتب", "تك"], ["تب", "12"]]


def test_a_google_doc_has_its_structure():
    def items(level, *texts):
        return (
            f'<ul class="c1 lst-kix_q7-{level}">' + "".join(f"<li><span>{text}</span></li>" for text in texts) + "</ul>"
        )

    page = from_html(
        '<style>.lst-kix_q7-2>li:before{content:"\\002717  "}</style><body class="c3 doc-content">'
        '<p class="c2 title"><span>Depot</span></p><h1 id="h.a1">Vans</h1>'
        + items(0, "Guests may:")
        + items(1, "Park")
        + items(2, "Trucks")
        + items(1, "Wait")
        + items(0, "Staff may drive")
        + '<p><a href="https://www.google.com/url?q=https://a.example/?b%3D1&amp;sa=D">Book</a> first.'
        '<sup><a href="#ftnt1" id="ftnt_ref1">[1]</a></sup><sup><a href="#cmnt1" id="cmnt_ref1">[a]</a></sup></p><hr>'
        '<div><p><a href="#ftnt_ref1" id="ftnt1">[1]</a><span> It is free.</span></p></div>'
        '<div><p><a href="#cmnt_ref1" id="cmnt1">[a]</a><span>No need.</span></p><p>Really.</p></div>'
    )
    assert list(filter(str.strip, page.split("\n"))) == [
        *("# Depot", "## Vans", "- Guests may:", "  - Park", "    - ✗ Trucks", "  - Wait", "- Staff may drive"),
        *("[Book](https://a.example/?b=1) first.", "## Footnotes", "It is free."),
    ]


@pytest.mark.parametrize(
    "page",
    [
        '<ul><li><div class="checkbox checkbox-off"></div> <span>A</span><li><div class="checkbox checkbox-on"></div>B',
        "<ul><li><input type=checkbox disabled> A<li><input type=CHECKBOX checked> B</ul>",
        '<ul><li data-checked="false"><label><input type=checkbox></label><div><p>A</div><li data-checked="true">B',
        '<ul class="inline-task-list"><li><p>A</p></li><li class="checked">B</li></ul>',
        "<ac:task-list><ac:task><ac:task-status>incomplete</ac:task-status><ac:task-body><p>A</p></ac:task-body>"
        "</ac:task><ac:task><ac:task-status>complete</ac:task-status><ac:task-body>B</ac:task-body></ac:task>",
    ],
)
def test_an_unticked_box_is_kept(page):
    assert from_html(f'<input type="checkbox" id="menu">{page}') == "- [ ] A\n- B\n"


@pytest.mark.parametrize("count", [3, 3000])
@pytest.mark.parametrize(
    ("opening", "piece", "line"),
    [
        ("", "<p><font size=2>Go.", "Go."),
        ("", '<P><SPAN class="a"><b>Go.', "Go."),
        ("<ul>", "<li><font color=red>Go.", "- Go."),
        ("", "<font face=a><i>Go.<br>", "Go."),
        ("", "<div><font>Go.</div>", "Go."),
    ],
)
def test_unclosed_elements_end_where_a_browser_ends_them(opening, piece, line, count):
    assert list(filter(None, from_html(opening + piece * count).split("\n"))) == [line] * count


def test_closing_elements_shows_nothing_that_is_hidden():
    page = "<p><font>A<p><font>B</p><div><span style='display:none'><p>Secret</p></span></div>"
    assert from_html(page).split() == ["A", "B"]


def test_a_page_gives_its_metadata_as_front_matter():
    head = '<html lang="no"><meta name="Author" content="Fleet: team"><link rel=canonical href="https://a.example/b">'
    head += '<meta property="article:modified_time" content="2025-03-04">'
    expected = "---\nlang: 'no'\nupdated: '2025-03-04'\nauthor: 'Fleet: team'\nurl: https://a.example/b\n---\n\nGo.\n"
    assert from_html(f"{head}<p>Go.") == expected
    assert from_html("<html><p>Go.") == "Go.\n"
    assert "lang" not in from_mail(f"Subject: Vans\nContent-Type: text/html\n\n{head}<p>Go.".encode())


@pytest.mark.parametrize(
    ("rest", "key"),
    [(", last modified by <span>Bo</span> on", "updated"), (", last modified on", "updated"), (" on", "date")],
)
def test_a_byline_is_metadata(rest, key):
    page = f'<div class="page-metadata">\n Created by <span> Ada Vik</span>{rest} Mar 04, 2025\n</div><p>Go.'
    assert from_html(page) == f"---\n{key}: Mar 04, 2025\nauthor: Ada Vik\n---\n\nGo.\n"


def test_front_matter_gives_no_statement(project, kb):
    project.write("a.html", '<html lang="en"><meta name="author" content="Ada Vik"><h1>Vans</h1><p>Vans are red.')
    project.compile()
    assert [statement.text for statement in kb.statements()] == ["Vans are red."]


def test_properties_are_lines_under_the_title():
    page = (
        '<article><header><div class="page-header-icon"><span class="icon">🚐</span></div><h1>Vans</h1><p>Ours.</p>'
        '<table class="properties"><tr><th><span class="icon"><svg/></span>Owner<td><span class="user">'
        '<span class="icon">A</span>Ada</span><tr><th>Tags<td><span class="selected-value">a</span><span '
        'class="selected-value">b</span><tr><th>Due<td><tr><th>Created<td><time>@March 4, 2025</time></table></header>'
    )
    assert from_html(page) == "# Vans\n\nOwner: Ada\nTags: a, b\nCreated: March 4, 2025\n\nOurs.\n"


PIECES = """<p> <font> </font> <b> <li> <ul> </ul> <table> <tr> <td> </table> <div> </div> <header> <h1> a ✗ <!-- <svg>
<td;colspan=2> <td;rowspan=0> <img;alt=no> <img> <input;type=checkbox> <ul;class=lst-kix_a-0> <ul;class=lst-kix_a-1>
<a;href=#cmnt_ref1> <a;href=#ftnt_ref1> <p;class=title> <table;class=properties> <li;class=no> <html;lang=x>""".split()


@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_mixture_of_elements_is_read(pieces):
    text = from_html("".join(pieces).replace(";", " "))
    assert all(
        0 <= fragment.span.start <= fragment.span.end <= len(text) for fragment in parse("a.html", text).fragments
    )


@pytest.mark.parametrize("piece", ["<ul class=lst-kix_a-0><li>a</ul><p></p>", "<ul class=lst-kix_a-0><li>a</ul>"])
def test_a_long_export_takes_little_time(piece):
    start = cpu_time()
    from_html(piece * 8000)
    assert cpu_time() - start < 2
