"""Runs small local models for embeddings, reranking and natural language inference, and finds nearest neighbours."""
