"""Word lists and patterns for parsing English questions."""

from enum import StrEnum, auto

from riverbank.model.words.names import PLACE_CLASSES
from riverbank.text.words import grammar, nouns
from riverbank.text.words.grammar import word_set


class AnswerType(StrEnum):
    """The kind of answer that a question asks for."""

    ANYTHING = auto()
    AGENT = auto()
    PLACE = auto()
    TIME = auto()
    NUMBER = auto()
    AMOUNT = auto()
    MANNER = auto()
    REASON = auto()
    TRUTH = auto()


_PLACES = "|".join(sorted(PLACE_CLASSES | word_set("cities countries towns places")))
# The first matching pattern wins. Each is matched against the question with its names masked.
OPENINGS = {
    r"\b(?:why|how come)\b": AnswerType.REASON,
    r"\bhow many\b": AnswerType.NUMBER,
    r"\bhow (?:long|much|often|frequently|large|big|soon|quickly|fast|old|small|high|far)\b": AnswerType.AMOUNT,
    r"^\W*when\b|\b(?:what|which) (?:\w+ )?(?:year|date|day|month|decade|century)\b|\bwhen\W*$": AnswerType.TIME,
    rf"^\W*where\b|\b(?:what|which) (?:\w+ )?(?:{_PLACES})\b|\bwhere\W*$": AnswerType.PLACE,
    r"^\W*(?:\w+ )?(?:who|whom|whose)\b|\bwhom?\W*$": AnswerType.AGENT,
    r"^\W*how\b": AnswerType.MANNER,
    rf"^\W*(?!(?:can|could|would|do) you\b)(?:{'|'.join(sorted(grammar.FINITE))})\b": AnswerType.TRUTH,
    r"\b(?:year|date|day)\b": AnswerType.TIME,
    r"\b(?:city|town|country|place)\b": AnswerType.PLACE,
}

# Matched in the same way. Such a question asks for a remedy, which a runbook has under one of the REMEDIES.
WHAT_TO_DO = r"\bwhat (?:\w+ ){0,4}?(?:to|i|we|you|one) do\b|\bhow (?:\w+ ){1,2}(?:fix|resolve|mitigate|remediate)\b"
REMEDIES = word_set("mitigation mitigations resolution remediation remedy solution workaround fix recovery")

# A question that opens like this goes on from an earlier one, and means nothing alone.
FOLLOW_UP = r"^\W*(?:(?:and|but|so|ok|okay)\W+)*(?:(?:what|how) about|same for)\b|^\W*and (?:for|in|on|at|to|with|if)\b"
# These stand for something that was named before.
POINTING_BACK = word_set("it its they them their this these those he him his she her one ones")
# So does this "that", and this "it" does not.
POINTING_THAT = r"^\W*(?:\w+ ){0,3}that\b|\b(?:for|about|of|to|with|in|on|do) that\b|\bthat\W*$"
EMPTY_IT = r"\b(?:is|was|does) it (?:\w+ ){1,2}(?:to|if|that)\b"
_WH = r"(?:what|who|when|where|how|why)'?s?|which|whom|whose|whether"
_OPENING = rf"(?:(?:in|on|at|for|to|by|from|with|until) )?(?:{_WH})\b"
_VERB = r"is|are|was|were|am|do|does|did|can|could|should|will|would|must|may"
_SUBJECT = "|".join(sorted(grammar.SUBJECT_PRONOUNS | grammar.DETERMINERS))
_AND = r"(?:and|also|plus|as well as|along with)\b[ ,]*"
# What stands between two questions that are sentences of their own, and between two in one sentence.
NEXT_QUESTION = rf"(?<=\?)\s+(?:{_AND})*(?={_OPENING}|(?:{_VERB})\b)"
JOINED_QUESTION = rf"(?:,? (?:{_AND})+|; | [+&] )(?={_OPENING}|(?P<verb>{_VERB}) (?:{_SUBJECT})\b)"
# As in "When and where is it?". The groups are the two openings, and what they share.
TWO_OPENINGS = rf"\W*({_OPENING}(?: (?:much|long|often))?),? and ({_OPENING}(?: (?:much|long|often))?) (.+)"
# After one of these, "and is a…" may belong to its clause.
SUBORDINATE = r"\w,? (?:if|when|who|that|which|unless)\b"
# In the first of these that matches, the pivot stands between the two things that are compared.
COMPARISONS = (
    r"\b(?P<pivot>vs|versus|as opposed to|compared (?:to|with))\b",
    r"\b(?:differs?|different|compares?)\b.*?\b(?P<pivot>from|than)\b",
    r"\b(?:\w+er|more|less)\b(?<!other).*?\b(?P<pivot>than)\b(?! [\W\d])",
    r"\b(?:differences?|choose|trade-?offs?)\b.*?\bbetween\b.*?\b(?P<pivot>and)\b",
    r"\b(?:compares?|comparison|contrast)\b.*?\b(?P<pivot>and|with|to|against)\b",
    r"\b(?:separates?|distinguish(?:es)?|apart)\b.*?\b(?P<pivot>from)\b",
    r"\bsame\b(?! time).*?\b(?P<pivot>as|and)\b",
    r"\b(?P<pivot>and)\b.*\b(?:same(?! time)|differ|different|compare)\b",
    r"\b(?P<pivot>or)\b(?! (?:not|more|less)\b)",
)
# These say that a question compares, and nothing of what.
CONTRASTING = word_set(
    """vs versus compare compares compared comparison contrast differ differs different difference differences between
    same opposed separates distinguishes tradeoff better worse"""
)
# This asks for all the members of a set.
LISTING = r"^\W*list\b|\b(?:what|which) are (?:all )?(?:the|our)\b|\b(?:what|which) (?:kinds|types|sorts) of\b"
# These are likely to, and so is a question whose words in the second's group include a plural.
OVERVIEW = (
    r"\b(?:overview|summar(?:y|ise|ize)|outline|rundown|checklist|walk me through|(?<!mailing )list)\b"
    r"|\bwhat (?:are|were) \w|\b(?:ways|steps|rules|options|requirements) (?:to|for|of)\b"
    r"|\bwhat (?:\w+ ){1,6}(?:contain|include|cover|require|consist of|involve|need to do|have to do)\b"
)
PLURAL_ASKED = r"\b(?:what|which) ((?:(?!(?:is|was|does|do|did|has|happens)\b)\S+ ?){1,4})"

# Words that frame a question and say nothing about its topic.
ASKING = word_set(
    """tell know explain describe give show list please many much long often frequently name named called need needs
    anything something information info detail details exactly currently current now today presently actually really
    also ever one some any all get got getting go goes say says said according per whether out up down into re ve ll
    kind type sort ok okay hi hello thanks briefly whose someone anyone person people man woman guy listed stated
    recorded mentioned given make made take took use used see seeing just done handled"""
)
OF_TIME = word_set("year date day month decade century time")
OF_AMOUNT = word_set("large big soon quickly fast small high far number duration length size amount")
# In a question with two names, these words ask for the same relation of each.
COMPARING = word_set(
    """first last earlier later earliest latest same both share different more less most longer shorter recently recent
    than other compare compared versus vs each either before after differ difference between two"""
)
DUTY = word_set("required require requirement allowed permitted supposed obliged mandatory recommended rule rules")
PAST = word_set("was were did had when former formerly previously")
# A document may be called any of these.
DOCUMENTS = nouns.DOCUMENTS | word_set("page entry spec")
# What "which ..." may ask for without narrowing the answer.
BROAD = (
    nouns.THINGS
    | nouns.OCCUPATIONS
    | nouns.DOCUMENTS
    | nouns.INSTITUTIONS
    | PLACE_CLASSES
    | word_set("party house family work title language label network")
)
# Symmetric relations.
RECIPROCAL = word_set("spouse married wife husband sibling brother sister partner")
# These are narrower than the predicates that list them as phrases, so the quote must contain the word too.
NARROWING = word_set("father mother son daughter brother sister")

# What people put before and after a question.
COURTESY = (
    r"^(?:(?:hi|hello|hey|please|quick question|(?:can|could|would) (?:you|someone|anyone)(?: please)? tell me|tell me"
    r"|(?:does anyone|do you) know|i(?: would|'d) like to know)(?:[,:!.]\s*|\s+))+"
    r"|(?:(?:[,?!.]\s*(?:thanks|thank you|thx)|[,?!.]?\s*\bplease))+\W*$"
)
# Each pattern has a plainer wording that asks the same. They are applied in order.
PLAINER = {
    r"\bcan(?:'?t|not)\b": "can not",
    r"\bwon't\b": "will not",
    r"n't\b|(?:(?<=\bdo)|(?<=\bdoes)|(?<=\bis)|(?<=\bare))nt\b": " not",
    r"\b(what|who|when|where|how|why|there)'?s\b": r"\1 is",
    r"'s\b": "",
    r"^which\b": "what",
    r"^(how|where) to\b": r"\1 do I",
    r"\bhow frequently\b": "how often",
    r"\b(?:is|are) there\b": "do we have",
    r"\b(?:am|is|are) ((?:\w+ ){0,3})(?:allowed|permitted) to\b": r"may \1",
    r"\b(?:am|is|are) ((?:\w+ ){0,3})required to\b": r"must \1",
    r"\b(?:have|has|needs?) to\b": "must",
}
# A question asks the same without these, whoever asks it.
UNTOLD = word_set("i we my our what")
# A question often asks the same without these.
FILLERS = word_set("get find currently actually exactly really usually normally")

# A sentence with little but these and a link only points somewhere.
SIGNPOSTS = word_set(
    """see read visit check out find found available located refer consult follow go use click here link page details
    more information info please learn full list documentation docs guide"""
)
ASKS_FOR_A_LINK = r"\b(?:where|links?|urls?|web ?sites?|address)\b"
# A length of time before one of these says when, and not how much.
OFFSETS = word_set("advance ahead before beforehand prior after later earlier early ago notice warning")
# Each of these is some other thing's, so a question with no more than these leaves its subject to the conversation.
RELATIONAL = word_set(
    """request approval approve approver cost price fee charge rate limit cap maximum minimum deadline due notice
    default impact process procedure policy rule step requirement exception owner contact form budget amount
    duration period penalty eligible eligibility apply include included start end open close hour"""
)
