"""The `local` judge, which asks a small entailment model about the nearest pairs."""
