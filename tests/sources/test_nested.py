"""JSON and YAML keep their paths as scope, and prose in them is read as prose."""

import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from clock import cpu_time
from helpers import Repo, found
from riverbank import SourceError
from riverbank.extract.base import FragmentInContext
from riverbank.extract.statements import find_statements
from riverbank.model.metadata import Standing
from riverbank.sources.formats import is_no_document
from riverbank.sources.parse import parse


def statements(text, path="a.json"):
    """Each statement's scope, words and quote."""
    text = text if isinstance(text, str) else json.dumps(text)
    return [
        (" > ".join(statement.words.scope.headings), statement.words.text, text[slice(*statement.span)])
        for fragment in parse(path, text).fragments
        for statement, _ in find_statements(FragmentInContext(fragment, "a", False))
    ]


def said(text, path="a.json"):
    return [(scope, words) for scope, words, _ in statements(text, path)]


def listing(default, **more):
    size = {"name": "size", "in": "query", "schema": {"default": default}}
    return {"get": {"parameters": [size], "responses": {"404": {"description": "Nothing matches."}}, **more}}


def api(**more):
    return {"openapi": "3.1.0", "info": {"title": "Depot Service"}, **more}


SPEC = api(paths={"/parcels": listing(15, description="Parcels are kept for 30 days."), "/vans": listing(40)})


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.json", json.dumps(SPEC)),
        ("a.json", json.dumps(SPEC, indent=2, sort_keys=True)),
        ("a.yaml", yaml.safe_dump(SPEC)),
        ("a.yml", yaml.safe_dump(SPEC, default_flow_style=True, width=20)),
        ("a.yaml", yaml.safe_dump(SPEC, default_style='"', width=20)),
    ],
    ids=range(5),
)
def test_an_api_gives_the_same_statements_however_it_is_written(path, text):
    assert parse(path, text).topic == "Depot Service"
    assert sorted(said(text, path)) == [
        ("GET /parcels", "Parcels are kept for 30 days."),
        ("GET /parcels > parameters > size", "default: 15"),
        ("GET /parcels > parameters > size", "in: query"),
        ("GET /parcels > responses > 404", "Nothing matches."),
        ("GET /vans > parameters > size", "default: 40"),
        ("GET /vans > parameters > size", "in: query"),
        ("GET /vans > responses > 404", "Nothing matches."),
    ]


def test_an_api_in_yaml_answers_by_endpoint_and_other_yaml_is_skipped(project):
    project.write("spec.yaml", b"\xef\xbb\xbf" + yaml.safe_dump(SPEC).replace("\n", "\r\n").encode())
    project.write("ci.yml", "steps:\n  - description: Vans are washed daily.\n")
    project.compile()
    answer = project.kb.ask("what is the default size for vans?")
    assert "default: 40" in str(answer) and "default: 15" not in str(answer)
    assert not project.kb.explain_conflict() and not project.texts()
    assert not any("washed" in statement.text for statement in project.kb.statements())


def test_a_property_may_have_the_name_of_a_keyword_or_a_predicate():
    properties = {"description": {"maxLength": 80}, "example": {"type": "string", "example": "founded"}}
    spec = api(components={"schemas": {"Van": {"properties": properties}}})
    assert said(spec) == [("schemas > Van > description", "maxLength: 80"), ("schemas > Van > example", "type: string")]
    assert found(json.dumps(spec), path="a.json") == set()


def test_a_definition_names_the_operations_that_refer_to_it_and_no_other_file_is_opened():
    references = [{"$ref": "#/components/parameters/Size"}, {"$ref": "common.yaml#/Page"}]
    spec = api(
        paths={"/vans": {"get": {"parameters": references}}}, components={"parameters": {"Size": {"default": 9}}}
    )
    assert ("parameters > Size (used by GET /vans)", "default: 9") in said(spec)
    (warning,) = parse("a.json", json.dumps(spec)).unread
    assert "common.yaml#/Page is not read" in warning.label


HEAD = "openapi: 3.0.0\ninfo:\n  description: "


@pytest.mark.parametrize(
    ("written", "quote"),
    [
        ("| # note\n    Vans wait.\n    It's a café\n    stop.\n", "It's a café\n    stop."),
        ("&a !!str >-\n    Vans wait. It's\n    a café stop.\n", "It's\n    a café stop."),
        ("'Vans wait. It''s a\n    café stop.'", "It''s a\n    café stop."),
        ('"Vans wait.\\nIt\'s a caf\\xe9 \\\n    stop."', "It's a caf\\xe9 \\\n    stop."),
    ],
)
def test_a_quote_from_a_yaml_scalar_is_exact(written, quote):
    assert statements(HEAD + written, "a.yaml")[1] == ("info", "It's a café stop.", quote)


def test_aliases_are_not_expanded():
    levels = "".join(f"x-{level + 1}: &a{level + 1} [{', '.join([f'*a{level}'] * 9)}]\n" for level in range(30))
    assert len(said(f"{HEAD}&a0 Vans\n{levels}", "a.yaml")) < 300


@pytest.mark.parametrize(
    ("rest", "cause"),
    [("a\n b: [", "line 4 is not valid YAML"), ("*gone", "line 3 has the alias"), ("[" * 200, "nested more than")],
)
def test_broken_yaml_says_why(rest, cause):
    with pytest.raises(SourceError, match=cause):
        parse("a.yaml", HEAD + rest)


def test_nested_rows_keep_their_path_and_a_plain_list_of_records_has_none():
    def hosts(port):
        return {"hosts": [{"name": "db", "port": port}]}

    assert {("live > hosts", "db | 1"), ("test > hosts", "db | 2")} <= set(said({"live": hosts(1), "test": hosts(2)}))
    assert ("Acme > hosts", "db | 1") in said([{"name": "Acme", **hosts(1)}])
    assert ("", "db | 1") in said({"count": 1, **hosts(1)})


def test_data_has_no_standing_and_keeps_its_facts_beside_prose():
    invoice = {"id": 7, "status": "draft", "note": "It was paid by card in March."}
    assert said([invoice]) == [("", "7 | draft | It was paid by card in March.")]
    firm = json.dumps([{"name": "Acme", "status": "draft", "notes": "<p>Anvils are heavy.</p>", "founded": 1995}])
    assert ("Acme > notes", "Anvils are heavy.") in said(firm)
    assert "Acme | founded | 1995" in {fact.removesuffix(" | hedged") for fact in found(firm, path="a.json")}
    assert {fragment.metadata.standing for fragment in parse("a.json", firm).fragments} == {None}


def test_a_job_title_does_not_make_a_person_an_article():
    person = [{"name": "Jo Kay", "title": "Chief", "bio": "<p>Anvils are heavy.</p>", "born": 1970}]
    assert ("Jo Kay > bio", "Anvils are heavy.") in said(person)
    assert "Jo Kay | birthDate | 1970" in found(json.dumps(person), path="a.json")


def test_sentences_are_read_under_their_keys():
    rules = {"leave": {"sick": "Sick leave is paid in full."}, "site": ["Badges must be worn. Guests sign in."]}
    assert said(rules) == [
        ("leave > sick", "Sick leave is paid in full."),
        ("site", "Badges must be worn."),
        ("site", "Guests sign in."),
    ]


def article(title, body, **more):
    return {"author_id": 3, "body": body, "id": 12, "name": title, "position": 0, "title": title, **more}


def test_an_articles_html_is_read_as_a_browser_shows_it():
    body = (
        '<h1>Fees</h1><!-- ask legal --><p class="strong">Éclairs are <strong>strong</strong> at the café</p>'
        '<p hidden>Staff eat free.</p><p>We say &ldquo;no&rdquo;</p><ul><li>Tea is <a href="/is.hot">served</a> hot.'
        "</li></ul><table><tr><th>Cup</th><th>Price</th></tr><tr><td>Small</td><td>2 EUR</td></tr></table>"
    )
    text = json.dumps({"count": 1, "articles": [article("Canteen", body)]})
    assert statements(text) == [
        (
            "Canteen > Fees",
            "Éclairs are strong at the café",
            "\\u00c9clairs are <strong>strong</strong> at the caf\\u00e9",
        ),
        ("Canteen > Fees", "We say “no”", "We say &ldquo;no&rdquo;"),
        ("Canteen > Fees", "Tea is served hot.", 'Tea is <a href=\\"/is.hot\\">served</a> hot.'),
        ("Canteen > Fees", "Small | 2 EUR", "Small</td><td>2 EUR"),
    ]
    shown = "".join(fragment.text for fragment in parse("a.json", text).fragments)
    assert not any(hidden in shown for hidden in ("legal", "Staff", "author_id"))


def test_a_sentence_that_starts_with_a_link_is_quoted_from_there():
    body = '<p>Tea is hot. <a href="/a">Milk</a> is cold.</p>'
    quotes = [quote for _, _, quote in statements([article("Canteen", body)])]
    assert quotes == ["Tea is hot.", "Milk</a> is cold."]


def test_each_article_has_its_own_metadata():
    dates = {"updated_at": "2025-06-01T08:00:00Z", "edited_at": "2024-02-03T08:00:00Z"}
    export = [
        article("New", "<p>Tea is free.</p>", draft=True),
        article("Live", "<p>Tee kostet.</p>", draft=False, locale="de", html_url="https://example.com/2", **dates),
        article("Stub", "Soon", draft=True),
        {"title": {"rendered": "Old"}, "status": "archived", "body": {"storage": {"value": "<p>Tea is sold.</p>"}}},
    ]
    read = {fragment.headings: fragment.metadata for fragment in parse("a.json", json.dumps(export)).fragments}
    assert {headings: (metadata.standing, metadata.reason) for headings, metadata in read.items()} == {
        ("New",): (Standing.DRAFT, "`draft: true`"),
        ("Live",): (None, None),
        ("Stub",): (Standing.DRAFT, "`draft: true`"),
        ("Old",): (Standing.ARCHIVED, "`status: archived`"),
    }
    live = read["Live",]
    assert (live.language, live.date, live.url) == ("de", "2024-02-03", "https://example.com/2")


def message(text, user="U1", **more):
    return {"type": "message", "user": user, "ts": "1700000000.000100", "text": text, **more}


def test_chat_is_informal_sentences_with_names():
    day = [
        message("<@U1> has joined the channel", subtype="channel_join"),
        message("Who owns it?", user_profile={"real_name": "Ada Lund"}),
        message("*Billing* is run by <@U1> &amp; <@U7>\n• Ask in <#C1|ops> ~today~", "U2", blocks=[{"text": "Copy"}]),
        message("The <https://example.com|guide> is old", "U2", user_profile={"real_name": "Bo Vik"}),
    ]
    assert statements(day) == [
        ("Message from Bo Vik", "Billing is run by Ada Lund & `{{ U7 }}`", "*Billing* is run by <@U1> &amp; <@U7>"),
        ("Message from Bo Vik", "Ask in #ops", "Ask in <#C1|ops>"),
        ("Message from Bo Vik", "The guide is old", "The <https://example.com|guide> is old"),
    ]
    metadata = parse("a.json", json.dumps(day)).fragments[-1].metadata
    assert (metadata.standing, metadata.date, metadata.owner) == (Standing.INFORMAL, "2023-11-14", "Bo Vik")


def test_chat_takes_other_names_from_the_exports_list_of_users(project):
    users = [{"id": "U0A1", "real_name": "Ada Lund"}, {"id": "U0B2", "real_name": "Cy Moe"}]
    project.write("users.json", json.dumps(users))
    project.write("ops/2023-11-14.json", json.dumps([message("Billing is run by <@U0B2>.", "U0A1")]))
    project.compile()
    assert [statement.text for statement in project.kb.statements()] == ["Billing is run by Cy Moe."]


@pytest.mark.parametrize(
    ("name", "content", "is_skipped"),
    [
        ("a.yaml", "# Our API\n'swagger': \"2.0\"\n", False),
        ("a.YML", "info: {}\nasyncapi: 3.0.0\n", False),
        ("a.yaml", "plugins:\n  openapi: 3\n", True),
        ("users.json", '[{"id": "U0A1", "real_name": "Ada Lund"}]', True),
        ("users.json", '[{"id": 1, "name": "Ada Lund"}]', False),
        ("versions.json", '["2.0", "1.0"]', True),
        ("versions.json", '[{"name": "2.0", "released": 2020}]', False),
        ("package-lock.json", "{}", True),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_settings_and_a_tools_own_files_are_no_documents(name, content, is_skipped, encoding):
    Path(name).write_text(content, encoding)
    assert is_no_document(Path(name)) is is_skipped


PIECES = [
    *"\n \t\"'\\*_~`|<>&#é。😀\u00a0\x85\u2028",
    *"<p> </p> <li> <h2> <table><tr><td> <!-- --> &amp; &#0; <@U1> <#C1|a> <!here> ``` <pre> <script> <br>".split(),
    *("\n\n", "\n- ", "\n• ", "\n# ", "Tea is sold here. ", "1700000000.1", "#/paths"),
]
KEYS = "title name body text value draft description paths /a get $ref parameters properties A".split()
strings = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
trees = st.recursive(
    st.none() | st.booleans() | strings | strings.map(message),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=8,
)


@given(trees, st.sampled_from([None, "json", '"', "'", "|", ">"]), st.booleans(), st.integers(0, 400), strings)
def test_any_tree_is_read_or_refused_and_its_quotes_lie_in_their_fragments(tree, style, is_api, at, damage):
    tree = api(paths=tree, description=damage) if is_api else tree
    path = "a.json" if style == "json" else "a.yaml"
    whole = json.dumps(tree) if style == "json" else yaml.safe_dump(tree, default_style=style, width=20)
    for text in (whole, whole[:at] + damage + whole[at:]):
        try:
            fragments = parse(path, text).fragments
        except SourceError:
            assert text is not whole
            continue
        for fragment in fragments:
            assert 0 <= fragment.span.start < fragment.span.end <= len(text)
            for statement, _ in find_statements(FragmentInContext(fragment, "a", False)):
                assert fragment.span.start <= statement.span.start < statement.span.end <= fragment.span.end


@pytest.mark.parametrize("piece", ["<p>é a</p>", "<a ", "<!-- ", "*a ", "<@", "```a", "]("])
def test_time_grows_with_a_strings_length(piece):
    def seconds(count):
        text = json.dumps([article("A", "<p>a</p>" + piece * count), message(piece * count)])
        start = cpu_time()
        parse("a.json", text)
        return cpu_time() - start

    assert seconds(2000) < 30 * seconds(250) + 0.2


RULE = "Vans are washed every 9 days."
TICKET = {"id": 1, "subject": "Vans", "priority": "low", "description": RULE, "status": "open", "requester_id": 4}


@pytest.mark.parametrize(
    ("export", "reason"),
    [
        ({"comments": [{"id": 1, "body": f"<p>{RULE}</p>", "author_id": 3, "source_type": "Article"}]}, "a comment"),
        ([{"id": 1, "body": RULE, "author_id": 3, "public": True, "via": {"channel": "web"}}], "a comment"),
        ({"replies": [{"user": "jo", "text": RULE}]}, "a comment"),
        ({"tickets": [TICKET], "count": 1}, "a ticket"),
        (TICKET, "a ticket"),
        ({"posts": [{"title": "Vans", "details": RULE, "author_id": 3, "topic_id": 5}]}, "a forum post"),
    ],
)
def test_tickets_and_comments_are_informal_and_stated_once(export, reason):
    assert [words for _, words in said(export)] == [RULE]
    read = {fragment.metadata[:2] for fragment in parse("a.json", json.dumps(export)).fragments if fragment.blocks}
    assert read == {(Standing.INFORMAL, reason)}


def test_an_article_with_comments_and_a_list_of_fares_stay_in_force():
    export = article("Vans", RULE, comments=[{"body": "They never are, though."}])
    read = {fragment.headings: fragment.metadata.standing for fragment in parse("a.json", json.dumps(export)).fragments}
    assert (read["Vans",], read["Vans", "comments", "Text"]) == (None, Standing.INFORMAL)
    fares = json.dumps({"tickets": [{"name": "Day pass", "description": "It is valid for 24 hours."}]})
    assert {fragment.metadata.standing for fragment in parse("a.json", fares).fragments} == {None}


@pytest.mark.parametrize(
    ("key", "first", "second", "conflicts"),
    [
        ("country", "Chile", "Peru", 0),
        ("plans", ["basic"], ["premium"], 0),
        ("year", 2023, 2024, 0),
        ("country", "Chile", "Chile", 1),
        ("author", "Jo", "Kim", 1),
    ],
)
def test_a_records_short_fields_say_where_its_prose_applies(kb, tmp_path, key, first, second, conflicts):
    files = {
        f"{days}.json": json.dumps([{"title": "Vans", key: value, "body": f"Vans are kept for {days} days."}])
        for days, value in ((30, first), (50, second))
    }
    Repo(tmp_path / "docs").write(files)
    assert kb.compile(tmp_path / "docs").conflicts == conflicts


def test_a_help_centres_fields_and_counters_are_in_no_scope():
    assert ("Vans", RULE) in said([article("Vans", RULE, section_id=4, result_type="article")])
    assert ("Vans", RULE) in said([article("Vans", RULE, views=12, sticky=True, file="fleet/vans.md")])
