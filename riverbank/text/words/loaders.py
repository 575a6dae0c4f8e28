"""Lists the metadata keys that LangChain's and LlamaIndex's loaders use, in lower case and with no separators.

In each list, the first key that is present wins.
"""

from riverbank.text.words import pages

ID_KEYS = ("id", "pageid", "docid", "documentid", "fileid")
URL_KEYS = (*pages.URL_KEYS, "weburl", "htmlurl", "link")
# LlamaIndex's PyMuPDF reader has the page's number as its `source`, so a file's path comes before that.
PLACE_KEYS = ("url", "weburl", "filepath", "source", "link", "filename")
TITLE_KEYS = ("title", "pagetitle", "name", "subject")
OWNER_KEYS = pages.OWNER_KEYS
DATE_KEYS = ("when", "modifiedtime", "modifiedat", "lastmodifieddatetime", *pages.DATE_KEYS)
STATUS_KEYS = ("standing", "status", "pagestatus")
READERS_KEYS = ("readers", "authorizedidentities")
# Only the readers of a local disk set one of these.
DISK_KEYS = ("filesize", "filedirectory")
# The number that each key gives the first page.
FIRST_PAGES = {"page": 0, "pagenumber": 1, "pagelabel": 1}
