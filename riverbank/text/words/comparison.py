"""Word lists for comparing two statements."""

from riverbank.text.words.grammar import word_set


def word_groups(text: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(group.split()) for group in text.split(","))


# Words that carry no information about a statement's topic.
LIGHT = word_set(
    """get receive give provide offer grant make take use go come put let try aim expect want like able sure ensure
    please note thing way basis total standard normal typical usual general regular expected set last become happen
    occur done carry conduct perform complete finish kind type least minimum maximum max min limit cap capped
    deadline currently current per etc also just really actually well good fine ok okay need require allow permit
    recommend mandatory optional acceptable prohibit forbid necessary eligible entitle qualify earn apply include
    consist involve remain stay given certain specific appropriate amount number long length period duration value
    far window timeline ahead advance prior circumstance straight ability longer row consecutive calendar times time
    cadence frequency interval day week month year hour minute second"""
)
# Words with a low weight, because almost any handbook or manual page may contain them.
GENERIC = word_set(
    """employee staff people person member team company organization user customer work new service system process
    policy information option setting item case first other follow start help support run base full part write
    send able one hire"""
)
# Words in one group count as synonyms in a comparison. The first is the canonical form.
SYNONYMS = word_groups(
    """retain store preserve retention keep hold, delete remove erase purge destroy deletion removal,
    employee staff personnel colleague coworker co-worker, vacation pto, pay reimburse cover subsidize subsidise
    contribute payment reimbursement, approve approval sign-off signoff authorize authorise authorization,
    notify notification notice, reply respond response answer, review evaluate assess evaluation assessment
    audit, start begin commence launch, end stop terminate termination, create establish found, choose pick select
    designate appoint assign, manage handle oversee administer, own owner ownership, lead head chair, buy purchase,
    fix remediate remediation resolve repair resolution, change modify alter modification, rotate rotation,
    check verify validate verification, send deliver post publish, discuss communicate talk communication,
    cost expense fee price, application app, configuration config configure, document doc documentation,
    meeting meet, candidate applicant, vendor supplier, password passphrase, laptop notebook,
    bind listen, locate base headquarter situate location, repeat retake redo,
    schedule book, executive exec, remote remotely, postmortem post-mortem, email e-mail, backup back-up,
    increase raise add, decrease reduce lower, expire expiry expiration,
    big large, accrue accumulate, share disclose, reload refresh, ship release introduce,
    contractor freelancer, disable deactivate revoke"""
)
# Statements that use different words from one group are about different things.
CONTRASTS = word_groups(
    """production staging development sandbox qa, full part temporary seasonal,
    employee contractor intern vendor visitor guest customer volunteer partner freelancer dependent student,
    internal external, inbound outbound, incoming outgoing, upstream downstream, input output, read write,
    request response, upload download, import export, source destination target, primary secondary replica standby,
    first second third final, before after during, public private, domestic international, junior senior,
    high medium low critical, major minor, small big, hard soft, free paid premium enterprise, manual automatic,
    start end, open close, enable disable, increase decrease, create delete update, add delete, old new,
    weekday weekend, morning afternoon evening night, vacation sick parental bereavement sabbatical,
    maternity paternity, medical dental vision, birth death, left right, top bottom, width height, success failure,
    monday tuesday wednesday thursday friday saturday sunday, local global, client server, ipv4 ipv6, true false"""
)
# Each of these has one holder, place or value at a time, so a second name contradicts the first.
HELD_BY_ONE = word_set(
    "own manage lead maintain responsible approve choose decide govern chief ceo cto cfo coo president merge capital"
)
EXCLUSIVE = HELD_BY_ONE | word_set(
    "run locate host retain default report delegate escalate assign director contact track sign headquarters"
)
# A list of names after one of these is not exhaustive.
INCLUSIVE = word_set(
    """include includes support supports supported also see such example depend depends integrate integrates available
    like can contain contains other"""
)
EXAMPLES = word_set("example examples sample samples scenario hypothetical")
# In a title or a heading, these mark the page as historical or as an example.
ELSEWHEN = EXAMPLES | word_set(
    """changelog changelogs history historical retrospective archive archived deprecated legacy previously formerly
    template tutorial walkthrough exercise"""
)
ELSEWHEN_PHRASES = ("release notes", "change log", "what's new", "incident report", "changed in", "post-incident")
# In a sentence, these mark the past or a hypothetical case.
OF_THE_PAST = word_set("previously formerly originally initially historically earlier ago yesterday traditionally")
SUPPOSING = word_set("example examples instance sample suppose imagine e.g. say hypothetically assume assuming would")
# A sentence that starts with one of these takes its subject from the previous sentence or its heading.
ANAPHORS = word_set("it its this these that those they their them such he she his her here")
# What is said of some things can be false of others.
SOME = word_set("some many most several few certain other")
# A page with one of these in its title covers many topics.
COMPENDIA = word_set(
    """faq faqs handbook manual notes tips checklist cheat cheatsheet crib primer playbook runbook guide summary glance
    wiki page readme basics card questions memo"""
)
# A title or heading is generic if it has only these words, or words with a common noun's ending.
TOPICS = word_set(
    """faq cheat sheet crib quick card primer playbook runbook checklist tip note guide handbook manual wiki page policy
    reference overview index readme home welcome intro about general basic rule standard procedure process summary
    detail office work remote travel leave time off pay payroll salary health benefit perk expense it hr legal people
    tech infra ops admin staff team company employee hire new old copy draft final main misc other setup help support
    access account data device email network password laptop software hardware code budget conduct culture career
    privacy safety risk audit incident change release review plan goal tool desk call on-call day week year life
    purpose scope role schedule contact question answer step default use usage backup storage log alert test build
    deploy install upgrade design product sales finance customer vendor service system platform internal security"""
)
COMMON_ENDINGS = ("s", "ing", "tion", "sion", "ment", "ity", "ance", "ence", "ness", "ship", "ure", "age", "ed", "al")

# Verbs for events that end an earlier state.
MOVING = word_set("moved relocated migrated switched")
REPLACING = word_set("replaced succeeded superseded")
LEAVING = word_set("left quit resigned retired")
STOPPING = word_set("stopped ceased discontinued")
CHANGING = MOVING | REPLACING | LEAVING | STOPPING
# The relations that a move ends (PLACED) and that leaving ends (BELONGING).
PLACED = word_set("based located headquarters hosted kept live lives run runs reside resides deployed office")
BELONGING = word_set("work works employee member lead manage ceo cto cfo coo president director engineer own depend")
USING = word_set("use uses using")
# "Unless you change it" and the like say "by default".
SETTING = word_set("change changed configure configured override overridden specify specified otherwise")

ONLY = word_set("only solely exclusively except unless sole other")
# A sentence with a word of one of these groups says more than a statement with no word of that group.
ABSOLUTES = [
    word_set(one) for one in ("only solely exclusively", "always all every each any entire whole", "most", "exactly")
]
EXCEPTING = word_set("except excluding unless without whether instead")
OPPOSITES = {
    one: (other,)
    for pair in word_groups("in out, on off, up down, before after, above below, over under, with without")
    for one, other in (pair, pair[::-1])
}
RANKS = word_set("deputy vice assistant acting interim associate primary secondary senior junior temporary")
# Alone, these say nothing of what they hold.
OF_ANY_KIND = word_set("records data documents files forms reports items entries requests")
# Besides the negations, these say that what follows is not so.
DENYING = word_set("avoid avoids without instead rather than except excluding unlike false myth")
# A claim that leaves out one of these says more than its statement.
LIMITING = word_set(
    """some few certain several most many sometimes occasionally rarely seldom hardly barely almost nearly partly or
    either"""
)
