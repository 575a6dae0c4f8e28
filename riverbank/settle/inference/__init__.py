"""Derives facts by incremental forward chaining over OWL 2 RL axioms and a profile's rules."""
