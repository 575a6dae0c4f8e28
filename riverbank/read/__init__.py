"""Reads the store to build explanations, listings, reports, lint findings, and the web app's and wiki's pages."""
