"""Runs two pretrained models locally: one for embeddings and one for natural language inference."""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, compress
from typing import Any, NamedTuple, cast

from riverbank.errors import ModelError, needs_extra
from riverbank.semantic.hub import CONFIG, SAFETENSORS, loading, model_folder, revision_of
from riverbank.semantic.windows import windows

with needs_extra("local", "A model that runs on this machine"):
    import torch
    import transformers

_BATCH = 16
# In tokens, with the special ones.
_LONGEST = 384
# Older versions of torch can't report this.
_HAS_BFLOAT16 = hasattr(torch.cpu, "get_capabilities") and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Judgement(NamedTuple):
    """The log-odds of each label against the others. `state` is the pooled vector that they were computed from."""

    entailment: float
    contradiction: float
    state: Sequence[float] = ()
    is_read: bool = True


# Of a pair that is too long to read whole: it is neither entailed nor contradicted. Windows can't decide it, because
# a denial or a restriction in one window is no contradiction without the words in another that it applies to.
_UNREAD = Judgement(-math.inf, -math.inf, is_read=False)


class _Encoder:
    def __init__(self, name: str, kind: Any) -> None:
        transformers.logging.disable_progress_bar()
        # Given a name and not a folder, transformers would ask the hub about each file that the model might have.
        folder = model_folder(name, SAFETENSORS, CONFIG)
        with loading(name):
            # A profile chooses the model, so never run code that ships with it: no remote code and no pickle.
            options: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder, **options)
            self._model = kind.from_pretrained(folder, use_safetensors=True, dtype=torch.float32, **options).eval()
        self._lock = threading.Lock()  # the tokenizer is not thread-safe

    def _tokenize(self, *texts: str, **options: Any) -> Any:
        """To measure a text, which may be longer than the model allows."""
        with self._lock:
            return self._tokenizer(*texts, verbose=False, **options)

    def _run(self, *texts: Sequence[str] | str, with_layers: bool = False, **options: Any) -> tuple[Any, Any]:
        with self._lock, torch.inference_mode():
            inputs = self._tokenizer(*texts, padding=True, return_tensors="pt", **options)
            self._fit_to(inputs["input_ids"].shape[1])
            tensors = {key: one for key, one in inputs.items() if key != "offset_mapping"}
            return inputs, self._model(**tensors, output_hidden_states=with_layers)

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


class Embedder(_Encoder):
    def __init__(self, name: str) -> None:
        super().__init__(name, transformers.AutoModel)

    def embed(self, texts: Sequence[str]) -> torch.Tensor:
        """Returns a unit vector for each text: the mean over the tokens of all its windows."""
        own = [[text[part] for part in self._windows(text)] for text in texts]
        parts, sums = list(chain(*own)), []
        for start in range(0, len(parts), 4 * _BATCH):
            inputs, output = self._run(parts[start : start + 4 * _BATCH])
            sums.append((output.last_hidden_state * inputs["attention_mask"][..., None]).sum(1))
        vectors = [rows.sum(0) for rows in torch.split(torch.cat(sums), list(map(len, own)))]
        return torch.nn.functional.normalize(torch.stack(vectors), dim=-1)

    def in_context(self, text: str, places: Sequence[tuple[int, int]]) -> torch.Tensor:
        """Returns a contextual embedding for each span of the text."""
        sums = []
        for part in self._windows(text):
            inputs, output = self._run([text[part]], return_offsets_mapping=True)
            # A special token has the span (0, 0), which the clamp keeps out of a span that starts before the window.
            offsets, wanted = inputs["offset_mapping"][0], (torch.tensor(places) - part.start).clamp(min=0)
            inside = (offsets[None, :, 0] < wanted[:, 1:]) & (offsets[None, :, 1] > wanted[:, :1])
            sums.append(inside.float() @ output.last_hidden_state[0])
        return torch.nn.functional.normalize(torch.stack(sums).sum(0), dim=-1)

    def _windows(self, text: str) -> list[slice]:
        tokens = self._tokenize(text, add_special_tokens=False, return_offsets_mapping=True)["offset_mapping"]
        return windows(text, tokens, _LONGEST - self._tokenizer.num_special_tokens_to_add())


class Entailer(_Encoder):
    def __init__(self, name: str) -> None:
        super().__init__(name, transformers.AutoModelForSequenceClassification)
        labels = {label.lower(): number for number, label in self._model.config.id2label.items()}
        if "entailment" not in labels:
            raise ModelError(f"{name} is not an entailment model: its labels are {', '.join(labels)}.")
        self._columns = labels["entailment"], labels.get("contradiction", labels.get("not_entailment", 0))

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        """Each pair is a premise and a hypothesis. One that is too long is not read."""
        return self._judge(pairs, with_states=False)

    def judge_with_states(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        """Only for DeBERTa. With bfloat16 it takes under half the time, and a logit is off by about 0.02."""
        with torch.autocast("cpu", torch.bfloat16, enabled=_HAS_BFLOAT16), torch.inference_mode():
            return self._judge(pairs, with_states=True)

    def _judge(self, pairs: Sequence[tuple[str, str]], *, with_states: bool) -> list[Judgement]:
        fitting = [len(self._tokenize(*pair)["input_ids"]) <= _LONGEST for pair in pairs]
        judgements = self._judgements(list(compress(pairs, fitting)), with_states=with_states)
        return [next(judgements) if fits else _UNREAD for fits in fitting]

    def _judgements(self, pairs: Sequence[tuple[str, str]], *, with_states: bool) -> Iterator[Judgement]:
        for start in range(0, len(pairs), _BATCH):
            batch = pairs[start : start + _BATCH]
            _, output = self._run(*map(list, zip(*batch, strict=True)), with_layers=with_states)
            states = self._model.pooler(output.hidden_states[-1]).tolist() if with_states else [()] * len(batch)
            for (yes, no), state in zip(self._logits(output), states, strict=True):
                yield Judgement(yes, no, state)

    def _logits(self, output: Any) -> list[tuple[float, float]]:
        return list(map(tuple, torch.logit(output.logits.float().softmax(-1)[:, self._columns], eps=1e-5).tolist()))


def embedder(name: str) -> Embedder:
    return cast(Embedder, _loaded(Embedder, name, revision_of(name)))


def entailer(name: str) -> Entailer:
    return cast(Entailer, _loaded(Entailer, name, revision_of(name)))


@lru_cache(maxsize=4)
def _loaded(kind: Callable[[str], _Encoder], name: str, revision: str) -> _Encoder:
    """By revision too, or a process that runs for long would save an old model's output under a new one's key."""
    return kind(name)
