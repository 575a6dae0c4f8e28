import json
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright
from serving import HOSTILE, free_port, served, wait_for_port

from helpers import PARTS, PREFIXES, PROGRAMS, ROOT, SUPPLIERS
from scripted_judge import replies_to

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
NGINX, AXE = PROGRAMS / "usr/sbin/nginx", PROGRAMS / "axe/axe.min.js"
TOKEN = "a token for reviewing"
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
expect.set_options(timeout=30_000)


@pytest.fixture
def visit():
    """Opens a page with its own cookies. It may raise no error, open no dialog, and ask nothing of another host."""
    faults = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)

        def opened(home, name=None, **options):
            page = browser.new_context(base_url=home, **options).new_page()
            page.on("pageerror", lambda error: faults.append(error))
            page.on("dialog", lambda dialog: faults.append(dialog))
            page.on(
                "console",
                lambda said: said.type == "error" and "status of 4" not in said.text and faults.append(said.text),
            )
            page.on("request", lambda request: None if request.url.startswith(home) else faults.append(request.url))
            if name:
                page.context.add_cookies([{"name": "riverbank_reviewer", "value": name, "url": home}])
            return page

        yield opened
        browser.close()
    assert faults == []


@pytest.fixture
def home(url):
    with served(url) as client:
        yield str(client.base_url)


@pytest.fixture
def page(home, visit):
    return visit(home, "Ada")


def saved(page):
    expect(page.locator("body:not([data-saving])")).to_be_attached()


def verdicts(kb):
    facts = kb.facts(status=["verified", "deprecated"])
    return {one.id: [(v.kind, v.by, v.note) for v in kb.explain(one.id).verdicts if not v.undone_at] for one in facts}


@pytest.fixture
def queue(project):
    rumours = " ".join(f"Firm{number} might be based in Oslo." for number in range(20))
    project.compile(SUPPLIERS, a="Acme was founded in 1995.", b="Acme was founded in 1997.", c=rumours)
    return project.kb.review_queue()


def test_the_conflicts_page_says_what_waits_then_gives_the_judges_case_and_dismisses_it_whole(project, kb, page):
    project.compile(a="Hand in your CLAIM within 30 days.", b="A CLAIM takes 14 days.", c="Send a CLAIM in 30 days.")
    kb.compile("docs", judge="llm", defer=True)
    for waiting in ("3 of 3 statements to read", "2 pairs to challenge"):
        page.goto("/conflicts")
        expect(page.locator(".notice")).to_contain_text(waiting)
        replies = json.dumps(replies_to(kb.next_requests())).replace("names a team", "<script>alert(1)</script>")
        kb.submit_replies(json.loads(replies), model="reader")
    page.goto("/conflicts")
    expect(page.locator("#queue h2")).to_contain_text("How many?")
    assert sorted(page.locator(".position").all_inner_texts()) == ["14", "30"]
    for words in ("One says", "different teams", "Neither <script>alert(1)</script>.", "Smallest edit", "reader"):
        expect(page.locator(".opinion")).to_contain_text(words)
    page.get_by_role("button", name="All hold").click()
    saved(page)
    assert (kb.explain_conflict(), kb.status().statements["disputed"]) == ([], 0)


def test_a_reviewer_works_through_the_queue_from_the_keyboard_and_undoes(project, queue, home, visit):
    page, (first, second, third, *_) = visit(home), queue
    page.goto("/review")
    page.keyboard.press("a")
    expect(page.locator("#said")).to_contain_text("Give your name first")
    page.get_by_label("Signing as").fill("Åsa")
    page.keyboard.type("\nj")
    page.keyboard.type("na register, read\n")
    assert verdicts(project.kb) == {}
    page.keyboard.press("a")
    expect(page.locator(".item.current h2")).to_have_text(third.text)
    saved(page)
    expect(page.locator("h1")).to_have_text(f"{len(project.kb.review_queue())} to review")
    assert verdicts(project.kb) == {
        second.id: [("accept", "Åsa", "a register, read")],
        first.id: [("reject", "Åsa", "a register, read")],
    }

    page.keyboard.press("u")
    expect(page.locator(".item.current .said")).to_contain_text(f"with it the verdict on “{first.text}”")
    expect(page.locator(".item.current .said")).to_contain_text("Its note was: a register, read")
    assert set(project.statuses("founded").values()) == {"disputed"}
    expect(page.locator(".item.current [name=note]")).to_have_value("a register, read")


def test_keys_and_notes_typed_during_slow_saves_land_where_they_were_meant(project, queue, page, sql):
    page.goto("/review")
    sql.execute("SELECT pg_advisory_lock(hashtext('riverbank'))")
    page.keyboard.type("ranrather unsure; ask around\nrjauk")
    assert verdicts(project.kb) == {}
    sql.execute("SELECT pg_advisory_unlock_all()")
    saved(page)
    assert verdicts(project.kb) == {
        queue[0].id: [("reject", "Ada", None)],
        queue[1].id: [("accept", "Ada", None)],
        queue[2].id: [("reject", "Ada", "rather unsure; ask around")],
    }
    assert [one.undone_by for one in project.kb.explain(queue[4].id).verdicts] == ["Ada"]
    expect(page.locator("h1")).to_have_text(f"{len(project.kb.review_queue())} to review")
    expect(page.locator(".item:not(.done)")).to_have_count(min(20, len(project.kb.review_queue())))


def test_a_stale_page_asks_before_it_overrides_a_colleague_and_undoes_only_its_own(project, queue, page, home, visit):
    kb, bob = project.kb, visit(home, "Bob")
    page.goto("/review"), bob.goto("/review")
    page.keyboard.press("a")
    saved(page)
    bob.keyboard.press("r")
    expect(bob.locator(".said.notice")).to_contain_text("“accept” by Ada")
    assert kb.explain(queue[0].id).status == "verified"
    bob.keyboard.press("u")
    expect(bob.locator("#said")).to_contain_text("nothing was undone")

    bob.get_by_role("button", name="Reject all the same").click()
    saved(bob)
    page.keyboard.press("u")
    expect(page.locator(".said.notice")).to_contain_text("“reject” by Bob")
    assert [one[:2] for one in verdicts(kb)[queue[0].id]] == [("accept", "Ada"), ("reject", "Bob")]


def test_back_returns_to_the_same_card_and_a_double_click_is_one_verdict(project, queue, page):
    page.goto("/review")
    page.keyboard.type("jjjo")
    expect(page.locator("h1")).to_have_text(queue[3].text)
    page.go_back()
    expect(page.locator(".item.current h2")).to_have_text(queue[3].text)
    page.locator(".item.current").get_by_role("button", name="Reject").dblclick()
    saved(page)
    expect(page.locator(".notice")).to_have_count(0)
    assert verdicts(project.kb) == {queue[3].id: [("reject", "Ada", None)]}


def test_the_second_click_of_a_slow_double_click_lands_nowhere(project, queue, page):
    page.goto(f"/fact/{queue[0].id}")
    box = page.get_by_role("button", name="Accept").bounding_box()
    page.clock.set_fixed_time(0x7FFFFFFF)
    page.mouse.click(box["x"] + 9, box["y"] + 9)
    expect(page.locator("#said")).to_contain_text("Accepted")
    page.evaluate("document.getElementById('said').remove()")  # which brings Reject under the pointer
    page.mouse.click(box["x"] + 9, box["y"] + 9)
    saved(page)
    assert project.kb.explain(queue[0].id).status == "verified"


def test_an_objection_or_a_rival_that_the_page_did_not_show_is_asked_about(project, queue, page):
    page.goto("/review")
    project.compile(d="Acme was founded in 1999.")
    page.keyboard.press("a")
    expect(page.locator(".said.notice")).to_contain_text("also reject “Acme — founded: 1999”")
    saved(page)
    page.goto(f"/fact/{queue[0].id}")
    project.kb.argue(queue[0].id, "See the deed.", by="Bob")
    page.get_by_role("button", name="Accept").click()
    expect(page.locator(".said.notice")).to_contain_text("by Bob: See the deed.")
    assert verdicts(project.kb) == {}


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
    page.locator("#here a").click()
    page.locator(".side", has_text="1995").get_by_role("button", name="This one is right").click()
    expect(page.locator("main")).to_contain_text("dispute ended")

    page.goto("/query")
    for example in page.locator(".chips a").all_inner_texts():
        page.get_by_role("link", name=example).click()
        page.locator("textarea").press("Control+Enter")
        expect(page.locator("h2")).to_contain_text("row")
    page.get_by_role("link", name="Believed facts").click()
    page.fill("textarea", "SELECT * { ?s ex:founded ?year . ?fact rdf:subject ?s } ORDER BY ?fact")
    page.locator("textarea").press("Control+Enter")
    page.get_by_role("link", name="Acme — city: Oslo").click()
    page.go_back()
    expect(page.locator("td").get_by_role("link", name="Acme", exact=True).first).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert ",1995," in download.value.path().read_text()

    page.goto("/context")
    page.keyboard.type("When was Acme founded?\n")
    expect(page.locator("pre")).to_contain_text("Epistemic state: KNOWN")
    page.locator("#answer").get_by_role("link", name="[1]").click()
    page.locator("li:target .place").click()
    expect(page.locator("#here")).to_contain_text("Acme was founded in 1995.")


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
        **{path: {} for path in ("/facts", "/sources", "/absences", "/conflicts", "/review", "/changes/1")},
    }.items():
        page.goto(f"{path}?{urlencode(parameters)}")
        assert page.locator("body img:not(.brand img), body script").count() == 0, path
        assert "<img src=x" in page.locator("main").text_content(), path


def test_conflicts_are_filtered_and_settled_on_their_page(project, page):
    kb, text = project.kb, "---\nowner: {}\n---\n# Rules for `{}`\n\n{} kept for {} days."
    project.compile(
        a=text.format("Legal", HOSTILE, "Audit logs are", 30),
        b=text.format("Ops", HOSTILE, "Audit logs are", 90),
        c=text.format("Ops", "x", "Door badges are", 5),
        d=text.format("Facilities", "x", "Door badges are", 7),
    )
    page.goto("/conflicts")
    page.get_by_label("Owner").select_option("Legal")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator("h1")).to_have_text("1 open conflict with these filters")
    assert sorted(page.locator("mark").all_inner_texts()) == ["30 days", "90 days"]
    expect(page.locator("main")).to_contain_text(HOSTILE)
    page.get_by_role("button", name="Both hold").click()
    expect(page.locator("h1")).to_contain_text("0 open conflicts")
    page.keyboard.press("u")
    expect(page.locator("h1")).to_contain_text("1 open conflict")
    page.locator(".side", has_text="30 days").locator(".place").click()
    expect(page.locator("#here .disputed")).to_have_text("Audit logs are kept for 30 days.")
    page.go_back()
    page.locator(".side", has_text="30 days").get_by_role("button", name="This one is right").click()
    saved(page)
    assert [one.differs for one in kb.explain_conflict()] in ([["5 days", "7 days"]], [["7 days", "5 days"]])


def test_a_fact_is_argued_corrected_and_added_on_the_pages(project, page):
    project.compile(SUPPLIERS, a="Acme was founded in 1995.")
    page.goto(f"/fact/{project.fact('1995').id}")
    page.get_by_label("Objection").fill("The deed differs.")
    page.keyboard.press("Enter")
    page.get_by_label("Rebuttal", exact=True).fill("It is a draft.")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("Rebuttal by Ada: It is a draft.")
    page.get_by_label("The right founded").fill("soon")
    page.get_by_role("button", name="Correct").click()
    expect(page.locator(".said.notice")).to_contain_text("“soon” is no year")
    page.get_by_label("The right founded").fill("1959")
    page.get_by_role("button", name="Correct").press("Enter")
    expect(page.locator("h1")).to_have_text("Acme — founded: 1959")
    page.get_by_role("link", name="Acme", exact=True).click()
    page.get_by_text("Add a fact that was missed").click()
    page.get_by_label("Predicate").select_option(label="auditor")
    page.get_by_label("Value").fill("Nordic Rail")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Acme — auditor: Nordic Rail")
    page.get_by_label("Note").first.fill("Wrong firm.")
    page.get_by_role("button", name="Undo “add” by Ada").click()
    expect(page.locator("main")).to_contain_text("Wrong firm.")
    assert project.texts("verified") == {"Acme — founded: 1959"}


@pytest.fixture
def every_page(kb):
    for folder in ("handbook", "suppliers", "runbooks"):
        kb.compile(
            shutil.copytree(ROOT / "examples" / folder, folder), profile="procedural" if folder == "runbooks" else None
        )
    runbook = next(one.subject for one in kb.facts("step"))
    paths = ["/", "/conflicts", "/conflicts?suspected=1", "/review", "/changes", "/changes/1", "/sources", "/facts"]
    rejected = kb.correct(kb.statements("handbook/first-week.md")[0].id, "Ask your buddy.", note="It is simpler.")[1]
    paths += ["/fixes", f"/fact/{rejected.id}"]
    paths += [
        "/absences",
        "/search?q=expense",
        "/context?question=When+was+Acme+founded",
        "/api",
        "/glossary",
        "/nothing",
    ]
    paths += [f"/entity?{urlencode({'iri': one})}" for one in (runbook, "Acme Corporation")]
    paths += [f"/fact/{one[0].id}" for one in (kb.facts(status="disputed"), kb.statements(status="disputed"))]
    return [*paths, "/source?path=handbook/expenses.md&line=15", "/query?run=1&query=SELECT+*+{?s+?p+?o}+LIMIT+9"]


def test_every_page_fits_a_phone(every_page, home, visit):
    page = visit(home, "Ada", viewport={"width": 390, "height": 800})
    for path in every_page:
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, path
        assert all(one.bounding_box()["width"] > 250 for one in page.locator("td .value").all()), path
    page.goto("/review")
    page.get_by_role("button", name="Reject").first.click()
    saved(page)
    said, following = page.locator(".done .said").first.bounding_box(), page.locator(".current").bounding_box()
    assert said["y"] + said["height"] <= following["y"]


@pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed")
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_fault(every_page, home, visit, scheme):
    page, found = visit(home, "Ada", color_scheme=scheme, bypass_csp=True), {}
    for path in every_page:
        page.goto(path)
        page.evaluate(AXE.read_text())
        for one in page.evaluate("axe.run()")["violations"]:
            if one["impact"] in ("serious", "critical"):
                found[path, one["id"]] = one["nodes"][0]["html"][:200]
    assert found == {}


@contextmanager
def tls_proxy(home):
    port, folder = free_port(), Path("proxy").absolute()
    folder.mkdir()
    certificate = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem"
    subprocess.run(certificate.split(), cwd=folder, check=True, capture_output=True)
    temporary = "".join(f"{one}_temp_path .; " for one in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"""daemon off; master_process off; pid nginx.pid; events {{}}
        http {{ access_log off; {temporary} server {{
            listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
            location / {{
                proxy_pass {home}; proxy_set_header Host $http_host; proxy_set_header X-Forwarded-User "Åsa";
            }}
        }} }}"""
    )
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as proxy:
        try:
            wait_for_port(port)
            yield f"https://127.0.0.1:{port}"
        finally:
            proxy.terminate()


@pytest.mark.skipif(not NGINX.exists(), reason="nginx is not installed")
def test_behind_a_tls_proxy_a_reviewer_signs_in_and_out_under_the_proxys_name(project, queue, url, visit):
    flags = "--reviewer-header", "X-Forwarded-User"
    with served(url, *flags, RIVERBANK_REVIEW_TOKEN=TOKEN) as client, tls_proxy(client.base_url) as home:
        page = visit(home, "Mallory", ignore_https_errors=True)

        def sign_in():
            page.get_by_label("Token").fill(TOKEN)
            page.keyboard.press("Enter")
            expect(page.locator("#signer")).to_have_text("Åsa")
            assert page.url == f"{home}/review"

        page.goto("/review")
        sign_in()
        assert [one["secure"] for one in page.context.cookies() if one["name"] == "riverbank_session"] == [True]
        page.context.clear_cookies(name="riverbank_session")
        page.keyboard.press("r")
        expect(page.locator("#said")).to_contain_text("was not saved")
        sign_in()
        page.keyboard.press("r")
        saved(page)
        assert verdicts(project.kb) == {queue[0].id: [("reject", "Åsa", None)]}
        page.get_by_role("button", name="Sign out").click()
        page.goto("/conflicts")
        expect(page.locator("h1")).to_have_text("Sign in")
        unnamed = client.post("/api/review/reject", json={"fact": queue[1].id, "by": "Eve"}, auth=("", TOKEN))
        assert (unnamed.status_code, "X-Forwarded-User" in unnamed.text) == (403, True)
