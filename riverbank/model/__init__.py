"""Defines the value types and the pure functions on them. No I/O."""
