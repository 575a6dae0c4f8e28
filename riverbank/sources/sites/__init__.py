"""Reads what the layout and the configuration of a docs site say of its pages."""
