"""Lists the keys that help centres, chat exports and API descriptions give a meaning to."""

import re

from riverbank.model.metadata import Standing
from riverbank.text.words.grammar import word_set

# Articles, as Zendesk and other content systems export them. Keys are in their bare form, and the first is preferred.
TITLES = ("title", "subject", "question", "headline", "heading")
BODIES = word_set("body content text html markdown answer bodyhtml htmlbody contenthtml bodytext plainbody")
# Keys between a body and its string, as in {"body": {"storage": {"value": "..."}}}.
HOLDERS = word_set("value rendered storage view raw")
DATES = ("editedat", "updatedat", "updated", "modified", "lastmodified", "publishedat", "date", "createdat", "created")
LANGUAGES = ("locale", "language", "lang")
URLS = ("htmlurl", "permalink", "link", "url")
OWNERS = ("owner", "author", "authorname")
STANDINGS = {
    **{(key, "true"): Standing.ARCHIVED for key in ("outdated", "archived", "isarchived")},
    **{(key, value): Standing.ARCHIVED for key in ("status", "state") for value in ("archived", "trash", "trashed")},
    **{(key, "true"): Standing.DRAFT for key in ("draft", "isdraft")},
    **{(key, "false"): Standing.DRAFT for key in ("published", "ispublished")},
    **{(key, value): Standing.DRAFT for key in ("status", "state") for value in ("draft", "unpublished")},
}
BOOKKEEPING = {*DATES, *LANGUAGES, *URLS, *OWNERS, *(key for key, _ in STANDINGS)} | word_set(
    """id ids uuid guid slug type position promoted pinned featured public count votesum votecount commentsdisabled
    sourcelocale outdatedlocales labelnames labels tags links representation protected hidden createdby updatedby
    page perpage pagecount nextpage previouspage sortby sortorder meta endtime"""
)
IDENTIFIER = re.compile(r"(?:[_ -](?:ids?|url|gmt)|[a-z](?:Ids?|IDs?|Url))$")

# An article with one of these keys is from a help centre, whose other fields don't say where it applies.
HELP_CENTRE = word_set("sectionid htmlurl")
# Only under these keys does a number say where a text applies. Elsewhere it may be a counter.
NUMBERED_SCOPES = word_set("year version edition release tier level grade")

# Zendesk's tickets and community posts, each with the keys that tell it and the key of its text.
THREADS = {
    "a ticket": ({"subject", "requesterid"}, "description"),
    "a forum post": ({"topicid", "authorid"}, "details"),
}
COMMENT_LISTS = word_set("comment comments replies")

# Slack's messages.
TIMESTAMP = re.compile(r"\d{9,10}\.\d+")
# The subtypes of messages that Slack writes itself, and of the records of edits.
NOTICES = re.compile(
    r"(?:channel|group|reminder|huddle|message)_\w+|bot_(?:add|remove|enable|disable)|(?:un)?pinned_item|tombstone"
)
SPEAKERS = (("user_profile", "real_name"), ("user_profile", "display_name"), ("user_profile", "name"))
BOTS = (("username",), ("bot_profile", "name"))

# OpenAPI, Swagger and AsyncAPI.
API_VERSIONS = ("openapi", "swagger", "asyncapi")
API_PROSE = word_set("description summary")
METHODS = word_set("get put post delete options head patch trace query")
# Keys that add nothing to a scope.
API_WRAPPERS = word_set("paths components schema content properties allOf <<")
# The keys of these objects are the author's own names, so a property may be called "description" or "example".
API_NAME_MAPS = word_set(
    """paths properties patternProperties schemas definitions $defs parameters headers responses requestBodies
    securitySchemes securityDefinitions scopes variables channels messages operations webhooks callbacks mapping"""
)
# Samples and tools' settings assert nothing.
API_UNSAID = {*API_VERSIONS, "example", "examples", "xml", "$schema"} | word_set(
    "x-example x-examples x-codeSamples x-code-samples x-logo x-tagGroups"
)
