"""Checks a claim, or a sentence of an answer, against the statements that are relevant to it."""
