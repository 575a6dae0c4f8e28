"""Markdown's dialects and the other text formats are read as their readers see them."""

import pytest

import documents
import riverbank
from riverbank import SourceError
from riverbank.model.status import BELIEVED
from riverbank.sources.parse import parse

ABSENT = "name: p\nextends: general\nabsence_rules: [{predicate: gen:auditor}]\n"


def said(project, *statuses):
    return {one.text: one for one in project.kb.statements(status=statuses or BELIEVED)}


@pytest.mark.parametrize("name", documents.DIALECTS)
def test_markup_is_read_comments_are_not_and_branches_are_conditional(project, name):
    text = documents.DIALECTS[name]
    project.write(name, text)
    assert project.compile().warnings == []
    believed = said(project)
    assert set(believed) - {"Gold | 12"} == set(documents.BELIEVED)
    assert set(said(project, "speculative")) == {"Premium support is included."}
    assert "Ledger — dependency: Redis" in project.texts()
    (piece,) = believed["Keys must be rotated."].evidence
    assert "Keys must be" in text.split("\n")[piece.line - 1]
    assert "Draft" not in project.kb.rag_context("Draft one, draft two, Ledger").text


@pytest.mark.parametrize(
    ("name", "text", "named"),
    [
        ("a.md", '--8<-- "secret.txt"', "secret.txt"),
        ("a.md", "{% include secret.txt %}", "secret.txt"),
        ("a.md", "![[secret.txt]]", "secret.txt"),
        ("a.md", "{{< pricing-table >}}", "pricing-table"),
        ("a.mdx", "{plans.map(one => <Plan />)}", "JavaScript"),
        ("a.rst", ".. include:: secret.txt", "secret.txt"),
        ("a.rst", ".. csv-table::\n   :file: secret.txt", "secret.txt"),
        ("a.rst", ".. made-up:: x\n\n   Globex was founded in 1900.", "made-up"),
        ("a.adoc", "include::secret.txt[]", "secret.txt"),
        ("a.xml", '<ac:structured-macro ac:name="include"/>', "include"),
    ],
)
def test_what_is_not_read_is_reported_and_prevents_an_absence(project, name, text, named):
    project.write("secret.txt", "Globex was founded in 1900.")
    project.write(".gitignore", "secret.txt")
    project.write("b.md", "# Hooli\n\nHooli was founded in 1970.\n")
    project.write(name, f"Acme was founded in 1995.\n\n{text}\n")
    (warning,) = project.compile(ABSENT).warnings
    assert named in warning and f"{name}:{1 if name == 'a.xml' else 3}:" in warning
    assert project.texts() == {"Acme — founding date: 1995", "Hooli — founding date: 1970"}
    assert {subject for subject, *_ in project.absent()} == {"Hooli"}


def test_tabs_that_differ_are_no_conflict_and_keep_their_titles(project):
    project.compile(
        "procedural",
        a='# Restart\n\n## Mitigation\n\n=== "Linux"\n\n    Severity: high\n\n=== "Windows"\n\n    Severity: low\n',
    )
    assert project.statuses("severity") == {"high": "speculative", "low": "speculative"}
    assert project.fact("mitigation").object_label == "Linux:\n  Severity: high\nWindows:\n  Severity: low"
    assert project.kb.explain_conflict() == []


def test_a_variable_is_no_name_and_an_inline_branch_makes_its_sentence_conditional(project):
    project.compile(
        "policy", a="{{ firm }} must notify customers.\n\nLogs are kept for {% if eu %}30{% else %}90{% endif %} days."
    )
    assert project.texts() == set()
    assert list(said(project)) == ["`{{ firm }}` must notify customers."]


def test_an_email_is_read_without_quotes_or_signature_and_keeps_its_lines(project):
    project.write("a.eml", documents.MAIL.replace("\n", "\r\n"))
    project.compile()
    assert project.texts() - {"Plzeň — type: Place"} == {"Ledger — headquarters: Plzeň", "Ledger — dependency: Redis"}
    assert [project.fact(one).evidence[0].line for one in ("headquarters", "dependency")] == [7, 13]


def test_a_confluence_page_keeps_its_commands_whole_and_other_xml_is_skipped(project):
    code = '<ac:parameter ac:name="language">bash</ac:parameter><ac:plain-text-body><![CDATA[dump > a && warm]]>'
    macro = f'<ac:structured-macro ac:name="code">{code}</ac:plain-text-body></ac:structured-macro>'
    project.write("flush.xml", f"<h1>Flush</h1><h2>Rollback</h2>{macro}")
    project.write("pom.xml", "<project><name>Acme</name></project>")
    report = project.compile("procedural")
    assert project.statuses("command").keys() == project.statuses("rollback").keys() == {"dump > a && warm"}
    assert report.sources == 1
    with pytest.raises(SourceError, match="Confluence"):
        project.kb.compile(project.folder / "pom.xml")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.md", "{% if a %}" * 200, "levels of nested"),
        ("a.mdx", "<Box>\n" * 200 + "</Box>", "levels of nested"),
        ("a.adoc", "".join("=" * size + "\n" for size in range(4, 200)), "levels of nested"),
        ("a.adoc", '[cols="5000*"]\n|===\n|a\n|===', "columns"),
        ("a.rst", "".join(f"{' ' * depth}a\n\n" for depth in range(300)), "nested"),
        ("a.rst", "*a " * 100_000, "no blank line"),
    ],
    ids=lambda one: one[:10],
)
def test_what_is_past_a_limit_is_refused(name, text, cause):
    with pytest.raises(SourceError, match=cause):
        parse(name, text)


CZECH = "Dvořák Steel is headquartered in Plzeň."
RIGHT = "Dvořák Steel — headquarters: Plzeň"


def test_a_code_page_gives_a_warning_until_it_is_named(project):
    project.write("a.txt", CZECH.encode("cp1250"))
    project.write("b.md", "Müller was founded in 1900.")
    for _ in range(2):
        (warning,) = project.compile().warnings
        assert "a.txt" in warning and "--encoding" in warning
    assert project.kb.compile(project.folder, encoding="cp1250").warnings == []
    assert {RIGHT, "Müller — founding date: 1900"} <= project.texts()
    assert project.compile("name: general\nextends: general\nencoding: windows-1250\n").warnings == []
    assert RIGHT in project.texts()


def test_a_page_is_read_in_the_encoding_that_it_declares(project):
    project.write("a.html", f'<meta charset="windows-1250"><p>{CZECH}'.encode("cp1250"))
    assert project.kb.compile(project.folder, encoding="koi8-r").warnings == []
    assert RIGHT in project.texts()


def test_an_encoding_that_is_unknown_or_does_not_fit_is_an_error(project):
    project.write("a.txt", "Acme was founded in 1995.".encode("utf-16-le"))
    assert "--encoding" in project.compile().failures[0].reason
    assert project.kb.compile(project.folder, encoding="utf-16-le").failures == []
    with pytest.raises(riverbank.UsageError, match="rot13"):
        project.kb.compile(project.folder, encoding="rot13")
    with pytest.raises(riverbank.ProfileError, match="klingon"):
        project.compile("name: p\nencoding: klingon\n")


@pytest.mark.parametrize(
    "page",
    [
        "{{#if a}}\n@\n{{/if}}",
        "<% if a %>\n@\n<% end %>\n\n<%# Draft. %>",
        "<If condition={a}>\n@\n</If>",
        '<p v-if="a">@</p>',
        "- ☐ @",
        "<details><summary>Before (no longer valid)</summary>\n\n@\n\n</details>",
    ],
)
def test_text_that_may_not_hold_is_speculative(project, page):
    assert project.compile(a=page.replace("@", "Acme depends on Redis.")).warnings == []
    assert not said(project) and len(said(project, "speculative")) == 1 and not project.texts(*BELIEVED)


@pytest.mark.parametrize(
    ("name", "text", "statements"),
    [
        ("a.adoc", "The cap is 10^6^ rows.", {"The cap is 10^6 rows."}),
        (
            "a.csv",
            "Item,Cost\nPen,2\n\nPrices are reviewed each year.\n",
            {"Pen | 2", "Prices are reviewed each year."},
        ),
        (
            "a.eml",
            "From: a@b.example\n\nThanks,\nOps\n\nAlso, the freeze starts on Monday.\n",
            {"Also, the freeze starts on Monday."},
        ),
        (
            "a.eml",
            "From: a@b.example\n\nIt moved.\n\nFra: c@b.example\nSendt: 3. mars\nTil: A\n\nIt stays.",
            {"It moved."},
        ),
    ],
)
def test_no_words_are_lost_and_none_are_added(project, name, text, statements):
    project.write(name, text)
    project.compile()
    assert {one for one in said(project) if not one.startswith("sender")} == statements
