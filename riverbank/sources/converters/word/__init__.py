"""Converts a Word document to Markdown."""
