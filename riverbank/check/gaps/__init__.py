"""Finds what people ask and the documents don't answer."""
