"""English: tokens, sentences, stems, names, quantities, negation, hedges and duties. Word lists are in `words`."""
