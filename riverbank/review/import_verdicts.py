"""Applies imported verdicts, which may be out of date and may come from reviewers who disagree."""

from collections import defaultdict

from riverbank.model.status import Status
from riverbank.model.terms import iri
from riverbank.read.lookup import stored_among
from riverbank.read.reader import Reader
from riverbank.results.knowledge import Fact
from riverbank.results.reports import Disagreement, ImportReport, Outdated
from riverbank.review import verdicts
from riverbank.review.label_studio import Labelled, fingerprint
from riverbank.store.reader_views import as_owner
from riverbank.store.term_ids import term_id


def apply_verdicts(reader: Reader, labelled: list[Labelled]) -> ImportReport:
    """Skips a fact that has changed, or whose verdicts disagree with each other or with one already in the store."""
    session = reader.session
    given = [one for one in labelled if one.kind]
    done = set(session.verdicts.imported_verdicts(keys=[one.key for one in given]))
    by_fact: dict[int, list[Labelled]] = defaultdict(list)
    for one in given:
        by_fact[term_id(iri(one.fact))].append(one)
    facts = reader.facts(stored_among(session, by_fact))
    rivals = {fact: set(own) for fact, own in verdicts.rivals_of(session, facts).items()}
    known = facts | reader.facts(set[int]().union(*rivals.values()))

    stances: dict[int, dict[str, set[str]]] = defaultdict(lambda: {"accept": set(), "reject": set()})
    for row in session.verdicts.standing_reviewers(ids=known):
        stances[row.fact][row.kind].add(row.reviewer)
    changed, live = [], {}
    for fact, own in by_fact.items():
        if not (new := [one for one in own if one.key not in done]):
            continue
        if why := _change(facts.get(fact), new, {known[one].iri for one in rivals.get(fact, ())}, stances[fact]):
            changed.append(Outdated(own[0].fact, own[0].claim, why, sorted(one.reviewer for one in new)))
            continue
        live[fact] = new
        for one in new:
            stances[fact][str(one.kind)].add(one.reviewer)

    disagreements, due = [], []
    for fact, new in live.items():
        accepted = stances[fact]["accept"]
        against = stances[fact]["reject"].union(*(stances[rival]["accept"] for rival in rivals[fact] if accepted))
        if accepted and against:
            disagreements.append(Disagreement(facts[fact], sorted(accepted), sorted(against)))
        else:
            due += [(fact, one) for one in new]
    # Apply rejections first, so that each is recorded under its own reviewer before an acceptance implies it.
    for fact, one in sorted(due, key=lambda pair: pair[1].kind == "accept"):
        verdicts.add(session, fact, verdicts.Reviewer(one.reviewer, one.note), accepted=one.kind == "accept")
    with as_owner(session):
        session.copy("imported_verdict", ["key"], [[one.key] for _, one in due])
    return ImportReport(len(due), len(done), len(labelled) - len(given), disagreements, changed)


def _change(fact: Fact | None, new: list[Labelled], rivals: set[str], stances: dict[str, set[str]]) -> str | None:
    if fact is None or (fact.status is Status.DEPRECATED and not (stances["reject"] and fact.evidence)):
        return "it is no longer in any source"
    if any(one.fingerprint != fingerprint(fact) for one in new):
        return "its wording or its evidence has changed"
    if any(one.kind == "accept" and not rivals <= one.rivals for one in new):
        return "it has a new rival, which accepting it would reject unseen"
    return None
