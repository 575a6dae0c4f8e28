"""Times calls in a process that has warmed up, and writes the seconds as JSON. Any release can run it.

python warm_calls.py CASES riverbank STORE
python warm_calls.py CASES llama-index FOLDER [MODEL]
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

# So many of the inputs only warm the process up.
WARMING = 5
TOKENS = 1000


def seconds_of(call: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started


def of_riverbank(cases: dict[str, list[str]], store: str) -> dict[str, list[float]]:
    """A cache may make a repeated input quicker than a new one, so they are timed apart."""
    import riverbank

    times = {}
    with riverbank.connect(store) as kb:
        calls = {
            "rag_context()": (lambda question: kb.rag_context(question, TOKENS), cases["questions"]),
            "check()": (kb.check, cases["claims"]),
        }
        for name, (call, inputs) in calls.items():
            times[f"{name}, new input"] = [seconds_of(call, given) for given in inputs][WARMING:]
            times[f"{name}, repeated input"] = [seconds_of(call, given) for given in inputs[WARMING:]]
    return times


def of_llama_index(cases: dict[str, list[str]], folder: str, *model: str) -> dict[str, object]:
    started = time.perf_counter()
    from benchmarks.llama_pipeline import EMBEDDING_MODEL, Pipeline

    pipeline = Pipeline(*model)
    return {
        "model": model[0] if model else EMBEDDING_MODEL,
        "loading": time.perf_counter() - started,
        "ingestion": seconds_of(pipeline.ingest, Path(folder)),
        "chunks": pipeline.chunks,
        "questions": [seconds_of(pipeline.context, question, TOKENS) for question in cases["questions"]][WARMING:],
    }


if __name__ == "__main__":
    file, system, *rest = sys.argv[1:]
    measure = {"riverbank": of_riverbank, "llama-index": of_llama_index}[system]
    print(json.dumps(measure(json.loads(Path(file).read_text()), *rest)))
