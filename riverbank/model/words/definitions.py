"""Defines each value of riverbank's vocabularies in one sentence."""

MEANINGS: dict[str, dict[str, str]] = {
    "Level": {
        "HIGH": "The evidence is direct, and leaves little room for doubt.",
        "MEDIUM": "The evidence is good, but indirect or incomplete.",
        "LOW": "The evidence is thin, and the claim may well be wrong.",
        "SPECULATIVE": "An idea that is offered, rather than a claim that is made.",
    },
    "ClaimType": {
        "FACTUAL": "It can be checked against a source or a measurement.",
        "CONSENSUS": "It is what those who know the field agree on.",
        "THEORETICAL": "It follows from a model or a theory.",
        "SPECULATIVE": "It is a possibility that is put forward.",
    },
    "Attribution": {
        "sourced": "The text says it directly.",
        "mixed": "The text says part of it, and the model infers the rest.",
        "inferred": "The model concludes it, and the text does not say it.",
        "opinion": "It is the author's view.",
    },
    "Status": {
        "observed": "It has been read, and not yet scored.",
        "extracted": "A source states it firmly.",
        "normative": "A source firmly states that it ought to be so.",
        "inferred": "It follows from believed facts.",
        "verified": "A reviewer accepted it.",
        "disputed": "It is in an open conflict.",
        "predicted": "Its evidence is too weak for it to be believed.",
        "speculative": "Its sources only guess at it, or are drafts, proposals or chat.",
        "deprecated": "A reviewer rejected it, or only an archive states it, or nothing supports it any more.",
    },
    "Grade": {
        "firm": "The words state it, and the extractor is sure of its reading.",
        "predicted": "The extractor is unsure, inferred it, or was outvoted.",
        "speculative": "The words are hedged, give an opinion, or are not in force.",
    },
    "Standing": {
        "current": "It is in force.",
        "informal": "It is chat, a proposal or an unticked task.",
        "draft": "It is not in force yet.",
        "archived": "It is in force no longer.",
    },
    "Modality": {
        "is": "It is so.",
        "must": "It is required.",
        "should": "It is recommended.",
        "may": "It is permitted.",
    },
    "AbsenceKind": {
        "stated_none": "The text says that there is none.",
        "placeholder": "Only a placeholder stands in its place.",
        "empty": "Its place is empty.",
        "no_section": "The document has no section for it.",
        "not_stated": "No source speaks of it.",
    },
    "ConflictKind": {
        "functional": "A predicate that takes one value has two.",
        "denial": "Something is both stated and denied.",
        "disjoint": "An entity is in two disjoint classes.",
        "objection": "A person's objection has no rebuttal.",
        "assumption": "All of a fact's evidence rests on an invalidated assumption.",
    },
    "AssumptionStatus": {
        "active": "It is taken to hold.",
        "invalidated": "A reviewer found that it does not hold.",
    },
    "CoverageLevel": {
        "covered": "It was compiled with high confidence.",
        "partial": "It was compiled with low confidence only.",
        "uncovered": "Nothing was compiled about it.",
    },
    "EpistemicState": {
        "KNOWN": "Believed facts answer the question.",
        "UNCERTAIN": "There is something on the question, but it is disputed, weak or stale.",
        "UNKNOWN": "The sources don't answer the question.",
    },
    "Strength": {
        "strong": "It can bear a HIGH level.",
        "moderate": "It is a reason, short of proof.",
        "weak": "It can't bear a HIGH level.",
    },
    "Tone": {
        "positive": "Show it as safe to rely on.",
        "neutral": "Show it plainly.",
        "caution": "Show it as doubtful.",
        "warning": "Show it as not to be relied on.",
    },
}
