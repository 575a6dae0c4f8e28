"""A LangChain retriever over a store."""

from typing import Any

from pydantic import ConfigDict, PositiveInt

from riverbank.api import KnowledgeBase
from riverbank.defaults import MAX_TOKENS, PathLike
from riverbank.errors import needs_extra
from riverbank.integrations.extracts import extracts_of
from riverbank.results.contexts import Context

with needs_extra("langchain", "The LangChain retriever"):
    from langchain_core.callbacks import AsyncCallbackManagerForRetrieverRun, CallbackManagerForRetrieverRun
    from langchain_core.documents import Document
    from langchain_core.retrievers import BaseRetriever


class RiverbankRetriever(BaseRetriever):
    """Gives a document for each section that `kb.rag_context` cites, or for the best `k` of them.

    Each document's text has the epistemic state, and every side of any conflict. To read as someone, give
    `kb=kb.as_reader(groups)`. `invoke` and `ainvoke` take `k`, `history` and the other options of `rag_context`.
    """

    # An option that was ignored, such as `readers`, would show what it was meant to hide.
    model_config = ConfigDict(extra="forbid")

    kb: KnowledgeBase
    k: PositiveInt | None = None
    max_tokens: PositiveInt = MAX_TOKENS
    source: PathLike | list[PathLike] | None = None
    edition: str | None = None
    judge: str | None = None

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, k: int | None = None, **options: Any
    ) -> list[Document]:
        return self._documents(self.kb.rag_context(query, **self._options(options)), k)

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun, k: int | None = None, **options: Any
    ) -> list[Document]:
        return self._documents(await self.kb.arag_context(query, **self._options(options)), k)

    def _options(self, given: dict[str, Any]) -> dict[str, Any]:
        """`verbose` is LangChain's own, which it passes on after it has used it."""
        own = {"max_tokens": self.max_tokens, "source": self.source, "edition": self.edition, "judge": self.judge}
        return own | {name: value for name, value in given.items() if name != "verbose"}

    def _documents(self, context: Context, k: int | None) -> list[Document]:
        extracts = extracts_of(context, self.k if k is None else k)
        return [Document(extract.text, id=extract.id, metadata=extract.metadata) for extract in extracts]
