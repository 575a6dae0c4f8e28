"""Decides who may read each source, and stores that."""
