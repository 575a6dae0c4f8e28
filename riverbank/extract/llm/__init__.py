"""The `llm` extractor: extracts claims with a large language model."""
