"""The small models that embed texts and judge entailment, and the judges of pairs of statements."""

EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
