"""From a question to a context for a prompt."""
