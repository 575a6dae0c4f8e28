import asyncio
import json
import sys

import pytest
from mcp import Client, StdioServerParameters

from helpers import SUPPLIERS
from scripted_judge import replies_to


@pytest.fixture
def known(project):
    project.compile(SUPPLIERS, a="Acme was founded in 1995. Acme is based in Oslo.", b="Acme was founded in 1997.")
    return project


def talk(url, flags, *calls):
    """The tools by name, and the result of each call."""

    async def run():
        server = StdioServerParameters(command=sys.executable, args=["-m", "riverbank", "mcp", "--db", url, *flags])
        async with Client(server) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            return tools, [await client.call_tool(name, arguments) for name, arguments in calls]

    return asyncio.run(run())


def test_an_agent_can_read_and_cannot_write(known, url):
    tools, (context, check, rows, conflicts, wrong, review) = talk(
        url,
        [],
        ("context", {"question": "Where is Acme based?"}),
        ("check", {"claim": "Acme is based in Rome."}),
        ("sparql", {"query": "SELECT ?name { [] ex:city/rdfs:label ?name }"}),
        ("explain_conflict", {"thing": "Acme"}),
        ("sparql", {"query": "CLEAR ALL"}),
        ("review", {"action": "accept", "fact": known.fact("1995").id, "note": ""}),
    )
    assert set(tools) == {"context", "check", "assess", "sparql", "explain_conflict", "statements", "fixes"}
    assert all(tool.annotations.read_only_hint for tool in tools.values())
    assert context.content[0].text == known.kb.rag_context("Where is Acme based?").text
    assert check.structured_content["epistemic_state"] == "CONTRADICTED"
    assert json.loads(rows.content[0].text)["results"]["bindings"][0]["name"]["value"] == "Oslo"
    assert len(conflicts.structured_content["conflicts"][0]["claims"]) == 2
    assert wrong.is_error and review.is_error and known.fact("1995").status == "disputed"


def test_an_agent_has_its_answer_graded(known, url):
    asked = {"question": "Where is Acme based?"}
    answers = ("Acme is based in Oslo [1].", "Acme is based in Oslo. It sells anvils.")
    _, (_, right, wrong) = talk(url, [], ("context", asked), *(("assess", asked | {"answer": own}) for own in answers))
    assert (right.structured_content["epistemic_state"], right.structured_content["judge"]) == ("KNOWN", "words")
    assert [span["text"] for span in wrong.structured_content["unsupported"]] == ["sells anvils"]


def test_it_reviews_when_asked_to_and_does_not_go_round_a_boundary(known, url):
    known.compile(SUPPLIERS + "boundaries: [{id: places, predicate: ex:city, refuse: true}]")
    fact = known.fact("1995").id
    calls = ("review", {"action": "accept", "fact": fact, "note": "Checked."}), ("sparql", {"query": "ASK {}"})
    _, (review, rows) = talk(url, ["--review-as", "helper"], *calls)
    assert [one["status"] for one in review.structured_content["facts"]] == ["verified", "deprecated"]
    assert known.kb.explain(fact).verdicts[0].by == "helper"
    assert rows.is_error and "--unguarded" in rows.content[0].text


def test_an_agent_sees_statements_and_their_conflicts_and_can_dismiss_one(project, url):
    project.compile(a="# Logs\n\nAudit logs are kept for 30 days.", b="Audit logs are kept for 90 days.")
    one, other = (each.id for each in project.kb.statements())
    _, (listed, conflicts, _) = talk(
        url,
        ["--review-as", "agent"],
        ("statements", {"path": "docs/a.md"}),
        ("explain_conflict", {"thing": "audit logs"}),
        ("review", {"action": "dismiss", "fact": one, "other": other, "note": "Two systems."}),
    )
    assert [each["scope"] for each in listed.structured_content["statements"]] == ["Logs"]
    assert sorted(conflicts.structured_content["conflicts"][0]["differs"]) == ["30 days", "90 days"]
    assert project.kb.explain_conflict() == []


def test_an_agent_answers_the_waiting_requests_under_its_name_unless_a_boundary_refuses(project, kb, url):
    project.compile(a="Hand in your CLAIM within 30 days.", b="You have 14 days to get a CLAIM to Finance.")
    kb.compile("docs", judge="llm", defer=True)
    for left in (1, 0):
        (request,) = kb.next_requests()
        calls = ("next_requests", {}), ("submit_replies", {"replies": replies_to([request])})
        _, (given, taken) = talk(url, ["--answer-as", "agent"], *calls)
        assert given.structured_content["requests"][0]["text"] == request.text
        assert taken.structured_content == {"taken": 1, "problems": [], "waiting": left}
    assert [one.model for one in kb.explain_conflict()] == ["agent"]
    project.compile(SUPPLIERS + "boundaries: [{id: places, predicate: ex:city, refuse: true}]")
    _, refusals = talk(url, ["--answer-as", "agent"], ("next_requests", {}), ("fixes", {}))
    assert all(refused.is_error and "--unguarded" in refused.content[0].text for refused in refusals)
