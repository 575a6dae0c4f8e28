"""Reads a model's weights."""

import json
from pathlib import Path
from typing import Any

from riverbank.errors import needs_extra

with needs_extra("local", "A model that runs on this machine"):
    import numpy as np

_TYPES = {"F16": np.float16, "F32": np.float32}


def mapped_weights(path: Path, prefix: str) -> dict[str, Any]:
    """Maps a safetensors file into memory, and drops `prefix` from its names. The library's loader would copy it."""
    data = np.memmap(path, mode="r").view(np.ndarray)
    size = 8 + int.from_bytes(data[:8].tobytes(), "little")
    weights = {}
    for name, tensor in json.loads(data[8:size].tobytes()).items():
        if kind := _TYPES.get(tensor.get("dtype")):
            start, end = tensor["data_offsets"]
            values = np.require(data[size + start : size + end].view(kind), requirements="A")
            weights[name.removeprefix(prefix)] = values.reshape(tensor["shape"])
    return weights
