"""The private PostgreSQL server that a store in a folder runs on."""
