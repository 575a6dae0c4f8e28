"""The `rules` extractor: document structure and a small, strict grammar."""
