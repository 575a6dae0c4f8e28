"""python from_confluence.py https://example.atlassian.net/wiki SPACE, into the default store.

It needs llama-index-readers-confluence, and CONFLUENCE_USERNAME with CONFLUENCE_PASSWORD (an API token) or else
CONFLUENCE_API_TOKEN. It has been tried only against a mock of Confluence's API.

The reader loads every page that the account may see, and says nothing of restrictions, so this script asks for them.
Give `as_reader` the names of a person's groups, and `user:` with their account id. The space's own permissions are not
read. If they matter, name its groups in a profile: `sources: [{match: "confluence-SPACE/*", readers: [staff]}]`.
A restriction that is eased in Confluence lasts here until you compile once with `lift_readers=`.
"""

import sys
from functools import cache

from llama_index.readers.confluence import ConfluenceReader

import riverbank

address, space = sys.argv[1:]
reader = ConfluenceReader(base_url=address)


@cache
def own_readers(page_id):
    """Who may view the page by its own restriction. The API cuts a long list short, which only admits fewer."""
    allowed = reader.confluence.get_all_restrictions_for_content(page_id)["read"]["restrictions"]
    users = {f"user:{user.get('accountId') or user['username']}" for user in allowed["user"]["results"]}
    return users | {group["name"] for group in allowed["group"]["results"]}


def pages():
    # With `space_key=`, the reader fails unless it is given a limit, and a limit would make the listing incomplete.
    for page in reader.load_data(cql=f'type = page AND space = "{space}"'):
        # A page inherits the restrictions of all above it, so this admits only those who are on every list.
        line = [page.id_, *(above["id"] for above in reader.confluence.get_page_ancestors(page.id_))]
        if lists := [own for own in map(own_readers, line) if own]:
            page.metadata["readers"] = set.intersection(*lists)
        yield page


with riverbank.connect() as kb:
    report = kb.compile_documents(pages(), name=f"confluence-{space}")

print(f"{report.sources} pages: {report.sources_changed} changed, {report.sources_removed} removed")
for line in (*report.warnings, *(f"{failure.path}: {failure.reason}" for failure in report.failures)):
    print(line, file=sys.stderr)
