"""The `llm` extractor."""
