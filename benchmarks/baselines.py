"""What a developer would write without riverbank: BM25, and a plain embed-and-rerank script."""

import re
from collections.abc import Callable

from rank_bm25 import BM25Okapi

Search = Callable[[str], list[int]]
RERANKED = 30


def tokens(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def bm25(texts: list[str]) -> Search:
    index = BM25Okapi([tokens(text) for text in texts])
    return lambda question: index.get_top_n(tokens(question), range(len(texts)), RERANKED)


def embed_and_rerank(texts: list[str]) -> Search:
    import torch
    from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

    def loaded(kind, name):
        tokenizer, model = AutoTokenizer.from_pretrained(name), kind.from_pretrained(name).eval()

        @torch.inference_mode()
        def run(*parts):
            inputs = tokenizer(*parts, padding=True, truncation=True, max_length=256, return_tensors="pt")
            return model(**inputs), inputs["attention_mask"]

        return run

    encoder = loaded(AutoModel, "sentence-transformers/all-MiniLM-L6-v2")
    reranker = loaded(AutoModelForSequenceClassification, "cross-encoder/ms-marco-MiniLM-L6-v2")

    def embed(batch: list[str]) -> torch.Tensor:
        output, mask = encoder(batch)
        return torch.nn.functional.normalize((output.last_hidden_state * mask[..., None]).sum(1))

    order = sorted(range(len(texts)), key=lambda at: len(texts[at]))
    vectors = torch.cat([embed([texts[at] for at in order[start : start + 64]]) for start in range(0, len(order), 64)])

    def search(question: str) -> list[int]:
        near = [order[at] for at in (vectors @ embed([question])[0]).topk(min(RERANKED, len(texts))).indices]
        scores = reranker([question] * len(near), [texts[at] for at in near])[0].logits[:, 0]
        return [near[at] for at in scores.argsort(descending=True)]

    return search
