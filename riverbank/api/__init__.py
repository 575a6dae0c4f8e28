"""The Python API."""

from riverbank.api.compiles import check_models
from riverbank.api.knowledge_base import KnowledgeBase, connect, rag_context

__all__ = ["KnowledgeBase", "check_models", "connect", "rag_context"]
