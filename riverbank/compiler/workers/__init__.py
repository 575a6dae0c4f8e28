"""Runs extraction on other machines, through a Procrastinate queue in the store's own database."""
