"""Extractors and the gate. No database."""
