"""The report tells each owner what to mend, never reassures falsely, and is safe to send."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from lxml import html

import riverbank
from helpers import SUPPLIERS
from riverbank.read.pages.report.chart import chart
from riverbank.read.pages.report.timeline import Point

AGED = "name: rules\nsources: [{match: '*', stale_after: 90d}]\n"


def page(owner, days, topic="Expenses", more=""):
    return f"---\nowner: {owner}\n{more}---\n# {topic}\n\n{topic} must be submitted within {days} days.\n"


def report(kb, **options):
    kb.report("report.html", **options)
    return html.parse("report.html").getroot()


def texts(root, path):
    return [" ".join(" ".join(element.itertext()).split()) for element in root.xpath(path)]


def history(kb, **options):
    """The open conflicts and fixes at each change, without the present."""
    *changes, now = (tuple(map(int, row.split()[-2:])) for row in texts(report(kb, **options), "//figure//tbody/tr"))
    assert changes[-1] == now
    return changes


def accept(kb, path):
    kb.accept(claim := kb.statements(path)[0].id, by="Ada", note="As agreed.")
    return claim


def test_each_owner_gets_their_conflicts_fixes_stale_pages_and_gaps(project, kb, cli):
    project.compile(
        AGED,
        a=page("Finance, People", 30, more="date: 2020-01-01\n"),
        b=page("IT", 14, more=f"date: {datetime.now(UTC):%Y-%m-%d}\n"),
        c=page("Finance", 5, "Timesheets"),
        d=page("IT", 7, "Timesheets"),
    )
    accept(kb, "docs/c.md")
    kb.coverage(["Who feeds the llama?"] * 3)
    root = report(kb)
    assert texts(root, "//dl[@class='tiles']//dd") == ["1", "1", "1", "1"]
    assert texts(root, "//main/table/tbody/tr") == [
        "IT 1 1 0 0",
        "Finance 1 0 1 0",
        "People 1 0 1 0",
        "No owner 0 0 0 1",
    ]
    assert sorted(texts(root, "//article//mark")) == ["within 14 days", "within 30 days"]
    assert texts(root, "//div[p/span='looks newer']//mark") == ["within 14 days"]
    assert texts(root, "//section[h2='People']/p/a[@href='#conflict-1']") == ["Conflict 1"]
    assert (texts(root, "//del"), texts(root, "//ins")) == (["7"], ["5"])
    assert texts(root, "//main/ul[@class='gaps']/li") == ["Who feeds the llama? Asked 3 times; no answer was found."]

    summary = cli("report", "people.html", "--owner", "people", "--json").json()
    assert [summary[kind] for kind in ("conflicts", "fixes", "stale", "gaps")] == [1, 0, 1, 0]
    assert "docs/b.md:7" in (own := Path("people.html").read_text()) and "Timesheets" not in own
    assert "Other owners, or none, have 1 more." in own
    assert "Did you mean `Finance`?" in cli("report", "typo.html", "--owner", "Finanse", status=2).stderr


def test_the_history_follows_verdicts_undoing_moves_and_mending(project, kb):
    project.compile(a=page("Finance", 30), b=page("IT", 14), c=page("People", 14), other=page("Legal", 1, "Contracts"))
    kb.undo(accept(kb, "docs/a.md"))
    accept(kb, "docs/a.md")
    project.compile(b=None, moved=page("IT", 14))
    project.compile(moved=page("IT", 30))
    assert history(kb) == [(1, 0), (0, 2), (1, 0), (0, 2), (0, 1)]
    assert history(kb, owner="IT") == [(1, 0), (0, 1), (1, 0), (0, 1), (0, 0)]
    assert history(kb, owner="Legal") == [(0, 0)]


def test_a_fix_counts_once_whether_a_fact_or_its_sentence_was_overruled(project, kb):
    project.compile(SUPPLIERS, a="Acme was founded in 1995.", b="Acme was founded in 1997.")
    kb.accept(project.fact("1995").id)
    project.compile(b="Acme was founded in 1995.")
    assert history(kb) == [(1, 0), (0, 1), (0, 0)]


def test_a_readers_report_and_history_have_only_what_they_may_read(project, kb, cli):
    rules = "name: rules\nsources: [{match: 'hr/*', readers: [hr]}]\n"
    project.compile(rules, a=page("IT", 30), b=page("IT", 5, "Timesheets"), c=page("IT", 7, "Timesheets"))
    project.compile(
        **{"hr/zorvaq": page("Zorvaq", 14) + "\nManagers get a parking space. Their lunch is paid for by the firm."}
    )
    project.compile(c=None)
    assert history(kb.as_reader()) == [(1, 0), (0, 0)]
    assert not re.search("zorvaq|restricted", Path("report.html").read_text(), re.IGNORECASE)
    assert history(kb.as_reader("hr")) == history(kb) == [(1, 0), (2, 0), (1, 0)]
    assert "includes restricted pages" in texts(report(kb), "//p[@class='caution']")[0]
    assert "includes restricted pages" in cli("report", "report.html").stderr
    # The hidden statement's past stays hidden once an open page says the same.
    project.compile(**{"hr/zorvaq": None})
    project.compile(d=page("IT", 14) + "\nDesks are free for all staff. Bicycles go in the cellar.")
    assert history(kb.as_reader()) == [(1, 0), (0, 0), (1, 0)]


def test_what_was_not_checked_is_not_reported_as_nothing(project, kb):
    assert "No statements were compared." in texts(report(kb), "//li/b")
    project.compile(a=page("IT", 30), b="Desks are free.")
    root = report(kb)
    assert texts(root, "//dl[@class='tiles']//dd") == ["0", "0", "not checked", "not checked"]
    assert "misses most contradictions" in texts(root, "//li")[0]
    project.compile(b=page("People", 14))
    assert texts(report(kb), "//main/table/tbody/tr") == ["IT 1 0 – –", "People 1 0 – –"]
    kb.compile("docs", judge="llm", defer=True)
    root = report(kb)
    assert "not finished" in texts(root, "//li")[0] and "the llm judge has 2 of 2" in root.text_content()


def test_text_stays_text_secrets_are_masked_and_a_refusing_boundary_is_named(project, kb):
    hostile = "</style><script>alert(1)</script>\u202e"
    project.compile(
        "name: rules\nboundaries: [{id: private, source: 'a.md', refuse: true}]\n",
        a=page(f"'{hostile}'", 30, "Claims with password=Xk29fjq81Lz", "url: javascript:alert(1)\n"),
        b=page("IT", 14, "Claims with password=Xk29fjq81Lz", "url: https://wiki.example/b\n"),
    )
    root, written = report(kb), Path("report.html").read_text()
    assert "[masked]" in written and "Xk29" not in written and "\u202e" not in written
    assert not root.xpath("//script") and hostile[:-1] in root.text_content()
    assert {link for link in root.xpath("//@href") if link[0] != "#"} == {"https://wiki.example/b"}
    assert texts(root, "//p[@class='caution']")[0].endswith("withholds from answers: private.")


def test_a_long_list_says_how_many_it_leaves_out(project, kb, monkeypatch):
    monkeypatch.setattr("riverbank.read.pages.report.page._MOST_ITEMS", 10)
    project.compile(AGED, **{f"2020-01-{day}-page": "Desks are free." for day in range(10, 23)})
    root = report(kb)
    assert len(root.xpath("//section//tbody/tr")) == 10
    assert texts(root, "//p[@class='more']") == ["And 3 more, not shown here."]


def test_only_a_report_is_replaced(kb):
    Path("mine.html").write_text("Mine.")
    with pytest.raises(riverbank.UsageError, match="is there already, and is not a report"):
        kb.report("mine.html")
    assert Path("mine.html").read_text() == "Mine."
    with pytest.raises(riverbank.UsageError, match="can't be written"):
        kb.report("missing/report.html")


def test_a_long_history_has_a_short_table_and_its_peak_in_words():
    start = datetime(2026, 1, 1, tzinfo=UTC)
    figure = chart([Point(start + timedelta(days=day), 300 - abs(day - 300), 2) for day in range(500)])
    rows = [[cell.text for cell in row] for row in figure.iterfind(".//tbody/tr")]
    assert len(rows) < 30 and (rows[0][1], rows[-1][1]) == ("0", "101")
    assert figure.findtext("figcaption").endswith("now. Conflicts peaked at 300 on 28 Oct 2026.")
