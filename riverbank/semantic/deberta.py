"""Runs the local judge's natural language inference model, a DeBERTa-v3, on ONNX Runtime.

Its publisher gives only the weights, so the graphs are written here, one for each layer, which keeps few copies of the
weights in memory at once. Each pair is run alone, so no work goes on padding, and no result depends on another pair.
"""

import json
import threading
from collections.abc import Mapping
from functools import cache
from typing import Any

from riverbank.errors import needs_extra
from riverbank.semantic.graphs import Graph
from riverbank.semantic.hub import CONFIG, SAFETENSORS, TOKENIZER, loading, model_folder
from riverbank.semantic.judgements import LEAST_CHANCE, LONGEST_PAIR, UNREAD, Judgement
from riverbank.semantic.models import ENTAILMENT_MODEL
from riverbank.semantic.runtime import session
from riverbank.semantic.weights import mapped_weights

with needs_extra("local", "Comparing statements by meaning"):
    import numpy as np
    from tokenizers import Tokenizer


class Deberta:
    def __init__(self, name: str) -> None:
        folder = model_folder(name, SAFETENSORS, CONFIG, TOKENIZER)
        with loading(name):
            config = json.loads((folder / CONFIG).read_bytes())
            weights = mapped_weights(folder / SAFETENSORS, "deberta.")
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            layers = (_Part(weights, config).layer(number) for number in range(config["num_hidden_layers"]))
            self._layers = list(map(session, layers))
            self._head = session(_Part(weights, config).head())
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._words = weights["embeddings.word_embeddings.weight"]
        self._buckets = _buckets(config["position_buckets"], config["max_position_embeddings"])
        self._columns = [config["label2id"][label] for label in ("entailment", "contradiction")]

    def judge(self, pair: tuple[str, str]) -> Judgement:
        """The pair is a premise and a hypothesis. If it is too long, it is not read."""
        ids = self._tokenizer.encode(*pair).ids
        if len(ids) > LONGEST_PAIR:
            return UNREAD
        states, buckets = self._words[ids].astype(np.float32), self._buckets[: len(ids), : len(ids)]
        first, last = buckets[0, -1], buckets[-1, 0]
        positions = {"buckets": buckets[None] - first, "start": np.array([first]), "end": np.array([last + 1])}
        for layer in self._layers:
            (states,) = layer.run(None, {"states": states, **positions})
        (pooled,), (chances,) = self._head.run(None, {"states": states})
        chances = chances[self._columns].astype(float).clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
        entailment, contradiction = np.log(chances / (1 - chances)).tolist()
        return Judgement(entailment, contradiction, pooled.tolist())


def _buckets(count: int, positions: int) -> Any:
    """For each two tokens, the row of the table of relative positions. Long distances share rows, on a log scale."""
    offsets = np.subtract.outer(np.arange(LONGEST_PAIR), np.arange(LONGEST_PAIR))
    exact, distances = count // 2, np.abs(offsets)
    shared = exact + np.ceil(np.log(distances.clip(exact) / exact) / np.log((positions - 1) / exact) * (exact - 1))
    return count + np.sign(offsets) * np.minimum(distances, shared).astype(np.int64)


class _Part(Graph):
    """The graph of one layer or of the head, which takes the states of the tokens."""

    def __init__(self, weights: Mapping[str, Any], config: Mapping[str, Any]) -> None:
        super().__init__(weights)
        self._layers, self._heads = config["num_hidden_layers"], config["num_attention_heads"]
        self._width, self._epsilon = config["hidden_size"], config["layer_norm_eps"]
        self._states = self.input("states", np.float32, ["tokens", self._width])

    def layer(self, number: int) -> bytes:
        """The first layer takes the words' embeddings, and the last gives only the first token's state."""
        layer = f"encoder.layer.{number}"
        wanted = states = self._states if number else self._normalised("embeddings", self._states)
        buckets = self.add("Expand", self.input("buckets", np.int64, [1, "tokens", "tokens"]), [self._heads, 1, 1])
        if number == self._layers - 1:
            wanted, buckets = self.add("Slice", states, [0], [1], [0]), self.add("Slice", buckets, [0], [1], [1])
        attended = self._attend(f"{layer}.attention.self", wanted, states, buckets)
        states = self._added(f"{layer}.attention.output", wanted, attended)
        widened = self.add("Gelu", self.quantised_linear(f"{layer}.intermediate.dense", states))
        return self.serialised(self._added(f"{layer}.output", states, widened))

    def head(self) -> bytes:
        """Gives the pooled state and the probability of each label."""
        pooled = self.add("Gelu", self.linear("pooler.dense", self._states))
        return self.serialised(pooled, self.add("Softmax", self.linear("classifier", pooled)))

    def _attend(self, name: str, wanted: str, states: str, buckets: str) -> str:
        """Disentangled attention: a score sums content by content, content by position and position by content.

        The buckets count from the row `start` of the table of positions, and stop before `end`.
        """
        query, key = f"{name}.query_proj", f"{name}.key_proj"
        queries = self._by_head(self.quantised_linear(query, wanted))
        keys = self._by_head(self.quantised_linear(key, states), is_transposed=True)
        values = self._by_head(self.quantised_linear(f"{name}.value_proj", states))
        used = self.input("start", np.int64, [1]), self.input("end", np.int64, [1])
        table = self._normalised("encoder", self.weight("encoder.rel_embeddings.weight"))
        # ONNX Runtime projects the whole table once, as it is constant.
        table_queries = self._by_head(self.linear(query, table))
        table_keys = self._by_head(self.linear(key, table), is_transposed=True)
        to_positions = self.add("MatMul", queries, self.add("Slice", table_keys, *used, [2]))
        from_positions = self.add("MatMul", self.add("Slice", table_queries, *used, [1]), keys)
        scores = self.add(
            "Sum",
            self.add("MatMul", queries, keys),
            self.add("GatherElements", to_positions, buckets, axis=2),
            self.add("GatherElements", from_positions, buckets, axis=1),
        )
        shares = self.add("Softmax", self.add("Mul", scores, np.float32((3 * self._width / self._heads) ** -0.5)))
        mixed = self.add("Transpose", self.add("MatMul", shares, values), perm=[1, 0, 2])
        return self.add("Reshape", mixed, [-1, self._width])

    def _by_head(self, rows: str, *, is_transposed: bool = False) -> str:
        split = self.add("Reshape", rows, [-1, self._heads, self._width // self._heads])
        return self.add("Transpose", split, perm=[1, 2, 0] if is_transposed else [1, 0, 2])

    def _added(self, name: str, residual: str, rows: str) -> str:
        return self._normalised(name, self.add("Add", residual, self.quantised_linear(f"{name}.dense", rows)))

    def _normalised(self, name: str, rows: Any) -> str:
        scale, shift = (self.weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self.add("LayerNormalization", rows, scale, shift, epsilon=self._epsilon)


_LOADING = threading.Lock()
_loaded = cache(Deberta)


def deberta() -> Deberta:
    """Threads that start together wait for one copy."""
    with _LOADING:
        return _loaded(ENTAILMENT_MODEL)
