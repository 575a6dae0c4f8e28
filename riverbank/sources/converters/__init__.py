"""Converts files that can't be quoted directly, such as PDF and Word, into the text that is stored for them."""
