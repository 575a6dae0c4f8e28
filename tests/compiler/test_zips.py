"""A zip archive that is named compiles as the folder that it holds."""

import io
import stat
import warnings
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import riverbank
from helpers import Repo
from riverbank.compiler import prepare, watch
from riverbank.sources import zips
from riverbank.sources.decode import is_file, read_bytes, read_text
from riverbank.sources.find import scan


def page(name):
    return f"{name} was founded in 1995.\n"


FIRMS = {"Firms/Acme.md": page("Acme"), "Firms/North/Globex.md": page("Globex"), "Hooli.html": f"<p>{page('Hooli')}"}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(stream, "w", method) as archive:
        for name, data in files.items() if isinstance(files, dict) else files:
            archive.writestr(name, data)
    return stream.getvalue()


def export(files, name="export.zip"):
    """Replaces the file, as a download does."""
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path("draft").write_bytes(files if isinstance(files, bytes) else zipped(files))
    return Path("draft").replace(name).absolute()


def members(files, **options):
    archive = export(files)
    return [file.relative_to(archive).as_posix() for file in scan(archive, **options).files]


def firms(kb):
    return {fact.subject_label for fact in kb.facts("founding date")}


def paths(sql):
    return sorted(path for (path,) in sql.execute("SELECT path FROM source"))


def test_a_zip_gives_the_statements_and_statuses_of_its_folder(kb, sql):
    def statements():
        return sorted((statement.text, statement.status) for statement in kb.statements())

    files = FIRMS | {"a.md": "Laptops must lock after 5 minutes.", "b.md": "Laptops must lock after 15 minutes."}
    files |= {".hidden/c.md": page("Umbra"), "logo.png": "", ".gitignore": "built/", "built/d.md": page("Initech")}
    Repo("folder").write(files)
    kb.compile("folder")
    expected, names = statements(), paths(sql)
    assert "disputed" in dict(expected).values()
    kb.remove_collection("folder")
    export(files)
    before = sorted(Path().rglob("*"))
    assert kb.compile("export.zip").skipped == ["export.zip/logo.png", "export.zip/built"]
    assert statements() == expected
    assert paths(sql) == [name.replace("folder", "export.zip") for name in names]
    assert sorted(Path().rglob("*")) == before


def test_a_newer_export_is_compiled_incrementally(kb, sql):
    export(FIRMS | {"Umbra.md": page("Umbra")})
    kb.compile("export.zip")
    export(FIRMS | {"Umbra.md": page("Umbra")})
    assert kb.compile("export.zip").sources_changed == 0
    export({"Firms/Acme.md": page("Initech"), "Moved/Globex.md": page("Globex"), "Hooli.html": FIRMS["Hooli.html"]})
    assert kb.compile("export.zip").sources_changed == 2
    assert firms(kb) == {"Initech", "Globex", "Hooli"}
    assert paths(sql) == ["export.zip/Firms/Acme.md", "export.zip/Hooli.html", "export.zip/Moved/Globex.md"]


def test_a_renamed_zip_replaces_the_old_one_and_a_name_joins_two_that_both_exist(kb, sql):
    export(FIRMS)
    kb.compile("export.zip")
    Path("export.zip").rename("march.zip")
    kb.compile("march.zip", name="wiki")
    assert [path.partition("/")[0] for path in paths(sql)] == ["march.zip"] * 3
    export({name: FIRMS[name] for name in FIRMS if name != "Hooli.html"}, "april.zip")
    assert kb.compile("april.zip", name="wiki").sources_changed == 0
    assert firms(kb) == {"Acme", "Globex"}


def test_the_parts_of_an_export_make_one_tree_and_an_attached_zip_is_skipped():
    inner = zipped({"c.md": ""})
    files = {
        "Export-7f-Part-1.zip": zipped({"Wiki/a.md": "", "deeper.zip": inner}),
        "Export-7f-Part-2.zip": zipped({"Wiki/b.md": ""}),
        "other.zip": inner,
        "Wiki/attached.zip": inner,
    }
    assert members(files) == ["Wiki/a.md", "Wiki/b.md", "other.zip/c.md"]


def test_a_member_is_read_by_its_path():
    archive = export({"Part-1.zip": zipped({"site/mkdocs.yml": "\ufeffa: 1\r\n"})})
    assert read_text(archive / "site/mkdocs.yml") == "a: 1\n"
    assert [is_file(archive / name) for name in ("site/mkdocs.yml", "site", "no.yml")] == [True, False, False]
    with pytest.raises(riverbank.SourceError, match="no such file"):
        read_bytes(archive / "no.yml")


def test_a_folder_or_a_file_in_a_zip_can_be_named_or_excluded(kb):
    export(FIRMS)
    kb.compile(["export.zip/Firms/North", "export.zip/Hooli.html"])
    assert firms(kb) == {"Globex", "Hooli"}
    kb.compile("export.zip", exclude=["North/", "export.zip/Hooli.html"])
    assert firms(kb) == {"Acme"}
    with pytest.raises(riverbank.SourceError, match="no such file"):
        kb.compile("export.zip/Nothing.md")


@pytest.mark.parametrize("ignored", ["", "*.zip"])
def test_the_folder_around_a_zip_neither_reads_it_nor_loses_its_sources(kb, ignored):
    Repo("docs").write({"umbra.md": page("Umbra"), ".gitignore": ignored})
    export(FIRMS, "docs/export.zip")
    assert kb.compile("docs").skipped == ["docs/export.zip"]
    assert firms(kb) == {"Umbra"}
    kb.compile("docs/export.zip")
    export(b"half a download", "docs/export.zip")
    report = kb.compile("docs")
    assert (report.sources_changed, report.failures) == (0, [])
    assert firms(kb) == {"Umbra", "Acme", "Globex", "Hooli"}
    Path("docs/export.zip").unlink()
    kb.compile("docs")
    assert firms(kb) == {"Umbra"}


def test_a_folder_with_only_a_zip_says_to_name_it(kb):
    export(FIRMS, "docs/export.zip")
    with pytest.raises(riverbank.SourceError, match=r"docs/export\.zip: A zip is read only if you name it"):
        kb.compile("docs")


def with_password(data):
    at = data.index(b"PK\x01\x02") + 8
    return data[:at] + bytes([data[at] | 1]) + data[at + 1 :]


ACME = {"Firms/Acme.md": page("Initech")}
STORED_PARTS = zipped({"Part-1.zip": zipped(ACME), "Part-2.zip": zipped(FIRMS)}, zipfile.ZIP_STORED)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "damaged"),
        (zipped({}), "empty"),
        (zipped(ACME)[:-30], "damaged"),
        (zipped(ACME, zipfile.ZIP_STORED).replace(b"1995", b"1996"), "damaged"),
        (STORED_PARTS[: STORED_PARTS.index(b"Part-2.zip")], "damaged"),
        (zipped(ACME | {"Part-2.zip": b"PK"}), "Part-2.zip: it is damaged"),
        (with_password(zipped(ACME)), "password"),
        (zipped(ACME, zipfile.ZIP_BZIP2), "Deflate"),
    ],
    ids=["no bytes", "empty", "truncated", "checksum", "truncated after a part", "part", "password", "method"],
)
def test_a_zip_that_cant_be_read_is_one_failure_and_retracts_nothing(kb, data, cause):
    export(FIRMS)
    kb.compile("export.zip")
    export(data)
    [failure] = kb.compile("export.zip").failures
    assert failure.path == "export.zip"
    assert cause in failure.reason
    assert firms(kb) == {"Acme", "Globex", "Hooli"}


@given(st.data())
def test_a_damaged_zip_fails_or_still_gives_every_file(data):
    whole = bytearray(zipped({"Part-1.zip": zipped(FIRMS), "a.md": "A", "b.md": "B"}))
    whole[data.draw(st.integers(0, len(whole) - 1))] = data.draw(st.integers(0, 255))
    found = scan(export(bytes(whole)))
    texts = sorted(map(read_text, found.files))
    assert found.unlisted or found.notes or texts == sorted([*FIRMS.values(), "A", "B"])


@given(st.lists(st.lists(st.sampled_from([*"a./\\é\0 ", "..", "C:", ".md", ".zip"]), min_size=1).map("".join)))
def test_no_name_leads_out_of_the_archive(names):
    archive = export([(zipfile.ZipInfo(f"{name}.md"), "text") for name in names])
    for file in scan(archive).files:
        assert file.resolve().is_relative_to(archive)
        assert read_text(file) == "text"


def test_unsafe_members_are_reported_and_not_read(kb):
    link = zipfile.ZipInfo("link.md")
    link.external_attr = stat.S_IFLNK << 16
    Path("outside.md").write_text(page("Umbra"))
    names = ("../up.md", "/root.md", "C:\\drive.md", "a/" * 200 + "deep.md", "twice.md", "__MACOSX/fork.md")
    export([*((name, page("Hooli")) for name in names), (link, "../outside.md"), ("twice.md", page("Acme"))])
    report = kb.compile("export.zip")
    assert firms(kb) == {"Acme"}
    for words in ("up.md", "root.md", "drive.md", "levels", "it is a link", "Only the last"):
        assert any(words in warning for warning in report.warnings)


def test_names_are_read_as_their_writers_meant_them():
    data = zipped({"caf##.md": "", "f#r.md": "", "win\\dows.md": "", "./dot.md": "", "Ærø.md": ""})
    data = data.replace(b"caf##", "café".encode()).replace(b"f#r", "für".encode("cp437"))
    assert members(data) == ["café.md", "dot.md", "für.md", "Ærø.md", "win/dows.md"]


@pytest.mark.parametrize(
    ("limit", "files", "cause"),
    [
        ("MEMBERS", {f"{number}.png": "" for number in range(301)}, "300 members"),
        ("MEMBERS", {"Part-1.zip": zipped({f"{number}.png": "" for number in range(301)})}, "300 members"),
        ("UNPACKED_BYTES", {"a.md": "a" * 200, "b.md": "b" * 200}, "300 bytes of documents"),
        ("UNPACKED_BYTES", {"Part-1.zip": zipped(FIRMS)}, "300 bytes of further zips"),
    ],
)
def test_an_archive_over_a_limit_is_refused(monkeypatch, limit, files, cause):
    monkeypatch.setattr(zips, limit, 300)
    [reason] = scan(export(files)).unlisted.values()
    assert cause in reason


def test_a_member_over_the_limit_fails_alone_and_attachments_dont_count(kb, monkeypatch):
    monkeypatch.setattr(zips, "FILE_BYTES", 100)
    monkeypatch.setattr(zips, "UNPACKED_BYTES", 1000)
    export(FIRMS | {"long.md": "word " * 50, "film.mp4": "x" * 2000})
    assert [failure.path for failure in kb.compile("export.zip").failures] == ["export.zip/long.md"]
    assert firms(kb) == {"Acme", "Globex", "Hooli"}


def test_an_archive_is_opened_once_however_many_members_it_has(kb, monkeypatch):
    export({"Part-1.zip": zipped({f"{number}.md": f"Page {number}" for number in range(30)})})
    opened, original = [], zipfile.ZipFile
    monkeypatch.setattr(zipfile, "ZipFile", lambda file: opened.append(file) or original(file))
    kb.compile("export.zip")
    assert len(opened) == 2


def test_helper_processes_read_the_members(kb, monkeypatch):
    monkeypatch.setattr(prepare, "_WORTH_HELPERS_BYTES", 1)
    export({"Part-1.zip": zipped(FIRMS)})
    assert not kb.compile("export.zip", jobs=2).failures
    assert firms(kb) == {"Acme", "Globex", "Hooli"}


def test_watching_sees_a_newer_export(kb, monkeypatch):
    monkeypatch.setattr(watch, "PAUSE_SECONDS", 0.01)
    export(FIRMS)
    reports = kb.watch("export.zip")
    next(reports)
    export(ACME)
    next(reports)
    assert firms(kb) == {"Initech"}


def test_members_can_be_forgotten_and_removed(kb):
    export(FIRMS | {"Umbra.md": page("Umbra")})
    kb.compile("export.zip")
    kb.forget("export.zip/Hooli.html")
    kb.forget("export.zip/Firms/North")
    export({f"New/{name}": text for name, text in FIRMS.items()} | {"Umbra.md": page("Umbra")})
    assert len(kb.compile("export.zip").forgotten) == 2
    assert firms(kb) == {"Acme", "Umbra"}
    kb.remove_collection("export.zip/Umbra.md")
    assert firms(kb) == {"Acme"}
    kb.forget("export.zip")
    kb.compile("export.zip")
    assert firms(kb) == set()


def test_a_folder_in_a_zip_can_be_forgotten_before_it_is_compiled_and_a_file_of_it_allowed(kb):
    export(FIRMS)
    kb.forget("export.zip/Firms")
    kb.compile("export.zip")
    assert firms(kb) == {"Hooli"}
    kb.forget("export.zip/Firms/Acme.md", undo=True)
    kb.compile("export.zip")
    assert firms(kb) == {"Acme", "Hooli"}


def test_a_zip_in_a_repository_is_the_same_in_every_clone(kb):
    repo = Repo.started("repo", {"umbra.md": page("Umbra")})
    export(FIRMS, "repo/export.zip")
    repo.commit({})
    kb.compile(["repo", "repo/export.zip"])
    clone = repo.clone("clone")
    assert kb.compile(["clone", "clone/export.zip"]).sources_changed == 0
    export(ACME, "clone/export.zip")
    clone.commit({})
    kb.compile("clone/export.zip")
    assert firms(kb) == {"Umbra", "Initech"}


def test_a_link_to_a_zip_elsewhere_is_not_followed(kb):
    Path("docs").mkdir()
    Path("docs/export.zip").symlink_to(export(FIRMS, "private/export.zip"))
    with pytest.raises(riverbank.SourceError, match="links to a file"):
        kb.compile("docs/export.zip")


def test_the_profile_is_the_one_beside_the_zip_and_never_one_in_it(kb):
    Repo("docs").write({"riverbank.yaml": "name: beside\nextends: general\n"})
    export(FIRMS | {"riverbank.yaml": "name: inside\nextends: general\n"}, "docs/export.zip")
    assert kb.compile("docs/export.zip").profiles == ["beside"]


@pytest.mark.parametrize(("name", "cause"), [("pom.xml", "of XML files"), ("mkdocs.yml", "of YAML files")])
def test_a_named_member_that_is_no_document_is_an_error(kb, name, cause):
    export({name: "site_name: Wiki"})
    with pytest.raises(riverbank.SourceError, match=cause):
        kb.compile(f"export.zip/{name}")


@pytest.mark.parametrize("path", ["export.zip", "space", "space/entities.xml"])
def test_confluences_xml_export_is_told_apart(kb, path):
    files = {"entities.xml": "<hibernate-generic><![CDATA[<ac:link/>]]></hibernate-generic>", "attachments/1/2": ""}
    Repo("space").write(files)
    export(files)
    with pytest.raises(riverbank.SourceError, match="Export the space as HTML"):
        kb.compile(path)
