"""Documents that are not files."""

import datetime
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

import documents as formats
from helpers import everything_stored
from riverbank import Document, NotFoundError, OwnerOnlyError, ProfileError, SourceError, UsageError
from riverbank.web.app import make_app
from riverbank.web.settings import Settings

FIVE, FIFTEEN = (f"Laptops must be locked after {minutes} minutes." for minutes in (5, 15))
LOCKS = Document(
    "101", FIVE, title="Security", url="https://wiki.test/101", owner="Ada", date=datetime.date(2026, 3, 1)
)
LUNCH = Document("102", "The canteen opens at noon.", title="Lunch")
PAY = Document("hr/pay", "Bonuses are paid in Zanzibar shillings.", title="Quokka bonuses", readers=["hr"])
PROFILE = """name: own
prefixes: {ex: 'http://example.org/'}
predicates: [{iri: ex:founded, phrases: [was founded in]%s}]
"""


def stated(kb):
    return {(piece.path, statement.text) for statement in kb.statements() for piece in statement.evidence}


def paths(kb):
    return {path for path, _ in stated(kb)}


def counts(report):
    return report.sources, report.sources_changed, report.sources_removed


def test_a_listing_is_compiled_by_id_and_cited_with_its_details(kb):
    assert counts(kb.compile_documents(iter([LOCKS, LUNCH]), name="wiki")) == (2, 2, 0)
    (cited,) = kb.statements("wiki/101")[0].evidence
    assert (cited.path, cited.url, cited.owner, cited.date) == ("wiki/101", LOCKS.url, "Ada", "2026-03-01")
    assert kb.rag_context("When does the canteen open?").passages[0].title == "Lunch"
    assert counts(kb.compile_documents([LUNCH, LOCKS, LOCKS], name="wiki")) == (2, 0, 0)

    assert counts(kb.compile_documents([replace(LOCKS, standing="draft")], name="wiki", complete=False)) == (1, 1, 0)
    assert [statement.status for statement in kb.statements("wiki/101")] == ["speculative"]
    assert counts(kb.compile_documents([replace(LOCKS, text=FIFTEEN)], name="wiki")) == (1, 1, 1)
    assert stated(kb) == {("wiki/101", FIFTEEN)}


def test_a_loader_that_fails_or_yields_nothing_changes_nothing(kb):
    def failing():
        yield LOCKS
        raise ConnectionError("The wiki is down.")

    kb.compile_documents([LOCKS, LUNCH], name="wiki")
    with pytest.raises(ConnectionError):
        kb.compile_documents(failing(), name="wiki")
    with pytest.raises(SourceError, match="sources remove wiki"):
        kb.compile_documents([], name="wiki")
    with pytest.raises(UsageError, match="Two different documents have the id '101'"):
        kb.compile_documents([LOCKS, replace(LOCKS, text=FIFTEEN)], name="wiki")
    with pytest.raises(UsageError, match="Item 2 of the documents is of the type dict"):
        kb.compile_documents([LOCKS, {"id": "102"}], name="wiki")
    assert counts(kb.compile_documents([], name="wiki", complete=False)) == (0, 0, 0)
    damaged = kb.compile_documents([Document("101", data=b"no PDF", format="pdf"), LUNCH], name="wiki")
    assert [failure.path for failure in damaged.failures] == ["wiki/101"]
    assert paths(kb) == {"wiki/101", "wiki/102"}


@pytest.mark.parametrize(
    ("given", "fault"),
    [
        ({"id": " ", "text": ""}, "id is a string"),
        ({}, "either `text` or `data`"),
        ({"text": b"bytes"}, "as `data=`"),
        ({"text": "", "date": "yesterday"}, "the date 'yesterday'"),
        ({"text": "", "standing": "final"}, "the standing 'final'"),
        ({"text": "", "format": "exe"}, "the format 'exe'"),
        ({"text": "", "format": "pdf"}, "needs the file's bytes"),
    ],
)
def test_a_faulty_document_says_what_is_wrong(given, fault):
    with pytest.raises(UsageError, match=fault):
        Document(**{"id": "a"} | given)


def test_a_document_is_read_as_the_file_of_its_format_would_be(kb):
    listing = [
        Document("a.html", f"<h1>Laptops</h1><p>{FIVE}</p>"),
        Document("b", data=b"<p>Caf\xe9s close at six.</p>", format="html"),
        Document("c.pdf", "Badges are worn at all times."),
        Document("d.docx", data=formats.word()),
        Document("e", "<http://example.org/a> <http://example.org/likes> <http://example.org/b> .", format="ttl"),
    ]
    assert not kb.compile_documents(listing, name="mixed", encoding="latin-1").failures
    assert {("mixed/a.html", FIVE), ("mixed/b", "Cafés close at six.")} < stated(kb) and "mixed/d.docx" in paths(kb)
    assert kb.statements("mixed/c.pdf")[0].evidence[0].page is None
    assert [fact.evidence[0].path for fact in kb.facts("http://example.org/a")] == ["mixed/e"]
    assert counts(kb.compile_documents(listing, name="mixed")) == (5, 0, 0)


def test_folders_and_documents_leave_each_other_alone(kb):
    Path("wiki").mkdir()
    Path("wiki/a.md").write_text(FIVE)
    kb.compile("wiki")
    listing = [Document("a.md", FIFTEEN), Document("b.md", LUNCH.text)]
    assert kb.compile_documents(listing, name="wiki").conflicts == 1
    before = stated(kb)
    assert before == {("wiki/a.md", FIVE), (":wiki/a.md", FIFTEEN), ("wiki/b.md", LUNCH.text)}

    # A file with a document's path and text is neither that document nor a move of it.
    Path("wiki/b.md").write_text(LUNCH.text)
    assert counts(kb.compile(".")) == (2, 2, 0)
    assert counts(kb.compile_documents(listing, name="wiki")) == (2, 0, 0)
    Path("wiki/b.md").unlink()
    assert counts(kb.compile(".")) == (1, 0, 1) and stated(kb) == before
    assert counts(kb.compile_documents([LUNCH], name="other")) == (1, 1, 0) and stated(kb) > before

    assert [(own.name, own.sources, own.folder) for own in kb.collections() if own.kind == "documents"] == [
        ("other", 1, ""),
        ("wiki", 2, ""),
    ]
    with pytest.raises(UsageError, match="holds documents"):
        kb.compile("wiki", name="wiki")
    with pytest.raises(UsageError, match="can't be merged"):
        kb.merge_collections("other", "wiki")
    kb.compile("wiki", name="files")
    with pytest.raises(UsageError, match="holds files"):
        kb.compile_documents(listing, name="files")
    kb.rename_collection("wiki", "old")
    assert counts(kb.compile_documents(listing, name="old")) == (2, 0, 0)
    assert counts(kb.compile_documents([LOCKS], name="wiki")) == (1, 1, 0)
    assert kb.remove_collection("old").sources == 2
    assert paths(kb) == {"wiki/a.md", "other/102", "wiki-2/101"}


def test_no_id_and_no_text_opens_a_file(kb, tmp_path):
    secret = tmp_path / "secret.md"
    secret.write_text("The vault's code is kumquat.")
    includes = {
        "a.md": f'--8<-- "{secret}"\n\n{{% include "{secret}" %}}\n\n![[secret.md]]',
        "b.rst": f".. include:: {secret}\n\n.. raw:: html\n   :file: {secret}\n\n.. csv-table::\n   :file: {secret}\n",
        "c.adoc": f"include::{secret}[]",
        "d.xml": f'<!DOCTYPE p [<!ENTITY e SYSTEM "file://{secret}">]><p>It is &e;.</p>',
    }
    ids = [str(secret), "../secret.md", ".", "..", "a//b/", "a/b", "a%2Fb", "x\0y", "x\ny", "長" * 3000, "長" * 3001]
    listing = [Document(name, text) for name, text in includes.items()]
    listing += [Document(name, f"Room {number} is on the top floor.") for number, name in enumerate(ids)]
    watching, opened = [True], []
    sys.addaudithook(lambda event, about: watching and event == "open" and opened.append(str(about[0])))
    try:
        report = kb.compile_documents(listing, name=tmp_path.name)
        kb.lint()
        kb.forget(f"{tmp_path.name}/../secret.md")
    finally:
        watching.clear()
    assert (report.sources, report.failures) == (len(listing), [])
    assert not [name for name in opened if "secret.md" in name] and "kumquat" not in str(stated(kb))
    assert counts(kb.compile_documents(listing, name=tmp_path.name)) == (len(listing) - 1, 0, 0)


def test_the_web_app_links_only_to_web_addresses(kb):
    risky = Document("<b>", "Badges are blue.", title="<script>Badges", url="javascript:alert(1)")
    assert "its `url` is left out" in kb.compile_documents([LOCKS, risky], name="wiki").warnings[0]
    with TestClient(make_app(kb, Settings()), "http://127.0.0.1") as client:
        good, bad = (client.get("/source", params={"path": path}).text for path in ("wiki/101", "wiki/<b>"))
        assert "wiki/&lt;b&gt;" in client.get("/sources").text
    assert f'href="{LOCKS.url}"' in good and "Badges are blue." in bad
    assert "javascript:" not in bad and "<script>Badges" not in bad


def test_a_restriction_fails_closed_and_lasts_until_it_is_lifted(kb):
    def compiled(*listing, **options):
        return kb.compile_documents([LUNCH, *listing], name="wiki", **options)

    def admitted():
        groups = ["hr", "h", "legal", "none"]
        return [group for group in groups if "Zanzibar" in str(stated(kb.as_reader(group)))]

    compiled(replace(PAY, readers="hr"))
    assert admitted() == ["hr"]
    assert "stays restricted" in compiled(replace(PAY, readers=None)).warnings[0] and admitted() == ["hr"]
    compiled()
    compiled(replace(PAY, text="Zanzibar is where we meet.", readers=None))
    assert admitted() == ["hr"]
    renamed = replace(PAY, id="moved", text="Zanzibar is where we meet.", readers=None)
    compiled(renamed)
    assert admitted() == ["hr"]
    compiled(replace(renamed, readers=iter(["hr", "legal"])), lift_readers="wiki/moved")
    assert admitted() == ["hr", "legal"]
    assert "can't be read" in compiled(replace(renamed, readers=[7])).failures[0].reason and admitted() == []
    compiled(Document("moved", data=b"\0" * 99, readers=["legal"]))
    compiled(renamed)
    assert admitted() == ["legal"]
    compiled(replace(renamed, readers=[]))
    assert admitted() == [] and "Zanzibar" in str(stated(kb))
    with pytest.raises(OwnerOnlyError):
        kb.as_reader("hr").compile_documents([renamed], name="wiki", lift_readers="*")


def test_a_profile_and_a_page_s_own_text_can_restrict_or_guard_a_document(kb):
    Path("riverbank.yaml").write_text(
        PROFILE % "" + "sources: [{match: 'hr/*', readers: [hr]}]\nboundaries: [{id: it, source: '101', refuse: true}]"
    )
    own = Document("own", "---\nreaders: [legal]\n---\nSuits are grey.", readers=["legal", "hr"])
    kb.compile_documents([replace(PAY, readers=None), own, LOCKS], name="wiki")
    assert kb.collections()[0].readers == {"wiki/hr/pay": "[hr]", "wiki/own": "[legal]"}
    assert kb.rag_context("When must laptops be locked?").refusals


def test_a_forgotten_document_is_erased_and_stays_out(kb, sql):
    private = replace(PAY, url="https://wiki.test/wombat", owner="Kiwi")
    kb.compile_documents([private, LUNCH], name="wiki")
    kb.compile_documents([replace(private, title="Numbat bonuses"), LUNCH], name="wiki")
    with pytest.raises(NotFoundError):
        kb.forget("wiki/hr")
    assert kb.forget("wiki/hr/").paths == ["wiki/hr/pay"]
    assert not [word for word in ("zanzibar", "quokka", "numbat", "wombat", "kiwi") if word in everything_stored(sql)]
    report = kb.compile_documents(
        [replace(private, text="Rewritten."), replace(private, id="copy"), LUNCH], name="wiki"
    )
    assert sorted(report.forgotten) == ["wiki/copy", "wiki/hr/pay"]
    kb.forget("wiki/hr/pay", undo=True)
    assert counts(kb.compile_documents([private, LUNCH], name="wiki")) == (2, 1, 0)
    assert kb.forget("wiki").paths == ["wiki/102", "wiki/hr/pay"]


def test_a_fix_in_a_document_is_listed_and_left_out_of_the_patch(kb, project, tmp_path):
    project.compile(faq=FIFTEEN, policy="Laptops must be locked after 9 minutes.")
    kb.compile_documents([LOCKS], name="wiki")
    assert any("wiki/101" in f"{finding.path} {finding.message}" for finding in kb.lint("docs"))
    kb.accept(kb.statements("docs/policy.md")[0].id)
    patch = kb.patch()
    assert patch.files == ["docs/faq.md"] and patch.folder == str(tmp_path)
    assert [(own.fix.evidence.url, own.reason[:16]) for own in patch.skipped] == [(LOCKS.url, "it is not a file")]

    kb.backup("store.backup")
    kb.restore("store.backup", replace=True)
    assert counts(kb.compile_documents([LOCKS], name="wiki")) == (1, 0, 0)
    kb.compile_documents([replace(LOCKS, text="Laptops must be locked after 9 minutes.")], name="wiki")
    assert [fix.path for fix in kb.fixes()] == ["docs/faq.md"]


def test_documents_keep_their_profile_and_follow_a_change_that_they_would_block(kb, project):
    acme = Document("acme", "Acme was founded in 1995.", title="Acme")
    project.compile(PROFILE % "", acme="Acme was founded in 1996.")
    kb.compile_documents([acme], name="wiki", profile="docs/riverbank.yaml")
    assert kb.compile_documents([acme, LUNCH], name="wiki").profiles == ["own"]
    assert project.statuses("founded").keys() == {"1995", "1996"}

    project.write("riverbank.yaml", PROFILE % ", functional: true")
    with pytest.raises(ProfileError, match="as docs/acme"):
        kb.compile_documents([acme, LUNCH], name="wiki")
    assert any("stored text of 2 documents" in warning for warning in project.compile().warnings)
    assert counts(kb.compile_documents([acme, LUNCH], name="wiki")) == (2, 0, 0)
    assert counts(kb.compile_documents([acme, LUNCH], name="wiki", profile="general")) == (2, 2, 0)


def test_ids_that_are_hashes_do_not_hide_a_conflict(kb):
    ids = ["fade1b2c-11aa-4bbb-8c3d-0123456789ab", "beef1b2c-11aa-4ccc-8c3d-0123456789ab"]
    assert kb.compile_documents(map(Document, ids, [FIVE, FIFTEEN]), name="wiki").conflicts == 1


def test_a_path_that_a_file_and_a_document_share_is_not_guessed_at(project):
    project.compile(safe="The safe is in the cellar.")
    project.kb.compile_documents([Document("safe.md", "The code changes on Mondays.")], name="docs")
    for argument in ("docs/safe.md", "docs"):
        with pytest.raises(UsageError, match=f"./{argument} for the files, or :{argument}"):
            project.kb.forget(argument)
    assert project.kb.forget(":docs").paths == [":docs/safe.md"]
    assert [statement.text for statement in project.kb.statements("./docs")] == ["The safe is in the cellar."]


@pytest.mark.parametrize("status", ["trashed", "deleted", "historical"])
def test_a_page_that_its_wiki_has_retired_answers_nothing_for_sure(kb, status):
    page = SimpleNamespace(page_content="The garden opens at 9:35.", metadata={"id": "7", "status": status})
    kb.compile_documents([page], name="wiki")
    assert kb.rag_context("When does the garden open?").epistemic_state == "UNCERTAIN"


def test_a_loaders_page_has_the_same_id_alone_as_in_the_whole_listing(kb):
    def page(title, text):
        return SimpleNamespace(page_content=text, metadata={"source": "wiki", "title": title})

    kb.compile_documents([page("Logs", "Logs are kept for 30 days."), page("Desks", "Desks are shared.")], name="w")
    for update in (page("Logs", "Logs are kept for 60 days."), page("Mugs", "Mugs are washed daily.")):
        kb.compile_documents([update], name="w", complete=False)
    texts = {statement.text for statement in kb.statements()}
    assert texts == {"Logs are kept for 60 days.", "Desks are shared.", "Mugs are washed daily."}
    with pytest.raises(UsageError, match="name"):
        kb.compile_documents([page("Logs", "None are kept.")], name=5)
