"""The stores and backups that releases wrote, opened by today's code. scripts/pin_release.py made them."""

import gzip
import json
import os
import shutil
import subprocess
from pathlib import Path

import psycopg
import pytest

import riverbank
from helpers import as_admin

pytestmark = pytest.mark.slow

FIXTURES = Path(__file__).parents[1] / "fixtures"
FORGOTTEN = "docs/suppliers/private.md"
QUERIES = {
    "believed": "SELECT * { ?s ?p ?o FILTER STRSTARTS(STR(?p), 'http://example.org/') }",
    "evidence": """SELECT ?fact ?status ?quote {
        ?fact a pgc:Fact ; rdf:predicate ex:founded ; pgc:epistemicStatus ?status ;
            pgc:hasEvidence/pgc:quote ?quote }""",
    "loaded": "SELECT * { GRAPH ex:regions { ?s ?p ?o FILTER (!isBlank(?s) && !isBlank(?o)) } }",
    "loaded blank node": "SELECT ?name { GRAPH ex:regions { ex:Norway ex:borders/ex:name ?name } }",
}


@pytest.fixture(params=["release_1", "release_5"])
def release(request):
    """The folder of a release's files, which is named after its store format."""
    return FIXTURES / request.param


@pytest.fixture
def released_url(server, release):
    """The URL of a new database with the release's store in it, in its own format until riverbank connects to it."""
    url = server.create("")
    command = ["psql", "--no-psqlrc", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1", "--file=-", url]
    script = gzip.decompress((release / "store.sql.gz").read_bytes())
    subprocess.run(command, input=script, stdout=subprocess.DEVNULL, check=True)
    yield url
    server.drop(url)


@pytest.fixture(params=["store", "backup"])
def released(request, release):
    """The release's store, upgraded in place or restored from its backup."""
    is_backup = request.param == "backup"
    with riverbank.connect(request.getfixturevalue("url" if is_backup else "released_url")) as kb:
        if is_backup:
            kb.restore(release / "store.backup")
        yield kb


def fact_id(kb, subject, predicate, value):
    facts = kb.facts(f"ex:{predicate}", status=list(riverbank.Status))
    (found,) = (one.id for one in facts if (one.subject_label, one.object_label) == (subject, value))
    return found


def statement_id(kb, words):
    (found,) = (one.id for one in kb.statements(status=list(riverbank.Status)) if words in one.text)
    return found


def status_of(kb, *triple):
    return kb.explain(fact_id(kb, *triple)).status


def answers(kb):
    """What the store says of itself, as JSON."""
    facts = kb.facts(status=list(riverbank.Status))
    entities = (kb.entity_page(iri) for iri in sorted({one.subject for one in facts if one.status != "deprecated"}))
    found = {
        "status": kb.status().to_json() | {"store": None},
        "facts": {one.id: kb.explain(one.id) for one in facts},
        "conflicts": kb.explain_conflict(),
        "departures": kb.departures(),
        "absences": kb.absences(),
        "assumptions": kb.assumptions(),
        "entities": {one.iri: {"label": one.label, "names": one.names} for one in entities},
        "boundaries": kb.boundaries(),
        "rejections": kb.rejections(),
        "audit": kb.audit(),
        "diff": kb.diff(),
        "sparql": {
            name: sorted(" ".join(row[one].n3() for one in sorted(row.labels)) for row in kb.query(query))
            for name, query in QUERIES.items()
        },
    }
    return as_json(found)


def statement_answers(kb, earlier):
    """What a store of format 5 also says: its statements, and what it held at an `earlier` time."""
    statements = kb.statements(status=list(riverbank.Status))
    found = {
        "statements": {one.id: kb.explain(one.id) for one in statements},
        "earlier": earlier,
        "then": {
            "facts": kb.facts(status=list(riverbank.Status), as_of=earlier),
            "statements": kb.statements(as_of=earlier),
            "disagreements": kb.explain_conflict(as_of=earlier),
        },
    }
    return as_json(found)


def as_json(found):
    return json.loads(json.dumps(found, default=lambda value: value.to_json()))


def differences(recorded, found, path=""):
    """A new key is no difference."""
    if isinstance(recorded, dict) and isinstance(found, dict):
        for key, value in recorded.items():
            yield from differences(value, found[key], f"{path}.{key}") if key in found else [f"{path}.{key} is gone"]
    elif isinstance(recorded, list) and isinstance(found, list) and len(recorded) == len(found):
        for number, pair in enumerate(zip(recorded, found, strict=True)):
            yield from differences(*pair, f"{path}[{number}]")
    elif recorded != found:
        yield f"{path} was {recorded!r:.300}, and is {found!r:.300}"


def test_the_pinned_store_and_backup_have_the_format_of_their_release(released_url, release):
    number = int(release.name.removeprefix("release_"))
    with psycopg.connect(released_url) as connection:
        assert connection.execute("SELECT count(*) FROM riverbank.migration").fetchone() == (number,)
    with gzip.open(release / "store.backup") as lines:
        assert lines.readline().endswith(f"store format {number}\n".encode())


def test_all_that_the_release_answered_is_still_found(released, release):
    recorded, found = json.loads((release / "answers.json").read_bytes()), answers(released)
    if release.name == "release_1":
        # It showed a rebuttal as a second objection, and gave the objection the rebutter's name.
        argued = recorded["facts"]["62d6ea81d6"]
        argued["verdicts"][1] |= {"kind": "rebut", "note": argued["arguments"][0]["rebuttal"]}
        argued["arguments"][0] |= {"by": "reviewer-a", "rebutted_by": "reviewer-b"}
        found["conflicts"] = [one for one in found["conflicts"] if one["kind"] != "statement"]
        found["status"]["conflicts"] -= 1
    else:
        found |= statement_answers(released, recorded["earlier"])
        # Its llm judge saw pairs, so today's has read nothing yet. Weekdays were no values.
        recorded["status"]["compared"] |= {"by_meaning": 0, "judge": "llm"}
        for statement in (one for one in recorded["statements"].values() if "Mondays" in one["text"]):
            statement["quantities"].append({"value": "Monday", "unit": "weekday", "bound": "exact"})
    changed = list(differences(recorded, found))
    assert not changed, "\n".join(changed)
    assert found["facts"].keys() == recorded["facts"].keys()


def test_what_reviewers_decided_can_still_be_undone(released):
    for triple, before, after in [
        (("Acme", "founded", "1995"), "verified", "disputed"),
        (("Acme", "auditor", "Fjord Revisjon"), "deprecated", "extracted"),
        (("Hooli", "founded", "2004"), "disputed", "extracted"),
    ]:
        assert status_of(released, *triple) == before
        released.undo(fact_id(released, *triple), by="reviewer-c")
        assert status_of(released, *triple) == after
    assert status_of(released, "Acme", "founded", "1997") == "disputed"
    assert [one.label for one in released.undo_entities("Initrode")] == ["Initech", "Initrode"]
    assert [one.label for one in released.undo_entities("Acme Fasteners")] == ["Acme"]
    assert status_of(released, "Vandelay", "city", "Lisbon") == "disputed"
    released.restore_assumption("recent")
    assert status_of(released, "Vandelay", "city", "Lisbon") == "extracted"
    assert released.forget(FORGOTTEN, undo=True).paths == [FORGOTTEN]


def test_the_assumptions_are_the_same_when_a_new_one_makes_the_store_derive_them_again(released):
    before = released.assumptions()
    added = released.add_assumption("The minutes are complete.", scope="minutes.md")
    assert [one for one in released.assumptions() if one != added] == before


def test_a_recompile_keeps_every_status_while_a_model_is_asked_with_todays_prompt(released, release, model):
    def statuses():
        return {one.id: (one.text, one.status) for one in released.facts(status=list(riverbank.Status))}

    before, sources = statuses(), released.status().sources
    shutil.copytree(release / "docs", "docs")
    report = released.compile("docs", defer=True)
    assert (report.failures, report.forgotten, model.requests) == ([], [FORGOTTEN], [])
    assert (released.status().sources, report.requests.extract) == (sources, 1)
    # The vectors of format 5 are of an unknown revision of the model, and of only the start of a long statement.
    assert report.statements_embedded == {"release_1": 0, "release_5": 45}[release.name]
    assert before.items() <= statuses().items()
    Path("docs/suppliers/new.md").write_text("Globex is audited by Delta Audit.")
    assert released.compile("docs", defer=True).sources_changed == 1
    assert released.absences("Globex") == []


@pytest.mark.parametrize("release", ["release_5"], indirect=True)
def test_the_verdicts_on_statements_and_the_corrections_can_still_be_undone(released):
    for words, before, after in [
        ("is 3 months", "verified", "disputed"),
        ("after 8 hours", "extracted", "disputed"),
        ("front desk", "disputed", "extracted"),
        ("at 11:30", "deprecated", "extracted"),
    ]:
        statement = statement_id(released, words)
        assert released.explain(statement).status == before
        released.undo(statement, by="reviewer-c")
        assert released.explain(statement).status == after


@pytest.mark.parametrize("release", ["release_1"], indirect=True)
def test_it_gains_its_statements_from_its_stored_texts(released):
    """Its files are nowhere, and no model is set up."""
    (conflict,) = (one for one in released.explain_conflict() if one.kind == "statement")
    assert sorted(conflict.differs) == ["15 minutes", "5 minutes"]
    assert FORGOTTEN not in {piece.path for one in released.statements() for piece in one.evidence}


@pytest.mark.parametrize("release", ["release_1"], indirect=True)
def test_a_role_that_only_reads_is_told_who_has_to_upgrade_and_reads_on_afterwards(released_url):
    role = f"reader_{os.getpid()}"
    with psycopg.connect(as_admin(released_url), autocommit=True) as admin:
        admin.execute(f"CREATE ROLE {role} LOGIN; GRANT USAGE ON SCHEMA riverbank TO {role}")
        admin.execute(f"GRANT SELECT ON ALL TABLES IN SCHEMA riverbank TO {role}")
    with pytest.raises(riverbank.StoreError, match=r"older riverbank.*ordinary"):
        riverbank.connect(f"{released_url}&user={role}")
    riverbank.connect(released_url).close()
    with riverbank.connect(f"{released_url}&user={role}") as kb:
        assert kb.statements() and kb.explain_conflict()


@pytest.mark.parametrize("release", ["release_1"], indirect=True)
def test_the_time_before_the_upgrade_has_the_statuses_that_the_log_holds(released):
    fact = released.facts(status="verified")[0]
    history = released.explain(fact.id).history
    with pytest.warns(riverbank.PartialHistoryWarning):
        then, before = released.facts(as_of=history[-1].at), released.facts(as_of="2001-01-01")
    assert (fact.id, fact.status) in [(one.id, one.status) for one in then]
    assert before == []


def test_its_sources_gain_their_standing_and_editions_and_keep_every_verdict(released, release):
    def verdicts():
        claims = (*released.facts(status=list(riverbank.Status)), *released.statements(status=list(riverbank.Status)))
        return {claim.id: own for claim in claims if (own := released.explain(claim.id).verdicts)}

    before = verdicts()
    shutil.copytree(release / "docs", "docs")
    with Path("docs/suppliers/riverbank.yaml").open("a") as profile:
        profile.write("  - {match: minutes.md, standing: archived}\n  - {match: acme.md, edition: '2'}\n")
    report = released.compile("docs/suppliers", judge="words")
    assert {(group.kind, group.example) for group in report.taken_for} == {
        ("archived", "docs/suppliers/minutes.md"),
        ("latest_edition", "docs/suppliers/acme.md"),
    }
    assert before and verdicts() == before
