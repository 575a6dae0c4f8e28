"""Compile documents into an RDF graph in PostgreSQL that says what is known, how firmly, and on which words."""

from importlib import import_module
from typing import TYPE_CHECKING

from riverbank.errors import (
    MissingExtraError,
    ModelError,
    NotFoundError,
    OwnerOnlyError,
    PartialHistoryWarning,
    ProfileError,
    QueryError,
    QueryTimeoutError,
    ResultTooLargeError,
    RiverbankError,
    SourceError,
    StaleVerdictError,
    StoreError,
    TransitionError,
    UsageError,
)

__all__ = [
    "ANSWER_INSTRUCTIONS",
    "Absence",
    "Answer",
    "Argument",
    "AskedQuestion",
    "Assessment",
    "Assumption",
    "AuditRecord",
    "Check",
    "Citation",
    "ClaimState",
    "Collection",
    "CompileReport",
    "Conflict",
    "Context",
    "Coverage",
    "Departure",
    "Diff",
    "Document",
    "Duplicate",
    "EarlierVerdict",
    "Edit",
    "Entity",
    "EntityPage",
    "Estimate",
    "Evaluation",
    "Evidence",
    "Explanation",
    "ExportReport",
    "Fact",
    "Finding",
    "Fix",
    "Forgotten",
    "FormerEvidence",
    "Health",
    "ImportReport",
    "Invalidation",
    "KnowledgeBase",
    "LoadReport",
    "MissedWording",
    "MissingExtraError",
    "ModelCheck",
    "ModelError",
    "ModelRequest",
    "Newer",
    "NotFoundError",
    "OwnerOnlyError",
    "PageGroup",
    "Paged",
    "PartialHistoryWarning",
    "Passage",
    "Patch",
    "Position",
    "ProfileError",
    "Progress",
    "QueryError",
    "QueryTimeoutError",
    "QuestionPart",
    "ReadersChange",
    "Refusal",
    "Rejection",
    "RenderReport",
    "Replayed",
    "ReplyReport",
    "ReportSummary",
    "Requests",
    "ResultTooLargeError",
    "ReviewCard",
    "ReviewItem",
    "RiverbankError",
    "SearchResults",
    "SkippedFix",
    "SourceError",
    "SourcePage",
    "StaleVerdictError",
    "Statement",
    "Status",
    "StoreError",
    "StoreStatus",
    "TransitionError",
    "UnsupportedSpan",
    "Usage",
    "UsageError",
    "check_models",
    "connect",
    "rag_context",
    "taxonomy",
    "taxonomy_typescript",
]

if TYPE_CHECKING:
    from riverbank.api import KnowledgeBase, connect, rag_context
    from riverbank.api.model_checks import check_models
    from riverbank.check.generate_answer import ANSWER_INSTRUCTIONS
    from riverbank.model.status import Status
    from riverbank.model.usage import Usage
    from riverbank.read.taxonomy import taxonomy, taxonomy_typescript
    from riverbank.results.compiles import (
        CompileReport,
        Estimate,
        ModelRequest,
        PageGroup,
        Progress,
        ReplyReport,
        Requests,
        StoreStatus,
    )
    from riverbank.results.contexts import Citation, Context, Passage, QuestionPart, Refusal
    from riverbank.results.evaluation import Evaluation
    from riverbank.results.fixes import Fix, Patch, SkippedFix
    from riverbank.results.grades import Answer, Assessment, AuditRecord, Check, ClaimState, Replayed, UnsupportedSpan
    from riverbank.results.knowledge import (
        Absence,
        Argument,
        Assumption,
        Conflict,
        Departure,
        Edit,
        Evidence,
        Explanation,
        Fact,
        FormerEvidence,
        Newer,
        Position,
        Statement,
    )
    from riverbank.results.pages import (
        EntityPage,
        Health,
        Paged,
        RenderReport,
        ReportSummary,
        ReviewCard,
        SearchResults,
        SourcePage,
    )
    from riverbank.results.reports import (
        AskedQuestion,
        Collection,
        Coverage,
        Diff,
        Duplicate,
        EarlierVerdict,
        Entity,
        ExportReport,
        Finding,
        Forgotten,
        ImportReport,
        Invalidation,
        LoadReport,
        MissedWording,
        ModelCheck,
        ReadersChange,
        Rejection,
        ReviewItem,
    )
    from riverbank.sources.documents import Document
else:
    _EXPORTING = (
        *(
            f"results.{name}"
            for name in ("knowledge", "contexts", "compiles", "reports", "grades", "pages", "evaluation", "fixes")
        ),
        "api",
        "check.generate_answer",
        "read.taxonomy",
        "api.model_checks",
        "sources.documents",
    )

    def __getattr__(name: str) -> object:
        """Imported on first use, so that `riverbank --help` loads no database driver."""
        if name not in __all__:
            raise AttributeError(f"module 'riverbank' has no attribute {name!r}")
        modules = (import_module(f"riverbank.{module}") for module in _EXPORTING)
        return next(getattr(module, name) for module in modules if hasattr(module, name))
