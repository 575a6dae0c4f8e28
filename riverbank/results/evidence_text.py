"""Words where a piece of evidence stands."""

from riverbank.model.metadata import Standing
from riverbank.results.knowledge import Evidence


def cited_place(evidence: Evidence) -> str:
    """Its file and line, and what sets it apart from a page in force."""
    edition = None if evidence.is_latest else f"edition {evidence.edition}"
    standing = None if evidence.standing == Standing.CURRENT else evidence.standing
    as_of = evidence.as_of and f"as of {evidence.as_of}"
    return ", ".join(filter(None, (f"{evidence.path}:{evidence.line}", standing, edition, as_of)))
