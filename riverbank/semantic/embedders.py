"""Runs an embedding model on ONNX Runtime."""

import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from riverbank.errors import needs_extra
from riverbank.semantic.hub import TOKENIZER, loading, model_folder, revision_of
from riverbank.semantic.models import EMBEDDING_MODEL
from riverbank.semantic.runtime import session
from riverbank.semantic.windows import windows

with needs_extra("local", "Comparing statements by meaning"):
    import numpy as np
    from tokenizers import Tokenizer

# The default model was trained on texts of 128 tokens, two of which are special.
_WINDOW = 126
_LOADING = threading.Lock()


class Embedder:
    def __init__(self, name: str) -> None:
        weights = "onnx/model_quantized.onnx" if name == EMBEDDING_MODEL else "onnx/model.onnx"
        folder = model_folder(name, weights, TOKENIZER)
        with loading(name):
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self._session = session(folder / weights)
        self._inputs = {own.name for own in self._session.get_inputs()}
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def embed(self, text: str) -> Any:
        """A unit vector: the mean over the tokens of all its windows."""
        return unit(np.concatenate([states for _, states in self._windows(text)]).mean(0))

    def in_context(self, text: str, places: Sequence[tuple[int, int]]) -> Any:
        """A unit vector for each span of the text."""
        wanted = np.array(places)
        return unit(
            sum(
                ((spans[:, 0] < wanted[:, 1:]) & (spans[:, 1] > wanted[:, :1]) & (spans[:, 0] < spans[:, 1])) @ states
                for spans, states in self._windows(text)
            )
        )

    def _windows(self, text: str) -> Iterator[tuple[Any, Any]]:
        """Yields each window's tokens, as their spans in the text and their states. A special token's span is empty.

        One at a time: int8 activations are scaled by their whole batch, so a batch would change the result.
        """
        for part in windows(text, self._tokenizer.encode(text, add_special_tokens=False).offsets, _WINDOW):
            tokens = self._tokenizer.encode(text[part])
            ids = np.array([tokens.ids], dtype=np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            states = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0]
            yield np.array(tokens.offsets) + part.start, states


def unit(vectors: Any) -> Any:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-12)


def embedder(name: str | None = None) -> Embedder:
    name = name or EMBEDDING_MODEL
    with _LOADING:  # threads that start together wait for one copy
        return _loaded(name, revision_of(name))


@lru_cache(maxsize=2)
def _loaded(name: str, revision: str) -> Embedder:
    """By revision too, or a process that runs for long would save an old model's output under a new one's key."""
    return Embedder(name)
