"""What a model is shown, and who gets what it says, in a store with restrictions."""

import json
from datetime import UTC, datetime

import pytest

import riverbank
from helpers import WITH_LLM
from riverbank.compiler.locations import source_id
from riverbank.compiler.record import Records
from riverbank.compiler.store_sources import replace_sources
from riverbank.judge.local import judge as local_judge
from riverbank.model.audience import EVERYONE
from riverbank.retrieve.statements import by_meaning
from riverbank.settle.change import Change
from scripted_judge import answer_all, is_a_reading, lines_of, replies_to

THIRTY = "# Expenses\n\nHand in your CLAIM within 30 days."
FOURTEEN = "# First week\n\nYou have 14 days to get a CLAIM to Finance."
SEVEN = "# Leavers\n\nA last CLAIM is due 7 days after the zebra dismissal."
NINE = "# Suits\n\nCounsel files each CLAIM in 9 days at the walrus court."
# Of the two sections with this statement, a challenge shows this one unless it is restricted.
REPEATED = f"{THIRTY} Zebras pay."
REASON = "One says 30 and the other 14."


@pytest.fixture
def deferred(project, kb):
    """Compiles pages for the llm judge, and leaves its requests waiting. `readers` has a group for each folder."""

    def compile_pages(pages=(), readers=("hr", "legal"), **options):
        for name, text in dict(pages).items():
            project.write(f"{name}.md", text)
        rules = [{"match": f"{group}/*", "readers": [group]} for group in readers]
        project.write("riverbank.yaml", f"name: company\njudge: llm\nsources: {json.dumps(rules)}\n")
        return kb.compile("docs", defer=True, **options)

    return compile_pages


def sides(view):
    return sorted(sorted(claim.evidence[0].path for claim in found.claims) for found in view.explain_conflict())


def transcript(view):
    """Answers every request that the view gives, and returns their ids and texts."""
    seen = []
    while requests := view.next_requests():
        assert view.submit_replies(replies_to(requests), model="reader").problems == []
        seen += [(request.custom_id, request.text) for request in requests]
    return sorted(seen)


def filler(name, sentences=45):
    things = "printer badge parking mentor holiday laptop kitchen window ladder garden".split()
    lines = (f"The {things[at % 10]} desk of unit {name} closes at gate {at}x{name}." for at in range(sentences))
    return f"# Unit {name}\n\n" + "\n\n".join(lines)


def test_open_pages_get_the_very_requests_of_a_store_of_their_own(kb, deferred, server):
    deferred({"a": THIRTY, "b": FOURTEEN, **{f"unit{name}": filler(name) for name in "pqrst"}})
    url = server.create()
    with riverbank.connect(url) as mixed:
        alone = transcript(kb)
        # The first repeats an open statement in a section of its own, under a path that comes before the open one.
        hidden = {"0/a": REPEATED, "0/b": SEVEN, "0/c": filler("p").replace("closes", "shuts")}
        for name, text in hidden.items():
            deferred({name: text}, readers=["0"])
        mixed.compile("docs", defer=True)
        assert transcript(mixed.as_reader()) == alone
        assert transcript(mixed) and sides(mixed.as_reader()) == [["docs/a.md", "docs/b.md"]]
        assert mixed.as_reader().explain_conflict()[0].reason == REASON
    server.drop(url)


@pytest.mark.parametrize("order", [("a", "hr/a", "legal/a"), ("legal/a", "hr/a", "a")])
def test_each_pair_is_compared_whichever_came_first(kb, deferred, order):
    pages = {"a": THIRTY, "hr/a": SEVEN, "legal/a": NINE}
    for name in order:
        deferred({name: pages[name]})
        answer_all(kb)
    assert sides(kb.as_reader()) == []
    for group in ("hr", "legal"):
        (found,) = kb.as_reader(group).explain_conflict()
        assert found.model == "reader" and sides(kb.as_reader(group)) == [["docs/a.md", f"docs/{group}/a.md"]]
    assert deferred().requests.waiting == 0


def test_a_reader_is_told_what_is_uncompared_of_what_they_read(kb, deferred):
    deferred({"hr/a": SEVEN, **{f"hr/{name}": filler(name) for name in "pqr"}})
    answer_all(kb)
    deferred({"a": THIRTY})
    everyone, hr = kb.as_reader(), kb.as_reader("hr")
    assert answer_all(everyone) == 1
    assert (everyone.status().compared.by_meaning, everyone.status().compared.uncompared) == (1, 0)
    assert hr.status().compared.uncompared and kb.status().compared.uncompared
    hr.submit_replies(replies_to(hr.next_requests()), model="reader")
    assert [view.status().compared.unchallenged for view in (everyone, hr)] == [0, 1]
    answer_all(hr)
    assert (hr.status().compared.uncompared, sides(hr)) == (0, [["docs/a.md", "docs/hr/a.md"]])


def test_a_reply_to_a_restricted_request_says_nothing_of_an_open_pair(kb, deferred):
    deferred({"a": THIRTY, "b": FOURTEEN})
    answer_all(kb, lambda *_: None)
    deferred({"hr/a": SEVEN})
    replies = [{"custom_id": request.custom_id, "reply": at_odds(request)} for request in kb.next_requests()]
    kb.submit_replies(replies, model="reader")
    (challenge,) = kb.next_requests()
    assert kb.submit_replies([{"custom_id": challenge.custom_id, "reply": at_odds(challenge)}], model="reader").taken
    assert sides(kb) == [["docs/a.md", "docs/b.md", "docs/hr/a.md"]]
    assert {statement.status for statement in kb.as_reader().statements()} == {"extracted"}
    assert (sides(kb.as_reader()), kb.as_reader().status().compared.suspected) == ([], 0)


def at_odds(request):
    """A reply that sets every statement against every other."""
    lines = lines_of(request.text)
    if is_a_reading(request.text):
        return {"findings": [{"question": "When?", "positions": [[label] for label in lines]}]}
    positions = [{"value": text, "statements": [{"id": label, "quote": text}]} for label, text in lines.items()]
    return {"cases": [{"question": "When?", "positions": positions, "ruling": "conflict"}]}


def release(kb, *paths):
    with kb._database.write() as session:
        change = Change()
        replace_sources(
            session, Records(change.terms, readers=dict.fromkeys(map(source_id, paths), EVERYONE)), [], change
        )


@pytest.fixture
def judged_while_open(kb, deferred):
    """The model has seen a statement in a section of hr/a.md. An open page has it too."""
    deferred({"a": THIRTY, "b": FOURTEEN, "hr/a": REPEATED}, readers=[])
    assert any("Zebras" in text for key, text in transcript(kb) if key.startswith("challenge"))


def all_that_is_said(view, **when):
    (found,) = view.explain_conflict(**when)
    assert sorted(found.differs) == ["14", "30"]
    rows = view.query("SELECT * { ?s a pgc:ArgumentRecord ; ?p ?o }", **when)
    cards = () if when else (view.list_review(), view.review_queue())
    return str((found, view.explain(found.claims[0].id, **when), list(rows), cards))


def test_a_models_words_are_withheld_once_a_section_that_it_saw_is_restricted(kb, deferred, judged_while_open):
    then = datetime.now(UTC)
    assert deferred().requests.waiting == 0
    everyone = kb.as_reader()
    assert kb.as_reader("hr").explain_conflict(as_of=then)[0].reason == REASON
    for when in ({}, {"as_of": then}):
        said = all_that_is_said(everyone, **when)
        assert not any(words in said for words in (REASON, "How many?", "different teams", "within 14 days"))
    assert everyone.status().compared.unchallenged == 0

    deferred(rejudge=True)
    answer_all(kb)
    assert [everyone.explain_conflict(as_of=when)[0].model for when in (then, None)] == [None, "reader"]


def test_they_are_withheld_if_the_page_was_renamed_meanwhile(kb, project, deferred, judged_while_open):
    (project.folder / "hr").rename(project.folder / "legal")
    assert deferred(readers=[]).requests.waiting == deferred().requests.waiting == 0
    assert [view.explain_conflict()[0].model for view in (kb.as_reader(), kb.as_reader(["hr", "legal"]))] == [
        None,
        "reader",
    ]


def test_forgetting_a_page_still_erases_what_a_model_said_with_it_in_view(kb, sql, judged_while_open):
    kb.forget("docs/hr/a.md")
    assert sql.execute("SELECT count(*) FROM challenge").fetchone() == (0,)


def test_lifting_a_restriction_asks_nothing_again(kb, deferred):
    deferred({"a": THIRTY, "b": FOURTEEN, "hr/a": REPEATED})
    assert not any("Zebras" in text for key, text in transcript(kb) if key.startswith("challenge"))
    release(kb, "docs/hr/a.md")
    report = deferred(readers=[])
    assert (report.requests.waiting, report.conflicts) == (0, 1)


@pytest.mark.parametrize("rounds", [0, 1], ids=["readings", "challenges"])
def test_requests_that_wait_are_packed_anew_when_a_page_is_restricted(kb, deferred, rounds):
    deferred({"a": THIRTY, "b": FOURTEEN, "hr/a": SEVEN}, readers=[])
    for _ in range(rounds):
        kb.submit_replies(replies_to(kb.next_requests()), model="reader")
    deferred()
    assert "zebra" not in str(transcript(kb.as_reader()))
    assert kb.as_reader().explain_conflict()[0].reason == REASON
    answer_all(kb)
    assert sides(kb) == [["docs/a.md", "docs/b.md", "docs/hr/a.md"]]


def test_a_reader_gets_and_answers_only_the_requests_that_they_may_read(kb, deferred, tmp_path):
    deferred({"a": THIRTY, "hr/a": SEVEN})
    everyone = kb.as_reader("legal")
    assert [view.requests().waiting for view in (everyone, kb.as_reader("hr"), kb)] == [1, 2, 2]
    assert everyone.export_requests("out.jsonl", model="reader") == 1
    assert "zebra" not in (tmp_path / "out.jsonl").read_text()
    (hidden,) = replies_to(request for request in kb.next_requests() if "zebra" in request.text)
    unknown = "read-" + "0" * 24
    reports = [everyone.submit_replies([reply], model="reader") for reply in (hidden, hidden | {"custom_id": unknown})]
    assert str(reports[0]).replace(hidden["custom_id"], unknown) == str(reports[1])
    assert (reports[0].taken, reports[0].requests.waiting, kb.requests().waiting) == (0, 1, 2)
    for deed in (everyone.abandon_batches, everyone.replay):
        with pytest.raises(riverbank.OwnerOnlyError):
            deed()


def test_a_reader_answers_the_extractions_of_their_own_sources(kb, project):
    project.write("riverbank.yaml", f"{WITH_LLM}\nsources: [{{match: 'hr/*', readers: [hr]}}]\n")
    project.write("a.md", "Acme was founded in 1998.")
    project.write("hr/a.md", "Zebra was founded in 2001.")
    kb.compile("docs", defer=True)
    everyone = kb.as_reader()
    (request,) = everyone.next_requests()
    report = everyone.submit_replies([{"custom_id": request.custom_id, "reply": {"claims": []}}], model="reader")
    assert (request.paths, report.taken, report.problems, report.requests.waiting) == (["docs/a.md"], 1, [], 0)
    assert [request.paths for request in kb.next_requests()] == [["docs/hr/a.md"]]


def test_a_model_that_answers_a_reader_is_sent_nothing_hidden(kb, company, model):
    company({"a": THIRTY, "hr/zebra": SEVEN})
    question, claim = "When is a claim due?", "A claim is due in a week."
    unsure = {
        "answers": [{"sentences": [], "suffices": "none", "search": "zebra"}],
        "decisions": [{"supporting": [], "contradicting": [], "search": "zebra"}],
    }
    model.script = lambda _: json.dumps(unsure)

    def sent_for(view):
        del model.requests[:]
        view.ask(question)
        view.ask(question, judge="llm")
        view.check(claim, judge="llm")
        view.assess(claim, view.rag_context(question, judge="llm"), judge="llm")
        return " ".join(request.text for request in model.requests)

    assert "dismissal" in sent_for(kb.as_reader("hr"))
    sent = sent_for(kb.as_reader())
    assert "30 days" in sent and "dismissal" not in sent and "hr/" not in sent


def test_restricted_statements_take_no_place_among_the_nearest(kb, company, sql, monkeypatch):
    def neighbours():
        rows = "SELECT statement, others FROM neighbourhood WHERE statement NOT IN (SELECT id FROM restricted)"
        return dict(sql.execute(rows).fetchall())

    def compile_pages(pages, **options):
        return company(pages, "name: company\nsemantic: true\n", **options)

    monkeypatch.setattr(local_judge, "load", lambda: None)
    monkeypatch.setattr(local_judge, "judge_pairs", lambda pairs: [None] * len(pairs))
    bonus = "# Hiring\n\nNew hires get a referral bonus of $5,000."
    compile_pages({"a": bonus, "b": "# FAQ\n\nNew employees receive a $3,000 referral bonus.", "c": "Friends pay."})
    alone = neighbours()
    crowd = {f"hr/{number}": bonus.replace("$5,000", f"$5,000 in team {number}") for number in range(17)}
    compile_pages({"hr/copy": bonus, **crowd}, readers="")
    assert not alone.items() <= neighbours().items()
    report = compile_pages({})
    assert (neighbours(), report.statements_embedded, report.pairs_judged) == (alone, 0, 0)

    found, first_seen = [], by_meaning._first_seen
    monkeypatch.setattr(by_meaning, "_FIRST_TRIED", 2)
    monkeypatch.setattr(
        by_meaning, "_first_seen", lambda *given: found.append((given[1], first_seen(*given))) or found[-1][1]
    )
    for view in (kb.as_reader(), kb.as_reader("hr")):
        view.rag_context("What do new hires in a team get for a referral?")
    (index, nearest), (same, of_hr) = found[0], found[-1]
    assert index is same and set(nearest) == set(alone) and len(of_hr) == 16
