"""Lists nouns and adjectives that indicate the entity type of a name."""

from riverbank.text.words.grammar import word_set

ORGANISATIONS = word_set(
    """company firm business corporation organisation organization supplier vendor manufacturer startup start-up
    subsidiary provider retailer conglomerate enterprise maker carrier distributor contractor bank airline agency
    charity studio publisher consultancy insurer operator"""
)
SYSTEMS = word_set("service system application app tool library project platform product software component api")
# Nouns that stand in for a name: "the company", "the film". Those in one group can refer to the same entity.
STAND_INS = (
    ORGANISATIONS,
    SYSTEMS,
    word_set("film movie"),
    word_set("song single track"),
    word_set("book novel"),
    word_set("series show programme program sitcom"),
    word_set("university college school institute institution"),
    word_set("city town village municipality commune settlement"),
    word_set("band group duo"),
    word_set("club team"),
    *(word_set(noun) for noun in "album game magazine newspaper museum hospital airport station island river".split()),
)
THINGS = frozenset().union(*STAND_INS) | word_set("database server cluster queue label brand play opera rival")
# "This runbook", "this record": the document itself.
DOCUMENTS = word_set("document runbook procedure playbook record decision adr memo policy proposal standard rfc alert")

MALE = word_set(
    "he his him son father husband brother uncle nephew grandson king prince duke count emperor businessman"
)
FEMALE = word_set(
    """she her daughter mother wife sister aunt niece granddaughter queen princess duchess countess empress actress
    businesswoman noblewoman"""
)
OCCUPATIONS = word_set(
    """academic accountant activist actor actress admiral analyst animator anthropologist archaeologist archbishop
    architect aristocrat artist astronaut astronomer athlete attorney author banker barrister biologist bishop
    botanist boxer broadcaster businessman businesswoman cartoonist chef chemist choreographer cinematographer cleric
    coach comedian composer conductor consultant cricketer critic cyclist dancer designer developer diplomat director
    doctor dramatist drummer economist editor educator engineer entrepreneur essayist executive explorer farmer
    filmmaker footballer geologist golfer guitarist historian illustrator industrialist inventor investor journalist
    judge jurist lawyer librarian linguist lyricist manager mathematician merchant missionary monk musician nobleman
    noblewoman novelist nurse officer painter performer philanthropist philosopher photographer physician physicist
    pianist pilot player playwright poet politician presenter priest producer professor programmer psychologist rapper
    researcher sailor scholar scientist screenwriter sculptor singer singer-songwriter sociologist soldier songwriter
    statesman surgeon swimmer teacher theologian translator violinist wrestler writer"""
)
OFFICES = word_set(
    """president chairman chairwoman chair founder co-founder director head chief governor minister secretary mayor
    professor member bishop archbishop ceo cto cfo coo"""
)
HONORIFICS = word_set("mr mrs ms miss dr prof")
PEOPLE = (
    MALE | FEMALE | OCCUPATIONS | OFFICES | word_set("child cousin friend colleague partner consort heir ruler")
) - word_set("he his him she her")
# "Department of Health and Human Services" is one name.
INSTITUTIONS = word_set(
    "department ministry university institute college school academy office bureau board society council center centre"
)
EVENTS = word_set(
    "war battle siege revolution crusade holocaust olympics games q1 q2 q3 q4 spring summer autumn winter"
)
PLACE_WORDS = word_set(
    """northern southern eastern western central north south east west north-eastern north-western south-eastern
    south-western northeastern northwestern southeastern southwestern downtown"""
)
SETTLEMENTS = word_set("city town village state province county district region municipality")

DEMONYMS = word_set(
    """afghan albanian algerian american argentine argentinian armenian australian austrian bangladeshi belarusian
    belgian bolivian bosnian brazilian british bulgarian canadian chilean chinese colombian croatian cuban czech danish
    dutch egyptian english estonian ethiopian european filipino finnish french georgian german ghanaian greek hungarian
    icelandic indian indonesian iranian iraqi irish israeli italian jamaican japanese kenyan korean latvian lebanese
    lithuanian malaysian mexican moroccan nepalese nigerian nordic norwegian ottoman pakistani peruvian polish
    portuguese roman romanian russian scottish serbian singaporean slovak slovenian soviet spanish swedish swiss syrian
    taiwanese thai tunisian turkish ukrainian uruguayan venezuelan vietnamese welsh yugoslav african asian"""
)

# Adjectives that preserve a noun's meaning: an "eldest son" is a son, but a "deputy CEO" is not a CEO.
TRANSPARENT = word_set(
    """current present new sole only main primary principal official legal registered independent external statutory
    total annual global corporate permanent default eldest elder oldest older younger youngest first second third
    fourth fifth sixth seventh eighth ninth tenth last surviving twin illegitimate legitimate full-time founding wholly
    fully owned wholly-owned direct former"""
)
# Adjectives that cancel a noun's meaning: a "fictional company" is not a company.
PRIVATIVE = word_set(
    """fictional fictitious fake would-be so-called self-styled honorary non-existent imaginary future potential
    prospective apparent"""
)
# Adjectives that can follow their noun: "an actor active in the 1920s".
AFTER_NOUNS = word_set("active famous notable responsible available native popular similar")
# Nouns that mean nothing without their "of" or "for" phrase.
PURPOSES = word_set("purpose purposes reason reasons compliance auditing debugging troubleshooting year")
# As a label, each of these is as often said of a process, a page or a ticket as of a person.
FIGURATIVE_KIN = word_set("parent parents child children sibling siblings")
# Labels of what an organisation has.
OF_ORGANISATIONS = word_set(
    """founded founding founder established dissolved headquarters headquartered hq employees headcount staff workforce
    revenue turnover industry sector ceo cto cfo auditor"""
)
# Two of these with "and" between them name one department: "Trust and Safety".
DEPARTMENTS = word_set(
    """accounting administration analytics audit benefits brand communications compensation compliance content culture
    data design development diversity engineering environment equity ethics facilities finance governance growth health
    inclusion infrastructure innovation insights learning legal logistics maintenance marketing mergers acquisitions
    operations partnerships people planning policy privacy procurement product quality reliability research risk safety
    sales security strategy support talent tax technology training treasury trust"""
)
# "Hale and Sons", "the Search and Discovery team".
FIRM_ENDINGS = word_set("sons son daughters co co. company partners associates brothers")
UNITS_OF_STAFF = word_set("team department committee group office division unit squad board council")
INCOMPLETE = word_set("kind sort type form part member lot number example result way bit little few rival competitor")

# Words of headings and titles that name a part of a document, not a thing.
ABOUT_TOPIC = word_set(
    """scope purpose applicability
    about overview summary introduction background history details detail profile facts fact sheet key basic basics
    information info general description biography life early later career personal education death family company
    corporate supplier vendor service product project system ownership leadership management governance operations
    finances financials finance audit location locations contact contacts architecture dependencies configuration
    release plot cast reception status metadata at a glance quick and the of on our notes note page data
    compliance origins founding today support deployment infrastructure"""
)
NOT_A_THING = word_set(
    """readme index notes note minutes meeting report reports review memo draft todo misc doc docs document file text
    untitled list lists faq guide handbook manual policy news update updates log changelog agenda appendix references
    competitors rivals partners customers clients suppliers vendors subsidiaries acquisitions products services people
    team teams staff companies others other related alternatives examples example questions issues risks rumours rumors
    see also parent competition market chapter section part step input source test sample production staging development
    testing sandbox proposed planned target old new before after previous default minimum maximum"""
)
# A table column with one of these headers groups the rows. It is their subject only if no other column is.
NOT_A_ROW = word_set("total totals subtotal grand sum average mean median tbd todo n/a")
GROUPINGS = word_set("team category group department division area type kind tier domain squad tribe unit")
# With one of these as the subject, "may" describes a threat, not a permission.
ADVERSARIES = word_set("attacker hacker intruder eavesdropper impostor imposter spammer scammer fraudster")
# Who can be given a permission.
AGENTS = word_set(
    """you we staff personnel client clients team teams applicant applicants participant participants agent agents
    student students patient patients recipient recipients party parties implementation implementations tenant tenants
    company companies organisation organization anyone people individual individuals host hosts admin admins lead leads
    intern interns guest guests application applications"""
)

# A letter after one of these is a label ("Plan B"), not an initial.
LETTERED = word_set(
    """team plan option appendix annex exhibit schedule section part phase class type tier level grade group zone region
    building floor wing room drive vitamin series model figure table column server node cluster"""
)
# Keys of front matter that only tell a site's generator what to do with the page.
PAGE_METADATA = word_set(
    """title name linktitle slug weight order layout template permalink url aliases tags categories keywords draft toc
    menu hide cover image icon description summary date lastmod updated last_updated last_modified last_reviewed id
    sidebar sidebar_position sidebar_label nav_order parent style redirect_from published type"""
)
# These end like "manager" and "auditor", but are not people.
NOT_AGENTS = word_set(
    """server cluster container error order number behavior header parameter buffer filter folder layer power weather
    matter other another either whether after over under our your her their for or fee tree three factor vector sensor
    router scheduler timer counter trigger transfer register browser compiler handler driver disaster quarter water"""
)
