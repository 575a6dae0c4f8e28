"""Word, PowerPoint, Excel and PDF files are read as their programs show them."""

import io
import re
import zipfile

import openpyxl
import pptx
import pytest
from reportlab.pdfgen.canvas import Canvas

import documents
from riverbank.sources.converters.pdf.pages import from_pdf
from riverbank.sources.converters.slides import from_slides
from riverbank.sources.converters.word.document import from_word
from riverbank.sources.converters.workbook import from_workbook


def word(body, styles="", numbering=""):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("_rels/.rels", '<R><r Type="x/officeDocument" Target="word/document.xml"/></R>')
        for name, xml in {"document": f"<w:body>{body}</w:body>", "styles": styles, "numbering": numbering}.items():
            space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
            archive.writestr(f"word/{name}.xml", f'<w:{name} xmlns:w="{space}">{xml}</w:{name}>')
    return from_word(stream.getvalue()).strip()


def run(text, settings=""):
    return f"<w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r>"


def para(content, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{content if '<' in content else run(content)}</w:p>"


def box(text):
    return f"<w:r><w:pict><w:txbxContent>{para(text)}</w:txbxContent></w:pict></w:r>"


GONE = "<w:rPr><w:del/></w:rPr>"
HIDING = (
    '<w:style w:styleId="A"><w:rPr><w:vanish/></w:rPr></w:style><w:style w:styleId="B"><w:basedOn w:val="A"/></w:style>'
)
PLACEHOLDER = f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Click here.')}</w:sdtContent></w:sdt>"


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        (para("Guests may enter ", GONE) + para("only ", GONE) + para("by day."), "Guests may enter only by day."),
        (para(f"<w:del>{box('Old.')}</w:del>{box('One.')}{box('Two.')}"), "One.\n\nTwo."),
        (para(run("Hint.") + run("Shown.", '<w:vanish w:val="0"/>'), '<w:pStyle w:val="B"/>'), "Shown."),
        (para(run("Shown.") + run("Hint.", '<w:rStyle w:val="B"/>')), "Shown."),
        (para(f"<w:f><w:num>{run('1')}</w:num><w:den>{run('2')}</w:den></w:f>"), "1/2"),
        (para('<w:r><w:checkBox><w:default w:val="0"/></w:checkBox></w:r>' + run("Done.")), "☐ Done."),
        (para(run("Owner: ") + PLACEHOLDER), "Owner:"),
        (
            para(
                '<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>'
                + run("5 ")
                + run("W", '<w:rFonts w:ascii="Symbol"/>')
            ),
            "≥5 Ω",
        ),
    ],
)
def test_word_text_is_as_word_shows_it(body, shown):
    assert word(body, HIDING) == shown


def test_word_says_what_it_could_not_read():
    text = word(para('<w:r><w:sym w:font="Odd" w:char="F041"/></w:r>') + "<w:altChunk/>")
    assert "altChunk" in text and "unknown font" in text


def test_word_numbers_follow_levels_restarts_and_list_styles():
    forms = [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerRoman", "(%3)")]
    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for at, (form, text) in enumerate(forms)
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    numbering = (
        f'<w:abstractNum w:abstractNumId="0"><w:styleLink w:val="S"/>{levels}</w:abstractNum>'
        '<w:abstractNum w:abstractNumId="1"><w:numStyleLink w:val="S"/></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>'
        f'<w:num w:numId="2"><w:abstractNumId w:val="0"/>{restart}</w:num>'
    )
    items = [(1, 0), (1, 1), (1, 2), (1, 2), (1, 0), (1, 1), (2, 0), (2, 0)]
    body = "".join(para("x", f'<w:numPr><w:ilvl w:val="{at}"/><w:numId w:val="{n}"/></w:numPr>') for n, at in items)
    numbers = [line.split()[-2] for line in word(body, numbering=numbering).split("\n\n")]
    assert numbers == ["1.", "1.1", "(i)", "(ii)", "2.", "2.1", "7)", "8)"]


def test_slides_are_pages_with_their_tables_and_notes_and_hidden_ones_are_left_out(project):
    deck = pptx.Presentation()
    for title, text in (("Acme", "Founded: 1995"), ("Globex", "Founded: 1900"), ("Hooli", "Founded: 1970")):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, text
    deck.slides[1].element.set("show", "0")
    slide.notes_slide.notes_text_frame.text = "Hooli depends on Redis."
    table = slide.shapes.add_table(2, 2, 0, 5_000_000, 1000, 1000).table
    for cell, text in zip(table.iter_cells(), ("Company", "Employees", "Umbra", "12"), strict=True):
        cell.text = text
    project.write("a.pptx", documents.saved(deck.save))
    assert project.compile().warnings == []
    assert {one.text: one.evidence[0].page for one in project.kb.facts()} == {
        "Acme — founding date: 1995": 1,
        "Hooli — founding date: 1970": 3,
        "Hooli — dependency: Redis": 3,
        "Umbra — number of employees: 12": 3,
    }


@pytest.mark.parametrize("form", ['#,##0.0,, "Mio. €"', '€#,##0, "thousand"', '"EUR "0,,.00"MM"', '[$€-407]0.0,,,"B"'])
def test_scaling_commas_never_change_a_value(project, form):
    book = openpyxl.Workbook()
    book.active.append(["Company", "Revenue"])
    book.active.append(["Acme", 2_500_000])
    book.active["B2"].number_format = form
    project.write("a.xlsx", documents.saved(book.save))
    project.compile()
    assert list(project.statuses("revenue")) == ["2500000 EUR"]


def test_stacked_headers_combine_and_a_year_in_one_dates_its_column(project):
    project.write("a.xlsx", documents.workbook([[None, "Employees"], ["Company", 2021, 2022], ["Acme", 5, 8]]))
    project.compile()
    assert project.texts() == {f"Acme — number of employees: {n} (as of {year})" for n, year in ((5, 2021), (8, 2022))}


def test_a_columns_own_dates_show_their_order_however_far_apart_they_are(project):
    rows = "".join(f"Firm{number},2/3/1990\n" for number in range(400))
    project.write("a.csv", f"Company,Founded\n{rows}Acme,12/31/1995\n")
    assert project.compile(b="| Company | Founded |\n|-|-|\n| Hooli | 2/3/1980 |\n| Umbra | 30/1/1981 |").warnings == []
    assert {"Firm0 — founding date: 1990-02-03", "Hooli — founding date: 1980-03-02"} <= project.texts()


def test_a_json_record_with_no_name_is_reported(project):
    project.write("a.json", '[{"name": "Acme", "founded": 1995},\n{"founded": 1900}]')
    (warning,) = project.compile().warnings
    assert "a.json:2: this record has no name" in warning


@pytest.mark.parametrize("tops", [(500, 780), (780, 500), (780, 780)])
def test_pdf_columns_are_read_in_order_wherever_they_start(tops):
    left = [
        "The first column has several lines of",
        "plain prose, and it ends with the",
        "words that Acme was founded in",
    ]
    right = [
        "1995 by two of its present owners.",
        "The second column goes on from there",
        "to the end of the whole page.",
    ]
    canvas = Canvas(stream := io.BytesIO())
    for x, top, lines in ((320, tops[1], right), (50, tops[0], left)):
        for at, line in enumerate(lines):
            canvas.drawString(x, top - 60 - 14 * at, line)
    canvas.save()
    assert from_pdf(stream.getvalue()).strip().split("\n") == [*left, *right]


def test_right_to_left_text_is_stored_in_the_order_in_which_it_is_read():
    letters = "שנת החברה"
    names = " ".join(f"/uni{ord(letter):04X}" for letter in letters)
    font = f"/Type /Font /Subtype /Type1 /BaseFont /Hebrew /FirstChar 0 /Widths [{'500 ' * 128}]"
    drawn = "BT /F 12 Tf 100 500 Td (1995 ihgfe cba) Tj ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R /Resources << /Font << /F 5 0 R >> >> >>",
        f"<< /Length {len(drawn)} >>\nstream\n{drawn}\nendstream",
        f"<< {font} /Encoding << /Differences [97 {names}] >> >>",
    ]
    body = "".join(f"{number} 0 obj\n{one}\nendobj\n" for number, one in enumerate(objects, 1))
    assert from_pdf(f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n".encode()).strip() == f"{letters} 1995"


def test_slides_are_read_column_by_column(project):
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    for text, left, top in (("Acme", 0, 0), ("Globex", 2000, 0), ("Founded: 1990", 0, 600)):
        shapes.add_textbox(left, top, 1000, 500).text_frame.text = text
    project.write("a.pptx", documents.saved(deck.save))
    project.compile()
    assert project.texts() == {"Acme — founding date: 1990"}


def alternatives(*choices, fallback=None):
    spaces = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" xmlns:new="urn:example:new"'
    branches = [f'<mc:Choice Requires="new">{choice}</mc:Choice>' for choice in choices]
    last = "" if fallback is None else f"<mc:Fallback>{fallback}</mc:Fallback>"
    return f"<mc:AlternateContent {spaces}>{''.join(branches)}{last}</mc:AlternateContent>"


def edited(data, name, pattern, replace):
    """The archive, with the first match in one of its parts replaced."""
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(stream := io.BytesIO(), "w") as new:
        parts = {part: old.read(part) for part in old.namelist()}
        parts[name], count = re.subn(pattern, lambda found: replace(found[0]), parts[name].decode(), count=1)
        assert count
        for part, content in parts.items():
            new.writestr(part, content)
    return stream.getvalue()


def full_deck():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Title"
    slide.shapes.add_group_shape().shapes.add_textbox(0, 2_000_000, 1000, 500).text_frame.text = "It is grouped."
    table = slide.shapes.add_table(2, 2, 0, 5_000_000, 1000, 1000).table
    for cell, text in zip(table.iter_cells(), ("Company", "Employees", "Umbra", "12"), strict=True):
        cell.text = text
    slide.notes_slide.notes_text_frame.text = "It is noted."
    return documents.saved(deck.save)


SLIDE = "ppt/slides/slide1.xml"
BRANCHES = {
    "both": lambda xml: alternatives(xml, fallback=xml),
    "two choices": lambda xml: alternatives(xml, xml),
    "empty fallback": lambda xml: alternatives(xml, fallback=""),
    "unknown choice": lambda xml: alternatives("<new:thing/>", fallback=xml),
    "nested": lambda xml: alternatives(alternatives(xml, fallback=xml), fallback=xml),
}


@pytest.mark.parametrize("wrap", BRANCHES.values(), ids=BRANCHES)
def test_a_slides_alternate_content_is_read_once_wherever_it_stands(wrap):
    deck = full_deck()
    shown = "## Title\n\nIt is grouped.\n\n| Company | Employees |\n|---|---|\n| Umbra | 12 |\n\nIt is noted.\n"
    places = [(SLIDE, rf"<{tag}[ >].*?</{tag}>") for tag in "p:sp p:grpSp p:graphicFrame a:p a:r a:tr a:tc".split()]
    places += [(SLIDE, r"<p:sp>(?=.{,99}TextBox).*?</p:sp>"), ("ppt/notesSlides/notesSlide1.xml", r"<a:r>.*?</a:r>")]
    for name, pattern in places:
        assert from_slides(edited(deck, name, pattern, wrap)) == shown, pattern


def test_a_slide_with_an_equation_is_read_and_not_its_picture():
    equation = "<new:m><new:oMath><new:f><new:num>{}</new:num><new:den>{}</new:den></new:f></new:oMath></new:m>".format(
        *(f"<new:r><new:t>{number}</new:t></new:r>" for number in (1, 2))
    )

    def wrap(shape):
        return alternatives(shape.replace("</a:r>", f"</a:r>{equation}"), fallback=shape.replace("Title<", " <"))

    deck = edited(full_deck(), SLIDE, r"<p:sp>.*?</p:sp>", wrap)
    assert from_slides(deck).startswith("## Title1/2\n")


def test_a_new_kind_of_chart_and_handwriting_are_reported():
    def wrap(frame):
        chart = re.sub(
            r"<a:graphicData.*</a:graphicData>", '<a:graphicData uri="x"><new:chart/></a:graphicData>', frame
        )
        return alternatives(chart, fallback="") + alternatives("<p:contentPart/>")

    text = from_slides(edited(full_deck(), SLIDE, r"<p:graphicFrame>.*</p:graphicFrame>", wrap))
    assert "It is grouped." in text and "slide 1 has a chart" in text and "slide 1 has handwriting" in text


@pytest.mark.parametrize("wrap", BRANCHES.values(), ids=BRANCHES)
def test_words_alternate_content_is_read_once(wrap):
    body = para(run("One ") + wrap(run("two."))) + wrap(para("Three.")) + para(wrap(box("Four.")))
    assert word(body) == "One two.\n\nThree.\n\nFour."


@pytest.mark.parametrize("wrap", BRANCHES.values(), ids=BRANCHES)
def test_a_workbooks_alternate_content_is_read_once(wrap):
    book = openpyxl.Workbook()
    book.active.append(["Acme", 0.25])
    book.active["B1"].number_format = "0%"
    data, sheet = documents.saved(book.save), "xl/worksheets/sheet1.xml"
    for name, pattern in ((sheet, "<row .*?</row>"), (sheet, "<c .*?</c>")):
        assert from_workbook(edited(data, name, pattern, wrap)) == "Sheet\nAcme\t25%\n\n", pattern
    styled = edited(data, "xl/styles.xml", '<xf numFmtId="9".*?/>', BRANCHES["unknown choice"])
    assert from_workbook(styled) == "Sheet\nAcme\t25%\n\n"
