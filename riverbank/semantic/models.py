"""Names the models of a semantic store. This module is safe to import without the `local` extra."""

from collections.abc import Iterator
from contextlib import contextmanager

from riverbank.errors import MissingExtraError, ModelError

EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
RERANKING_MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
# Says whether a sentence holds the answer to a question, where the reranker says only that it is on the topic.
ANSWERING_MODEL = "cross-encoder/qnli-electra-base"
ENTAILMENT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"


@contextmanager
def with_remedy() -> Iterator[None]:
    try:
        yield
    except (MissingExtraError, ModelError) as error:
        raise type(error)(f"{error}\nOr do without it: compile with --no-semantic.") from error
