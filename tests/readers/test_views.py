"""The views fail closed, and a reader's search is that of the pages that they may read."""

from pathlib import Path

from riverbank.store.reader_views import _definitions

# A reader needs nothing of these, so they are empty in a reader's view.
CLOSED = {
    *("added_assumption", "breach", "extraction", "fingerprint", "forgotten", "job_report"),
    *("judgement", "model_batch", "posting", "queued_profile", "restricted_word", "running_compile", "verdict_basis"),
    *("readers_change", "renamed_source", "restricted_folder", "withheld_source"),
    *("asked_question", "asking", "revision", "vector_block"),
}


def test_a_table_that_no_one_has_thought_about_is_empty_for_a_reader(kb, sql, company):
    sql.execute("CREATE TABLE unheard_of AS SELECT 'secret' AS word")
    company({"hr/a": "Acme was founded in 1998."})
    with kb.as_reader("hr")._database.read() as session:
        assert session.connection.execute("SELECT * FROM unheard_of").fetchall() == []
        tables = {name for name in session.store.tables() if not name.startswith("past_")}
    assert tables - _definitions().keys() == {"unheard_of", *CLOSED}


def test_a_view_of_a_view_gains_no_group(kb, company):
    company({"hr/a": "Acme was founded in 1998.", "legal/b": "Bolt was founded in 1990."})
    narrowed = kb.as_reader("hr").as_reader(["hr", "legal"])
    assert [fact.subject_label for fact in narrowed.facts("founded")] == ["Acme"]


def test_a_view_that_was_made_earlier_obeys_a_new_restriction(kb, company):
    staff = kb.as_reader()
    company({"hr/a": "Acme was founded in 1998."}, readers="")
    assert staff.query("ASK { ?s ex:founded ?year }").askAnswer
    company({})
    assert not staff.query("ASK { ?s ex:founded ?year }").askAnswer
    assert (staff.status().sources, staff.list_compiles().total, staff.search("").entities.total) == (0, 0, 0)


def test_an_empty_list_lets_only_the_owner_read(kb, company):
    company({"a": "Acme was founded in 1998."}, readers="sources: [{match: a.md, readers: []}]")
    assert kb.facts("founded") and kb.as_reader(["hr", ""]).facts() == []


def test_hidden_pages_change_neither_the_ranking_nor_the_candidates(kb, company):
    pages = {"leave": "# Leave\n\nStaff get 25 days of annual leave.", "desks": "# Desks\n\nStaff get a desk."}
    company(pages)
    question = "How many days of annual leave do staff get?"
    before = kb.rag_context(question).to_json()
    company({f"hr/{number}": f"# Annual leave {number}\n\n{question} Annual leave days." for number in range(80)})
    assert kb.as_reader().rag_context(question).to_json() == before


def test_a_move_into_or_out_of_a_restricted_folder_is_hidden(kb, company):
    text = "# Travel\n\nTrains are booked by the office."
    company({"a": text, "hr/other": "Desks are free."})
    company({"a": None, "hr/hidden": text})
    assert [move.after for move in kb.as_reader("hr").diff().moved] == ["docs/hr/hidden.md"]
    assert [own.moved for own in kb.as_reader().list_compiles().items if own.moved] == []
    Path("docs/hr/hidden.md").rename("docs/b.md")
    kb.compile("docs", lift_readers=["docs/b.md"])
    assert [move.before for move in kb.diff().moved] == ["docs/hr/hidden.md"]
    assert kb.as_reader().statements("docs/b.md") and "hidden" not in repr(kb.as_reader().diff(0))
