"""Runs the cross-encoders, which read a question together with a text and give the pair one score.

They run on NumPy, because importing torch and transformers takes several times as long as a whole command.
"""

import json
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, islice, pairwise, product
from statistics import fmean
from typing import Any

from riverbank.errors import needs_extra
from riverbank.semantic.hub import CONFIG, SAFETENSORS, TOKENIZER, model_folder
from riverbank.semantic.weights import mapped_weights
from riverbank.semantic.windows import windows

with needs_extra("local", "Ranking statements by meaning"):
    import numpy as np
    from tokenizers import Encoding, Tokenizer

# In tokens, apart from the three special ones: what a question and a text share, and the longest question that is read.
_WINDOW, _LONGEST_QUESTION = 189, 512
_BATCH = 16


class CrossEncoder:
    """BERT or ELECTRA with one output. The texts of a batch are laid end to end, so no work goes on padding."""

    def __init__(self, name: str) -> None:
        folder = model_folder(name, SAFETENSORS, CONFIG, TOKENIZER)
        config = json.loads((folder / CONFIG).read_bytes())
        self._weights = mapped_weights(folder / SAFETENSORS, config["model_type"] + ".")
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._layers, self._heads = config["num_hidden_layers"], config["num_attention_heads"]
        self._epsilon = config["layer_norm_eps"]

    def scores(self, question: str, texts: Sequence[str]) -> list[float]:
        """Log-odds. A long text scores as its best window does, on average over the windows of a long question.

        The work grows with the product of their lengths, so a question of more than a page gets even odds, unread.
        """
        if len(asked := self._tokens(question)) > _LONGEST_QUESTION:
            return [0.0] * len(texts)
        grids = [self._windows(question, asked, text) for text in texts]
        pairs = [pair for grid in grids for pair in product(*grid)]
        batches = (pairs[start : start + _BATCH] for start in range(0, len(pairs), _BATCH))
        scores = (score for batch in batches for score in self._scores(batch))
        return [fmean(max(islice(scores, len(parts))) for _ in questions) for questions, parts in grids]

    def _tokens(self, text: str) -> list[tuple[int, int]]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).offsets)

    def _windows(self, question: str, asked: list[tuple[int, int]], text: str) -> tuple[list[str], list[str]]:
        """The windows of the question and of the text. Each has half the room, and whatever the other leaves."""
        told = self._tokens(text)
        room = min(len(asked), max(_WINDOW // 2, _WINDOW - len(told)))
        return (
            [question[part] for part in windows(question, asked, room)],
            [text[part] for part in windows(text, told, _WINDOW - room)],
        )

    def _scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        firsts = self._encode([self._tokenizer.encode(question, text) for question, text in pairs])
        if "pooler.dense.weight" in self._weights:
            return list(map(float, self._linear("classifier", np.tanh(self._linear("pooler.dense", firsts)))[:, 0]))
        return list(
            map(float, self._linear("classifier.out_proj", _gelu(self._linear("classifier.dense", firsts)))[:, 0])
        )

    def _encode(self, pairs: Sequence[Encoding]) -> Any:
        """Returns the last hidden state of each pair's first token."""
        parts = [slice(*ends) for ends in pairwise(accumulate((len(one.ids) for one in pairs), initial=0))]
        inputs = {
            "word": [token for one in pairs for token in one.ids],
            "token_type": [token for one in pairs for token in one.type_ids],
            "position": [at for one in pairs for at in range(len(one.ids))],
        }
        embedded = sum(self._weights[f"embeddings.{kind}_embeddings.weight"][ids] for kind, ids in inputs.items())
        states = self._normalised("embeddings", embedded)
        for layer in (f"encoder.layer.{number}" for number in range(self._layers)):
            attended = self._attend(f"{layer}.attention.self", states, parts)
            if layer.endswith(f".{self._layers - 1}"):
                states, attended = (one[[part.start for part in parts]] for one in (states, attended))
            states += self._linear(f"{layer}.attention.output.dense", attended)
            states = self._normalised(f"{layer}.attention.output", states)
            states += self._linear(f"{layer}.output.dense", _gelu(self._linear(f"{layer}.intermediate.dense", states)))
            states = self._normalised(f"{layer}.output", states)
        return states

    def _attend(self, name: str, states: Any, parts: list[slice]) -> Any:
        queries, keys, values = (
            self._linear(f"{name}.{role}", states).reshape(len(states), self._heads, -1).swapaxes(0, 1)
            for role in ("query", "key", "value")
        )
        queries *= queries.shape[-1] ** -0.5
        attended = np.empty_like(states)
        for part in parts:
            scores = queries[:, part] @ keys[:, part].swapaxes(1, 2)
            scores = np.exp(scores - scores.max(-1, keepdims=True))
            mixed = scores @ values[:, part] / scores.sum(-1, keepdims=True)
            attended[part] = mixed.swapaxes(0, 1).reshape(-1, states.shape[1])
        return attended

    def _linear(self, name: str, inputs: Any) -> Any:
        outputs = inputs @ self._weights[f"{name}.weight"].T
        outputs += self._weights[f"{name}.bias"]
        return outputs

    def _normalised(self, name: str, states: Any) -> Any:
        states -= states.mean(-1, keepdims=True)
        states /= np.sqrt(np.square(states).mean(-1, keepdims=True) + self._epsilon)
        states *= self._weights[f"{name}.LayerNorm.weight"]
        states += self._weights[f"{name}.LayerNorm.bias"]
        return states


def _gelu(inputs: Any) -> Any:
    """The tanh approximation, since NumPy has no erf."""
    gate = np.square(inputs)
    gate *= 0.0356774
    gate += 0.7978846
    gate *= inputs
    np.tanh(gate, out=gate)
    gate += 1
    gate *= inputs
    gate *= 0.5
    return gate


cross_encoder = lru_cache(maxsize=2)(CrossEncoder)
