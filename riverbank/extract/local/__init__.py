"""The `local` extractor: extracts claims with small models on the CPU."""
