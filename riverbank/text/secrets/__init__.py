"""Passwords, keys and tokens: known by their format or by their label, and masked."""
