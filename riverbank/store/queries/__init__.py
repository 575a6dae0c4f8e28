"""Declares a typed method for each named query. Each module matches the file of the same name in sql/queries."""
