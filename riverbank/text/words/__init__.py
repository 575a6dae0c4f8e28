"""English word lists for the extractors."""
