"""What the layout and the configuration of a site say of its pages."""

import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clock import cpu_time
from riverbank.model.metadata import Metadata
from riverbank.model.surroundings import UNPUBLISHED
from riverbank.sources.sites.survey import survey


@pytest.fixture
def site(tmp_path):
    def surveyed(pages, configuration=None, top=""):
        for name, text in (configuration or {}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text.encode())
        names = pages.split() if isinstance(pages, str) else pages
        found = survey({tmp_path / name: tmp_path / top for name in names})
        return {name: found[tmp_path / name] for name in names}

    return surveyed


def editions(found):
    return [(own.metadata.edition, own.metadata.is_latest) for own in found.values()]


def languages(found):
    return [(own.metadata.language, own.metadata.is_translation) for own in found.values()]


@pytest.mark.parametrize(
    ("pages", "standing"),
    [
        (["archive/fax.md"], "archived"),
        (["archive/search.md"], "archived"),
        (["docs/Archive/fax.md"], "archived"),
        (["a/b/_archive/fax.md"], "archived"),
        (["a/b/zz_Archive/fax.md"], "archived"),
        (["api/deprecated/fax.md", "api/fax.md"], "archived"),
        (["policies/retired/fax.md"], "archived"),
        (["hr/old/fax.md"], "archived"),
        ([f"Studio {'3c' * 16}/Archive {'1a' * 16}/Fax {'2b' * 16}.md"], "archived"),
        (["archive/fax/index.md"], "archived"),
        (["Parking (WIP).md"], "draft"),
        (["parking-policy-old.md"], "archived"),
        (["a/b/archive/2018/fax.md"], "archived"),
        (["a/b/archive/fax.md", "a/b/fax.md"], "archived"),
        (["hr/archive/fax.md"], "archived"),
        (["99 - Archive/fax.md"], "archived"),
        ([f"Archive {'1a' * 16}/Fax {'2b' * 16}.md"], "archived"),
        (["old-policies/fax.md"], "archived"),
        (["legacy/fax.md", "fax.md"], "archived"),
        (["parking-old.md", "parking.md"], "archived"),
        (["Parking [Superseded].pdf"], "archived"),
        (["parking_OLD_2019.docx"], "archived"),
        (["a/_drafts/fax.md"], "draft"),
        (["drafts/draft-parking-policy.md"], "draft"),
        (["Parking (DRAFT).docx"], "draft"),
        (["parking-policy-draft-v2.md"], "draft"),
        (["parking.draft.md", "parking.md"], "draft"),
        (["docs/features/archive/limits.md", "docs/features/search/limits.md"], None),
        (["mail/drafts/limits.md"], None),
        (["drafts/limits.md", "inbox/limits.md"], None),
        (["archive/restore-from-the-archive.md", "archive/index.md"], None),
        (["legacy/mainframe.md", "cloud.md"], None),
        (["archive.md"], None),
        (["people/retired/benefits.md"], None),
        (["staff-retired.md"], None),
        (["deprecated/index.md"], None),
        (["board-wip.md"], None),
        (["WIP limits.md"], None),
        (["deprecated.md"], None),
        (["save-as-draft.md"], None),
        (["draft-orders.md", "orders.md"], None),
        (["deprecated-calls.md", "calls.md"], None),
        (["mail-archive.md", "mail.md"], None),
        (["under-18-years-old.md"], None),
        (["household/threshold.md"], None),
    ],
)
def test_a_name_gives_a_standing_only_with_evidence(site, pages, standing):
    first, *others = site(pages).values()
    assert (first.metadata.standing, bool(first.metadata.reason)) == (standing, bool(standing))
    assert not any(other.metadata.standing for other in others)


def test_the_top_folder_and_those_above_it_have_no_standing(site):
    assert site("_drafts/archive/fax.md", top="_drafts/archive")["_drafts/archive/fax.md"].metadata == Metadata()


NO_EDITION = (None, None)


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        ("v9/a.md v10/a.md", [("9", False), ("10", True)]),
        (
            "1.9/a.md 1.10/a.md 2.0-rc1/a.md next/a.md",
            [("1.9", False), ("1.10", True), ("2.0-rc1", False), ("next", False)],
        ),
        ("2.x/a.md stable/a.md latest/a.md", [("2.x", False), ("stable", True), ("latest", False)]),
        ("en/v1/a.md en/v2/a.md de/v1/a.md", [("1", False), ("2", True), ("1", False)]),
        ("rules_v1.docx rules_v2_FINAL.docx", [("1", False), ("2", True)]),
        ("docs-v1/a.md docs-v2/a.md", [("1", False), ("2", True)]),
        ("a.md v1/a.md", [NO_EDITION, ("1", False)]),
        ("parking-policy-v1.md parking-policy-v2.docx", [("1", False), ("2", True)]),
        ("handbook.md handbook_v1.md", [NO_EDITION, ("1", False)]),
        ("v1/x/v2/a.md v1/x/v1/a.md v2/x/v2/a.md", [("1", False), ("1/1", False), ("2", True)]),
        ("versioned_docs/version-1.0/a.md versioned_docs/version-2.0/b.md", [("1.0", False), ("2.0", True)]),
        ("docs/a.md versioned_docs/version-2.0/a.md", [NO_EDITION, ("2.0", False)]),
    ],
)
def test_folders_and_files_that_differ_in_a_version_are_editions(site, pages, expected):
    assert editions(site(pages)) == expected


@pytest.mark.parametrize(
    "pages",
    [
        "v1/a.md",
        "2019/a.md 2020/a.md",
        "reports/2019/q1.md reports/2020/q1.md",
        "policies/2019/leave.md policies/2020/travel.md",
        "leave-policy-2019.md travel-policy-2020.md",
        "01/a.md 02/a.md",
        "1.1/index.md 1.2/index.md",
        "v1/index.md v1/queues.md v2/index.md v2/topics.md",
        "dev/a.md main/a.md",
        "handbook.md handbook-v2.md",
        "snmp-v2.md snmp-v3.md",
        "uuid.md uuid-v1.md uuid-v4.md",
        "upgrade-to-v2.md upgrade-to-v3.md",
        "releases/v1.0/a.md releases/v2.0/a.md",
        "it/onboarding.md hr/onboarding.md onboarding.md",
        "de/leave.md us/leave.md fr/leave.md",
        "offices/de/leave.md offices/fr/leave.md",
        "de/leave.md",
        "policy.md policy.hr.md",
    ],
)
def test_names_that_only_look_like_editions_or_languages_say_nothing(site, pages):
    assert {own.metadata for own in site(pages).values()} == {Metadata()}


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        ("en/a.md pt_br/b.md it/a.md hr/c.md", [("en", False), ("pt-BR", True), ("it", True), (None, None)]),
        ("a.md ja/a.md", [(None, None), ("ja", True)]),
        ("a.md a.de.md a.it.md", [(None, None), ("de", True), ("it", True)]),
        ("de/a.md de/b.md fr/a.md", [("de", False), ("de", False), ("fr", True)]),
        ("i18n/it/a.md", [("it", True)]),
    ],
)
def test_a_language_other_than_the_default_is_a_translation(site, pages, expected):
    assert languages(site(pages)) == expected


def test_sibling_tops_are_editions_and_languages(tmp_path):
    pages = {tmp_path / top / "a.md": tmp_path / top for top in ("v1", "v2", "en", "de")}
    found = pages | survey(pages)
    assert editions(found)[:2] == [("1", False), ("2", True)]
    assert languages(found)[2:] == [("en", False), ("de", True)]


@pytest.mark.parametrize(
    ("page", "date", "is_of_its_time"),
    [
        ("_posts/2022-03-09-new-office.md", "2022-03-09", True),
        ("blog/2022/03/09/new-office.md", "2022-03-09", True),
        ("team/meetings/20220309.md", "2022-03-09", True),
        ("board/minutes/budget.md", None, True),
        ("All-hands March 2022.pptx", "2022-03", True),
        ("travel-memo-2022.md", "2022", True),
        ("Memo - Travel.docx", None, True),
        ("adr/2022-03-09-use-queues.md", "2022-03-09", None),
        ("board/minutes/template.md", None, None),
        ("meetings/how-we-meet.md", None, None),
        ("meeting-policy-2022-03-09.md", None, None),
        ("all-hands.md", None, None),
        ("holidays-2022.md", None, None),
    ],
)
def test_a_report_of_one_occasion_is_of_its_time(site, page, date, is_of_its_time):
    assert site([page])[page].metadata == Metadata(date=date, is_of_its_time=is_of_its_time)


def test_partials_lie_where_sites_keep_them(site):
    found = site("_includes/a.md x/snippets/a.md _a.mdx _index.md y/snippets/index.md a.md")
    assert [own.is_partial for own in found.values()] == [True, True, True, False, False, False]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("// lastVersion: '1.0'", [("next", False), ("2.0", True), ("1.0", False)]),
        (
            "lastVersion: '1.0', versions: {current: {label: 'v3.0 (soon)'}}",
            [("3.0", False), ("2.0", False), ("1.0", True)],
        ),
        ('lastVersion: "current"', [NO_EDITION, ("2.0", False), ("1.0", False)]),
    ],
)
def test_docusaurus_says_which_edition_is_the_latest(site, options, expected):
    copy = "i18n/fr/docusaurus-plugin-content-docs/version-2.0/a.md"
    found = site(
        f"docs/a.md versioned_docs/version-2.0/a.md versioned_docs/version-1.0/a.md {copy}",
        {
            "docusaurus.config.ts": f"export default {{url: 'https://x.test', {options}\n}}",
            "versions.json": '["2.0", "1.0"]',
        },
    )
    assert editions(found) == [*expected, expected[1]]
    assert languages(found)[-1] == ("fr", True)


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_mkdocs_gives_variables_drafts_and_languages(site, tmp_path, saved):
    config = """INHERIT: base.yml
site_name: Help
draft_docs: |
  soon/
extra:
  release: 1.10
  key: !ENV [KEY, none]
  emoji: !!python/name:material.emoji.twemoji
plugins:
  - search
  - i18n:
      languages: [{locale: de, default: true}, {locale: it}]
"""
    files = {"mkdocs.yml": saved(config), "base.yml": "extra: {plan: {seats: 5}, release: 1}"}
    found = site("docs/a.de.md docs/b.it.md docs/soon/c.md", files)
    first = found["docs/a.de.md"]
    assert (first.variables["release"], first.variables["config.extra.plan.seats"]) == ("1.10", "5")
    assert not {"key", "emoji"} & first.variables.keys()
    assert (first.problem, first.roots) == ("", (tmp_path, tmp_path / "docs"))
    assert languages(found)[:2] == [("de", False), ("it", True)]
    assert [own.metadata.standing for own in found.values()] == [None, None, "draft"]


@pytest.mark.parametrize(
    ("files", "name", "value"),
    [
        ({"_config.yml": "title: Help"}, "site.title", "Help"),
        ({"_config.yml": "", "_data/plans/pro.json": '{"price": 9.50}'}, "site.data.plans.pro.price", "9.50"),
        ({"hugo.toml": "[params.plan]\nseats = 5"}, "plan.seats", "5"),
        ({"config/_default/params.yaml": "seats: 5"}, "site.Params.seats", "5"),
        ({"antora.yml": "name: x\nasciidoc: {attributes: {seats: 5@}}"}, "seats", "5"),
        ({"conf.py": "version = release = '2.1'", "index.rst": ""}, "release", "2.1"),
        ({"conf.py": "n = 5\nrst_epilog = f'.. |a| replace:: {f()}\\n.. |b| replace:: {n}'", "a.rst": ""}, "b", "5"),
        ({"conf.py": "myst_substitutions = {'seats': 5}", "index.md": ""}, "seats", "5"),
        ({"conf.py": "release = '2.1'\nif x: release += 'b'", "index.rst": ""}, "release", None),
        ({"conf.py": "rst_prolog = f'.. |a| replace:: {f()} days'", "index.rst": ""}, "a", None),
        ({"config.yaml": "params: {seats: 5}"}, "seats", None),
        ({"users.json": '[{"id": "U1", "name": "ida", "profile": {"real_name": "Ida Brun"}}]'}, "U1", "Ida Brun"),
    ],
)
def test_a_site_has_the_variables_that_its_configuration_states(site, files, name, value):
    (found,) = site("ops/2024-01-05.json", files).values()
    assert (found.variables.get(name), found.problem) == (value, "")


def test_hugo_names_the_folder_of_each_language(site):
    config = "defaultContentLanguage = 'de'\n[languages.de]\ncontentDir = 'a'\n[languages.en]\ncontentDir = 'b'"
    assert languages(site("a/x.md b/y.md", {"hugo.toml": config})) == [("de", False), ("en", True)]


def test_antora_and_mike_name_their_editions(site):
    files = {"a/antora.yml": "name: x\nversion: '2.0'", "b/antora.yml": "name: x\nversion: v3\nprerelease: true"}
    files["b/modules/ROOT/examples/p.adoc"] = ""
    found = site("a/modules/ROOT/pages/p.adoc b/modules/ROOT/examples/p.adoc", files)
    assert editions(found) == [("2.0", True), ("3", False)]
    assert [own.is_partial for own in found.values()] == [False, True]
    listed = '[{"version": "5.0", "aliases": []}, {"version": "4.0", "aliases": ["latest"]}]'
    files = {"m/versions.json": listed, "m/5.0/a.html": "", "m/4.0/a.html": ""}
    assert editions(site("m/5.0/a.html m/4.0/a.html", files)) == [("5.0", False), ("4.0", True)]


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("mkdocs.yml", "a: 1\nb: : :", "line 2 is not valid YAML"),
        ("mkdocs.yml", "- a", "no mapping"),
        ("mkdocs.yml", "a: &a [*a]", "nested too deeply"),
        ("mkdocs.yml", ALIASES, "values"),
        ("mkdocs.yml", "INHERIT: ../base.yml", "outside the site's folder"),
        ("hugo.toml", "a =", "hugo.toml"),
        ("conf.py", "a = (", "never closed"),
    ],
    ids=range(7),
)
def test_a_configuration_that_cannot_be_read_is_reported(site, name, text, cause):
    assert cause in site("a.rst", {name: text, "a.rst": ""})["a.rst"].problem


def test_configuration_is_sought_up_to_the_repository_and_through_no_symlink(site, tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    files = {"mkdocs.yml": "extra: {seats: 5}", "other/a.md": ""}
    assert not site("docs/a.md", files, top="docs")["docs/a.md"].variables
    (tmp_path / "other/mkdocs.yml").symlink_to(tmp_path / "mkdocs.yml")
    assert not site("other/a.md", top="other")["other/a.md"].variables
    (tmp_path / ".git").mkdir()
    assert site("docs/a.md", top="docs")["docs/a.md"].variables["seats"] == "5"


def test_a_site_in_a_zip_is_read(site, tmp_path):
    with zipfile.ZipFile(tmp_path / "site.zip", "w") as archive:
        archive.writestr("mkdocs.yml", "extra: {seats: 5}")
        archive.writestr("docs/a.md", "")
    assert site("site.zip/docs/a.md", top="site.zip")["site.zip/docs/a.md"].variables["seats"] == "5"


NAMES = st.sampled_from(
    """v1 v2 1.0 next latest en de it archive drafts old _posts minutes 2021 2021-13-40 versioned_docs version-1.0 docs
    i18n a a-v1 a-v2 a.de a-old İ (DRAFT) - _ index snippets""".split()
)


@given(st.lists(st.lists(NAMES, min_size=1, max_size=4), max_size=12))
def test_the_order_of_the_pages_never_matters(paths):
    top = Path("/nowhere/docs")
    pages = [top / f"{'/'.join(names)}.md" for names in paths]
    found = survey(dict.fromkeys(pages, top))
    assert found == survey(dict.fromkeys(reversed(pages), top))
    assert found.keys() == set(pages)
    assert all((edition is None) == (is_latest is None) for edition, is_latest in editions(found))


def test_many_pages_are_surveyed_quickly(tmp_path):
    pages = {tmp_path / f"v{n % 5}/part-{n % 99}/page-{n // 5}.md": tmp_path for n in range(10_000)}
    start = cpu_time()
    survey(pages)
    assert cpu_time() - start < 2


@pytest.mark.parametrize(
    ("files", "unpublished", "published"),
    [
        (
            {"mkdocs.yml": "site_dir: out\nexclude_docs: |\n  tmp/\n  README.md\n  !tmp/kept.md"},
            "docs/x/tmp/a.md out/a.html public/a.html",
            "docs/a.md docs/README.md docs/tmp/kept.md docs/build/a.md tmp/a.md",
        ),
        ({"mkdocs.yml": "docs_dir: site\nsite_dir: out"}, "out/a.html", "site/a.md site/b.html"),
        (
            {"_config.yml": "exclude: [tmp/, '*.txt', CONTRIBUTING.md, api]", "api/mkdocs.yml": ""},
            "tmp/a.md x/a.txt _site/a.md",
            "x/tmp/a.md CONTRIBUTING.md build/a.md api/docs/a.md",
        ),
        (
            {"source/conf.py": "exclude_patterns = ['tmp', '**.inc.rst', '*.md', f()]", "source/a.rst": ""},
            "source/tmp/a.rst source/x/a.inc.rst source/a.md source/_build/a.txt build/html/a.html",
            "source/a.rst source/x/a.md source/x/tmp/a.rst",
        ),
        (
            {"hugo.toml": "", "themes/t/demo/hugo.toml": ""},
            "archetypes/a.md themes/t/demo/content/a.md public/a.html",
            "content/themes/a.md content/public/a.md",
        ),
        ({}, "", "public/a.html build/a.md themes/a.md"),
    ],
)
def test_what_a_site_never_publishes_is_a_draft(site, files, unpublished, published):
    found = site(f"{unpublished} {published}", files)
    marked = {name: own.metadata for name, own in found.items() if own.metadata.standing}
    assert marked == dict.fromkeys(unpublished.split(), UNPUBLISHED)


@pytest.mark.parametrize("top", ["_site", "tmp"])
def test_an_unpublished_folder_counts_if_it_is_the_one_compiled(site, tmp_path, monkeypatch, top):
    monkeypatch.chdir(tmp_path)
    (found,) = site(f"{top}/a.html", {"_config.yml": "exclude: [tmp]"}, top=top).values()
    assert found.metadata == Metadata()


@pytest.mark.parametrize(
    "files",
    [
        {"hugo.toml": "[params]\nSeats = 5\ndesks = 2\n[languages.en.params]\nseats = 9\ndesks = 2"},
        {"config/_default/params.toml": "Seats = 5\ndesks = 2", "config/_default/params.en.toml": "seats = 9"},
    ],
)
def test_a_parameter_that_a_language_changes_has_no_value(site, files):
    (found,) = site("content/a.md", files).values()
    assert [found.variables.get(name) for name in ("seats", "Seats", ".Site.Params.Seats")] == [None, None, None]
    assert found.variables["desks"] == "2"


def test_proposals_are_informal_only_where_a_collection_begins(site):
    found = site("proposals/a.md docs/RFCs/b.md sales/proposals/c.md suggestions/_archive/d.md")
    assert [own.metadata.standing for own in found.values()] == ["informal", "informal", None, "archived"]
    assert found["proposals/a.md"].metadata.reason == "the folder `proposals`"
