"""Words that say how far a text is in force, and of which edition."""

from riverbank.text.words.grammar import word_set

# A heading or a lead-in that is one of these nouns, or starts with one of these adjectives, has what is not decided.
PROPOSALS = word_set("proposal proposals suggestion suggestions ideas")
PROPOSED = word_set("proposed rejected")
# "Other suggestions", "Ideas for next year"
BEFORE_PROPOSALS = word_set("new open other more further additional some my our your team staff future draft")
AFTER_PROPOSALS = word_set("for from raised discussed under to")
# "Rejected payments" are no proposals.
AFTER_REJECTED = PROPOSALS | word_set("options alternatives")
# A decision record's status starts with one of these if the record is not in force.
RETIRING = word_set("superseded superceded deprecated replaced rejected withdrawn obsolete proposed pending draft")
EDITIONS = word_set("version release edition")
# "In version 2" names an edition of the documents, and "TLS version 2" does not.
BEFORE_EDITIONS = word_set("in for on with under of at using does do did is was can the and")
