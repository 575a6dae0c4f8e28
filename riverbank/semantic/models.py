"""Names and pins the pretrained models. This module is safe to import without the `local` extra."""

# The commit on Hugging Face of each model that is a default, here or in a profile. Weights were fitted to these.
COMMITS = {
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "cross-encoder/qnli-electra-base": "c7dea87c98b2269a935686c31336e97e837cbbeb",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "cross-encoder/nli-deberta-v3-xsmall": "a150876415327c80daeff35ca6f68f5ed8cf5c24",
}


def _pinned(name: str) -> str:
    return f"{name}@{COMMITS[name]}"


EMBEDDING_MODEL = _pinned("Xenova/all-MiniLM-L6-v2")
# The original of that int8 export, under which name a profile gives it.
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
RERANKING_MODEL = _pinned("cross-encoder/ms-marco-MiniLM-L6-v2")
# Says whether a sentence holds the answer to a question, where the reranker says only that it is on the topic.
ANSWERING_MODEL = _pinned("cross-encoder/qnli-electra-base")
ENTAILMENT_MODEL = _pinned("MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli")


def in_onnx(embedding_model: str) -> str:
    return EMBEDDING_MODEL if embedding_model == MINILM else embedding_model
