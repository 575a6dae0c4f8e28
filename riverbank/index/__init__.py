"""What a fragment is found by: its words, and the names of what it is about."""
