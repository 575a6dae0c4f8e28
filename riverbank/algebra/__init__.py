"""SPARQL with no database: its syntax, its algebra, and what its expressions mean."""
