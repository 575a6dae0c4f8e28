"""Embeds statements and has a judge compare the nearest pairs, as the last step of compiling a semantic store.

Model output is saved as it arrives, and the remaining work is read from the store, so a killed compile resumes. Saves
take the write lock, so that nothing is kept of a statement that was forgotten meanwhile.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from pydantic import TypeAdapter

from riverbank.compare.analysis import analyse
from riverbank.compare.entailment_judge import EntailmentJudge
from riverbank.compare.model_judge import VERSION, Judge, Neighbours, traits
from riverbank.extract.llm.judge import LlmJudge
from riverbank.extract.meter import Meter
from riverbank.model.profile.schema import Profile
from riverbank.model.statements import Rivalry, ScopedText
from riverbank.model.terms import digest
from riverbank.semantic.models import ANSWERING_MODEL, EMBEDDING_MODEL, RERANKING_MODEL, with_remedy
from riverbank.settle.change import Change
from riverbank.settle.passes import settle
from riverbank.store.database import Database
from riverbank.store.queries.binding import int_array
from riverbank.store.session import Session
from riverbank.store.statement_words import read_words
from riverbank.store.statements import RivalryRow

if TYPE_CHECKING:
    from riverbank.semantic.nearest import Neighbourhood, Space

EMBEDDING = digest(VERSION, EMBEDDING_MODEL)
STATEMENTS_AT_ONCE, PAIRS_AT_ONCE = 250, 1000
_OUTCOME: TypeAdapter[Rivalry | None] = TypeAdapter(Rivalry | None)

Stage = Literal["embedding", "judging"]
Pair = tuple[int, int]


class Models(Protocol):
    """Runs the models. `embed` and `judge` pass their results to `take` in batches, keyed by input index."""

    def embed(self, statements: Sequence[ScopedText], take: Callable[[Mapping[int, bytes]], None]) -> None: ...

    def judge(
        self, judge: Judge, pairs: Sequence[Neighbours], take: Callable[[Mapping[int, Rivalry | None]], None]
    ) -> None: ...

    def load(self, judge: Judge) -> None:
        """Loads what is needed up front, so that foreseeable errors are raised early."""


class LocalModels(NamedTuple):
    threads: int

    def load(self, judge: Judge) -> None:
        from riverbank.semantic.cross_encoders import cross_encoder
        from riverbank.semantic.vectors import statement_embedder

        statement_embedder()
        # Only questions use these, but the first question should not have to wait for a download.
        cross_encoder(RERANKING_MODEL)
        cross_encoder(ANSWERING_MODEL)
        judge.load()

    def embed(self, statements: Sequence[ScopedText], take: Callable[[Mapping[int, bytes]], None]) -> None:
        from riverbank.semantic.vectors import statement_embedder

        for start in range(0, len(statements), STATEMENTS_AT_ONCE):
            texts = [(one.text, one.scope.text) for one in statements[start : start + STATEMENTS_AT_ONCE]]
            take(dict(enumerate(statement_embedder().embed(texts, self.threads), start)))

    def judge(
        self, judge: Judge, pairs: Sequence[Neighbours], take: Callable[[Mapping[int, Rivalry | None]], None]
    ) -> None:
        for start in range(0, len(pairs), PAIRS_AT_ONCE):
            found = {}
            try:
                for at, outcome in judge.judge(pairs[start : start + PAIRS_AT_ONCE]):
                    found[start + at] = outcome
            finally:
                take(found)


def judge_for(profiles: Sequence[Profile], meter: Meter) -> Judge:
    """Picks one judge for the whole store, because a pair can come from sources with different profiles."""
    chosen = min((one for one in profiles if one.judge == "llm"), key=lambda one: one.name, default=None)
    return LlmJudge(chosen, meter) if chosen else EntailmentJudge()


def is_asked_for(profiles: Sequence[Profile]) -> bool | None:
    """Whether the profiles ask for the semantic pass. None if no profile says."""
    wishes = {one.semantic if one.semantic is not None else one.judge == "llm" or None for one in profiles}
    return True if True in wishes else False if False in wishes else None


def is_semantic(database: Database) -> bool:
    with database.read() as session:
        return bool(session.semantic.judge())


def end_semantics(database: Database) -> None:
    """Turns the semantic pass off. Model output stays cached, so turning it on again costs nothing."""
    with database.write() as session:
        session.semantic.end_semantics()
        _replace_rivalries(session, "")


@dataclass
class SemanticPass:
    """Runs the semantic pass. `report` is called with the stage, the count done and the total."""

    database: Database
    models: Models
    report: Callable[[Stage, int, int], None]
    embedded: int = 0
    judged: int = 0

    def begin(self, judge: Judge) -> None:
        """Marks the store as semantic, after checking that its models load."""
        with with_remedy():
            self.models.load(judge)
        with self.database.write() as session:
            session.semantic.set_judge(label=judge.label)

    def compare(self, judge: Judge) -> None:
        with with_remedy():
            while not self._compare(judge):
                pass  # another compile has changed the statements meanwhile

    def _compare(self, judge: Judge) -> bool:
        settings = digest(EMBEDDING, judge.settings)
        with self.database.read() as session:
            state = session.semantic.meaning_state(settings=settings)
            missing = session.semantic.unembedded(settings=EMBEDDING) if state.is_due else []
            statements = read_words(session, missing)
        renewed: dict[int, Neighbourhood] = {}
        places: dict[int, int] = {}
        if state.is_due:
            self._embed({one: statements[one] for one in missing})
            space, kept, places = self._read_space(settings)
            renewed = space.renew(kept)
            self._judge(judge, settings, space, renewed)
        with self.database.write() as session:
            if not session.semantic.judge():
                return True
            if session.semantic.meaning_state(settings=settings).fingerprint != state.fingerprint:
                return False
            session.semantic.set_judge(label=judge.label)
            if state.is_due:
                session.semantic.drop_neighbourhoods(ids=renewed)
                rows = [
                    (one, settings, places[one], int_array(own.others), own.farthest) for one, own in renewed.items()
                ]
                session.copy("neighbourhood", ("statement", "settings", "place", "others", "farthest"), rows)
            _replace_rivalries(session, settings)
        return True

    def _embed(self, statements: dict[int, ScopedText]) -> None:
        ids, before = list(statements), self.embedded

        def take(vectors: Mapping[int, bytes]) -> None:
            rows = [(ids[at], one.hex(), traits(analyse(statements[ids[at]]))) for at, one in vectors.items()]
            with self.database.write() as session:
                session.semantic.add_embeddings(rows, settings=EMBEDDING)
            self.embedded += len(rows)
            self.report("embedding", self.embedded - before, len(ids))

        if ids:
            self.report("embedding", 0, len(ids))
            self.models.embed(list(statements.values()), take)

    def _read_space(self, settings: str) -> tuple["Space", dict[int, "Neighbourhood"], dict[int, int]]:
        """Returns the vector space, the stored neighbourhoods that match the current places, and each place."""
        from riverbank.semantic.nearest import Neighbourhood, Point, Space

        with self.database.read() as session:
            rows = session.semantic.points(embedding=EMBEDDING, settings=settings)
        kept = {
            row.id: Neighbourhood(row.others, row.farthest)
            for row in rows
            if row.others is not None and row.farthest is not None
        }
        return Space([Point(*row[:4]) for row in rows]), kept, {row.id: row.place for row in rows}

    def _judge(self, judge: Judge, settings: str, space: "Space", renewed: Mapping[int, "Neighbourhood"]) -> None:
        wanted = {(min(one, other), max(one, other)) for one, own in renewed.items() for other in own.others}
        with self.database.read() as session:
            ones, others = ([pair[side] for pair in wanted] for side in (0, 1))
            pairs: list[Pair] = sorted(session.semantic.unjudged(ones=ones, others=others, settings=settings))
            words = read_words(session, {one for pair in pairs for one in pair})
        pairs, before = [pair for pair in pairs if pair[0] in words and pair[1] in words], self.judged

        def take(outcomes: Mapping[int, Rivalry | None]) -> None:
            rows = [(*pairs[at], _OUTCOME.dump_json(one).decode()) for at, one in outcomes.items()]
            with self.database.write() as session:
                session.semantic.add_judgements(rows, settings=settings)
            self.judged += len(rows)
            self.report("judging", self.judged - before, len(pairs))

        if pairs:
            self.report("judging", 0, len(pairs))
            near = [Neighbours(words[one], words[other], space.nearness(one, other)) for one, other in pairs]
            self.models.judge(judge, near, take)


def _replace_rivalries(session: Session, settings: str) -> None:
    wanted = {
        RivalryRow.of(one, other, found, by_meaning=True)
        for one, other, written in session.semantic.judged_rivalries(settings=settings)
        if (found := _OUTCOME.validate_json(written))
    }
    stored = set(session.semantic.rivalries_by_meaning())
    if wanted != stored:
        session.semantic.drop_rivalries_by_meaning([row[:2] for row in stored - wanted])
        session.insert("rivalry", list(wanted - stored))
        change = Change()
        change.statements.update(*(row[:2] for row in wanted ^ stored))
        settle(session, change)
