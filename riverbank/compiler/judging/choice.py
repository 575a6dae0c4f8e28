"""Chooses a store's judge and whether it is semantic, from the flags, the profiles and what it remembers."""

from collections.abc import Sequence
from typing import NamedTuple

from riverbank.errors import UsageError, nearest
from riverbank.llm.endpoints import ModelChoice
from riverbank.model.profile.schema import Profile
from riverbank.model.statements import JudgeName
from riverbank.store.session import Session


class Tiers(NamedTuple):
    """A semantic store answers and checks by meaning, whichever judge finds its conflicts."""

    judge: JudgeName
    is_semantic: bool


class Wish(NamedTuple):
    """None leaves the choice to others."""

    judge: JudgeName | None = None
    semantic: bool | None = None

    @classmethod
    def of(cls, judge: str | None, semantic: bool | None) -> "Wish":
        if judge is not None and judge not in list(JudgeName):
            raise UsageError(f"There is no judge `{judge}`. {nearest(judge, JudgeName)}")
        if judge == JudgeName.LOCAL and semantic is False:
            raise UsageError("The local judge needs the models of --semantic, so it can't go with --no-semantic.")
        return cls(JudgeName(judge) if judge else None, judge == JudgeName.LOCAL or semantic)

    @classmethod
    def of_profiles(cls, profiles: Sequence[Profile]) -> "Wish":
        """A pair can come from sources with different profiles, so the one that asks for most decides for all."""
        judges = (name for name in reversed(JudgeName) if any(profile.judge == name for profile in profiles))
        wishes = {profile.semantic for profile in profiles} - {None}
        return cls(next(judges, None), any(wishes) if wishes else None)

    def applied_to(self, tiers: Tiers) -> Tiers:
        is_semantic = tiers.is_semantic if self.semantic is None else self.semantic
        judge = self.judge or tiers.judge
        if judge is JudgeName.LOCAL or (self.judge is None and judge is JudgeName.WORDS and self.semantic):
            judge = JudgeName.LOCAL if is_semantic else JudgeName.WORDS
        return Tiers(judge, is_semantic)


def stored_tiers(session: Session) -> Tiers:
    return Tiers(JudgeName(session.judging.judge()), session.search.traits().is_semantic)


def judges_model(profiles: Sequence[Profile]) -> ModelChoice:
    """That of a profile that asks for the llm judge, else of one that names a model, else the environment's."""
    chosen = min(
        profiles,
        key=lambda profile: (profile.judge != "llm", not profile.model_name, profile.name),
        default=Profile(name="general"),
    )
    return ModelChoice.of(chosen)
