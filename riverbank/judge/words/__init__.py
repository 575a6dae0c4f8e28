"""The `words` judge, which needs no model, and the analysis of a statement that it rests on."""
