"""Runs SPARQL queries over the store's tables."""
