"""A clock for the tests of how time grows. Late in a run, one garbage collection can take a second."""

import gc
import time

_collecting = [0.0]


def _note(phase, _):
    _collecting[0] += time.process_time() * (1 if phase == "stop" else -1)


gc.callbacks.append(_note)


def cpu_time():
    """The process's CPU seconds, apart from those of collecting garbage."""
    return time.process_time() - _collecting[0]
