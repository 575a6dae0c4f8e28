import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from serving import HOSTILE

from helpers import SUPPLIERS

LONG = "After a long and eventful spell in the north of the country, with many ups and downs, Acme is based in Oslo."


def pages(folder="wiki"):
    return {re.sub(r"-\w{10}\.\w+$", "", path.name): path for path in Path(folder).iterdir()}


def test_each_claim_has_its_attribution_its_status_and_a_short_verbatim_quote(project, cli):
    project.compile(SUPPLIERS, a=f"Acme was founded in 1995. {LONG}", b="Acme was founded in 1997.")
    assert cli("render", "wiki", "--json").json() == {"pages": 3, "written": 3, "removed": 0, "left_alone": []}
    text = pages()["acme"].read_text()
    assert "- **Acme — founded: 1995** *(sourced)* · `disputed` · “Acme was founded in 1995.” (docs/a.md:1)" in text
    assert "Level: **SOURCED**" in text and "No auditor is named." in text
    quote = re.search(r"Oslo\*\*.*“(.*)”", text)[1]
    assert quote in LONG and "Oslo" in quote and len(quote.split()) == 14
    for path in pages().values():
        assert all(Path("wiki", link).exists() for link in re.findall(r"\]\((.*?)\)", path.read_text()))


def test_pages_whose_facts_are_gone_are_removed_and_other_files_are_left_alone(project, cli):
    project.compile(SUPPLIERS, a="Acme is based in Oslo.", b="Globex is based in Rome.")
    Path("wiki").mkdir(), Path("wiki/index.md").write_text("Mine."), Path("wiki/notes.md").write_text("Mine.")
    assert "index.md is not as riverbank wrote it" in cli("render", "wiki").stderr
    before = pages()
    before["rome"].write_text(before["rome"].read_text() + "An edit.")
    Path("wiki/saved-0123456789.md").write_text(before["globex"].read_text())
    project.compile(b=None)
    report = project.kb.render("wiki")
    assert (report.written, report.removed, report.left_alone) == (0, 1, ["index.md"])
    assert set(before) - set(pages()) == {"globex"} and "saved" in pages()
    assert Path("wiki/index.md").read_text() == "Mine."
    assert "notes.md" in cli("render", "wiki/notes.md", status=2).stderr


@pytest.mark.parametrize(("stated", "level"), [(4, "SOURCED"), (3, "MIXED"), (2, "MIXED"), (1, "INFERRED")])
def test_a_pages_level_is_by_its_share_of_sourced_claims_and_lint_flags_the_lowest(project, stated, level):
    wholes = ["Bravo", "Carbo", "Delta", "Ember", "Flint"]
    text = " ".join(f"{'Acme' if at < stated else 'Bravo'} is part of {name}." for at, name in enumerate(wholes))
    project.infer("ex:partOf a owl:TransitiveProperty .", a=text)
    page = project.kb.entity_page("Acme")
    assert (len(page.claims), page.level) == (5, level)
    flagged = [one.message for one in project.kb.lint() if one.rule == "inferred-page"]
    assert flagged == ["The page of Acme is INFERRED: 1 of its 5 claims are sourced."] * (level == "INFERRED")


def test_markup_stays_text_in_both_formats(project):
    words = f"{HOSTILE} **a** _b_ [c](javascript:d) ![e](f) `g` &amp; {{{{ h }}}} \\"
    project.compile("procedural", a=f"# `` {words} ``\n\n## Mitigation\n\n```\n{words}\n```")
    project.kb.render("md"), project.kb.render("html", format="html")
    rendered = [MarkdownIt().render(path.read_text()) for path in pages("md").values()]
    for html in (*rendered, *(path.read_text().partition("<body>")[2] for path in pages("html").values())):
        assert not re.search(r'<img|<script|href="java|<strong>a<|<em>b<|<code>g<', html)
        assert "&lt;script&gt;alert(1)&lt;/script&gt; **a** _b_ [c](javascript:d)" in html


def test_lists_and_long_sources_come_a_page_at_a_time_with_nothing_lost(project):
    text = "".join(f"Firm{number} might be based in Oslo. {'Words. ' * 60}\n\n" for number in range(60))
    project.compile(SUPPLIERS, a=text)
    kb = project.kb
    assert {fact.id for page in (1, 2) for fact in kb.list_facts(page).items} == {fact.id for fact in kb.facts()}
    assert [len(kb.list_review(page).items) for page in (1, 3, 4)] == [20, 20, 0]
    assert [len(kb.search("firm", page).entities.items) for page in (1, 2)] == [50, 10]
    parts = [kb.source_page("docs/a.md", page) for page in (1, 2)]
    assert "".join(one.text for part in parts for one in part.text.items) == text
    assert sum(bool(one.facts) for part in parts for one in part.text.items) == 60
    assert kb.source_page("docs/a.md", at=len(text) - 9).facts == parts[1].facts
