"""The types that the API returns. Each attribute is a key of the same name in JSON."""
