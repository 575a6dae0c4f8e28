"""Starts sessions of ONNX Runtime."""

import os
from pathlib import Path
from typing import Any

from riverbank.errors import needs_extra

# ONNX Runtime's official builds send telemetry unless this is set before they start.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

with needs_extra("local", "Comparing statements by meaning"):
    import onnxruntime


def session(model: Path | bytes) -> Any:
    """A run takes one core and releases the GIL, so callers use threads for more."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
