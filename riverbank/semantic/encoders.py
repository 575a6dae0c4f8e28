"""Runs the natural language inference model that a profile names on torch, as it may have any architecture."""

import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress
from typing import Any

from riverbank.errors import ModelError, needs_extra
from riverbank.semantic.hub import CONFIG, SAFETENSORS, loading, model_folder, revision_of
from riverbank.semantic.judgements import LEAST_CHANCE, LONGEST_PAIR, UNREAD, Judgement

with needs_extra("local", "A model that runs on this machine"):
    import torch
    import transformers

_BATCH = 16


class Entailer:
    def __init__(self, name: str) -> None:
        transformers.logging.disable_progress_bar()
        # Given a name and not a folder, transformers would ask the hub about each file that the model might have.
        folder = model_folder(name, SAFETENSORS, CONFIG)
        with loading(name):
            # A profile chooses the model, so never run code that ships with it: no remote code and no pickle.
            options: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder, **options)
            kind = transformers.AutoModelForSequenceClassification
            self._model = kind.from_pretrained(folder, use_safetensors=True, dtype=torch.float32, **options).eval()
        self._lock = threading.Lock()  # the tokenizer is not thread-safe
        labels = {label.lower(): number for number, label in self._model.config.id2label.items()}
        if "entailment" not in labels:
            raise ModelError(f"{name} is not an entailment model: its labels are {', '.join(labels)}.")
        self._columns = labels["entailment"], labels.get("contradiction", labels.get("not_entailment", 0))

    def _fits(self, pair: tuple[str, str]) -> bool:
        with self._lock:
            return len(self._tokenizer(*pair, verbose=False)["input_ids"]) <= LONGEST_PAIR

    def _run(self, pairs: Sequence[tuple[str, str]]) -> Any:
        with self._lock, torch.inference_mode():
            inputs = self._tokenizer(*map(list, zip(*pairs, strict=True)), padding=True, return_tensors="pt")
            self._fit_to(inputs["input_ids"].shape[1])
            return self._model(**inputs)

    def _fit_to(self, length: int) -> None:
        """Trims DeBERTa's relative position table to the text's length, which leaves the result unchanged.

        DeBERTa otherwise projects 512 positions in every layer, which is most of its work on a short text.
        """
        encoder = getattr(self._model.base_model, "encoder", None)
        if encoder is None or self._model.config.model_type != "deberta-v2" or not encoder.relative_attention:
            return
        table = type(encoder).get_rel_embedding(encoder)
        middle = len(table) // 2
        reach = min(length, middle)
        encoder.get_rel_embedding = lambda: table[middle - reach : middle + reach]
        for layer in encoder.layer:
            layer.attention.self.pos_ebd_size = reach

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        """Each pair is a premise and a hypothesis. One that is too long is not read."""
        fitting = list(map(self._fits, pairs))
        judgements = self._judgements(list(compress(pairs, fitting)))
        return [next(judgements) if fits else UNREAD for fits in fitting]

    def _judgements(self, pairs: Sequence[tuple[str, str]]) -> Iterator[Judgement]:
        for start in range(0, len(pairs), _BATCH):
            chances = self._run(pairs[start : start + _BATCH]).logits.softmax(-1)[:, self._columns]
            yield from (Judgement(*odds) for odds in torch.logit(chances, eps=LEAST_CHANCE).tolist())


def entailer(name: str) -> Entailer:
    return _loaded(name, revision_of(name))


@lru_cache(maxsize=3)
def _loaded(name: str, revision: str) -> Entailer:
    """By revision too, as an embedder is."""
    return Entailer(name)
