"""Word lists and patterns for parsing English answers."""

import re

from riverbank.model.words.quantities import CURRENCY_WORDS, SCALES
from riverbank.text.stems import stem
from riverbank.text.words import grammar
from riverbank.text.words.grammar import word_set

_SOURCES = r"(?:context|sources?|documents?|passages?|information|facts?|texts?|corpus|store)"
_SAY = (
    "(?:say|mention|specif|state|provide|give|contain|include|cover|name|indicate|list|answer|record|know|avail|found)"
)
_CANNOT = r"(?:do\ not|don't|cannot|can't|can\ not|could\ not|couldn't|not|unable\ to)"
_KNOWLEDGE = "(?:information|mention|data|details?|evidence|answer|idea)"
FALLBACK = re.compile(
    rf"""\b(?:I|we)(?:'m|'re|\ am|\ are)?\ (?:really\ )?{_CANNOT}
        \ (?:know|have|answer|say|tell|find|determine|give|provide|help|sure|able|certain)
    | \b(?:no|not\ enough|insufficient|isn't\ enough|isn't\ any)\ (?:\w+\ )?{_KNOWLEDGE}\b
    | \b{_SOURCES}\ (?:\w+\ )?(?:do(?:es)?\ not|don't|doesn't)\ {_SAY}
    | \bnot\ {_SAY}\w*\ (?:\w+\ )?(?:in|by)\ (?:the|these|any)\ (?:\w+\ )?{_SOURCES}
    | \b(?:cannot|can't)\ be\ (?:answered|determined)
    | \bnothing\ (?:compiled|in\ the\ {_SOURCES}) | \bno\ compiled\ fact
    | ^\W*(?:unknown|n/a|(?:it|that|this)(?:'s|\ is)\ (?:unknown|not\ known|unclear))\b""",
    re.IGNORECASE | re.VERBOSE,
)
COURTESY = re.compile(
    r"(?:please )?(?:let me know|feel free|i hope|hope this|is there anything else|would you like|happy to help)\D*$",
    re.IGNORECASE,
)
OBLIGATION = re.compile(
    r"\b(?:must|shall|should|may|can|cannot|ought|need|needs|ha(?:ve|s) to|are to|is to|requir\w+|recommend\w*|"
    r"allow\w*|permit\w*|forbid\w*|prohibit\w*|mandat\w+|optional|policy)\b",
    re.IGNORECASE,
)
# Words that frame an answer and make no claim.
FILLER = (
    (grammar.FUNCTION_WORDS - word_set("only solely exclusively before after without except"))
    | frozenset(SCALES)
    | frozenset(CURRENCY_WORDS)
    | word_set("company firm organisation organization business service system film")
    | word_set(
        """yes ok sure here answer question source sources document documents context passage fact facts text record
        records according based say says said state states stated mention mentions mentioned show shows list lists
        listed give gives given note noted provided information disagree disagrees differ conflict conflicting dispute
        disputed while one two other year date day named called known following summary short t don doesn didn isn
        wasn aren cannot need needs required verified believed established extracted inferred unconfirmed evidence
        speculative predicted handbook docs documentation runbook stale"""
    )
)
FRAMING = frozenset(map(stem, FILLER))
