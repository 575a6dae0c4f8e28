"""Tells whether a compile would be the first to spend money on a model for its store."""

from collections.abc import Collection

from riverbank.compiler.plan import Plan
from riverbank.extract.llm.extractor import LlmExtractor
from riverbank.llm.channel import Channel, Way
from riverbank.llm.endpoints import ModelChoice
from riverbank.store.database import Database


def paid_models(plan: Plan, judge: ModelChoice | None, channel: Channel) -> set[str]:
    """The models that the compile may send requests to, but for those that run on the user's own machines.

    An extractor's is named with its prompt, since another prompt has everything extracted again.
    """
    extractors = {extractor for job in plan.jobs for extractor in job.recipe.extractors}
    uses = [(judge, ""), *((own.choice, own.settings) for own in extractors if isinstance(own, LlmExtractor))]
    return {
        f"{model.provider} {model.name} {prompt}".strip()
        for model, prompt in uses
        if model and model.is_named and model.provider != "ollama" and channel.way is not Way.DEFERRED
    }


def is_first_use(database: Database, models: Collection[str]) -> bool:
    with database.read() as session:
        return not all(session.requests.has_used(model=model) for model in models)


def note_use(database: Database, models: Collection[str]) -> None:
    with database.save() as session:
        for model in sorted(models):
            session.requests.note_use(model=model)
