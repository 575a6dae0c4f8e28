"""Explains why a fact has its status."""

from riverbank.model.status import Status
from riverbank.read.conflicts import arguments_for, departures, open_conflicts
from riverbank.read.history import former_evidence
from riverbank.read.lookup import find_fact, stored_among
from riverbank.read.proof_trees import ProofTrees
from riverbank.read.reader import Reader, instant
from riverbank.results.knowledge import Explanation, Transition, Verdict
from riverbank.store.terms import read_terms


def explain(reader: Reader, fact: int) -> Explanation:
    stated, trees = reader.facts([fact]), ProofTrees(reader, [fact])
    proof = trees.steps([fact])
    return Explanation(
        **vars(stated[fact]),
        history=history_of(reader, fact),
        verdicts=_verdicts_on(reader, fact),
        premises=proof[0].premises if proof else [],
        proof=proof,
        assumptions=reader.assumptions(list(trees.walk([fact]))),
        arguments=arguments_for(reader, stated)[fact],
        conflicts=open_conflicts(reader, [fact]),
        departures=departures(reader, [fact]),
        former_evidence=former_evidence(reader, fact),
    )


def _verdicts_on(reader: Reader, fact: int) -> list[Verdict]:
    verdicts = []
    for kind, by, at, note, undone_by, undone_at, why, action, paired in reader.session.read.verdicts(fact=fact):
        others = list(reader.facts(stored_among(reader.session, set(paired))).values()) if paired else []
        undone = instant(undone_at) if undone_at else None
        verdicts.append(Verdict(kind, by, instant(at), note, undone_by, undone, why, action, others))
    return verdicts


def history_of(reader: Reader, fact: int) -> list[Transition]:
    entries = reader.session.read.history(fact=fact)
    actors = read_terms(reader.session, (entry.actor for entry in entries))
    return [
        Transition(Status(origin) if origin else None, Status(target), cause, actors[actor].lexical, instant(at))
        for origin, target, cause, actor, at in entries
    ]


def explain_named(reader: Reader, argument: str) -> Explanation:
    return explain(reader, find_fact(reader, argument))
