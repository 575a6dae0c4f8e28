"""Detects contradictions between statements, from their words alone or with models. No database access."""
