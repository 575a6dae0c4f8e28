"""Word lists that values and names are read with."""
