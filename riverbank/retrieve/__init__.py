"""Retrieves facts and passages for a question, and writes them as a context for a prompt."""
