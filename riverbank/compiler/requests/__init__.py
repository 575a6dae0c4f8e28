"""The requests that wait for a model: writing them out, sending them in batches, and taking their replies."""
