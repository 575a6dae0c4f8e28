"""Embeds statements, with int8 weights on ONNX Runtime."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any

from riverbank.errors import needs_extra
from riverbank.semantic.hub import TOKENIZER, model_folder
from riverbank.semantic.models import EMBEDDING_MODEL
from riverbank.semantic.windows import windows

# ONNX Runtime's official builds send telemetry unless this is set before they start.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

with needs_extra("local", "Comparing statements by meaning"):
    import numpy as np
    import onnxruntime
    from tokenizers import Tokenizer

DIMENSIONS, _SCOPE_WEIGHT = 384, 0.35
# The model was trained on texts of 128 tokens, two of which are special.
_WINDOW = 126
# The norm of a stored vector. Its components are bytes, so float32 holds every dot product exactly.
LENGTH = 300
_WEIGHTS = "onnx/model_quantized.onnx"


class StatementEmbedder:
    def __init__(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        folder = model_folder(EMBEDDING_MODEL, _WEIGHTS, TOKENIZER)
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._session = onnxruntime.InferenceSession(folder / _WEIGHTS, options, providers=["CPUExecutionProvider"])
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def embed(self, statements: Sequence[tuple[str, str]], threads: int) -> list[bytes]:
        """Each statement is a pair of its text and its scope. The scope may be ""."""
        texts = list({text for pair in statements for text in pair if text})
        with ThreadPoolExecutor(threads) as pool:
            alone = dict(zip(texts, pool.map(self._vector, texts), strict=True))
        vectors = (_unit(alone[text] + _SCOPE_WEIGHT * alone.get(scope, 0)) for text, scope in statements)
        return [np.rint(LENGTH * one).clip(-127, 127).astype(np.int8).tobytes() for one in vectors]

    def _vector(self, text: str) -> Any:
        """The mean over the tokens of all its windows."""
        parts = windows(text, self._tokenizer.encode(text, add_special_tokens=False).offsets, _WINDOW)
        return _unit(np.concatenate([self._states(text[part]) for part in parts]).mean(0))

    def _states(self, text: str) -> Any:
        """One text at a time: int8 activations are scaled by their whole batch, so a batch would change the result."""
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, inputs)[0][0]


def as_matrix(vectors: Sequence[bytes]) -> Any:
    return np.frombuffer(b"".join(vectors), dtype=np.int8).reshape(len(vectors), DIMENSIONS).astype(np.float32)


def _unit(vector: Any) -> Any:
    return vector / np.linalg.norm(vector)


statement_embedder = lru_cache(maxsize=1)(StatementEmbedder)
