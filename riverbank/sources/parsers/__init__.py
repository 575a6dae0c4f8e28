"""Parses a source's stored text into blocks."""
