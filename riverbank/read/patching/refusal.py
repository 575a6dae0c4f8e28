"""Defines the error that leaves a fix out of a patch."""


class UnpatchableError(Exception):
    """Its message says why, to someone who will make the edit by hand."""
