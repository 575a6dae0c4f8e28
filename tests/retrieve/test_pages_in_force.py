"""A question or a claim is put to the pages in force, and to the others only for an uncertain answer."""

import json
from datetime import date, timedelta

import pytest

from riverbank import UsageError

UPLOADS = "# Uploads\n\nThe maximum upload size is {} MB.\n"
SIZE = "What is the maximum upload size?"


@pytest.fixture
def editions(project, kb):
    project.write("v1/uploads.md", UPLOADS.format(10) + "\nUploads are scanned every 5 hours.\n")
    project.write("v2/uploads.md", UPLOADS.format(20))
    project.write("v3/uploads.md", UPLOADS.format(30))
    project.compile(support="# Support\n\nTickets are answered within 2 days.\n")
    return kb


@pytest.mark.parametrize(
    ("question", "options", "size"),
    [
        (SIZE, {}, 30),
        (SIZE, {"edition": "v1"}, 10),
        (SIZE, {"source": "docs/v2"}, 20),
        ("What is the maximum upload size in version 2.0?", {}, 20),
        ("In v1, what is the maximum upload size?", {"edition": "2"}, 10),
        ("What is the maximum upload size for release 3?", {}, 30),
    ],
)
def test_a_question_gets_the_edition_that_it_names_or_is_given_or_else_the_latest(editions, question, options, size):
    answer = editions.ask(question, **options)
    assert (answer.epistemic_state, answer.answer) == ("KNOWN", f"The maximum upload size is {size} MB [1]")
    assert answer.context.text.count(" MB") == answer.context.text.count(f"{size} MB")
    assert answer.context.citations[0].edition == str(size // 10)


@pytest.mark.parametrize("words", ["in version 4", "with TLS version 1", "in version 1 of the protocol"])
def test_another_things_version_or_one_that_the_store_lacks_is_not_known(editions, words):
    assert editions.ask(f"What is the maximum upload size {words}?").epistemic_state != "KNOWN"


def test_an_edition_that_does_not_exist_is_an_error_that_lists_those_that_do(editions, cli):
    with pytest.raises(UsageError, match="The editions are: 1, 2, 3"):
        editions.rag_context(SIZE, edition="7")
    assert "20 MB" in cli("ask", SIZE, "--edition", "2").stdout
    assert (
        cli("check", "The maximum upload size is 20 MB.", "--edition", "2", "--json").json()["epistemic_state"]
        == "EVIDENCED"
    )


def test_what_only_an_old_edition_says_is_uncertain_and_names_the_page(editions):
    answer = editions.ask("How often are uploads scanned?")
    assert answer.epistemic_state == answer.context.epistemic_state == "UNCERTAIN"
    assert "every 5 hours" in answer.answer
    assert '("docs/v1/uploads.md" is of another edition: it is as of "1".)' in answer.answer
    assert "(caution: is of another edition)" in answer.context.text
    (cited,) = (citation for citation in answer.context.citations if citation.edition == "1")
    graded = editions.assess(f"Uploads are scanned every 5 hours [{cited.number}].", answer.context.to_json())
    assert graded.epistemic_state == "UNCERTAIN"
    assert editions.ask("How often are uploads scanned in version 1?").epistemic_state == "KNOWN"


def test_a_page_with_no_edition_speaks_of_the_latest(editions):
    question = "Within how many days are tickets answered?"
    assert [editions.ask(question, edition=name).epistemic_state for name in "31"] == ["KNOWN", "UNCERTAIN"]


@pytest.mark.parametrize(
    ("claim", "state"),
    [
        ("The maximum upload size is 30 MB.", "EVIDENCED"),
        ("The maximum upload size is 10 MB.", "CONTRADICTED"),
        ("In version 1, the maximum upload size is 10 MB.", "EVIDENCED"),
        ("Uploads are scanned every 5 hours.", "UNVERIFIED_POSSIBLE"),
    ],
)
def test_a_claim_is_checked_against_one_edition(editions, claim, state):
    checked = editions.check(claim)
    assert (checked.epistemic_state, checked.claim) == (state, claim)


def test_an_archives_answer_is_uncertain_and_its_citation_has_the_pages_details(project, kb, cli):
    about = "archived: true\nowner: Facilities\ndate: 2019-04-02\nurl: https://wiki.example/plants"
    project.compile(
        plants=f"---\n{about}\n---\n# Plants\n\nPlants are watered every 3 days.\n", desks="Desks are free."
    )
    found = cli("ask", "How often are plants watered?", "--json").json()
    assert found["epistemic_state"] == "UNCERTAIN" and '"docs/plants.md" is archived' in found["answer"]
    assert "reject" not in json.dumps(found)
    wanted = {"standing": "archived", "owner": "Facilities", "date": "2019-04-02", "url": "https://wiki.example/plants"}
    assert all(wanted.items() <= citation.items() for citation in found["context"]["citations"])
    checked = kb.check("Plants are watered every 3 days.")
    assert (checked.epistemic_state, checked.detail) == (
        "UNVERIFIED_POSSIBLE",
        "No page in force says it. docs/plants.md does, but is archived.",
    )
    assert kb.check("Plants are watered every 9 days.").epistemic_state != "CONTRADICTED"
    assert [passage.caution for passage in kb.search("plants").passages] == ["is archived"]


def test_a_rejected_statement_does_not_come_back_through_the_archive(project, kb):
    project.compile(plants="# Plants\n\nPlants are watered every 3 days.\n")
    kb.reject(kb.statements()[0].id)
    project.compile(plants="---\narchived: true\n---\n# Plants\n\nPlants are watered every 3 days.\n")
    assert "3 days" not in kb.ask("How often are plants watered?").answer


def test_archives_do_not_crowd_out_the_page_in_force(project, kb):
    for number in range(200):
        project.write(
            f"archive/{number}.md", f"# Uploads\n\nThe maximum upload size is {number} kB. Uploads have a size."
        )
    project.compile(uploads=UPLOADS.format(30))
    answer = kb.ask(SIZE)
    assert (answer.epistemic_state, " kB" in answer.context.text) == ("KNOWN", False)


def test_an_open_task_does_not_keep_the_policy_from_being_the_answer(project, kb):
    project.compile(
        uploads=UPLOADS.format(30), tasks="# Uploads\n\nWe met.\n\n- [ ] The maximum upload size is 90 MB.\n"
    )
    assert (kb.ask(SIZE).epistemic_state, kb.ask(SIZE).answer) == ("KNOWN", "The maximum upload size is 30 MB [1]")
    assert kb.check("The maximum upload size is 90 MB.").epistemic_state == "CONTRADICTED"


def memo(days_ago):
    written = date.today() - timedelta(days=days_ago)
    return f"# Memo: travel\n\nDate: {written}\n\nTravel to trade fairs is not allowed.\n"


@pytest.mark.parametrize(("days_ago", "state"), [(30, "KNOWN"), (900, "UNCERTAIN")])
def test_a_memo_answers_for_a_year(project, kb, days_ago, state):
    project.compile(memo=memo(days_ago))
    answer = kb.ask("Is travel to trade fairs allowed?")
    assert (answer.epistemic_state, "speaks of" in answer.answer) == (state, state == "UNCERTAIN")


def test_an_old_memo_gives_way_to_the_policy(project, kb):
    project.compile(memo=memo(900), travel="# Travel\n\nTravel to trade fairs is allowed.\n")
    answer = kb.ask("Is travel to trade fairs allowed?")
    assert (answer.epistemic_state, answer.answer) == ("KNOWN", "Travel to trade fairs is allowed [1]")


@pytest.mark.parametrize("front_matter", ["", "---\ndate: 2019-05-01\n---\n"])
def test_last_year_is_no_known_answer_to_when(project, kb, front_matter):
    project.compile(about=f"{front_matter}# About\n\nThe canteen was opened last year.\n")
    assert kb.ask("When was the canteen opened?").epistemic_state == "UNCERTAIN"


def test_last_year_on_an_old_page_supports_no_claim_about_last_year(project, kb):
    project.compile(about="---\ndate: 2019-05-01\n---\n# About\n\nThe canteen was opened last year.\n")
    assert kb.check("The canteen was opened last year.").epistemic_state == "UNVERIFIED_POSSIBLE"


@pytest.mark.parametrize(
    ("sentence", "state"),
    [
        ("A loan lasts {{ loan_days }} days.", "UNCERTAIN"),
        ("A loan lasts {{ loan_days }} days, for up to 3 books.", "UNCERTAIN"),
        ("A {{ product }} loan lasts 9 days.", "KNOWN"),
    ],
)
def test_a_variable_with_no_value_is_no_answer(project, kb, sentence, state):
    project.compile(loans=f"# Loans\n\n{sentence}\n")
    assert kb.ask("How long does a loan last?").epistemic_state == state


def test_an_llm_sees_a_pages_standing_and_cannot_make_an_archive_known(project, kb, model):
    about = "archived: true\nowner: Facilities\ndate: 2019-04-02"
    project.compile(plants=f"---\n{about}\n---\n# Plants\n\nPlants are watered every 3 days.\n")

    def script(request):
        sentences = [{"text": "Every 3 days.", "statements": [1]}] if "3 days" in request.text else []
        return json.dumps({"answers": [{"sentences": sentences, "suffices": "full" if sentences else "none"}]})

    model.script = script
    answer = kb.ask("How often are plants watered?", judge="llm")
    assert "# docs/plants.md, archived, dated 2019-04-02, owner Facilities" in model.requests[-1].text
    assert (answer.epistemic_state, answer.answer.splitlines()[1]) == ("UNCERTAIN", '("docs/plants.md" is archived.)')


LIMIT, OWNER = "# Limits\n\nThe upload limit is {} MB.\n", "# Ledger\n\nThe billing contact is {}.\n"
RECENT, EARLIER = (date.today() - timedelta(days=days) for days in (20, 90))


@pytest.mark.parametrize(
    ("text", "values", "question"),
    [(LIMIT, (10, 50), "What is the upload limit?"), (OWNER, ("Ana", "Bo"), "What is the billing contact?")],
)
@pytest.mark.parametrize("first", ["page.md", f"memos/{EARLIER}-news.md"])
def test_two_answers_that_cannot_dispute_each_other_are_not_known(project, kb, first, text, values, question):
    project.write(first, text.format(values[0]))
    project.write(f"memos/{RECENT}-news.md", text.format(values[1]))
    project.compile()
    answer = kb.ask(question)
    assert answer.epistemic_state == "UNCERTAIN"
    assert all(str(value) in answer.answer for value in values)


@pytest.mark.parametrize(
    ("page", "other"), [("en/limits.md", "de/limits.md"), ("limits.md", f"memos/{EARLIER}-limits.md")]
)
def test_a_translation_or_a_memo_that_a_page_has_overtaken_gives_way(project, kb, page, other):
    project.write(page, f"---\ndate: {RECENT}\n---\n{LIMIT.format(50)}")
    project.write(other, LIMIT.format(10))
    project.compile()
    answer = kb.ask("What is the upload limit?")
    assert (answer.epistemic_state, answer.answer) == ("KNOWN", "The upload limit is 50 MB [1]")


def test_one_products_latest_edition_is_not_anothers_old_one(project):
    for path, size in {"cli/v1": 1, "cli/v2": 2, "api/v2": 7, "api/v3": 2}.items():
        project.write(f"{path}/uploads.md", UPLOADS.format(size))
    assert project.compile().conflicts == 0


def test_a_listing_says_that_a_statement_is_of_an_old_edition(editions, cli):
    listed = cli("statements").stdout
    assert "docs/v1/uploads.md:3, edition 1" in listed and "edition 3" not in listed


@pytest.mark.parametrize("cell", ["—", "-", "?", "◐", ""])
def test_a_cell_with_no_words_proves_nothing(project, kb, cell):
    rows = f"| Starter | {cell} |\n| Team | ✓ |\n| Free | ✗ |\n"  # with no cross, a dash would be one
    project.compile(plans=f"# Plans\n\n| Plan | Audit log |\n|---|---|\n{rows}")
    assert kb.check("Team has an audit log.").epistemic_state == "EVIDENCED"
    assert kb.check("Starter has an audit log.").epistemic_state == "UNVERIFIED_POSSIBLE"
    assert kb.ask("Does Starter have an audit log?").epistemic_state != "KNOWN"


@pytest.mark.parametrize("layout", ["v{}/uploads.md", "upload-policy-v{}.md"])
def test_an_edition_of_nothing_but_drafts_is_not_the_latest(project, kb, layout):
    project.write(layout.format(1), UPLOADS.format(10))
    project.write(layout.format(2), UPLOADS.format(20))
    for opening, size in (("---\ndraft: true\n---\n", 20), ("", 30)):
        project.write(layout.format(3), opening + UPLOADS.format(30))
        for _ in range(2):
            project.compile()
            assert kb.ask(SIZE).answer == f"The maximum upload size is {size} MB [1]"


@pytest.mark.parametrize(
    ("parents", "status"),
    [
        (["Archive"], "deprecated"),
        (["Facilities Home", "zz Archived pages", "Cars"], "deprecated"),
        (["Facilities Home", "Fleet", "Cars (draft)"], "speculative"),
        (["Features", "Archive"], "extracted"),
        (["Archived projects"], "extracted"),
        ([], "extracted"),
    ],
)
def test_a_confluence_page_takes_its_standing_from_its_parents(project, kb, parents, status):
    crumbs = "".join(f"<li><span><a href='x.html'>{name}</a></span></li>" for name in ("Archive", *parents))
    header = f"<div id='breadcrumb-section'><ol id='breadcrumbs'>{crumbs}</ol></div><h1 id='title-heading'>Fuel</h1>"
    project.write("Fuel_31877.html", f"<html><body>{header}<p>The card limit is 280 EUR.</p></body></html>")
    project.compile()
    assert [statement.text for statement in kb.statements(status=status)] == ["The card limit is 280 EUR."]


@pytest.mark.parametrize("layout", ["rulebook/{}/uploads.md", "Staff Handbook {}.md", "{}-upload-policy.md"])
def test_a_document_that_is_issued_for_each_year_has_editions(project, kb, layout):
    project.write(layout.format(2022), UPLOADS.format(10))
    project.write(layout.format(2025), UPLOADS.format(20))
    assert project.compile().conflicts == 0
    assert kb.ask(SIZE).answer == "The maximum upload size is 20 MB [1]"
    assert kb.ask(SIZE.replace("?", " in the 2022 edition?")).answer == "The maximum upload size is 10 MB [1]"
    assert "20 MB" not in (answer := kb.ask(SIZE.replace("?", " in 2022?"))).answer or answer.epistemic_state != "KNOWN"
