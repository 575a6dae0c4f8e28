"""What the pages show of sources, runbooks, changes and counts."""

from helpers import ROOT, SUPPLIERS

RUNBOOK = """# Disk full

## Mitigation

1. Drain the node with `kubectl drain`.

   ```sh
   kubectl drain <node> --force
   ```

2. Delete the old logs.
   - Keep *today's*.

## Impact

Writes fail. {}
"""


def test_a_runbook_reads_in_order_with_its_lists_and_code_in_the_wiki(project, tmp_path):
    project.compile("procedural", a=RUNBOOK.format("More. " * 300 + "The end."))
    project.kb.reject(project.fact("instruction: Delete").id)
    project.kb.correct(project.kb.statements()[0].id, "Cordon the node first.")
    project.kb.render(tmp_path / "wiki", format="html")
    page = next((tmp_path / "wiki").glob("disk-full-*.html")).read_text()
    parts = [
        "<h2>Mitigation",
        "<ol>",
        "Cordon the node first. <strong>(corrected by a reviewer)",
        "<pre><code>kubectl drain &lt;node&gt; --force",
    ]
    parts += ["old logs. <strong>(deprecated)", "<ul>", "<h2>Impact", "The end."]
    assert sorted(parts, key=page.index) == parts


def test_a_line_opens_on_its_own_page_of_a_long_file(project):
    project.compile(a="# Notes\n\n" + "".join(f"Note {number} is filed here.\n\n" for number in range(1500)))
    found = project.kb.source_page("docs/a.md", line=2 * 1400 + 3)
    assert found.text.page == 2
    assert [one.text for one in found.text.items if one.start == found.marked[0]] == ["Note 1400 is filed here."]


def test_each_compile_has_its_own_changes(project):
    for text in ("Badges last 30 days.", "Badges last 30 days.", "Badges last 60 days.", ""):
        project.compile(a=text)
    listed = project.kb.list_compiles().items
    assert [(one.number, one.added, one.removed) for one in listed] == [(4, 0, 1), (3, 1, 1), (1, 1, 0)]
    assert [one.change for one in project.kb.diff(2, until=3).statements_edited] == ["30 → 60 days"]


def test_a_conflict_that_rests_on_an_alias_says_so(project):
    project.compile(SUPPLIERS + "aliases: {Acme: [Ajax]}", a="Acme was founded in 1995.", b="Ajax was founded in 1997.")
    assert [one.aliases for one in project.kb.explain_conflict()] == [["Acme", "Ajax"]]
    project.compile(b="Acme was founded in 1997.")
    assert [one.aliases for one in project.kb.explain_conflict()] == [[]]


def test_search_names_the_document_and_the_line_and_skips_headings_and_front_matter(project):
    project.compile(
        a="---\ntags: badges\n---\n# Office\n\n## Badges\n\n### Losing one\n\nBe calm.\n\nLost badges cost $5.",
        b="Acme was founded in 1995.",
    )
    assert [(one.path, one.text[-20:]) for one in project.kb.search("badges").passages] == [
        ("docs/a.md", "Lost badges cost $5.")
    ]
    assert list(project.kb.search("acme").documents.values()) == [["docs/b.md"]]


def test_healths_counts_are_those_of_sparql(project):
    project.compile(
        SUPPLIERS,
        a="Acme was founded in 1995. Acme is not based in Oslo. I think tea is nice.",
        b="Acme was founded in 1997.",
        c="Dyno is based in Bergen. Dyno is not based in Rome.",
    )
    project.compile(c="Dyno is audited by Nordic Rail.")
    project.kb.add_fact("Dyno", "founded", "1950")
    health = project.kb.health()

    def counts(pattern):
        return {
            key: int(count)
            for key, count in project.rows(f"SELECT ?k (COUNT(DISTINCT ?x) AS ?n) {{ {pattern} }} GROUP BY ?k")
        }

    def nonzero(counted):
        return {key: count for key, count in counted.items() if count}

    assert nonzero(health.attribution) == counts("?x a pgc:Evidence ; pgc:attribution ?k")
    assert nonzero(health.status.statements) == counts("?x a pgc:Statement ; pgc:epistemicStatus ?k")
    example = (ROOT / "riverbank/web/queries/2_facts_by_status.rq").read_text()
    assert nonzero(health.facts) == {status: int(count) for status, count in project.rows(example)}
    assert health.status.absences == sum(counts("?x pgc:absenceKind ?k").values())
    assert health.to_review == project.kb.list_review().total
