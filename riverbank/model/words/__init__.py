"""Word lists for parsing values and names."""
