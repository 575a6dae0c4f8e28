"""A correction or an added fact loses readers with what it rests on, and gains none until that is lifted."""

import pytest
from fastapi.testclient import TestClient

from riverbank.model.status import Status
from riverbank.web.app import make_app
from riverbank.web.settings import Settings

PAGES = {"acme": "Acme is based in Oslo.", "hr/plan": "Falcon was founded in 1998. Falcon is based in Turin."}
UNRELATED = {"legal/terms": "Invoices are paid within thirty days."}


def facts_of(view):
    return " ".join(fact.text for fact in view.facts(status=list(Status)))


@pytest.mark.parametrize("is_restricted_first", [True, False])
def test_an_added_fact_is_restricted_though_the_page_that_named_its_value_is_gone(kb, company, is_restricted_first):
    company(PAGES, **({} if is_restricted_first else {"readers": ""}))
    kb.add_fact("Acme", "auditor", "Falcon")
    company({"hr/plan": None}, readers="")
    company(UNRELATED)
    assert "Falcon" not in facts_of(kb.as_reader())
    assert "Acme — auditor: Falcon" in facts_of(kb.as_reader("hr"))


def test_a_fact_about_a_name_from_another_added_fact_is_restricted_and_lifted_with_it(kb, company):
    company(PAGES, readers="")
    kb.add_fact("Falcon", "auditor", "Heron")
    kb.add_fact("Heron", "founded", "1950")
    company({})
    assert "Heron" not in facts_of(kb.as_reader())
    assert "Heron — founded: 1950" in facts_of(kb.as_reader("hr"))
    company({}, readers="")
    kb.compile("docs", lift_readers="hr/*")
    assert not kb.has_restrictions


def test_a_correction_is_not_published_by_an_open_page_that_repeats_what_it_corrects(kb, project, company):
    company(PAGES | UNRELATED)
    kb.as_reader("hr").correct(project.fact("founded: 1998").id, "1950")
    company({"news": "Falcon was established in 1998."}, readers="")
    kb.compile("docs", lift_readers="legal/*")
    assert "1950" not in facts_of(kb.as_reader())
    kb.compile("docs", lift_readers="hr/*")
    assert not kb.has_restrictions


def test_a_reader_undoes_a_correction_that_a_hidden_page_also_states(kb, project, company):
    company({"acme": "Acme was founded in 1995.", "hr/acme": "Acme was established in 1998."})
    staff = kb.as_reader()
    right, wrong = staff.correct(project.fact("founded: 1995").id, "1998")
    assert [fact.id for fact in staff.undo(right.id)] == [wrong.id]
    assert "1998" not in facts_of(staff)


def test_so_does_the_web_app_when_nothing_of_the_verdict_is_left_to_show(kb, company):
    company({"acme": PAGES["acme"], "hr/acme": "Acme was founded in 1998."})
    (added,) = kb.add_fact("Acme", "founded", "1998")
    client = TestClient(make_app(kb, Settings()), "http://127.0.0.1", headers={"Accept": "application/json"})
    reply = client.post("/verdict", data={"action": f"undo {added.id}", "by": "Ada"})
    assert (reply.status_code, reply.json()["facts"]) == (200, [])
