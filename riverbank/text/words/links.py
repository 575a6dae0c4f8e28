"""Lists words that break the relation between a subject and a value when they come between the two."""

from riverbank.text.words.grammar import word_set

EXCLUDING = tuple(
    tuple(phrase.split())
    for phrase in """except, except for, excluding, instead of, rather than, other than, apart from, away from, unlike,
    without, in place of, as opposed to""".split(",")
)
# The action after one of these and "to" or "from" did not happen, as in "failed to acquire".
UNFULFILLED = word_set(
    """fail refuse decline try attempt seek hope offer bid talk negotiation proposal promise threaten wish unable
    forget neglect stop block prevent ban bar prohibit forbid refrain"""
)
# Nouns that refer to a different entity: "Acme's competitor" is not Acme.
OTHERS = word_set(
    """competitor rival customer client partner parent owner founder investor auditor successor predecessor landlord
    neighbour neighbor"""
)
TICKS = word_set("yes y true x ● •")
# Other languages are not parsed, so a sentence with one of these is neither asserted nor denied.
FOREIGN_NEGATIONS = word_set(
    """nicht kein keine keinen keiner keinem niemals nie pas jamais aucun aucune nunca tampoco ningún ninguna não nem
    nessun nessuna niet geen nooit inte ikke aldrig aldri ei nu değil не нет ні"""
)
UNSPACED_NEGATIONS = ("ない", "ません", "なかった", "않", "없", "아니")
