"""What each badge on the pages means."""

GLOSSARY = {
    "Statuses": {
        "verified": "A reviewer accepted it. It is believed.",
        "normative": "A source states it as a duty or a rule. It is believed.",
        "extracted": "A source states it plainly. It is believed.",
        "inferred": "It follows from believed facts. On an entity's page: under 40% of the claims are sourced.",
        "disputed": "It is in an open conflict, so it is not believed.",
        "predicted": "Its evidence is too weak for it to be believed.",
        "speculative": "Its source hedges it, gives it as an opinion, or is not in force. It is not believed.",
        "deprecated": "A reviewer rejected it, or only an archive states it, or no source does any more.",
        "observed": "It has been found, and not yet graded.",
    },
    "Kinds of conflict": {
        "statement": "Two sentences can't both be true.",
        "suspected": "Two sentences may disagree. Both stay believed unless a reviewer confirms it.",
        "functional": "The profile allows one value for this, and the sources give several.",
        "denial": "One source states what another denies.",
        "disjoint": "One thing is put in two classes that exclude each other.",
        "objection": "A reviewer has objected, and no one has rebutted that.",
        "assumption": "All its evidence rests on an assumption that has been invalidated.",
    },
    "Contexts": {
        "KNOWN": "A believed fact or statement answers the question.",
        "UNCERTAIN": "Something may answer the question, but it is disputed, hedged, stale or only a near match.",
        "UNKNOWN": "Nothing in the store answers the question.",
        "CLEARED": "The context breaches none of the profiles' boundaries on what may be shown.",
        "VIOLATED": "The context has something that a boundary forbids.",
        "SUPPRESSED": "A boundary has withheld some of the context.",
        "UNASSESSABLE": "A boundary could not be checked.",
    },
    "Entities, sources and assumptions": {
        "SOURCED": "At least 80% of the claims on the page are stated directly in a source.",
        "MIXED": "From 40% to 80% of the claims on the page are stated directly in a source.",
        "draft": "The source is not in force yet. What only drafts state is speculative.",
        "archived": "The source is in force no longer. What only archives state is deprecated.",
        "informal": "The source is chat, or the like. What only it states is speculative.",
        "stale": "The source is older than its profile allows.",
        "incomplete": "Part of the source could not be read. Compile it again.",
        "active": "The assumption holds, as far as anyone has said.",
        "invalidated": "A reviewer has said that the assumption no longer holds.",
    },
}
MEANINGS = {name.lower(): meaning for group in GLOSSARY.values() for name, meaning in group.items()}
