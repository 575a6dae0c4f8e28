"""The pages that people read, in Chromium. The tests share a store, a server and a browser, and change nothing."""

import shutil
from contextlib import chdir
from io import BytesIO
from pathlib import Path
from urllib.parse import urlencode

import pdfplumber
import pytest
from playwright.sync_api import sync_playwright
from serving import served

import riverbank
from helpers import Project

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")

RUNBOOK = f"""---
owner: Infrastructure Reliability
---
# Queue stuck

## Meaning

See [the dashboard](https://grafana.example/d?a=1&amp;copy;=2), or look!https://wiki.example/Queue_(broker).
Never [click this](javascript:alert(1)) or ftp://files.example/dump.

| Environment | Dashboard | Explanation |
|---|---|---|
| preproduction | [board](http://board.example/) `a \\| b` | {"It acknowledges nothing while it recovers. " * 9} |

## Mitigation

1. Drain the broker. {"Its consumers reconnect automatically afterwards. " * 9}
   1. Check the broker at https://status.example/{"x" * 300}
2. Restart the broker.
"""
TOPICS = "catering hiring legal marketing research security training travel".split()
# The words of a table that are on two lines, though no column is too narrow for them to be.
BROKEN_WORDS = """() => [...document.querySelectorAll("th, td")].flatMap(cell => {
    const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), broken = [];
    while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/\\b\\w{2,30}\\b/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, word.index), range.setEnd(texts.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) broken.push(word[0]);
    }
    return broken;
})"""


@pytest.fixture(scope="module")
def store(server, tmp_path_factory):
    url = server.create()
    with chdir(tmp_path_factory.mktemp("reading")), riverbank.connect(url) as kb:
        runbooks, decisions, policies = (Project(kb, Path(name)) for name in ("runbooks", "decisions", "policies"))
        runbooks.compile("procedural", queue_stuck=RUNBOOK)
        decisions.write("0001-files.md", "# 1. Use files\n\n## Status\n\nSuperseded by [ADR 2](0002-queues.md)\n")
        decisions.write("0002-queues.md", "# 2. Use queues\n\n## Status\n\nAccepted\n")
        decisions.compile("decisions")
        policies.compile(
            security="# Laptops\n\nLaptops must be locked after 5 minutes.",
            faq="# Laptops\n\nLaptops must be locked after 15 minutes.",
            travel="# Travel\n\nTrains are booked by the office.",
            parking="# Parking\n\nBicycles go in the cellar.",
        )
        kb.accept(kb.statements("policies/security.md")[0].id, by="Ada")
        policies.compile(faq="# Laptops\n\nLaptops must be locked after 5 minutes.", parking=None)
        policies.compile(travel=None, trips="# Travel\n\nTrains are booked by the office.")
        rule = "# {0}\n\nThe {0} budget must be approved within {1} days."
        rules = {f"{topic}{days}": rule.format(topic, days) for topic in TOPICS for days in (3, 9)}
        Project(kb, Path("rules")).compile(**rules)
        yield kb, url
    server.drop(url)


@pytest.fixture(scope="module")
def page(store):
    with served(store[1]) as client, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser.new_page(base_url=str(client.base_url), viewport={"width": 1280, "height": 800})
        browser.close()


def rows(page):
    return [" ".join(text.split()) for text in page.locator("tr").all_inner_texts()]


def test_a_runbook_links_to_its_source_its_steps_evidence_and_its_web_addresses(page):
    page.goto("/entity?iri=Queue+stuck")
    links = page.locator(".document a:not([href^='/fact/'])").evaluate_all("links => links.map(link => link.href)")
    assert links == [
        "https://grafana.example/d?a=1&copy;=2",
        "https://wiki.example/Queue_%28broker%29",
        "http://board.example/",
        f"https://status.example/{'x' * 300}",
    ]
    assert page.locator(".document img").count() == 0
    assert page.locator(".document td code").inner_text() == "a | b"
    assert page.locator(".document").get_by_role("link", name="evidence").count() == 3
    page.locator(".document li", has_text="Restart").get_by_role("link").click()
    assert "Restart the broker." in page.locator("blockquote").inner_text()
    page.go_back()
    page.get_by_role("link", name="runbooks/queue_stuck.md", exact=True).click()
    assert page.locator("h1").inner_text() == "runbooks/queue_stuck.md"


def test_search_names_a_decisions_own_file(page):
    page.goto("/search?q=queues")
    assert page.locator(".list li", has_text="Use queues").locator(".place").inner_text() == "decisions/0002-queues.md"


def test_steps_are_found_as_passages_and_reached_from_their_runbook_in_the_wiki(page, store):
    page.goto("/search?q=restart+broker")
    assert page.locator(".list a").count() == 0
    assert "Restart the broker." in page.locator("article").first.inner_text()

    store[0].render("wiki", format="html")
    page.goto(Path("wiki/index.html").resolve().as_uri())
    assert page.locator("li a").all_inner_texts() == [
        "1. Use files",
        "2. Use queues",
        "Infrastructure Reliability",
        "Queue stuck",
    ]
    page.get_by_role("link", name="Queue stuck").click()
    assert "From runbooks/queue_stuck.md" in page.locator("p").first.inner_text()
    page.locator("ol > li", has_text="Restart").get_by_role("link").click()
    assert page.locator("h1").inner_text() == "Restart the broker"


def test_changes_show_a_mended_page_a_removed_rows_file_and_a_move(page):
    page.goto("/changes")
    _, moved, mended, *_ = page.locator(".list li").all_inner_texts()
    assert "1 file moved" in moved and "1 page mended" in mended
    page.goto("/changes/5")
    assert rows(page) == ["moved policies/travel.md → policies/trips.md"]
    page.goto("/changes/4")
    mended, removed = rows(page)
    assert mended.startswith("mended Laptops must be locked after 5 minutes. 15 → 5")
    assert mended.endswith("policies/faq.md:3")
    assert removed.startswith("removed Bicycles") and removed.endswith("policies/parking.md:3")


def test_tables_keep_words_whole_on_a_desktop_and_fit_a_phone(page):
    step = urlencode({"iri": "Restart the broker"})
    for path in ("/entity?iri=Queue+stuck", f"/entity?{step}", "/facts", "/sources", "/absences", "/changes/1"):
        page.goto(path)
        for width in (390, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert rows(page) and page.evaluate(BROKEN_WORDS) == [], path


def test_a_downloaded_report_fetches_nothing_fits_a_phone_and_prints_each_card_on_one_sheet(page):
    page.goto("/")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download a report").click()
    download.value.save_as(file := Path("report.html").resolve())
    report, happened = page.context.browser.new_page(viewport={"width": 390, "height": 800}), []
    report.on("request", lambda request: happened.append(request.url))
    report.on("console", lambda said: happened.append(said.text))
    report.goto(file.as_uri())
    assert happened == [file.as_uri()]
    assert report.evaluate("document.documentElement.scrollWidth") == 390
    for paper in ("A4", "Letter"):
        with pdfplumber.open(BytesIO(report.pdf(format=paper))) as printed:
            sheets = [sheet.extract_text() for sheet in printed.pages]
        assert len(sheets) > 1 and sum(sheet.count("Conflict ") for sheet in sheets) == len(TOPICS)
        assert all(sheet.count("9.md:3") == sheet.count("Conflict ") for sheet in sheets)
