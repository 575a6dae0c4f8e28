"""Takes the pages' verdict forms. A script gets JSON, and a browser with none is sent back to its page."""

from collections.abc import Callable
from textwrap import shorten
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from riverbank.api import KnowledgeBase
from riverbank.errors import StaleVerdictError, TransitionError, UsageError
from riverbank.model.status import Status
from riverbank.model.transitions import REASONER
from riverbank.results.knowledge import Fact, Verdict
from riverbank.web.guard import require_review, signer
from riverbank.web.readers import View
from riverbank.web.render import DONE, back_to, remember_reviewer, reviewer_of, show
from riverbank.web.settings import Settings

_OVERRULING = ("accept", "reject", "correct")


class VerdictForm(BaseModel):
    """`action` is a verb, then a fact's id, the status that the page showed, and the ids of any others that the
    button names: the rest of a pair, or what an acceptance rejects.

    With a verb alone, the id is `fact`. An undo has its verdict's id in the place of the status. `shown` has the ids
    of the rivals that the page showed, and `since` that of the latest verdict when it was made.
    """

    action: Literal["accept", "reject", "undo"] | str
    fact: str = ""
    by: str = ""
    note: str = ""
    value: str = ""
    subject: str = ""
    predicate: str = ""
    back: str = ""
    shown: str = ""
    since: str = ""


class _Order:
    def __init__(self, kb: KnowledgeBase, form: VerdictForm, by: str) -> None:
        self._kb, self._form, self._by = kb, form, by
        self.verb, fact, self.seen, self.other = (*form.action.split(), "", "", "", "")[:4]
        self.fact, self._named = fact or form.fact, form.action.split()[3:]
        if self.verb not in (*DONE, "undo") or (self.verb == "undo" and self.seen and not self.seen.isdecimal()):
            raise HTTPException(422, "That is no verdict.")

    def give(self) -> dict[str, object]:
        if self.verb == "undo":
            return self._undo()
        self._refuse_the_unseen()
        try:
            ruled = self._rule()
        except TransitionError:
            told = self._kb.explain(self.fact) if self.fact else None
            latest = _standing(told.verdicts if told else [])
            if not (told and latest and (latest.kind, latest.by) == (self.verb, self._by)):
                raise
            ruled = [told]  # it was sent twice
        given = _standing([one for one in self._kb.explain(ruled[0].iri).verdicts if one.by == self._by])
        reply = _reply(self._in_words(ruled), ruled)
        if given is None:
            return reply
        if self.verb in _OVERRULING and (made := sum(fix.verdict.id == given.id for fix in self._kb.fixes())):
            words = "That made 1 fix" if made == 1 else f"That made {made:,} fixes"
            reply["link"] = {"text": words, "href": f"/fixes?verdict={given.id}"}
        return reply | {"undo": f"undo {ruled[0].id} {given.id}", "verdict": given.id}

    def _in_words(self, ruled: list[Fact]) -> str:
        done, first, rest = DONE[self.verb], _quoted(ruled[0]), ruled[1:]
        if self.verb in ("dismiss", "confirm") and rest:
            return f"{done} {first} and {_quoted(rest[0]) if len(rest) == 1 else f'{len(rest)} more'}."
        if self.verb == "accept" and rest:
            return f"{done} {first}, and rejected {len(rest)} against it."
        if self.verb != "correct":
            return f"{done} {first}."
        sides = map(self._kb.explain, sorted(set(self._form.shown.split()) - {fact.id for fact in ruled}))
        left = [_quoted(side) for side in sides if side.status is not Status.DEPRECATED]
        return f"{done} to {first}." + (f" That did not overrule {', '.join(left)}." if left else "")

    def _expected(self) -> str | None:
        """The status that the page showed, or the present one if only this reviewer's verdicts have led from that.

        What the reasoner derived or withdrew meanwhile is no one's decision, and so no reason to ask.
        """
        if not self.seen:
            return None
        told = self._kb.explain(self.fact)
        for step in reversed(told.history):
            if step.actor not in (self._by, REASONER):
                break
            if step.from_status == self.seen:
                return told.status
        return self.seen

    def _refuse_the_unseen(self) -> None:
        """A colleague's objection, or a new rival, can leave the status as it was."""
        if not (self.fact and self._form.since.isdecimal()):
            return
        told = self._kb.explain(self.fact)
        unseen = [one for one in told.verdicts if one.id > int(self._form.since) and one.by != self._by]
        if latest := _standing(unseen):
            noted = f": {latest.note}" if latest.note else "."
            raise StaleVerdictError(
                f"It is now {told.status}. Its latest verdict is “{latest.kind}” by {latest.by}{noted}"
            )
        shown = {told.id, *self._named, *self._form.shown.split()}
        for rival in self._kb.rivals(self.fact) if self.verb == "accept" else ():
            if rival.id not in shown and not self._has_just_ruled_on(rival):
                raise StaleVerdictError(f"That would also reject {_quoted(rival)}, which the page did not show.")

    def _has_just_ruled_on(self, rival: Fact) -> bool:
        """An undo brings a rival back sooner than the page can show it again."""
        verdicts = self._kb.explain(rival.id).verdicts
        return any(verdict.id > int(self._form.since) and verdict.by == self._by for verdict in verdicts)

    def _rule(self) -> list[Fact]:
        kb, form, by, note, expect = self._kb, self._form, self._by, self._form.note, self._expected()
        calls: dict[str, Callable[[], list[Fact]]] = {
            "accept": lambda: kb.accept(self.fact, by=by, note=note, expect=expect),
            "reject": lambda: kb.reject(self.fact, by=by, note=note, expect=expect),
            "dismiss": lambda: kb.dismiss(self.fact, *self._others(), by=by, note=note, expect=expect),
            "confirm": lambda: kb.confirm(self.fact, self.other, by=by, note=note, expect=expect),
            "correct": lambda: kb.correct(self.fact, form.value, by=by, note=note, expect=expect),
            "add": lambda: kb.add_fact(form.subject, form.predicate, form.value, by=by, note=note),
            "object": lambda: [kb.argue(self.fact, form.value, by=by, expect=expect)],
            "rebut": lambda: [kb.argue(self.fact, form.subject or None, self._rebuttal(), by=by, expect=expect)],
        }
        return calls[self.verb]()

    def _others(self) -> list[str]:
        """With no other statement named, a dismissal covers all that the page showed."""
        return [self.other] if self.other else [shown for shown in self._form.shown.split() if shown != self.fact]

    def _rebuttal(self) -> str:
        if not self._form.value.strip():
            raise UsageError("Say why the objection fails.")
        return self._form.value

    def _undo(self) -> dict[str, object]:
        fact = self._kb.explain(self.fact)
        if any(str(verdict.id) == self.seen and verdict.undone_by == self._by for verdict in fact.verdicts):
            return _reply(f"Your undo on {_quoted(fact)} was saved already.", [fact])
        latest = _standing(fact.verdicts)
        ruled = self._kb.undo(
            self.fact, by=self._by, note=self._form.note, verdict=int(self.seen) if self.seen else None
        )
        what = f"“{latest.kind}” by {latest.by}" if latest else "the verdict"
        noted = f" Its note was: {latest.note}" if latest and latest.note else ""
        others = [other for other in ruled if other.id != fact.id]
        rest = f", and with it the verdict on {', '.join(map(_quoted, others[:3]))}" if others else ""
        return _reply(f"Undid {what} on {_quoted(fact)}{rest}.{noted}", ruled)

    def again(self) -> str | None:
        """The same verdict on the fact as it is now, if it can still be given."""
        status = self._kb.explain(self.fact).status
        is_possible = self.verb != "undo" and status != "deprecated"
        return f"{self.verb} {self.fact} {status} {self.other}".strip() if is_possible else None


def _standing(verdicts: list[Verdict]) -> Verdict | None:
    return next((one for one in reversed(verdicts) if not one.undone_at), None)


def _quoted(fact: Fact) -> str:
    return f"“{shorten(fact.text, 90, placeholder='…')}”"


def _reply(message: str, ruled: list[Fact]) -> dict[str, object]:
    return {"message": message, "facts": [{"id": one.id, "status": one.status} for one in ruled]}


def routes(settings: Settings) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.post("/verdict", dependencies=[Depends(require_review)])
    def verdict(kb: View, request: Request, form: Annotated[VerdictForm, Form()]) -> Response:
        by = signer(request, settings, form.by.strip()[:200] or reviewer_of(request))
        if not by:
            raise UsageError("Give your name at the top of the page, so that the verdict says whose it is.")
        order, wants_json = _Order(kb, form, by), request.headers.get("accept") == "application/json"
        try:
            reply = order.give()
        except StaleVerdictError as error:
            asked = {"error": f"Not saved. {error}", "again": order.again(), "fact": order.fact}
            return JSONResponse(asked, 409) if wants_json else show(request, "stale", 409, form=form, **asked)
        response = JSONResponse(reply) if wants_json else back_to(form.back or f"/fact/{order.fact}")
        return remember_reviewer(response, by)

    return router
