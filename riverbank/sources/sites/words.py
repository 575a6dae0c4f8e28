"""Lists the words by which names of files and folders show a standing, an edition, a language or an occasion."""

from riverbank.text.words.grammar import word_set

# Any folder may have a page of such a name, so sharing one proves nothing.
GENERIC_PAGES = word_set("index _index readme overview intro introduction about home toc summary nav _category_")
# Folders that only hold a site's pages. What is directly in one is as good as directly under the top.
CONTENT_FOLDERS = word_set("docs doc documentation content source pages wiki site")

ARCHIVED = word_set("archived deprecated obsolete superseded retired outdated old")
DRAFTED = word_set("draft drafts wip unpublished")
ARCHIVES = word_set("archive archives attic graveyard")
# These may as well say what a page is about: retired staff, deprecated calls, or the limit on work in progress.
MAY_BE_TOPICS = word_set("retired deprecated wip old")
# These also name features of products, so a folder needs more evidence than its name.
MAY_BE_FEATURES = word_set("archive archives draft drafts unpublished") | MAY_BE_TOPICS
PROPOSAL_FOLDERS = word_set("proposals rfcs suggestions")
# What these hold is often still in use. They count only if most of their pages have successors.
FORMER = word_set("legacy previous former")
# An `archive` or `drafts` in one of these holds documents.
COLLECTIONS = word_set(
    """policy policies procedures processes runbooks playbooks handbook decisions adr adrs rfcs proposals specs
    contracts standards sops notes meetings minutes memos blog posts news"""
)
DEPARTMENTS = word_set("hr people finance legal it ops operations engineering marketing sales company team teams")
# What is in one of these is a part of a product.
FEATURE_FOLDERS = word_set("feature features api apis reference commands cli endpoints components modules plugins")
MAILBOXES = word_set("inbox outbox sent spam junk compose")
# A name with one of these is about an archive or a draft: "save-as-draft", "restore-from-the-archive".
ACTIONS = word_set(
    """how what why a an the as is are to from vs or and with save saving create creating delete deleting edit editing
    view viewing use using manage managing restore restoring recover search searching send sending share sharing
    publish publishing discard mark list get update find show move year years day days"""
)
FEATURE_ACTIONS = word_set("archiving unarchive unarchiving autosave")
# "Draft" beside one of these is a standing. Beside "order" or "invoice" it is a kind of thing.
DOCUMENT_KINDS = word_set(
    "policy procedure proposal plan spec handbook guidelines standard runbook agreement charter strategy memo minutes"
)
REISSUED_KINDS = word_set(
    "handbook rulebook manual guide guidelines rules regulations policy policies procedure bylaws"
)
YEAR = r"(?:19|20)\d\d"
# A file's version is a revision if it is of such a kind or format. Elsewhere it may be a part of a name, as in `ip-v6`.
REVISED_KINDS = DOCUMENT_KINDS | word_set(
    "policies procedures guideline contract guide manual playbook specification terms rules sop checklist template"
)
REVISED_FORMATS = (".pdf", ".docx", ".pptx", ".xlsx", ".xlsm")

BUILD_FOLDERS = word_set("public site build _site _build")
SOURCE_FORMATS = (".md", ".markdown", ".mdx", ".rst", ".adoc")
# These are for a repository's readers, so a site leaves them out though they are in force.
REPOSITORY_PAGES = word_set("readme contributing changelog license licence security code_of_conduct governance")

PARTIAL_FOLDERS = word_set("_includes _include _partials _snippets _shared _fragments _reuse reusables")
MAY_BE_PARTIAL_FOLDERS = word_set("includes partials snippets")
# In these formats a file whose name starts with an underscore is a partial, whatever builds the site.
UNDERSCORED_PARTIALS = (".mdx", ".adoc", ".asciidoc")

# The most binding first: on Read the Docs, `stable` is the release and `latest` the main branch.
LATEST = ("stable", "current", "latest")
UNRELEASED = word_set("next dev devel develop development nightly main master unreleased beta preview canary edge")
# Pages under such a name are about versions, and all of them are in force.
ABOUT_VERSIONS = word_set(
    """releases notes changelog changelogs changes new news announcing blog upgrade upgrades upgrading migrate
    migrating migration migrations to from"""
)

LANGUAGES = word_set(
    """en de fr es pt nl sv da nb nn fi pl ru ja ko zh tr el he hu ro bg sk sl sr th vi lt lv bn ur sw"""
)
# Each of these is also a department, a country with another language, or a common abbreviation.
MAY_BE_LANGUAGES = word_set("it hr no id is uk ca cs ar fa hi et eu be ms ml ga gl ta te af sq mk ka kk az cy tl")
# Beside one of these, `de` and `fr` are countries.
COUNTRIES = word_set("us usa gb au nz ie at ch se dk jp cn kr br mx in sg za cz gr emea apac latam")
COUNTRY_FOLDERS = word_set("countries country offices regions locations entities markets jurisdictions")
# Common in any English prose, and in no other language's.
ENGLISH = word_set("the and with that this these from must should may can be not you your our they their which each")
LANGUAGE_FOLDERS = word_set("i18n l10n locale locales translations")

# A page whose name ends in one of these, and that has a date, reports one occasion.
REPORTS = (
    *"memo memorandum minutes newsletter announcement bulletin townhall allhands".split(),
    *("meeting notes", "all hands", "town hall", "press release"),
)
# These name a series too, so the date has to be in the name itself.
GATHERINGS = word_set("meeting standup sync retro retrospective offsite kickoff")
# Where the pages are reports if they have dates in their names, and where they are in any case.
REPORT_FOLDERS = word_set(
    "meetings standups retros announcements newsletters news updates journal memos blog posts notes"
)
REPORT_FOLDERS_AT_TOP = word_set("memos blog posts")
SURE_REPORT_FOLDERS = ("_posts", "minutes", "meeting notes", "meeting minutes", "board minutes")
# A name with one of these is about reports, or of a document that stays in force.
LASTING = word_set(
    """template templates policy policies guide guidelines how process procedure runbook playbook checklist adr rfc
    writing taking running creating sending credit debit authors tags"""
)
NUMBER_WORDS = word_set("in few five ten fifteen twenty thirty sixty build compute")
