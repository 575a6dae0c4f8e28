"""Says which side of a conflict looks newer. That is advice to a person, and no status or context depends on it."""
