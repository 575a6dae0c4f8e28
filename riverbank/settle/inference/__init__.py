"""Forward chaining over OWL 2 RL axioms and a profile's rules, maintained incrementally."""
