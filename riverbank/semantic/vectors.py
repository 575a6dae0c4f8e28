"""Embeds statements, as vectors of bytes."""

from collections.abc import Sequence
from typing import Any

from riverbank.errors import needs_extra
from riverbank.semantic.embedders import embedder, unit

with needs_extra("local", "Comparing statements by meaning"):
    import numpy as np

DIMENSIONS, _SCOPE_WEIGHT = 384, 0.35
# The norm of a stored vector. Its components are bytes, so float32 holds every dot product exactly.
LENGTH = 300


def embed_statements(statements: Sequence[tuple[str, str]]) -> list[bytes]:
    """Each statement is a pair of its text and its scope. The scope may be ""."""
    model = embedder()
    alone = {text: model.embed(text) for text in {text for pair in statements for text in pair if text}}
    vectors = (unit(alone[text] + _SCOPE_WEIGHT * alone.get(scope, 0)) for text, scope in statements)
    return [np.rint(LENGTH * vector).clip(-127, 127).astype(np.int8).tobytes() for vector in vectors]


def as_matrix(vectors: Sequence[bytes]) -> Any:
    return np.frombuffer(b"".join(vectors), dtype=np.int8).reshape(len(vectors), DIMENSIONS).astype(np.float32)
