"""Each row of a Notion database is read once, from its page or else from one CSV."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import Repo
from riverbank.sources.content import read_content
from riverbank.sources.find import scan, scan_file

ID = "0123456789abcdef" * 2
VIEW, WHOLE = f"Vendors {ID}.csv", f"Vendors {ID}_all.csv"
HEADER, ACME, GLOBEX = "Name,Founded,Approved\n", "Acme,1995,Yes\n", '"Globex, Inc.",2001,No\n'
TABLES = {WHOLE: HEADER + ACME + GLOBEX, VIEW: "Name,Approved\nAcme,Yes\n"}
ACME_PAGE, GLOBEX_PAGE = f"Vendors/Acme {'a' * 32}.md", f"Vendors/Globex, Inc {'b' * 32}.md"
PAGES = {
    ACME_PAGE: "# Acme\n\nFounded: 1995\nApproved: Yes\n\nThey sell anvils.\n",
    GLOBEX_PAGE: "# Globex, Inc.\n\nApproved: No\nFounded: 2001\n",
}


@pytest.fixture(params=["folder", "zip"])
def tables_read(request):
    """Writes an export, and gives the text of each CSV that is read."""

    def read(files, exclude=()):
        Repo("export").write(files)
        root = Path("export" if request.param == "folder" else shutil.make_archive("export", "zip", "export"))
        return {file.name: read_content(file).text for file in scan(root, exclude).files if file.suffix == ".csv"}

    return read


@pytest.mark.parametrize("folder", ["Vendors", f"Vendors {ID}", "Vendors 0123-cdef"])
def test_rows_that_have_pages_are_read_from_no_table(tables_read, folder):
    assert tables_read(TABLES | {name.replace("Vendors", folder): text for name, text in PAGES.items()}) == {}


def test_with_no_pages_only_the_whole_table_is_read(tables_read):
    assert tables_read(TABLES) == {WHOLE: TABLES[WHOLE]}


def test_a_row_with_no_page_is_read_from_the_table_and_the_others_are_not(tables_read):
    assert tables_read(TABLES | {ACME_PAGE: PAGES[ACME_PAGE]}) == {WHOLE: HEADER + GLOBEX}


def test_a_row_that_only_the_view_has_is_read_from_that(tables_read):
    assert tables_read({WHOLE: HEADER + ACME, VIEW: HEADER + GLOBEX + ACME}) == {
        WHOLE: HEADER + ACME,
        VIEW: HEADER + GLOBEX,
    }


def test_a_page_stands_for_one_row_of_its_title(tables_read):
    table = f"{HEADER}Acme,2010,Yes\n{ACME}"
    assert tables_read({WHOLE: table} | PAGES) == {WHOLE: f"{HEADER}Acme,2010,Yes\n"}


def test_titles_that_differ_in_a_sign_are_different_rows(tables_read):
    files = {WHOLE: "Name,Level\nC++,2\nC#,2\n", "Vendors/C#.md": "# C#\n\nLevel: 2\n"}
    assert tables_read(files) == {WHOLE: "Name,Level\nC++,2\n"}


def test_the_title_may_be_in_any_column(tables_read):
    assert tables_read({VIEW: "Founded,Name\n1995,Acme\n"} | PAGES) == {}


def test_a_row_that_says_more_than_its_page_is_kept(tables_read):
    assert tables_read(TABLES | PAGES | {ACME_PAGE: "# Acme\n\nThey sell anvils.\n"}) == {WHOLE: HEADER + ACME}


@pytest.mark.parametrize("status", ["Archived", "Draft"])
def test_a_row_whose_page_is_not_in_force_is_left_to_it_though_it_says_more(tables_read, status):
    assert tables_read(TABLES | {ACME_PAGE: f"# Acme\n\nStatus: {status}\n"}) == {WHOLE: HEADER + GLOBEX}


def test_links_untitled_rows_and_cells_of_several_lines_match_their_pages(tables_read):
    table = 'Name,Contract,Notes\nAcme,Lease (Deals/Lease%20ab.md),"Pays late.\nCall first."\n,,Unsorted\n'
    pages = {
        ACME_PAGE: "# **Acme**\n\nContract: Lease (../Deals/Lease%20ab.md)\nNotes: Pays late.\nCall first.\n",
        "Vendors/Untitled.md": "# Untitled\n\nNotes: Unsorted\n",
    }
    assert tables_read({WHOLE: table} | pages) == {}


def test_pages_in_html_repeat_their_rows(tables_read):
    page = (
        '<html><head><title>Acme</title></head><body><article class="page"><header><h1 class="page-title">Acme</h1>'
        '<table class="properties"><tr><th>Founded</th><td>1995</td></tr><tr><th>Approved</th><td>'
        '<div class="checkbox checkbox-on"></div></td></tr></table></header><div class="page-body"></div></article>'
    )
    assert tables_read({VIEW: HEADER + ACME, "Vendors/Acme.html": page}) == {}


def test_tables_match_however_they_were_saved(tables_read):
    table = "\ufeff\r\nName; Founded; Approved\r\nAcme; 1995; Yes\r\n;;\r\n"
    assert tables_read({WHOLE: table, ACME_PAGE: "\ufeff" + PAGES[ACME_PAGE].replace("\n", "\r\n")}) == {}


@pytest.mark.parametrize(
    ("exclude", "read"),
    [(["Vendors/"], [WHOLE]), (["Vendors/", "*_all.csv"], [VIEW]), (["Acme*"], [])],
)
def test_a_table_stands_in_for_excluded_files_but_brings_back_no_single_page(tables_read, exclude, read):
    assert tables_read(TABLES | PAGES, exclude) == {name: TABLES[name] for name in read}


def test_a_table_that_is_not_notions_is_read_whole(tables_read):
    assert tables_read({"Vendors.csv": TABLES[WHOLE]} | PAGES) == {"Vendors.csv": TABLES[WHOLE]}


def test_a_table_that_is_named_alone_says_where_its_other_rows_are():
    Repo(".").write(TABLES | {ACME_PAGE: PAGES[ACME_PAGE]})
    [(_, note)] = scan_file(Path(WHOLE).absolute()).notes
    assert "`Vendors`" in note


def test_a_table_is_retracted_once_its_rows_have_pages(kb, sql):
    Repo("export").write(TABLES)
    assert kb.compile("export").skipped == [f"export/{VIEW}"]
    Repo("export").write(PAGES)
    assert sorted(kb.compile("export").skipped) == [f"export/{VIEW}", f"export/{WHOLE}"]
    assert {path for (path,) in sql.execute("SELECT path FROM source")} == {f"export/{name}" for name in PAGES}


def test_an_archived_row_is_not_believed_though_another_row_keeps_the_table_read(kb):
    table = "Name,Founded,Status\nAcme,1995,Archived\nGlobex,2001,Active\nHooli,2004,Active\n"
    pages = {
        ACME_PAGE: "# Acme\n\nFounded: 1995\nStatus: Archived\n",
        GLOBEX_PAGE: "# Globex\n\nFounded: 2001\nStatus: Active\n",
    }
    Repo("export").write({WHOLE: table, VIEW: table} | pages)
    kb.compile(shutil.make_archive("export", "zip", "export"))
    believed = [fact for fact in kb.facts("founding date") if fact.status != "deprecated"]
    assert sorted((fact.subject_label, len(fact.evidence)) for fact in believed) == [("Globex", 1), ("Hooli", 1)]


TEXT = st.lists(st.sampled_from([*'ab,;"\n #:', "Name", "Acme", "Yes", "%20"])).map("".join)


@given(TEXT, TEXT, TEXT)
def test_any_export_gives_only_lines_of_its_own(view, whole, page):
    files = {VIEW: view, WHOLE: whole, ACME_PAGE: f"# {page}"}
    Repo("export").write(files)
    for file in scan(Path("export")).files:
        written = files[file.relative_to(Path("export").resolve()).as_posix()]
        assert set(read_content(file).text.split("\n")) <= set(written.split("\n"))
