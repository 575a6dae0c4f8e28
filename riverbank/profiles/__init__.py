"""Reads a profile with its ontologies, shapes and queries."""
