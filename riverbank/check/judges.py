"""Chooses the judge of a check or an answer, and reaches the model that judges or answers."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

from riverbank.compiler.judging.choice import Wish
from riverbank.defaults import PathLike
from riverbank.errors import ModelError, ProfileError, UsageError
from riverbank.judge.interface import Judge
from riverbank.judge.judges import LlmJudge, LocalJudge, WordsJudge
from riverbank.llm.channel import Channel
from riverbank.llm.endpoints import ModelChoice
from riverbank.llm.errors import RequestError, StoppedError
from riverbank.llm.messages import Prompt
from riverbank.model.profile.schema import Profile
from riverbank.model.statements import JudgeName
from riverbank.model.terms import digest
from riverbank.read.reader import Reader
from riverbank.store.database import Database


@dataclass(frozen=True)
class Model:
    """A second search may find nothing new, and the same request is not paid for twice."""

    channel: Channel
    choice: ModelChoice
    _replies: dict[str, str] = field(default_factory=dict)

    def ask(self, prompt: Prompt) -> str:
        if (key := digest(prompt)) not in self._replies:
            self._replies[key] = self.channel.ask(self.choice, prompt).text
        return self._replies[key]


@dataclass(frozen=True)
class JudgeChoice:
    """`wanted` is None for the best judge that needs no LLM."""

    wanted: JudgeName | None
    model: Model | None = None

    def judge_for(self, reader: Reader) -> Judge:
        if self.model and self.wanted is JudgeName.LLM:
            return LlmJudge(self.model.ask)
        if self.wanted is JudgeName.LOCAL and not reader.is_semantic:
            raise UsageError("The local judge needs a semantic store: compile with --semantic first.")
        return LocalJudge() if self.wanted is not JudgeName.WORDS and reader.is_semantic else WordsJudge()


@contextmanager
def judging(
    database: Database, name: str | None, profile: PathLike | None = None, *, wants_a_model: bool = False
) -> Iterator[JudgeChoice]:
    """The choice has a model if the judge is an LLM, or if `wants_a_model` and one is set up."""
    wanted, own = Wish.of(name, None).judge, None
    if wants_a_model or wanted is JudgeName.LLM:
        with database.look_up() as session:
            stored = Reader(session).pool.profiles
        own = _with_a_model(profile, stored)
    if own is None and wanted is JudgeName.LLM:
        raise ModelError(
            "The llm judge needs a model. Set RIVERBANK_MODEL_PROVIDER and RIVERBANK_MODEL_NAME, or `model_provider` "
            "and `model_name` in the profile."
        )
    if own is None:
        yield JudgeChoice(wanted)
        return
    with closing(Channel()) as channel:
        model = Model(channel, ModelChoice.of(own))
        try:
            yield JudgeChoice(wanted, model)
        except (RequestError, StoppedError) as error:
            cause = re.sub(r"; compile again.*", "", str(error))
            remedy = "Without --judge llm" if wanted is JudgeName.LLM else "With --no-model"
            raise ModelError(f"{model.choice.endpoint} gave no answer: {cause}. {remedy}, none is needed.") from error


def _with_a_model(given: PathLike | None, in_the_store: Iterable[Profile]) -> Profile | None:
    from riverbank.profiles.loader import load_profile, working_profile

    own = load_profile(working_profile(given))
    profiles = (profile for profile in in_the_store if profile.model_name)
    stored = {(profile.model_provider, profile.model_name, profile.llm): profile for profile in profiles}
    if own.model_name or given or not stored:
        return own if own.model_name or os.environ.get("RIVERBANK_MODEL_NAME") else None
    if len(stored) > 1:
        raise ProfileError("The store's profiles name different models. Choose with --profile.")
    return stored.popitem()[1]
