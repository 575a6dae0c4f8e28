"""Evaluates a query: in SQL wherever that is exact, and in Python for the operators above that."""
