"""In Chromium: keys, undo and failures on the cards, and the way from a conflict to a mended page."""

import re
import shutil
import socket
import threading

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright
from serving import HOSTILE

from helpers import SUPPLIERS
from riverbank.web.app import make_app
from riverbank.web.settings import Settings
from scripted_judge import replies_to

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
RULE = "Expense claims must be submitted within {} of the purchase."
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as launched:
        yield launched


@pytest.fixture
def home(kb):
    """The web app in a thread, which starts much sooner than a process."""
    server = uvicorn.Server(uvicorn.Config(make_app(kb, Settings()), log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listening:
        thread = threading.Thread(target=server.run, args=([listening],))
        address = f"http://127.0.0.1:{listening.getsockname()[1]}"
        thread.start()
        yield address
        server.should_exit = True
        thread.join()


def signed_page(browser, home, **options):
    context = browser.new_context(base_url=home, **options)
    context.add_cookies([{"name": "riverbank_reviewer", "value": "Ada", "url": home}])
    return context.new_page()


@pytest.fixture
def page(browser, home):
    opened, errors = signed_page(browser, home), []
    opened.on("pageerror", lambda error: errors.append(error))
    yield opened
    opened.context.close()
    assert errors == []


@pytest.fixture
def queue(project):
    rumours = " ".join(f"Firm{number} might be based in Oslo." for number in range(4))
    project.compile(SUPPLIERS, a="Acme was founded in 1995.", b="Acme was founded in 1997.", c=rumours)
    return project.kb.review_queue()


def policy(owner, value, more=""):
    return f"---\nowner: {owner}\n{more}---\n# Expenses\n\n{RULE.format(value)}\n"


def saved(page):
    expect(page.locator("body:not([data-saving])")).to_be_attached()


def standing(kb, *facts):
    return [[verdict.kind for verdict in kb.explain(fact.id).verdicts if not verdict.undone_at] for fact in facts]


def expect_selected(page, fact):
    assert page.locator(".item.current").get_attribute("data-key") == fact.id


class Gate:
    """While it `is_shut`, each request for an address waits until the test takes it and lets it go on.

    Make it before the page is opened: a request can slip past while Chromium starts or stops intercepting.
    """

    def __init__(self, page, address, *, is_shut=True):
        self._page, self._waiting, self.is_shut = page, [], is_shut
        page.route(address, lambda route: self._waiting.append(route) if self.is_shut else route.continue_())

    def take(self):
        for _ in range(3000):
            if self._waiting:
                return self._waiting.pop(0)
            self._page.wait_for_timeout(10)
        raise AssertionError("No request came.")


def test_keys_act_on_the_selected_card_however_late_the_replies_and_the_pages_come(kb, queue, page):
    verdicts, pages = Gate(page, "**/verdict"), Gate(page, "**/review", is_shut=False)
    page.goto("/review")
    pages.is_shut = True
    page.keyboard.type("jjrua")
    expect_selected(page, queue[3])
    for _ in range(3):
        verdicts.take().continue_()
    late = pages.take()
    outdated = late.fetch()
    expect_selected(page, queue[3])
    page.keyboard.type("rj")
    pages.is_shut = False
    late.fulfill(response=outdated)
    verdicts.take().continue_()
    saved(page)
    expect_selected(page, queue[5])
    assert standing(kb, *queue[2:]) == [["accept"], ["reject"], [], []]
    expect(page.locator(".item.done")).to_have_count(2)

    page.reload()
    page.keyboard.type("ua")  # The undone card is not on this page yet.
    expect(page.locator("#said")).to_contain_text("“a” did nothing")
    verdicts.take().continue_()
    saved(page)
    expect_selected(page, queue[3])
    assert standing(kb, *queue[3:]) == [[], [], []]


def test_ones_own_verdicts_make_none_stale_and_a_colleagues_still_do(kb, project, page):
    project.compile(a=policy("A", "30 days"), b=policy("B", "14 days"), c=policy("C", "7 days"))
    first, second, third = kb.review_queue()
    page.goto("/review")
    expect(page.locator(".item.current")).to_contain_text(f"Accepting rejects: {second.text}")
    kb.reject(first.id, by="Ada"), kb.reject(second.id, by="Ada")  # in another tab, which ends the dispute
    page.keyboard.type("jja")
    saved(page)
    assert standing(kb, third) == [["accept"]]

    kb.undo(third.id, by="Ada"), kb.undo(second.id, by="Ada")
    page.goto("/")
    page.goto("/review")
    page.keyboard.type("r")
    saved(page)
    page.keyboard.type("uja")
    saved(page)
    expect(page.locator(".notice")).to_have_count(0)
    assert sorted(standing(kb, second, third)) == [["accept"], ["reject"]]

    kb.undo(third.id)
    page.reload()
    kb.reject(second.id, by="Bob")
    page.locator(f'[data-key="{third.id}"]').get_by_role("button", name="Accept").click()
    expect(page.locator(".said.notice")).to_contain_text("done by Bob")


def test_each_request_that_fails_is_reported_and_can_be_tried_again(kb, queue, page):
    verdicts = Gate(page, "**/verdict", is_shut=False)
    page.goto("/review")
    page.keyboard.type("jjr")
    saved(page)
    page.context.set_offline(True)
    page.keyboard.type("u")
    expect(page.locator(".failure")).to_contain_text(f"The undo of Reject “{queue[2].text}”")
    page.context.set_offline(False)
    verdicts.is_shut = True
    page.keyboard.type("u")
    unanswered, verdicts.is_shut = verdicts.take(), False
    unanswered.fetch()  # Only the reply is lost.
    unanswered.abort()
    page.get_by_role("button", name="Undo again").press("Enter")
    expect(page.locator(".item.current .said")).to_contain_text("was saved already")
    saved(page)
    assert standing(kb, queue[2]) == [[]]

    page.context.set_offline(True)
    page.keyboard.type("ar")
    expect(page.locator(".failure")).to_contain_text([f"Accept “{queue[2].text}”", f"Reject “{queue[3].text}”"])
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").last.press("Enter")
    saved(page)
    expect(page.locator(".failure")).to_have_count(1)
    assert standing(kb, *queue[2:4]) == [[], ["reject"]]

    verdicts.is_shut = True
    page.keyboard.type("ar")
    verdicts.take().fulfill(status=401)
    for verb, fact in (("Accept", queue[4]), ("Reject", queue[5])):
        expect(page.locator("#said")).to_contain_text(f"{verb} “{fact.text}” was not saved.")


def test_a_history_names_the_other_statement_and_takes_no_undo_for_an_objection(kb, project, page):
    project.compile(a=policy("A", "30 days"), b=policy("B", "14 days"), c="The office opens at nine.")
    left, right, office = kb.statements()
    kb.dismiss(left.id, right.id, by="Bob"), kb.confirm(left.id, office.id, by="Cy")
    page.goto(f"/fact/{left.id}")
    expect(page.locator("li", has_text="Dismissed by Bob")).to_contain_text(right.text)
    expect(page.locator("li", has_text="Confirmed by Cy")).to_contain_text(office.text)
    kb.argue(right.id, "It is old.", by="Bob"), kb.argue(right.id, rebuttal="It is not.", by="Ada")
    page.goto(f"/fact/{right.id}")
    page.get_by_role("button", name="Undo “rebut” by Ada").click()
    expect(page.locator("#said")).to_contain_text("Undid")
    expect(page.locator("tr").last).to_contain_text(re.compile(r"disputed\s*verdict undone\s*Ada"))
    expect(page.locator("tr", has_text="a reviewer objects")).to_contain_text("Bob")


def test_a_conflict_is_decided_on_its_card_and_its_fixes_close_when_the_pages_are_mended(kb, project, page):
    official = policy("Finance", "30 days", "date: 2026-03-02\n")
    old = "date: 2020-01-01\nurl: https://example.org/faq\n"
    project.compile(policy=official, faq=policy("People", "two weeks", old), tips=policy("IT", "14 days", old))
    page.goto("/conflicts")
    side = page.locator(".side", has_text="30 days")
    number = side.locator("h3 .number").inner_text()
    assert sorted([number, *side.locator(".rejects .number").all_inner_texts()]) == ["1", "2", "3"]
    expect(side.locator(".newer")).to_contain_text("Looks newer. Its page is dated 2026-03-02")
    assert "text to correct" not in page.locator("main").inner_text()
    page.keyboard.type(f"an{HOSTILE}\n")
    expect(page.locator(".item .said")).to_contain_text("keys are 1, 2")
    page.keyboard.type(number)
    page.get_by_role("link", name="That made 2 fixes").click()

    expect(page.locator("main h2")).to_contain_text(["IT", "People"])
    page.get_by_label("Owner").select_option("People")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator("h1")).to_have_text("1 open fix for People")
    expect(page.locator(".fix :is(del, ins)")).to_have_text(["Wrong: two weeks", "Right: 30 days"])
    expect(page.locator(".fix dd")).to_contain_text([RULE.format("30 days"), "Ada, on 20", HOSTILE])
    expect(page.get_by_role("link", name="original")).to_have_attribute("href", "https://example.org/faq")
    page.locator(".fix h3 .place").click()
    expect(page.locator(".beside")).to_contain_text(f"It should read: “{RULE.format('30 days')}”")
    page.locator("#here a").click()
    expect(page.locator("#right ins")).to_have_text("Right: 30 days")

    project.compile(faq=policy("People", "30 days", old), tips=policy("IT", "30 days", old))
    page.get_by_role("link", name="Fixes", exact=True).click()
    expect(page.locator("h1")).to_have_text("0 open fixes")
    expect(page.locator("main")).to_contain_text("Awaiting a verdict: 0 open conflicts")
    page.goto("/changes/2")
    expect(page.locator("tr", has_text="two weeks → 30 days")).to_contain_text("mended")


def test_the_right_words_are_written_on_the_card_and_undone_from_their_fix_with_or_without_a_script(
    kb, project, browser, home, page
):
    project.compile(a=policy("A", "30 days"), b=policy("B", "14 days"))
    page.goto("/conflicts")
    page.keyboard.type("w")
    page.keyboard.press("Control+A")
    page.keyboard.type(RULE.format("45 days") + "\n")
    expect(page.locator(".item .said")).to_contain_text("That made 2 fixes")

    plain = signed_page(browser, home, java_script_enabled=False)
    plain.goto("/fixes")
    plain.get_by_role("button", name="Undo the verdict").last.click()
    plain.get_by_role("link", name="1 open conflict").click()
    plain.get_by_text("None is right").click()
    plain.get_by_label("The sentence as it should read").fill(RULE.format("60 days"))
    plain.get_by_role("button", name="This is right").click()
    expect(plain.locator("h1")).to_have_text("0 open conflicts")
    plain.context.close()
    assert [fix.new for fix in kb.fixes()] == [RULE.format("60 days")] * 2


def test_a_card_names_the_text_to_correct_only_against_a_side_that_was_accepted(kb, project, page):
    project.compile(policy=policy("Finance", "30 days"))
    kb.accept(kb.statements()[0].id)
    project.compile(faq=policy("People", "two weeks"), tips=policy("IT", "14 days"))
    page.goto("/conflicts")
    expect(page.locator("p", has_text="text to correct").locator(".place")).to_contain_text(["faq.md", "tips.md"])


def test_a_fix_that_a_model_worded_says_so(kb, project, page):
    project.compile(a="Hand in your CLAIM within 30 days or 5 weeks.", b="A CLAIM takes 14 hours or 2 days.")
    kb.compile("docs", judge="llm", defer=True)
    while requests := kb.next_requests():
        kb.submit_replies(replies_to(requests), model="reader")
    (conflict,) = kb.explain_conflict()
    kb.accept(next(claim.id for claim in conflict.claims if claim.id != conflict.edit.claim))
    page.goto("/fixes")
    expect(page.locator(".fix .notice")).to_contain_text("A model, reader, worded this.")
