"""Explanations and prompt contexts."""
