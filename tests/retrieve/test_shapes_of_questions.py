"""Lists, comparisons, questions of two parts and follow-ups, and what a context's sources and scores say."""

import asyncio
import json
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

from riverbank import UsageError
from riverbank.retrieve.follow_ups import is_dependent
from riverbank.retrieve.parts import parts_of
from riverbank.retrieve.token_budget import count_tokens
from riverbank.web.app import make_app
from riverbank.web.mcp_server import make_server
from riverbank.web.settings import Settings

ROOMS = "Alder Birch Cedar Elm Fir Hazel Juniper Larch Maple Oak Pine Rowan Spruce Willow Yew".split()
TOOLS = "laptop monitor headset webcam keyboard".split()
PAGES = {
    "rooms": "# Office\n\n## Meeting rooms\n\nThe office has fifteen meeting rooms.\n\n"
    + "".join(f"### {name}\n\nIt seats {at + 2} people. The cleaners come daily.\n\n" for at, name in enumerate(ROOMS)),
    "kit": "# Starting\n\n## Equipment items\n\n"
    + "".join(f"- A {tool}. It is ordered by the help desk and it stays ours for good.\n" for tool in TOOLS),
    "parents": "# Parental leave\n\nParental leave lasts 16 weeks.\n\nThe notice is 8 weeks.",
    "leaving": "# Resigning\n\nWe are sorry to see anyone go.\n\nA second paragraph.\n\nThe notice is 30 days.",
    "sabbatical": "# Sabbatical\n\nA sabbatical lasts 3 months.",
    "pay": "# Payroll\n\nSalaries are paid on the 25th.",
    "travel": "# Travel\n\n## Claims\n\nSee the [mileage form][form].\n\n## Hotels\n\n"
    "Hotel rooms are capped at 140 euros a night under the [rates that finance publishes](https://rates.example).\n\n"
    "## Visas\n\n[Visa portal](https://visas.example/apply?team=7)\n\n## Taxis\n\n[Taxi app](#taxis)\n\n"
    "[form]: https://forms.example/mileage\n",
}
PARENTS = [{"role": "user", "content": "How long is parental leave?"}, {"role": "assistant", "content": "16 weeks."}]


@pytest.fixture
def office(project):
    project.compile(**PAGES)
    return project.kb


def test_a_list_has_all_its_members_or_says_that_it_is_cut(office):
    outcomes = set()
    for budget in (150, 300, 1000):
        context = office.rag_context("What are the meeting rooms?", budget)
        is_whole = all(name in context.text for name in ROOMS)
        assert count_tokens(context.text) <= budget
        assert is_whole or (context.needs_more_tokens and context.epistemic_state != "KNOWN")
        outcomes.add(is_whole)
    assert outcomes == {False, True}
    tight = office.rag_context("which equipment items do new people get?", 130).text
    assert all(f"A {tool}." in tight for tool in TOOLS)


def test_a_comparison_gets_both_things_and_is_not_known_from_one(office):
    for question in ("Is parental leave longer than a sabbatical?", "sabbatical vs parental leave, how long?"):
        answer = office.ask(question, 200, use_model=False)
        assert "16 weeks" in answer.answer and "3 months" in answer.answer
        assert answer.context.epistemic_state == answer.epistemic_state == "UNCERTAIN"


def test_each_part_is_answered_or_said_to_be_open(office):
    both = office.rag_context("When are salaries paid, and how long does a sabbatical last?")
    assert [both.epistemic_state, *(part.epistemic_state for part in both.parts)] == ["KNOWN"] * 3
    paths = [[both.citations[number - 1].path for number in part.citations] for part in both.parts]
    assert paths == [["docs/pay.md"], ["docs/sabbatical.md"]]

    answer = office.ask("When are salaries paid? Is there a pension?", use_model=False)
    assert [part.epistemic_state for part in answer.context.parts] == ["KNOWN", "UNKNOWN"]
    assert answer.context.epistemic_state == answer.epistemic_state == "UNCERTAIN"
    assert '- "Is there a pension?" is open\n' in answer.context.text
    assert "25th" in answer.answer and '"Is there a pension?" is not answered' in answer.answer
    assert office.rag_context("When are salaries paid?").parts == []
    for budget in range(1, 250, 19):
        assert count_tokens(office.rag_context(answer.question, budget).text) <= budget


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ("Who approves leave and how soon must I ask?", 2),
        ("Can I bring a guest? Also, where do they sign in?", 2),
        ("When and where is the party?", 2),
        ("What happens if a guest is late and is a minor?", 1),
        ("Where are the terms and conditions?", 1),
        ('What does "stop and what then?" mean?', 1),
        ("I am a contractor. How much leave do I get?", 1),
    ],
)
def test_a_question_is_split_only_where_it_asks_another_thing(question, count):
    assert len(parts_of(question)) == count


def test_a_pronoun_or_an_ellipsis_marks_a_follow_up():
    assert all(map(is_dependent, ("Who signs it?", "and in Spain?", "how often?", "Is that paid?")))
    assert not any(
        map(is_dependent, ("Who runs IT?", "Is it safe to reboot?", "Can I keep my old work laptop after it ages?"))
    )


def test_a_follow_up_finds_its_subject_and_a_guess_at_it_is_never_known(office):
    for question in ("How long is the notice?", "how much notice does it need?"):
        answer = office.ask(question, 200, history=PARENTS, use_model=False)
        assert "8 weeks" in answer.answer and answer.epistemic_state == "UNCERTAIN"
        assert answer.context.passages[0].path == "docs/parents.md"
        assert "30 days" in office.ask(question, 200, history=["How does resigning work?"], use_model=False).answer
    assert office.rag_context("When are salaries paid?", history=PARENTS) == office.rag_context(
        "When are salaries paid?"
    )


def test_history_is_taken_as_chat_libraries_keep_it(office, cli):
    forms = (
        [("system", "Talk about resigning."), ("human", "How long is parental leave?"), ("ai", "16 weeks.")],
        [SimpleNamespace(type="human", content=[{"type": "text", "text": "How long is parental leave?"}]), PARENTS[1]],
        [SimpleNamespace(type="HumanMessageChunk", content="How long is parental leave?"), PARENTS[1]],
        [
            {"role": "user", "parts": [{"text": "How long is parental leave?"}]},
            {"role": "model", "parts": ["16 weeks."]},
        ],
        iter([*PARENTS, {"role": "tool", "content": "Resigning"}, {"role": "assistant", "content": None}]),
    )
    expected = office.rag_context("and the notice for it?", history=PARENTS)
    assert all(office.rag_context("and the notice for it?", history=form) == expected for form in forms)
    with pytest.raises(UsageError, match="Turn 2"):
        office.rag_context("and the notice?", history=["Hello", ("How long is leave?", "16 weeks.")])
    found = cli("context", "its notice?", "--history", "How long is parental leave?", "--json").json()
    assert found["passages"][0]["path"] == "docs/parents.md"


def test_a_model_reads_the_earlier_turns_and_may_be_sure(office, model):
    def reply(request):
        number = next(int(line.split()[0]) for line in request.text.splitlines() if line.endswith("is 8 weeks."))
        sentences = [{"text": "The notice is 8 weeks.", "statements": [number]}]
        return json.dumps({"answers": [{"sentences": sentences, "suffices": "full", "search": ""}]})

    model.judge, model.script = None, reply
    assert office.ask("and its notice?", history=PARENTS, judge="llm").epistemic_state == "KNOWN"
    (request,) = model.requests
    assert "User: How long is parental leave?\nAssistant: 16 weeks." in request.text
    assert request.text.splitlines()[-2] == "and its notice?"


def test_a_follow_up_keeps_to_the_edition_of_its_conversation(project):
    page = "---\nedition: '{}'\n---\n# Uploads\n\nAn upload is limited to {} MB. An upload expires after {} days."
    project.compile(old=page.format("1.0", 10, 7), new=page.format("2.0", 25, 90))
    context = project.kb.rag_context("When does it expire?", history=["What is the upload limit in version 1.0?"])
    assert "7 days" in context.text and "90 days" not in context.text


def test_a_citation_has_its_sentences_line_and_passages_have_falling_scores(office):
    context = office.rag_context("resigning notice in days")
    assert (context.passages[0].path, context.passages[0].line) == ("docs/leaving.md", 7)
    assert {citation.line for citation in context.citations if citation.path == "docs/leaving.md"} == {7}
    scores = [passage.score for passage in office.rag_context("notice and pay").passages]
    assert scores == sorted(scores, reverse=True) and 0 < scores[-1] < scores[0] < 1


def test_sources_are_named_briefly_but_told_apart(project):
    for folder, days in (("people/norway", 25), ("people/spain", 22)):
        project.write(f"docs/{folder}/leave.md", f"---\nurl: https://wiki.example/{days}\n---\nLeave is {days} days.")
    project.write("docs/people/carry/index.md", "Unused leave is carried over.")
    project.write(
        "docs/people/sick.md", "# Sick\n\n## Short\n\nSick leave is paid.\n\n## Long\n\nLong leave needs a note."
    )
    project.compile()
    context = project.kb.rag_context("leave")
    sources = context.text.partition("Sources:\n")[2]
    assert all(f"] {name}" in sources for name in ("norway/leave.md:4", "spain/leave.md:4", "carry/index.md:1"))
    assert sources.count("sick.md") == 1 and "people" not in sources and "wiki.example" not in context.text
    assert "https://wiki.example/25" in [citation.url for citation in context.citations]


def test_an_answer_that_is_only_a_link_keeps_its_address(office):
    for question, address in (
        ("How do I claim mileage?", "https://forms.example/mileage"),
        ("visa portal", "https://visas.example/apply?team=7"),
        ("Where are the hotel rates?", "https://rates.example"),
    ):
        answer = office.ask(question, use_model=False)
        assert f"<{address}>" in answer.context.text and address in answer.answer
    assert "rates.example" not in office.rag_context("What is the cap on hotels?").text
    assert "#taxis" not in office.rag_context("Where is the taxi app?").text


def test_a_budget_that_is_too_small_says_so(office, cli):
    for budget in (10, 25, 60):
        for question in ("When are salaries paid?", "who handles salaries"):
            answer = office.ask(question, budget, use_model=False)
            assert answer.context.needs_more_tokens and "token" in answer.answer
            assert "token" in answer.context.text or "room" in answer.context.text
    assert not office.rag_context("When are salaries paid?", 200).needs_more_tokens
    assert "--max-tokens 1 is too small" in cli("context", "When are salaries paid?", "--max-tokens", "1").stderr


def test_a_hop_is_followed_by_a_relation_that_no_profile_names(project):
    others = {
        f"other{at}": f"# {name} Vik\n\nThe godmother of {name} Vik taught in Oslo."
        for at, name in enumerate(ROOMS[:6])
    }
    ingrid = "# Ingrid Vik\n\nIngrid Vik was christened in the arms of Solveig Moen."
    project.compile(a=ingrid, b="# Solveig Moen\n\nSolveig Moen ran a school at Bodø.", **others)
    for question in ("Where did the godmother of Ingrid Vik teach?", "where did the godmother of ingrid vik teach"):
        assert {"docs/a.md", "docs/b.md"} <= {passage.path for passage in project.kb.rag_context(question).passages[:3]}


def test_the_budget_holds_where_masks_are_longer_than_their_secrets(project):
    project.compile(
        a="# Safes\n\n" + "".join(f"Safe {number} opens with password=x{number}.\n\n" for number in range(60))
    )
    for budget in (120, 200, 300):
        context = project.kb.rag_context("safe password", budget)
        assert count_tokens(context.text) <= budget and "[masked]" in context.text and "=x" not in context.text


def test_a_common_word_that_is_also_an_empty_pages_title_finds_passages(project):
    pages = {f"alert{number}": f"# Alert {number}\n\nCheck member {number} of etcd." for number in range(55)}
    project.compile(index="---\ntitle: etcd\n---\n", **pages)
    assert "of etcd" in project.kb.rag_context("etcd").passages[0].text


def test_a_later_part_takes_its_subject_from_the_first(project):
    page = "# {0}\n\n## Impact\n\n{1}\n\n## Mitigation\n\nRestart the {0} service."
    project.compile(
        a=page.format("Billing", "The impact is that invoices stall."), b=page.format("Search", "Queries fail.")
    )
    answer = project.kb.ask("What should I do when search is down, and what is the impact?", use_model=False)
    first = answer.context.citations[answer.context.parts[1].citations[0] - 1]
    assert "Queries fail." in first.text and answer.epistemic_state == "UNCERTAIN"


def test_history_reaches_the_servers(office):
    expected = office.rag_context("its notice?", history=["How long is parental leave?"]).text
    asked = {"question": "its notice?", "history": ["How long is parental leave?"]}
    assert expected != office.rag_context("its notice?").text
    with TestClient(make_app(office, Settings()), base_url="http://127.0.0.1") as client:
        assert client.post("/api/context", json=asked | {"history": PARENTS[:1]}).json()["text"] == expected
    assert asyncio.run(make_server(office).call_tool("context", asked)).content[0].text == expected


@pytest.mark.parametrize(
    ("page", "question"),
    [
        ("# Breaks and overtime\n\nStaff get at most 6 hours of overtime.", "How many hours of breaks do staff get?"),
        ("# Breaks and overtime\n\nStaff report overtime on Fridays.", "When do staff report breaks?"),
        ("# Vacation and sick leave\n\nStaff get 5 days of sick leave.", "How many days of vacation do staff get?"),
        ("# Leave\n\nStaff book leave at least a week in advance.", "How much leave do staff book?"),
        ("# Pay\n\nSalaries are paid on the 25th.", "When and where are salaries paid?"),
        ("# Pay\n\nSalaries are paid on the 25th.", "When are salaries paid and by whom?"),
    ],
)
def test_an_answer_to_something_near_the_question_is_not_known(project, page, question):
    project.compile(a=page)
    assert project.kb.rag_context(question).epistemic_state == "UNCERTAIN"


def test_an_answer_about_another_subject_than_the_conversations_is_not_known(project):
    project.compile(
        plans="# Plans\n\nThe Team plan costs $30 a month.\n\nThe Starter plan includes 5 seats.",
        offices="# Offices\n\nThe Bergen office opens at 8:00.\n\nDogs are allowed in the Tromsø office.",
        referrals="# Referrals\n\nThe bonus is $900.\n\nA sabbatical lasts 3 months.",
    )
    for earlier, question in (
        ("How much does the Team plan cost", "how many seats are included?"),
        ("When does the Bergen office open", "are dogs allowed?"),
        ("Is there a signing bonus", "how much is the bonus?"),
    ):
        assert project.kb.rag_context(question).epistemic_state == "KNOWN"
        assert project.kb.rag_context(question, history=[earlier]).epistemic_state == "UNCERTAIN"
        assert project.kb.rag_context(f"{earlier}? {question}").parts[1].epistemic_state == "UNCERTAIN"
    new_topic = project.kb.rag_context(
        "How long does a sabbatical last?", history=["When does the Bergen office open?"]
    )
    assert new_topic.epistemic_state == "KNOWN"


@pytest.mark.parametrize(
    "items",
    [
        "- Vim\n- [Emacs](https://e.example)\n- Nano",
        "- Vim\n- Emacs\n  - Version 29 or later\n- Nano",
        "- Vim\n- Nano\n\nOn Windows, also:\n\n- Emacs",
        "1. Vim\n2. Nano\n\n```\nnano --version\n```\n\n3. Emacs",
    ],
)
def test_an_answer_has_every_item_of_an_uneven_list(project, items):
    project.compile(a=f"# Editors\n\nThe supported editors are:\n\n{items}\n")
    for budget in (110, 130, 1000):
        answer = project.kb.ask("What are the supported editors?", budget, use_model=False)
        is_whole = all(name in answer.answer for name in ("Vim", "Emacs", "Nano"))
        assert is_whole or (budget < 1000 and answer.epistemic_state != "KNOWN" and answer.context.needs_more_tokens)


def test_a_link_by_reference_in_restructuredtext_keeps_its_address(project):
    project.write("docs/a.rst", "Release\n=======\n\nThe checklist is `here`_.\n\n.. _here: https://list.example/r\n")
    project.compile()
    assert "<https://list.example/r>" in project.kb.rag_context("Where is the release checklist?").text


def test_withheld_text_shows_in_no_address_score_name_or_choice_of_passages(project):
    project.write("docs/secret/notes.md", "We will buy Zorblax.")
    project.write("docs/open/notes.md", "Staff book a desk in the app.")
    project.compile(
        """
prefixes: {ex: "http://example.org/"}
name: guarded
predicates: [{iri: ex:salary, phrases: [salary]}]
boundaries: [{id: pay, predicate: ex:salary, refuse: true}, {id: deals, source: "*/secret/*", refuse: true}]
""",
        pay="# Expenses\n\n## Claims\n\nUse the [claim form][sheet].\n\n## Salary\n\nAlice's salary is 90000 euros.\n\n"
        "[sheet]: https://sheets.example/alice-90000\n",
    )
    kb = project.kb
    assert "claim form" in (text := kb.rag_context("Where is the claim form?").text) and "90000" not in text
    right, wrong = (kb.rag_context(f"Is the salary of Alice {guess} euros?") for guess in (90000, 70000))
    assert right.refusals and (right.text, right.passages) == (wrong.text, wrong.passages)
    right, wrong = (kb.rag_context(f"Where do staff book a desk {guess}?") for guess in ("Zorblax", "Quuxly"))
    assert right.passages == wrong.passages and "open/" not in right.text
    assert kb.rag_context("What is Alice's salary?", 55).needs_more_tokens


def test_a_very_long_question_is_not_taken_apart(office):
    for question in ("choose between " * 1300, "Is there leave" + " and" * 4000 + " who pays?"):
        assert office.rag_context(question).parts == []


def test_common_words_that_are_also_titles_do_not_narrow_a_search(project):
    notes = (f"## Note {at}\n\nThere was a {word}.\n\n" for at, word in enumerate(("design", "budget", "review") * 55))
    pages = {"notes": "".join(notes)}
    wanted = "# Cadence\n\nA review of each budget for design is held every 6 months."
    project.compile(
        design="# Design\n\nWe draw.", budget="# Budget\n\nBills are arranged by date.", wanted=wanted, **pages
    )
    assert "every 6 months" in project.kb.rag_context("how often is the design budget review arranged?", 300).text
