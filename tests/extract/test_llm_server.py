"""The llm extractor against a real Ollama. The model is tiny: this proves the protocol, and not the quality."""

import os
import re
import runpy
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from huggingface_hub import snapshot_download

from helpers import ROOT, WITH_LLM
from riverbank import ModelError, Status

OLLAMA = shutil.which("ollama", path=f"{Path(sys.prefix) / 'ollama' / 'bin'}{os.pathsep}{os.environ['PATH']}")
CHAT = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"
pytestmark = pytest.mark.skipif(not OLLAMA, reason="Ollama is not installed")


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    """Serves one model as `roomy`, as `cramped` with a window too small for the prompt, and as `brief`."""
    home = tmp_path_factory.mktemp("ollama")
    weights = home / "weights"
    shutil.copytree(
        snapshot_download("HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=["*.json", "model.safetensors"]),
        weights,
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {
        "HOME": str(home),
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_NO_CLOUD": "1",
        "PATH": os.environ["PATH"],
    }
    with (
        (home / "log").open("w") as log,
        subprocess.Popen([OLLAMA, "serve"], env=settings, stdout=log, stderr=log) as serving,
    ):
        try:
            while subprocess.run([OLLAMA, "list"], env=settings, capture_output=True).returncode:
                assert serving.poll() is None, (home / "log").read_text()
                time.sleep(0.2)
            for name, source, window in (("roomy", weights, 2048), ("cramped", "roomy", 512), ("brief", "roomy", 1024)):
                recipe = f'FROM {source}\nTEMPLATE """{CHAT}"""\nPARAMETER num_ctx {window}\nPARAMETER num_thread 1\n'
                recipe += 'PARAMETER stop "."\nPARAMETER stop "<|im_end|>"\nPARAMETER temperature 0\n' * (
                    name == "brief"
                )
                (home / "Modelfile").write_text(recipe)
                smaller = ["--quantize", "q8_0"] if source == weights else []
                subprocess.run(
                    [OLLAMA, "create", name, *smaller], env=settings, cwd=home, check=True, capture_output=True
                )
            llm = f"llm: {{base_url: 'http://127.0.0.1:{port}', temperature: 0, max_output_tokens: 250}}"
            yield f"{WITH_LLM}{llm}\nmodel_provider: ollama\n"
        finally:
            serving.terminate()


def test_a_real_server_compiles_and_answers(project, ollama, url, monkeypatch, capsys):
    """One test, so that one process starts the server."""
    compiles_and_its_faults_are_noticed(project, ollama)
    answers_through_each_client(project, ollama, url, monkeypatch, capsys)
    judges_a_pair(project, ollama)


def judges_a_pair(project, ollama):
    """So small a model seldom gives a usable reply. Then its pages have to be reported as uncompared."""
    pages = {
        "acme": "# Hiring\n\nWe offer a $5,000 referral bonus for any new hire that comes from an employee referral.",
        "globex": "# FAQ\n\nIf someone you refer gets hired, you earn a $3,000 bonus.",
    }
    report = project.compile(ollama.replace("[llm]", "[rules]") + "model_name: roomy\njudge: llm", **pages)
    compared = report.compared
    assert (compared.judge, compared.by_meaning + compared.uncompared) == ("llm", 2) and report.usage.output_tokens > 0
    assert bool(report.failures) == bool(report.requests.failed) == bool(compared.uncompared or compared.unchallenged)


def answers_through_each_client(project, ollama, url, monkeypatch, capsys):
    project.compile(ollama.replace("[llm]", "[rules]") + "model_name: brief")
    answer = project.kb.ask("When was Acme founded?", 200)
    assert answer.model == "brief" and answer.answer
    assert answer.epistemic_state != "KNOWN" or "1995" in answer.answer

    address = re.search(r"http://[\d.:]+", ollama)[0]
    for name, value in {"OPENAI_BASE_URL": f"{address}/v1", "OPENAI_API_KEY": "none", "RIVERBANK_DB": url}.items():
        monkeypatch.setenv(name, value)
    for example in ("openai", "pydantic_ai", "langchain"):
        monkeypatch.setattr(sys, "argv", ["example", "brief", "When was Acme founded?"])
        runpy.run_path(str(ROOT / "examples" / f"with_{example}.py"), run_name="__main__")
        assert re.fullmatch(r"(?s)(?:KNOWN|UNCERTAIN|UNKNOWN) \S.*", capsys.readouterr().out)


def compiles_and_its_faults_are_noticed(project, ollama):
    texts = {"acme": "Acme was founded in 1995.", "globex": "Globex is based in Oslo."}
    report = project.compile(ollama + "model_name: roomy", **texts)
    facts, rejections = project.kb.facts(status=list(Status)), project.kb.rejections()
    assert bool(facts or rejections) == bool(report.fragments_extracted) and report.usage.output_tokens > 0
    # So small a model may talk on until it is cut off, which has to be noticed. Whether it does depends on the CPU.
    assert report.fragments_extracted + sum("reply was cut" in one.reason for one in report.failures) == 2
    assert all(one.quote in texts.values() for fact in facts for one in fact.evidence)

    assert "context window" in project.compile(ollama + "model_name: cramped").failures[0].reason
    with pytest.raises(ModelError, match="ollama pull absent"):
        project.compile(ollama + "model_name: absent")
