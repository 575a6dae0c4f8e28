"""Parses Markdown: CommonMark, and the dialects and template languages that are written into it."""
