"""Ranks the statements in the candidate fragments, and decides whether the best of them answer the question."""
