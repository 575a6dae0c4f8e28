"""Brings names, conflicts, inferences and statuses up to date after a change, inside one transaction."""
