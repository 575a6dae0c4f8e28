"""How English questions are worded."""

from enum import Enum, auto

from riverbank.model.words.names import PLACE_CLASSES
from riverbank.text.words import grammar, nouns
from riverbank.text.words.grammar import word_set


class Wanted(Enum):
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
# The first that fits decides. Each is matched against the question without its names.
OPENINGS = {
    r"\b(?:why|how come)\b": Wanted.REASON,
    r"\bhow many\b": Wanted.NUMBER,
    r"\bhow (?:long|much|often|frequently|large|big|soon|quickly|fast|old|small|high|far)\b": Wanted.AMOUNT,
    r"^\W*when\b|\b(?:what|which) (?:\w+ )?(?:year|date|day|month|decade|century)\b|\bwhen\W*$": Wanted.TIME,
    rf"^\W*where\b|\b(?:what|which) (?:\w+ )?(?:{_PLACES})\b|\bwhere\W*$": Wanted.PLACE,
    r"^\W*(?:\w+ )?(?:who|whom|whose)\b|\bwhom?\W*$": Wanted.AGENT,
    r"^\W*how\b": Wanted.MANNER,
    rf"^\W*(?!(?:can|could|would|do) you\b)(?:{'|'.join(sorted(grammar.FINITE))})\b": Wanted.TRUTH,
    r"\b(?:year|date|day)\b": Wanted.TIME,
    r"\b(?:city|town|country|place)\b": Wanted.PLACE,
}

# They shape a question, and say nothing of its subject.
ASKING = word_set(
    """tell know explain describe give show list please many much long often frequently name named called need needs
    anything something information info detail details exactly currently current now today presently actually really
    also ever one some any all get got getting go goes say says said according per whether out up down into re ve ll
    kind type sort ok okay hi hello thanks briefly whose someone anyone person people man woman guy listed stated
    recorded mentioned given make made take took use used see seeing just done handled"""
)
OF_TIME = word_set("year date day month decade century time")
OF_AMOUNT = word_set("large big soon quickly fast small high far number duration length size amount")
# With two names, they ask for the same of each.
COMPARING = word_set(
    """first last earlier later earliest latest same both share different more less most longer shorter recently recent
    than other compare compared versus vs each either before after differ difference between two"""
)
DUTY = word_set("required require requirement allowed permitted supposed obliged mandatory recommended rule rules")
PAST = word_set("was were did had when former formerly previously")
# A document may be called any of these.
DOCUMENTS = nouns.DOCUMENTS | word_set("page entry fire fires fired firing paged triggers triggered alarm spec")
# What "which ..." may ask for without narrowing the answer.
BROAD = (
    nouns.THINGS
    | nouns.OCCUPATIONS
    | nouns.DOCUMENTS
    | nouns.INSTITUTIONS
    | PLACE_CLASSES
    | word_set("party house family dynasty work title star cemetery language label network")
)
# Each is true of both its ends.
RECIPROCAL = word_set("spouse married wife husband sibling brother sister partner")
# Each says more than a predicate that lists it does, so the quote has to say so too.
NARROWING = word_set("father mother son daughter brother sister")

# Other ways to ask for what profiles commonly have a word for. Each applies only where a profile has that word.
REWORDINGS = {
    "died": "pass away, passed on, perish, deceased",
    "born": "come into the world, native, older, younger, oldest, youngest",
    "date of birth": "birthday, birthdate, dob",
    "place of birth": "hometown, home town, town of birth, city of birth, country of birth",
    "founded": "start, form, create, establish, incorporate, set up, begin, launch, open",
    "dissolved": "shut down, close, fold, cease, wind up, break up, defunct",
    "released": "come out, debut, appear, issue, hit cinemas, hit theaters",
    "based": "located, situated, headquartered",
    "located": "find, sit, lie",
    "lives": "based, home",
    "studied": "attend, go to school, go to college, go to university, graduate, education, schooled, degree",
    "occupation": "for a living, for work, job, career, trade, line of work, work as, professionally",
    "nationality": "citizenship, citizen, country from, country of origin, come from, hail from",
    "works": "employ",
    "married": "wed",
    "spouse": "partner, widow, widower, consort",
    "father": "dad",
    "mother": "mum, mom",
    "buried": "grave, tomb, laid to rest, resting place",
    "stars": "act, appear, feature, play, perform",
    "cast": "actor, actress",
    "directed": "helm, filmmaker",
    "written": "pen, script",
    "writer": "screenwriter, screenplay, script, scriptwriter, novelist",
    "composed": "score",
    "composer": "music, soundtrack",
    "sung": "perform",
    "performer": "singer, artist, band",
    "manufactured": "make, build",
    "developed": "make, build",
    "created": "make, devise, come up with",
    "maintained": "look after",
    "owned": "responsible",
    "led": "run, in charge",
    "CEO": "boss",
    "member of": "belong to, join",
    "part of": "belong to",
    "awarded": "win, receive",
    "award": "prize, honour, honor",
    "other name": "alias, nickname, aka, pseudonym, alternative title, alternate title, another name, other title",
    "employees": "people, workers, people work, people employed",
    "depends": "need, require, use",
    "retained": "hold, preserve",
    "rotated": "renew, replace",
    "expires": "last",
    "meaning": "indicate, signify, stand for, telling, trigger, fire, definition",
    "impact": "affect, happen, break, risk, at stake",
    "diagnosis": "check, investigate, look at, look into, inspect",
    "mitigation": "handle, deal with, remedy, remediate, repair, solve, respond, do about, do when, do if, do for",
    "decision": "choose, agree, conclude, settle on",
    "context": "motivation, rationale, prompted, why, reason",
    "consequences": "implications, trade offs, tradeoffs, effects, results, downsides",
    "supersedes": "replace",
    "obsoletes": "replace, supersede",
    "amends": "change, modify, update",
    "status": "state",
    "maximum": "max, limit, at most",
    "minimum": "min, at least",
}
