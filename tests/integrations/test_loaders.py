"""Other libraries' documents, and the examples that load Confluence and Notion from a mock."""

import json
import runpy
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

import pytest
import requests
from langchain_core.documents import Document

from helpers import ROOT

PAY = ["Pay is monthly.\n\nIt comes by transfer.\n\nSlips are online.", "---\nreaders: [hr]\n---\nBonuses are rare."]


def cited(kb):
    return {statement.text: statement.evidence[0] for statement in kb.statements()}


def test_langchain_s_documents_are_taken_as_they_are(kb):
    def page(number, text, **more):
        return Document(text, metadata={"source": "/files/guide.pdf", "page": number, **more})

    about = {"id": 7, "title": "Parking", "source": "https://wiki.test/7", "when": "2026-02-03T10:00:00.000Z"}
    listing = [
        page(0, "Desks are shared."),
        Document("Bicycles go in the yard.", metadata=about | {"owner": ["Ada", None], "status": "Archived"}),
        page(2, "Lockers are free.", authorized_identities=["ada@example.org"]),
        page(2, "Lockers are free."),
        Document("Tea is free.", id="tea", metadata={"source": "wiki", "url": "javascript:alert(1)", "date": 1.5}),
        *(Document(f"{name} is on Friday.", metadata={"source": "wiki", "title": name}) for name in ("Yoga", "Chess")),
        Document("Plants are watered daily."),
        *(Document(text, id=str(uuid4()), metadata={"page_id": "pay"}) for text in PAY),
    ]
    kb.compile_documents(listing, name="mixed")
    found = cited(kb) | {own.text: own.evidence[0] for own in kb.statements(status="deprecated")}
    assert [(found[text].path, found[text].page) for text in ("Desks are shared.", "Lockers are free.")] == [
        ("mixed//files/guide.pdf", 1),
        ("mixed//files/guide.pdf", 3),
    ]
    parking, tea = found["Bicycles go in the yard."], found["Tea is free."]
    assert (parking.path, parking.url, parking.date) == ("mixed/7", "https://wiki.test/7", "2026-02-03")
    assert (parking.owner, parking.standing, tea.path, tea.url, tea.date) == (
        "Ada",
        "archived",
        "mixed/tea",
        None,
        None,
    )
    assert found["Yoga is on Friday."].path == "mixed/wiki/Yoga"
    assert kb.collections()[0].readers == {"mixed//files/guide.pdf": "[ada@example.org]", "mixed/pay": "[hr]"}
    again = kb.compile_documents(listing, name="mixed")
    assert (again.sources, again.sources_changed) == (7, 0)


def test_llama_index_s_random_ids_are_not_taken_for_a_page_s(kb):
    from llama_index.core import Document

    def listing(hour):
        on_disk = {"file_path": "notes/hours.md", "file_size": 9, "last_modified_date": "2026-12-31"}
        yield Document(text=f"The gym opens at {hour}.", metadata=on_disk)
        yield Document(text="Towels are provided.", id_="towels")
        yield Document(text="")

    kb.compile_documents(listing("six"), name="notes")
    report = kb.compile_documents(listing("seven"), name="notes")
    assert (report.sources, report.sources_changed, report.sources_removed) == (3, 1, 0)
    assert {(own.path, own.date) for own in cited(kb).values()} == {
        ("notes/notes/hours.md", None),
        ("notes/towels", None),
    }


@contextmanager
def mock(answer):
    """Serves JSON on the loopback. `answer` gets a request's path and its parameters, and gives None for an error."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            address, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
            reply = answer(address.path, dict(parse_qsl(address.query)) | (json.loads(body or "{}") or {}))
            self.send_response(500 if reply is None else 200)
            self.end_headers()
            self.wfile.write(json.dumps(reply or {"message": "It is down."}).encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.fixture
def example(url, monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.setenv("RIVERBANK_DB", url)
        monkeypatch.setattr(sys, "argv", [name, *arguments])
        runpy.run_path(str(Path(ROOT, "examples", name)), run_name="__main__")
        return capsys.readouterr().out

    return run


def test_the_confluence_example_loads_every_page_with_the_restrictions_that_it_inherits(kb, example, monkeypatch):
    pages = {"1": "Desks are shared.", "2": "Bonuses are paid in May.", "3": "Raises come in June.", "4": "Ada leaves."}
    above, groups, down = {"3": ["1", "2"], "4": ["2"]}, {"2": ["hr", "legal"], "4": ["hr", "board"]}, set()

    def answer(path, given):
        name, _, rest = path.removeprefix("/wiki/rest/api/content/").partition("/")
        if name == "search":
            start = int(given["start"])
            results = [
                {"id": key, "title": f"Page {key}", "status": "current", "_links": {"webui": f"/pages/{key}"}}
                | {"body": {"export_view": {"value": f"<p>{text}</p>"}}}
                for key, text in list(pages.items())[start : start + 2]
            ]
            return {"results": results, "_links": {"next": "/more"} if start + 2 < len(pages) else {}}
        if not rest:
            return {"ancestors": [{"id": key} for key in above.get(name, ())]}
        users = [{"accountId": "ada"}] if name == "2" else []
        allowed = {"user": {"results": users}, "group": {"results": [{"name": own} for own in groups.get(name, ())]}}
        return None if name in down else {"read": {"restrictions": allowed}}

    monkeypatch.setenv("CONFLUENCE_API_TOKEN", "made up")
    with mock(answer) as address:
        assert example("from_confluence.py", f"{address}/wiki", "HR") == "4 pages: 4 changed, 0 removed\n"
        assert cited(kb)["Desks are shared."].url == f"{address}/wiki/pages/1"
        seen = {group: len(kb.as_reader(group).statements()) for group in ("hr", "legal", "user:ada", "board")}
        assert seen == {"hr": 4, "legal": 3, "user:ada": 3, "board": 1}
        del pages["3"]
        down.add("4")
        with pytest.raises(requests.HTTPError):
            example("from_confluence.py", f"{address}/wiki", "HR")
        down.clear()
        assert example("from_confluence.py", f"{address}/wiki", "HR") == "3 pages: 0 changed, 1 removed\n"


def test_the_notion_example_loads_every_page_to_its_end(kb, example, monkeypatch):
    def runs(*texts):
        return [{"plain_text": text} for text in texts]

    def block(kind, key="", **content):
        return {"id": key, "type": kind, kind: content, "has_children": bool(key)}

    def page(key, title):
        about = {"url": f"https://notion.test/{key}", "last_edited_time": "2026-05-06T07:08:00.000Z"}
        return {"id": key, "properties": {"Name": {"type": "title", "title": runs(title)}}, **about}

    listed = {
        "/search": [page("a", "Office"), page("b", "Kitchen")],
        "/blocks/a": [
            block("heading_1", rich_text=runs("Desks")),
            block("paragraph", rich_text=runs("Desks are ", "never", " shared.")),
            block("child_page", "b"),
            block("table", "t"),
        ],
        "/blocks/t": [block("table_row", cells=list(map(runs, row))) for row in (("Room", "Seats"), ("Attic", "12"))],
        "/blocks/b": [block("paragraph", rich_text=runs("Tea is free."))],
    }

    def answer(path, given):
        start = int(given.get("start_cursor", 0))
        return {"results": [listed[path][start]], "next_cursor": str(start + 1) if listed[path][start + 1 :] else None}

    monkeypatch.setenv("NOTION_INTEGRATION_TOKEN", "made up")
    with mock(answer) as address:
        monkeypatch.setattr("llama_index.readers.notion.base.SEARCH_URL", f"{address}/search")
        monkeypatch.setattr("llama_index.readers.notion.base.BLOCK_CHILD_URL_TMPL", f"{address}/blocks/{{block_id}}")
        assert example("from_notion.py", "staff") == "2 pages: 2 changed, 0 removed\n"
    found = {own.text: (own.scope, [piece.url for piece in own.evidence]) for own in kb.as_reader("staff").statements()}
    assert found.pop("Desks are never shared.") == ("Office > Desks", ["https://notion.test/a"])
    assert found.pop("Tea is free.") == ("Kitchen", ["https://notion.test/b"])
    assert list(found) == ["Attic | 12"] and not kb.as_reader().statements()
