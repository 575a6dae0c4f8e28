"""Parses JSON and YAML: data as rows, and prose as sections under its path."""
