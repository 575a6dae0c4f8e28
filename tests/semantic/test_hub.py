"""Models are pinned, need no network once they are cached, and have their revision in the keys of their output."""

import json
import os
import shutil
import socketserver
import subprocess
import sys
import threading
from pathlib import Path

import huggingface_hub
import pytest
import transformers

from riverbank import ModelError
from riverbank.model.profile.model_settings import GateSettings, Local
from riverbank.semantic import models
from riverbank.semantic.embedders import embedder
from riverbank.semantic.encoders import Entailer, entailer
from riverbank.semantic.hub import CONFIG, SAFETENSORS, TOKENIZER, model_folder, revision_of
from scripted_server import claim, claims

pytestmark = pytest.mark.slow

OTHER_COMMIT, ONNX = "0" * 40, "onnx/model.onnx"
LOAD_EVERY_MODEL = """
from riverbank.model.profile.model_settings import GateSettings, Local
from riverbank.semantic import cross_encoders, embedders, encoders, models

embedders.embedder()
cross_encoders.cross_encoder(models.RERANKING_MODEL)
cross_encoders.cross_encoder(models.ANSWERING_MODEL)
encoders.entailer(Local().entailment_model)
encoders.entailer(Local().entailment_model + "@main")
encoders.entailer(GateSettings().entailment_model)
"""
PROFILE = """
name: cities
predicates:
  - {iri: "http://example.org/city", label: city, range: "http://example.org/City"}
"""


class DroppingHub(socketserver.TCPServer):
    """Counts each connection, and closes it with no reply."""

    connections = 0

    def verify_request(self, request, client_address):
        self.connections += 1
        return False


@pytest.fixture
def dropping_hub():
    with DroppingHub(("127.0.0.1", 0), socketserver.BaseRequestHandler) as hub:
        threading.Thread(target=hub.serve_forever).start()
        yield hub
        hub.shutdown()


def run_python(script, hub=None, **variables):
    """In a process of its own, because the hub's client reads its variables once."""
    if hub:
        variables |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_address[1]}", "no_proxy": "127.0.0.1"}
    command = [sys.executable, "-c", script]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, timeout=500)


def copy_of_the_small_model(folder):
    original = model_folder(models.EMBEDDING_MODEL, "onnx/model_quantized.onnx", TOKENIZER)
    shutil.copytree(original, folder, ignore=shutil.ignore_patterns("*.onnx"))
    shutil.copy(original / "onnx/model_quantized.onnx", folder / ONNX)
    (folder / CONFIG).write_text('{"layer_norm_eps": 1e-12}')
    return folder


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """The folder, in a new cache, of a model that isn't pinned. Its main branch has the small model's files."""
    repository = tmp_path / "cache" / "models--acme--encoder"
    copy_of_the_small_model(repository / "snapshots" / OTHER_COMMIT)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(OTHER_COMMIT)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(repository.parent))
    return repository


def test_every_default_model_is_pinned():
    of_stores = [value for name, value in vars(models).items() if name.endswith("_MODEL")]
    of_profiles = [*map(models.in_onnx, Local().model_dump().values()), GateSettings().entailment_model]
    assert {model.partition("@")[0]: revision_of(model) for model in (*of_stores, *of_profiles)} == models.COMMITS
    assert all(model.endswith(f"@{revision_of(model)}") for model in of_stores)


def test_cached_models_load_without_a_connection(dropping_hub):
    for name in models.COMMITS:
        weights = "onnx/model_quantized.onnx" if models.EMBEDDING_MODEL.startswith(name) else SAFETENSORS
        model_folder(name, weights, TOKENIZER)
    model_folder(f"{Local().entailment_model}@main", SAFETENSORS, CONFIG)
    loaded = run_python(LOAD_EVERY_MODEL, dropping_hub)
    assert (loaded.returncode, dropping_hub.connections) == (0, 0), loaded.stderr


def test_a_model_is_downloaded_by_its_commit_and_an_interrupted_download_is_finished(dropping_hub, tmp_path):
    script = "from riverbank.semantic.embedders import embedder; embedder()"
    cache = {"HF_HUB_CACHE": str(tmp_path / "cache")}
    failed = run_python(script, dropping_hub, **cache)
    assert f"ModelError: The model {models.EMBEDDING_MODEL} can't be loaded" in failed.stderr
    assert dropping_hub.connections > 0

    assert run_python(script, **cache).returncode == 0
    (snapshot,) = tmp_path.glob("cache/*/snapshots/*")
    assert snapshot.name == revision_of(models.EMBEDDING_MODEL)
    assert [path.name for path in snapshot.glob("onnx/*")] == ["model_quantized.onnx"]
    (snapshot / "onnx" / "model_quantized.onnx").unlink()
    assert run_python(script, **cache).returncode == 0

    dropping_hub.connections = 0
    assert (run_python(script, dropping_hub, **cache).returncode, dropping_hub.connections) == (0, 0)


def test_a_branch_stands_for_its_commit_in_the_cache(cache):
    assert revision_of("acme/encoder") == revision_of("acme/encoder@main") == OTHER_COMMIT
    first = embedder("acme/encoder")
    newer = "1" * 40
    shutil.copytree(cache / "snapshots" / OTHER_COMMIT, cache / "snapshots" / newer)
    (cache / "refs" / "main").write_text(newer)
    assert model_folder("acme/encoder", ONNX, CONFIG).name == revision_of("acme/encoder") == newer
    assert embedder("acme/encoder") is not first
    assert model_folder(f"acme/encoder@{OTHER_COMMIT}", ONNX, CONFIG).name == OTHER_COMMIT


def test_a_folder_is_known_by_its_contents(tmp_path):
    first, second = (str(copy_of_the_small_model(tmp_path / name)) for name in ("first", "model@2"))
    assert revision_of(first) == revision_of(second)
    assert (embedder(second).embed("Oslo") == embedder().embed("Oslo")).all()
    with Path(second, ONNX).open("r+b") as weights:
        weights.seek(-4, os.SEEK_END)
        weights.write(bytes(4))
    assert revision_of(first) != revision_of(second)


def test_weights_may_be_in_shards_and_a_missing_file_is_named(tmp_path):
    name, pair = Local().entailment_model, [("Acme is in Oslo.", "Acme is in Norway.")]
    folder = shutil.copytree(model_folder(name, SAFETENSORS, CONFIG), tmp_path / "model")
    whole = transformers.AutoModelForSequenceClassification.from_pretrained(model_folder(name, SAFETENSORS, CONFIG))
    (folder / SAFETENSORS).unlink()
    whole.save_pretrained(folder, max_shard_size="250MB")
    assert Entailer(str(folder)).judge(pair)[0][:2] == pytest.approx(entailer(name).judge(pair)[0][:2], abs=1e-4)
    shard = max(json.loads((folder / f"{SAFETENSORS}.index.json").read_bytes())["weight_map"].values())
    for file in (folder / shard, folder / TOKENIZER, *folder.glob("*.model")):
        file.unlink()
    with pytest.raises(ModelError, match=f"it has no {shard}, vocabulary"):
        Entailer(str(folder))


def test_the_local_extractor_reads_again_when_its_model_changes(project, tmp_path):
    folder = copy_of_the_small_model(tmp_path / "model")
    project.compile(f"{PROFILE}extractors: [local]\nlocal: {{embedding_model: {folder}}}", a="Acme sits in Oslo.")
    assert project.kb.compile("docs").fragments_extracted == 0
    (folder / CONFIG).write_text((folder / CONFIG).read_text().replace("1e-12", "1e-11"))
    assert project.kb.compile("docs").fragments_extracted == 1


def test_the_gate_checks_again_when_its_model_changes_and_the_llm_is_not_asked_again(project, model, tmp_path):
    folder = shutil.copytree(model_folder(Local().entailment_model, SAFETENSORS, CONFIG), tmp_path / "model")
    text = "The city of Acme is Oslo."
    model.script = lambda request: claims(claim("Acme", "city", "Oslo", text))
    project.compile(f"{PROFILE}extractors: [llm]\ngate: {{entailment: true, entailment_model: {folder}}}", a=text)
    assert (len(project.kb.facts("http://example.org/city")), project.kb.rejections()) == (1, [])

    asked, config = len(model.requests), json.loads((folder / CONFIG).read_bytes())
    opposite = {"entailment": "contradiction", "contradiction": "entailment", "neutral": "neutral"}
    config["id2label"] = {number: opposite[label] for number, label in config["id2label"].items()}
    (folder / CONFIG).write_text(json.dumps(config))
    project.kb.compile("docs")
    (rejection,) = project.kb.rejections()
    assert ("does not entail" in rejection.reason, len(model.requests)) == (True, asked)


def test_the_keys_of_vectors_and_of_judgements_change_with_the_commit():
    def keys(repinned):
        script = f"""
from riverbank.semantic import models
name = {repinned!r}
if name:
    setattr(models, name, getattr(models, name).partition("@")[0] + "@{OTHER_COMMIT}")
from riverbank.compiler.judging import embeddings, rivalries
print(embeddings.EMBEDDING, rivalries.local_settings())
"""
        return run_python(script).stdout.split()

    (vectors, judgements), other_embedder, other_entailer = map(keys, ("", "EMBEDDING_MODEL", "ENTAILMENT_MODEL"))
    assert (other_embedder[0] == vectors, other_embedder[1] == judgements) == (False, False)
    assert (other_entailer[0] == vectors, other_entailer[1] == judgements) == (True, False)
