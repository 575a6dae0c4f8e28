"""The Python API."""

from riverbank.api.knowledge_base import KnowledgeBase, connect, rag_context

__all__ = ["KnowledgeBase", "connect", "rag_context"]
