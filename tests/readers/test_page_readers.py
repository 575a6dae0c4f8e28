import json

import pytest

from riverbank.errors import ProfileError
from riverbank.profiles.loader import load_profile
from riverbank.sources.page_readers import UnclearReadersError, readers_in
from riverbank.sources.parse import parse

BODY = "Bonuses are paid in March."
ARTICLE = {"title": "Pay", "body": f"<p>{BODY}</p>"}
DECLARATIONS = [
    ("a.md", f"---\nreaders: [hr, legal]\n---\n{BODY}"),
    ("a.md", f"---\ntitle: Pay\nReaders: hr, legal\nlang: en\n---\n{BODY}"),
    ("a.txt", f'---\n"readers":\n  - hr\n  - legal\n---\n{BODY}'),
    ("a.md", f'+++\nreaders = [\n  "hr",\n  "legal",\n]\n+++\n{BODY}'),
    ("a.md", f'{{"title": "Pay", "readers": ["hr", "legal"]}}\n\n{BODY}'),
    ("a.rst", f":readers: hr, legal\n\nPay\n===\n\n{BODY}"),
    ("a.rst", f"Pay\n===\n\n:readers: hr,\n   legal\n\n{BODY}"),
    ("a.rst", f".. meta::\n   :readers: hr, legal\n   :keywords: pay\n\n{BODY}"),
    ("a.adoc", f"= Pay\n:page-readers: hr, legal\n\n{BODY}"),
    ("a.json", json.dumps(ARTICLE | {"readers": "hr, legal"})),
    ("a.json", json.dumps({"articles": [ARTICLE | {"readers": ["hr", "legal"]}] * 2})),
    ("a.json", json.dumps([{"name": "Ann", "bonus": "March", "readers": ["hr", "legal"]}])),
    ("a.yaml", f"openapi: 3.0.0\nreaders: [hr, legal]\ninfo: {{title: Pay, description: {BODY}}}\n"),
]


@pytest.mark.parametrize(("name", "text"), DECLARATIONS)
def test_a_document_declares_its_readers_where_its_format_keeps_metadata(name, text):
    assert str(readers_in(name, text).audience) == "[hr, legal]"
    assert "legal" not in repr([fragment.blocks for fragment in parse(name, text).fragments])


def test_html_declares_its_readers_in_meta_tags_and_a_reader_must_be_on_each():
    text = f"<meta content='hr, legal' NAME=Readers><meta name=readers content=board><p>{BODY}"
    assert str(readers_in("a.html", text).audience) == "[board] and [hr, legal]"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(
            ("a.md", f"{head}\n{BODY}")
            for head in (
                "---\nreaders:\n---",
                "---\nreaders: ''\n---",
                "---\nreaders: {hr: true}\n---",
                "---\nreaders: [hr, [legal]]\n---",
                "---\nreaders: [hr\n---",
                "---\nreaders:hr\n---",
                "---\ntitle: Pay: 2027\nreaders: hr\n---",
                "---\nparams:\n  readers: hr\n---",
                "---\nreaders: hr\n",
                "readers: hr\n",
                "# Pay\n\n---\nreaders: hr\n---",
                "<!-- Licence -->\n---\nreaders: hr\n---",
                "+++\nreaders = hr\n+++",
                '{"title": "Pay" "readers": "hr"}',
            )
        ),
        ("a.adoc", "= Pay\n:readers:\n"),
        ("a.html", "<meta name=readers>"),
        ("a.json", json.dumps(ARTICLE | {"readers": None})),
        ("a.json", json.dumps(ARTICLE | {"readers": {}})),
        ("a.json", json.dumps(ARTICLE | {"user_segment_id": 12})[:-1]),
    ],
)
def test_readers_that_cannot_be_read_are_an_error(name, text):
    with pytest.raises(UnclearReadersError):
        readers_in(name, text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", '---\ntitle: "Hello, readers: a note"\n# readers: hr\n---\nReaders: all staff.'),
        ("a.md", "# How to\n\n```\n---\nreaders: [hr]\n---\n```\n"),
        ("a.md", "---\ndescription: For writers, readers. And more\n---\n"),
        ("a.md", "Note: card readers: see below.\n"),
        ("a.json", json.dumps([{"name": "The Times", "readers": 5000}])),
        ("a.json", json.dumps([ARTICLE | {"user_segment_id": None, "user_segment_ids": []}])),
        ("a.yaml", "openapi: 3.0.0\ninfo: {title: A}\ncomponents: {schemas: {Book: {readers: {type: integer}}}}"),
    ],
)
def test_a_mere_mention_of_readers_restricts_nothing(name, text):
    assert not readers_in(name, text).audience.is_restricted


def test_a_zendesk_export_is_for_those_who_may_read_all_its_articles():
    articles = [ARTICLE | {"user_segment_id": 1, "user_segment_ids": [1, 2]}, ARTICLE | {"user_segment_id": 3}, ARTICLE]
    found = readers_in("a.json", json.dumps({"articles": articles}))
    assert (str(found.audience), found.is_mixed) == ("[zendesk:1, zendesk:2] and [zendesk:3]", True)
    assert not readers_in("a.json", json.dumps({"articles": articles[1:2] * 2})).is_mixed


@pytest.mark.parametrize("value", ["", "null", "''", "{hr: 1}", "[hr, '']"])
def test_a_rule_whose_readers_have_no_value_is_an_error(tmp_path, value):
    (file := tmp_path / "p.yaml").write_text(f"name: p\nsources:\n  - match: hr\n    readers: {value}\n")
    with pytest.raises(ProfileError, match=r"p\.yaml:4: bad value for `readers`"):
        load_profile(file)
