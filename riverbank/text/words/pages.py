"""Lists the keys and words by which a page speaks of itself. Keys are in lower case, with no separators."""

from riverbank.text.words.grammar import word_set

# In each of these three, the first key that is present wins.
URL_KEYS = ("url", "sourceurl", "canonicalurl", "canonical", "permalink", "source", "notionurl")
OWNER_KEYS = tuple(
    """owner owners pageowner documentowner docowner contentowner policyowner maintainer author authors createdby
    from""".split()
)
DATE_KEYS = tuple(
    """lastreviewed lastreviewedon reviewed lastupdated updated lastmod lastmodified modified date reviewedon
    lastupdatedon lastupdate updatedon updatedat lastmodifiedat lastmodifiedon modifiedon lastedited lasteditedtime
    lasteditedon lastrevised revised revisedon revisiondate revdate msdate meetingdate publishdate pubdate published
    lastupdateddate lastrevieweddate lastreviewdate lastmodifieddate dateupdated datemodified
    publishedon createdtime createdat createdon created""".split()
)
# The day that a page was first written for, as against that of its last edit.
OCCASION_KEYS = ("date", "meetingdate", "publishdate", "pubdate")
EXPIRY_KEYS = ("expirydate", "unpublishdate", "expires", "validuntil")
LANGUAGE_KEYS = ("lang", "language", "locale")
TRANSLATION_KEYS = word_set("translationof translatedfrom")
STATUS_KEYS = word_set("status state standing pagestatus documentstatus docstatus")
SUCCESSOR_KEYS = word_set("supersededby replacedby obsoletedby")
DRAFT_FLAGS = word_set("draft isdraft wip")
ARCHIVE_FLAGS = word_set("archived isarchived outdated deprecated obsolete superseded retired expired")
ATTENDANCE_KEYS = word_set("attendees present apologies")
ADDRESS_KEYS = word_set("to from cc subject re")
# What an exporter prints besides.
EXPORTED_KEYS = word_set("lasteditedby lastmodifiedby lastupdatedby tags labels verification")
# These are as often said of the thing that a page describes: a service has an owner, and a party a date.
SHARED_KEYS = word_set(
    """owner owners maintainer author authors createdby created published date status state url source tags labels
    verification edition deprecated retired expired"""
)
# Settings of site generators, themes, editors and linters.
TOOL_KEYS = word_set(
    """cspell spelling vale markdownlint lintignore subtitle shorttitle excerpt hero heroalttext banner thumbnail
    images featuredimage coverimage covery comments sitemap robots noindex searchexclude unlisted hidden headless
    cascade outputs markup math mermaid orphan tocdepth nosearch nocomments navtitle navexclude haschildren hastoc
    grandparent redirectto cssclass cssclasses translationkey customediturl displayedsidebar paginationnext
    paginationprev paginationlabel hidetitle hidetableofcontents hidefeedback hidesummary tocminheadinglevel
    tocmaxheadinglevel tochide nolist simplelist bookflatsection bookcollapsesection bookhidden booktoc bookcomments
    booksearchexclude lastsynced readers sidenav reviewin hideinnavigation"""
)
TOOL_PREFIXES = ("cspell", "sidebar", "notion")

TRUE = word_set("true yes on y 1")
FALSE = word_set("false no off n 0")
BLANK = FALSE | {"", "none", "null", "~", "n/a", "na", "-", "–", "—", "tbd", "nothing"}

ARCHIVED = (
    *"archived deprecated obsolete superseded superceded outdated retired withdrawn".split(),
    *("out of date", "no longer maintained", "no longer in force", "no longer valid", "no longer current"),
)
DRAFTED = ("draft", "proposed", "unpublished", "in review", "under review", "pending review", "pending approval")
ACCEPTED = ("accepted", "approved", "adopted", "implemented")
IN_FORCE = (*ACCEPTED, *"active current published final live verified".split())
# What follows "Draft" in a banner.
DRAFT_NOTICES = (
    *(f"not {word}" for word in (*ACCEPTED, "final", "reviewed", "official", "binding", "in force", "in effect")),
    *(f"{word} {step}" for word in ("pending", "awaiting", "under", "in", "for") for step in ("approval", "review")),
    *("unapproved", "subject to", "work in progress", "do not use", "do not rely"),
)
# An invoice or a visa can be pending or rejected too, so these count only in a decision record.
DECIDED_AGAINST, UNDECIDED = ("rejected", "declined", "abandoned", "replaced"), ("pending",)
DECISION_HEADINGS = word_set("decision decisions consequences")
DECISION_TITLES = word_set("adr rfc proposal decision")
# With one of these, a page is retired only in part, or only in some event.
QUALIFIERS = word_set("partly partially part parts if unless when whenever where once until after except not")
# "Minutes" after one of these are a record, and after "CI" or "call" an amount of time.
MEETING_BODIES = word_set(
    """board committee subcommittee council commission group wg sig team staff management leadership directors trustees
    shareholders members club agm session review weekly monthly quarterly annual draft approved"""
)
# A memo of one of these kinds is a feature of a product.
OTHER_MEMOS = word_set("voice audio video invoice payment transaction check cheque bank")
# What a banner calls the page that it is on.
PAGE_NOUNS = tuple(
    """page document doc documentation article guide policy procedure runbook playbook tutorial content handbook
    manual record adr rfc proposal memo""".split()
)
# Under such a title, "Owner: …" defines a word.
DEFINING_TITLES = word_set("glossary definitions terminology terms roles permissions fields properties template")
PROPERTY_HEADERS = word_set("property properties field key attribute item metadata value values detail details")
# Beside one of these, "Owner" or "Date" heads a column.
LEGEND_HEADERS = word_set(
    "meaning description definition responsibility responsibilities role area team service change changes event notes"
)
