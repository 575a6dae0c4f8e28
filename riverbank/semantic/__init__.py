"""The small models that embed texts and judge entailment, and the judges of pairs of statements."""
