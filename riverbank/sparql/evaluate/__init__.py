"""Runs a query: SQL where it is exact, and Python above it."""
