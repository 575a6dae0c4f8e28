"""Compiles source files into the store: plans the work, extracts, and records the results."""
