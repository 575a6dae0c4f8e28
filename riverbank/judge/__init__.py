"""Decides whether statements contradict each other: by their words, with small models, or with an LLM."""
