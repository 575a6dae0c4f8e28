"""The values that an extractor from another package takes and gives."""

from riverbank.model.extraction import Proposal
from riverbank.model.plugin_types import Excerpt, Wanted

__all__ = ["Excerpt", "Proposal", "Wanted"]
