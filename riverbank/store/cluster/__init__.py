"""Manages the private PostgreSQL server behind a store that is kept in a folder."""
