"""Whatever a file holds, reading it gives fragments whose quotes are in it, or a SourceError."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import documents
from helpers import extractions
from riverbank import SourceError
from riverbank.extract.base import FragmentInContext
from riverbank.extract.rdf_extractor import TripleExtractor
from riverbank.extract.statements import find_statements
from riverbank.model.document import Paragraph
from riverbank.profiles.loader import load_profile
from riverbank.sources.content import read_content
from riverbank.sources.converters import markup
from riverbank.sources.formats import holds_triples
from riverbank.sources.parse import parse

PIECES = [
    *"\n\t\f \"'\\,;|:{}[]<>*_`#-.&\0é1",
    *(
        "\n\n",
        "1. ",
        "---\n",
        "```",
        "null",
        "1,5",
        "Founded",
        "Acme",
        "Acme was founded in 1995. ",
        '{"name": "Acme", ',
    ),
    *(
        "<td rowspan=3>",
        "<table>",
        "<ol><li>",
        "</p>",
        "<h1>",
        "<pre>",
        "<a href=x>",
        "<dl><dd>",
        "<!--",
        "_:b ",
        "@en",
    ),
    *"{{ }} {% %} {{< >}} %% [[ ]] [^1] ::: !!! === <!-- --> <Tabs> </Tabs> <details> </div>".split(),
    *"~ ^ + :: .. |=== ---- ////".split(),
    *(
        "\n    ",
        "\n> ",
        "\n* ",
        "\n: ",
        "{% if a %}",
        "{% else %}",
        ".. note:: ",
        "ifdef::a[]\n",
        "footnote:[",
        "2+|",
        "=\n",
    ),
]
SAMPLES = (
    documents.TEXTS
    | documents.DIALECTS
    | {"a.eml": documents.MAIL}
    | dict.fromkeys(("a.md", "a.txt"), "---\na: b\n---\n# Acme\n\n- Founded: 1995\n\na|b\n-|-\nc|d\n")
)
noise = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
GENERAL = load_profile("general")


@pytest.mark.parametrize("name", SAMPLES)
@given(edits=st.lists(st.tuples(st.integers(0, 1500), st.integers(0, 12), noise), min_size=1, max_size=4))
def test_a_damaged_file_is_read_or_refused(name, edits):
    text = SAMPLES[name]
    for at, size, words in edits:
        at %= len(text) + 1
        text = text[:at] + words + text[at + size :]
    try:
        Path(name).write_bytes(text.encode())
        text = read_content(Path(name)).text
        fragments = parse(name, text).fragments
    except SourceError:
        return
    if holds_triples(name):
        results = [TripleExtractor(GENERAL).extract(FragmentInContext(one, "a", False)) for one in fragments]
    else:
        results = extractions(text, path=name)
    for fragment, result in zip(fragments, results, strict=True):
        for statement, _ in find_statements(FragmentInContext(fragment, "a", False)):
            assert fragment.span.start <= statement.span.start < statement.span.end <= fragment.span.end
        assert len(fragment.text) == len(text[slice(*fragment.span)]) > 0
        assert all(
            shown in (" ", written) for shown, written in zip(fragment.text, text[slice(*fragment.span)], strict=True)
        )
        assert all(0 <= one.span.start < one.span.end <= len(fragment.text) for one in result.candidates)


values = st.recursive(
    st.none() | st.booleans() | st.integers() | noise,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "A", "b"]), inner),
    max_leaves=10,
)


@given(values, st.integers(0, 200), st.sampled_from(["", "", *'",:[]{}\\-e0']))
def test_what_json_accepts_we_accept_and_what_we_accept_is_json(value, at, mark):
    text = json.dumps([value])
    text = text[: at % len(text) + 1] + mark + text[at % len(text) + 1 :] if at % len(text) + 1 < len(text) else text
    try:
        json.loads(text)
    except ValueError as error:
        if "Extra data" not in str(error) and not re.search(r", ?[]}]", text):  # as in JSON Lines, or in settings
            with pytest.raises(SourceError):
                parse("a.json", text)
    else:
        assert all(fragment.span.end <= len(text) for fragment in parse("a.json", text).fragments)


@given(noise)
def test_a_documents_own_characters_never_become_markup(words):
    words = "".join(one for one in words if one != "\0")
    blocks = [
        block
        for one in parse("a.html", markup.joined(["x", markup.paragraph(markup.escaped(words))])).fragments
        for block in one.blocks
    ]
    assert all(isinstance(one, Paragraph) for one in blocks)
    assert " ".join(one.text.plain for one in blocks).split() == ["x", *words.split()]
