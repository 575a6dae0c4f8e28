"""Extracts claims from fragments and checks them at the gate. Nothing here uses the database."""
