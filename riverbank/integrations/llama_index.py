"""A LlamaIndex retriever over a store."""

from inspect import signature
from typing import Any

from riverbank.api import KnowledgeBase
from riverbank.errors import needs_extra
from riverbank.integrations.extracts import checked_count, extracts_of
from riverbank.results.contexts import Context

with needs_extra("llama-index", "The LlamaIndex retriever"):
    from llama_index.core.callbacks import CallbackManager
    from llama_index.core.retrievers import BaseRetriever
    from llama_index.core.schema import NodeWithScore, QueryBundle, TextNode


class RiverbankRetriever(BaseRetriever):
    """Gives a node for each section that `kb.rag_context` cites, or for the best `k`, also called `similarity_top_k`.

    Each node's text has the epistemic state, and every side of any conflict. To read as someone, give
    `kb=kb.as_reader(groups)`. `options` are those of `rag_context`, such as `max_tokens`, `source` and `history`.
    """

    def __init__(
        self,
        kb: KnowledgeBase,
        *,
        k: int | None = None,
        similarity_top_k: int | None = None,
        callback_manager: CallbackManager | None = None,
        **options: Any,
    ) -> None:
        super().__init__(callback_manager=callback_manager)
        signature(kb.rag_context).bind(
            "", **options
        )  # so that a wrong option fails here, and not at the first question
        self._kb, self._k, self._options = kb, checked_count(similarity_top_k if k is None else k), options

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return self._nodes(self._kb.rag_context(query_bundle.query_str, **self._options))

    async def _aretrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return self._nodes(await self._kb.arag_context(query_bundle.query_str, **self._options))

    def _nodes(self, context: Context) -> list[NodeWithScore]:
        """LlamaIndex would put the metadata in prompts, where a page's title would stand unquoted."""
        return [
            NodeWithScore(
                node=TextNode(
                    id_=extract.id,
                    text=extract.text,
                    metadata=extract.metadata,
                    excluded_llm_metadata_keys=list(extract.metadata),
                    excluded_embed_metadata_keys=list(extract.metadata),
                ),
                score=extract.score,
            )
            for extract in extracts_of(context, self._k)
        ]
