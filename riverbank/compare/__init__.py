"""Which statements can't both be so, by their words alone or with models. No database."""
