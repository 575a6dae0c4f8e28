"""The states of claims and of answers."""
