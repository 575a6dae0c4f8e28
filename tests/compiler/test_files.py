"""Which files a compile reads, how much it takes of each, and on how many cores."""

import io
import os
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import pytest

import documents
import riverbank
from helpers import SUPPLIERS
from riverbank.sources import limits
from riverbank.sources.chunks import LONGEST
from riverbank.sources.parse import parse


def firm(name):
    return f"{name} was founded in 1995."


def firms(project):
    return {fact.subject_label for fact in project.kb.facts("founded")}


def test_gitignore_and_exclude_leave_files_out_and_take_their_facts_back(project, cli):
    for path in ("Acme", "build/Globex", "west/Hooli", "west/Umbra", "trials/deep/Fjord"):
        project.write(f"{path}.md", firm(path.rpartition("/")[2]))
    project.write("logo.png", b"")
    assert project.compile(SUPPLIERS).sources == 5
    (project.folder.parent / ".gitignore").write_text("build/\r\n[\n\\\n")
    project.write("west/.gitignore", "*.md\n!Umbra.md\n")
    report = cli("compile", "docs", "--exclude", "docs/trials/", "--json").json()
    assert sorted(report["skipped"]) == ["docs/build", "docs/logo.png", "docs/trials", "docs/west/Hooli.md"]
    assert firms(project) == {"Acme", "Umbra"}
    project.kb.compile("docs/build", "docs/west/Hooli.md", "docs/trials", exclude="/deep")
    assert firms(project) == {"Acme", "Umbra", "Globex", "Hooli"}


def test_odd_names_nul_bytes_and_loops_do_no_harm_in_any_locale(project, url):
    project.write("riverbank.yaml", documents.PROFILE)
    project.write("-a\\b\n'é%s.csv", "Company,Code,City\nAcme,x\0\\N,Malmö\n")
    project.write(os.fsdecode(b"\xff.json"), '{"name": "Globex", "code": "x\\u0000\\ud800"}')
    project.write("~$open.docx", b"")
    (project.folder / "loop").symlink_to(".")
    (project.folder / "self.md").symlink_to("self.md")
    command = [sys.executable, "-m", "riverbank", "--db", url, "compile", "docs"]
    result = subprocess.run(command, env=os.environ | {"LANG": "C", "LC_ALL": "C"}, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1) and "self.md" in result.stderr
    assert project.texts() >= {"Acme — city: Malmö", "Acme — code: x\ufffd\\N", "Globex — code: x\ufffd\ufffd"}


def test_a_folder_that_has_gone_missing_keeps_its_facts(project):
    project.compile(SUPPLIERS, a=firm("Acme"))
    project.folder.rename("elsewhere")
    with pytest.raises(riverbank.SourceError, match="No such file"):
        project.compile()
    assert firms(project) == {"Acme"}


def test_what_is_past_a_limit_is_refused(project, monkeypatch):
    for module in ("archives", "pdf.pages"):
        monkeypatch.setattr(f"riverbank.sources.converters.{module}.UNPACKED_BYTES", 10**6)
    with (project.folder / "a.md").open("wb") as sparse:
        sparse.truncate(limits.FILE_BYTES + 1)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(10**7))
    project.write("b.docx", packed.getvalue())
    project.write("c.pdf", b"%PDF-1.4\n1 0 obj<<>>stream\n" + zlib.compress(bytes(10**7)))
    project.write("d.html", "<table><tr><td colspan=999999>a<td>b</table>")
    project.write("e.csv", "a," * 1999 + "a\n" + "b,c\n" * 20_000)
    reasons = [one.reason for one in project.compile(SUPPLIERS).failures]
    assert [one.partition(":")[0].split()[-1] for one in reasons] == [
        "bytes",
        "unpacked",
        "unpacked",
        "columns",
        "cells",
    ]


@pytest.mark.parametrize("path", ["a.md", "a.txt"])
@pytest.mark.parametrize("unit", ["Acme was *founded* in 1995. ", "word ", "x", "- An item\n", "A paragraph.\n\n"])
def test_a_long_text_with_no_heading_is_cut_into_fragments(path, unit):
    text = unit * (100_000 // len(unit))
    fragments = parse(path, text).fragments
    assert max(len(one.text) for one in fragments) <= 2 * LONGEST
    assert "".join("".join(one.text.split()) for one in fragments) == "".join(text.split())


def test_every_core_gives_what_one_does(project, server, monkeypatch):
    monkeypatch.setattr("riverbank.compiler.prepare._WORTH_HELPERS_BYTES", 0)
    monkeypatch.setattr("riverbank.compiler.prepare._LARGE_BYTES", 3000)
    monkeypatch.setattr("riverbank.compiler.prepare._SHARE_SOURCES", 2)
    project.write("riverbank.yaml", SUPPLIERS)
    project.write("large.csv", "Company,Founded\n" + "".join(f"Firm{at},1990\n" for at in range(500)))
    project.write("broken.json", "{")
    for number in range(25):
        project.write(f"{number}.md", firm(f"Firm{number}"))
    with riverbank.connect(server.create()) as other:
        one, many = project.kb.compile("docs", jobs=1), other.compile("docs", jobs=2)
        assert one == many and one.conflicts == 25
        assert project.kb.facts() == other.facts()


def test_watching_compiles_each_change_and_outlasts_a_broken_profile(project, monkeypatch):
    monkeypatch.setattr("riverbank.compiler.watch.PAUSE_SECONDS", 0.01)
    project.write("riverbank.yaml", SUPPLIERS)
    project.write("a.md", firm("Acme"))
    results = project.kb.watch("docs")
    assert next(results).sources == 1
    project.write("new/b.md", firm("Globex"))
    assert next(results).sources_changed == 1
    project.write("riverbank.yaml", "nme: x")
    assert isinstance(next(results), riverbank.ProfileError)
    project.write("riverbank.yaml", SUPPLIERS)
    (project.folder / "a.md").unlink()
    assert next(results).sources_removed == 1
    assert firms(project) == {"Globex"}
    Path("elsewhere.ttl").write_text("")
    project.write("riverbank.yaml", SUPPLIERS + "ontology: [../elsewhere.ttl]")
    assert next(results).sources == 1
    Path("elsewhere.ttl").write_text("not Turtle")
    assert isinstance(next(results), riverbank.ProfileError)
