"""On outside data, which is read in place."""

import json

import pyshacl
import pytest
from rdflib import Graph

from helpers import ROOT
from riverbank.sources.decode import read_text


def test_runbooks_that_lack_a_section_are_told_with_the_reason(kb, data):
    report = kb.compile(data / "runbooks", profile="procedural")
    lacking = {(one.subject_label, one.predicate_label): one.kind for one in report.absences}
    assert lacking["KubeletPlegDurationHigh", "impact"] == "placeholder"
    assert lacking["KubeAggregatedAPIDown", "mitigation"] == "placeholder"
    assert lacking["KubeAPIErrorBudgetBurn", "diagnosis"] == "no_section"
    assert lacking["TargetDown", "mitigation"] == "stated_none"
    assert ("KubePodNotReady", "mitigation") not in lacking
    assert not any(one.path.endswith("_index.md") for one in report.absences)


@pytest.mark.parametrize(
    ("folder", "profile"), [("runbooks", "procedural"), ("decisions", "decisions"), ("rfc", "policy")]
)
def test_every_quote_is_at_its_offsets_and_the_graph_passes_its_shapes(kb, data, tmp_path, folder, profile):
    report = kb.compile(data / folder, profile=profile)
    assert report.failures == []
    # A later decision does give two environments other IP ranges.
    assert all("IP Range" in claim.scope for conflict in kb.explain_conflict() for claim in conflict.claims)
    evidence = [piece for fact in (*kb.facts(), *kb.statements()) for piece in fact.evidence]
    assert len(evidence) > 50
    for piece in evidence:
        text = read_text(tmp_path / piece.path)
        assert (text[piece.start : piece.end], text.count("\n", 0, piece.start) + 1) == (piece.quote, piece.line)
    graph = kb.query("CONSTRUCT WHERE { ?s ?p ?o }").graph
    conforms, _, violations = pyshacl.validate(graph, shacl_graph=Graph().parse(ROOT / "ontology" / "pgc-shapes.ttl"))
    assert conforms, violations


def test_a_compile_tells_most_hedged_sentences_from_others(data, project, kb):
    rows = [json.loads(line) for line in (data / "bioscope" / "abstracts.jsonl").read_text().splitlines()][-999::2]
    project.compile(abstracts="\n\n".join(row["text"] for row in rows))
    found = {piece.line // 2 for one in kb.statements(status="speculative") for piece in one.evidence}
    gold = {at for at, row in enumerate(rows) if row["speculation"]}
    assert 2 * len(found & gold) / (len(found) + len(gold)) > 0.8
