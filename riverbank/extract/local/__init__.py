"""The `local` extractor."""
