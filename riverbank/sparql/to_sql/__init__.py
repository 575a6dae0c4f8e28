"""Translates SPARQL algebra to SQL."""
