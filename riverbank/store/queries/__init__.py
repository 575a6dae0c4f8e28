"""A typed method for each named query. Each module is for the file of its name in sql/queries."""
