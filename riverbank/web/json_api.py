"""The JSON API. Its values are those of the Python API, and of the commands' --json."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, ConfigDict, Field

from riverbank.api import KnowledgeBase
from riverbank.defaults import CHECK_BUDGET, MAX_TOKENS
from riverbank.errors import UsageError
from riverbank.results.contexts import Context
from riverbank.results.fixes import Fix, owners_of
from riverbank.results.grades import Answer, Assessment, Check
from riverbank.results.knowledge import Conflict, Explanation, Fact, Statement
from riverbank.results.pages import Health, Paged, ReviewCard
from riverbank.web.guard import require_review, signer
from riverbank.web.readers import View
from riverbank.web.settings import MAX_CONTEXT_TOKENS, Settings

Page = Annotated[int, Query(ge=1)]
Tokens = Annotated[int, Field(ge=1, le=MAX_CONTEXT_TOKENS)]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Judged(_Body):
    judge: Literal["words", "local", "llm"] | None = None


class Message(BaseModel):
    role: str
    content: str | list[dict[str, Any]] | None = None


class ContextRequest(_Judged):
    """`history` has the conversation's earlier turns. A plain text is the user's."""

    question: str
    history: list[str | Message] | None = None
    max_tokens: Tokens = MAX_TOKENS
    source: str | list[str] | None = None
    edition: str | None = None


class AskRequest(ContextRequest):
    use_model: bool = True


class AssessRequest(_Judged):
    answer: str
    context: dict[str, Any] | None = None
    require_citations: bool = True


class CheckRequest(_Judged):
    claim: str | tuple[str, str, str]
    source: str | list[str] | None = None
    edition: str | None = None


class _Signed(_Body):
    by: Annotated[str, Field(max_length=200)] | None = None
    note: str | None = None


class VerdictRequest(_Signed):
    """With `expect`, a status, or for an undo with `verdict`, an id, the answer is 409 if that no longer holds."""

    fact: str
    expect: str | None = None
    verdict: int | None = None


class DismissalRequest(_Signed):
    fact: str
    other: str | None = None
    expect: str | None = None


class PairRequest(_Signed):
    fact: str
    other: str
    expect: str | None = None


class CorrectionRequest(_Signed):
    fact: str
    value: str
    expect: str | None = None


class AdditionRequest(_Signed):
    subject: str
    predicate: str
    value: str


class ArgumentRequest(_Body):
    fact: str
    objection: str | None = None
    rebuttal: str | None = None
    by: Annotated[str, Field(max_length=200)] | None = None
    expect: str | None = None


class Ruled(BaseModel):
    facts: list[Fact]


class Fixes(BaseModel):
    """`owners` are those of all open fixes, whichever were asked for."""

    fixes: list[Fix]
    owners: list[str]


class Error(BaseModel):
    error: str


def _give_verdict(kb: KnowledgeBase, action: str, given: VerdictRequest, by: str) -> list[Fact]:
    if (given.expect if action == "undo" else given.verdict) is not None:
        raise UsageError("An undo takes `verdict`, and a verdict takes `expect`.")
    condition = {"verdict": given.verdict} if action == "undo" else {"expect": given.expect}
    ruled: list[Fact] = getattr(kb, action)(given.fact, by=by, note=given.note, **condition)
    return ruled


def routes(settings: Settings) -> APIRouter:
    router = APIRouter(prefix="/api", responses={"4XX": {"model": Error}, "5XX": {"model": Error}})

    def signed(request: Request, given: _Signed | ArgumentRequest) -> str:
        if not (name := signer(request, settings, given.by)) and settings.needs_token:
            raise UsageError("Give your name, so that the verdict says whose it is.")
        return name or "anonymous"

    @router.get("/context")
    def get_context(
        kb: View, question: str, max_tokens: Tokens = MAX_TOKENS, source: str | None = None, edition: str | None = None
    ) -> Context:
        """What the store has on a question, as text for a prompt."""
        return kb.rag_context(question, max_tokens, source=source, edition=edition)

    @router.post("/context")
    def context(kb: View, given: ContextRequest) -> Context:
        """The same, with the question kept out of the URL."""
        return kb.rag_context(
            given.question,
            given.max_tokens,
            history=given.history,
            source=given.source,
            edition=given.edition,
            judge=given.judge,
        )

    @router.post("/ask")
    def ask(kb: View, given: AskRequest) -> Answer:
        """A graded answer, from the configured model or the facts alone."""
        return kb.ask(
            given.question,
            given.max_tokens,
            history=given.history,
            source=given.source,
            edition=given.edition,
            use_model=given.use_model,
            judge=given.judge,
        )

    @router.post("/assess")
    def assess(kb: View, given: AssessRequest) -> Assessment:
        """Grades an answer against the context that it cites."""
        return kb.assess(given.answer, given.context, require_citations=given.require_citations, judge=given.judge)

    @router.post("/check")
    def check(kb: View, given: CheckRequest) -> Check:
        """The state of a sentence or a triple."""
        return kb.check(
            given.claim,
            budget=min(CHECK_BUDGET, settings.timeout),
            source=given.source,
            edition=given.edition,
            judge=given.judge,
        )

    @router.get("/conflicts")
    def conflicts(
        kb: View, page: Page = 1, suspected: bool = False, collection: str = "", owner: str = "", kind: str = ""
    ) -> Paged[Conflict]:
        """The open conflicts, or the pairs of statements that may conflict."""
        return kb.list_conflicts(page, suspected=suspected, collection=collection, owner=owner, kind=kind)

    @router.get("/fixes")
    def fixes(kb: View, owner: str = "") -> Fixes:
        """The places that still state what a verdict has overruled, with the right words."""
        every = kb.fixes()
        return Fixes(fixes=kb.fixes(owner) if owner else every, owners=owners_of(every))

    @router.get("/statements")
    def statements(kb: View, page: Page = 1, path: str | None = None, status: str | None = None) -> Paged[Statement]:
        """What a source, a folder of them or the whole store asserts."""
        return kb.list_statements(page, path=path, status=status or ())

    @router.get("/explain")
    def explain(kb: View, fact: str, as_of: str | None = None) -> Explanation:
        """A fact with its evidence or proof, its history and its conflicts."""
        return kb.explain(fact, as_of=as_of)

    @router.get("/review")
    def review(kb: View, page: Page = 1, everything: bool = False) -> Paged[ReviewCard]:
        """The facts that await a verdict."""
        return kb.list_review(page, everything=everything)

    @router.post("/review/dismiss", dependencies=[Depends(require_review)])
    def dismiss(kb: View, request: Request, given: DismissalRequest) -> Ruled:
        """Says that two statements both hold, or with no `other` its whole conflict. It needs the right to review."""
        return Ruled(
            facts=kb.dismiss(given.fact, given.other, by=signed(request, given), note=given.note, expect=given.expect)
        )

    @router.post("/review/confirm", dependencies=[Depends(require_review)])
    def confirm(kb: View, request: Request, given: PairRequest) -> Ruled:
        """Opens a conflict between two statements. It needs the right to review."""
        return Ruled(
            facts=kb.confirm(given.fact, given.other, by=signed(request, given), note=given.note, expect=given.expect)
        )

    @router.post("/review/correct", dependencies=[Depends(require_review)])
    def correct(kb: View, request: Request, given: CorrectionRequest) -> Ruled:
        """Rejects a fact or a statement, and verifies the right one. It needs the right to review."""
        by = signed(request, given)
        return Ruled(facts=kb.correct(given.fact, given.value, by=by, note=given.note, expect=given.expect))

    @router.post("/review/add", dependencies=[Depends(require_review)])
    def add(kb: View, request: Request, given: AdditionRequest) -> Ruled:
        """States and verifies a fact that was missed. It needs the right to review."""
        by = signed(request, given)
        return Ruled(facts=kb.add_fact(given.subject, given.predicate, given.value, by=by, note=given.note))

    @router.post("/review/argue", dependencies=[Depends(require_review)])
    def argue(kb: View, request: Request, given: ArgumentRequest) -> Explanation:
        """Objects to a fact, or rebuts an objection. It needs the right to review."""
        return kb.argue(given.fact, given.objection, given.rebuttal, by=signed(request, given), expect=given.expect)

    @router.post("/review/{action}", dependencies=[Depends(require_review)])
    def verdict(
        kb: View, request: Request, action: Literal["accept", "reject", "undo"], given: VerdictRequest
    ) -> Ruled:
        """Gives or undoes a verdict, and returns the facts that it was about. It needs the right to review."""
        return Ruled(facts=_give_verdict(kb, action, given, signed(request, given)))

    @router.get("/health")
    def health(kb: View) -> Health:
        """Counts of what the store holds."""
        return kb.health()

    return router
