"""Drafts a profile from a folder of documents."""
