"""Every edge of the state machine is reached through the public API."""

import itertools

import pytest

from helpers import PREFIXES
from riverbank.model.transitions import EDGES

pytestmark = pytest.mark.slow

PROFILE = """
name: edges
prefixes: {ex: "http://example.org/"}
ontology: [axioms.ttl]
editorial_policy: {confidence_threshold: 0.85}
predicates:
  - {iri: ex:owner, range: owl:Thing, phrases: [owned by]}
  - {iri: ex:holder, range: owl:Thing, phrases: [held by]}
  - {iri: ex:duty, role: must}
"""
# Ways to say one thing of a subject, by the status that each gives. A duty is another fact.
IS = {
    "extracted": "{0} is owned by Globex.",
    "predicted": "# {0}\n\nIt is owned by Globex.",
    "speculative": "{0} might be owned by Globex.",
    "inferred": "{0} is held by Globex.",
}
MUST = {
    "normative": "{0} must be owned by Globex.",
    "predicted": "# {0}\n\nIt must be owned by Globex.",
    "speculative": "{0} must probably be owned by Globex.",
}


def test_every_edge_is_reached(project, kb):
    project.write("axioms.ttl", f"{PREFIXES} ex:holder rdfs:subPropertyOf ex:owner .")
    pairs = [pair for ways in (IS, MUST) for pair in itertools.permutations(ways.values(), 2)]
    singles = [*IS.values(), MUST["normative"]]

    def say(prefix, texts):
        project.compile(PROFILE, **{f"{prefix}{at}": text.format(f"{prefix}{at}x") for at, text in enumerate(texts)})

    def facts(prefix):
        return [one.id for one in kb.facts("ex:owner") if one.subject_label.startswith(prefix)]

    say("Edited", [first for first, _ in pairs])
    say("Edited", [second for _, second in pairs])

    say("Reviewed", singles)
    for fact in facts("Reviewed"):
        kb.accept(fact), kb.undo(fact), kb.reject(fact), kb.undo(fact)
        kb.argue(fact, "I doubt it."), kb.accept(fact), kb.reject(fact), kb.undo(fact), kb.undo(fact)
        kb.reject(fact), kb.undo(fact), kb.argue(fact, rebuttal="It is so."), kb.undo(fact)

    say("Undermined", singles)
    kb.invalidate_assumption(kb.add_assumption("It is current.", scope="Undermined*").id)

    say("Denied", singles)
    denials = ["{0} is not owned by Globex. " + IS["extracted"]] * 3
    say(
        "Denied",
        [*denials, f"{singles[3]} {{0}} is not owned by Globex.", f"{singles[4]} {{0}} must not be owned by Globex."],
    )

    say("Fallen", [IS["inferred"]] * 2)
    first, second = facts("Fallen")
    kb.accept(first), kb.argue(second, "I doubt it.")
    say("Fallen", ["", ""])

    for predicate in ("ex:owner", "ex:owner", "ex:duty"):
        kb.undo(kb.add_fact("Added", predicate, "Globex")[0].id)

    for prefix in ("Gone", "Merged", "Reprofiled"):
        say(prefix, [*singles, IS["extracted"], IS["extracted"]])
        kb.accept(kb.facts(f"{prefix}5x")[0].id), kb.argue(kb.facts(f"{prefix}6x")[0].id, "I doubt it.")
    say("Gone", [""] * 7)
    say("Gone", singles)
    project.compile(longer="Globex Holdings International is big.")
    kb.merge_entities("Globex", "Globex Holdings International")
    kb.undo_entities("Globex")
    project.compile(PROFILE.replace("[owned by]", "[run by]"))
    project.compile(PROFILE)
    project.compile(PROFILE + "sources: [{standing: archived}]", archived=IS["extracted"].replace("{}", "Archived"))

    query = (
        "SELECT DISTINCT ?from ?to ?why { ?t pgc:toStatus ?to ; pgc:cause ?why OPTIONAL { ?t pgc:fromStatus ?from } }"
    )
    assert set(project.rows(query)) == {(origin or "", target, cause) for origin, target, cause in EDGES}
