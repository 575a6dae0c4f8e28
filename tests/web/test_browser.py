import shutil
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright
from serving import HOSTILE, served

from helpers import PARTS, PREFIXES, SUPPLIERS

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
expect.set_options(timeout=30_000)


@pytest.fixture
def page(url):
    """A page that may raise no error, open no dialog, and ask nothing of another host."""
    with served(url) as client, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        opened, faults, home = browser.new_page(base_url=str(client.base_url)), [], str(client.base_url)
        opened.on("pageerror", lambda error: faults.append(error))
        opened.on("dialog", lambda dialog: faults.append(dialog))
        opened.on("console", lambda said: faults.append(said.text) if said.type == "error" else None)
        opened.on("request", lambda request: None if request.url.startswith(home) else faults.append(request.url))
        yield opened
        browser.close()
    assert faults == []


def test_a_reviewer_works_through_the_queue_from_the_keyboard_and_undoes(project, page):
    rumours = " ".join(f"Firm{number} might be based in Oslo." for number in range(20))
    project.compile(SUPPLIERS, a="Acme was founded in 1995.", b="Acme was founded in 1997.", c=rumours)
    first, second, third = project.kb.review_queue(limit=3)
    current, toast = page.locator(".item.current"), page.locator("#toast")
    page.goto("/review")
    expect(page.locator(".item")).to_have_count(20)
    page.fill("#reviewer", "Åsa")
    page.keyboard.press("Enter")
    page.keyboard.press("j")
    expect(current.locator("h2")).to_have_text(second.text)

    page.keyboard.press("n")
    page.keyboard.type("a register, read")
    page.keyboard.press("Enter")
    assert project.kb.explain(second.id).verdicts == []
    page.keyboard.press("a")
    expect(toast).to_contain_text("rejected 1 against it")
    expect(current.locator("h2")).to_have_text(third.text)
    assert [(one.by, one.note) for one in project.kb.explain(second.id).verdicts] == [("Åsa", "a register, read")]
    assert project.kb.explain(first.id).status == "deprecated"

    page.keyboard.press("u")
    expect(page.locator(".item.done")).to_have_count(0)
    assert set(project.statuses("founded").values()) == {"disputed"}

    for done in range(1, 20):
        page.keyboard.press("r")
        expect(page.locator(".item.done")).to_have_count(done)
    page.keyboard.press("r")
    expect(page.locator("h1")).to_have_text("2 to review")
    expect(page.locator("#reviewer")).to_have_value("Åsa")
    page.keyboard.press("u")
    expect(toast).to_contain_text("Undid")
    assert len(project.kb.facts(status="deprecated")) == 19


def test_links_lead_from_a_search_to_a_facts_words_and_a_conflict_is_settled(project, page):
    project.compile(
        SUPPLIERS, a="Hello 🙂. Acme was founded in 1995. Acme is based in Oslo.", b="Acme was founded in 1997."
    )
    page.goto("/")
    page.keyboard.press("/")
    page.keyboard.type("acm\n")
    page.get_by_role("link", name="Acme", exact=True).click()
    expect(page.locator(".picture")).to_contain_text("Oslo")
    expect(page.locator("main")).to_contain_text("No auditor is named.")
    page.locator("tr", has_text="1995").locator(".place").click()
    expect(page.locator("#here")).to_have_text("Acme was founded in 1995.")
    page.locator("#here").click()
    page.locator(".side", has_text="1995").get_by_role("button", name="Accept").click()
    expect(page.locator("main")).to_contain_text("conflict resolved")

    page.goto("/query")
    for example in page.locator(".chips a").all_inner_texts():
        page.get_by_role("link", name=example).click()
        page.locator("textarea").press("Control+Enter")
        expect(page.locator("h2")).to_contain_text("row")
    page.goto("/context")
    page.keyboard.type("When was Acme founded?\n")
    expect(page.locator("pre")).to_contain_text("Epistemic state: KNOWN")


def test_markup_in_a_document_a_label_or_a_note_stays_text_on_every_page(project, page):
    project.write("axioms.ttl", PREFIXES + "ex:partOf a owl:TransitiveProperty .")
    name = f'"{HOSTILE.replace("/", "")}.md'
    project.write(name, f"Acme is owned by Umbra. Acme is part of Umbra, `{HOSTILE}`.\n\nUmbra is part of Zenith.")
    more = f"aliases: {{'{HOSTILE}': [Acme]}}\n"
    more += f"absence_rules: [{{predicate: ex:born, subject_class: ex:Company, summary: '{HOSTILE}'}}]"
    profile = PARTS.replace("{iri: ex:owner,", f"{{iri: ex:owner, label: '{HOSTILE}',") + more
    project.compile(profile, b="Acme is owned by Zenith. Acme was founded in 1995.")
    kb, owned = project.kb, project.kb.facts(status="disputed")[0]
    kb.argue(owned.id, HOSTILE, by=HOSTILE)
    kb.accept(project.fact("1995").id, by=HOSTILE, note=HOSTILE)
    for path, parameters in {
        "/search": {"q": f'">{HOSTILE}'},
        "/entity": {"iri": owned.subject},
        "/source": {"path": f"docs/{name}"},
        "/query": {"query": f"</textarea>{HOSTILE}"},
        "/context": {"question": f'Who owns Acme? ">{HOSTILE}'},
        **{f"/fact/{fact.id}": {} for fact in (owned, project.fact("1995"), *kb.facts(status="inferred"))},
        **{path: {} for path in ("/facts", "/sources", "/absences", "/conflicts", "/review")},
    }.items():
        page.goto(f"{path}?{urlencode(parameters)}")
        assert page.locator("body img:not(.brand img), body script").count() == 0, path
        assert "<img src=x" in page.locator("main").text_content(), path


def test_a_conflict_between_statements_is_marked_and_can_be_settled_from_the_queue(project, page):
    text = "# Rules for `{}`\n\nAudit logs are kept for {} days."
    project.compile(a=text.format(HOSTILE, 30), b=text.format(HOSTILE, 90))
    page.goto("/conflicts")
    assert sorted(page.locator("mark").all_inner_texts()) == ["30 days", "90 days"]
    expect(page.locator("main")).to_contain_text(HOSTILE)
    page.goto("/review")
    page.fill("#reviewer", "Ada")
    page.keyboard.press("Enter")
    page.keyboard.press("a")
    expect(page.locator("#toast")).to_contain_text("rejected 1 against it")
    assert project.kb.explain_conflict() == []
