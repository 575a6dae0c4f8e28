"""Gives a store its judge, and has that judge bring its conflicts up to date."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field

from riverbank.compiler.judging.choice import Tiers, judges_model, stored_tiers
from riverbank.compiler.judging.embeddings import EMBEDDING, Embeddings
from riverbank.compiler.judging.llm_pass import LlmPass
from riverbank.compiler.judging.local_pass import LocalPass
from riverbank.compiler.judging.models import Models, Report
from riverbank.compiler.judging.rivalries import renew_rivalries
from riverbank.compiler.requests.replies import Intake
from riverbank.llm.channel import Channel
from riverbank.model.profile.schema import Profile
from riverbank.model.statements import JudgeName
from riverbank.store.database import Database
from riverbank.store.profiles import read_profiles


@dataclass
class Judging:
    """`intake` takes the replies that come to this run, and `judged` counts the pairs given to the local judge."""

    database: Database
    channel: Channel
    models: Models
    report: Report
    intake: Intake = field(default_factory=Intake)
    judged: int = 0

    def __post_init__(self) -> None:
        self.embeddings = Embeddings(self.database, self.models, self.report)

    def choose(self, tiers: Tiers, *, afresh: bool = False) -> None:
        """Remembers the tiers, after checking that their models load. `afresh` discards what the llm judge has said."""
        with self.database.read() as session:
            if stored_tiers(session) == tiers and not afresh:
                return
        if tiers.is_semantic:
            self.models.load(tiers)
        with self.database.write() as session:
            session.semantic.set_semantic(is_on=tiers.is_semantic)
            if afresh:
                session.judging.discard_judgements()
            if session.judging.judge() != tiers.judge or afresh:
                session.judging.set_judge(name=tiers.judge)
                session.semantic.clear_neighbourhoods()
                renew_rivalries(session)

    def compare(self, profiles: Sequence[Profile], only: Set[int] | None = None) -> None:
        """`profiles` come before the store's in naming the llm judge's model. It is asked about `only`, if given."""
        with self.database.read() as session:
            tiers, in_use = stored_tiers(session), read_profiles(session)
        if tiers.judge is JudgeName.LOCAL:
            local = LocalPass(self.database, self.models, self.embeddings, self.report)
            local.run()
            self.judged += local.judged
        elif tiers.is_semantic:
            self.embeddings.complete()
        if tiers.judge is JudgeName.LLM:
            model = judges_model([*profiles, *in_use.values()])
            LlmPass(self.database, self.channel, self.models, self.embeddings, self.report, self.intake, only).run(
                model
            )
        if tiers.is_semantic or tiers.judge is JudgeName.LLM:
            with self.database.write() as session:
                session.semantic.pack_blocks(settings=EMBEDDING)
