"""Converts a PDF to Markdown."""
