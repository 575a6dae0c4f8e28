"""Explanations, listings, reports, lint, and the pages of the web app and the wiki."""
