"""Parses AsciiDoc."""
