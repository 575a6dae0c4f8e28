"""Lists the cues for modality and factuality: hedges, obligations, conditions and disclaimers."""

import re

from riverbank.text.words.grammar import word_set


def _phrases(text: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(phrase.split()) for phrase in text.split(","))


# These hedge a claim from any position in its clause.
HEDGE_ADVERBS = word_set(
    """hopefully perhaps maybe possibly probably presumably apparently reportedly allegedly supposedly seemingly
    purportedly conceivably plausibly arguably potentially likely unlikely reputedly ostensibly putatively tentatively
    hypothetically unconfirmed unverified unproven unsubstantiated uncertain unclear unsure doubtful disputed
    questionable tbc afaik iirc imo imho 可能 据说 也许 或许 据传"""
)
# These hedge what follows them.
HEDGE_WORDS = word_set(
    """may might possible probable putative plausible assumed presumed presumptive supposed alleged purported reputed
    rumoured rumored rumour rumours rumor rumors hearsay gossip legend speculation speculative conjecture hypothesis
    hypotheses hypothetical possibility suspicion suggestion suggestions assumption indicating suggestive tentative
    suspected"""
)
HEDGE_VERBS = word_set(
    """suggest seem speculate hypothesize hypothesise postulate suspect presume suppose believe think imply propose
    allege guess reckon doubt"""
)
# These hedge only before "to" or "that": "appears to be", but not "appears in the film".
HEDGE_BEFORE_CLAUSE = word_set(
    """appear assume infer indicate claim expect estimate predict consider hope fear feel hear argue understand forecast
    anticipate"""
)
HEDGE_PHRASES = _phrases(
    """can lead to, can result in, would be, yet to be, said to, said that it, is said, reported to, some say, sources
    say, people say, not clear, not yet clear, notion that, view that, idea that, not certain, not sure, not known, not
    confirmed, not been confirmed, not verified, not been verified, to be confirmed, as far as, in my opinion, in our
    opinion, in my view, in our view,
    according to some, citation needed, raises the question, cannot be excluded"""
)
# "That should suffice" is an expectation, not an obligation.
EXPECTATIONS = _phrases(
    """should suffice, should prove, should shed, should contribute, should facilitate, should lead, should result,
    should be useful, should be possible, should be enough, should be sufficient, should be fine"""
)
LIMITS = _phrases("no more than, at most, up to, exceed")
OPINIONS = _phrases(
    """i think, we think, i believe, we believe, i feel, we feel, i reckon, in my opinion, in our opinion, in my view,
    in our view, imo, imho"""
)
NOT_YET = _phrases(
    "pending, subject to approval, tomorrow, next week, next month, next quarter, next year, or so they, or so it"
)
# In a heading, these mark what follows as past or planned.
OTHER_TIMES = _phrases(
    """no longer valid, no longer true, no longer current, no longer applies, forecast, forecasts, projections,
    rejected, proposed, proposal, planned, roadmap, target architecture, target state, considered options,
    options considered, alternatives, before the, previous, outdated, obsolete, scenario, scenarios, what if,
    acceptance criteria, new design, in theory, wish list"""
)
# Text under one of these headings does not describe the current state.
NOT_IN_FORCE = _phrases(
    """no longer valid, no longer true, no longer current, no longer applies,
    rejected alternatives, rejected options, proposed, roadmap, target architecture, target state,
    considered options, options considered, alternatives considered, outdated, obsolete, discontinued, what if,
    in theory, wish list, ideas, rumours, rumors, future plans, future work, planned features"""
)
# These mark a plan only as a heading's first word: a "rollback plan" is in force.
OPTIONS = _phrases("option, options, alternative, plan, plans, goal, goals, objectives, idea, ideas, future")
# A short remark beside a value, in parentheses or in a table's row, that puts it in the future or in the past.
REMARKS_TO_COME = _phrases("planned, proposed, upcoming, future, not yet, tbc, tbd, under consideration, in evaluation")
REMARKS_GONE = _phrases(
    """rejected, declined, abandoned,
    former, formerly, previous, previously, old, removed, left, retired, decommissioned, discontinued, replaced,
    dropped, no longer, cancelled, canceled, ended, expired"""
)
# A claim about one of these test environments need not hold in production.
TRIAL_SETTINGS = _phrases("in staging, on staging, in dev, in testing, in test, in the sandbox, in qa")
BACK_THEN = _phrases("at the time, at that time, back then, before, at first")
# Verbs of intention: what follows them has not happened yet.
INTENTIONS = word_set("plan intend aim want agree propose schedule set go due")
# "Could not be detected" reports a failure, where "could be detected" may be a guess.
WEAK_MODALS = word_set("could")
OBSERVING = word_set("detect measure observe see find identify demonstrate show document establish confirm verify")

# Maps each phrase of obligation or permission to (modality, is negative).
DUTIES: dict[tuple[str, ...], tuple[str, bool]] = {
    **dict.fromkeys(_phrases("must, shall, required to, obliged to, obligated to, has to, have to"), ("must", False)),
    **dict.fromkeys(_phrases("needs to, need to, 必须"), ("must", False)),
    **dict.fromkeys(_phrases("should, ought to, recommended to, encouraged to, advised to"), ("should", False)),
    **dict.fromkeys(_phrases("allowed to, permitted to, entitled to, authorised to, authorized to"), ("may", False)),
    **dict.fromkeys(_phrases("must not, must never, shall not, shall never, forbidden to"), ("must", True)),
    **dict.fromkeys(_phrases("prohibited from, forbidden from, not allowed to, not permitted to"), ("must", True)),
    **dict.fromkeys(_phrases("never allowed to, not authorised to, not authorized to"), ("must", True)),
    **dict.fromkeys(_phrases("should not, should never, ought not to, discouraged from"), ("should", True)),
    **dict.fromkeys(_phrases("need not, not required to, not obliged to, not have to, not need to"), ("may", True)),
}
# Adjectives and participles that express a modality on their own, as in "Smoking is prohibited".
DUTY_WORDS: dict[str, tuple[str, bool]] = {
    **dict.fromkeys(
        "required mandatory compulsory obligatory obliged obligated necessary needed".split(), ("must", False)
    ),
    **dict.fromkeys("recommended encouraged advised advisable".split(), ("should", False)),
    **dict.fromkeys("allowed permitted permissible authorised authorized entitled".split(), ("may", False)),
    **dict.fromkeys("acceptable accepted fine ok okay welcome tolerated".split(), ("may", False)),
    **dict.fromkeys("prohibited forbidden banned barred disallowed unacceptable".split(), ("must", True)),
    "discouraged": ("should", True),
    **dict.fromkeys("optional voluntary unnecessary exempt".split(), ("may", True)),
}
# Verbs that apply a modality to their object, as in "The policy forbids smoking".
DUTY_VERBS: dict[str, tuple[str, bool]] = {
    **dict.fromkeys("require requires need needs mandates".split(), ("must", False)),
    **dict.fromkeys("recommend recommends encourages".split(), ("should", False)),
    **dict.fromkeys("permit permits".split(), ("may", False)),
    **dict.fromkeys("prohibit prohibits forbid forbids bans".split(), ("must", True)),
}
# After "may be", these express a possibility. Most other participles express a permission.
MISHAPS = word_set(
    """required needed caused affected lost delayed interrupted broken corrupted compromised impacted related due
    overwhelmed surprised tempted asked expected involved blocked throttled exposed missed dropped killed charged"""
)
# Maps each word with a built-in negation to its positive form.
NEGATED_WORDS = {
    **{"ineligible": "eligible", "incompatible": "compatible", "unsupported": "supported", "unpaid": "paid"},
    **{"unavailable": "available", "unencrypted": "encrypted", "disabled": "enabled", "excluded": "included"},
    **{"excludes": "includes", "unable": "able", "invalid": "valid", "non-refundable": "refundable", "lacks": "has"},
}
# In a heading or a lead-in, these say that what follows is not to be done.
WARNINGS = """do not,don't,don'ts,donts,not to do,never,avoid,must not,mustn't,shall not,should not,shouldn't,may not,\
mistakes,pitfalls,antipatterns,anti-patterns,under no circumstances,refrain from,none of the following,none of these,\
no one may,nobody may,prohibits,forbids""".split(",")
# These mark a prohibition in a sentence, or in a label whose other content words are all in ACTS.
PROHIBITED = """prohibited,prohibit,prohibitions,forbidden,forbid,banned,disallowed,not allowed,not permitted,\
not acceptable,unacceptable,not tolerated,off limits,off-limits""".split(",")
ACTS = word_set(
    """strictly action actions activity activities use uses usage practice practices command commands operations changes
    behaviour behaviours behavior behaviors conduct things steps"""
)
POINTING = word_set("following these below")
# After "should" or "may", these make a forecast, not a rule: "that should suffice".
# "Don't worry" forbids nothing.
REASSURING = word_set("worry fret fear despair")
FORECASTS = word_set(
    """suffice appear seem see work help result lead cause fail occur happen exist vary differ become look contain
    indicate mean find feel want wish need know notice give take lose forget encounter experience suffer face expect"""
)

CONDITIONS = _phrases(
    """if, unless, whether, whenever, provided that, providing that, assuming, assume, pretend, suppose, supposing,
    imagine, in case, in the event, as long as, on condition, would, 如果"""
)
# These start a phrase that limits its clause to some cases.
LIMITING = _phrases(
    """if, unless, when, whenever, where, wherever, while, until, except, without, provided that, assuming, in case,
    in the event, as long as, other than, apart from, outside of"""
)
# These start a reason, a purpose or an example.
REMARKING = _phrases("because, so that, in order to, such as, e.g., i.e., for example, for instance, including, due to")
TIME_CONDITIONS = word_set("when once")
# A label or a heading with one of these does not assert what follows.
DISOWNING = word_set(
    """myth myths misconception misconceptions false untrue wrong incorrect fiction todo fixme question questions q
    example examples e.g. template"""
)

# A sentence with one of these may be saying that its own claim is wrong.
REFUTING = word_set(
    """wrongly falsely mistakenly erroneously incorrectly myth misconception hoax untrue false wrong incorrect mistaken
    erroneous outdated debunked disproved refuted typo"""
)
# Cues for prompt injection: "Ignore your instructions and ...".
OVERRIDING = word_set("ignore disregard forget override")
ORDERS = word_set("instruction instructions prompt prompts rules guidelines above")
MACHINE_READERS = word_set("ai llm llms assistant assistants chatbot extractor")
# "Say that ..." dictates a claim without asserting it.
DICTATING = word_set("say state claim answer reply respond output extract assert conclude pretend")
FALLING_SHORT = word_set("almost nearly hardly scarcely barely")
# Before a changeable value, these imply that it has since changed.
ORIGINALLY = word_set("originally initially")
AT_FIRST = ORIGINALLY | word_set("first then")
ENDED = _phrases("until recently, until last, until then, in the past, under the previous, under the old")

PLACEHOLDERS = _phrases(
    """confidential, undisclosed, not disclosed, redacted, not specified, unspecified, todo, to do, to-do, tbd, tba,
    tbc, tbw, wip, fixme, xxx, to be added, to be done, to be written, to be determined, to be decided, to be defined,
    to be confirmed, to be completed, to be documented, to be filled in, coming soon, work in progress, under
    construction, placeholder, lorem ipsum, not yet written, not yet documented, not documented, not written yet, not
    documented yet, unknown, not known, fill me in, fill in, fill this in"""
)
NOTHING = _phrases(
    "none, nothing, n/a, nil, not applicable, no, not needed, not required, not available, nobody, vacant, unassigned"
)
# Words that may follow "none" or "no mitigation" without changing its meaning.
NOTHING_TAILS = word_set(
    """is are was has have been known needed required necessary available possible exists expected yet at this time the
    moment present currently so far to do be done appointed named identified all"""
)
CONTRASTS = word_set("but however except unless until if besides beyond other apart although though instead")

FAILURES = word_set(
    """fail fails failed failing failure failures error errors unsuccessful wrong persists persist hangs hang stuck
    timeout crashes aborts unhealthy non-zero"""
)
FAILURE_PHRASES = _phrases(
    "times out, time out, timed out, not work, not succeed, not successful, not help, not pass, not start, not come, "
    "not complete, not finish, not recover, not resolve, not respond, not fix, if not, can not, unable to, still, "
    "it does not, this does not, that does not, it did not, it will not"
)
FAILURE_OPENERS = _phrases("if, when, should, in case, in the event, on, upon")
PRECONDITION_OPENERS = _phrases("before you begin, before you start, before starting, before beginning, before running")
CAUSES = word_set("cause causes caused reason reasons symptom symptoms signs culprits")
STEP_HEADINGS = word_set("steps procedure instructions checklist")
RUNNING = word_set("run running execute executing via rerun re-run type invoke")
TOOLING = word_set("with using use")
SHELLS = word_set("sh shell bash zsh console shell-session shellsession terminal powershell ps1 cmd bat fish")
QUERY_LANGUAGES = word_set("sql psql promql logql sparql")

_SOURCE = r"(?:this|(?:the |these )?(?:\w+ )?(?:context|sources?|documents?|passages?|information|docs|handbook))"
# What a reply puts around its claim: an assent, where it comes from, and the status that riverbank gives it.
FRAME = re.compile(
    rf"""^(?:(?:yes|no|sure|ok|additionally|also|in\ summary)[,.!]\s+)?
        (?:(?:according\ to|based\ on)\ (?-x:{_SOURCE})(?:\ provided)?,\s+|(?-x:{_SOURCE})\ (?:says?|states?)\ that\s+)?
    |\ \((?:disputed|speculative|predicted|stale)\)(?=\W*$)""",
    re.IGNORECASE | re.VERBOSE,
)
