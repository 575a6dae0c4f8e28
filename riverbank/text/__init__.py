"""Analyses English: tokens, sentences, stems, names, quantities, negation and modality. Word lists are in `words`."""
