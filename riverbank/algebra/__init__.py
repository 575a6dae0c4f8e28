"""Parses SPARQL into an algebra, and evaluates its expressions. No database access."""
