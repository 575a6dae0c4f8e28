"""Every request to an LLM: the client, masking, the caps, batches, and the requests that wait for a reply."""
