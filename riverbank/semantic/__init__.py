"""Runs small local models for embeddings and natural language inference, and finds nearest neighbours."""

EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
