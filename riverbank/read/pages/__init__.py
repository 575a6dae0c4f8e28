"""Builds the pages of the web app and the wiki."""
