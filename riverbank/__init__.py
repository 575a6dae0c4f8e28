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
    "Argument",
    "Assumption",
    "CompileReport",
    "Conflict",
    "Context",
    "Coverage",
    "Departure",
    "Diff",
    "Duplicate",
    "Entity",
    "Evidence",
    "Explanation",
    "Fact",
    "Finding",
    "Forgotten",
    "Invalidation",
    "KnowledgeBase",
    "MissedWording",
    "NotFoundError",
    "ProfileError",
    "QueryError",
    "ReviewItem",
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
    from riverbank.answer.records import (
        Coverage,
        Diff,
        Duplicate,
        Entity,
        Finding,
        Forgotten,
        Invalidation,
        MissedWording,
        ReviewItem,
    )
    from riverbank.answer.values import (
        Absence,
        Argument,
        Assumption,
        CompileReport,
        Conflict,
        Context,
        Departure,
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
        modules = map(import_module, ("riverbank.api", "riverbank.answer.values", "riverbank.answer.records"))
        return next(getattr(module, name) for module in modules if hasattr(module, name))
