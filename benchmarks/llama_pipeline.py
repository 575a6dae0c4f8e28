"""LlamaIndex with hybrid search and a reranker, as its users would write it. It needs the `bench` extra.

Documents are cut by the default splitter, into chunks of 1,024 tokens. A question gets the best of them by vector and
by BM25, fused by reciprocal rank, and a cross-encoder puts those in order.
"""

from collections.abc import Sequence
from pathlib import Path

from llama_index.core import SimpleDirectoryReader, VectorStoreIndex
from llama_index.core.llms import MockLLM
from llama_index.core.postprocessor import SentenceTransformerRerank
from llama_index.core.retrievers import QueryFusionRetriever
from llama_index.core.schema import NodeWithScore
from llama_index.embeddings.huggingface import HuggingFaceEmbedding
from llama_index.retrievers.bm25 import BM25Retriever

# It has the size and the shape of LlamaIndex's default, BAAI/bge-small-en: 12 layers, 384 wide, 512 tokens.
EMBEDDING_MODEL = "intfloat/e5-small-v2"
# The one that riverbank uses.
RERANKING_MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
CANDIDATES = 10
# A budget is counted as riverbank counts it, so that both get as much text.
BYTES_A_TOKEN = 3


class Pipeline:
    """Loads the models. `ingest` has to come before any question."""

    def __init__(self, embedding_model: str = EMBEDDING_MODEL) -> None:
        # The E5 models were trained with these prefixes. LlamaIndex knows those of the BGE models itself.
        is_e5 = "/e5-" in embedding_model
        prefixes = {"query_instruction": "query: ", "text_instruction": "passage: "} if is_e5 else {}
        self._embedding = HuggingFaceEmbedding(embedding_model, **prefixes)
        self._reranker = SentenceTransformerRerank(CANDIDATES, RERANKING_MODEL, trust_remote_code=False)

    def ingest(self, folder: Path) -> None:
        self._folder = folder.resolve()
        documents = SimpleDirectoryReader(self._folder, recursive=True, required_exts=[".md"]).load_data()
        index = VectorStoreIndex.from_documents(documents, embed_model=self._embedding)
        self.chunks = len(index.docstore.docs)
        most = min(CANDIDATES, self.chunks)
        self._retriever = QueryFusionRetriever(
            [index.as_retriever(similarity_top_k=most), BM25Retriever.from_defaults(index, similarity_top_k=most)],
            llm=MockLLM(),  # it would only reword the question, which one query turns off
            num_queries=1,
            mode="reciprocal_rerank",
            similarity_top_k=most,
            use_async=False,
        )

    def retrieve(self, question: str) -> list[NodeWithScore]:
        return self._reranker.postprocess_nodes(self._retriever.retrieve(question), query_str=question)

    def context(self, question: str, max_tokens: int = 1000, history: Sequence[str] = ()) -> str:
        """The best chunks under their paths, cut at the budget. `history` has the user's earlier turns."""
        chunks = (
            f"{Path(found.metadata['file_path']).relative_to(self._folder)}\n{found.text}"
            for found in self.retrieve(" ".join([*history, question]))
        )
        return "\n\n".join(chunks).encode()[: max_tokens * BYTES_A_TOKEN].decode(errors="ignore")
