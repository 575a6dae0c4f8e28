"""Records reviewers' verdicts, builds the review queue, and exchanges tasks with Label Studio."""
