"""Builds contexts, grades answers and claims, applies the boundaries to each, and writes the audit records."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter, ValidationError

from riverbank.check import audit
from riverbank.check.audit import Log
from riverbank.check.judges import JudgeChoice, judging
from riverbank.defaults import History, PathLike, Sources, user_name
from riverbank.errors import SourceError, UsageError
from riverbank.judge.interface import Judge
from riverbank.lazy import lazy_modules
from riverbank.llm.meter import Meter
from riverbank.model.profile.pool import Pool
from riverbank.model.statements import JudgeName
from riverbank.read.reader import Reader
from riverbank.results.contexts import Context
from riverbank.results.grades import Answer, Assessment, AuditRecord, Check, Replayed
from riverbank.results.masking import masked
from riverbank.retrieve.context import ScreenedContext, make_context
from riverbank.retrieve.follow_ups import in_focus
from riverbank.retrieve.history import Turn, read_history
from riverbank.store.database import Database
from riverbank.store.term_ids import storable
from riverbank.text.secrets.masking import mask

if TYPE_CHECKING:
    from riverbank.check import assess_answer, check_claim, generate_answer, replays
else:
    assess_answer, check_claim, generate_answer, replays = lazy_modules(
        "riverbank.check", "assess_answer", "check_claim", "generate_answer", "replays"
    )

_LONGEST_ANSWER = 100_000


class Grader:
    def __init__(self, database: Database) -> None:
        self._database = database

    def rag_context(
        self,
        question: str,
        max_tokens: int,
        source: Sources,
        *,
        history: History,
        edition: str | None,
        judge: str | None,
        log: PathLike | None,
    ) -> Context:
        with audit.logging_to(log) as lines, judging(self._database, judge) as choice:
            made, *_ = self._context(choice, question, max_tokens, source, edition, read_history(history))
            audit.record_breaches(self._database, "context", made.breaches, user_name())
            outcome = {key: getattr(made.context, key) for key in ("epistemic_state", "normative_clearance", "judge")}
            lines.add("context", {"question": mask(storable(question)), **outcome})
        return made.context

    def assess(
        self,
        answer: str | None,
        context: Context | Mapping[str, Any] | None,
        *,
        require_citations: bool,
        judge: str | None,
        log: PathLike | None,
    ) -> Assessment:
        answer = answer or ""  # an SDK may return None for an empty reply
        if len(answer) > _LONGEST_ANSWER:
            raise UsageError(f"The answer has more than {_LONGEST_ANSWER:,} characters.")
        given = _context_from(context)
        with audit.logging_to(log) as lines:
            with judging(self._database, judge) as choice, self._database.look_up() as session:
                chosen = choice.judge_for(reader := Reader(session))
                found, breaches = assess_answer.assess(
                    reader, chosen, mask(storable(answer)), given, require_citations=require_citations
                )
            found = masked(found, assembled=found.answer)
            audit.record_breaches(self._database, "assess", breaches, user_name())
            self._keep(lines, "answer", found)
        return found

    def ask(
        self,
        question: str,
        max_tokens: int,
        source: Sources,
        *,
        history: History,
        edition: str | None,
        profile: PathLike | None,
        use_model: bool,
        judge: str | None,
        log: PathLike | None,
    ) -> Answer:
        with (
            audit.logging_to(log) as lines,
            judging(self._database, judge, profile, wants_a_model=use_model) as choice,
        ):
            turns = read_history(history)
            made, chosen, pool = self._context(choice, question, max_tokens, source, edition, turns)
            context, breaches, author = made.context, made.breaches, None
            if made.withholds_an_answer:
                ruling = context.normative_clearance, context.normative_detail, context.refusals
                found = assess_answer.refused(chosen, *ruling)
            else:
                text, author = generate_answer.write(made, pool, question, turns, choice.model if use_model else None)
                with self._database.look_up() as session:
                    grading = generate_answer.Attributed() if chosen.name is JudgeName.LLM else chosen
                    found, own = assess_answer.assess(Reader(session), grading, storable(text), context, is_ours=True)
                found = replace(
                    found, answer="\n".join((found.answer, *generate_answer.notes_on(found.answer, context)))
                )
                found, breaches = masked(found, assembled=found.answer), breaches + own
            audit.record_breaches(self._database, "ask", breaches, user_name())
            answer = Answer(**vars(found), question=mask(storable(question)), model=author, context=context)
            self._keep(lines, "answer", answer)
        return answer

    def check_file(
        self,
        file: PathLike,
        source: Sources,
        *,
        edition: str | None,
        budget: float,
        judge: str | None,
        log: PathLike | None,
    ) -> list[Check]:
        return self.check(_claims_in(file), source, edition=edition, budget=budget, judge=judge, log=log)

    def check(
        self,
        claims: Sequence[str | Sequence[str]],
        source: Sources,
        *,
        edition: str | None,
        budget: float,
        judge: str | None,
        log: PathLike | None,
    ) -> list[Check]:
        if not 0 < budget <= 86400:
            raise UsageError("A budget is a number of seconds, above 0 and up to a day.")
        checks = []
        with audit.logging_to(log) as lines, judging(self._database, judge) as choice:
            for claim in map(_claim_from, claims):
                found, breaches = check_claim.check(self._database, choice, claim, budget, _patterns(source), edition)
                checks.append(masked(found))
                audit.record_breaches(self._database, "check", breaches, user_name())
                self._keep(lines, "check", checks[-1])
        return checks

    def replay(
        self, thing: str | None, *, verified: bool, max_tokens: int | None, max_cost: float | None
    ) -> list[Replayed]:
        from riverbank.compiler.replay import replay

        self._database.require_owner("replay extractions")
        with self._database.read() as session:
            reader = Reader(session)
            sources, fragments = replays.to_replay(reader, thing, only_verified=verified)
        found = replay(self._database, sources, fragments, Meter(max_tokens, max_cost))
        return [replays.replayed(reader, one) for one in found]

    def boundaries(self) -> dict[str, bool]:
        with self._database.read() as session:
            declared = [boundary for boundary, _ in Reader(session).pool.boundaries]
        return {one.id: one.refuse for one in sorted(declared, key=lambda one: (one.id, one.refuse))}

    def audit(self, limit: int | None) -> list[AuditRecord]:
        self._database.require_owner("read the audit log")
        with self._database.read() as session:
            return audit.audit_records(Reader(session), limit)

    def _context(
        self,
        choice: JudgeChoice,
        question: str,
        max_tokens: int,
        source: Sources,
        edition: str | None,
        history: list[Turn],
    ) -> tuple[ScreenedContext, Judge, Pool]:
        if not isinstance(question, str):
            raise UsageError(f"The question must be text, and is a {type(question).__name__}.")
        if not question.strip():
            raise UsageError("The question is empty.")
        if max_tokens < 1:
            raise UsageError("max_tokens must be at least 1.")
        with self._database.look_up() as session:
            reader, question, history = in_focus(Reader(session, _patterns(source)), question, edition, history)
            judge = choice.judge_for(reader)
            return make_context(reader, judge, question, max_tokens, history), judge, reader.pool

    def _keep(self, log: Log, kind: str, found: Assessment | Check) -> None:
        audit.count_outcome(self._database, kind, found.epistemic_state, found.normative_clearance)
        log.add(kind, {key: value for key, value in found.to_json().items() if key != "context"})


def _claims_in(file: PathLike) -> list[str]:
    from riverbank.check.claim_sentences import split_claims
    from riverbank.sources.decode import read_text

    try:
        claims = split_claims(read_text(Path(file)))
    except SourceError as error:
        raise SourceError(f"{os.fspath(file)}: {error}.") from None
    if not claims:
        raise SourceError(f"{os.fspath(file)}: there is no claim in it.")
    return claims


def _claim_from(given: str | Sequence[str]) -> "check_claim.Claim":
    if isinstance(given, str):
        return given
    if len(given) != 3:
        raise UsageError("A claim is a sentence, or a subject, a predicate and a value.")
    subject, predicate, value = (storable(str(part)) for part in given)
    return subject, predicate, value


def _patterns(source: Sources) -> list[str] | None:
    if source is None:
        return None
    given = [source] if isinstance(source, str | os.PathLike) else source
    return [storable(os.fspath(one)) for one in given]


def _context_from(given: Context | Mapping[str, Any] | None) -> Context:
    if isinstance(given, Context):
        return given
    if not given:
        return assess_answer.NO_CONTEXT
    if isinstance(given, str):
        raise UsageError("Give the context itself, or its JSON, and not only its text.")
    try:
        return TypeAdapter(Context).validate_python(given)
    except ValidationError as error:
        first = error.errors()[0]
        raise UsageError(f"That is not a context's JSON: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
