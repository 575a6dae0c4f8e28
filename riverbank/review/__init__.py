"""Verdicts of people, the queue of what awaits one, and Label Studio."""
