"""Defines the profile schema, and merges the profiles of one store."""
