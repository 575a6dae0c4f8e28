"""From a source's stored text to blocks."""
