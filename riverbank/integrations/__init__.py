"""Retrievers for other libraries. Each module imports its library, and nothing else in riverbank does."""
