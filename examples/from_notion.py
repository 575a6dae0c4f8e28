"""python from_notion.py [GROUP ...], into the default store.

It needs llama-index-readers-notion, and NOTION_INTEGRATION_TOKEN. It has been tried only against a mock of the API.

It loads every page that is shared with the integration. Notion's API doesn't say who may read a page, so all get the
groups that you name as their readers. If you name none, they are open to all.
"""

import sys

from llama_index.readers.notion import NotionPageReader
from llama_index.readers.notion import base as api

import riverbank

MARKS = {
    "heading_1": "## ",
    "heading_2": "### ",
    "heading_3": "#### ",
    "bulleted_list_item": "- ",
    "numbered_list_item": "1. ",
}


def plain(runs):
    return "".join(run["plain_text"] for run in runs)


class WholePages(NotionPageReader):
    """By itself the reader stops at 100 pages and at a page's 100th block, and has no titles, headings or tables."""

    def results(self, method, url, **body):
        cursor = None
        while True:
            if method == "GET":
                reply = self._request_with_retry(
                    method, f"{url}?start_cursor={cursor}" if cursor else url, self.headers
                )
            else:
                reply = self._request_with_retry(
                    method, url, self.headers, body | ({"start_cursor": cursor} if cursor else {})
                )
            yield from reply.json()["results"]
            if not (cursor := reply.json()["next_cursor"]):
                return

    def _read_block(self, block_id, num_tabs=0):
        text = ""
        for block in self.results("GET", api.BLOCK_CHILD_URL_TMPL.format(block_id=block_id)):
            kind = block["type"]
            if kind == "table_row":
                cells = [plain(cell).replace("|", r"\|").replace("\n", " ") for cell in block[kind]["cells"]]
                text += f"| {' | '.join(cells)} |\n" + ("" if text else f"{'|---' * len(cells)}|\n")
            elif words := plain(block[kind].get("rich_text", [])):
                mark = f"- [{'x' if block[kind]['checked'] else ' '}] " if kind == "to_do" else MARKS.get(kind, "")
                text += f"```\n{words}\n```\n\n" if kind == "code" else f"{mark}{words}\n\n"
            if block["has_children"] and kind not in ("child_page", "child_database"):  # those are listed by themselves
                text += f"{self._read_block(block['id'])}\n"
        return text


def pages(reader, groups):
    for page in reader.results("POST", api.SEARCH_URL, filter={"property": "object", "value": "page"}):
        title = next(plain(own["title"]) for own in page["properties"].values() if own["type"] == "title")
        text = reader.read_page(page["id"])
        yield riverbank.Document(
            page["id"], text, title=title, url=page["url"], date=page["last_edited_time"], readers=groups
        )


with riverbank.connect() as kb:
    report = kb.compile_documents(pages(WholePages(), sys.argv[1:] or None), name="notion")

print(f"{report.sources} pages: {report.sources_changed} changed, {report.sources_removed} removed")
for line in (*report.warnings, *(f"{failure.path}: {failure.reason}" for failure in report.failures)):
    print(line, file=sys.stderr)
