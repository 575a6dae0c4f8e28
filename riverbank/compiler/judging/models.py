"""Runs the models that judging needs, on this machine. A distributed compile has the workers do the same."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, NamedTuple, Protocol, TypeVar

from riverbank.compiler.judging.choice import Tiers
from riverbank.judge.local import judge as local_judge
from riverbank.judge.local.screen import NearPair
from riverbank.llm.channel import Channel, Outcome
from riverbank.llm.endpoints import ModelChoice
from riverbank.llm.messages import Prompt
from riverbank.model.statements import JudgeName, Rivalry, ScopedText
from riverbank.semantic.models import ANSWERING_MODEL, RERANKING_MODEL

STATEMENTS_AT_ONCE, PAIRS_AT_ONCE = 250, 500

_Input = TypeVar("_Input")
_Output = TypeVar("_Output")
Stage = Literal["embedding", "judging", "reading", "challenging"]
# Is told the stage, how much of it is done, and its total.
Report = Callable[[Stage, int, int], None]


class Models(Protocol):
    """Each method passes its results to `take` as they come, keyed as its inputs are."""

    def load(self, tiers: Tiers) -> None:
        """Loads what a semantic store needs up front, so that foreseeable errors are raised early."""

    def embed(self, statements: Sequence[ScopedText], take: Callable[[Mapping[int, bytes]], None]) -> None: ...

    def judge(self, pairs: Sequence[NearPair], take: Callable[[Mapping[int, Rivalry | None]], None]) -> None: ...

    def send(self, model: ModelChoice, prompts: Mapping[str, Prompt], take: Callable[[str, Outcome], None]) -> None: ...


class LocalModels(NamedTuple):
    threads: int
    channel: Channel

    def load(self, tiers: Tiers) -> None:
        from riverbank.semantic.cross_encoders import cross_encoder
        from riverbank.semantic.embedders import embedder

        embedder()
        # Only questions use these, but the first question should not have to wait for a download.
        cross_encoder(RERANKING_MODEL)
        cross_encoder(ANSWERING_MODEL)
        if tiers.judge is JudgeName.LOCAL:
            local_judge.load()

    def embed(self, statements: Sequence[ScopedText], take: Callable[[Mapping[int, bytes]], None]) -> None:
        from riverbank.semantic.vectors import embed_statements

        texts = [(words.text, words.scope.text) for words in statements]
        self._in_batches(embed_statements, texts, STATEMENTS_AT_ONCE, take)

    def judge(self, pairs: Sequence[NearPair], take: Callable[[Mapping[int, Rivalry | None]], None]) -> None:
        self._in_batches(local_judge.judge_pairs, pairs, PAIRS_AT_ONCE, take)

    def send(self, model: ModelChoice, prompts: Mapping[str, Prompt], take: Callable[[str, Outcome], None]) -> None:
        for key, outcome in self.channel.send(model, prompts):
            take(key, outcome)

    def _in_batches(
        self,
        run: Callable[[Sequence[_Input]], list[_Output]],
        inputs: Sequence[_Input],
        most: int,
        take: Callable[[Mapping[int, _Output]], None],
    ) -> None:
        """A model releases the GIL, so one thread can screen its batch, or save one, while others run the model."""
        size = min(most, len(inputs) // self.threads + 1)
        starts, pool = range(0, len(inputs), size), ThreadPoolExecutor(self.threads)
        try:
            batches = pool.map(run, (inputs[start : start + size] for start in starts))
            for start, outputs in zip(starts, batches, strict=True):
                take(dict(enumerate(outputs, start)))
        finally:
            pool.shutdown(cancel_futures=True)
