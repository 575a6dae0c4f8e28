"""Lists the words by which a sentence says that something has changed."""

from riverbank.text.words.grammar import word_set

# As in "has moved to", "was raised from 10 to" and "has been replaced by".
CHANGED_TO = word_set(
    """moved relocated migrated switched changed raised increased lowered reduced decreased extended shortened
    renamed"""
)
REPLACED_BY = word_set("replaced superseded succeeded")
# After one of these, a change is a condition, or picks some things out: "accounts that are no longer used".
SUBORDINATING = word_set("if when whenever once after before unless until that which who whose where")
# After one of these, "now" is a point in a procedure or a stopgap: "you should now see", "for now".
NOT_NEWS = word_set("you your should will can could may might let for right by from till just and")
