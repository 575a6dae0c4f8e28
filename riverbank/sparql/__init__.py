"""SPARQL over the store's tables."""
