"""The `rules` extractor: finds claims using document structure and a small, strict grammar."""
