"""The part of the facade that makes contexts, and grades answers and claims."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from riverbank.answer.grading import asking, assessing, audit, checking, replays
from riverbank.answer.grading.audit import Log
from riverbank.answer.grading.claim_sentences import split_claims
from riverbank.answer.grading.values import Answer, Assessment, AuditRecord, Check, Replayed
from riverbank.answer.rag.context import Made, make_context
from riverbank.answer.reader import Reader
from riverbank.answer.values import Context
from riverbank.compiler.recipes import working_profile
from riverbank.compiler.replaying import replay
from riverbank.defaults import CHECK_BUDGET, MAX_TOKENS, PathLike, user_name
from riverbank.errors import ProfileError, SourceError, UsageError
from riverbank.extract.meter import Meter
from riverbank.model.pool import Pool
from riverbank.model.profile import Profile
from riverbank.sources.decode import read_text
from riverbank.sources.profiles.loading import load_profile
from riverbank.store.database import Database
from riverbank.store.terms import storable

_LONGEST_ANSWER = 100_000


class Answering:
    """`log` is a file that gets a line of JSON for each answer and check. The default is RIVERBANK_LOG, else none."""

    _database: Database

    def rag_context(self, question: str, max_tokens: int = MAX_TOKENS) -> Context:
        """What the store has on a question, as text for a prompt."""
        made, _ = self._context(question, max_tokens)
        audit.record_breaches(self._database, "context", made.breaches, user_name())
        return made.context

    def assess(
        self, answer: str | None, context: Context | Mapping[str, Any] | None = None, *, log: PathLike | None = None
    ) -> Assessment:
        """Grades anyone's answer against the context that it cites, which may be given as its JSON."""
        answer = answer or ""  # as an SDK gives for an empty reply
        if len(answer) > _LONGEST_ANSWER:
            raise UsageError(f"The answer has more than {_LONGEST_ANSWER:,} characters.")
        given = _context_from(context)
        with audit.logging_to(log) as lines:
            with self._database.look_up() as session:
                found, breaches = assessing.assess(Reader(session), storable(answer), given)
            audit.record_breaches(self._database, "assess", breaches, user_name())
            self._keep(lines, "answer", found)
        return found

    def ask(
        self,
        question: str,
        max_tokens: int = MAX_TOKENS,
        *,
        profile: PathLike | None = None,
        use_model: bool = True,
        log: PathLike | None = None,
    ) -> Answer:
        """Answers with the configured model, or from the facts alone, and grades the answer.

        The model is that of `profile`, else of the working folder's, else of the store's, else of the environment.
        """
        with audit.logging_to(log) as lines:
            (context, unscreened, breaches), pool = self._context(question, max_tokens)
            configured = _with_a_model(profile, pool) if use_model else None
            # The state is that of the answer which a boundary keeps from being given, and no model sees that.
            is_refused = bool(context.refusals) and (
                not set(unscreened.answers) <= set(context.answers)
                or len(context.may_answer) < len(unscreened.may_answer)
            )
            graded, model = unscreened if is_refused else context, None
            if configured and context.citations and not is_refused:
                text, model = asking.from_model(configured, question, context)
            else:
                text = asking.from_facts(pool, graded)
            with self._database.look_up() as session:
                found, own = assessing.assess(Reader(session), storable(text), graded, is_ours=True)
            if is_refused:
                ruling = {key: getattr(context, key) for key in ("normative_clearance", "normative_detail")}
                found = assessing.refused(replace(found, **ruling), context.refusals)
            else:
                found = replace(found, answer=found.answer + asking.note_of_cut(context))
            audit.record_breaches(self._database, "ask", (*breaches, *own), user_name())
            answer = Answer(**vars(found), question=storable(question), model=model, context=context)
            self._keep(lines, "answer", answer)
        return answer

    def check(self, claim: str | Sequence[str], *, budget: float = CHECK_BUDGET, log: PathLike | None = None) -> Check:
        """The one state of a sentence or a triple. `budget` is in seconds."""
        if not isinstance(claim, str) and len(claim) != 3:
            raise UsageError("A claim is a sentence, or a subject, a predicate and a value.")
        if not 0 < budget <= 86400:
            raise UsageError("A budget is a number of seconds, above 0 and up to a day.")
        given = (
            claim
            if isinstance(claim, str)
            else (storable(str(claim[0])), storable(str(claim[1])), storable(str(claim[2])))
        )
        with audit.logging_to(log) as lines:
            found, breaches = checking.check(self._database, given, budget)
            audit.record_breaches(self._database, "check", breaches, user_name())
            self._keep(lines, "check", found)
        return found

    def check_file(self, file: PathLike, *, budget: float = CHECK_BUDGET, log: PathLike | None = None) -> list[Check]:
        """Checks each sentence or triple in a text file. Each has a budget of its own."""
        try:
            claims = split_claims(read_text(Path(file)))
        except SourceError as error:
            raise SourceError(f"{os.fspath(file)}: {error}.") from None
        if not claims:
            raise SourceError(f"{os.fspath(file)}: there is no claim in it.")
        return [self.check(one, budget=budget, log=log) for one in claims]

    def replay(
        self,
        thing: str | None = None,
        *,
        verified: bool = False,
        max_tokens: int | None = None,
        max_cost: float | None = None,
    ) -> list[Replayed]:
        """Extracts afresh from the stored text of a thing's evidence, a file, a folder or the whole store.

        It changes no fact. With `verified`, it reads only the fragments that verified facts rest on.
        """
        with self._database.read() as session:
            reader = Reader(session)
            sources, fragments = replays.to_replay(reader, thing, only_verified=verified)
        found = replay(self._database, sources, fragments, Meter(max_tokens, max_cost))
        return [replays.replayed(reader, one) for one in found]

    def boundaries(self) -> dict[str, bool]:
        """The id of each of the profiles' boundaries, with whether it refuses."""
        with self._database.read() as session:
            declared = [one for profile in Reader(session).pool.profiles for one in profile.boundaries]
        return {one.id: one.refuse for one in sorted(declared, key=lambda one: (one.id, one.refuse))}

    def audit(self, limit: int | None = None) -> list[AuditRecord]:
        """The breaches of boundaries, the latest first."""
        with self._database.read() as session:
            return audit.audit_records(Reader(session), limit)

    def _context(self, question: str, max_tokens: int) -> tuple[Made, Pool]:
        if not question.strip():
            raise UsageError("The question is empty.")
        if max_tokens < 1:
            raise UsageError("max_tokens must be at least 1.")
        with self._database.look_up() as session:
            reader = Reader(session)
            return make_context(reader, question, max_tokens), reader.pool

    def _keep(self, log: Log, kind: str, found: Assessment | Check) -> None:
        audit.count_outcome(self._database, kind, found.epistemic_state, found.normative_clearance)
        log.add(kind, {key: value for key, value in found.to_json().items() if key != "context"})


def _context_from(given: Context | Mapping[str, Any] | None) -> Context:
    if isinstance(given, Context):
        return given
    if not given:
        return assessing.NO_CONTEXT
    if isinstance(given, str):
        raise UsageError("Give the context itself, or its JSON, and not only its text.")
    try:
        return TypeAdapter(Context).validate_python(given)
    except ValidationError as error:
        first = error.errors()[0]
        raise UsageError(f"That is not a context's JSON: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None


def _with_a_model(given: PathLike | None, pool: Pool) -> Profile | None:
    own = load_profile(working_profile(given))
    stored = {(one.model_provider, one.model_name, one.llm): one for one in pool.profiles if one.model_name}
    if own.model_name or given or not stored:
        return own if own.model_name or os.environ.get("RIVERBANK_MODEL_NAME") else None
    if len(stored) > 1:
        raise ProfileError("The store's profiles name different models. Choose with --profile, or use --no-model.")
    return stored.popitem()[1]
