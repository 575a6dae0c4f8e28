import datetime
import json
import sys
import unicodedata

import docx
import openpyxl
import pytest
from docx.oxml import OxmlElement
from PIL import Image
from reportlab import platypus
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

import documents
from documents import OF_REPORT, OF_ROWS, PROFILE, TEXTS, saved
from helpers import PREFIXES, SUPPLIERS, found
from riverbank.sources.converters.html import from_html
from riverbank.sources.converters.pdf.pages import from_pdf
from riverbank.sources.converters.word.document import from_word
from riverbank.sources.converters.workbook import from_workbook


def stated(project):
    return {fact.text for fact in project.kb.facts() if fact.predicate_label != "type"}


def read(project, name, content, profile=PROFILE):
    project.write(name, content)
    return project.compile(profile)


FILES = {
    **{name: (lambda text=text: text) for name, text in TEXTS.items()},
    "a.docx": documents.word,
    "ruled.pdf": documents.pdf,
    "unruled.pdf": lambda: documents.pdf(ruled=False),
    "a.xlsx": documents.workbook,
}


@pytest.mark.parametrize("name", FILES)
def test_each_kind_of_file_gives_the_same_facts_on_words_of_its_stored_text(project, sql, name):
    report = read(project, name.upper(), FILES[name]())
    assert (report.failures, report.warnings) == ([], [])
    assert stated(project) == (OF_REPORT if name.endswith(("html", "docx", "pdf")) else OF_ROWS)
    (text,) = sql.execute("SELECT text FROM source").fetchone()
    (piece,) = project.fact("1995").evidence
    assert text[piece.start : piece.end] == piece.quote and "1995" in piece.quote
    assert piece.page == {"docx": 2, "pdf": 2, "xlsx": 1}.get(name.partition(".")[2])
    assert project.rows("SELECT DISTINCT ?page { ?e pgc:page ?page FILTER(?page = 2) }") == [("2",)] * (piece.page == 2)
    assert project.compile().sources_changed == 0
    assert {one.outcome for one in project.kb.replay()} == {"reproduced"}


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "no-break": lambda text: text.replace("New York", "New\u00a0York").encode(),
    "curly": lambda text: text.replace("'", "’").encode(),
}


@pytest.mark.parametrize("name", TEXTS)
def test_however_a_file_and_its_profile_were_saved_the_facts_are_the_same(project, name):
    read(project, name, TEXTS[name])
    facts = {fact.iri for fact in project.kb.facts()}
    for way, save in SAVED_AS.items():
        project.write("riverbank.yaml", save(PROFILE))
        assert read(project, name, save(TEXTS[name]), None).failures == []
        assert {fact.iri for fact in project.kb.facts()} == facts, way


EUROPEAN = documents.delimited(";").replace("12.5", "12,5").replace("1234.25", "1.234,25")


@pytest.mark.parametrize(
    "text",
    [
        EUROPEAN,
        "sep=;\n" + EUROPEAN,
        "Suppliers, as of May;;;;\nExported:;yesterday\n;;;;\n" + EUROPEAN,
        "Our suppliers\n\n" + documents.delimited().replace("\n", "\n,,,,\n\n"),
        documents.delimited(", ").replace("\n", ",\n"),
        "".join(f'{at or ""},"' + '","'.join(row) + '"\n' for at, row in enumerate(documents.ROWS)),
    ],
    ids=["semicolons", "sep", "title", "empty rows", "spaces", "index column"],
)
def test_a_table_is_read_however_a_spreadsheet_wrote_it(project, text):
    assert read(project, "a.csv", text).warnings == []
    assert stated(project) == OF_ROWS


def test_a_number_that_could_be_a_thousand_times_another_is_no_fact_and_says_why(project):
    (warning,) = read(project, "a.csv", "Company;Margin;Founded\nAcme;1,250;1995\n").warnings
    assert "a.csv:2: 1,250 is ambiguous" in warning
    assert stated(project) == {"Acme — founded: 1995"}
    assert '"34783" is not a value' in read(project, "a.csv", "Company,Founded\nAcme,34783\n").warnings[0]
    read(project, "a.csv", "Company;Margin\nAcme;1,250\nGlobex;2,5\nHooli;1.250\n")
    assert stated(project) == {"Acme — margin: 1.250", "Globex — margin: 2.5", "Hooli — margin: 1250"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "Company,Margin\nAcme,1\nGlobex,2\nHooli,12,5\n", "line 4 has more cells than the header"),
        ("a.csv", 'Company,City\nAcme,"Oslo\nGlobex,Rome\n', "line 2 has a quote that is not closed"),
        ("a.jsonl", '{"name": "Acme"}\n{"name" "Globex"}\n', "line 2 is not valid JSON"),
        ("a.json", "[" * 200, "nested more than 100 deep"),
        ("a.html", "<div>" * 5000, "levels of nested elements"),
        ("a.ttl", "<a:a> <a:b> 1 .\n<a:a> oops", "line 2: it is not valid Turtle"),
        ("a.docx", b"PK\3\4 and no more", "damaged"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0", "password"),
        ("ruled.pdf", b"%PDF-1.4\n", "damaged"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "bytes",
)
def test_a_file_that_breaks_says_why_and_keeps_its_facts(project, name, content, cause):
    read(project, name, FILES[name]())
    before = stated(project)
    (failure,) = read(project, name, content).failures
    assert failure.path.endswith(name) and cause in failure.reason
    assert stated(project) == before != set()


def test_a_missing_extra_is_named(project, monkeypatch):
    monkeypatch.delitem(sys.modules, "riverbank.sources.converters.pdf.pages")
    monkeypatch.setitem(sys.modules, "pdfplumber", None)
    assert "pip install '.[docs]'" in read(project, "a.pdf", documents.pdf()).failures[0].reason


def test_a_long_table_keeps_its_header_and_an_edit_extracts_little(project):
    rows = [f"Firm{number},{1900 + number % 100}\n" for number in range(1500)]
    assert read(project, "a.csv", "Company,Founded\n" + "".join(rows)).fragments_extracted > 5
    assert len(stated(project)) == 1500
    assert read(project, "a.csv", "Company,Founded\nAcme,1995\n" + "".join(rows)).fragments_extracted <= 3
    assert "Company,Founded" in project.kb.rag_context("Firm1400").passages[0].title
    read(project, "a.csv", "Company,Closed\n" + "".join(rows))
    assert stated(project) == set()


def test_json_hangs_each_value_on_the_object_that_it_belongs_to():
    def of(value):
        return found(json.dumps(value, indent=1), path="Hooli.json")

    acme = {"name": "Acme", "founded": 1995, "founder": ["Jo Kay", {"name": "Al Bo", "date_of_birth": 1950}]}
    facts = {"Acme | founded | 1995", "Acme | founder | Jo Kay", "Acme | founder | Al Bo", "Al Bo | birthDate | 1950"}
    assert of(acme) == of({"padding": "x" * 3000, **acme}) == facts
    assert of({"Acme": {"founded": 1995}, "Globex": {"founded": None}}) == {"Acme | founded | 1995"}
    assert of({"contact_name": "Jo Kay", "founded": 1970}) == {"Hooli | founded | 1970"}
    assert of({"rival": {"founded": 1}, "items": [{"city": "Oslo", "founded": 1995}]}) == set()
    assert of({"name": "Acme", "status": "rumoured", "padding": "x" * 3000, "founded": 1995}) == {
        "Acme | founded | 1995 | hedged"
    }


def test_rdf_keeps_its_iris_and_disputes_what_a_text_says(project):
    project.write("b.md", "Acme Inc. was founded in 1997. Jo is based in Oslo.")
    project.write("labels.ttl", PREFIXES + 'ex:c1 rdfs:label "Acme Inc." .')
    triples = """
        ex:c1 a ex:Company; ex:founded "1995"; ex:ticker "ACM" .
        ex:p1 rdfs:label "Jo"; ex:city ex:Rome . ex:p2 rdfs:label "Jo"; ex:city ex:Paris; ex:founded "long ago" .
        ex:Company rdfs:subClassOf ex:Thing . ex:c1 <https://pg-ripple.org/compile#epistemicStatus> "verified" .
    """
    (warning,) = read(project, "a.ttl", PREFIXES + triples).warnings
    assert '"long ago" is not a value' in warning
    (conflict,) = project.kb.explain_conflict()
    assert conflict.subject == "http://example.org/c1"
    assert {one.evidence[0].extractor for one in conflict.claims} == {"rdf", "rules"}
    assert project.rows("SELECT ?o { ex:c1 ?p ?o }") == [("ACM",), ("Acme Inc.",), ("http://example.org/Company",)]
    assert project.statuses("city") == dict.fromkeys(("Oslo", "Rome", "Paris"), "extracted")
    project.kb.accept(project.fact("1997").id)
    (project.folder / "a.ttl").unlink()
    project.compile()
    assert project.texts("verified") == {"Acme Inc. — founded: 1997"}


def test_rdf_fetches_nothing_and_a_profiles_own_files_are_no_sources(project):
    project.write("a.jsonld", '{"@context": "context.jsonld", "@id": "a:a"}')
    project.write("b.rdf", '<!DOCTYPE r [<!ENTITY e SYSTEM "riverbank.yaml">]><r>&e;</r>')
    report = project.infer("ex:a ex:partOf ex:b .", c="Wheel is part of Car.")
    assert ([one.path for one in report.failures], report.sources) == (["docs/a.jsonld", "docs/b.rdf"], 1)
    assert "Nothing is fetched" in report.failures[0].reason


def test_a_page_is_read_as_a_reader_sees_it():
    page = """<h1>Acme<a href="#top">¶</a></h1><script>x = "Acme is based in Rome."</script>
        <p>Founded in 1995<sup><a href="#n">2</a></sup>, Acme is based in <del>Paris</del> <b>Oslo</b>.
        <p hidden>Acme is based in Bern.</p><!-- Acme is based in Riga. --><pre>Acme is based in Lima.</pre>
        <h2>Key facts</h2><dl><dt>Founder<dd>Jo Kay</dl><p># 1. *Not* markup: &lt;!--
        <table><tr><th>Company<th>Founder<tr><td rowspan=2>Globex<td>Al Bo<tr><td>Cy Do<br>Ed Fo</table>
        <style>.old { display: none }</style><p class="old">Acme is based in Graz."""
    assert found(from_html(page)) == {
        *("Acme | founded | 1995", "Acme | headquarters | Oslo", "Acme | founder | Jo Kay"),
        *("Globex | founder | Al Bo", "Globex | founder | Cy Do", "Globex | founder | Ed Fo"),
    }


def test_word_is_read_with_its_changes_accepted_and_its_steps_in_order():
    document = docx.Document()
    paragraph = document.add_paragraph("Acme is ")
    for wrapper, words in (("w:ins", "not "), ("w:del", "also ")):
        run = paragraph.add_run(words)._r
        run.addprevious(change := OxmlElement(wrapper))
        change.append(run)
    paragraph.add_run("based in Oslo.")
    paragraph.add_run(" Acme was founded in 1066.").font.hidden = True
    document.add_heading("Steps", 1)
    for step in ("Stop it.", "Start it."):
        document.add_paragraph(step, "List Number")
    text = from_word(saved(document.save))
    assert text == "Acme is not based in Oslo.\n\n# Steps\n\n1. Stop it.\n\n2. Start it.\n"


def pages(*bodies):
    def draw(stream):
        canvas = Canvas(stream)
        for number, lines in enumerate(bodies, 1):
            if lines is None:
                canvas.drawImage(ImageReader(Image.new("L", (9, 9))), 0, 0, 595, 842)
            else:
                canvas.drawString(72, 810, "Hooli is based in Rome")
                canvas.drawString(72, 30, f"Supplier review, page {number} of {len(bodies)}")
                for at, line in enumerate(lines):
                    canvas.drawString(72, 740 - 14 * at, line)
            canvas.showPage()
        canvas.save()

    return saved(draw)


def test_a_pdf_loses_its_running_lines_and_its_broken_words_are_whole_again(project):
    first = ["Acme, a third-party vendor, was estab-", "lished in 1995. Like any third-", "party vendor, Globex is not"]
    data = pages(first, ["based in Oslo. Globex was founded in 1980."])
    assert "third-party vendor, Globex" in from_pdf(data) and "review" not in from_pdf(data)
    read(project, "a.pdf", data)
    assert {fact.text: fact.evidence[0].page for fact in project.kb.facts()} == {
        "Acme — founded: 1995": 1,
        "Globex — city: not Oslo": 1,
        "Globex — founded: 1980": 2,
    }
    assert "page 2" in project.kb.rag_context("When was Globex founded?").text


def test_a_scan_has_no_text_and_a_scanned_page_keeps_anything_from_being_called_absent(project):
    assert "has no text" in read(project, "a.pdf", pages(None), SUPPLIERS).failures[0].reason
    (warning,) = read(project, "a.pdf", pages(["Acme was founded in 1995."], None), SUPPLIERS).warnings
    assert "page(s) 2 have no text" in warning and project.absent() == set()
    read(project, "a.pdf", pages(["Acme was founded in 1995."]), SUPPLIERS)
    assert ("Acme", "auditor", "not_stated") in project.absent()


def test_a_workbook_gives_dates_units_and_what_it_could_not_read():
    book = openpyxl.Workbook()
    book.active.append([datetime.datetime(1995, 3, 4), 0.125, 1200, 0.1 + 0.2, "=A1+1"])
    book.active["B1"].number_format, book.active["C1"].number_format = "0%", "[$€-407]#,##0"
    book.active.append(["Acme", 5.2, 5_200_000])
    book.active.append([None, 1])
    book.active["B2"].number_format, book.active["C2"].number_format = '"$"0.0"M"', '"$"0.0,,"M"'
    book.active.merge_cells("A2:A3")
    book.create_sheet("Secret").sheet_state = "hidden"
    book["Secret"].append(["words"])
    text = from_workbook(saved(book.save))
    assert (
        "1995-03-04\t12.5%\t€1200\t0.3\nAcme\t$5.2M\t$5200000\nAcme\t1\n" in text
        and "no saved result" in text
        and "words" not in text
    )


@pytest.mark.parametrize(
    "header", ["Client,City,Founded", "Supplier name,Contact name,Founded", "Company,Town,Founded"]
)
def test_the_subject_of_a_row_is_not_its_city_or_its_contact(header):
    assert found(f"{header}\nAcme,Florence,1995\n", path="a.csv") == {"Acme | founded | 1995"}


BOTH = {"Acme | founded | 1995", "Globex | founded | 1980"}
TABLES = [
    ("Company,Founded,Staff size\nAcme,1995,100\n\nOthers\nCompany,Staff size,Founded\nGlobex,1500,1980", BOTH),
    ("Company,Founded\nAcme,1995\n\nPerson,Born\nJo Kay,1970", {"Acme | founded | 1995", "Jo Kay | birthDate | 1970"}),
    ("Company,Founded,,Supplier,Founded\nAcme,1995,,Globex,1980", BOTH),
    ("Date,2024-01-05\nBy,Jo\n\nCompany,Founded,Rank\nAcme,1995.0,1\nGlobex,1980,2\nAverage,1987,1", BOTH),
    ("Company,Founded,Employees,\n,,Women,Men\nAcme,1995,40,60\nGlobex,1980,1,2", BOTH),
    ("Company,Founded,CEO\nAcme,1995,NULL\nGlobex,1980,FALSE", BOTH),
    ("All figures in thousands\nCompany,Founded,Revenue\nAcme,1995,$500\nGlobex,1980,$2", BOTH),
    ("Company,Revenue,Currency\nAcme,$500,CAD", {"Acme | revenue | 500 CAD"}),
    (
        "Item,Employees\nweb server 01 in rack 2,1.2E+03\n7,5",
        {"web server 01 in rack 2 | employees | 1200", "Item 7 | employees | 5"},
    ),
    ("First name,Last name,Born\nJo,Kay,1970", {"Jo Kay | birthDate | 1970"}),
    ('{"acme": {"founded": 1995}, "globex": {"founded": 1980}}', {one.lower() for one in BOTH}),
    ('[{"name": "Acme", "Details": {"founded": 1995}}, // one\n{"name": "Globex", "founded": 1980},]', BOTH),
    ('{"name": "Acme", "ceo": {"name": "Jo Kay", "until": 2010}}', {"Acme | ceo | Jo Kay | ..2010"}),
    ('{"name": "Acme", "revenue": {"amount": 5, "currency": "EUR"}}', {"Acme | revenue | 5 EUR"}),
]


@pytest.mark.parametrize(("text", "facts"), TABLES, ids=range(len(TABLES)))
def test_data_as_people_lay_it_out_gives_no_wrong_fact(text, facts):
    assert found(text, path="a.json" if text[0] in "[{" else "a.csv") == facts


def test_a_pdfs_close_set_tables_are_told_apart_and_its_columns_are_not_mixed():
    body = getSampleStyleSheet()["BodyText"]
    tables = [[["Company", "Founded", "Employees"], ["Acme", "1995", platypus.Paragraph("250<super>1</super>", body)]]]
    tables += [[["Company", "Employees", "Founded"], ["Globex", "1500", "1980"], ["Hooli", "3", "1970"]]]
    prose = [f"Firm{at} was founded in {1900 + at}, in a year that is recalled for little else." for at in range(12)]
    story = [
        platypus.Table(tables[0], colWidths=80, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")]),
        platypus.PageBreak(),
        platypus.Table(tables[1]),
        platypus.Spacer(0, 40),
        platypus.Paragraph("Umbra was founded in <strike>1066</strike> 1960.", body),
        platypus.BalancedColumns([platypus.Paragraph(" ".join(prose), body)]),
    ]
    facts = found(from_pdf(saved(lambda stream: platypus.SimpleDocTemplate(stream).build(story))))
    years = {"Hooli": 1970, "Umbra": 1960} | {f"Firm{at}": 1900 + at for at in range(12)}
    staff = {"Acme | employees | 250", "Globex | employees | 1500", "Hooli | employees | 3"}
    assert facts == BOTH | staff | {f"{name} | founded | {year}" for name, year in years.items()}


def test_a_page_is_read_in_the_charset_that_it_declares(project, kb):
    project.write("a.html", '<meta charset="iso-8859-13"><p>The office is in Rīga.</p>'.encode("iso8859-13"))
    kb.compile("docs")
    assert [one.text for one in kb.statements()] == ["The office is in Rīga."]
