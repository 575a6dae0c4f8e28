"""Lists the closed word classes of English: auxiliaries, determiners, pronouns, prepositions and so on."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


BE = word_set("is are was were be been being am")
HAVE = word_set("has have had having")
DO = word_set("do does did")
MODALS = word_set("must shall should may might can could will would ought")
AUXILIARIES = BE | HAVE | DO | MODALS
FINITE = AUXILIARIES - word_set("be been being having")
PAST_AUXILIARIES = word_set("was were had did")
# Linking verbs, which work like "is".
LINKING = word_set("remains remain remained became becomes")
LISTING = word_set("includes include included")

ARTICLES = word_set("a an the")
POSSESSIVES = word_set("its his her their our my your")
QUANTIFIERS = word_set("no some any many most few several each every all both either neither another such none")
DETERMINERS = ARTICLES | POSSESSIVES | QUANTIFIERS | word_set("this that these those")
SUBJECT_PRONOUNS = word_set("i we you he she it they there")
PRONOUNS = SUBJECT_PRONOUNS | word_set(
    """me us him them itself himself herself themselves nobody someone somebody anyone anybody everyone everybody
    nothing something anything everything others"""
)
RELATIVES = word_set("which who whom whose where")
QUESTION_WORDS = word_set("what why how whether")

PREPOSITIONS = word_set(
    """about above across after against along alongside amid among around as at before behind below beneath beside
    besides between beyond by despite during except for from in inside into like near of off on onto opposite out
    outside over past per since through throughout till to toward towards under unlike until up upon versus via with
    within without including following according regarding prior due"""
)
PLACE_PREPOSITIONS = word_set("in at near across throughout")
DATE_PREPOSITIONS = word_set("in on")

COORDINATORS = word_set("and or nor but yet")
# Words that start a clause which has its own subject and is still asserted.
CLAUSE_OPENERS = word_set("although though whereas while whilst because so however")
SUBORDINATORS = CLAUSE_OPENERS | word_set("if unless when whenever once than provided assuming wherever")

# Adverbs that don't change a claim's factuality.
PLAIN_ADVERBS = word_set(
    """also now currently presently still originally initially first later subsequently eventually finally then thus
    therefore hence today yesterday recently officially formally jointly mainly mostly primarily chiefly largely
    principally wholly fully entirely solely exclusively directly actually indeed definitely certainly already again
    always further furthermore moreover meanwhile nevertheless additionally similarly likewise instead only just
    successfully independently privately publicly theatrically automatically regularly securely heavily best better
    simply professionally commonly widely generally normally usually typically ever otherwise both secondly thirdly
    overall here next anymore luckily fortunately unfortunately sadly happily notably importantly interestingly
    surprisingly historically fyi btw"""
)
NEGATIONS = word_set("not never no neither nor none nobody nothing 不 没有 未 并非 不是")
FORMERLY = word_set("formerly previously former once ex erstwhile onetime")

# Words that refer to something in the discourse, so a phrase that contains one is not a name.
DEICTIC = word_set(
    """same other original first second third last next previous former latter new old current above following
    remaining whole entire own rest latest final only more less ditto various
    certain different similar multiple numerous"""
)

NAME_PARTICLES = word_set(
    "of de del della der den di da das dos du des la le van von ten ter bin ibn al el y zu af av ap ben & upon"
)
NAME_SUFFIXES = word_set("jr sr jr. sr. ii iii iv")
ABBREVIATIONS = word_set(
    """mr mrs ms dr prof st mt ft sr jr gen col lt capt sgt maj rev hon gov sen rep fr inc ltd corp co bros pty pte
    pvt vs etc approx ca cf fig vol dept univ ave est aka eg ie lit"""
)
# These abbreviations often end a sentence too.
FINAL_ABBREVIATIONS = word_set("inc ltd corp co sr jr etc bros")

ADVERBS = PLAIN_ADVERBS | word_set("often sometimes soon very too almost rather even perhaps maybe longer once")
FUNCTION_WORDS = (
    AUXILIARIES
    | DETERMINERS
    | PRONOUNS
    | RELATIVES
    | QUESTION_WORDS
    | PREPOSITIONS
    | COORDINATORS
    | SUBORDINATORS
    | NEGATIONS
    | ADVERBS
    | word_set("please 's e.g. i.e.")
)
