"""Compile documents into an RDF graph in PostgreSQL that says what is known, how firmly, and on which words."""

from importlib import import_module
from typing import TYPE_CHECKING

from riverbank.errors import (
    NotFoundError,
    ProfileError,
    QueryError,
    RiverbankError,
    SourceError,
    StoreError,
    TransitionError,
    UsageError,
)

__all__ = [
    "Absence",
    "CompileReport",
    "Conflict",
    "Context",
    "Evidence",
    "Explanation",
    "Fact",
    "KnowledgeBase",
    "NotFoundError",
    "ProfileError",
    "QueryError",
    "RiverbankError",
    "SourceError",
    "Status",
    "StoreError",
    "StoreStatus",
    "TransitionError",
    "UsageError",
    "connect",
    "rag_context",
]

if TYPE_CHECKING:
    from riverbank.answer.values import (
        Absence,
        CompileReport,
        Conflict,
        Context,
        Evidence,
        Explanation,
        Fact,
        StoreStatus,
    )
    from riverbank.api import KnowledgeBase, connect, rag_context
    from riverbank.model.status import Status
else:

    def __getattr__(name: str) -> object:
        """Imported on first use, so that `riverbank --help` loads no database driver."""
        if name not in __all__:
            raise AttributeError(f"module 'riverbank' has no attribute {name!r}")
        return getattr(import_module("riverbank.api"), name, None) or getattr(
            import_module("riverbank.answer.values"), name
        )
