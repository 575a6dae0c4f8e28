"""Why a fact has its status, and what is in conflict."""

from riverbank.answer.lookup import Things, facts_about
from riverbank.answer.reader import Reader, instant
from riverbank.answer.values import Conflict, Explanation, Transition, Verdict
from riverbank.model.status import Status
from riverbank.store.terms import read_terms


def explain(reader: Reader, fact: int) -> Explanation:
    entries = reader.session.rows("history", fact=fact)
    actors = read_terms(reader.session, (entry.actor for entry in entries))
    history = [
        Transition(Status(origin) if origin else None, Status(target), cause, actors[actor].lexical, instant(at))
        for origin, target, cause, actor, at in entries
    ]
    verdicts = [
        Verdict(kind, reviewer, instant(at), note, undone_by, undone_at and instant(undone_at), undone_note)
        for kind, reviewer, at, note, undone_by, undone_at, undone_note in reader.session.rows("verdicts", fact=fact)
    ]
    stated = vars(reader.facts([fact])[fact])
    return Explanation(**stated, history=history, verdicts=verdicts, conflicts=reader.conflicts([fact]))


def explain_conflicts(reader: Reader, things: Things) -> list[Conflict]:
    return reader.conflicts(facts_about(reader, things, (Status.DISPUTED, Status.VERIFIED)) if any(things) else None)
