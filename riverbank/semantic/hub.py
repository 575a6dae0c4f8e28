"""Finds a model's files and its revision. The network is used only for what the Hugging Face cache lacks.

A model is a folder, a name on the hub, or `name@revision`. This module is safe to import without the `local` extra.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from riverbank.errors import MissingExtraError, ModelError, needs_extra
from riverbank.model.terms import digest
from riverbank.semantic.models import COMMITS

CONFIG, TOKENIZER, SAFETENSORS = "config.json", "tokenizer.json", "model.safetensors"
# What a model's configuration and tokenizer can be made of. None of it is code.
_SMALL_FILES = ("*.json", "*.txt", "*.model", "*.codes")
_VOCABULARIES = (TOKENIZER, "vocab.*", "*.model")
_COMMIT = re.compile(r"[0-9a-f]{40}")


@contextmanager
def loading(model: str) -> Iterator[None]:
    try:
        yield
    except (MissingExtraError, ModelError):
        raise
    except Exception as error:  # the hub's client and transformers raise many kinds
        cause = " ".join(str(error).split())[:300]
        raise ModelError(f"The model {model} can't be loaded from a folder or from Hugging Face: {cause}") from error


def revision_of(model: str) -> str:
    """Identifies the files that `model_folder` gives, for a cache key: by their commit, or a folder's by its contents.

    A branch or a tag stands for the commit that it has in the cache, so the hub is asked only the first time.
    """
    name, _, revision = model.partition("@")
    with loading(model):
        if Path(model).is_dir():
            return _digest_of_folder(Path(model))
        revision = revision or COMMITS.get(name, "main")
        if _COMMIT.fullmatch(revision):
            return revision
        folder = _snapshot(name, revision, CONFIG)
        return (folder or Path(_client().hf_hub_download(name, CONFIG, revision=revision)).parent).name


def model_folder(model: str, weights: str, *others: str) -> Path:
    """Returns a folder with the model's vocabulary, its `weights` and the `others`, of which there is at least one."""
    with loading(model):
        folder = Path(model)
        if not folder.is_dir():
            name, commit = model.partition("@")[0], revision_of(model)
            cached = _snapshot(name, commit, others[0])
            folder = cached if cached and not _missing(cached, weights, others) else _download(name, commit, weights)
        if missing := _missing(folder, weights, others):
            raise FileNotFoundError(f"it has no {', '.join(missing)}")
        return folder


def _client() -> ModuleType:
    with needs_extra("local", "A model that runs on this machine"):
        import huggingface_hub
    return huggingface_hub


def _snapshot(name: str, revision: str, file: str) -> Path | None:
    """The cache's folder for the revision, if it has the file."""
    path = _client().try_to_load_from_cache(name, file, revision=revision)
    return Path(path).parent if isinstance(path, str) else None


def _missing(folder: Path, weights: str, others: tuple[str, ...]) -> list[str]:
    """Looks only for what a model can't do without, since the cache needn't record which other files there are."""
    index, shards = folder / f"{weights}.index.json", [weights]
    if index.is_file() and not (folder / weights).is_file():
        shards = sorted(set(json.loads(index.read_bytes())["weight_map"].values()))
    missing = [file for file in (*shards, *others) if not (folder / file).is_file()]
    if not any(any(folder.glob(pattern)) for pattern in _VOCABULARIES):
        missing.append("vocabulary")
    return missing


def _download(name: str, commit: str, weights: str) -> Path:
    """The weights come last, so that a download that is interrupted never looks complete."""
    client = _client()
    listing = client.model_info(name, revision=commit, timeout=client.constants.HF_HUB_DOWNLOAD_TIMEOUT)
    files = [sibling.rfilename for sibling in listing.siblings]
    shards = [weights] if weights in files else [file for file in files if _is_a_shard(file, weights)]
    if not shards:
        raise FileNotFoundError(f"it has no {weights}")
    for file in (*filter(_is_small, files), *shards):
        path = Path(client.hf_hub_download(name, file, revision=commit))
    return path.parents[weights.count("/")]


def _is_small(file: str) -> bool:
    return "/" not in file and any(fnmatch(file, pattern) for pattern in _SMALL_FILES)


def _is_a_shard(file: str, weights: str) -> bool:
    stem, _, suffix = weights.rpartition(".")
    return fnmatch(file, f"{stem}-*-of-*.{suffix}")


def _digest_of_folder(folder: Path) -> str:
    """By contents, since copies of a folder on two workers differ in their times."""
    digests = {}
    for path in sorted((*folder.iterdir(), *folder.glob("onnx/*"))):
        if path.is_file() and (_is_small(path.name) or path.suffix in (".safetensors", ".onnx")):
            status = path.stat()
            digests[path.name] = _digest_of_file(path.resolve(), status.st_size, status.st_ctime_ns)
    return digest(digests)


@lru_cache(maxsize=256)
def _digest_of_file(path: Path, size: int, changed: int) -> str:
    """`size` and `changed` are there so that a file is read again only after it changes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
