"""Compiles the same documents with one worker and with four, against a model that takes a while over each reply.

python benchmarks/workers.py [--documents 400] [--seconds 1]

The model is a scripted server, since the point is to wait for it. The time is that of `compile`, with the workers up.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import riverbank
from riverbank.server import stop_server

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from helpers import WITH_LLM
from scripted_server import ScriptedServer, faithful


def measure(folder: Path, count: int) -> tuple[float, list[riverbank.Fact]]:
    store = folder / f"store{count}"
    command = [sys.executable, "-m", "riverbank", "worker", "--db", store]
    with riverbank.connect(store) as kb:
        workers = [subprocess.Popen(command, stderr=subprocess.PIPE) for _ in range(count)]
        for worker in workers:
            worker.stderr.readline()
        started = time.perf_counter()
        assert not kb.compile(folder / "documents", distributed=True).failures
        seconds, facts = time.perf_counter() - started, kb.facts()
        for worker in workers:
            worker.terminate()
            worker.communicate()
    stop_server(store)
    print(f"{count} worker(s): {seconds:.1f} s, {len(facts):,} facts", flush=True)
    return seconds, facts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=400)
    parser.add_argument("--seconds", type=float, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ScriptedServer() as model:
        model.script = lambda request: time.sleep(arguments.seconds) or faithful(request)
        (documents := Path(scratch, "documents")).mkdir()
        address = f"model_provider: openai\nmodel_name: small\nllm: {{base_url: {model.url}/v1}}\n"
        (documents / "riverbank.yaml").write_text(WITH_LLM + address)
        for number in range(arguments.documents):
            (documents / f"{number}.md").write_text(f"Firm{number} sits in Town{number % 20}.")
        (slow, alone), (quick, together) = (measure(Path(scratch), count) for count in (1, 4))
        model.shutdown()
    print(f"{slow / quick:.2f} times sooner, and the facts are {'identical' if alone == together else 'DIFFERENT'}")
